"""The cache, a builder that is lost, and hosts that build together."""

import json
import re
import socket
import threading
import urllib.error
from concurrent.futures import ThreadPoolExecutor
from socketserver import BaseRequestHandler, TCPServer

import lab
import pytest
from ansible.module_utils.urls import open_url
from lab import bazels
from support import fleet, miniature
from support.tasks import play, run_task
from support.waiting import wait_until
from support.workspaces import Workspace

pytestmark = pytest.mark.xdist_group("shared")

PARTS = 8
LOG = "edgebuild/runs/miniature-build/build.log"


@pytest.fixture(scope="module")
def cache():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        variables = {"build_cache_port": probe.getsockname()[1], "build_cache_listen": "127.0.0.1"}
    with lab.hosts(lab.Spec("cache", packages=["nginx-light", "cron"], sudo="none", vars=variables)) as (host,):
        yield host


def builders(store):
    variables = {"build_recipe": str(miniature.RECIPE), "build_store": str(store)}
    return lab.hosts(*(lab.Spec(name, packages=["g++"], sudo="none", vars=variables) for name in ("first", "second")))


def build(hosts, value, gated=False, **variables):
    """The miniature with more files to compile, whose text differs by `value`. A gated one waits after those."""
    gate = "touch /tmp/waiting; until [ -e /tmp/gate ]; do sleep 0.2; done; " * gated
    rules = f"""
cc_library(name = "parts", srcs = glob(["part*.cc"]), linkstatic = True)
genrule(name = "late", srcs = [":parts"], outs = ["late.txt"], local = True, cmd = "{gate}touch $@")
cc_binary("""
    fixups = [{"name": "part", "files": [f"part{at}.cc"], "content": f"int p{at} = {value};\n"} for at in range(PARTS)]
    fixups.append({"name": "rules", "files": ["BUILD"], "find": "cc_binary(", "replace": rules})
    variables.update(tensorflow_extra_fixups=fixups, tensorflow_targets=["//:libminiature.so", "//:late"])
    variables.update(tensorflow_source=miniature.source(), build_cache_host="cache")
    variables.update(build_store=hosts[0].spec.vars["build_store"])
    return lab.playbook(lab.REPOSITORY / "build.yml", hosts, variables=variables)


def processes(host, build=-1):
    """Such as {"remote cache hit": 8, "local": 1}."""
    summary = re.findall(r"INFO: \d+ process(?:es)?: (.*)\.", host.run(f"cat {LOG}").stdout)[build]
    return {kind: int(count) for count, kind in (part.split(" ", 1) for part in summary.split(", "))}


@pytest.mark.slow
def test_another_host_takes_over_from_a_lost_builder_and_the_cache_spares_it_the_work(cache, tmp_path):
    with builders(tmp_path) as (first, second), ThreadPoolExecutor() as pool:
        second.run("touch /tmp/gate")
        run = pool.submit(build, [first, second, cache], 1, gated=True, build_reconnect_timeout="1s")
        wait_until(lambda: run.done() or not first.run("ls /tmp/waiting", check=False).returncode)
        first.power_cut()
        output = run.result().stdout

        assert fleet.hosts_that("unreachable", output) == {"first"}, output
        assert miniature.PRODUCT in output
        assert [one["builder"]["name"] for one in fleet.entries(second).values()] == ["second"]
        assert processes(second)["remote cache hit"] >= PARTS
        password = (tmp_path / "cache-password").read_text().strip()
        assert password not in output + json.dumps(list(fleet.entries(second).values()))
        assert second.run(f"grep -rl {password} edgebuild .local", check=False).stdout == ""


@pytest.mark.slow
def test_hosts_that_build_together_each_compile_half(cache, tmp_path):
    with builders(tmp_path) as (first, second):
        result = build([first, second, cache], 2, build_together="yes")
        assert result.returncode == 0, result.stdout
        objects = "find edgebuild/work/miniature/output/execroot -name '*.pic.o' | wc -l"
        assert int(second.run(objects).stdout) == PARTS // 2
        assert sum(processes(first, 0).values()) == PARTS // 2 + 1
        assert processes(first)["remote cache hit"] > 0
        assert [fleet.current(host, "miniature") != "" for host in (first, second)] == [True, True]
        assert second.run("pgrep -u builder java", check=False).stdout == ""


def test_a_build_goes_on_when_its_cache_is_down_or_hangs_up(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    task = {
        "workspace": workspace.path,
        "targets": ["//:all"],
        "bazel": bazels.official(),
        "state_dir": tmp_path / "state",
    }
    task["startup_flags"] = [f"--output_base={tmp_path}/output"]
    with TCPServer(("127.0.0.1", 0), BaseRequestHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        task["remote_cache"] = f"http://127.0.0.1:{server.server_address[1]}"
        workspace.run("first", "touch $OUT")
        assert not run_task("bazel_build", task)["failed"]
        server.shutdown()
    workspace.run("second", "touch $OUT")
    assert not run_task("bazel_build", task)["failed"]
    assert "the remote_cache does not answer" in (tmp_path / "state/build.log").read_text()
    assert sorted(path.name for path in workspace.path.glob("bazel-bin/*.out")) == ["first.out", "second.out"]


def test_only_the_password_opens_the_cache_and_the_oldest_entries_go(cache):
    role = {"include_role": {"name": "edgebuild.fleet.build_cache"}}
    play(cache, role, build_cache_password="secret", build_cache_size="2M")

    def status(number, password="secret", **options):
        url = f"http://127.0.0.1:{cache.spec.vars['build_cache_port']}/cas/{number:064x}"
        login = {"url_username": "fleet", "url_password": password, "force_basic_auth": True} if password else {}
        try:
            return open_url(url, use_proxy=False, **login, **options).status
        except urllib.error.HTTPError as error:
            return error.code

    put = {"method": "PUT", "data": bytes(900_000)}
    assert [status(1, password, **put) for password in ("", "wrong")] == [401, 401]
    assert [status(number, **put) for number in (1, 2, 3)] == [201] * 3
    cache.run("touch -d yesterday edgebuild-cache/data/cas/*1")
    cache.reboot()
    cache.run(cache.run("crontab -l").stdout.splitlines()[-1].removeprefix("* * * * * "))
    assert [status(number) for number in (1, 2, 3)] == [404, 200, 200]

    play(cache, role, build_cache_state="absent")
    assert cache.run("ls; pgrep nginx; crontab -l", check=False).stdout.strip() == ""
