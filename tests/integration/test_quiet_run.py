"""What one host's run puts on the screen with Ansible's default settings."""

import re

import lab
import pytest
from support import cuda_wheel, fleet, hello, speech, terminal

pytestmark = pytest.mark.xdist_group("quiet")

UNASKED = re.compile(r"(?i)nginx|tfjs|cuda|speech")


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    return hello.recipe(tmp_path_factory.mktemp("recipe"))


@pytest.fixture(scope="module")
def shared_host():
    with lab.hosts(hello.builder("board")) as (host,):
        yield host


@pytest.fixture
def host(shared_host):
    hello.forget(shared_host)
    return shared_host


def stages_in(output):
    return list(dict.fromkeys(name.partition(":")[0] for name in terminal.tasks_in(output) if ":" in name))


def test_a_first_build_and_a_rerun_are_short_and_keep_to_the_subject(host, recipe):
    first, again = (terminal.run("build", [host], build_recipe=recipe) for dummy in range(2))
    assert stages_in(first) == ["Survey", "Plan", "Prepare", "Build", "Collect", "Install", "Report"]
    assert len(terminal.tasks_in(first)) <= 40
    assert len(terminal.tasks_in(again)) <= 12
    assert not fleet.hosts_that("changed", again)
    assert not UNASKED.findall(first + again)
    assert "WARNING" not in first + again


@pytest.mark.slow
def test_so_are_those_of_a_cuda_wheel_that_needs_root_for_several_things():
    variables = cuda_wheel.variables(build_dir="/opt/build", tensorflow_packages="g++ unzip")
    with cuda_wheel.board() as board:
        first, again = (terminal.run("build", [board], **variables) for dummy in range(2))
    assert len(terminal.tasks_in(first)) <= 40
    assert len(terminal.tasks_in(again)) <= 12
    assert not fleet.hosts_that("changed", again)
    assert {word.lower() for word in UNASKED.findall(first + again)} == {"cuda"}


def test_tags_pick_the_stages(host, recipe):
    def run(tags):
        return terminal.run("build", [host], f"--tags={tags}", build_recipe=recipe)

    assert "this host builds it" not in run("survey")
    assert "this host builds it" in run("plan")
    assert "Build" not in stages_in(run("prepare"))
    assert not fleet.have_built([host])
    run("build")
    assert (hello.makes(host), fleet.entries(host)) == (1, {})
    run("collect")
    assert (len(fleet.entries(host)), hello.says(host)) == (1, "")
    run("install")
    assert (hello.makes(host), hello.says(host)) == (1, "Hello, world")


def test_a_failure_is_its_cause_and_remedy_in_plain_lines(host, recipe):
    slip = {"name": "a slip", "files": ["hello.c"], "find": "puts(", "replace": "puts(;"}
    output = terminal.run("build", [host], expect=2, build_recipe=recipe, hello_fixups=[slip])
    cause, evidence, remedy, log = output.partition("\nFLEET ")[2].split("\n\n")[1].splitlines()
    assert cause == "board: make failed with exit code 2."
    assert "error: expected expression" in evidence
    assert remedy.startswith("  Remedy: The compiler rejects this source")
    assert "error: expected expression" in host.run(f"cat {log.split()[1]}").stdout
    assert "\\n" not in output
    assert not UNASKED.findall(output)


@pytest.mark.slow
def test_the_remedy_for_a_speech_recipe_names_its_own_variables():
    slip = {"name": "a slip", "files": ["native_client/deepspeech.cc"], "find": "#include", "replace": "#inculde"}
    with lab.hosts(speech.host("board")) as (host,):
        speech.give_wheels(host)
        variables = speech.variables(build_recipe="deepspeech-0.9", deepspeech_fixups=[slip])
        output = terminal.run("build", [host], expect=2, **variables)
    assert "Correct the source or deepspeech_flags, or set deepspeech_compiler" in output
