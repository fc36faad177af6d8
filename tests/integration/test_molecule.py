"""Every Molecule scenario, idempotence included."""

import subprocess

import lab
import pytest

SCENARIOS = sorted(path.parent.name for path in lab.REPOSITORY.glob("molecule/*/molecule.yml"))
SLOW = {"bazel", "cuda", "jdk", "swap"}


@pytest.mark.parametrize(
    "scenario", [pytest.param(name, marks=pytest.mark.slow) if name in SLOW else name for name in SCENARIOS]
)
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
