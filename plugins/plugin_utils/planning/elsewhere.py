"""A board's builds in a copy of its system on a big machine, and what stands in their way. Pure."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...module_utils.copies.entries import COPIES, Folders
from ...module_utils.copies.outfit import EMULATED
from ...module_utils.errors import FleetError
from ...module_utils.sizes import format_size
from ..recipes.recipe_schema import Recipe, Variables
from ..records import Data, Problem
from ..store.versions import facts_of
from ..tools.toolchain import Facts
from . import host_checks, wording
from .builder import listed_in
from .draft import Draft, DraftBuild, Workplace, survey_for
from .finishing import work_of
from .model import Build, Copy, Elsewhere, Machine, Needs

_TOO_OLD = ("tensorflow-0.9", "tensorflow-0.11", "tensorflow-0.12", "tensorflow-1.0", "deepspeech-2018")
_SETTINGS = ("flags", "cuda_flags", "extra_flags", "environment", "configure")
_THAT_NAME_PATHS = (*_SETTINGS, "compiler", "python", "cudnn_path", "configure_command", "package_command")
_PATH = re.compile(r"(?:(?<![\w./}:*-])|(?<=-[ILB])|(?<=[\w/]:)(?!//))/[\w.+@-]+(?:/[\w.+@-]+)+")
_OF_ANY_SYSTEM = re.compile(r"/(dev|proc|sys|tmp|var/tmp)/")
_NATIVE_GPU = re.compile(r"(?i)(arch(s|itectures|_bin|_list)?|architecture)\W{1,8}(native|auto)\b")
_WITH_CROSS_TOOLS = (
    "Emulated: all but gcc's C and C++ compilers, assembler and linker, which are native cross tools. "
    "Their compiles take about 1.4 times as long as native ones, and what is emulated about 7 times."
)
_ALL_EMULATED = "Emulated: everything, since no cross compiler is known. That is about 7 times as slow as native."


def folder_for(board: Facts) -> str:
    """Below the machine's build_dir. Boards with one system share it, whichever of them is in the run."""
    distribution = board["distribution"]
    parts = [distribution["id"], distribution["version"], board["architecture"]]
    parts += [f"{name}{board[name]}" for name in ("l4t", "cuda", "cudnn") if board[name]]
    return f"{COPIES}/" + re.sub(r"[^\w.-]", "-", "-".join(map(str, filter(None, parts))), flags=re.ASCII)


def check_account(machine: Machine, survey: Facts) -> None:
    if machine.user.name == "root" or not machine.user.exists:
        who = "root" if survey["is_root"] else f"{machine.user.name}, who does not exist,"
        raise FleetError(
            f"On {machine.name} the build would run as {who} and a board's programs need an ordinary account.",
            f"Log in as one, or run `useradd --create-home edgebuild` there and set build_user=edgebuild for "
            f"{machine.name}.",
        )


def emulation_for(board: Facts, machine: Facts) -> str:
    """The architecture to emulate, if any."""
    wanted = str(board["architecture"])
    if wanted != machine["architecture"] and wanted not in EMULATED:
        cause = f"It is {machine['architecture']}, and only ARM boards can be emulated, not {wanted}."
        raise FleetError(cause, "Name a machine of the board's architecture in build_on.")
    return wanted if wanted != machine["architecture"] else ""


def survey_of_a_copy(board: Facts, machine: Facts, found: Data) -> Facts:
    """The board's programs, with the machine's user, folder and size. The board still installs."""
    folder = {**machine["folders"]["build_dir"], "path": Folders(found["folder"]).build}
    return {
        **board,
        **{name: machine[name] for name in ("machine", "user", "usable_cores")},
        "machine_memory_mb": machine["board"]["memory_mb"],
        "folders": {**board["folders"], "build_dir": folder},
        "work": found["work"],
        "acl": "unneeded",
        "of_roles": {"artifacts": survey_for(board, "artifacts")},
    }


