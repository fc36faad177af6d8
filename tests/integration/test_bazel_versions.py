"""Evictions under real releases of each dialect."""

import pytest
from lab import bazels
from support.tasks import run_task
from support.workspaces import Workspace, hungry_source

# Each rests at a size that fits beside the other, long enough for both to get there. It grows slowly, or the governor
# would see trouble coming and hold the second while it is still small.
HOG = """
import sys, time
kept = []
for size_mb in (400, 450):
    for _ in range(size_mb):
        kept.append(b"x" * 2**20 + bytes(1))
        time.sleep(0.005)
    time.sleep(4)
open(sys.argv[1], "w").write("whole")
"""
OWN_PLATFORM = ["--platforms=//:here", "--host_platform=//:here"]


pytestmark = pytest.mark.slow
releases = pytest.mark.parametrize(
    ("version", "flags", "spelling"),
    [
        ("0.19.1", [], "--local_resources="),
        ("0.26.1", [], "--local_resources="),
        ("2.1.0", OWN_PLATFORM, "--local_resources="),
        ("4.2.2", OWN_PLATFORM, "--local_ram_resources="),
        ("6.5.0", OWN_PLATFORM, "--local_ram_resources="),
        ("7.4.1", [*OWN_PLATFORM, "--noenable_bzlmod"], "--local_resources=memory="),
        ("9.0", OWN_PLATFORM, "--local_resources=memory="),
    ],
)


def task_for(workspace, version, flags):
    workspace.add('platform(name = "here")')
    return {
        "workspace": workspace.path,
        "targets": ["//:a", "//:b"],
        "bazel": bazels.release(version),
        "flags": flags + (bazels.without_registry(version) if version >= "8" else []),
        "startup_flags": [f"--output_user_root={workspace.path.parent}/bazel"],
        "state_dir": workspace.path.parent / "state",
        "memory_limit": "1400M",
    }


@releases
def test_an_evicted_compile_is_redone_in_its_sandbox_and_no_action_key_changes(tmp_path, version, flags, spelling):
    workspace = Workspace(tmp_path / "workspace")
    for name in "ab":
        (workspace.path / f"{name}.cc").write_text(hungry_source(name, 1900))
        workspace.add(f'gxx(name = "{name}", src = "{name}.cc")')
    task = {**task_for(workspace, version, flags), "memory_limit": "2500M"}

    result = run_task("bazel_build", task)

    assert not result["failed"], result["msg"]
    assert result["evictions"]
    ((flag, jobs),) = [(one["flags"][0], one["jobs"]) for one in result["passes"]]
    assert (flag.startswith(spelling), jobs > 30) == (True, True)
    assert not run_task("bazel_build", {**task, "environment": {"EDGEBUILD_LAUNCHER": "no"}})["changed"]


@releases
def test_an_evicted_action_is_redone_in_a_second_pass_and_an_interruption_loses_nothing(
    tmp_path, version, flags, spelling
):
    workspace = Workspace(tmp_path / "workspace")
    (workspace.path / "hog.py").write_text(HOG)
    for name in "ab":
        workspace.run(name, "/usr/bin/python3 hog.py $OUT", ["hog.py"])
    workspace.run("latest", "touch $OUT")
    workspace.run("broken", "false", [":latest"])
    workspace.run("endless", "sleep 100000")
    task = task_for(workspace, version, flags)

    result = run_task("bazel_build", task)

    assert not result["failed"], result["msg"]
    assert result["changed"]
    assert result["evictions"]
    assert [one["flags"][0].startswith(spelling) for one in result["passes"]] == [True, True]
    assert [(workspace.path / f"bazel-bin/{name}.out").read_text() for name in "ab"] == ["whole", "whole"]

    assert run_task("bazel_build", {**task, "targets": ["//:all"]})["failed"]
    assert not run_task("bazel_build", {**task, "targets": ["//:a", "//:b", "//:latest"]})["changed"]
