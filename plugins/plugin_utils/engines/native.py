"""What CMake, make and pip have in common: the system's compilers, ccache in front of them, and CUDA's variables."""

from __future__ import annotations

import posixpath
import shlex

from ...module_utils.credentials import evident_secrets
from ...module_utils.cuda.record import LINK
from .. import values
from ..planning import steps
from ..planning.model import Step
from ..planning.steps import Site, Tools
from ..recipes.recipe_schema import Recipe, Variables
from ..tools import ccache_supply
from ..tools.cmake_supply import USUAL_CMAKE, cmake_tools
from ..tools.toolchain import Facts, cxx_beside
from .engine import Engine

# The folder in which a project's own install step, or pip, leaves the result.
INSTALLED = "edgebuild-installed"
ALL_THAT_IS_INSTALLED = [{"files": f"{INSTALLED}/**", "into": ""}]
# As seen from bin, from lib, and from a folder such as libexec/NAME.
OWN_LIBRARIES = "$ORIGIN/../lib:$ORIGIN:$ORIGIN/../../lib"


class Native(Engine):
    disk_mb, memory_mb = 1024, 1024
    writes_into_the_tree = True

    def tools(self, recipe: Recipe, board: Facts, survey: Facts, variable: Variables) -> Tools:
        work = f"{survey['folders']['build_dir']['path']}/work/{recipe['name']}"
        is_shared = recipe["ccache"] and bool(variable("build_cache_host") or variable("build_cache_url"))
        builds_ccache = is_shared and ccache_supply.must_be_built(board, survey)
        has_compiler = "g++" in survey["commands"] or "gcc" in recipe["packages"] or recipe["compiler"]
        tools = Tools(packages=("g++",) * (board["package_manager"] == "apt" and not has_compiler))
        if values.flag(variable("build_together") or False, "build_together"):
            tools += Tools(optional_packages=("distcc",) * (board["package_manager"] == "apt"), line="distcc")
        if recipe["cmake_version"] or builds_ccache:
            tools += cmake_tools(recipe["cmake_version"] or USUAL_CMAKE, board, survey, work)
        if builds_ccache:
            return tools + ccache_supply.built(board, work, tools)
        is_wanted = is_shared or (recipe["ccache"] and self.forgets(recipe))
        return tools + ccache_supply.packaged(board, survey) if is_wanted else tools

    def forgets(self, recipe: Recipe) -> bool:
        """Whether compiles would often be repeated without a cache on the builder."""
        return _moves(recipe)

    def commands(self, recipe: Recipe, site: Site) -> dict[str, str]:
        """A Makefile may name its compiler, so each usual name leads through ccache."""
        start = f"#!/bin/sh\nPATH=${{PATH#*/bin/compilers:}} exec {shlex.quote(launcher_of(site))}"
        scripts = {
            f"compilers/{name}": f'{start} {shlex.quote(real)} "$@"\n' for name, real in self._wrapped(recipe).items()
        }
        return {**scripts, posixpath.basename(launcher_of(site)): ccache_supply.launcher_script(site.work)}

    def environment(self, recipe: Recipe, site: Site) -> dict[str, str]:
        wrapped, compiler, needs = self._wrapped(recipe), recipe["compiler"], f"{site.work}/needs"
        folders = [f"{site.work}/bin/compilers"] * bool(wrapped) + [site.environment["PATH"]]
        found = {"CC": compiler, "CXX": cxx_beside(compiler)} if compiler else {}
        found = {name: posixpath.basename(path) if wrapped else path for name, path in found.items()}
        if recipe["cuda"]:
            folders.insert(-1, f"{LINK}/bin")
            found.update(CUDA_HOME=LINK, CUDACXX=f"{LINK}/bin/nvcc", CUDAARCHS=site.words["cuda_architectures"])
            found.update(CMAKE_CUDA_COMPILER_LAUNCHER=launcher_of(site))
            found.update({"CUDAHOSTCXX": cxx_beside(compiler)} if compiler else {})
        if recipe["needs"]:
            folders.insert(-1, f"{needs}/bin")
            found.update(CMAKE_PREFIX_PATH=needs, PKG_CONFIG_PATH=f"{needs}/lib/pkgconfig", CPATH=f"{needs}/include")
            found.update(LIBRARY_PATH=f"{needs}/lib", LD_LIBRARY_PATH=f"{needs}/lib")
        if not recipe["shipped"] or _moves(recipe):
            # The direct mode goes by the headers of an earlier compile, and misses a new one that hides one of those.
            found.update(CCACHE_NODIRECT="1")
        return {**found, "PATH": ":".join(folders)}

    def folders(self) -> list[str]:
        return ["ccache"]

    def before_configure(self, recipe: Recipe, site: Site) -> list[Step]:
        options = {"work": site.work, "is_allowed": recipe["ccache"], "is_local": self.forgets(recipe)}
        options.update(services=site.builder.services, toolchain=site.builder.toolchain)
        # An object may hold what its compiler was given.
        settings = [*site.flags, *map("=".join, recipe["environment"].items())]
        options.update(may_upload=not any(map(evident_secrets, settings)))
        return [steps.step("ccache", "supply-cache", "checking", **options)]

    def root(self, site: Site) -> str:
        return site.project

    def _wrapped(self, recipe: Recipe) -> dict[str, str]:
        own = [recipe["compiler"], cxx_beside(recipe["compiler"])] if recipe["compiler"] else []
        names = {posixpath.basename(path): path for path in ("cc", "c++", "gcc", "g++", *own)}
        return names if recipe["ccache"] and self.builds_in_the_tree else {}


def _moves(recipe: Recipe) -> bool:
    return bool({"folder", "ref"}.intersection(recipe["source"] or ()))


def launcher_of(site: Site) -> str:
    return f"{site.work}/bin/maybe-ccache"


def rpath_flag(site: Site) -> str:
    """For an engine whose `commands` have the file `rpath`. In a file for the linker, nothing expands $ORIGIN."""
    return f"-Wl,@{site.work}/bin/rpath"


def ships_its_install(recipe: Recipe) -> bool:
    return any(artifact["files"].split("/")[0] == INSTALLED for artifact in recipe["artifacts"])


def configure_step(recipe: Recipe, site: Site, argv: list[str], environment: dict[str, str], **options: object) -> Step:
    given = {"inputs": [], "after": ["source", "virtualenv"], "proof": recipe["cuda_proof"] * recipe["cuda"]}
    given.update(
        memory_limit_mb=site.builder.memory_limit_mb,
        creates=[recipe["configure_creates"]] * bool(recipe["configure_creates"]),
    )
    return {**steps.command("configure", "configure", argv, site.project, environment, **given), **options}
