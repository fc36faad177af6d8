"""The governor on a guest whose own kernel runs out of memory."""

import lab
import pytest
from lab import bazels
from support.tasks import run_task
from support.workspaces import Workspace

pytestmark = pytest.mark.slow

FIXED = "--local_resources=4096,4,1.0"


def kernel_kills(guest):
    return guest.run("dmesg", root=True).stdout.count("Out of memory: Killed process")


def test_a_build_that_the_kernel_kills_finishes_governed(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    for number in range(3):
        workspace.compile(f"big{number}", 500)
    workspace.compile("giant", 2000)
    targets = [f"//:big{number}" for number in range(3)]
    task = {"workspace": "~/workspace", "bazel": "~/bazel"}

    with lab.hosts(lab.Spec("small", kind="guest", memory_mb=1200, cpus=2)) as (guest,):
        guest.put(workspace.path, "workspace")
        guest.put(bazels.official(), "bazel")
        command = f"cd workspace && ../bazel --batch build --jobs=4 {FIXED} {' '.join(targets)}"
        fixed = guest.run(command, check=False, timeout=1800)
        assert "Killed signal terminated program cc1plus" in fixed.stderr
        kills = kernel_kills(guest)
        assert kills > 0

        result = run_task("bazel_build", {**task, "targets": targets, "flags": [FIXED]}, host=guest)
        print(result["passes"], result["evictions"], result["peak_memory_mb"])
        assert not result["failed"], result["msg"]
        assert len({one["flags"][0] for one in result["passes"]} - {FIXED}) > 1
        assert len(guest.run("ls workspace/bazel-bin/libbig?.a").stdout.split()) == 3

        hopeless = run_task("bazel_build", {**task, "targets": ["//:giant"]}, host=guest)
        print(hopeless["msg"])
        assert hopeless["diagnosis"]["kind"] == "compiler_oom"
        assert hopeless["diagnosis"]["evidence"][0].startswith("//:giant cannot fit")
        assert len(hopeless["passes"]) == 1
        assert kernel_kills(guest) == kills
