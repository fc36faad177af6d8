"""The faults that a build must survive and that need no kernel of their own."""

import os
import signal

import lab
import pytest
from support import survival
from support.survival import Trial
from support.waiting import wait_until

pytestmark = pytest.mark.xdist_group("survival")

SMALL_DISK = "/mnt/small"


@pytest.fixture(scope="module")
def board():
    with lab.hosts(lab.Spec("board", packages=survival.PACKAGES, tmpfs=[f"{SMALL_DISK}:size=120m,mode=1777"])) as (
        host,
    ):
        survival.prepare(host)
        yield host


@pytest.fixture(params=survival.TOOLS)
def tool(request):
    return request.param


@pytest.fixture
def trial(board, tmp_path, tool, request):
    trial = Trial(board, tmp_path, tool, **getattr(request, "param", {}))
    yield trial
    trial.end()


only_bazel = pytest.mark.parametrize("tool", ["bazel"])


def pids(trial, name):
    return [pid for pid, _, command in trial.processes() if command.startswith(name)]


def test_a_dropped_connection_is_made_again(trial):
    trial.add_waiting()
    controller = trial.begin()
    controller.wait_for_text(f"{trial.tool}: ")

    logins = trial.host.run("pgrep -u builder sshd", root=True).stdout.split()
    trial.host.run(["kill", "-9", *logins], root=True)
    controller.wait_for_text(f"{trial.tool}: ", again=True)
    trial.open_gate()

    trial.assert_complete(controller.result())


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_the_build_outlives_its_controller_and_the_same_command_joins_it(trial, number):
    trial.add_waiting()
    trial.begin().signal(number)
    (start,) = trial.journal("start")

    again = trial.controller()
    again.wait_for_text(f"{trial.tool}: ")
    trial.open_gate()

    assert again.result()["run_id"] == start["run_id"]
    assert len(again.result()["passes"]) <= 1
    trial.assert_complete(again.result())


def test_two_controllers_watch_one_build_and_a_third_with_other_flags_is_refused(trial):
    trial.add_waiting()
    trial.upload()
    both = [trial.controller(), trial.controller()]
    for controller in both:
        controller.wait_for_text(f"{trial.tool}: ")

    of_bazel = [{"flags": ["-c", "opt"]}, {"targets": ["//:pause"]}]
    for change in of_bazel if trial.tool == "bazel" else [{"argv": [trial.tool, "pause.out"]}]:
        assert "end it with stop.yml" in trial.controller(**change).result()["msg"]
    trial.open_gate()

    assert both[0].result()["run_id"] == both[1].result()["run_id"]
    trial.assert_complete(both[0].result())


@pytest.mark.slow
def test_a_stopped_build_resumes(trial):
    trial.add_waiting()
    watcher = trial.begin()

    assert trial.controller(state="stopped").result()["changed"]
    assert "The run was stopped" in watcher.result()["msg"]
    assert not trial.processes()
    assert not trial.controller(state="stopped").result()["changed"]

    trial.open_gate()
    trial.assert_complete(trial.controller().result())


@pytest.mark.parametrize("with_keeper", [False, True])
def test_a_killed_supervisor_leaves_nothing_frozen(trial, with_keeper):
    trial.add_busy(len(os.sched_getaffinity(0)) + 1)
    trial.begin().signal(signal.SIGKILL)
    if trial.tool != "bazel":
        wait_until(lambda: trial.progress().get("waiting"))
    else:
        wait_until(lambda: any(state == "T" for _, state, _ in trial.processes()))

    servers = pids(trial, "java")
    supervisor, keeper = trial.supervisor_and_keeper()
    trial.host.run(["kill", "-9", *[keeper] * with_keeper, supervisor])
    # Without the keeper, Bazel's idle server stays until the next run.
    wait_until(lambda: [(pid, "S", "java") for pid in servers * with_keeper] == trial.processes())

    again = trial.controller()
    again.wait_until(lambda: not set(servers) & set(pids(trial, "java")))
    trial.open_gate()
    trial.assert_complete(again.result())


@pytest.mark.slow
@only_bazel
def test_a_killed_server_gets_a_new_pass(trial):
    trial.add_waiting()
    controller = trial.begin()

    trial.host.run(["kill", "-9", *pids(trial, "java")])
    controller.wait_until(lambda: len(trial.journal("pass")) == 2)
    trial.open_gate()

    assert "died" in controller.result()["passes"][1]["reason"]
    trial.assert_complete(controller.result(), latest_redone=1)


@pytest.mark.slow
@pytest.mark.parametrize("trial", [{"startup_flags": ["--host_jvm_args=-Xmx64m"]}], indirect=True)
@only_bazel
def test_a_heap_that_is_too_small_is_raised(trial):
    trial.workspace.add("ballast = [str(n) * 200 for n in range(60000)]")
    trial.upload()

    result = trial.controller().result()

    assert [(one["heap_mb"], one["reason"]) for one in result["passes"]][:2] == [
        (64, "first pass"),
        (128, "Bazel ran out of heap"),
    ]
    trial.assert_complete(result)


@pytest.mark.parametrize("trial", [{"folder": SMALL_DISK}], indirect=True)
def test_a_full_disk_stops_the_build_until_there_is_room(trial):
    trial.add_waiting()
    controller = trial.begin()

    # No more than is free now, or this would race the governor for the room that it gives back.
    free_bytes = f"$(df --block-size=1 --output=avail {SMALL_DISK} | tail -1)"
    trial.host.run(f"head -c {free_bytes} /dev/zero > {SMALL_DISK}/filler", check=False)
    for result in (controller.result(), trial.controller().result()):
        assert (result["diagnosis"]["kind"], result["diagnosis"]["memory"]) == ("disk_full", False)
        assert SMALL_DISK in result["msg"]
    trial.assert_tidy()

    trial.host.run(f"rm {SMALL_DISK}/filler")
    trial.open_gate()
    trial.assert_complete(trial.controller().result())


@pytest.mark.slow
@pytest.mark.parametrize("trial", [{"folder": SMALL_DISK}], indirect=True)
@only_bazel
def test_a_program_that_takes_every_freed_byte_costs_only_the_latest_action(trial):
    trial.add_waiting()
    controller = trial.begin()

    filling = f"cat /dev/zero >> {SMALL_DISK}/filler"
    trial.host.run(f"while {filling}; pgrep -u builder -x java; do sleep 0.01; done > /dev/null 2>&1")
    assert controller.result()["diagnosis"]["kind"] == "disk_full"

    trial.host.run(f"rm {SMALL_DISK}/filler")
    trial.open_gate()
    trial.assert_complete(trial.controller().result(), latest_redone=1)


def test_a_compile_error_ends_the_build_while_other_actions_still_run(trial):
    trial.add_waiting(1)
    source = f"{trial.notes}/broken.cc"
    trial.add("broken", f"echo tried >> {trial.notes}/tries; g++ -fsyntax-only {source}")
    trial.upload()
    trial.host.run(f"echo 'int out_of_memory = Killed;' > {source}")

    result = trial.controller().result()

    assert (result["diagnosis"]["kind"], result["diagnosis"]["memory"]) == ("source_compile_error", False)
    assert "broken" in "\n".join(result["diagnosis"]["evidence"])
    assert trial.host.run(f"cat {trial.notes}/tries").stdout == "tried\n"
    trial.assert_tidy()

    trial.host.run(f": > {source}")
    trial.open_gate()
    trial.assert_complete(trial.controller().result())
