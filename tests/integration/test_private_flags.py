"""Real Bazel takes a flag with a secret from a private file, to the same effect as from its command line."""

import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import lab
import pytest
from lab import bazels
from support.leaks import ProcessWatch, files_with
from support.tasks import run_task
from support.waiting import wait_until
from support.workspaces import Workspace

SECRET = "made-up-1 'a' \"b\" \\c #é"
OWN_PLATFORM = ["--platforms=//:here", "--host_platform=//:here"]


@pytest.mark.parametrize(
    "version",
    ["0.24.1", *(pytest.param(one, marks=pytest.mark.slow) for one in ("0.19.1", "4.2.2", "6.5.0"))],
)
def test_a_build_begun_with_the_flags_in_the_open_is_up_to_date_and_nothing_tells_them(tmp_path, version):
    workspace = Workspace(tmp_path / "workspace")
    workspace.add('platform(name = "here")')
    workspace.run("told", 'printf %s "$VALUE,$FIRST,$LAST,$OWN" > $OUT; date +%N >> ' + str(tmp_path / "runs"))
    workspace.run("broken", 'echo "refused $VALUE"; false')
    (workspace.path / ".bazelrc").write_text("build:mine --action_env=FIRST=config --action_env=LAST=config\n")
    (tmp_path / "own.rc").write_text("build --action_env=OWN=kept\n")
    bazel = bazels.release(version)
    startup = [f"--output_user_root={tmp_path}/bazel", f"--output_base={tmp_path}/out", f"--bazelrc={tmp_path}/own.rc"]
    flags = ["--action_env=FIRST=flag", "--config", "mine", "--action_env", f"VALUE={SECRET}", "--action_env=LAST=flag"]
    flags += ["--announce_rc", *(OWN_PLATFORM if version >= "2" else [])]
    environment = {"PATH": "/usr/bin:/bin"}
    task = {"workspace": workspace.path, "bazel": bazel, "flags": flags, "startup_flags": startup}
    task.update(state_dir=tmp_path / "state", environment=environment, secrets=[SECRET, "made-up-1"])
    for command in (["build", *flags, "//:told"], ["shutdown"]):
        subprocess.run([bazel, *startup, *command], cwd=workspace.path, env=lab.environment() | environment, check=True)

    with ProcessWatch("made-up-1", only=f"--output_base={tmp_path}") as watch:
        result = run_task("bazel_build", {**task, "targets": ["//:told", "//:broken"]}, "-vvv")

    assert "refused ********" in (tmp_path / "state/build.log").read_text()
    assert (workspace.path / "bazel-bin/told.out").read_text() == f"{SECRET},config,flag,kept"
    assert len((tmp_path / "runs").read_text().split()) == 1
    assert result["failed"]
    assert "made-up-1" not in result["terminal"]
    assert any(" build " in line for line in watch.seen)
    # The test's own `ansible` has the task on its command line.
    assert [line for line in watch.leaks if "edgebuild.fleet.bazel_build" not in line] == []
    assert files_with("made-up-1", tmp_path / "state", *tmp_path.glob("out/*.log*")) == []


@pytest.mark.parametrize("version", ["0.24.1", pytest.param("6.5.0", marks=pytest.mark.slow)])
def test_an_actions_secret_reaches_neither_the_cache_nor_a_command_line_even_with_batch(tmp_path, version):
    task = task_that_tells_value(tmp_path, version, ["--batch"], ["--action_env", "VALUE"])
    task["proxy"] = {"https_proxy": "http://me:made-up-2@127.0.0.1:9"}
    with empty_cache() as (url, uploads), ProcessWatch("made-up-", only=f"--output_base={tmp_path}") as watch:
        assert not run_task("bazel_build", {**task, "remote_cache": url, "environment": {"VALUE": SECRET}})["failed"]
        assert (task["workspace"] / "bazel-bin/told.out").read_text() == SECRET
        assert uploads == []
        assert not run_task("bazel_build", {**task, "remote_cache": url, "environment": {"VALUE": "plain"}})["failed"]
        assert b"plain" in uploads

    assert any(" build " in line for line in watch.seen)
    assert [line for line in watch.leaks if "edgebuild.fleet.bazel_build" not in line] == []


@pytest.mark.slow
@pytest.mark.parametrize("version", ["0.24.1", "6.5.0"])
def test_a_job_with_a_secret_waits_for_a_server_that_is_slow_to_start(tmp_path, version):
    # The JVM waits until its pause file is gone.
    pause = tmp_path / "pause"
    jvm = ["+UnlockDiagnosticVMOptions", "+PauseAtStartup", f"PauseAtStartupFile={pause}"]
    startup = [f"--host_jvm_args=-XX:{option}" for option in jvm]
    task = task_that_tells_value(tmp_path, version, startup, [f"--action_env=VALUE={SECRET}"])
    assert run_task("bazel_build", {**task, "state": "started"})["running"]
    with ProcessWatch("made-up-1", only=f"--output_base={tmp_path}") as watch:
        wait_until(lambda: "slow to start" in (tmp_path / "state/build.log").read_text())
        time.sleep(15)
        pause.unlink()
        wait_until((task["workspace"] / "bazel-bin/told.out").exists)
    assert not run_task("bazel_build", {**task, "state": "stopped"})["failed"]
    assert not pause.exists()
    assert watch.leaks == []


def task_that_tells_value(tmp_path, version, startup_flags, flags):
    workspace = Workspace(tmp_path / "workspace")
    workspace.add('platform(name = "here")')
    workspace.run("told", 'printf %s "$VALUE" > $OUT')
    return {
        "workspace": workspace.path,
        "targets": ["//:told"],
        "bazel": bazels.release(version),
        "startup_flags": [*startup_flags, f"--output_user_root={tmp_path}/bazel", f"--output_base={tmp_path}/out"],
        "flags": [*flags, *(OWN_PLATFORM if version >= "2" else [])],
        "state_dir": tmp_path / "state",
        "secrets": [SECRET, "made-up-1"],
    }


@contextmanager
def empty_cache():
    uploads = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):  # noqa: N802
            self.send_error(404)

        def do_PUT(self):  # noqa: N802
            uploads.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.send_header("Content-Length", "0")
            self.send_header("Connection", "close")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", uploads
        server.shutdown()
