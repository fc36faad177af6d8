"""The faults that a build must survive and that need a kernel: power, memory, swap and the clock."""

import signal

import lab
import pytest
from support import survival
from support.survival import Trial

pytestmark = pytest.mark.slow

MEMORY_MB = 1300
# The JVM's optimising compiler and its bytecode checks cost minutes under emulation.
QUICK_JVM = ["--host_jvm_args=-XX:TieredStopAtLevel=1", "--host_jvm_args=-Xverify:none"]


@pytest.fixture(scope="module")
def guest():
    with lab.hosts(lab.Spec("guest", kind="guest", memory_mb=MEMORY_MB, cpus=2, packages=survival.PACKAGES)) as (host,):
        survival.prepare(host)
        host.run("fallocate -l 2G /swap && chmod 600 /swap && mkswap /swap", root=True)
        yield host


@pytest.fixture(params=survival.TOOLS)
def trial(guest, tmp_path, request):
    kills = kernel_kills(guest)
    trial = Trial(guest, tmp_path, request.param, startup_flags=QUICK_JVM)
    yield trial
    trial.end()
    guest.run("swapoff --all", root=True)
    assert kernel_kills(guest) <= kills


def kernel_kills(guest):
    return guest.run("dmesg", root=True).stdout.count("Out of memory: Killed process")


def swapped_in_mb(guest):
    return int(guest.run("grep pswpin /proc/vmstat").stdout.split()[1]) / 256


def start_other_program(trial, size_mb):
    """It ends when the returned function is called."""
    gate = f"{trial.notes}/other-gate"
    trial.host.run(f"python3 /home/builder/busy.py {size_mb} {gate} < /dev/null > /dev/null 2>&1 &", root=True)
    return lambda: trial.host.run(f"touch {gate}")


def wait_for_running(trial, controller, count):
    controller.wait_until(lambda: trial.progress().get("running") == count)


def test_after_a_reboot_or_a_power_cut_the_same_command_resumes(trial, guest):
    trial.add_waiting()
    trial.begin().signal(signal.SIGKILL)
    guest.reboot()
    trial.assert_tidy()

    guest.run(f"rm {trial.notes}/late*")
    resumed = trial.controller()
    trial.await_late_action(resumed)
    resumed.signal(signal.SIGKILL)
    old_pids = [pid for pid, _, name in trial.processes() if name.startswith(("python", "java", trial.tool))]
    # What a write that is cut in the middle leaves on the disk.
    journal = f"{trial.folder}/state/journal.jsonl"
    guest.run(f"""printf '{{"event": "ev\\0\\0\\0' >> {journal}; sync {journal}""")
    # The test's own record must come through whole.
    guest.run(f"sync {trial.notes}/finished {trial.outputs}/late*.out")
    guest.power_cut()
    guest.boot()
    trial.assert_tidy()

    take_pid = (
        "echo $(($pid - 1)) > /proc/sys/kernel/ns_last_pid; setpriv --reuid=builder sleep 9999 3>&- & echo $! >&3"
    )
    script = f"for pid in {' '.join(map(str, old_pids))}; do {take_pid}; done 3>&1 < /dev/null > /dev/null 2>&1"
    strangers = [int(pid) for pid in guest.run(script, root=True).stdout.split()]
    assert set(strangers) & set(old_pids)
    trial.open_gate()
    result = trial.controller().result()

    assert dict.fromkeys(strangers, "S") == {pid: state for pid, state, _ in trial.processes()}
    guest.run(["kill", *strangers])
    trial.assert_complete(result, latest_redone=2)


def test_limits_go_down_when_another_program_takes_half_the_ram_and_then_back_up(trial):
    trial.add_busy(4, size_mb=60)
    controller = trial.begin()
    wait_for_running(trial, controller, 2)

    # Without Bazel's server, that much more is free.
    end_other_program = start_other_program(trial, MEMORY_MB // 2 + (0 if trial.tool == "bazel" else 200))
    wait_for_running(trial, controller, 1)
    end_other_program()
    wait_for_running(trial, controller, 2)
    trial.open_gate()

    assert all(one["jobs"] > 1 for one in controller.result()["passes"][-1:])
    trial.assert_complete(controller.result())


def test_it_backs_off_while_the_host_thrashes(trial, guest):
    guest.run("swapon /swap", root=True)
    trial.add_busy(2, size_mb=150)
    controller = trial.begin()
    wait_for_running(trial, controller, 2)

    before_mb = swapped_in_mb(guest)
    end_other_program = start_other_program(trial, MEMORY_MB - 200)
    controller.wait_until(lambda: swapped_in_mb(guest) > before_mb + 500)
    wait_for_running(trial, controller, 1)
    # A whole new login, not a shared connection.
    assert (
        lab.playbook(
            [{"hosts": "all", "gather_facts": False, "tasks": [{"ping": {}}]}], [guest], env={"ANSIBLE_SSH_ARGS": ""}
        ).returncode
        == 0
    )
    end_other_program()
    wait_for_running(trial, controller, 2)
    trial.open_gate()

    assert controller.result()["evictions"] == []
    trial.assert_complete(controller.result())


def test_a_unit_larger_than_ram_runs_alone_into_swap(trial, guest):
    guest.run("swapon /swap", root=True)
    trial.add("late_giant", f"python3 /home/builder/busy.py {MEMORY_MB + 100} {trial.gate}")
    # The compile is started anew, and that waits until the other has ended.
    work = f"python3 /home/builder/busy.py 30 {trial.gate}" if trial.tool == "bazel" else "true"
    trial.add("small", f"until [ -e {trial.notes}/late_giant ]; do sleep 1; done; {work}")
    controller = trial.begin()

    progress = controller.wait_until(lambda: (now := trial.progress()).get("swap_mb", 0) > 300 and now)
    assert (progress["running"], progress["held"]) == (1, trial.tool == "bazel")
    trial.open_gate()

    # Only a compile has a setting that spares memory, which it is given once before it goes into swap.
    evicted = [one["unit"] for one in controller.result()["evictions"]]
    assert evicted == ([] if trial.tool == "bazel" else ["late_giant.out"])
    assert len(controller.result()["passes"]) <= 1
    trial.assert_complete(controller.result())


def test_a_clock_that_jumps_by_years_changes_nothing(trial, guest):
    """One action is killed once, since Bazel only minds the date when a new pass starts."""
    once = f"[ -e {trial.notes}/tried ] || {{ touch {trial.notes}/tried; kill -9 $$; }}"
    trial.add("late", f"until [ -e {trial.gate} ]; do sleep 3; done; {once if trial.tool == 'bazel' else ':'}")
    controller = trial.begin()

    elapsed = [trial.progress()["elapsed_s"]]
    for jump in ("-20 years", "+26 years"):
        guest.run(f"date --set='{jump}'", root=True)
        elapsed.append(controller.wait_until(lambda: (now := trial.progress()["elapsed_s"]) > elapsed[-1] + 2 and now))
    trial.open_gate()
    result = controller.result()
    guest.run("date --set='-6 years'", root=True)

    assert elapsed[-1] <= trial.journal("end")[0]["elapsed_s"] <= float(guest.run("cat /proc/uptime").stdout.split()[0])
    assert trial.tool != "bazel" or "clock jumped" in result["passes"][-1]["reason"]
    trial.assert_complete(result)
