"""How a builder gets ccache: as a package, or from its source where that package cannot reach a cache host. Pure."""

from __future__ import annotations

import shlex

from ...module_utils.errors import FleetError
from ..downloads.sources import parse_source
from ..pins import pins
from ..planning import steps
from ..planning.model import File
from ..planning.steps import SYSTEM_PATH, Tools
from ..values import in_range
from .toolchain import Facts, choose_compiler, compiler_packages, cxx_beside

_SPEAKS_HTTP = ">=4.4"
# From Ubuntu 22.04 and Debian 12 on, the package does.
_GLIBC_OF_SUCH_A_SYSTEM = ">=2.35"
_LEFT_OUT = ("ENABLE_TESTING", "ENABLE_DOCUMENTATION", "REDIS_STORAGE_BACKEND")


def must_be_built(board: Facts, survey: Facts) -> bool:
    """In order to use a cache host."""
    own = survey.get("programs", {}).get("ccache")
    return not (in_range(own, _SPEAKS_HTTP) if own else in_range(board["glibc"] or "", _GLIBC_OF_SUCH_A_SYSTEM))


def packaged(board: Facts, survey: Facts) -> Tools:
    is_needed = board["package_manager"] == "apt" and "ccache" not in survey.get("programs", {})
    return Tools(optional_packages=("ccache",) * is_needed, line="ccache")


def built(board: Facts, work: str, cmake: Tools) -> Tools:
    """Where this fails, the build goes on without the cache."""
    try:
        compiler = choose_compiler(board, "", ">=8", None)
    except FleetError:
        return Tools(line="no cache, since ccache needs gcc 8")
    release = pins("build_programs")["ccache"]
    source = parse_source({"url": release["url"], "sha256": release["sha256"]}).as_options()
    environment = {"PATH": ":".join([*cmake.path, SYSTEM_PATH])}
    environment.update({"CC": compiler, "CXX": cxx_beside(compiler)} if compiler else {})
    options = [f"-D{name}=OFF" for name in _LEFT_OUT] + ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CXX_FLAGS_RELEASE=-O1"]
    script = f"cmake -G Ninja -B build {shlex.join(options)} && ninja -C build"
    build = {"creates": ["build/ccache"], "after": ["supply-ccache"], "goes_on_without": "the cache"}
    packages = ("xz-utils", "libzstd-dev", "libxxhash-dev", *compiler_packages(board, compiler))
    return Tools(
        steps=(
            steps.tree("supply-ccache", source["name"], _folder(work), source["sha256"], []),
            steps.command(
                "supply-ccache-build", "building ccache", ["sh", "-c", script], _folder(work), environment, **build
            ),
        ),
        files=(File(source["name"], source),),
        optional_packages=packages if board["package_manager"] == "apt" else (),
        line=f"ccache {release['version']} (compiled first, since this system's cannot use a cache host)",
    )


def launcher_script(work: str) -> str:
    """It stands in every compile's command, so that turning the cache on or off makes nothing out of date."""
    places = shlex.join([f"{_folder(work)}/build/ccache", "/usr/local/bin/ccache", "/usr/bin/ccache"])
    lines = [
        f'[ -n "$CCACHE_DISABLE" ] || for program in {places}; do',
        '    [ -x "$program" ] && exec "$program" "$@"',
    ]
    return "\n".join(["#!/bin/sh", *lines, "done", 'exec $CCACHE_PREFIX "$@"\n'])


def _folder(work: str) -> str:
    return f"{work}/ccache-{pins('build_programs')['ccache']['version']}"
