"""A builder that has built before gives the files that a fresh one would."""

import lab
import pytest
from support import fleet, gate, hello, miniature, terminal

RULE = 'genrule(name = "old", outs = ["libold.so"], output_to_bindir = 1, cmd = "echo > $@")\ncc_binary('
SETTINGS = {"build_recipe": miniature.RECIPE, "tensorflow_artifacts": [{"files": "bazel-bin/*.so", "into": "lib"}]}
WITH_OLD = {
    "tensorflow_extra_fixups": [{"name": "old", "files": ["BUILD"], "find": "cc_binary(", "replace": RULE}],
    "tensorflow_targets": ["//:libminiature.so", "//:old"],
}
LIST = "ls .local/opt/miniature/current/lib"
WORK = "edgebuild/work/miniature"
# The smoke test would fail on this.
EDIT = f"sed -i 's/] += left/] *= left/' {WORK}/source/matmul.cc"


@pytest.fixture
def host():
    with lab.hosts(hello.builder("used")) as (host,):
        yield host


@pytest.mark.slow
def test_neither_a_dropped_target_nor_an_edit_is_shipped(host):
    fleet.run("build", [host], **SETTINGS, **WITH_OLD)
    assert host.run(LIST).stdout.split() == ["libminiature.so", "libold.so"]
    host.run(EDIT)
    output = fleet.run("build", [host], **SETTINGS, **{**WITH_OLD, "tensorflow_targets": ["//:libminiature.so"]})
    assert host.run(LIST).stdout.split() == ["libminiature.so"]
    assert "source.kept-1" in output
    assert "matmul.cc" in output
    assert "] *= left" in host.run(f"cat {WORK}/source.kept-1/matmul.cc").stdout


@pytest.mark.slow
def test_the_output_of_a_rule_that_the_source_has_dropped_is_not_shipped(host):
    settings = {**SETTINGS, "tensorflow_targets": ["//:all"], "tensorflow_flags": ["--build_tag_filters=-nvcc"]}
    no_nvcc = {"name": "no nvcc", "files": ["BUILD"], "find": '_version",', "replace": '_version" , tags = ["nvcc"],'}
    fleet.run("build", [host], **settings, tensorflow_extra_fixups=[no_nvcc, *WITH_OLD["tensorflow_extra_fixups"]])
    assert host.run(LIST).stdout.split() == ["libminiature.so", "libold.so"]
    fleet.run("build", [host], **settings, tensorflow_extra_fixups=[no_nvcc])
    assert host.run(LIST).stdout.split() == ["libminiature.so"]


@pytest.mark.slow
def test_what_was_packaged_for_another_key_is_not_shipped(host):
    for name in ("first", "second"):
        command = ["sh", "-c", f"mkdir -p dist && cp bazel-bin/libminiature.so dist && echo > dist/{name}.txt"]
        packaging = {
            "tensorflow_package_command": command,
            "tensorflow_artifacts": [{"files": "dist/*", "into": "lib"}],
        }
        fleet.run("build", [host], build_recipe=miniature.RECIPE, **packaging)
        assert set(host.run(LIST).stdout.split()) == {"libminiature.so", f"{name}.txt"}
    assert host.run(f"cat {WORK}/configure-runs").stdout == "ran\n"
    assert "kept" not in host.run(f"ls {WORK}").stdout


@pytest.mark.slow
def test_an_edit_while_bazel_runs_fails_the_job_and_is_kept_by_the_next(host):
    variables = miniature.variables(
        tensorflow_extra_fixups=[gate.FIXUP], tensorflow_targets="//:libminiature.so //:gate"
    )
    with gate.closed(host), terminal.started("build", [host], **variables) as build:
        build.wait_until(lambda: gate.is_reached(host))
        host.run(EDIT)
        gate.let_through(host)
        assert "was changed while the job ran: matmul.cc." in build.finish(expect=2).partition("\nFLEET ")[2]
    assert not fleet.entries(host)
    output = terminal.run("build", [host], **variables)
    assert miniature.PRODUCT in output
    assert "source.kept-1" in output
    assert "] *= left" in host.run(f"cat {WORK}/source.kept-1/matmul.cc").stdout


@pytest.mark.parametrize("change", ["sed -i s/Hello/Jello/ hello", "rm b.txt"])
def test_a_result_of_make_that_was_changed_before_its_collection_is_built_again(host, tmp_path, change):
    artifacts = [{"files": "hello", "into": "bin"}, {"files": "*.txt", "into": "share"}]
    recipe = hello.recipe(tmp_path, artifacts=artifacts, package_command="touch a.txt b.txt")
    assert "not reached" in terminal.run("build", [host], "--tags=build", build_recipe=recipe)
    host.run(f"cd edgebuild/work/hello/source && {change}")
    assert "The result was changed after its job had ended." in terminal.run("build", [host], build_recipe=recipe)
    assert hello.says(host) == "Hello, world"
    assert host.run("ls .local/opt/hello/current/share").stdout.split() == ["a.txt", "b.txt"]


@pytest.mark.slow
def test_neither_a_file_added_while_bazel_runs_nor_the_builders_bazelrc_gets_into_the_result(host):
    variables = miniature.variables(
        tensorflow_extra_fixups=[gate.FIXUP],
        tensorflow_targets="//:libminiature.so //:gate",
        tensorflow_artifacts=[*SETTINGS["tensorflow_artifacts"], {"files": "*.cc", "into": "src"}],
    )
    host.run("echo 'build --copt=--no-such-option' > .bazelrc")
    with gate.closed(host), terminal.started("build", [host], **variables) as build:
        build.wait_until(lambda: gate.is_reached(host))
        host.run(f"cd {WORK}/source && touch mine.cc notes.txt")
        gate.let_through(host)
        assert "was changed while the job ran: mine.cc." in build.finish(expect=2).partition("\nFLEET ")[2]
    terminal.run("build", [host], **variables)
    assert "mine.cc" not in host.run("ls .local/opt/miniature/current/src").stdout
    assert "mine.cc" in host.run(f"ls {WORK}/source.kept-1").stdout


PACKAGED = {
    "tensorflow_package_command": ["sh", "-c", "mkdir -p dist && cp -f bazel-bin/libminiature.so dist"],
    "tensorflow_artifacts": [{"files": "dist/*.so", "into": "lib"}],
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("folder", "settings"), [("bazel-bin", SETTINGS), ("dist", PACKAGED)], ids=["output", "packaged"]
)
def test_so_is_one_of_bazel(host, folder, settings):
    variables = miniature.variables(**settings)
    terminal.run("build", [host], "--tags=build", **variables)
    host.run(f"cd {WORK}/source/{folder} && chmod u+w libminiature.so && echo > libminiature.so && echo > libmore.so")
    output = terminal.run("build", [host], **variables)
    assert "The result was changed after its job had ended." in output
    assert miniature.PRODUCT in output
    assert host.run(LIST).stdout.split() == ["libminiature.so"]
