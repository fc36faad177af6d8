"""An eviction and a second pass under real releases of each dialect."""

import pytest
from lab import bazels
from support.tasks import run_task
from support.workspaces import Workspace

# Newer releases download their C++ and shell rules, so the workspace brings its own rule and platform.
RULE = """
def _run(ctx):
    out = ctx.actions.declare_file(ctx.label.name + ".out")
    ctx.actions.run_shell(inputs = ctx.files.srcs, outputs = [out], command = ctx.attr.command + " " + out.path)
    return [DefaultInfo(files = depset([out]))]

run = rule(_run, attrs = {"srcs": attr.label_list(allow_files = True), "command": attr.string()})
"""
# Each rests at a size that fits beside the other, long enough for both to get there.
HOG = """
import sys, time
kept = []
for size_mb in (350, 400):
    kept += [b"x" * 2**20 + bytes(1) for _ in range(size_mb)]
    time.sleep(4)
open(sys.argv[1], "w").write("whole")
"""
OWN_PLATFORM = ["--platforms=//:here", "--host_platform=//:here"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("version", "flags", "spelling"),
    [
        ("0.19.1", [], "--local_resources="),
        ("2.1.0", OWN_PLATFORM, "--local_resources="),
        ("6.5.0", OWN_PLATFORM, "--local_ram_resources="),
        ("7.4.1", [*OWN_PLATFORM, "--noenable_bzlmod"], "--local_resources=memory="),
    ],
)
def test_an_evicted_action_is_redone_in_a_second_pass(tmp_path, version, flags, spelling):
    workspace = Workspace(tmp_path / "workspace")
    (workspace.path / "run.bzl").write_text(RULE)
    (workspace.path / "hog.py").write_text(HOG)
    workspace.add('load(":run.bzl", "run")\nplatform(name = "here")')
    for name in "ab":
        workspace.add(f'run(name = "{name}", srcs = ["hog.py"], command = "/usr/bin/python3 hog.py")')
    task = {
        "workspace": workspace.path,
        "targets": ["//:a", "//:b"],
        "bazel": bazels.official(version) if version < "3" else bazels.from_conda(version),
        "flags": flags,
        "startup_flags": [f"--output_user_root={tmp_path}/bazel"],
        "state_dir": tmp_path / "state",
        "memory_limit": "1400M",
    }

    result = run_task("bazel_build", task)

    assert not result["failed"], result["msg"]
    assert result["changed"]
    assert result["evictions"]
    assert [one["flags"][0].startswith(spelling) for one in result["passes"]] == [True, True]
    assert [(workspace.path / f"bazel-bin/{name}.out").read_text() for name in "ab"] == ["whole", "whole"]
    assert not run_task("bazel_build", task)["changed"]
