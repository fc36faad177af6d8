"""An x86-64 machine with Debian 13 builds for a Cortex-A57 with Debian 12, in a copy of that board's system."""

import shutil

import lab
import pytest
from lab import ggml
from support import arm_board, fleet, miniature, projects, terminal, whole

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("build-on-arm")]

UNITS = ["ggml-alloc.c", "ggml-backend.cpp", "ggml-opt.cpp", "ggml-quants.c", "gguf.cpp"]
COMPILES_THE_UNITS = f"""\
FLAGS = -O2 -g -ffile-prefix-map=$(CURDIR)=. -fPIC -Iinclude -Isrc -DGGML_VERSION='"1"'
all: {" ".join(unit + ".o" for unit in UNITS)}
%.o: src/%
\tgcc $(FLAGS) -c $< -o $@
\tobjcopy --remove-section=.comment $@
"""
ASKS_FOR_THE_CPU = {
    "dot.c": 'int main(void) { asm("sdot v0.4s, v1.16b, v2.16b"); }\n',
    "Makefile": """answers:
\tgcc -mcpu=native -Q --help=target | grep mcpu= > $@
\tgcc -march=armv8.2-a+dotprod dot.c -o dot; ./dot && echo has dotprod >> $@ || echo no dotprod >> $@
\tuname -m >> $@; getconf PAGESIZE >> $@; grep -m1 Features /proc/cpuinfo >> $@
""",
}


@pytest.fixture(scope="module")
def hosts():
    machine = lab.Spec("workstation", suite="trixie", sudo="none")
    with lab.hosts(arm_board.spec(vars={"build_on": "workstation"}), machine) as (board, workstation):
        board.spec.vars["build_on_paths"] = arm_board.set_bazel_up(board)
        yield board, workstation


def build(hosts, **variables):
    output = terminal.run("build", hosts, "--limit", "arm", **variables)
    assert "WARNING" not in output
    assert hosts[0].run("ls").stdout == ""
    return output


def test_a_wheel_is_for_the_boards_python_and_its_headers_go_into_the_layer(hosts, tmp_path):
    test = "python -c 'import word, sys; print(word.word, sys.version_info[:2], word.__file__[-37:])'"
    output = build(hosts, build_recipe=projects.recipe(tmp_path, "word", "pip", projects.PIP, smoke_test=test))
    assert "one (3, 11) word.cpython-311-aarch64-linux-gnu.so" in output
    assert "Packages to add to the copy: python3.11-dev" in output
    assert hosts[0].run("ls /usr/include/python3.11/Python.h", check=False).stdout == ""
    assert hosts[1].run("ls /proc/sys/fs/binfmt_misc").stdout == ""


def test_a_bazel_recipe_passes_its_smoke_test_on_the_board(hosts):
    assert miniature.PRODUCT in build(hosts, **miniature.variables(**arm_board.BAZEL))


def test_a_build_that_asks_for_the_cpu_gets_the_boards_answers(hosts, tmp_path):
    board, artifacts = hosts[0], [{"files": "answers", "into": ""}]
    build(hosts, build_recipe=projects.recipe(tmp_path, "asks", "make", ASKS_FOR_THE_CPU, artifacts=artifacts))
    board.put(tmp_path / "asks", "/tmp/asks")
    expected = board.run("make -s -C /tmp/asks; cat /tmp/asks/answers").stdout
    assert {"no dotprod", "aarch64"} <= set(expected.splitlines())
    assert "cortex-a57" in expected
    assert board.run("cat .local/opt/asks/current/answers").stdout == expected


def test_real_units_have_the_objects_of_the_boards_own_compiler(hosts, tmp_path):
    board, folder = hosts[0], tmp_path / "units"
    shutil.copytree(ggml.sources() / "ggml/include", folder / "include")
    shutil.copytree(
        ggml.sources() / "ggml/src", folder / "src", ignore=shutil.ignore_patterns("*.cu", "*.cl", "*.comp")
    )
    files, artifacts = {"Makefile": COMPILES_THE_UNITS}, [{"files": "*.o", "into": ""}]
    build(hosts, build_recipe=projects.recipe(tmp_path, "units", "make", files, artifacts=artifacts))
    board.put(folder, "/tmp/units")
    own = board.run("cd /tmp/units; make -s; sha256sum *.o", timeout=3600).stdout
    assert len(own.splitlines()) == len(UNITS)
    assert board.run("cd .local/opt/units/current; sha256sum *.o").stdout == own


def test_llama_cpp_is_built_whole_and_runs_on_the_board(hosts):
    output = build(hosts, **whole.CASES["llama-cpp"].variables())
    assert "Tested on arm" in output
    ((entry, manifest),) = (one for one in fleet.entries(hosts[0]).items() if one[0].name.startswith("llama-cpp"))
    assert [path.name.endswith("-on-workstation") for path in entry.parent.glob("profiles/llama*")] == [True]
    assert (manifest["builder"]["name"], manifest["builder"]["copy_of"]) == ("workstation", "arm")
    assert (manifest["recipe"]["architecture"], manifest["recipe"]["glibc"]) == ("aarch64", "2.36")


def test_a_kernel_without_private_rules_is_told_to_get_a_shared_one(hosts, tmp_path):
    recipe = projects.recipe(tmp_path, "app", "make", projects.MAKE)
    with lab.hosts(lab.Spec("workstation", kind="guest")) as (older,):
        output = terminal.run("plan", [hosts[0], older], expect=2, build_recipe=recipe, build_memory_limit="")
    assert "Run `sudo apt install qemu-user-static` on it" in output


def test_without_a_cross_compiler_all_is_emulated(hosts, tmp_path):
    hosts[0].run(": > /etc/apt/sources.list", root=True)
    recipe = projects.recipe(tmp_path, "plain", "make", projects.MAKE, smoke_test="bin/app")
    assert "Everything is emulated" in terminal.run("build", hosts, build_recipe=recipe)
    assert hosts[0].run(".local/opt/plain/current/bin/app").stdout == "one\n"
