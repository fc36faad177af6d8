"""Every shipped Bazel recipe on every described board: commands, or else a reason."""

import pytest
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.recipe_files import families
from support import snapshot
from support.boards import BOARDS, bazel_recipes, bring_tk1_files, draft_for, host, jetson, steps_for


def test_the_commands_are_those_of_the_snapshot():
    """If the change is meant, run `make snapshot`, and say in the commit why boards run something else."""
    assert snapshot.present().splitlines() == snapshot.FILE.read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(("cudnn", "tolerated"), [("8.6.0", False), ("8.9.4", True)])
def test_2_11_tolerates_operations_that_its_cudnn_frontend_does_not_know(cudnn, tolerated):
    xavier = jetson("xavier", "35.4.1")
    xavier.board["cudnn"] = cudnn
    assert ("--copt=-Wno-error=switch" in steps_for(xavier, "tensorflow")["compile"]["flags"]) == tolerated


@pytest.mark.parametrize(
    ("system", "release"),
    [("18.04", "1.13"), ("18.04", "1.15"), ("20.04", "2.3"), ("20.04", "2.8"), ("20.04", "2.11"), ("22.04", "2.17")],
)
@pytest.mark.parametrize(
    ("architecture", "cpu", "dropped"),
    [
        ("aarch64", "0xd0c (5f1c2a90)", True),
        ("aarch64", "0xd03 (5f1c2a90)", False),
        ("aarch64", "0xd03 and 0xd08 (5f1c2a90)", False),
        ("x86_64", "AMD EPYC (5f1c2a90)", False),
    ],
)
def test_a_cpu_build_keeps_the_a53_workaround_only_on_an_a53(system, release, architecture, cpu, dropped):
    board = host(f"ubuntu-{system}", architecture, architecture, 4, 16, cpu=cpu)
    flags = steps_for(board, f"tensorflow-{release}")["compile"]["flags"]
    assert flags.count("--linkopt=-mno-fix-cortex-a53-843419") == dropped


@pytest.mark.parametrize("board", BOARDS)
def test_every_pairing_gives_commands_or_a_reason(board, tmp_path):
    has_gpu, brought = bool(BOARDS[board].board["compute_capability"]), bring_tk1_files(tmp_path)
    of_bazel = {family: names for family, names in families().items() if names[0] in bazel_recipes()}
    drafts = {name: draft_for(board, name, **brought) for name in [*bazel_recipes(), *of_bazel]}
    works = {name for name, draft in drafts.items() if not draft.problems}
    for name, draft in drafts.items():
        for problem in draft.problems:
            assert problem.cause.endswith("."), name
            assert problem.remedy, name
    for name in works:
        (build,) = drafts[name].builds
        steps = {step["name"]: step for step in build.job.steps}
        compiling, packaging = steps["compile"], steps.get("package", {}).get("argv", [])
        assert compiling["targets"], name
        assert "{" not in " ".join([*compiling["flags"], *packaging, *compiling["environment"].values()]), name
        assert ("--config=cuda" in compiling["flags"]) == bool(build.cuda), name
        assert bool(build.cuda) == has_gpu or name not in ("tensorflow", "libtensorflow", "deepspeech"), name

    # Each refusal names just those recipes that would pass.
    members = {name for names in of_bazel.values() for name in names}
    for name in members - works:
        remedies = " ".join(problem.remedy for problem in drafts[name].problems)
        offered = remedies.partition("This board can build ")[2].replace(",", " ").replace(". ", " ").removesuffix(".")
        assert set(offered.split()) & members == works & members, name
