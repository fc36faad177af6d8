"""CMake with Ninja, in a build folder beside the source. `flags` are CMake's options."""

from __future__ import annotations

import re

from ...module_utils.credentials import evident_secrets
from ..planning import steps
from ..planning.key import digest
from ..planning.model import Step
from ..planning.steps import Site
from ..recipes.recipe_schema import Recipe
from ..records import Data
from ..tools.cmake_supply import USUAL_CMAKE
from .native import (
    ALL_THAT_IS_INSTALLED,
    INSTALLED,
    OWN_LIBRARIES,
    Native,
    configure_step,
    launcher_of,
    rpath_flag,
    ships_its_install,
)

_DEFINITION = re.compile(r"(?s)-D([\w.+-]+)(?::(\w+))?=(.*)")


class CMake(Native):
    defaults = {
        "configure": {},
        "configure_creates": "",
        "cmake_version": USUAL_CMAKE,
        "artifacts": ALL_THAT_IS_INSTALLED,
    }

    def forgets(self, recipe: Recipe) -> bool:
        """Other flags or other files give a fresh build folder."""
        return True

    def commands(self, recipe: Recipe, site: Site) -> dict[str, str]:
        return {**super().commands(recipe, site), "rpath": f"-rpath {OWN_LIBRARIES}\n"}

    def environment(self, recipe: Recipe, site: Site) -> dict[str, str]:
        """Many a project sets its own CMAKE_INSTALL_RPATH."""
        launchers = {f"CMAKE_{language}_COMPILER_LAUNCHER": launcher_of(site) for language in ("C", "CXX")}
        usual = super().environment(recipe, site)
        # CMake has the compiler list every header, so ccache's direct mode needs no run of the preprocessor.
        depend = {} if "CCACHE_NODIRECT" in usual else {"CCACHE_DEPEND": "1"}
        return {**usual, **launchers, **depend, "LDFLAGS": rpath_flag(site)}

    def folders(self) -> list[str]:
        return [*super().folders(), "build"]

    def root(self, site: Site) -> str:
        return f"{site.work}/build"

    def configure_steps(self, recipe: Recipe, site: Site, environment: dict[str, str] | None, tree: str) -> list[Step]:
        build, private = self.root(site), f"{site.work}/pip/private.cmake"
        usual = {"BUILD_TYPE": "Release", "INSTALL_LIBDIR": "lib", "INSTALL_RPATH": OWN_LIBRARIES.replace(":", ";")}
        flags = re.sub(r"(^|\0)-D\0", r"\1-D", "\0".join(site.flags)).split("\0") if site.flags else []
        # Anybody on the host may read a command line.
        secret = {flag: found for flag in flags if evident_secrets(flag) and (found := _DEFINITION.fullmatch(flag))}
        text = "".join(f'set({one[1]} [====[{one[3]}]====] CACHE {one[2] or "STRING"} "")\n' for one in secret.values())
        argv = ["cmake", "-G", "Ninja", "-S", site.project, "-B", build, *["-C", private] * bool(secret)]
        argv += [
            *(f"-DCMAKE_{name}={value}" for name, value in usual.items()),
            *(one for one in flags if one not in secret),
        ]
        options = {
            "kind": "cmake",
            "chdir": build,
            "creates": ["build.ninja"],
            "inputs": digest(text),
            "foundation": [site.builder.target, recipe["needed"], recipe["environment"]],
            "is_private": bool(secret),
            "must_install": ships_its_install(recipe),
            "must_use_cuda": recipe["cuda"],
            "own_flags": [
                found[1]
                for flag in recipe["extra_flags"] + recipe["flags"] * (not recipe["shipped"])
                if (found := _DEFINITION.fullmatch(flag))
            ],
            "mirrored": f"{site.work}/mirror/fetched" if site.builder.mirror else "",
        }
        configure = configure_step(recipe, site, argv, environment or site.environment, **options)
        return [*[steps.place("private-flags", "configure", texts={private: text})] * bool(secret), configure]

    def compiler_flags(self, site: Site) -> dict[str, list[str]]:
        given = {found[1]: found[3].split() for flag in site.flags if (found := _DEFINITION.fullmatch(flag))}
        names = {"c": "CMAKE_C_FLAGS", "c++": "CMAKE_CXX_FLAGS", "link": "CMAKE_EXE_LINKER_FLAGS"}
        return {use: given.get(names[use], usual) for use, usual in super().compiler_flags(site).items()}

    def graph(self, recipe: Recipe, site: Site) -> Data | None:
        return {"tool": "ninja", "folder": self.root(site), "chdir": self.root(site), "targets": recipe["targets"]}

    def compile_steps(self, recipe: Recipe, site: Site) -> list[Step]:
        argv, limit_mb = ["ninja", *recipe["targets"]], site.builder.memory_limit_mb
        options = {"inputs": [], "after": ["source", "configure"], "memory_limit_mb": limit_mb}
        return [steps.command("compile", "ninja", argv, self.root(site), site.environment, **options)]

    def install_steps(self, recipe: Recipe, site: Site) -> list[Step]:
        options = {"kind": "install", "into": INSTALLED, "inputs": [], "after": ["compile"], "ways": []}
        install = steps.command(
            "install", "cmake --install", ["cmake", "--install", "."], self.root(site), site.environment, **options
        )
        return [install] * ships_its_install(recipe)
