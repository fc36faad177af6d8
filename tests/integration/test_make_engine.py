"""A recipe with `engine: make`, built on one host and installed on one that has no compiler."""

import lab
import pytest
from support import fleet, gate, hello, terminal
from support.waiting import wait_until

pytestmark = pytest.mark.xdist_group("make")


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    return hello.recipe(tmp_path_factory.mktemp("recipe"))


@pytest.fixture(scope="module")
def hosts(recipe):
    with lab.hosts(lab.Spec("bare", sudo="none", offline=True), hello.builder("able", sudo="none")) as hosts:
        terminal.run("build", hosts, build_recipe=recipe)
        yield hosts


def test_one_host_builds_without_bazel_and_both_get_the_program(hosts):
    assert [hello.says(host) for host in hosts] == ["Hello, world"] * 2
    assert fleet.have_built(hosts) == ["able"]
    assert hosts[1].run("find edgebuild -type f -iname '*bazel*'").stdout == ""


def test_other_flags_give_another_result(hosts, recipe):
    able, before = hosts[1], set(fleet.entries(hosts[1]))
    terminal.run("build", [able], build_recipe=recipe, hello_flags="WHOM=fleet")
    assert hello.says(able) == "Hello, fleet"
    assert set(fleet.entries(able)) > before


def test_a_failed_make_names_its_cause_and_changes_nothing(hosts, recipe):
    able = hosts[1]
    before = hello.says(able), fleet.entries(able)
    slip = {"name": "a slip", "files": ["hello.c"], "find": "stdio.h", "replace": "stdoi.h"}
    output = terminal.run("build", [able], expect=2, build_recipe=recipe, hello_fixups=[slip])
    summary = output.partition("\nFLEET ")[2]
    assert "fatal error: stdoi.h: No such file or directory" in summary
    assert "\n  Remedy: " in summary
    assert (hello.says(able), fleet.entries(able)) == before


def test_a_flags_value_reaches_make_whole_and_is_in_no_process_list(hosts, tmp_path):
    able, value = hosts[1], "zq7-two words\\and$$x"
    makefile = f"hello:\n\t{gate.WAIT}\n\t$(file >said,$(WHOM))cp /bin/true hello\nWHOM = world\n"
    keys = {"artifacts": [{"files": "hello", "into": "bin"}, {"files": "said"}], "flags": [f"WHOM={value}"]}
    recipe = hello.recipe(tmp_path, "secret", source=hello.archive({"Makefile": makefile}), **keys)
    with gate.closed(able), terminal.started("build", [able], build_recipe=recipe) as build:
        build.wait_until(lambda: gate.is_reached(able))
        processes = able.run("ps -eo args").stdout
        gate.let_through(able)
        build.finish()
    assert ("make --jobs" in processes, "zq7-" in processes) == (True, False)
    assert able.run("cat .local/opt/secret/current/said").stdout == value.replace("$$", "$") + "\n"


def test_a_serial_makefile_that_rewrites_its_source_builds_whatever_the_login_sets(hosts, tmp_path):
    able = hosts[1]
    makefile = """\
all: header hello
header:
\tsleep 1; echo '#define WORD "fresh"' > word.h
hello:
\t$(CC) $(CFLAGS) -o $@ hello.c
"""
    program = '#include <stdio.h>\n#include "word.h"\nint main(void) { return puts(WORD) < 0; }\n'
    source = hello.archive({"Makefile": makefile, "hello.c": program, "word.h": '#define WORD "stale"\n'})
    able.run("cp .bashrc bashrc; sed -i '1i export CFLAGS=--no-such-option' .bashrc")
    try:
        assert able.run("echo $CFLAGS").stdout == "--no-such-option\n"
        recipe = hello.recipe(tmp_path, "serial", source=source, flags=["-j1"])
        assert "word.h" in (output := terminal.run("build", [able], expect=2, build_recipe=recipe))
        assert "list it under `generated`" in output
        hello.recipe(tmp_path, "serial", source=source, flags=["-j1"], generated=["*.h"])
        terminal.run("build", [able], build_recipe=recipe)
    finally:
        able.run("mv bashrc .bashrc")
    assert hello.says(able, "serial") == "fresh"


def test_an_edit_while_make_runs_is_not_shipped_and_is_kept_and_other_settings_wait(hosts, tmp_path):
    able, recipe = hosts[1], hello.recipe(tmp_path, "edited")
    with gate.closed(able):
        output = terminal.run("build", hosts, build_recipe=recipe, build_wait="no")
        assert "not reached; has no edited" in output
        wait_until(lambda: gate.is_reached(able))
        able.run("sed -i s/Hello/Mine/ edgebuild/work/edited/source/hello.c")
        other = terminal.run("plan", hosts, expect=2, build_recipe=recipe, hello_flags="WHOM=other")
        assert "able is running a build of edited with other settings." in other
    terminal.wait_for_the_job(able, "edited")
    assert "hello.c" in terminal.run("build", hosts, build_recipe=recipe)
    assert [hello.says(host, "edited") for host in hosts] == ["Hello, world"] * 2
    assert "Mine" in able.run("cat edgebuild/work/edited/source.kept-1/hello.c").stdout


def test_a_failure_of_no_known_kind_shows_what_was_said_before_it(hosts, tmp_path):
    source = hello.archive({"Makefile": "hello:\n\t@echo The licence has run out; exit 3\n"})
    output = terminal.run("build", hosts[1:], expect=2, build_recipe=hello.recipe(tmp_path, "odd", source=source))
    summary = output.partition("\nFLEET ")[2]
    assert (summary.count("The licence has run out"), summary.count("Error 3")) == (1, 1), summary
