"""The two steps with which a job tries first what could fail late, and the estimate for the plan. Pure."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from ...module_utils.cuda.record import LINK
from ...module_utils.governor.policy import usable_mb
from ...module_utils.governor.profile import Profile
from ...module_utils.governor.sampler import reserve_mb
from ...module_utils.rehearsal import estimate
from ..engines.native import INSTALLED, ships_its_install
from ..engines.registry import engine_of
from ..recipes import smoke_tests
from ..recipes.recipe_schema import Recipe, makes_wheel, uses_cudnn
from ..records import Data, to_data
from ..tools.toolchain import Facts, cxx_beside
from . import steps
from .model import Install, Step
from .steps import Site
from .wants import Want, wants_of, wants_of_script

# A definition may hold a secret, and a path may be the tree's.
_FOR_A_SMALL_PROGRAM = re.compile(r"-(?!D|Werror|Wl,|nostd|shared|include|X|x$|mllvm|[lLI]$)[^/]*|-[LB]/.*")
# What the rest of the system takes of a board's memory.
_SYSTEM_MB = 250


@dataclass(frozen=True)
class Rehearsal:
    recipe: Recipe
    site: Site
    board: Facts
    # How the builder itself will test the result, if it does.
    install: Install | None
    # Whether the job ends with it.
    is_all: bool

    def toolchain(self) -> Step:
        recipe, site = self.recipe, self.site
        given = {**site.environment, **dict(flag.split("=", 1) for flag in site.flags if re.match("(CC|CXX)=", flag))}
        cc, flags = given.get("CC", "cc"), engine_of(recipe).compiler_flags(site)
        compilers = [
            {"language": language, "argv": program.split(), "flags": list(filter(_FOR_A_SMALL_PROGRAM.fullmatch, own))}
            for language, program in (("C", cc), ("C++", given.get("CXX") or cxx_beside(cc)))
            for own in [flags[language.lower()] + flags["link"]]
        ]
        cuda = self._cuda() if recipe["cuda"] else None
        return self._step("toolchain", compilers=compilers, cuda=cuda, is_aside=True)

    def rest(self, prepared: list[Step], lacks: str) -> Step:
        """After the `prepared` steps. `lacks` names a needed result without which the project is not configured."""
        recipe, site, engine = self.recipe, self.site, engine_of(self.recipe)
        trees = {step["dest"]: step["fixups"] for step in prepared if step["kind"] == "source"}
        options: Data = {
            "prepared": _prepared_words({step["name"] for step in prepared}, bool(recipe["fixups"])),
            "why_not_configured": lacks and f"it needs {lacks}, which is yet to be built",
            "graph": engine.graph(recipe, site),
            "fixups": {**trees, **engine.fetched_fixups(recipe, site)},
            "compiler": site.environment.get("CC", "gcc"),
            "is_remote": "remote_executor" in site.builder.services,
            "uses_cuda": recipe["cuda"],
            "work": site.work,
            "tree": site.source,
            "root": engine.root(site),
            "checks_stand_on": ["source", "speech", "virtualenv"],
            "later": [] if lacks else [*self._packaging(), *self._smoke_test()],
            "artifacts": [artifact["files"] for artifact in recipe["artifacts"]],
            "generated": recipe["generated"],
            "installed": INSTALLED * ships_its_install(recipe),
            "is_packaged": bool(recipe["package_command"] or recipe["speech"] or recipe["engine"] == "pip"),
        }
        return self._step("rehearse", memory_limit_mb=site.builder.memory_limit_mb, **options)

    def _step(self, kind: str, **options: object) -> Step:
        given = {"environment": self.site.environment, "is_all": self.is_all, "rehearses": True, "stands_on": []}
        return steps.step(kind, kind, "rehearsal", **given, **options)

    def _cuda(self) -> Data:
        recipe, words, install = self.recipe, self.site.words, self.install
        own, cudnn = self.board["compute_capability"], words["cudnn_path"]
        runtime = install.cuda if install else {}
        reasons = {
            "the build does not run on the board": bool(self.site.builder.machine),
            "this host has no GPU": not own,
            "it is for another GPU than this host's": own not in words["compute_capability"].split(";"),
            "the result will run with another toolkit": runtime.get("compiled_with") != runtime.get("run_with"),
        }
        return {
            "nvcc": f"{LINK}/bin/nvcc",
            "compiler": recipe["compiler"] and cxx_beside(recipe["compiler"]),
            "capability": words["compute_capability"].replace(";", ", "),
            "architectures": words["cuda_architectures"].split(";"),
            "cudnn_folders": [f"{cudnn}/{name}" for name in ("include", "lib", "lib64", "")] * uses_cudnn(recipe),
            "why_not_run": next((reason for reason, holds in reasons.items() if holds), ""),
            "is_tested": bool(install and "EDGEBUILD_EXPECT_GPU" in install.smoke_test),
        }

    def _packaging(self) -> list[Data]:
        site, argv = self.site, self.site.filled(self.recipe["package_command"])
        wants = wants_of(argv) if argv else []
        # The build may put a program into a folder that the recipe has added.
        wants = [replace(want, is_sure=want.is_sure and "PATH" not in self.recipe["environment"]) for want in wants]
        options = {"folder": engine_of(self.recipe).root(site), "wheels": "", "is_a_test": False}
        return [{"who": "Packaging", "wants": to_data(wants), **options}] * bool(wants)

    def _smoke_test(self) -> list[Data]:
        recipe, install = self.recipe, self.install
        if not (install and install.smoke_test):
            return []
        is_wheel = makes_wheel(recipe)
        if command := smoke_tests.shell_text(recipe["smoke_test"]):
            wants = wants_of_script(command, stops_at_errors=command == recipe["smoke_test"])
            # Any other Python may get its modules from the result.
            of_a_wheel = [replace(one, python=self.site.interpreter) for one in wants if one.text and is_wheel]
            wants = [want for want in wants if want.kind == "program"] + of_a_wheel
        else:
            wants = [Want("python", python=self.site.interpreter * is_wheel, text=install.smoke_test)]
        # Packages come later, and what packaging or an archive holds is not known.
        is_open = is_wheel or install.packages or recipe["package_command"] or recipe["speech"] or recipe["needed"]
        # A copy lacks some of the board's programs.
        is_open = is_open or self.site.builder.machine
        is_open = is_open or any(re.search(r"PATH$", name) for name in install.environment)
        is_open = is_open or any(re.search(r"\.(tar\b.*|tgz|zip)$", one["files"]) for one in recipe["artifacts"])
        wants = [replace(want, is_sure=want.is_sure and not is_open) for want in wants]
        options = {"folder": "", "wheels": f"{self.site.work}/mirror" * is_wheel, "is_a_test": True}
        return [{"who": "The smoke test", "wants": to_data(wants), **options}] * bool(wants)


def estimate_line(profile: Profile, board: Facts, recipe: Recipe, limit_mb: int | None) -> str:
    """Or "", where the profile tells too little."""
    spare_mb = board["memory_mb"] - reserve_mb(board["memory_mb"]) - _SYSTEM_MB
    budget_mb = min(usable_mb(limit_mb), spare_mb) if limit_mb else spare_mb
    return estimate.words(profile, board["cores"], budget_mb - engine_of(recipe).own_memory_mb(budget_mb, profile))


def _prepared_words(names: set[str], has_fixups: bool) -> str:
    done = {
        "The source is unpacked": True,
        "the fix-ups fit": has_fixups,
        "pip has installed the build's packages": "virtualenv" in names,
        "configure has passed": "configure" in names,
    }
    *some, last = (words for words, holds in done.items() if holds)
    return f"{', '.join(some)}{' and ' * bool(some)}{last}."
