"""Every Molecule scenario, idempotence included."""

import subprocess

import lab
import pytest

SCENARIOS = sorted(path.parent.name for path in lab.REPOSITORY.glob("molecule/*/molecule.yml"))


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_scenario(scenario):
    done = subprocess.run(
        ["molecule", "test", "--scenario-name", scenario],
        cwd=lab.REPOSITORY,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-20000:]
