"""The governor and the plan, on guests whose own kernel has too little memory."""

import lab
import pytest
from lab import bazels
from support import miniature, survival
from support.tasks import run_playbook, run_task
from support.workspaces import Project, Workspace

pytestmark = pytest.mark.slow

FIXED = "--local_resources=4096,4,1.0"
# The JVM's optimising compiler costs minutes under emulation.
QUICK_JVM = "--host_jvm_args=-XX:TieredStopAtLevel=1"


def kernel_kills(guest):
    return guest.run("dmesg", root=True).stdout.count("Out of memory: Killed process")


def test_a_build_that_the_kernel_kills_finishes_governed(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    for number in range(3):
        workspace.compile(f"big{number}", 500)
    workspace.compile("giant", 2000)
    targets = [f"//:big{number}" for number in range(3)]
    task = {"workspace": "~/workspace", "bazel": "~/bazel", "startup_flags": [QUICK_JVM]}

    with lab.hosts(lab.Spec("small", kind="guest", memory_mb=1200, cpus=2)) as (guest,):
        guest.put(workspace.path, "workspace")
        guest.put(bazels.official(), "bazel")
        command = f"cd workspace && ../bazel --batch {QUICK_JVM} build --jobs=4 {FIXED} {' '.join(targets)}"
        fixed = guest.run(command, check=False, timeout=1800)
        assert "Killed signal terminated program cc1plus" in fixed.stderr
        kills = kernel_kills(guest)
        assert kills > 0
        print(f"{kills} killed at the fixed setting")

        result = run_task("bazel_build", {**task, "targets": targets, "flags": [FIXED]}, host=guest)
        print(result["passes"], result["evictions"], result["peak_memory_mb"])
        assert not result["failed"], result["msg"]
        assert FIXED not in result["passes"][0]["flags"]
        assert len(result["passes"]) == 1
        assert len(guest.run("ls workspace/bazel-bin/libbig?.a").stdout.split()) == 3

        hopeless = run_task("bazel_build", {**task, "targets": ["//:giant"]}, host=guest)
        print(hopeless["msg"])
        assert hopeless["diagnosis"]["kind"] == "compiler_oom"
        assert hopeless["diagnosis"]["evidence"][0].startswith("//:giant cannot fit")
        assert len(hopeless["passes"]) == 1
        assert kernel_kills(guest) == kills


@pytest.mark.parametrize("version", [1, 2])
def test_the_limit_of_a_control_group_above_the_build_is_kept(tmp_path, version):
    project = Project(tmp_path / "project")
    for number in range(2):
        project.compile(f"big{number}", 300)
    group = {1: "/sys/fs/cgroup/memory/service", 2: "/sys/fs/cgroup/service"}[version]
    limit = {1: "memory.limit_in_bytes", 2: "memory.max"}[version]
    hierarchy = f"systemd.unified_cgroup_hierarchy={version - 1}"
    spec = lab.Spec("boxed", kind="guest", memory_mb=2000, cpus=2, packages=survival.PACKAGES, kernel_options=hierarchy)
    task = {"argv": ["make", "-j2"], "chdir": "~/project", "state_dir": "~/state"}

    with lab.hosts(spec) as (guest,):
        guest.put(project.path, "project")
        guest.run(f"mkdir -p {group}/ssh && echo 550M > {group}/{limit}", root=True)
        guest.run(f"for pid in $(pgrep sshd); do echo $pid > {group}/ssh/cgroup.procs; done", root=True)
        assert "Killed signal" in guest.run("cd project && make -j2; rm -f *.o", timeout=1800).stderr
        kills = guest.run("grep oom_kill /proc/vmstat").stdout

        result = run_task("governed_command", task, host=guest)

        assert not result["failed"], result["msg"]
        assert (
            guest.run("grep oom_kill /proc/vmstat; ls project/*.o").stdout == f"{kills}project/big0.o\nproject/big1.o\n"
        )


def test_a_wrong_clock_is_refused_and_a_short_board_gets_swap_in_build_dir(tmp_path):
    recipe = tmp_path / "hungry.yml"
    recipe.write_text(f"extends: {miniature.RECIPE}\nmemory: 1G\n")
    variables = miniature.variables(build_recipe=recipe, build_dir="/srv/build")

    with lab.hosts(lab.Spec("short", kind="guest", memory_mb=700)) as (guest,):
        guest.run("date --set='+100 days'", root=True)
        assert "The clock is 100 days ahead" in run_playbook("plan", [guest], **variables).stdout
        guest.run("date --set='-100 days'", root=True)

        prepared = run_playbook("build", [guest], "--tags=prepare", **variables)
        assert prepared.returncode == 0, prepared.stdout
        assert "Swap: Create and activate 512 MB of swap at /srv/build/swapfile" in prepared.stdout
        assert "/srv/build/swapfile" in guest.run("cat /proc/swaps").stdout
        assert guest.run("stat --format=%U /srv/build").stdout == "builder\n"
