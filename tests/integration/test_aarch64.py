"""build.yml on an aarch64 kernel, with an aarch64 Bazel and compiler, under emulation."""

import lab
import pytest
from support import arm_board, miniature
from support.tasks import recap, run_playbook

pytestmark = pytest.mark.slow

BUILD_LOG = "edgebuild/runs/miniature-build/build.log"


@pytest.fixture(scope="module")
def board():
    with lab.hosts(arm_board.spec()) as (host,):
        arm_board.set_bazel_up(host)
        yield host


def test_an_aarch64_board_goes_from_its_image_to_a_tested_library(board):
    variables = miniature.variables(**arm_board.BAZEL, swap_size="64M")
    result = run_playbook("build", [board], **variables)
    assert result.returncode == 0, result.stdout + board.run(["cat", BUILD_LOG], check=False).stdout
    assert "aarch64, 1 cores" in result.stdout
    assert "[[22, 28], [49, 64]]" in result.stdout
    assert "AArch64" in board.run("readelf -h .local/opt/miniature/current/lib/libminiature.so").stdout
    assert "edgebuild/swapfile" in board.run("cat /proc/swaps").stdout
    assert recap(run_playbook("build", [board], "--check", **variables).stdout)["arm"]["changed"] == 0
