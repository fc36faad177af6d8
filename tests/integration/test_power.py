"""The power mode and its guard, with stand-ins for NVIDIA's tools."""

import lab
import pytest
from support import jetson_tools
from support.tasks import play, run_task
from support.waiting import wait_until

from plugins.module_utils.power.record import LEASE, RECORD, STATE_DIR

MODES = [("MAXN", 6, -1), ("10W", 2, 1200000), ("15W", 4, 1200000)]
FAST, AS_BEFORE = ["0", "fastest"], ["2", "scaling"]
LONG = 3600


@pytest.fixture
def board():
    with lab.hosts(lab.Spec("xavier")) as (host,):
        jetson_tools.install(host, MODES, current=2)
        yield host


def power(state, **options):
    return {"edgebuild.fleet._power_mode": {"state": state, **options}, "become": True}


def job(name, **options):
    """It runs until the file of its name is there."""
    argv = ["sh", "-c", f"until [ -e {name}.gate ]; do sleep 0.1; done"]
    return {
        "edgebuild.fleet.governed_command": {"argv": argv, "state_dir": f"~/runs/{name}", "state": "started", **options}
    }


def finish(board, name):
    board.run(f"touch {name}.gate; flock runs/{name}/running.lock true")


def exists(board, path):
    return board.run(["test", "-e", path], check=False).returncode == 0


def assert_goes_back(board):
    wait_until(lambda: not exists(board, f"{STATE_DIR}/guarded"))
    assert jetson_tools.state(board) == AS_BEFORE
    assert board.run(["ls", STATE_DIR]).stdout == "guard.sh\n"
    assert not exists(board, LEASE)


def test_the_fastest_mode_without_a_reboot_is_set_and_the_first_state_comes_back():
    with lab.hosts(lab.Spec("orin", suite="bullseye", python="2.7")) as (board,):
        assert "failed=0" in play(board, power("fastest", grace_seconds=LONG), power("restored"))
        assert not exists(board, LEASE)
        jetson_tools.install(board, [("MAXN", 6, -1), ("15W", 4, 1100000), ("30W", 6, 1700000)], current=1)
        board.run("echo 0 > /etc/modes-after-reboot", root=True)

        assert "Power mode MAXN needs a reboot" in play(board, power("fastest"), power("fastest"))
        assert jetson_tools.state(board) == ["2", "fastest"]
        assert not exists(board, LEASE)

        play(board, power("restored"))
        assert jetson_tools.state(board) == ["1", "scaling"]
        assert board.run(f"ls -d /etc/rebooted {STATE_DIR} /etc/init.d/edgebuild-power", check=False).stdout == ""
        assert board.run("tail -n 2 /etc/power-calls").stdout.split() == ["clocks", "mode"]

        play(board, power("fastest", grace_seconds=LONG))
        board.run("echo 1 > /etc/modes-after-reboot", root=True)
        assert "To return to it, run: sudo nvpmodel -m 1" in " ".join(play(board, power("restored")).split())
        assert jetson_tools.state(board) == ["2", "scaling"]
        assert not exists(board, "/etc/rebooted")


def test_damaged_clocks_are_passed_over_and_a_damaged_mode_is_named(board):
    def damage(name, edit):
        return {"command": f"sed -i {edit} {STATE_DIR}/{name}", "become": True}

    output = play(
        board,
        *(power("fastest"), damage("clocks.conf", "s/sc/rc/"), power("restored")),
        {"command": "grep -x 2 /etc/mode"},
        *(power("fastest"), damage("record.json", "'s/: 2/: 3/'")),
        {"block": [power("restored")], "rescue": [{"debug": {"var": "ansible_failed_result.msg"}}]},
    )
    assert "clocks.conf is damaged" in output
    assert "record.json is damaged" in output
    assert "sudo nvpmodel -m NUMBER" in output
    assert jetson_tools.state(board) == FAST


