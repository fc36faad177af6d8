"""governed_command with real build tools and compilers. Only memory_limit makes memory short here."""

import json
import subprocess
import sys
from pathlib import Path

import lab
import pytest
from support import crowd
from support.meter import Meter, processes_of
from support.tasks import run_task
from support.workspaces import Project

NAMES = ["one", "two", "three"]
# One of them nearly fills the limit.
SIZE_MB, LIMIT_MB = 560, 755
BOTH = pytest.mark.parametrize("argv", [["ninja"], ["make", "-j"]], ids=["ninja", "make"])
FILES = {
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.13)\nproject(p CXX)\nadd_subdirectory(parts)\n",
    "parts/CMakeLists.txt": "add_library(p SHARED ../one.cc ../two.cc ../three.cc)\n",
    "meson.build": "project('p', 'cpp')\nshared_library('p', 'one.cc', 'two.cc', 'three.cc')\n",
    "setup.py": """\
from setuptools import Extension, setup
modules = [Extension(name, [name + ".cc"]) for name in ("one", "two", "three")]
setup(name="p", version="1", packages=[], ext_modules=modules, options={"build_ext": {"parallel": 3}})
""",
}


@pytest.fixture(scope="module", autouse=True)
def _tools():
    lab.require("make", "ninja-build", "cmake", "meson", "clang")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


@pytest.fixture
def govern(project, tmp_path):
    def run(argv, python=sys.executable, **arguments):
        task = {"argv": argv, "chdir": project.path, "state_dir": tmp_path / "state", **arguments}
        return run_task("governed_command", task, python=python)

    yield run
    assert not processes_of(tmp_path)


def shell(script, project):
    return subprocess.run(script, shell=True, cwd=project.path, check=True, capture_output=True, text=True).stdout


def objects(project):
    return {path: path.read_bytes() for path in project.path.rglob("*.o") if path.name.startswith(tuple(NAMES))}


@pytest.mark.parametrize(
    ("configure", "argv"),
    [
        ("cmake -G Ninja -B build", ["cmake", "--build", "build"]),
        ("cmake -B build", ["cmake", "--build", "build", "-j"]),
        pytest.param("meson setup build", ["meson", "compile", "-C", "build"], marks=pytest.mark.slow),
        ("", [sys.executable, "-m", "pip", "wheel", "--no-deps", "."]),
    ],
    ids=["cmake-ninja", "cmake-make", "meson", "pip"],
)
def test_a_configured_tree_stays_in_the_limit_and_an_eviction_changes_nothing(
    project, govern, tmp_path, configure, argv
):
    (project.path / "parts").mkdir()
    for name, text in FILES.items():
        (project.path / name).write_text(text)
    for name in NAMES:
        crowd.write_for_gcc(project.path, name, SIZE_MB)
    shell(configure, project)

    limit_mb = LIMIT_MB + 100 * ("pip" in argv)
    with Meter(tmp_path, limit_mb) as meter, crowd.two_at_once(project.path):
        result = govern(argv, memory_limit=limit_mb)

    assert not result["failed"], result["msg"]
    assert SIZE_MB < meter.peak_mb <= limit_mb
    assert {Path(one["unit"]).name.partition(".")[0] for one in result["evictions"]} & set(NAMES)
    assert not any(word in Path(result["log"]).read_text() for word in ("FAILED", "***", "Killed"))
    governed = objects(project)
    shell("find . -name '*.o' -delete; rm -rf build/lib.*", project)
    subprocess.run(argv, cwd=project.path, check=True, capture_output=True)
    assert (len(governed), objects(project)) == (len(NAMES), governed)


def test_clang_is_evicted_and_redone_too(project, govern):
    for name in NAMES[:2]:
        crowd.write_for_clang(project.path, name)
        project.rule(f"{name}.o", f"clang++ -c {name}.cc")
    assert not govern(["ninja", "one.o"])["failed"]
    peak_mb = max(json.loads((project.path.parent / "state/profile.json").read_text())["units"]["one.o"]["mb"])
    alone = objects(project)
    shell("rm one.o ../state/profile.json", project)

    with crowd.two_at_once(project.path):
        result = govern(["ninja"], memory_limit=peak_mb + 125)

    assert not result["failed"], result["msg"]
    assert result["evictions"]
    assert alone.items() < objects(project).items()


