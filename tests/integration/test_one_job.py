"""Once root's part is done, a builder gets to the packaged result with no controller."""

from support import cuda_wheel, fleet, gate, miniature, terminal
from support.waiting import wait_until

JOB = "edgebuild/runs/wheel-build"


def test_a_started_job_packages_its_wheel_alone_and_the_same_command_collects_it():
    with cuda_wheel.board() as board:
        with gate.closed(board):
            terminal.run("build", [board], **cuda_wheel.variables(build_wait="no"))
            terminal.wait_for_the_job(board, "wheel", or_until=gate.is_reached)
            assert gate.is_reached(board), board.run(f"cat {JOB}/build.log").stdout
            assert cuda_wheel.state(board) == [cuda_wheel.WANTED, "0", "fastest"]
            board.run(f"rm -r {cuda_wheel.INDEX}")
        terminal.wait_for_the_job(board, "wheel")
        assert board.run("ls edgebuild/work/wheel/source/dist").stdout == "miniature-1.0-py3-none-any.whl\n"
        wait_until(lambda: cuda_wheel.state(board) == [cuda_wheel.DEFAULT, "1", "scaling"])
        assert not fleet.entries(board)

        traces = f"cat {JOB}/journal.jsonl {JOB}/build.log /etc/power-calls"
        before = board.run(traces).stdout
        output = terminal.run("build", [board], **cuda_wheel.variables(build_wait="no"))
        assert miniature.PRODUCT in output
        assert board.run(traces).stdout == before
        board.run(".local/opt/wheel/current/venv/bin/python -c 'import needed'")
