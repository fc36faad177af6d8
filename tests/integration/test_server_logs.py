"""Real Bazel's own logs keep no secret, however its job ends."""

import os
import signal
from pathlib import Path

import pytest
from lab import bazels
from support.leaks import files_with
from support.tasks import run_task
from support.waiting import wait_until
from support.workspaces import Workspace

from plugins.module_utils.governor import procfs
from plugins.module_utils.governor.state_dir import StateDir
from plugins.module_utils.governor.tree import marked_pids

SECRET = "made-up-3"


class Build:
    """Its one action waits for the gate. Only Bazel knows where its output base is."""

    def __init__(self, folder, version="0.24.1"):
        self.folder, self.state = folder, folder / "state"
        self.bazel = [str(bazels.release(version)), f"--output_user_root={folder}/bazel"]
        self.workspace = Workspace(folder / "workspace")
        self.workspace.add('platform(name = "here")')
        self.workspace.run(
            "late", f"echo $VALUE; touch {folder}/begun $OUT; until [ -e {folder}/gate ]; do sleep 1; done"
        )
        self.flags = ["--spawn_strategy=standalone", "--action_env=VALUE"]
        self.flags += ["--platforms=//:here", "--host_platform=//:here"] * (version >= "2")
        self.shared = {"state_dir": self.state, "environment": {"VALUE": SECRET}, "secrets": [SECRET]}

    def task(self, **changes):
        task = {"workspace": self.workspace.path, "targets": ["//:late"], "flags": self.flags}
        task.update(bazel=self.bazel[0], startup_flags=self.bazel[1:])
        return run_task("bazel_build", {**task, **self.shared, **changes})

    def command(self, argv):
        return run_task("governed_command", {"argv": argv, "chdir": self.workspace.path, **self.shared})

    def begin(self):
        """The pids of the keeper and the supervisor."""
        assert self.task(state="started")["running"]
        wait_until((self.folder / "begun").exists)
        assert self.leaks()
        (server,) = (one for one in map(procfs.read_process, self.pids()) if one and one.name == "java")
        return procfs.read_process(server.parent).parent, server.parent

    def pids(self):
        return marked_pids(f"EDGEBUILD_STATE_DIR={self.state}")

    def await_end(self):
        wait_until(lambda: not StateDir(str(self.state)).is_alive())

    def logs(self):
        patterns = ("*/*.log*", "*/execroot/*/bazel-out/_tmp/action*/std*")
        return [path for pattern in patterns for path in (self.folder / "bazel").glob(pattern)]

    def leaks(self):
        return files_with(SECRET, self.state, *self.logs())


@pytest.fixture
def build(tmp_path, request):
    build = Build(tmp_path, *getattr(request, "param", ()))
    yield build
    (tmp_path / "gate").touch()
    build.task(state="stopped")


def kill(*pids, number=signal.SIGKILL):
    for pid in pids:
        if Path(f"/proc/{pid}").exists():
            os.kill(pid, number)


@pytest.mark.parametrize("build", [(), pytest.param(("6.5.0",), marks=pytest.mark.slow)], indirect=True)
def test_the_keeper_clears_them_after_a_killed_supervisor(build):
    kill(build.begin()[1])
    build.await_end()
    assert build.leaks() == []


def test_stopping_clears_them_after_both_were_killed(build):
    kill(*build.begin())
    build.await_end()
    assert build.task(state="stopped")["changed"]
    assert build.leaks() == []


@pytest.mark.parametrize("then", ["stop", "another job"])
def test_they_are_cleared_after_all_processes_died_at_once(build, then):
    governor = build.begin()
    kill(*governor, number=signal.SIGSTOP)
    kill(*build.pids(), *governor)
    build.await_end()
    wait_until(lambda: not build.pids())
    assert files_with(SECRET, *build.logs())

    result = build.task(state="stopped") if then == "stop" else build.command(["true"])

    assert not result["failed"], result["msg"]
    assert build.leaks() == []


def test_they_are_cleared_where_the_server_was_never_sampled(build):
    script = 'kill -STOP $PPID; "$@" version; kill -KILL $PPID'
    assert "killed by signal 9" in build.command(["sh", "-c", script, "sh", *build.bazel])["msg"]
    assert list(build.folder.glob("bazel/*/install"))
    assert build.leaks() == []


@pytest.mark.slow
def test_they_are_masked_where_bazel_came_and_went_between_two_samples(build):
    script = 'kill -STOP $PPID; "$@" version; "$@" shutdown; kill -CONT $PPID'
    result = build.command(["sh", "-c", script, "sh", *build.bazel, "--output_base", "../bazel/out"])
    assert not result["failed"], result["msg"]
    assert "VALUE=********" in "".join(path.read_text() for path in build.logs())
    assert build.leaks() == []


def test_another_programs_folder_is_left_alone(build, tmp_path):
    (tmp_path / "command.log").write_text("mine")
    build.command(["sh", "-c", "kill -KILL $PPID", "sh", f"--output_base={tmp_path}"])
    assert (tmp_path / "command.log").read_text() == "mine"
