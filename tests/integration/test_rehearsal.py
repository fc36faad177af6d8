"""The rehearsal on small projects: its one list, what it keeps, what it must not refuse, and its bug report."""

import json
import re
from pathlib import Path

import lab
import pytest
from lab import bazels
from support import hello, projects, terminal

pytestmark = pytest.mark.xdist_group("rehearsal")

UNITS = {f"unit{number}.c": f"int unit{number}(void) {{ return {number}; }}\n" for number in range(60)}
MAIN = '#include <stdio.h>\nint main(void) { return puts("hello") < 0; }\n'
CMAKE = {
    **UNITS,
    "main.c": MAIN,
    "heavy.cc": "#include <regex>\nbool is(const char *text) { return std::regex_match(text, std::regex(text)); }\n",
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.16)
project(app C CXX)
file(GLOB units unit*.c)
add_library(units ${units} heavy.cc)
add_executable(app main.c)
target_link_libraries(app units ${MORE})
install(TARGETS app)
""",
}
TOKEN = "s3cr3t-0f-the-lab"


@pytest.fixture(scope="module")
def shared():
    with lab.hosts(lab.Spec("nano-in-the-attic", packages=["g++", "make"])) as (host,):
        host.run(projects.COUNT_COMPILES, root=True)
        yield host


@pytest.fixture
def host(shared):
    hello.forget(shared)
    shared.run(": > /var/tmp/compiled")
    return shared


def compiled(host):
    return re.findall(r"\b(unit\d+|main)\.c -quiet", host.run("cat /var/tmp/compiled; : > /var/tmp/compiled").stdout)


def told(playbook, host, recipe, expect=0, **variables):
    return terminal.run(playbook, [host], expect=expect, build_recipe=recipe, **variables).partition("\nFLEET ")[2]


def test_one_list_has_every_problem_and_the_build_keeps_the_work(host, tmp_path):
    edit = {"name": "seven", "files": ["unit7.c"], "find": "return 7", "replace": "return seven"}
    mistakes = {
        "fixups": [edit],
        "flags": ["-DMORE=nolib"],
        "package_command": ["no-such-packer"],
        "smoke_test": "bin/app && no-such-checker",
        "environment": {"UPLOAD_TOKEN": TOKEN, "CFLAGS": f"-DTOKEN={TOKEN}"},
    }
    recipe = projects.recipe(tmp_path, "app", "cmake", CMAKE, ccache=False, **mistakes)
    first = told("rehearse", host, recipe, expect=2)
    assert "The rehearsal found 3 problems" in first
    for words in ("cannot find -lnolib", "seven", "needs the program no-such-packer"):
        assert words in first.partition("3 problems")[2]
    assert "Warning: The smoke test needs the program no-such-checker" in first
    assert len(compiled(host)) <= 4

    report = Path(first.rpartition("user names: ")[2].strip()).read_text()
    for words in (
        "x86_64",
        "Debian 12",
        "ansible-core",
        "Recipe app",
        "Failed step: rehearsal",
        "unit7.c",
        "log's end",
    ):
        assert words in report
    for private in (TOKEN, host.name, "127.0.0.1", "/home/", str(tmp_path.parent)):
        assert private not in report
    assert not re.search(r"\bbuilder\b", report)

    projects.recipe(tmp_path, "app", "cmake", CMAKE, ccache=False, fixups=[{**edit, "replace": "return 8"}])
    assert "the edit of unit7.c" in told("rehearse", host, recipe)
    early = compiled(host)
    assert "unit7" in early
    assert not host.run("ls .local/opt", check=False).stdout

    output = terminal.run("build", [host], build_recipe=recipe)
    assert sorted(early + compiled(host)) == sorted([name[:-2] for name in UNITS] + ["main"])
    assert "rehearsal:" not in output
    projects.recipe(tmp_path, "app", "cmake", CMAKE, ccache=False, version="2")
    assert "profile of a whole build" in terminal.run("plan", [host], build_recipe=recipe)


@pytest.mark.slow
def test_a_failure_before_configure_hides_no_other(host, tmp_path):
    fixups = [{"name": name, "files": ["main.c"], "find": name, "replace": "x" + name} for name in ("first", "second")]
    recipe = projects.recipe(tmp_path, "app", "cmake", CMAKE, fixups=fixups, python_packages=["./no-such-package"])
    failed = told("build", host, recipe, expect=2)
    for words in ("fix-up 'first' does not fit", "fix-up 'second' does not fit", "2. pip failed"):
        assert words in failed


@pytest.mark.slow
def test_what_only_running_the_build_makes_is_not_refused(host, tmp_path):
    """A library, a program, a module and an artifact, none of which the graph declares."""
    files = {
        "main.c": MAIN,
        "make.sh": "ar rc libvendored.a\nprintf '#!/bin/sh\\n' > packer\nchmod +x packer\n: > made_up.py\n: > notes\n",
        "pack.py": "import made_up\n",
        "CMakeLists.txt": """cmake_minimum_required(VERSION 3.16)