@BOTH
def test_with_a_profile_the_big_ones_start_early(project, govern, argv):
    for number in range(12):
        project.run(f"small{number}", "echo small >> order; sleep 0.4; touch $OUT")
    project.run("big", "echo big >> order; python3 hog.py 500 1 $OUT")
    assert not govern(argv)["failed"]
    shell("rm order *.out", project)

    assert not govern(argv)["failed"]
    assert "big" in shell("cat order", project).split()[:7]


@pytest.mark.parametrize("argv", [["make"], ["ninja", "-j1"]])
def test_a_serial_build_stays_serial(project, govern, argv):
    for name in NAMES:
        project.run(name, "mkdir busy && sleep 0.3 && rmdir busy && echo > $OUT")
    assert not govern(argv)["failed"]


def test_a_make_without_a_bound_is_kept_from_starting_everything(project, govern, tmp_path):
    names = " ".join(f"{number}.o" for number in range(900))
    (project.path / "Makefile").write_text(f".PHONY: all\nall: {names}\n%.o:\n\tgcc -c empty.c -o $@\n")
    result = govern(["make", "-j"], memory_limit=150)
    assert (result["failed"], len(list(project.path.glob("*.o"))), result["evictions"]) == (False, 900, [])


@pytest.mark.parametrize("python", ["2.7", "3.6"])
def test_a_boards_python_serves_the_launcher(project, govern, tmp_path, python):
    for name in NAMES[:2]:
        crowd.write_for_gcc(project.path, name, SIZE_MB)
        project.compile_rule(name)
    project.rule("grüße.o", "gcc -c empty.c -o grüße.o")
    interpreter = lab.conda_env(f"python={python}") / "bin/python"

    with crowd.two_at_once(project.path):
        result = govern(["make", "-j"], interpreter, memory_limit=LIMIT_MB, state_dir=tmp_path / "state: of it")

    assert not result["failed"], result["msg"]
    assert result["evictions"]
    assert "pass 2" not in Path(result["log"]).read_text()


def test_a_unit_that_fits_only_while_gcc_spares_memory_gives_the_same_object_and_is_remembered(project, govern):
    uses = "\n".join(f"bool m{n}(const C{n} *s) {{ return regex_match(s, basic_regex<C{n}>(s)); }}" for n in range(2))
    project.compile("one", code=f"#include <regex>\nusing namespace std; using C0 = char; using C1 = wchar_t;\n{uses}")
    plain_mb = govern(["ninja"])["peak_memory_mb"]
    plain, evictions = objects(project), []
    shell("rm ../state/profile.json", project)

    for _ in range(2):
        shell("rm one.o", project)
        result = govern(["ninja"], memory_limit=int(0.88 * plain_mb))
        assert not result["failed"], result["msg"]
        assert objects(project) == plain
        evictions.append(len(result["evictions"]))
    assert evictions == [1, 0]


@BOTH
def test_a_unit_that_can_never_fit_is_named_after_one_more_try(project, govern, argv):
    project.compile("giant", 1000)
    result = govern(argv, memory_limit=400)
    assert result["diagnosis"]["kind"] == "compiler_oom"
    assert result["msg"].startswith("giant.o cannot fit")
    assert [one["unit"] for one in result["evictions"]] == ["giant.o"]


@BOTH
def test_an_evicted_generator_takes_a_new_pass_and_its_half_output_is_not_kept(project, govern, argv):
    for name in NAMES:
        project.hog(name, 660)
    result = govern(argv, memory_limit=LIMIT_MB)
    assert not result["failed"], result["msg"]
    assert result["evictions"]
    assert shell("cat *.out", project) == "begun\nwhole\n" * len(NAMES)


