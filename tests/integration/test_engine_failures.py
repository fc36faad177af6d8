"""CMake, Ninja, make, pip and nvcc are made to fail. The diagnosis must have the kind, and name the culprit."""

import socket
import subprocess
import sys

import lab
import pytest
from ansible_collections.edgebuild.fleet.plugins.filter.diagnose import diagnose
from lab import toolkits

SHELL = r"""
exec 2>&1
top() { printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' "project(a $1)" "${@:2}" > CMakeLists.txt; }
# Compilers are slow to probe, and are taken on trust where that is not the subject.
configure() { top "$@"; cmake -B b -G "${GENERATOR:-Ninja}" -DCMAKE_C_COMPILER_FORCED=1; }
build() { configure C "$@" && cmake --build b; }
fetch() { configure NONE 'include(FetchContent)' "FetchContent_Declare(dep $1)" 'FetchContent_MakeAvailable(dep)'; }
recipe() { printf 'all:\n\t%s\n' "$1" > Makefile; make; }
pip() { $PYTHON -m pip --isolated --disable-pip-version-check --no-cache-dir "$@"; }
wheel() { pip wheel --no-index --no-build-isolation .; }
# A back end that only runs a command starts much sooner than setuptools.
backend() {
    printf '[build-system]\nrequires = []\nbuild-backend = "back"\nbackend-path = ["."]\n' > pyproject.toml
    printf 'import subprocess\ndef build_wheel(*a, **k):\n    %s\n' "$1" > back.py
    wheel
}
nvcc() { $CUDA/bin/nvcc -c k.cu "$@"; }
# The child of a real driver kills itself, which the driver cannot tell from the kernel's doing.
doomed() { mkdir bin; printf '#!/bin/sh\nkill -9 $$\n' > $1; chmod +x $1; }
own_nvcc="env PATH=bin:$CUDA/bin:$CUDA/nvvm/bin:$PATH nvcc -noprof -ldir $CUDA/nvvm/libdevice -I$CUDA/include -c k.cu"
action() { printf 'rule r\n command = %s\nbuild k.cu.o: r\n' "$1" > build.ninja; ninja; }
echo 'int main() { return 0; }' > a.c
touch k.cu
"""
# (script, what the evidence must name)
FAILURES = {
    "compiler_missing": [
        ("top CXX; CXX=g++-99 cmake -B b", "g++-99"),
        ("top C; cmake -B b -DCMAKE_C_COMPILER=/opt/gcc-99", "/opt/gcc-99"),
        ("make a CC=aarch64-none-gcc-99", "aarch64-none-gcc-99"),
        ("nvcc -ccbin /opt/g++-99", "/opt/g++-99"),
    ],
    "program_missing": [
        ("configure NONE 'find_program(GENERATOR protoc-99 REQUIRED)'", "protoc-99"),
        ("build 'add_custom_target(a ALL swig-99)'", "swig-99"),
        ("recipe 'bison-99 a.y'", "bison-99"),
        ("top NONE; PATH=/nowhere $(which cmake) -B b -G Ninja", "Ninja"),
        ("""backend 'subprocess.call(["cargo-99"])'""", "cargo-99"),
    ],
    "system_library_missing": [
        ("configure NONE 'find_package(Absent REQUIRED)'", "Absent"),
        ("configure NONE 'find_package(GIF 99 REQUIRED)'", "GIF"),
        ("configure NONE 'find_package(PkgConfig)' 'pkg_check_modules(A REQUIRED absent-1.0)'", "absent-1.0"),
        ("configure C 'find_library(A absent REQUIRED)'", "absent"),
        ("build 'find_library(ABSENT absent)' 'add_executable(a a.c)' 'target_link_libraries(a ${ABSENT})'", "ABSENT"),
        ("build 'add_executable(a a.c)' 'target_link_libraries(a absent)'", "-labsent"),
        ("recipe 'pkg-config --cflags absent'", "absent"),
        ("echo '#include <absent/api.h>' > a.c; make a", "absent/api.h"),
        (
            "echo 'AC_INIT(a, 1) PKG_CHECK_MODULES(A, absent)' > configure.ac; aclocal; autoconf; ./configure",
            "absent",
        ),
    ],
    "python_headers_missing": [("echo '#include <Python.h>' > a.c; build 'add_library(a a.c)'", "Python.h")],
    "python_module_missing": [("backend 'import absent'", "absent")],
    "python_package_unavailable": [("pip download --no-index absent==9", "absent==9")],
    "cmake_too_old": [
        ("echo 'cmake_minimum_required(VERSION 99.1)' > CMakeLists.txt; cmake -B b", "99.1"),
        ("configure NONE 'cmake_policy(SET CMP9999 NEW)'", "CMP9999"),
    ],
    "download_failed": [
        # CMake would retry a refused connection for 85 seconds.
        ('fetch "URL absent://host/dep.tgz"', "dep.tgz"),
        ('fetch "GIT_REPOSITORY $CLOSED/dep.git"', "dep.git"),
        ("pip download --retries 1 --index-url $CLOSED absent", "absent"),
        (
            "git init -q; git config -f .gitmodules submodule.dep.path dep; "
            "git config -f .gitmodules submodule.dep.url $CLOSED/dep.git; "
            f"git update-index --add --cacheinfo 160000,{'1' * 40},dep; git submodule update --init",
            "dep.git",
        ),
    ],
    "checksum_mismatch": [
        (f'touch dep.tgz; fetch "URL $PWD/dep.tgz URL_HASH MD5={"1" * 32}"', "dep.tgz"),
        (f'configure NONE "file(DOWNLOAD file://$PWD/a.c $PWD/dep.tgz EXPECTED_MD5 {"1" * 32})"', "dep.tgz"),
        (
            f"touch dep-1-py3-none-any.whl; echo './dep-1-py3-none-any.whl --hash=sha256:{'1' * 64}' > pins; "
            "pip download --no-index -d d -r pins",
            "dep",
        ),
    ],
    "source_file_missing": [
        ("mkdir dep; configure NONE 'add_subdirectory(dep)'", "/dep"),
        ("build 'add_executable(a gone.c)'", "gone.c"),
        ("echo 'all: gone.c' > Makefile; make", "gone.c"),
        ("printf 'rule r\\n command = true\\nbuild a: r gone.c\\n' > build.ninja; ninja", "gone.c"),
    ],
    "toolchain_too_old": [
        ("make a CFLAGS=-std=c99x9", "-std=c99x9"),
        (
            "build 'add_executable(a a.c)' 'set(CMAKE_C_COMPILE_FEATURES c_std_90)' "
            "'target_compile_features(a PRIVATE c_std_11)'",
            "c_std_11",
        ),
    ],
    "gcc_too_new_for_cuda": [("nvcc -Xcompiler -U__GNUC__,-D__GNUC__=99", "unsupported GNU version")],
    "compiler_too_new": [("echo 'static int idle;' >> a.c; make a CFLAGS='-Wall -Werror'", "idle")],
    "flag_unknown": [
        ("top C; cmake -B b -DCMAKE_C_FLAGS=-fabsent", "-fabsent"),
        ("make --absent", "--absent"),
        ("nvcc --absent", "--absent"),
    ],
    "cuda_too_old": [("nvcc -std=c++26", "c++26")],
    "cuda_not_found": [
        ("top CUDA; cmake -B b -DCMAKE_CUDA_COMPILER=/opt/nvcc", "CUDA"),
        ("recipe '/opt/absent/nvcc -c k.cu'", "nvcc"),
    ],
    "unsupported_gpu_arch": [
        ('action "$CUDA/bin/nvcc -arch=compute_32 -c k.cu"', "compute_32"),
    ],
    "compiler_oom": [
        ("doomed bin/cc1plus; make a.o CC=g++ CFLAGS=-Bbin", "cc1plus"),
        ('doomed bin/cicc; action "$own_nvcc"', "k.cu.o"),
        (r"""doomed bin/ptxas; printf 'k.cu.o:\n\t%s' "$own_nvcc" > Makefile; make""", "k.cu.o"),
    ],
    "linker_oom": [("doomed bin/ld; make a LDFLAGS=-Bbin", "ld terminated")],
    "unknown_target": [
        ("configure NONE; cmake --build b --target absent", "absent"),
        ("touch Makefile; make absent", "absent"),
    ],
    "no_project_file": [
        ("cmake -B b", "CMakeLists.txt"),
        ("make", "no makefile"),
        ("wheel", "setup.py"),
    ],
    "no_install_rule": [
        ("configure NONE; ninja -C b install", "install"),
        ("touch Makefile; make install", "install"),
    ],
    "configure_failed": [
        ("""configure NONE 'find_package(Absent)' 'message(FATAL_ERROR "Choose one back end")'""", "one back end"),
        ("echo '$(error Choose one back end)' > Makefile; make", "one back end"),
    ],
    "source_compile_error": [
        ("echo 'int a = absent;' > a.c; build 'find_package(Absent)' 'add_library(a a.c)'", "absent"),
        ("echo 'int a = absent;' > k.cu; nvcc", "absent"),
        ("""echo 'int a = absent;' > a.c; backend 'subprocess.check_call(["make", "a"])'""", "absent"),
    ],
    "undefined_symbol_link": [
        ("echo 'int f(); int main() { f(); }' > a.c; GENERATOR='Unix Makefiles' build 'add_executable(a a.c)'", "`f'"),
    ],
    "link_failed": [("echo 'int twice = 1;' > b.c; recipe 'cc a.c b.c b.c'", "twice")],
    "disk_full": [
        ("recipe 'cc -S a.c -o /dev/full'", "No space left"),
    ],
}


@pytest.fixture(scope="module")
def tools():
    lab.require("autoconf", "automake", "cmake", "g++", "git", "make", "ninja-build", "pkg-config")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield {
            "PATH": "/usr/bin:/bin",
            "LC_ALL": "C.UTF-8",
            "CUDA": str(toolkits.toolkit(toolkits.OLD)),
            "PYTHON": sys.executable,
            "CLOSED": f"http://127.0.0.1:{closed.getsockname()[1]}",
        }


@pytest.mark.parametrize(("kind", "script", "culprit"), [(kind, *one) for kind in FAILURES for one in FAILURES[kind]])
def test_the_diagnosis_names_the_culprit(tmp_path, tools, kind, script, culprit):
    done = subprocess.run(["bash", "-c", SHELL + script], cwd=tmp_path, env=tools, stdout=subprocess.PIPE, text=True)
    diagnosis = diagnose(done.stdout)
    assert done.returncode, done.stdout
    assert diagnosis["kind"] == kind, done.stdout
    assert culprit in "\n".join(diagnosis["evidence"]), done.stdout
    assert not any(word in diagnosis["remedy"].lower() for word in ("bazel", "tensorflow"))
