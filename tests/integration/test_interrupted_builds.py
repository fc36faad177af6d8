"""build.yml and stop.yml, interrupted, with a toolkit other than the host's default. Real nvcc; no GPU."""

import json
import os
import signal
import subprocess
from contextlib import contextmanager

import lab
import pytest
from lab import toolkits
from support import jetson_tools, miniature
from support.tasks import run_playbook
from support.waiting import wait_until

pytestmark = pytest.mark.xdist_group("interrupted")

DEFAULT, WANTED = f"cuda-{toolkits.NEW}", f"/usr/local/cuda-{toolkits.OLD}"
WORK = "edgebuild/work/miniature"
FIXUPS = [
    {"name": "add the products", "files": ["matmul.cc"], "find": "] -= left", "replace": "] += left"},
    {
        "name": "wait for the test",
        "files": ["BUILD"],
        "find": 'cmd = "',
        "replace": 'local = True, cmd = "touch /tmp/waiting; until [ -e /tmp/gate ]; do sleep 0.2; done; ',
    },
]


@pytest.fixture(scope="module")
def board():
    binds = [f"{toolkits.toolkit(version)}:/usr/local/cuda-{version}" for version in (toolkits.OLD, toolkits.NEW)]
    with lab.hosts(lab.Spec("board", packages=["g++"], binds=binds)) as (host,):
        host.run(f"ln -s {DEFAULT} /usr/local/cuda", root=True)
        # Stands in for cuDNN, of which only the version is read.
        host.run("echo '#define CUDNN_MAJOR 8' > /usr/include/cudnn_version.h", root=True)
        jetson_tools.install(host, [("MAXN", 4, -1), ("5W", 2, 918000)], current=1)
        yield host


def variables(**overrides):
    return miniature.variables(
        cuda_version=toolkits.OLD,
        power_fastest="yes",
        tensorflow_cuda="yes",
        tensorflow_compute_capability=5.3,
        tensorflow_targets="//:libminiature.so //:nvcc_version",
        tensorflow_fixups=FIXUPS,
        **overrides,
    )


def link(board):
    return board.run("readlink /usr/local/cuda").stdout.strip()


@contextmanager
def controller_in_mid_build(board, tmp_path, **overrides):
    """A running build.yml, which is killed afterwards, and the file of its output."""
    board.run(f"rm -f /tmp/waiting /tmp/gate {WORK}/source/bazel-genfiles/nvcc_version.txt")
    inventory, log = lab.write_inventory(tmp_path / "hosts.yml", [board]), tmp_path / "controller.log"
    argv = [
        "ansible-playbook",
        lab.REPOSITORY / "build.yml",
        "-i",
        inventory,
        "-e",
        json.dumps(variables(**overrides), default=str),
    ]
    with open(log, "w") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        controller = subprocess.Popen(argv, env=lab.environment(), start_new_session=True, **streams)
    try:
        wait_until(lambda: controller.poll() is not None or "[board] bazel: " in log.read_text())
        wait_until(lambda: controller.poll() is not None or not board.run("ls /tmp/waiting", check=False).returncode)
        assert controller.poll() is None, log.read_text()
        assert link(board) == WANTED
        yield controller, log
    finally:
        if controller.poll() is None:
            os.killpg(controller.pid, signal.SIGKILL)
        controller.wait()


def test_other_settings_are_refused_and_stop_restores_the_link(board, tmp_path):
    with controller_in_mid_build(board, tmp_path):
        other = run_playbook("build", [board], **variables(tensorflow_extra_flags="-c dbg"))
    assert other.returncode == 2
    assert "end it with stop.yml" in other.stdout
    assert link(board) == WANTED
    assert jetson_tools.state(board) == ["0", "fastest"]

    stopped = run_playbook("stop", [board])
    assert stopped.returncode == 0, stopped.stdout
    assert "its job was stopped" in stopped.stdout
    assert link(board) == DEFAULT
    assert jetson_tools.state(board) == ["1", "scaling"]
    assert board.run("pgrep -x 'java|sleep' -u builder", check=False).stdout == ""


def test_the_build_ends_and_restores_the_link_without_the_controller(board, tmp_path):
    with controller_in_mid_build(board, tmp_path):
        pass
    board.run("touch /tmp/gate")
    wait_until(lambda: link(board) == DEFAULT)
    assert f"release {toolkits.OLD}" in board.run(f"cat {WORK}/source/bazel-genfiles/nvcc_version.txt").stdout


@pytest.mark.slow
def test_a_host_that_goes_down_is_waited_for_and_its_build_resumes(board, tmp_path):
    own = {"tensorflow_extra_flags": "--copt=-DGOES_DOWN"}
    # The latest actions before a power cut may be redone, so these are finished by an earlier job.
    with controller_in_mid_build(board, tmp_path, **own):
        wait_until(lambda: not board.run(f"ls {WORK}/source/bazel-bin/libminiature.so", check=False).returncode)
    run_playbook("stop", [board])
    with controller_in_mid_build(board, tmp_path, **own) as (controller, log):
        board.power_cut()
        wait_until(lambda: controller.poll() is not None or "reconnecting" in log.read_text())
        board.boot()
        board.run("touch /tmp/gate")
        assert controller.wait() == 0, log.read_text()
    assert miniature.PRODUCT in log.read_text()
    assert board.run(f"cat {WORK}/configure-runs").stdout == "ran\n"
    assert "INFO: 1 process: 1 local" in board.run("cat edgebuild/runs/miniature-build/build.log").stdout
    assert link(board) == DEFAULT
    assert jetson_tools.state(board) == ["1", "scaling"]
