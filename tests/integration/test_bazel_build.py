"""bazel_build with real Bazel and a real compiler. Only memory_limit makes memory short here, never the kernel."""

from contextlib import suppress

import lab
import psutil
import pytest
from lab import bazels
from support.meter import Meter, processes_of
from support.tasks import run_task
from support.waiting import wait_until
from support.workspaces import Workspace


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def build(workspace, tmp_path, tmp_path_factory):
    def run(*options, python="/usr/bin/python3", **arguments):
        defaults = {
            "workspace": workspace.path,
            "targets": ["//:all"],
            "bazel": bazels.official(),
            "state_dir": tmp_path / "state",
            "startup_flags": [f"--output_user_root={tmp_path_factory.getbasetemp()}/bazel"],
        }
        return run_task("bazel_build", {**defaults, **arguments}, *options, python=python)

    yield run
    left = processes_of(tmp_path)
    run(state="stopped")
    assert not left


def those(processes, condition):
    """Any process may end while it is being looked at."""
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if condition(process):
                found.append(process)
    return found


def held(folder):
    return those(processes_of(folder), lambda process: process.status() == psutil.STATUS_STOPPED)


def supervisors(folder):
    """The keeper, then its child the supervisor."""
    found = those(processes_of(folder), lambda process: "python" in process.name() and process.cwd() == "/")
    return sorted(found, key=lambda process: process.parent() in found)


def add_endless_work(workspace, gate):
    for number in range(2 * psutil.cpu_count()):
        workspace.shell(f"spin{number}", f"while [ ! -e {gate} ]; do :; done; echo whole > $@")


@pytest.mark.parametrize("python", ["2.7", "3.6"])
def test_builds_once_and_then_changes_nothing(workspace, build, python):
    workspace.compile("small")
    interpreter = lab.conda_env(f"python={python}") / "bin/python"

    predicted = build("--check", python=interpreter)
    assert predicted["changed"]
    assert not (workspace.path / "bazel-bin").exists()

    first, second = build(python=interpreter), build(python=interpreter)
    assert (first["failed"], first["changed"], second["changed"]) == (False, True, False), first["terminal"]
    assert (workspace.path / "bazel-bin/libsmall.a").exists()
    assert first["last_change"] == second["last_change"]
    assert [one["reason"] for one in first["passes"]] == ["first pass"]


@pytest.mark.parametrize("kind", ["compile", "hog"])
def test_stays_within_the_limit_when_two_actions_overflow_it(workspace, build, tmp_path, kind):
    for number in range(4):
        getattr(workspace, kind)(f"big{number}", 700)

    with Meter(tmp_path) as meter:
        result = build(memory_limit="1.25 GB")

    print(f"meter: {meter.peak_mb:.0f} MB", result["passes"], result["evictions"])
    assert not result["failed"], result["msg"]
    assert 900 < meter.peak_mb <= 1280 * 1.05
    assert 900 < result["peak_memory_mb"] <= 1280 * 1.05
    assert "running" in result["terminal"].partition("[here] bazel: ")[2]
    if kind == "hog":
        assert {workspace.output(f"big{number}") for number in range(4)} == {"begun\nwhole\n"}


@pytest.mark.parametrize("kind", ["compile", "hog"])
def test_an_action_that_can_never_fit_fails_once_by_name(workspace, build, tmp_path, kind):
    workspace.compile("small")
    getattr(workspace, kind)("giant", 2000)

    with Meter(tmp_path) as meter:
        result = build(memory_limit="900M")

    print(f"meter: {meter.peak_mb:.0f} MB", result["msg"])
    assert result["failed"]
    assert (result["diagnosis"]["kind"], result["diagnosis"]["memory"]) == ("compiler_oom", True)
    assert result["diagnosis"]["evidence"][0].startswith("//:giant cannot fit")
    assert len(result["passes"]) == 1
    assert meter.peak_mb <= 900 * 1.05


def test_a_compile_error_ends_the_build_while_other_actions_still_run(workspace, build):
    workspace.shell("endless", "sleep 100000")
    workspace.compile("broken", code="int out_of_memory = Killed;")

    result = build()

    assert (result["diagnosis"]["kind"], result["diagnosis"]["memory"]) == ("source_compile_error", False)
    assert "//:broken" in "\n".join(result["diagnosis"]["evidence"])
    assert len(result["passes"]) == 1


