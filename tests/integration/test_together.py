"""Hosts that build together under CMake, make and pip, through distcc."""

import json
import re
import socket

import lab
import pytest
from support import projects, terminal
from support.waiting import wait_until

pytestmark = pytest.mark.xdist_group("together")

PARTS = 12
_SOURCES = {f"part{at}.c": f"int part{at}(void) {{ return {at}; }}\n" for at in range(PARTS)}
_SOURCES["main.c"] = "".join(f"int part{at}(void);\n" for at in range(PARTS)) + (
    f'#include <stdio.h>\nint main(void) {{ printf("%d\\n", {" + ".join(f"part{at}()" for at in range(PARTS))}); }}\n'
)
_MAKEFILE = """app: $(patsubst %.c,%.o,$(wildcard *.c))
\t$(CC) -o $@ $^
install: app
\tinstall -D app $(DESTDIR)/usr/bin/app
"""
PROJECTS = {
    "make": {"Makefile": _MAKEFILE},
    "cmake": {
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.16)\nproject(app C)\nfile(GLOB all *.c)\n"
        "add_executable(app ${all})\ninstall(TARGETS app)\n"
    },
    "pip": {
        "Makefile": _MAKEFILE,
        "setup.py": "import subprocess, setuptools\nsubprocess.check_call(['make', '-j', 'app'])\n"
        "setuptools.setup(name='app', version='1', py_modules=[], data_files=[('bin', ['app'])])\n",
    },
}
SUM = str(sum(range(PARTS)))
# Each part's compiler proper leaves its name, and waits while /var/tmp/hold is there. It runs /var/tmp/first before.
WATCH_COMPILES = """
real=$(gcc -print-prog-name=cc1) && mv $real $real.real
cat > $real <<'END' && chmod 755 $real
#!/bin/sh
case "$*" in -E*) ;; *part*.c* | *distccd_*)
    echo $$ >> /var/tmp/compiled
    [ ! -e /var/tmp/first ] || sh /var/tmp/first || exit
    while [ -e /var/tmp/hold ]; do : ; done
esac
exec $0.real "$@"
END
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture(scope="module")
def pair():
    packages = ["g++", "make", "ccache", "distcc", "python3-dev", "python3-venv"]
    specs = [
        lab.Spec("first", packages=packages, vars={"build_builder": "yes"}),
        lab.Spec("second", packages=packages, vars={"build_together_port": free_port()}),
    ]
    with lab.hosts(*specs) as hosts:
        for host in hosts:
            host.run(WATCH_COMPILES, root=True)
        yield hosts


@pytest.fixture
def hosts(pair):
    """The builder's own compiles are held, so that the others must travel."""
    for host in pair:
        host.run("rm -f /var/tmp/first /var/tmp/hold; : > /var/tmp/compiled")
    pair[0].run("touch /var/tmp/hold")
    return pair


def compiles(host):
    return len(host.run("cat /var/tmp/compiled").stdout.split())


def started(hosts, folder, name, engine="make", **files):
    recipe = projects.recipe(folder, name, engine, {**_SOURCES, **PROJECTS[engine], **files})
    return terminal.started("build", hosts, build_recipe=recipe, build_together="yes")


def sums(hosts, name, program="bin/app"):
    return {host.run(f".local/opt/{name}/current/{program}").stdout.strip() for host in hosts}


def is_listening(host):
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", host.spec.vars["build_together_port"]))