project(app C)
add_custom_target(vendored sh ${CMAKE_SOURCE_DIR}/make.sh)
add_executable(app main.c)
add_dependencies(app vendored)
target_link_libraries(app -L${CMAKE_BINARY_DIR} -lvendored)
add_executable(never EXCLUDE_FROM_ALL main.c)
target_compile_options(never PRIVATE -mfpu=neon)
""",
    }
    keys = {
        "package_command": ["sh", "-c", "ulimit -c 0 && ./packer && cp {source}/pack.py . && python3 pack.py"],
        "artifacts": [{"files": "app", "into": "bin"}, {"files": "notes"}],
        "smoke_test": "no-such-checker || app",
    }
    told("build", host, projects.recipe(tmp_path, "app", "cmake", files, ccache=False, **keys))
    assert host.run(".local/opt/app/current/bin/app").stdout == "hello\n"


@pytest.mark.slow
def test_nor_is_a_project_that_relies_on_the_whole_builds_order(host, tmp_path):
    """Nothing says that main.c needs the header, but it is made long before. The program goes into the source tree."""
    files = {
        **UNITS,
        "main.c": '#include "word.h"\n#include <stdio.h>\nint main(void) { return puts(WORD) < 0; }\n',
        "write.sh": "echo '#define WORD \"one\"' > word.h\n",
        "CMakeLists.txt": """cmake_minimum_required(VERSION 3.16)
project(app C)
file(GLOB units unit*.c)
add_library(units ${units})
add_custom_command(TARGET units POST_BUILD COMMAND sh ${CMAKE_SOURCE_DIR}/write.sh)
add_executable(app main.c)
target_include_directories(app PRIVATE ${CMAKE_BINARY_DIR})
set_target_properties(app PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_SOURCE_DIR}/bin)
""",
    }
    keys = {"artifacts": [{"files": "../source/bin/app"}]}
    rehearsed = told("rehearse", host, projects.recipe(tmp_path, "app", "cmake", files, ccache=False, **keys))
    assert re.search("Warning: .*word.h", rehearsed)
    assert "can match: ../source/bin/app" in rehearsed


def test_mended_packaging_costs_no_compile_and_ships_nothing_of_the_failed_one(host, tmp_path):
    def recipe(script):
        artifacts = [{"files": "hello", "into": "bin"}, {"files": "*.txt"}]
        return hello.recipe(tmp_path, package_command=["sh", "-c", script], artifacts=artifacts)

    told("build", host, recipe("echo old > old.txt; false"), expect=2)
    told("build", host, recipe("echo new > new.txt; echo changed >> hello"))
    assert hello.makes(host) == 1
    assert host.run("cd .local/opt/hello/current && ls *.txt").stdout.split() == ["new.txt"]

    told("build", host, recipe("echo new > new.txt"))
    assert host.run("grep -c changed .local/opt/hello/current/bin/hello", check=False).stdout == "0\n"


def test_under_cmake_too_whatever_the_old_packaging_changed_or_deleted(host, tmp_path):
    def build(**keys):
        artifacts = [{"files": "edgebuild-installed/**"}, {"files": "ap*", "into": "raw"}]
        told(
            "build",
            host,
            projects.recipe(tmp_path, "app", "cmake", projects.CMAKE, ccache=False, artifacts=artifacts, **keys),
        )
        return host.run("cd .local/opt/app/current && find bin include raw -type f | sort | xargs sha256sum").stdout

    spoil = "rm edgebuild-installed/include/word.h; : > edgebuild-installed/include/old.h; : > apx; echo more >> app"
    spoilt = build(package_command=["sh", "-c", spoil])
    assert "main.c" in projects.compiled(host)
    mended = build()
    assert not projects.compiled(host)
    hello.forget(host)
    assert spoilt != mended == build()


@pytest.mark.slow
def test_make_is_rehearsed_with_the_compiler_and_flags_that_it_is_given(host, tmp_path):
    keys = {
        "flags": ["CFLAGS=-mfpu=neon", "CXX=no-such-g++"],
        "package_command": "bash typo.sh",
        "smoke_test": "no-such",
    }
    lines = told("rehearse", host, hello.recipe(tmp_path, **keys)).splitlines()
    said = {grade: " ".join(line for line in lines if line.startswith(f"  {grade}")) for grade in ("Proved", "Warning")}
    assert "-mfpu=neon" in said["Warning"]
    assert "typo.sh" in said["Warning"]
    assert not re.search("small|no-such|typo", said["Proved"])


def test_bazel_runs_first_only_what_the_targets_need(host, tmp_path):
    build = """
