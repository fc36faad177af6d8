"""What plan.yml makes of a host's variables. One host stands under a name for each case, so one run plans them all."""

import re

import lab
import pytest
from lab import toolkits
from support import miniature, speech, terminal

pytestmark = pytest.mark.xdist_group("plan-answers")

USUAL = {"build_recipe": str(miniature.RECIPE), "tensorflow_source": miniature.source()}
OWN_GCC, TOO_NEW_GCC = "/opt/gcc/bin/gcc", "/opt/gcc-13/bin/gcc"


def with_url(url, **more):
    return {"tensorflow_environment": {"DATA": url, **more}}


DECIDING = {
    "startup_flags": {"tensorflow_startup_flags": ["--host_jvm_args=-Dmode=a"]},
    "packages": {"tensorflow_packages": ["g++", "make"]},
    "keep_answers": {"tensorflow_keep_answers": True},
    "query": with_url("https://example.org/data?version=2"),
    "use_proxy": with_url("https://example.org/data?version=1", USE_PROXY="1"),
}
NOT_DECIDING = {
    "login": with_url("https://me:password@example.org/data?version=1"),
    "route": with_url("https://example.org/data?version=1", no_proxy="example.org"),
    "resources": {"tensorflow_extra_flags": ["--jobs=1"], "build_memory_limit": "2G", "build_dir": "~/elsewhere"},
    "own_gcc": {"tensorflow_compiler": OWN_GCC},
}


@pytest.fixture(scope="module")
def host():
    binds = [f"{toolkits.toolkit(toolkits.OLD)}:/usr/local/cuda-{toolkits.OLD}"]
    with lab.hosts(speech.host("board", binds=binds)) as (host,):
        yield host


def plan(host, cases, expect=0):
    return terminal.run("plan", [terminal.alias(host, name, **case) for name, case in cases.items()], expect=expect)


def problems_of(name, output):
    """Empty where the plan does not refuse that host."""
    blocks = output.partition("\nFLEET ")[2].split("\n\n")[1:]
    return "".join(block for block in blocks if name in block.partition(":")[0].split(", "))


@pytest.fixture(scope="module")
def groups(host):
    host.run(f"mkdir -p /opt/gcc/bin && ln -s /usr/bin/gcc {OWN_GCC} && ln -s /usr/bin/g++ /opt/gcc/bin", root=True)
    usual = {**USUAL, **with_url("https://example.org/data?version=1")}
    output = plan(host, {name: {**usual, **case} for name, case in {"usual": {}, **DECIDING, **NOT_DECIDING}.items()})
    return dict(re.findall(r"^(\w+) .* (miniature-\w{16})\b", output.partition("\nFLEET ")[2], re.MULTILINE))


@pytest.mark.parametrize("case", DECIDING)
def test_an_input_that_decides_the_result_gives_a_new_key(groups, case):
    assert [name for name in groups if groups[name] == groups[case]] == [case]


@pytest.mark.parametrize("case", NOT_DECIDING)
def test_what_the_manual_leaves_out_keeps_the_key(groups, case):
    assert groups[case] == groups["usual"]


def test_a_compiler_that_is_given_by_path_is_checked_against_cuda(host):
    """The lab has no gcc 13, so its gcc 10 says that it is one."""
    script = '#!/bin/sh\nexec /usr/bin/gcc -w -U__GNUC__ -D__GNUC__=13 "$@"\n'
    host.run(f"mkdir -p /opt/gcc-13/bin && cat > {TOO_NEW_GCC} && chmod 755 {TOO_NEW_GCC}", root=True, input=script)
    host.run("echo '#define CUDNN_MAJOR 8' > /usr/include/cudnn_version.h", root=True)
    cuda = {**USUAL, "tensorflow_cuda": True, "cuda_version": toolkits.OLD, "tensorflow_compute_capability": "5.3"}
    output = plan(host, {"usual": cuda, "newer": {**cuda, "tensorflow_compiler": TOO_NEW_GCC}}, expect=2)
    assert not problems_of("usual", output)
    assert re.search(r"CUDA 12\.0.*\b13\b|\b13\b.*CUDA 12\.0", problems_of("newer", output)), output


def test_deepspeech_is_held_to_its_own_memory_limit(host):
    usual = speech.variables(build_recipe="deepspeech-0.9", build_builder="yes")
    cases = {
        "small": {**usual, "deepspeech_memory_limit": "300M", "tensorflow_memory_limit": "16G"},
        "large": {**usual, "deepspeech_memory_limit": "16G", "tensorflow_memory_limit": "300M"},
    }
    output = plan(host, cases, expect=2)
    assert "deepspeech_memory_limit is 300 MB, but deepspeech-0.9 needs" in problems_of("small", output)
    assert "memory_limit" not in problems_of("large", output)


def test_a_python_requirement_is_matched_by_pep_440(host):
    host.run("mkdir -p /usr/lib/python3/dist-packages/numpy-2.1.0.dist-info", root=True)
    cases = {
        name: {**USUAL, "tensorflow_virtualenv": False, "tensorflow_python_packages": [requirement]}
        for name, requirement in {"older": "numpy~=1.19", "same": "numpy~=2.0"}.items()
    }
    output = plan(host, cases, expect=2)
    assert "lacks numpy~=1.19" in problems_of("older", output)
    assert not problems_of("same", output)