GENERATOR = """\
import time
print("first", flush=True); kept = b"x" * (120 << 20); time.sleep(2)
more = b"y" * (380 << 20); time.sleep(0.3); print("second")
"""


@pytest.mark.parametrize(
    "rules",
    [
        ".PRECIOUS: %.txt\n%.txt:\n\tpython3 generate.py > $@",
        "%.txt:\n\t-python3 generate.py > $@",
        "%.txt:\n\ttest -e $*.part || python3 generate.py > $*.part\n\tcp $*.part $@",
        "%.txt:\n\t$(MAKE) -f shell.mk $@",
    ],
    ids=["precious", "ignored", "part", "shell"],
)
def test_make_never_builds_on_half_an_evicted_generators_output(project, govern, rules):
    (project.path / "generate.py").write_text(GENERATOR)
    (project.path / "shell.mk").write_text("SAID := $(shell python3 generate.py)\n%.txt:\n\techo $(SAID) > $@\n")
    (project.path / "Makefile").write_text(f".PHONY: all\nall: a.txt b.txt\n{rules}\n")
    result = govern(["make", "-j"], memory_limit=600)
    assert not result["failed"], result["msg"]
    assert result["evictions"]
    assert shell("cat a.txt b.txt", project).split() == ["first", "second"] * 2


def test_an_evicted_recipe_loses_nothing_of_a_file_that_it_was_adding_to(project, govern):
    adding = "import os, sys; os.lseek(os.open(sys.argv[1], os.O_WRONLY | os.O_CREAT), 0, os.SEEK_END)\n"
    (project.path / "add.py").write_text(adding + GENERATOR)
    for name in "ab":
        (project.path / f"{name}.notes").write_text(f"all about {name}")
        project.rule(name, f"python3 add.py {name}.notes")
    result = govern(["make", "-j"], memory_limit=600)
    assert (result["failed"], len(result["passes"]) < 8) == (False, True)
    assert {"all about a", "all about b"} <= {path.read_text() for path in project.path.glob("*.notes*")}
    moved = list(project.path.glob("*.notes?*"))
    assert moved
    assert all(str(path) in " ".join(result["warnings"]) for path in moved)


@pytest.mark.slow
@BOTH
def test_recipes_that_run_in_every_pass_and_never_fit_together_are_run_in_turn(project, govern, argv):
    (project.path / "generate.py").write_text(GENERATOR)
    for name in "ab":
        project.rule(name, f"python3 generate.py {name}")
    result = govern(argv, memory_limit=600)
    assert not result["failed"], result["msg"]
    assert 0 < len(result["passes"]) < 8


def test_two_recipes_that_talk_through_a_pipe_finish_in_little_memory(project, govern):
    talking = "import sys; kept = b'x' * (60 << 20); pipe = open('fifo', sys.argv[1] + 'b')\n"
    talking += "for _ in range(300): pipe.read(65536) if sys.argv[1] == 'r' else pipe.write(kept[:65536])\n"
    (project.path / "talk.py").write_text(talking)
    shell("mkfifo fifo", project)
    for role in "rw":
        project.rule(role, f"python3 talk.py {role}")
    assert not govern(["make", "-j"], memory_limit=250)["failed"]


def test_a_task_that_joins_a_build_gets_the_sources_as_they_are_then(project, govern):
    project.rule("out", "cp -p in out; touch copied; until [ -e gate ]; do sleep 0.1; done", ["in"])
    shell("echo old > in", project)
    govern(["make"], state="started")
    shell("until [ -e copied ]; do sleep 0.1; done; sleep 0.1; echo new > in", project)
    run_id = govern(["make"], state="started")["run_id"]
    shell("touch gate", project)
    result = govern(["make"], run_id=run_id)
    assert (result["failed"], shell("cat out", project)) == (False, "new\n")


def test_a_script_is_not_run_twice_for_an_evicted_generator(project, govern):
    for name in NAMES:
        project.hog(name, 660)
    result = govern(["sh", "-c", "echo ran >> ran; make -j"], memory_limit=LIMIT_MB)
    assert "Call the tool directly" in result["msg"]
    assert (result["diagnosis"]["memory"], shell("cat ran", project)) == (True, "ran\n")


