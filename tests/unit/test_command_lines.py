"""Which commands wait for a turn, under what name, and how they spare memory."""

import pytest

from plugins.module_utils.governor.command_lines import anonymous_unit, compile_call, jobs_argument, with_response_files


def call(command, directory="/p/build", cc="/usr/bin/gcc-12"):
    return compile_call(command.split(), directory, "/p", "/state/tmp", lambda _: cc)


@pytest.mark.parametrize(
    ("command", "unit"),
    [
        ("/usr/bin/c++ -MD -MT a.o -MF a.o.d -o dir/a.o -c /p/a.cpp", "build/dir/a.o"),
        ("aarch64-linux-gnu-g++-12 -c ../src/a.cc", "build/a.o"),
        ("ccache clang++-14 -c a.cc -o/elsewhere/a.o", "/elsewhere/a.o"),
        (
            "nvcc -forward-unknown-to-host-compiler --options-file in.rsp -optf x -x cu -c a.cu -o a.cu.o",
            "build/a.cu.o",
        ),
        ("gcc main.c", "build/a.out"),
        ("g++ -shared -o ../lib.so @objects.rsp", "lib.so"),
        ("ld.gold -r a.o b.o -o all.o", "build/all.o"),
    ],
)
def test_a_compile_or_link_is_named_after_its_output(command, unit):
    assert call(command).unit == unit


@pytest.mark.parametrize(
    "command",
    ["gcc -v", "gcc -dumpmachine", "g++ -E a.cc -o a.ii", "gcc -MM a.c", "gcc -S a.c -o -", "gcc -S a.c -o /dev/stdout"]
    + ["build-gcc --prefix /opt -o result", "gcc-ar rc a.a a.o"],
)
def test_what_compiles_into_no_file_does_not_wait(command):
    assert call(command) is None


@pytest.mark.parametrize(
    ("command", "outputs", "can_redo"),
    [
        ("gcc -c a.c -o /dev/null", [], True),
        ("gcc -fsyntax-only a.c", [], True),
        ("gcc -c a.c sub/b.c", ["/p/build/a.o", "/p/build/b.o"], True),
        ("gcc -xc -c - -o a.o", ["/p/build/a.o"], False),
        ("gcc -xc -c /dev/fd/63 -o a.o", ["/p/build/a.o"], False),
    ],
)
def test_every_output_is_known_and_a_pipe_is_not_read_twice(command, outputs, can_redo):
    assert call(command)[1:3] == (outputs, can_redo)


def test_a_response_file_is_read_as_gcc_does():
    words = with_response_files(["g++", "@args"], {"args": '-c a.cc\n-o "my dir"/a\\ b.o'}.get)
    assert compile_call(words, "/p", "/p", "/tmp", str).outputs == ["/p/my dir/a b.o"]


def test_pips_compiles_have_the_same_name_in_each_temporary_folder():
    found = {call("gcc -c a.c -o build/a.o", f"/state/tmp/pip-{name}").unit for name in ("x1", "y2")}
    assert found == {"build/a.o"}


def test_clang_gets_no_setting_of_gccs_under_any_name():
    assert "ggc" in call("cc -c a.c").sparing
    assert (call("cc -c a.c", cc="/usr/lib/llvm-14/bin/clang").sparing, call("clang -c a.c").sparing) == ("", "")


@pytest.mark.parametrize("command", ["ninja", "/usr/bin/ninja-build -C out -k 0 all"])
def test_a_ninja_without_a_number_gets_ours(command):
    assert jobs_argument(command.split(), 90) == "-j90"


@pytest.mark.parametrize("command", ["make", "make -j", "ninja -j 4", "ninja -vj4", "ninja -t restat", "ninja -- x"])
def test_any_other_command_stays_as_it_is(command):
    assert jobs_argument(command.split(), 90) == ""


@pytest.mark.parametrize("line", ["cd /p && /usr/bin/protoc --token zq7", "TOKEN=zq7 gen", "TOKEN=a/zq7 gen"])
def test_a_units_name_holds_no_argument(line):
    assert "zq7" not in anonymous_unit(["/bin/sh", "-c", line])