@dataclass(frozen=True)
class Request:
    """The `draft` was planned with survey_of_a_copy()."""

    draft: Draft
    recipes: list[Recipe]
    survey: Facts
    its_survey: Facts
    machine: Machine
    variable: Variables

    @property
    def disk_mb(self) -> int:
        return sum(place.disk_mb for place in self.draft.workplaces.values())

    def questions(self) -> Data:
        """For the board's module _system_listing."""
        named = json.dumps([[recipe[key] for key in _THAT_NAME_PATHS] for recipe in self.recipes])
        named = re.sub(r"(?i)(install_prefix|\bprefix|rpath)\W+[^\s\"]+", "", named)
        uses_bazel = any(recipe["engine"] == "bazel" for recipe in self.recipes)
        bazel = str(self.variable("bazel_executable") or "") * uses_bazel
        wanted = [path for path in dict.fromkeys(_PATH.findall(f"{named} {bazel}")) if not _OF_ANY_SYSTEM.match(path)]
        wanted = [path for path in wanted if path not in listed_in("build_on_without", self.variable)]
        needed = [name for name in self.draft.packages if name not in self.draft.optional_packages]
        return {"paths": self._paths(), "wanted": wanted, "packages": needed * self.draft.apt.manage}

    def plan(self, found: Data, said: Data, used_mb: int, private: dict[str, str]) -> Elsewhere:
        """The machine has `found` things, and the board has `said` what its copy would lack."""
        name = self.machine.name
        of_the_machine = [
            *(Problem(*lack) for lack in found["lacks"]),
            *host_checks.workplace_problems(Workplace(self.its_survey, self.disk_mb), used_mb),
            *self._differences(found["page_size"], said["page_size"]),
        ]
        problems = (
            *self.draft.problems,
            *(replace(one, cause=f"On {name}: {one.cause}") for one in of_the_machine),
            *self._lacks(said),
            *(problem for recipe in self.recipes for problem in self._refusals(recipe)),
        )
        builds = tuple(self._build(one, found["folder"], used_mb) for one in self.draft.builds) if not problems else ()
        return Elsewhere(name, builds, problems, tuple(self._lines(found["folder"], said["missing"])), private)

    @property
    def _board(self) -> Facts:
        return dict(self.survey["board"])

    @property
    def _emulates(self) -> str:
        return emulation_for(self._board, self.its_survey["board"])

    @property
    def _has_cross_tools(self) -> bool:
        is_known = self._board["distribution"]["id"] in ("debian", "ubuntu") and self.draft.apt.manage
        return bool(self._emulates and is_known and self.its_survey["board"]["architecture"] == "x86_64")

    @property
    def _runs_on_another_cpu(self) -> bool:
        return not self._emulates and self._board["cpu"] != self.its_survey["board"]["cpu"]

    def _paths(self) -> list[str]:
        paths = listed_in("build_on_paths", self.variable)
        for path in paths:
            if not re.fullmatch(r"(?!/home/[^/]+$)(/[ -.0-~]+){2,}", posixpath.normpath(path)):
                cause = f"build_on_paths: '{path}' is no full path, or is a top folder or a whole home."
                raise FleetError(cause, "Name only what the build needs, such as /opt/my-sdk.")
        toolkits = [toolkit["path"] for toolkit in self._board["cuda_toolkits"]]
        return [*map(posixpath.normpath, paths), *toolkits]

    def _build(self, build: DraftBuild, folder: str, used_mb: int) -> Build:
        assert build.job
        draft, board, its_board = self.draft, self._board, self.its_survey["board"]
        facts = {**facts_of(board), **{name: its_board[name] for name in ("model", "cores", "memory_mb")}}
        facts.update(copy_of=self.variable("inventory_hostname"), machine_architecture=its_board["architecture"])
        copy = Copy(
            machine=self.machine,
            folder=folder,
            paths=tuple(self._paths()),
            packages=tuple(draft.packages) * draft.apt.manage,
            optional_packages=tuple(draft.optional_packages),
            board_python=self.survey["python"],
            emulates=self._emulates,
            has_cross_tools=self._has_cross_tools,
            is_another_x86=self._runs_on_another_cpu and board["architecture"] == "x86_64",
            toolkit=build.cuda.path if build.cuda else "",
            capability=board["compute_capability"] or build.identity.parts.get("compute_capability", ""),
            disk_mb=max(0, self.disk_mb - used_mb) if work_of(build) == "none" else 0,
            facts=facts,
        )
        job = replace(build.job, copy=copy, lease="")
        # The tasks are the board's, which needs no other user for them.
        needs = Needs(replace(self.machine.user, is_login=True), ("fetch", "copy", "deliver", "start"))
        return Build(build.references, build.identity, job, needs, None, needs, work_of(build))

    def _differences(self, page_size: int, boards_page_size: int) -> Iterator[Problem]:
        its_board = self.its_survey["board"]
        if page_size != boards_page_size:
            cause = f"Its pages have {page_size} bytes and the board's {boards_page_size}, which a build may learn."
            yield Problem(cause, "Boot it with a kernel of the board's page size, or name another machine.")
        if (memory_mb := its_board["memory_mb"] + its_board["swap_mb"]) < self.draft.memory_mb:
            cause = f"The build needs {format_size(self.draft.memory_mb)}, but RAM and swap come to"
            yield Problem(f"{cause} {format_size(memory_mb)}.", "Give it more swap, or name another machine.")
        tuned = [one.identity.name for one in self.draft.builds if "cpu" in one.identity.parts]
        if tuned and self._runs_on_another_cpu:
            cause = f"{', '.join(tuned)} is tuned to the native CPU, and would take this machine's for the board's."
            yield Problem(cause, "Name the board's CPU in place of `native`, or build on a board.")

    def _lacks(self, said: Data) -> Iterator[Problem]:
        if self._board["package_manager"] != "apt":
            yield Problem("build_on goes by dpkg's lists of files, and this host has none.", "Build on a board.")
        for path in said["left_out"]:
            cause = f"The build uses {path}, which is no system software, so the board's copy would lack it."
            yield Problem(
                cause, "Add it or its folder to build_on_paths. If no step reads it, name it in build_on_without."
            )
        for path in said["absent"]:
            yield Problem(f"build_on_paths: this host has no {path}.", "Correct it.")
        if said["objection"]:
            yield Problem(*said["objection"])
        for archive in (archive for one in self.draft.builds if one.cuda for archive in one.cuda.archives):
            cause = f"The board has no {archive['path']} with its {archive['kind']} yet, so its copy would not."
            yield Problem(cause, "Run the role cuda on the board first.")

    def _refusals(self, recipe: Recipe) -> Iterator[Problem]:
        if recipe["shipped"] in _TOO_OLD:
            yield Problem(f"{recipe['shipped']} is too old for build_on.", "Build it on a board.")
        settings = json.dumps([recipe[key] for key in _SETTINGS])
        asks = [found[0] for found in _NATIVE_GPU.finditer(settings.replace("march=", ""))]
        if recipe["cuda"] and asks:
            cause = f"{recipe['name']} asks the GPU for its architecture ({asks[0]}), and a copy has no GPU."
            yield Problem(cause, "Write {cuda_architectures} or {compute_capability} there, which give the board's.")

    def _lines(self, folder: str, missing: list[str]) -> Iterator[str]:
        its_board, free = self.its_survey["board"], format_size(self.its_survey["folders"]["build_dir"]["free_mb"])
        yield wording.host_line(self._board)
        yield wording.host_line(its_board).replace("Host", f"Built on {self.machine.name}", 1)
        disk = f"about {format_size(self.disk_mb)} and the copy, of {free} free"
        yield f"Work: there as {self.machine.user.name} in {folder}, {disk}"
        if self._emulates:
            yield _WITH_CROSS_TOOLS if self._has_cross_tools else _ALL_EMULATED
        else:
            yield "Emulated: nothing, since it has the board's architecture."
        if missing:
            yield f"Packages to add to the copy: {' '.join(missing)}"
        for build in self.draft.builds:
            yield from build.lines