def test_a_compiler_killed_by_something_else_is_redone_with_fewer_jobs(workspace, build, tmp_path):
    once = f"[ -e {tmp_path}/tried ] || {{ touch {tmp_path}/tried; kill -9 $$$$; }}"
    workspace.shell("victim", f"{once}; echo whole > $@")

    result = build(flags=["--genrule_strategy=standalone"])

    assert workspace.output("victim") == "whole\n"
    assert result["passes"][1]["jobs"] < result["passes"][0]["jobs"]


def test_a_heap_that_is_too_small_is_raised(workspace, build, tmp_path):
    workspace.add("ballast = [str(n) * 200 for n in range(60000)]")
    workspace.compile("small")

    result = build(startup_flags=[f"--output_user_root={tmp_path}/bazel", "--host_jvm_args=-Xmx64m"])

    assert not result["failed"], result["msg"]
    assert [one["heap_mb"] for one in result["passes"]][:2] == [64, 128]


def test_a_server_that_is_too_slow_to_start_is_done_without(workspace, build, tmp_path):
    workspace.shell("endless", "sleep 100000")
    workspace.compile("broken", code="not C++")
    slow = tmp_path / "bazel"
    slow.write_text(f"""#!/bin/sh
        case "$*" in *" --batch "*) exec {bazels.official()} "$@";; esac
        echo "FATAL: couldn't connect to server (316) after 120 seconds."; exit 37""")
    slow.chmod(0o755)

    assert build(bazel=slow)["diagnosis"]["kind"] == "source_compile_error"
    assert "build interrupted" in (tmp_path / "state/build.log").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"flags": ["--no_such_flag"]}, "--no_such_flag"),
        ({"targets": ["//:missing"]}, "missing"),
        ({"bazel": "/no/bazel"}, "Cannot run /no/bazel"),
        ({"memory_limit": "lots"}, "'lots' is not a size"),
        ({"memory_limit": "100M"}, "Bazel itself cannot fit"),
    ],
)
def test_bad_input_is_named(workspace, build, arguments, message):
    workspace.compile("small")
    result = build(**arguments)
    assert result["failed"]
    assert message in result["msg"]


def test_a_running_build_is_joined_guarded_and_stopped(workspace, build, tmp_path):
    add_endless_work(workspace, tmp_path / "gate")
    started = build(state="started")
    wait_until(lambda: held(tmp_path))

    assert build(state="started")["run_id"] == started["run_id"]
    assert "stop.yml" in build(flags=["-c", "opt"])["msg"]
    assert build(state="stopped")["changed"]
    assert not processes_of(tmp_path)
    assert "stopped" in build(run_id=started["run_id"])["msg"]
    assert not build(state="stopped")["changed"]


@pytest.mark.parametrize("with_keeper", [False, True])
def test_a_killed_supervisor_leaves_nothing_frozen(workspace, build, tmp_path, with_keeper):
    add_endless_work(workspace, tmp_path / "gate")
    build(state="started")
    frozen = wait_until(lambda: held(tmp_path))

    for process in supervisors(tmp_path)[0 if with_keeper else 1 :]:
        process.kill()
    if not with_keeper:
        wait_until(lambda: not processes_of(tmp_path))
    (tmp_path / "gate").touch()

    assert not build()["failed"]
    assert workspace.output("spin0") == "whole\n"
    assert not those(frozen, lambda process: process.is_running() and process.status() != psutil.STATUS_ZOMBIE)


def test_a_killed_server_gets_a_new_pass(workspace, build, tmp_path):
    add_endless_work(workspace, tmp_path / "gate")
    run_id = build(state="started")["run_id"]
    wait_until(lambda: held(tmp_path))

    those(processes_of(tmp_path), lambda process: process.name() == "java")[0].kill()
    (tmp_path / "gate").touch()
    result = build(run_id=run_id)

    assert not result["failed"], result["msg"]
    assert "died" in result["passes"][1]["reason"]
