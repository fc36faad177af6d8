"""A job's folder: damaged files in it, a user's own files in it, and a governor that dies."""

import json
import subprocess
import sys

import lab
import pytest
from lab import bazels
from support.tasks import run_playbook, run_task
from support.workspaces import Workspace

_CRASHING_JOB = """
import sys
from plugins.module_utils.governor import runs, state_dir

def job(supervisor):
    supervisor.start(["sleep", "600"], "/", {})
    return {}["files"]

state = state_dir.StateDir(sys.argv[1])
runs.start(state, "digest", None, [], job)
print(runs.wait(state)["end"]["cause"])
"""

OWN_FILES = ["tmp/notes", "build.log", "build.log.1", "stop", "reserve", "progress.json", "journal.jsonl"]


def command(state_dir, script, python=sys.executable):
    return run_task("governed_command", {"argv": ["sh", "-c", script], "state_dir": state_dir}, python=python)


def test_a_build_goes_on_from_damaged_files_and_warns_of_each(tmp_path):
    workspace, state = Workspace(tmp_path / "workspace"), tmp_path / "state"
    workspace.run("one", "touch $OUT")
    command(state, "true")
    for name, content in {"checkpoint.json": '{"fo\0', "profile.json": "{}", "journal.jsonl": "[]\n"}.items():
        (state / name).write_text(content)
    job = {"workspace": workspace.path, "targets": ["//:all"], "bazel": bazels.official(), "state_dir": state}
    job.update(startup_flags=[f"--output_user_root={tmp_path}/bazel"])

    result = run_task("bazel_build", job, python=lab.conda_env("python=2.7") / "bin/python")

    assert not result["failed"], result["msg"]
    for name in ("checkpoint.json", "profile.json", "journal.jsonl"):
        assert f"{name}.damaged" in json.dumps(result)
        assert (state / f"{name}.damaged").exists()


def test_a_crash_shows_its_cause(tmp_path):
    argv = [sys.executable, "-c", _CRASHING_JOB, tmp_path]
    cause = subprocess.run(argv, cwd=lab.REPOSITORY, capture_output=True, text=True, check=True).stdout
    assert "crashed" in cause
    assert "KeyError: 'files'" in cause


@pytest.mark.parametrize(("signal", "cause"), [("KILL", "killed by signal 9"), ("SEGV", "crashed")])
def test_a_governor_that_dies_is_not_called_a_reboot(tmp_path, signal, cause):
    message = command(tmp_path, f"kill -{signal} $PPID; sleep 600")["msg"]
    assert cause in message
    assert "reboot" not in message


def test_a_folder_with_the_users_own_files_serves_as_state_dir_and_keeps_them(tmp_path):
    (tmp_path / "tmp").mkdir()
    for name in OWN_FILES:
        (tmp_path / name).write_text("mine")

    results = [command(tmp_path, "sleep 1.2; echo ours") for _ in range(2)]

    assert [one["failed"] for one in results] == [False, False], results[0]["msg"]
    assert [(tmp_path / name).read_text() for name in OWN_FILES] == ["mine"] * len(OWN_FILES)
    assert results[1]["log"] == f"{tmp_path}/edgebuild-job/build.log"


@pytest.mark.slow
def test_stopping_leaves_a_folder_that_is_no_jobs_alone():
    with lab.hosts(lab.Spec("runs")) as (host,):
        host.run("mkdir -p runs/marathon; echo '[\"5 km\"]' > runs/marathon/journal.jsonl")
        result = run_playbook("stop", [host], build_dir="/home/builder")
        assert result.returncode == 0, result.stdout
        assert host.run("ls -A runs/marathon").stdout == "journal.jsonl\n"