def test_the_first_releases_record_restores_once_no_job_runs(board):
    stored = f"""echo '{{"format": 1, "mode": 2}}' > {RECORD}; jetson_clocks --store {STATE_DIR}/clocks.conf"""
    board.run(f"mkdir {STATE_DIR}; {stored}; /usr/sbin/nvpmodel -m 0; jetson_clocks", root=True)
    restore = power("restored", jobs="/home/builder/runs")

    play(board, job("one"), restore)
    assert jetson_tools.state(board) == FAST

    finish(board, "one")
    play(board, restore)
    assert jetson_tools.state(board) == AS_BEFORE


def test_it_goes_back_by_itself_when_the_last_job_ends(board):
    fastest = power("fastest", grace_seconds=LONG)
    play(board, fastest, job("one", lease=LEASE), job("two", lease=LEASE))
    finish(board, "one")
    play(board, power("restored"))
    assert jetson_tools.state(board) == FAST

    finish(board, "two")
    assert_goes_back(board)
    assert board.run("tail -n 2 /etc/power-calls").stdout.split() == ["clocks", "mode"]


def test_it_goes_back_when_no_job_comes(board):
    play(board, power("fastest", grace_seconds=1))
    assert_goes_back(board)
    assert board.run("cat /etc/power-calls").stdout.split() == ["mode", "clocks", "mode"]


def test_it_goes_back_at_once_when_raising_fails(board):
    board.run("sed -i 's/echo fastest.*/echo too hot; exit 1;;/' /usr/bin/jetson_clocks", root=True)
    result = run_task("_power_mode", {"state": "fastest", "grace_seconds": LONG}, "--become", host=board)
    assert "jetson_clocks failed: too hot" in result["msg"]
    assert_goes_back(board)


def test_it_goes_back_at_boot_without_running_a_users_script(board):
    script = "/home/ubuntu/jetson_clocks.sh"
    board.run(f"mkdir /home/ubuntu; mv /usr/bin/jetson_clocks {script}; chown -R builder /home/ubuntu", root=True)
    play(board, power("fastest", grace_seconds=LONG), job("one", lease=LEASE))
    board.run(f"echo 'touch /etc/ran' >> {script}")
    places = f"{STATE_DIR} /run/edgebuild-power /etc/init.d/edgebuild-power"
    assert board.run(f"find {places} -perm /022 -o ! -user root", root=True).stdout == ""

    board.reboot()
    assert jetson_tools.state(board) == FAST
    board.run("rm -rf /run/edgebuild-power; /etc/rc2.d/S??edgebuild-power start", root=True)

    assert_goes_back(board)
    assert not exists(board, "/etc/ran")


def test_the_guard_sets_no_mode_from_a_damaged_record(board):
    play(board, power("fastest", grace_seconds=LONG), job("one", lease=LEASE))
    board.run(f"sed -i 's/^1 2/1 1/' {STATE_DIR}/guarded", root=True)
    finish(board, "one")
    board.run("flock /run/edgebuild-power/alive true", root=True)
    assert jetson_tools.state(board) == FAST

    play(board, power("restored"))
    assert_goes_back(board)


def test_check_mode_tells_without_root_whether_root_is_needed(board):
    def needs_root(state, **options):
        return run_task("_power_mode", {"state": state, **options}, "--check", host=board)["needs_root"]

    assert (needs_root("fastest", grace_seconds=LONG), needs_root("restored")) == (True, False)
    assert not exists(board, STATE_DIR)
    play(board, power("fastest", grace_seconds=LONG))
    assert needs_root("restored")
    assert jetson_tools.state(board) == FAST
    assert "no time to start" in run_task("_power_mode", {"state": "fastest", "grace_seconds": 0}, host=board)["msg"]


@pytest.mark.slow
def test_systemd_restores_after_a_job_and_after_a_power_cut():
    with lab.hosts(lab.Spec("power-guard", kind="guest")) as (guest,):
        jetson_tools.install(guest, MODES, current=2)
        play(guest, power("fastest", grace_seconds=LONG))
        guest.run(f"flock -s {LEASE} sh -c 'while [ -e /run/edgebuild-power/grace ]; do sleep 0.5; done'")
        assert_goes_back(guest)

        play(guest, power("fastest", grace_seconds=LONG))
        guest.run("sync")
        guest.power_cut()
        guest.boot()
        assert_goes_back(guest)
