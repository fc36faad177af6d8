"""The wheel path, and what must survive a later run that goes wrong."""

import lab
import pytest
from support.tasks import recap

CURRENT = "/home/builder/.local/opt/tensorflow/current"
WORK = "/home/builder/edgebuild/work/tensorflow"


@pytest.fixture
def converge(host):
    def run(*arguments, **variables):
        playbook = lab.REPOSITORY / "molecule/tensorflow/converge.yml"
        env = {"PYTHONPATH": str(lab.REPOSITORY / "tests")}
        return lab.playbook(playbook, [lab.molecule_host(host)], *arguments, variables=variables, env=env)

    return run


def test_the_wheel_is_for_another_python_than_ansibles(host):
    assert host.check_output(f"{CURRENT}/venv/bin/python --version").startswith("Python 3.9.")
    assert host.check_output(f"cd {CURRENT} && venv/bin/python smoke_test.py") == "[[22, 28], [49, 64]]"


def test_the_systems_python_is_left_alone(host):
    for package in ("miniature", "wheel"):
        assert "No module named" in host.run(f"/usr/bin/python3 -c 'import {package}'").stderr


def test_check_mode_sees_that_all_is_done(converge):
    assert recap(converge("--check").stdout)["wheel"]["changed"] == 0


def test_other_flags_rebuild_and_repackage_without_configuring(host, converge):
    before = host.file(CURRENT).linked_to
    result = converge(tensorflow_extra_flags="--copt=-O0")
    assert result.returncode == 0, result.stdout
    assert host.file(CURRENT).linked_to != before
    assert host.file(f"{before}/venv/bin/python").exists
    assert host.file(f"{WORK}/configure-runs").content_string == "ran\n"


def test_a_configure_that_exits_0_without_configuring_fails(converge):
    result = converge(tensorflow_configure={"MINIATURE_GIVE_UP": True})
    assert result.returncode == 2
    assert "./configure exited with 0 but did not write .tf_configure.bazelrc" in result.stdout


def test_a_result_with_wrong_numbers_does_not_become_current(host, converge):
    before = host.file(CURRENT).linked_to
    result = converge(tensorflow_fixups=[])
    assert result.returncode == 2
    assert "[[-22, -28], [-49, -64]]" in result.stdout
    assert host.file(CURRENT).linked_to == before
