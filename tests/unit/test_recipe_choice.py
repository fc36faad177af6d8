"""Families, refusals and overrides, on described boards."""

import pytest
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.wording import as_one
from support.boards import bring_tk1_files, draft_for, host, jetson, plan_for, steps_for

NANO = "nano@32.7.1"


def lines(board, recipes, **variables):
    plan = plan_for(board, recipes, **variables)
    assert plan.problems == ()
    return plan.lines


def refusal(board, recipes, **variables):
    return "\n".join(as_one(plan_for(board, recipes, **variables).problems).evidence)


def chosen(board, recipes):
    return [build.identity.name for build in draft_for(board, recipes).builds]


@pytest.mark.parametrize(
    ("board", "release"),
    [
        ("tk1@21.5", "0.12"),
        ("tx1@23.2", "1.0"),
        ("tx2@28.1", "1.0"),
        ("tx2@28.2.1", "1.15"),
        ("nano@32.3.1", "1.15"),
        (NANO, "2.3"),
        ("xavier@35.4.1", "2.11"),
        ("orin@36.3", "2.17"),
        ("pi4@debian-10", "2.8"),
        ("nano@32.7.1+ubuntu-20.04", "2.3"),
        ("pi5@debian-12", "2.21"),
        ("pi5@debian-13", "2.21"),
    ],
)
def test_a_family_gives_the_newest_that_the_board_can_run(board, release):
    assert chosen(board, "tensorflow") == [f"tensorflow-{release}"]


def test_the_plan_says_why():
    shown = lines(NANO, "tensorflow")
    assert "  The newest tensorflow that this board can run with its GPU" in shown
    assert "  Not tensorflow-2.11: The build needs CUDA >=11.2,<12, not 10.2." in shown
    assert "  CUDA 10.2, cuDNN 8.2.1, for compute capability 5.3" in shown


def test_a_gpu_board_is_refused_rather_than_given_a_cpu_build():
    message = refusal("thor@39.2", "tensorflow")
    assert message.startswith("1. No tensorflow recipe suits this board.\n")
    assert "\n   Not tensorflow-2.17: The build needs CUDA" in message
    assert "`tensorflow_cuda=false`" in message
    shown = lines("thor@39.2", "tensorflow", tensorflow_cuda="no")
    assert "  For the CPU only: this build will not use the board's GPU" in shown
    assert any(line.startswith("Recipe tensorflow-2.21") for line in shown)


def test_a_newer_cpu_recipe_does_not_win_over_the_gpu():
    nano = jetson("nano", "32.7.1")
    nano.survey["pythons"].append({**nano.survey["pythons"][0], "version": "3.8", "path": "/usr/bin/python3.8"})
    assert chosen(nano, "tensorflow") == ["tensorflow-2.3"]
    assert "  Not tensorflow-2.8: It would not use the GPU." in lines(nano, "tensorflow")


def test_a_board_without_cuda_gets_the_recipe_of_its_jetpack():
    bare = host("ubuntu-20.04", "aarch64", "aarch64", 6, 8, compute_capability="8.7", l4t="35.4.1")
    draft = draft_for(bare, "tensorflow", cuda_install_jetpack=True)
    identity = draft.builds[0].identity
    assert (identity.name, identity.parts["cuda"], draft.problems) == ("tensorflow-2.11", "11.4", [])
    assert "cuda_install_jetpack" in refusal(bare, "tensorflow")


def test_a_list_is_planned_in_its_order():
    assert chosen(NANO, "libtensorflow, tensorflow, tflite") == ["libtensorflow-1.15", "tensorflow-2.3", "tflite-2.14"]


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        ("tensorflow-2.17", "tensorflow-2.17 cannot work on this board. The build needs CUDA >=12.2,<12.7, not 10.2"),
        ("tensorflow-2.8", "The build needs Python >=3.7,<=3.10"),
    ],
)
def test_a_refusal_names_the_recipes_that_work(recipe, cause):
    message = refusal(NANO, recipe)
    assert cause in message
    assert "tensorflow-2.3, tensorflow-1.15, tensorflow-1.13 (CPU only)" in message


def test_a_misspelt_family_gets_a_suggestion():
    assert "Did you mean 'tensorflow'?" in refusal(NANO, "tensorflw")


