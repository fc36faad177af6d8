"""The guard of /usr/local/cuda under a real systemd, through reboots, power cuts and clock jumps."""

import lab
import pytest

pytestmark = pytest.mark.slow

LINK = "/usr/local/cuda"
RECORD = "/var/lib/edgebuild-cuda/swap"
# Nothing is compiled here, so a toolkit is only its version file. The Molecule scenario has real ones.
SETUP = """
cd /usr/local
mkdir cuda cuda-7.0
echo CUDA Version 6.5.45 > cuda/version.txt
echo CUDA Version 7.0.76 > cuda-7.0/version.txt
sync
"""
MAIN_PID = "systemctl show --property MainPID --value edgebuild-cuda"


@pytest.fixture(scope="module")
def guest():
    with lab.hosts(lab.Spec("cuda-guard", kind="guest")) as (host,):
        host.run(SETUP, root=True)
        yield host


def swap(guest):
    role = {"role": "edgebuild.fleet.cuda", "cuda_state": "swapped", "cuda_version": "7.0", "cuda_grace_seconds": 3600}
    result = lab.playbook([{"hosts": "all", "gather_facts": False, "roles": [role]}], [guest])
    assert result.returncode == 0, result.stdout
    assert version(guest) == "7.0.76"


def hold(guest):
    guest.run("setsid flock -s -F /run/edgebuild-cuda/lease-* sh -c 'echo $$ > holder; exec sleep inf' >&- 2>&- &")
    wait_for(guest, "[ ! -e /run/edgebuild-cuda/grace ]")


def wait_for(guest, condition):
    guest.run(["timeout", "300", "sh", "-c", f"until {condition}; do sleep 0.5; done"])


def version(guest):
    return guest.run(["cat", f"{LINK}/version.txt"]).stdout.split()[-1]


def assert_restored(guest):
    wait_for(guest, f"[ ! -e {RECORD} ]")
    assert version(guest) == "6.5.45"
    assert guest.run(["stat", "-c", "%F", LINK]).stdout == "directory\n"


def test_a_reboot_in_the_middle_of_a_job_restores(guest):
    swap(guest)
    hold(guest)
    guest.reboot()
    assert_restored(guest)


@pytest.mark.parametrize("flush", ["true", "sync"])
def test_a_power_cut_restores_however_much_had_reached_the_disk(guest, flush):
    swap(guest)
    guest.run(flush)
    guest.power_cut()
    guest.boot()
    assert_restored(guest)


def test_neither_a_clock_jump_nor_a_killed_guard_upsets_the_swap(guest):
    swap(guest)
    guest.run("date --set '+5 years'", root=True)
    for signal in ("KILL", "TERM"):
        pid = guest.run(MAIN_PID).stdout.strip()
        assert pid != "0"
        guest.run(["kill", f"-{signal}", pid], root=True)
        wait_for(guest, f"{MAIN_PID} | grep -qvx -e 0 -e {pid}")
    hold(guest)
    assert version(guest) == "7.0.76"
    guest.run("kill $(cat holder)")
    assert_restored(guest)