@pytest.mark.parametrize("script", ["ninja", "make -j", "make -j -f outer.mk > said 2>&1 || ! cat said"])
def test_an_error_does_not_wait_for_the_compiles_that_the_tool_has_started(project, govern, script):
    (project.path / "outer.mk").write_text("all:\n\t$(MAKE) -f Makefile\n")
    project.rule("broken.o", "until [ -e busy ]; do sleep 0.1; done; g++ -c broken.cc")
    (project.path / "broken.cc").write_text("int broken = ;\n")
    project.run("sleeper", "echo begun > $OUT; touch busy; sleep 100000")
    for number in range(6):
        project.run(f"slow{number}", "echo begun > $OUT; sleep 100000")

    result = govern(["sh", "-c", script])

    assert result["diagnosis"]["kind"] == "source_compile_error"
    assert "broken.cc:1" in result["msg"]
    assert not list(project.path.glob("*.out"))


@pytest.mark.parametrize(("argv", "prefix"), [(["make", "-j"], "-"), (["make", "-kj"], ""), (["ninja", "-k0"], "")])
def test_an_error_that_the_build_bears_ends_nothing(project, govern, argv, prefix):
    project.rule("broken.o", f"{prefix}g++ -c missing.cc -o broken.o")
    for number in range(8):
        project.run(f"slow{number}", "sleep 0.3; echo whole > $OUT")
    assert govern(argv)["failed"] == (not prefix)
    assert shell("cat *.out", project) == "whole\n" * 8


def test_a_compiler_behaves_as_it_does_without_the_launcher(project, govern):
    (project.path / "main.c").write_text('#include <stdio.h>\nint main(void) { puts("ran"); return 3; }\n')
    script = """\
        gcc --version | head -1
        echo 'A B' | gcc -E -P -DA=read -
        cat main.c | gcc -xc - -o piped && ./piped
        bash -c 'gcc -xc <(cat main.c) -o substituted' && ./substituted
        gcc -fsanitize=address main.c -o 'a $b' && ASAN_OPTIONS=$OPTIONS './a $b'
        ldd piped | grep -c hook
        gcc -c missing.c -o main.c 2>&1; echo $? $(wc -l < main.c)
        gcc -wrapper sh,-c,'echo $LD_PRELOAD' -S main.c
        no-such-gcc -c main.c 2>&1; echo $?
        python3 -c 'import subprocess; subprocess.call(["missing-g++", "-c", "main.c"])' 2>&1 | tail -1
        timeout 0.5 gcc -wrapper sh,-c,'exec sleep 2' -S main.c; echo $?
    """
    (project.path / "script").write_text(script)
    plain = shell("LD_PRELOAD=libm.so.6 OPTIONS=verify_asan_link_order=0 sh script", project)
    assert not govern(["sh", "-c", "sh script > said"], environment={"LD_PRELOAD": "libm.so.6"})["failed"]
    assert shell("cat said", project) == plain


def test_a_compiler_that_somebody_kills_is_run_again(project, govern):
    project.run("one", "echo begun > $OUT; [ -e tried ] || { touch tried; kill -9 $PPID; exit; }; echo whole >> $OUT")
    assert not govern(["make"])["failed"]
    assert shell("cat one.out", project) == "begun\nwhole\n"


@BOTH
def test_without_the_launcher_the_limit_is_still_kept(project, govern, tmp_path, argv):
    for name in NAMES:
        crowd.write_for_gcc(project.path, name, SIZE_MB)
        project.compile_rule(name)
    with Meter(tmp_path, LIMIT_MB) as meter, crowd.two_at_once(project.path):
        result = govern(argv, memory_limit=LIMIT_MB, environment={"EDGEBUILD_LAUNCHER": False})
    assert not result["failed"], result["msg"]
    assert (len(objects(project)), meter.peak_mb <= LIMIT_MB) == (len(NAMES), True)
    assert "pass 2" in Path(result["log"]).read_text()