cc_library(name = "units", srcs = glob(["unit*.c"]))
cc_binary(name = "app", srcs = ["main.c"], deps = [":units"])
cc_library(name = "broken", srcs = ["broken.cc"], tags = ["manual"])
"""
    files = {**UNITS, "main.c": MAIN, "broken.cc": "one", "BUILD": build, "WORKSPACE": ""}
    fixups = [
        {"name": "needed", "files": ["unit7.c"], "find": "return 7", "replace": "return 8"},
        {"name": "not needed", "files": ["broken.cc"], "find": "one", "replace": "two"},
    ]
    keys = {"bazel_version": "0.24.1", "configure": False, "fixups": fixups, "targets": ["//:app"]}
    recipe = projects.recipe(tmp_path, "app", "bazel", files, artifacts=[{"files": "bazel-bin/ap"}], **keys)
    failed = told("build", host, recipe, expect=2)
    assert "matches the artifact bazel-bin/ap." in failed
    assert "broken.cc" not in failed
    early = host.run("find edgebuild/work/app/output -name '*.o' -printf '%f '").stdout.split()
    assert "unit7.pic.o" in early
    assert len(early) < 4


@pytest.mark.slow
@pytest.mark.parametrize("version", ["0.19.1", "0.26.1", "2.1.0", "4.2.2", "5.4.1", "6.5.0", "7.4.1", "9.0.0"])
def test_each_bazel_tells_its_graph(tmp_path, version):
    rule = """def _compile(ctx):
    command = "gcc -c %s -o %s" % (ctx.file.src.path, ctx.outputs.object.path)
    ctx.actions.run_shell(inputs = [ctx.file.src], outputs = [ctx.outputs.object], command = command, use_default_shell_env = True)
compile = rule(_compile, attrs = {"src": attr.label(allow_single_file = True)}, outputs = {"object": "%{name}.o"})
"""  # noqa: E501
    build = 'load(":rule.bzl", "compile")\n[compile(name = src[:-2], src = src) for src in glob(["*.c"])]\n'
    files = {
        **UNITS,
        "rule.bzl": rule,
        "BUILD": build + 'platform(name = "here")\n',
        "WORKSPACE": "",
        "MODULE.bazel": "",
    }
    flags = ["--host_platform=//:here", "--platforms=//:here"] * (version >= "2")
    flags += bazels.without_registry("9.0") if version >= "8" else ["--noenable_bzlmod"] * (version >= "7")
    fixups = [{"name": "seven", "files": ["unit7.c"], "find": "return 7", "replace": "return seven"}]
    keys = {"bazel_version": version, "configure": False, "fixups": fixups, "targets": ["//:all"], "flags": flags}
    recipe = projects.recipe(tmp_path, "app", "bazel", files, artifacts=[{"files": "bazel-bin/*.o"}], **keys)
    bazel = bazels.release(version.removesuffix(".0") if version >= "9" else version)
    prefix = bazel.parents[version >= "3"]
    binds = [f"{prefix}:/mnt/bazel", *[lab.LAB / "cache/bazel-empty-modules-9.0"] * (version >= "8")]
    with lab.hosts(lab.Spec("first", packages=["g++"], binds=binds, offline=True)) as (host,):
        # Some releases write to their own folder.
        host.run(f"mkdir -p {prefix.parent} && cp -a /mnt/bazel {prefix} && chown -R builder {prefix}", root=True)
        failed = told("build", host, recipe, expect=2, bazel_executable=bazel)
        assert "seven" in failed, failed
        assert len(host.run("find edgebuild/work/app/output -name 'unit*.o'").stdout.split()) < 3
        recipe.write_text(json.dumps({**json.loads(recipe.read_text()), "fixups": []}))
        assert "With 4 of 60 compiles" in told("rehearse", host, recipe, bazel_executable=bazel)