def test_everything_can_be_overridden():
    nano = jetson("nano", "32.7.1")
    nano.board["cuda_toolkits"].append({"path": "/usr/local/cuda-10.0", "version": "10.0"})
    variables = {
        "cuda_version": 10.0,
        "tensorflow_cudnn_version": 7.6,
        "tensorflow_cudnn_path": "/opt/cudnn-7",
        "tensorflow_compute_capability": "5.3, 6.2",
        "tensorflow_compiler": "/usr/bin/gcc-6",
        "tensorflow_python": 2.7,
        "tensorflow_flags": "-c dbg",
        "tensorflow_targets": "//my:wheel",
        "tensorflow_source": {"git": "https://example.org/fork.git", "commit": "a" * 40},
    }
    draft, steps = draft_for(nano, "tensorflow-1.15", **variables), steps_for(nano, "tensorflow-1.15", **variables)
    assert {"g++-6", "python2.7-dev"} <= set(draft.packages)
    assert {
        "TF_CUDA_VERSION": "10.0",
        "TF_CUDNN_VERSION": "7",
        "CUDNN_INSTALL_PATH": "/opt/cudnn-7",
        "TF_CUDA_COMPUTE_CAPABILITIES": "5.3,6.2",
        "GCC_HOST_COMPILER_PATH": "/usr/bin/gcc-6",
    }.items() <= steps["configure"]["environment"].items()
    assert (steps["virtualenv"]["argv"][0], steps["compile"]["targets"]) == ("/usr/bin/python2.7", ["//my:wheel"])
    assert draft.builds[0].job.files[0].source["commit"] == "a" * 40
    # The build stays one for CUDA, and the fix-ups follow the versions in use.
    assert (steps["compile"]["flags"], steps["source"]["fixups"]) == (["-c", "dbg", "--config=cuda"], [])


def test_a_variable_replaces_what_the_variants_would_add_too(tmp_path):
    assert steps_for("server@ubuntu-20.04", "tensorflow-2.8", tensorflow_flags="-s")["compile"]["flags"] == ["-s"]
    steps = steps_for("tk1@21.5", "tensorflow-0.12", tensorflow_fixups=[], **bring_tk1_files(tmp_path))
    assert steps["fetch"]["fixups"] == []


def test_a_variable_wins_over_a_variant():
    assert "not 6.5" in refusal("tk1@21.5", "tensorflow-0.12", cuda_version="6.5")
    steps = steps_for("pc@ubuntu-20.04", "libtensorflow", tensorflow_configure={"TF_DOWNLOAD_CLANG": False})
    answers = steps["configure"]["environment"]
    assert (answers["TF_DOWNLOAD_CLANG"], answers["CC_OPT_FLAGS"][:6]) == ("0", "-march")


def test_a_users_recipe_adds_variants_and_fixup_files(tmp_path):
    (tmp_path / "edit.yml").write_text("when: {bits: 64}\nrepository: '@x'\nedits: [{files: a, find: b, replace: c}]")
    (tmp_path / "mine.yml").write_text("""
        extends: tensorflow-1.15
        extra_fixups: [edit.yml, {use: numa-node, when: {l4t: "<30"}}]
        variants:
          - {when: {compute_capability: "5.3", cudnn: "8"}, flags: --nano, memory: 7G}
          - {when: {cuda: false}, flags: --cpu}
    """)
    steps = steps_for(NANO, "mine.yml", inventory_dir=tmp_path)
    assert steps["compile"]["flags"][-3:] == ["--config=nonccl", "--nano", "--config=cuda"]
    assert {fixup["name"] for fixup in steps["source"]["fixups"]} == {"cudnn-8", "nccl-bin2c"}
    assert [(fixup["name"], fixup["repository"]) for fixup in steps["fetch"]["fixups"]] == [("edit", "x")]
    assert draft_for(NANO, "mine.yml", inventory_dir=tmp_path).memory_mb == 7168


@pytest.mark.parametrize(("given", "fastest"), [(None, False), ("no", False), ("yes", True)])
def test_the_fastest_power_mode_is_on_request_and_needs_root(given, fastest):
    draft = draft_for(NANO, "demo", power_fastest=given)
    assert (draft.power, "set the power mode" in draft.root_reasons) == (fastest, fastest)
    assert "power_fastest: 'max' is neither yes nor no" in refusal(NANO, "demo", power_fastest="max")
