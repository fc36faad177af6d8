"""The cache host, the mirror and CUDA, under CMake, make and pip."""

import socket

import lab
import pytest
from lab import cuda_full, debian
from lab.cache import call
from support import projects, terminal

KERNEL = {
    "k.cu": "__global__ void k(int *x) { *x = 1; }\nint main() { k<<<1, 1>>>(0); }\n",
    "main.c": "int main(void) {}\n",
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.18)
project(app C)
if(WITH_CUDA)
  enable_language(CUDA)
  add_executable(app k.cu)
else()
  add_executable(app main.c)
endif()
install(TARGETS app)
""",
}


@pytest.mark.parametrize("suite", ["bookworm", pytest.param("bullseye", marks=pytest.mark.slow)])
def test_a_second_builder_takes_its_compiles_from_the_cache_host(tmp_path, suite):
    """Debian 11's ccache cannot use one, so there a newer one is compiled."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        serving = {"build_cache_port": probe.getsockname()[1], "build_cache_listen": "127.0.0.1"}
    recipes = [
        str(projects.recipe(tmp_path, name, name, getattr(projects, name.upper()))) for name in ("cmake", "make")
    ]
    variables = {"build_cache_host": "cache"}
    if suite == "bullseye":
        files = lab.cached("debian-source-ccache", lambda folder: debian.download(folder, "trixie", ["ccache"]))
        call("cp", files / "ccache_4.11.2.orig.tar.xz", tmp_path / "ccache-4.11.2.tar.xz")
        recipes, variables = recipes[:1], {**variables, "build_mirror": tmp_path}
    packages = ["g++", "make", "ccache", *["python3-dev", "python3-venv"] * (suite == "bookworm")]
    specs = [lab.Spec(name, suite=suite, packages=packages, vars={"build_recipe": recipes}) for name in ("one", "two")]
    with lab.hosts(lab.Spec("cache", packages=["nginx-light", "cron"], sudo="none", vars=serving), *specs) as hosts:
        cache, *builders = hosts
        for builder in builders:
            builder.run(projects.COUNT_COMPILES, root=True)
            terminal.run("build", [cache, builder], build_store=tmp_path / builder.name, **variables)
            assert builder.run(".local/opt/cmake/current/bin/app").stdout == "one\n"
            password = (tmp_path / builder.name / "cache-password").read_text().strip()
            assert builder.run(f"grep -rl {password} edgebuild", check=False).stdout == ""
        assert [projects.compiled(builder) for builder in builders] == [{"word.c", "other.c", "main.c"}, set()]


@pytest.mark.slow
def test_a_host_without_a_network_builds_from_the_mirror(tmp_path):
    lists = projects.CMAKE["CMakeLists.txt"].replace("option(", "include(outside.cmake)\noption(")
    outside = """include(FetchContent)
FetchContent_Declare(header URL file:///tmp/header.tar)
FetchContent_MakeAvailable(header)
include_directories(${header_SOURCE_DIR})
"""
    files = {**projects.CMAKE, "CMakeLists.txt": lists, "outside.cmake": outside, "word.h": "#include <far.h>\n"}
    setup = projects.PIP["setup.py"].replace("py_modules", 'install_requires=["six"], py_modules')
    recipes = [
        projects.recipe(tmp_path, "fetching", "cmake", files),
        projects.recipe(tmp_path, "wheel", "pip", {**projects.PIP, "setup.py": setup}),
    ]
    with lab.hosts(lab.Spec("online"), lab.Spec("offline", offline=True)) as (online, offline):
        online.run("""echo '#define WORD "far"' > far.h && tar -cf /tmp/header.tar far.h""")
        terminal.run("mirror", [online], build_recipe=recipes, build_mirror=tmp_path / "mirror")
        terminal.run("build", [offline], build_recipe=recipes, build_mirror=tmp_path / "mirror")
        assert offline.run(".local/opt/fetching/current/bin/app").stdout == "far\n"
        assert (
            offline.run(".local/opt/wheel/current/venv/bin/python -c 'import six, word; print(word.word)'").stdout
            == "one\n"
        )


@pytest.mark.slow
def test_a_cuda_build_without_cuda_fails_at_configure_and_one_with_it_is_for_the_gpu(tmp_path):
    gpu = {"cuda": "auto", "compute_capability": "8.7"}
    with lab.hosts(lab.Spec("board", packages=["g++"], binds=[cuda_full.bind()])) as (host,):
        host.run(cuda_full.SET_UP, root=True)
        for keys in ({}, {"flags": "-DWITH_CUDA=ON", "cuda_proof": ["Using cuBLAS"]}):
            recipe = projects.recipe(tmp_path, "app", "cmake", KERNEL, **gpu, **keys)
            assert "was configured without CUDA" in terminal.run("build", [host], expect=2, build_recipe=recipe)
            assert host.run("find edgebuild/work/app/build/CMakeFiles/app.dir -name '*.o'").stdout == ""
        recipe = projects.recipe(tmp_path, "app", "cmake", KERNEL, **gpu, cuda_flags="-DWITH_CUDA=ON")
        terminal.run("build", [host], build_recipe=recipe)
        assert ".sm_87." in host.run("/usr/local/cuda/bin/cuobjdump -lelf .local/opt/app/current/bin/app").stdout
