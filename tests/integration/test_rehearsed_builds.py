"""rehearse.yml passes the real builds that are known to work, with no warning."""

import lab
import pytest
from support import terminal, whole

pytestmark = pytest.mark.slow


def rehearse(host, **variables):
    told = terminal.run("rehearse", [host], **variables).partition("\nFLEET ")[2]
    print(told)
    assert "Warning:" not in told
    assert "these have run and work" in told
    return told


@pytest.mark.parametrize("name", whole.CASES)
def test_the_shipped_families(name):
    case = whole.CASES[name]
    variables = {key: value for key, value in case.variables().items() if not key.endswith("_targets")}
    # The family would add torchvision, whose source cannot be had here.
    variables.update(build_recipe=case.family.replace("pytorch", "pytorch-2.11"))
    with lab.hosts(case.specs()[0]) as hosts:
        case.set_up(hosts)
        told = rehearse(hosts[0], **variables)
    assert ("a compile of a .cu file by nvcc" in told) == case.has_cuda
    assert ("Running that kernel, since this host has no GPU" in told) == case.has_cuda


def test_tensorflow_lite():
    with lab.hosts(whole.tensorflow_host()) as (host,):
        rehearse(host, **whole.tflite_variables())


def test_tensorflows_framework():
    with whole.framework_host() as host:
        rehearse(host, **whole.framework_variables())


def test_the_demo():
    with lab.hosts(lab.Spec("first", packages=["g++"])) as (host,):
        rehearse(host, build_recipe="demo")
