"""A recipe with `engine: make`, built on one host and installed on one that has no compiler."""

import lab
import pytest
from support import fleet, hello, terminal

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
    terminal.run("build", [able], build_recipe=recipe, tensorflow_flags="WHOM=fleet")
    assert hello.says(able) == "Hello, fleet"
    assert set(fleet.entries(able)) > before


def test_a_failed_make_names_its_cause_and_changes_nothing(hosts, recipe):
    able = hosts[1]
    before = hello.says(able), fleet.entries(able)
    slip = {"name": "a slip", "files": ["hello.c"], "find": "stdio.h", "replace": "stdoi.h"}
    output = terminal.run("build", [able], expect=2, build_recipe=recipe, tensorflow_fixups=[slip])
    summary = output.partition("\nFLEET ")[2]
    assert "fatal error: stdoi.h: No such file or directory" in summary
    assert "\n  Remedy: " in summary
    assert (hello.says(able), fleet.entries(able)) == before
