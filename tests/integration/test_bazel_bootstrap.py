"""The bazel role compiles a real Bazel from source. The tests share one host and follow each other."""

import json
import os
import signal
import subprocess

import lab
import pytest
from lab import bazel_source, bazels
from support.waiting import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("bootstrap")]

BAZEL = f"/home/builder/edgebuild/tools/bazel/{bazel_source.VERSION}/bin/bazel"
WORK = f"edgebuild/tmp/bazel-{bazel_source.VERSION}"
RUN = f"edgebuild/runs/bazel-{bazel_source.VERSION}"
KEEP_FACTS = {"copy": {"content": "{{ bazel_environment | to_json }}", "dest": "~/environment.json", "mode": "0644"}}
KEEP_FACTS["changed_when"] = False
PLAYS = [{"hosts": "all", "gather_facts": False, "roles": ["edgebuild.fleet.bazel"], "post_tasks": [KEEP_FACTS]}]


@pytest.fixture(scope="module")
def board():
    with lab.hosts(bazel_source.host_spec("bootstrap")) as (host,):
        yield host


def start_and_leave(board, folder):
    """Run the role until it waits for the compile, and end the controller there. Gives its output."""
    (folder / "plays.yml").write_text(json.dumps(PLAYS))
    inventory = lab.write_inventory(folder / "hosts.yml", [board])
    proxy = {"build_proxy": "http://me:made-up@127.0.0.1:9", "build_no_proxy": "*"}
    (folder / "variables.json").write_text(json.dumps(bazel_source.role_variables() | proxy))
    argv = ["ansible-playbook", "-i", inventory, "-e", f"@{folder}/variables.json", folder / "plays.yml"]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    output = ""
    with subprocess.Popen(argv, env=lab.environment(), text=True, start_new_session=True, **streams) as controller:
        for line in controller.stdout:
            output += line
            if "wait for the job" in line:
                os.killpg(controller.pid, signal.SIGKILL)
                return output
    raise AssertionError(output)


def test_heap_that_is_too_small_fails_with_that_cause(board):
    result = lab.playbook(PLAYS, [board], variables={**bazel_source.role_variables(), "bazel_bootstrap_heap": "64m"})
    assert result.returncode != 0
    assert '"kind": "bootstrap_heap"' in result.stdout, result.stdout
    assert board.run(["test", "-e", BAZEL], check=False).returncode != 0


def test_retry_starts_from_clean_sources_and_a_rerun_joins_it(board, tmp_path):
    board.run(f"mkdir -p {WORK}/source/derived/stale && chmod a-w {WORK}/source/derived")
    start_and_leave(board, tmp_path)
    wait_until(lambda: not board.run("pgrep -f '[c]ompile.sh'", check=False).returncode)
    board.run(f"test ! -e {WORK}/source/derived/stale && touch {WORK}/source/in-use")
    assert "changed: [bootstrap]" not in start_and_leave(board, tmp_path)
    board.run(f"test -e {WORK}/source/in-use")


def test_second_stage_runs_with_a_capped_heap_and_jobs_and_shows_no_password(board):
    stage = "[j]ava .*-Xmx[0-9]+m -jar .*libblaze.jar .*--jobs="
    seen = f"until pgrep -af '{stage}'; do pgrep -f '[c]ompile.sh' > /dev/null || exit 1; sleep 1; done"
    command_line = board.run(seen, timeout=3600).stdout
    assert "--client_env=PATH" in command_line
    assert "made-up" not in command_line


def test_a_bootstrap_that_nobody_watches_installs_its_bazel(board):
    board.run(f"flock {RUN}/running.lock test -x {BAZEL}", timeout=7200)
    result = lab.playbook(PLAYS, [board], variables=bazel_source.role_variables())
    assert result.returncode == 0, result.stdout + board.run(f"tail -30 {RUN}/*.log").stdout
    assert " changed=0 " in result.stdout
    assert board.run(["test", "-e", WORK], check=False).returncode != 0


def test_bootstrapped_bazel_builds_and_runs_a_program(board):
    board.run("""mkdir hello && cd hello && touch WORKSPACE && echo 'cc_binary(name = "a", srcs = ["a.cc"])' > BUILD""")
    board.run("cat > hello/a.cc", input="#include <iostream>\nint main() { std::cout << 6 * 7; }\n")
    environment = [f"{name}={value}" for name, value in json.loads(board.run("cat environment.json").stdout).items()]
    run = ["env", "--chdir=hello", *environment, BAZEL, "--batch", "run", *bazel_source.offline_flags(), "//:a"]
    assert board.run(run).stdout == "42"


def test_a_stored_bazel_takes_the_place_of_a_bootstrap_and_a_missing_one_is_stored(tmp_path):
    """An official binary stands for the result of another host's bootstrap."""
    variables = {"bazel_version": "0.24.1", "bazel_method": "bootstrap", "jdk_version": 11}
    packages = ["g++", "openjdk-11-jdk-headless", "unzip", "zip"]
    with lab.hosts(lab.Spec("second", suite="bullseye", packages=packages)) as hosts:
        for stored in (bazels.official(), tmp_path / "bazel"):
            result = lab.playbook(PLAYS, hosts, variables={**variables, "bazel_stored": stored})
            assert result.returncode == 0, result.stdout
            assert "bootstrap:" not in result.stdout
    assert (tmp_path / "bazel").read_bytes() == bazels.official().read_bytes()
