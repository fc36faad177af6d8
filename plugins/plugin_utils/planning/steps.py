"""The kinds of step that every engine and project uses. Pure."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from ...module_utils.survey import build_programs
from ..records import Data
from .key import digest, pin_of
from .model import File, Step

SYSTEM_PATH = build_programs.SYSTEM_PATH
_PROVIDE = Path(__file__).resolve().parents[3] / "roles/virtualenv/files/provide.py"


@dataclass(frozen=True)
class Builder:
    """Where and with what a host builds. None of it is in the key."""

    build_dir: str
    memory_limit_mb: int | None = None
    # remote_cache and remote_executor.
    services: dict[str, str] = field(default_factory=dict)
    # The lock file's versions of Python packages.
    pins: tuple[str, ...] = ()
    # On the controller: the folder with this build's share of a mirror, and the file for its memory profile.
    mirror: str = ""
    mirror_key: str = ""
    profile: str = ""
    toolchain: str = ""
    target: str = ""
    store: str = ""
    # The needed recipes whose results the store lacks so far.
    unbuilt: tuple[str, ...] = ()
    # The big machine, where the build runs in a copy of the board, what that has besides, and what it may lack.
    machine: str = ""
    paths: tuple[str, ...] = ()
    unneeded: tuple[str, ...] = ()


@dataclass(frozen=True)
class Tools:
    """What an engine needs on a builder, and the steps that provide it."""

    steps: tuple[Step, ...] = ()
    files: tuple[File, ...] = ()
    program: str = ""
    startup_flags: tuple[str, ...] = ()
    environment: dict[str, str] = field(default_factory=dict)
    # Folders for the front of PATH.
    path: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    # Those that only save time, and are done without where root cannot be had.
    optional_packages: tuple[str, ...] = ()
    disk_mb: int = 0
    memory_mb: int = 0
    line: str = ""
    neighbours: tuple[str, ...] = ()
    keepsakes: dict[str, str] = field(default_factory=dict)
    facts: Data = field(default_factory=dict)

    def __add__(self, other: Tools) -> Tools:
        ours, theirs = vars(self), vars(other)
        both = {
            name: ours[name] | theirs[name] if isinstance(ours[name], dict) else ours[name] + theirs[name]
            for name in ours
        }
        return Tools(**{**both, "line": ", ".join(filter(None, [self.line, other.line]))})


@dataclass(frozen=True)
class Site:
    """One recipe's folders and settings on a builder, as its steps use them."""

    name: str
    builder: Builder
    tools: Tools
    virtualenv: str
    # The Python that scripts get, which is the virtual environment's if there is one.
    interpreter: str
    environment: dict[str, str]
    flags: list[str]
    subfolder: str = ""
    # What a recipe may write in braces.
    words: dict[str, str] = field(default_factory=dict)

    @property
    def work(self) -> str:
        return f"{self.builder.build_dir}/work/{self.name}"

    @property
    def source(self) -> str:
        return f"{self.work}/source"

    @property
    def project(self) -> str:
        return posixpath.normpath(f"{self.source}/{self.subfolder}")

    def filled(self, texts: Iterable[str]) -> list[str]:
        return [re.sub(r"(?<!\$)\{(\w+)\}", lambda word: self.words.get(word[1], word[0]), text) for text in texts]

    def state_dir(self, step: str) -> str:
        return f"{self.builder.build_dir}/runs/{self.name}-{step}"


def step(kind: str, name: str, label: str, **options: Any) -> Step:
    """`label` is for the progress line and for messages. `files` names what the controller must deliver for it."""
    return {"kind": kind, "name": name, "label": label, "files": [], **options}


def command(name: str, label: str, argv: list[str], chdir: str, environment: Data, **options: Any) -> Step:
    """With `creates` or `inputs`, it is skipped while those and the steps that it comes `after` are unchanged."""
    defaults: Data = {"creates": [], "inputs": None, "after": [], "own_job": ""}
    return {**step("command", name, label, argv=argv, chdir=chdir, environment=environment), **defaults, **options}


def place(name: str, label: str, **options: Any) -> Step:
    given = {"claims": [], "texts": {}, "copies": {}, "links": {}, **options}
    return step("place", name, label, files=list(given["copies"].values()), **given)


def tree_id(source: Data, *inputs: object) -> str:
    return digest([source.get("sha256") or pin_of(source), *inputs])


def tree(name: str, file: str, dest: str, identifier: str, fixups: list[Data], **options: Any) -> Step:
    given = {"members": [], "spoilt_by": "", **options}
    return step("source", name, "unpacking", files=[file], dest=dest, id=identifier, fixups=fixups, **given)


def pip_command(python: str, folder: str, packages: Sequence[str], offline: bool = False, wheelhouse: str = "") -> Data:
    """Installs into a virtual environment, or only has its pip fill the `wheelhouse` beside it."""
    parent, dummy, name = folder.rpartition("/")
    return {
        "label": "pip wheel" if wheelhouse else "pip",
        "argv": [python, "-c", _provide_script(), name],
        "chdir": parent,
        "environment": {
            "EDGEBUILD_PACKAGES": "\n".join(packages),
            "EDGEBUILD_OFFLINE": "yes" if offline else "",
            "EDGEBUILD_WHEELHOUSE": wheelhouse,
        },
        "creates": [f"{name}/installed.txt", *[f"{wheelhouse}/pip-*.whl"] * bool(wheelhouse)],
        "inputs": [],
    }


@cache
def _provide_script() -> str:
    return _PROVIDE.read_text(encoding="utf-8").rstrip()
