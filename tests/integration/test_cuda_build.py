"""build.yml and stop.yml with a toolkit other than the host's default. Real nvcc; no GPU."""

import json
import os
import signal
import subprocess

import lab
import pytest
from lab import toolkits
from support import miniature
from support.tasks import run_playbook
from support.waiting import wait_until

pytestmark = pytest.mark.xdist_group("cuda-build")

DEFAULT, WANTED = f"cuda-{toolkits.NEW}", f"/usr/local/cuda-{toolkits.OLD}"
GATED = {
    "name": "wait for the test",
    "files": ["BUILD"],
    "find": 'cmd = "',
    "replace": 'local = True, cmd = "touch /tmp/waiting; until [ -e /tmp/gate ]; do sleep 0.2; done; ',
}
CORRECT = {"name": "add the products", "files": ["matmul.cc"], "find": "] -= left", "replace": "] += left"}


@pytest.fixture(scope="module")
def board():
    binds = [f"{toolkits.toolkit(version)}:/usr/local/cuda-{version}" for version in (toolkits.OLD, toolkits.NEW)]
    with lab.hosts(lab.Spec("board", packages=["g++"], binds=binds)) as (host,):
        host.run(f"ln -s {DEFAULT} /usr/local/cuda", root=True)
        # Stands in for cuDNN, of which only the version is read.
        host.run("echo '#define CUDNN_MAJOR 8' > /usr/include/cudnn_version.h", root=True)
        yield host


def variables(**overrides):
    return miniature.variables(
        cuda_version=toolkits.OLD,
        tensorflow_cuda="yes",
        tensorflow_compute_capability=5.3,
        tensorflow_targets="//:libminiature.so //:nvcc_version",
        tensorflow_fixups=[CORRECT, GATED],
        **overrides,
    )


def link(board):
    return board.run("readlink /usr/local/cuda").stdout.strip()


def start_build_and_lose_the_controller(board, tmp_path):
    board.run("rm -f /tmp/waiting /tmp/gate")
    inventory = lab.write_inventory(tmp_path / "hosts.yml", [board])
    argv = [
        "ansible-playbook",
        lab.REPOSITORY / "build.yml",
        "-i",
        inventory,
        "-e",
        json.dumps(variables(), default=str),
    ]
    with subprocess.Popen(argv, env=lab.environment(), stdin=subprocess.DEVNULL, start_new_session=True) as controller:
        wait_until(lambda: controller.poll() is not None or not board.run("ls /tmp/waiting", check=False).returncode)
        assert controller.poll() is None
        os.killpg(controller.pid, signal.SIGKILL)
    assert link(board) == WANTED


def test_other_settings_are_refused_and_stop_restores_the_link(board, tmp_path):
    start_build_and_lose_the_controller(board, tmp_path)

    other = run_playbook("build", [board], **variables(tensorflow_extra_flags="-c dbg"))
    assert other.returncode == 2
    assert "end it with stop.yml" in other.stdout
    assert link(board) == WANTED

    stopped = run_playbook("stop", [board])
    assert stopped.returncode == 0, stopped.stdout
    assert link(board) == DEFAULT
    assert board.run("pgrep -x 'java|sleep' -u builder", check=False).stdout == ""


def test_the_build_ends_and_restores_the_link_without_the_controller(board, tmp_path):
    start_build_and_lose_the_controller(board, tmp_path)
    board.run("touch /tmp/gate")
    wait_until(lambda: link(board) == DEFAULT)
    used = board.run("cat edgebuild/work/miniature/source/bazel-genfiles/nvcc_version.txt").stdout
    assert f"release {toolkits.OLD}" in used

    finished = run_playbook("build", [board], **variables())
    assert "[[22, 28], [49, 64]]" in finished.stdout, finished.stdout
    assert board.run("cat edgebuild/work/miniature/configure-runs").stdout == "ran\n"
    assert link(board) == DEFAULT