@pytest.mark.parametrize("engine", ["make", *(pytest.param(one, marks=pytest.mark.slow) for one in ("cmake", "pip"))])
def test_a_helper_compiles_for_its_builder_alone_and_then_stops_listening(hosts, tmp_path, engine):
    builder, helper = hosts
    if engine == "cmake":
        # Its rehearsal waits for the first few compiles.
        builder.run("rm /var/tmp/hold; cat > /var/tmp/first", input="timeout 2 sha256sum /dev/zero; true")
    with started(hosts, tmp_path, f"by-{engine}", engine) as running:
        running.wait_until(lambda: compiles(helper) >= 2)
        if engine != "cmake":
            with socket.create_connection(("127.0.0.1", helper.spec.vars["build_together_port"])) as stranger:
                stranger.recv(100)
                stranger.sendall(b"0" * 64 + b"  -\n")
                assert stranger.recv(100) == b""
        builder.run("rm -f /var/tmp/hold")
        output = running.finish()
    assert sums(hosts, f"by-{engine}", "venv/bin/app" if engine == "pip" else "bin/app") == {SUM}
    assert "was a helper" in output
    assert "WARNING" not in output
    assert compiles(builder) < PARTS
    assert not is_listening(helper)
    assert helper.run("pgrep -u builder 'distccd|sleep'; ls edgebuild/work", check=False).stdout == ""


@pytest.mark.slow
def test_the_builder_takes_back_what_a_frozen_helper_has(hosts, tmp_path):
    builder, helper = hosts
    helper.run("touch /var/tmp/hold")
    with started(hosts, tmp_path, "frozen") as running:
        running.wait_until(lambda: compiles(helper))
        frozen = helper.run("pgrep -u builder -f '[A]nsiballZ__job|[d]istccd|[c]c1'").stdout.split()
        helper.run(["kill", "-STOP", *frozen])
        builder.run("rm /var/tmp/hold")
        terminal.wait_for_the_job(builder, "frozen")
        helper.run(["kill", "-CONT", *frozen], check=False)
        running.finish()
    assert compiles(builder) == PARTS
    assert sums(hosts, "frozen") == {SUM}


@pytest.mark.slow
def test_a_compile_that_is_too_big_for_a_helper_runs_on_the_builder(hosts, tmp_path):
    builder, helper = hosts
    helper.run("cat > /var/tmp/first", input="python3 -c 'import time; held = b\"x\" * (900 << 20); time.sleep(600)'")
    small = terminal.alias(helper, "second", build_memory_limit="400M")
    with started([builder, small], tmp_path, "big") as running:
        running.wait_until(lambda: compiles(helper) >= 2)
        builder.run("rm /var/tmp/hold")
        running.finish()
    assert compiles(builder) == PARTS
    assert sums(hosts, "big") == {SUM}
    end = json.loads(helper.run("tail -1 edgebuild/runs/big-build/journal.jsonl").stdout)
    assert 100 < end["peak_memory_mb"] <= 440


@pytest.mark.slow
def test_an_error_in_the_source_is_told_once_and_leaves_nothing_listening(hosts, tmp_path):
    builder, helper = hosts
    with started(hosts, tmp_path, "broken", **{"part7.c": "int part7(void) { return nothing; }\n"}) as running:
        running.wait_until(lambda: compiles(helper) >= 2)
        builder.run("rm /var/tmp/hold")
        assert "'nothing' undeclared" in re.sub("[‘’]", "'", running.finish(expect=2))
    assert builder.run("grep -c 'error: .*undeclared' edgebuild/runs/broken-build/build.log").stdout == "1\n"
    wait_until(lambda: not is_listening(helper))


@pytest.mark.slow
def test_a_file_that_the_assembler_reads_is_the_builders(hosts, tmp_path):
    builder, helper = hosts
    for host, number in ((builder, 5), (helper, 900)):
        host.run(f"echo '.long {number}' > /var/tmp/number.s")
    part = 'asm(".data; five: .include \\"/var/tmp/number.s\\"; .text");\n'
    part += "extern int five;\nint part5(void) { return five; }\n"
    with started(hosts, tmp_path, "includes", **{"part5.c": part}) as running:
        running.wait_until(lambda: compiles(helper) >= PARTS - 3)
        builder.run("rm /var/tmp/hold")
        running.finish()
    assert sums(hosts, "includes") == {SUM}
