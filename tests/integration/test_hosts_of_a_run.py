"""Which hosts of an inventory take part in a run, and which of them builds."""

import re
import shlex

import lab
import pytest
from support import fleet, hello, terminal
from support.tasks import recap

pytestmark = pytest.mark.xdist_group("hosts-of-a-run")


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    return str(hello.recipe(tmp_path_factory.mktemp("recipe")))


@pytest.fixture(scope="module")
def shared_hosts():
    with lab.hosts(hello.builder("able"), lab.Spec("bare", sudo="none"), lab.Spec("off")) as hosts:
        hosts[2].power_cut()
        yield hosts


@pytest.fixture
def hosts(shared_hosts):
    for host in shared_hosts[:2]:
        hello.forget(host)
    return shared_hosts


def test_hosts_without_a_recipe_are_named_in_one_line_and_left_alone(hosts, recipe):
    able, bare, off = hosts
    before = bare.run("find .").stdout
    output = terminal.run("build", [off, bare, terminal.alias(able, "able", build_recipe=recipe)])
    assert [line for line in output.splitlines() if re.search(r"\b(bare|off)\b", line)] == [
        "Left untouched, since they have no build_recipe: bare, off"
    ]
    assert hello.says(able) == "Hello, world"
    assert bare.run("find .").stdout == before


def test_it_is_an_error_when_no_host_has_a_recipe(hosts):
    output = terminal.run("build", hosts, expect=2)
    assert "build_recipe is not set for any host." in output.partition("PLAY RECAP")[2]


def test_without_an_inventory_the_run_fails_with_a_command_that_works(recipe, tmp_path):
    output = terminal.run("plan", [], expect=2)
    [command] = re.findall(r"For this machine itself: (.*)", output.partition("PLAY RECAP")[2])
    program, playbook, *arguments = shlex.split(command.replace("=tensorflow", f"={recipe}"))
    assert (program, playbook) == ("ansible-playbook", str(lab.REPOSITORY / "plan.yml"))
    places = {name: tmp_path / name for name in ("build_dir", "artifacts_dir", "build_store")}
    assert "built by localhost, for localhost" in terminal.run("plan", [], *arguments, **places)


def test_a_limit_that_leaves_the_named_builder_out_is_refused(hosts, recipe):
    able, bare, off = hosts
    inventory = [terminal.alias(off, "strong", build_builder="yes"), able]
    output = terminal.run("build", inventory, "--limit=able", expect=2, build_recipe=recipe)
    assert "strong is named to build hello, but --limit leaves it out." in output
    assert not fleet.have_built([able])
    remedy = ["--limit=able", "-e", "build_builder=yes"]
    assert "built by able, for able" in terminal.run("plan", inventory, *remedy, build_recipe=recipe)


def test_a_host_that_may_not_build_hears_nothing_about_compilers(hosts, recipe):
    able, bare, off = hosts
    inventory = [terminal.alias(bare, "bare", build_builder="no"), able]
    output = terminal.run("build", inventory, "--limit=bare", expect=2, build_recipe=recipe)
    assert "may and can build it" in output
    assert not re.findall(r"(?i)g\+\+|gcc|compiler|sudo", output)
    assert set(recap(output)) == {"bare"}
