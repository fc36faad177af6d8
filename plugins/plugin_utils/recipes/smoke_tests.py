"""A recipe's smoke test is a file on the controller or a command. A host gets either as a Python script."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ...module_utils.errors import FleetError

SHIPPED = Path(__file__).resolve().parents[3] / "recipes" / "smoke_tests"
_SHELL = re.compile(r"#!.*[/ ]((?:ba|da)?sh)\b(?: +(-\w+))?")
_LARGEST_SCRIPT = 1 << 20
# The result's own programs come first on PATH, so that no other copy is tested.
_RUNNER = """import os, subprocess, sys
folders = [os.path.realpath(folder) for folder in (os.path.dirname(sys.executable), "bin", "sbin")]
own = [folder for folder in folders if folder.startswith(os.getcwd())]
os.environ["PATH"] = os.pathsep.join(own + [os.environ.get("PATH", os.defpath)])
sys.exit(subprocess.call({shell!a} + ["-c", {text!a}]))
"""


def located(reference: str, folders: Sequence[Path], where: str = "") -> str:
    """A script's absolute path, or else the command as it is."""
    names = [path.stem for path in SHIPPED.glob("*.py")]
    if reference in names:
        return str(SHIPPED / f"{reference}.py")
    for path in (folder / os.path.expanduser(reference) for folder in folders if not reference.startswith("bin/")):
        if _script_at(path) is not None:
            return str(path.absolute())
    close = difflib.get_close_matches(reference, names, 1, 0.9)
    if close or re.fullmatch(r"(?!bin/)\S+\.(py|sh)", reference):
        remedy = f"Did you mean '{close[0]}'?" if close else "Give a script beside the recipe, or a command."
        raise FleetError(f"{where}'{reference}' is neither a shipped smoke test nor a file.", remedy)
    return reference


def as_script(test: str) -> str:
    """Of what `located` gave. A script is Python, unless its first line names a shell."""
    text = _script_at(Path(test)) if test.startswith("/") else None
    shell = _SHELL.match(text or "")
    if not test or (text is not None and not shell):
        return text or ""
    words = [word for word in shell.groups() if word] if shell else ["sh", "-e"]
    return _RUNNER.format(text=(text or test).encode(), shell=words)


def shell_text(test: str) -> str:
    """What a shell will run, without its comments; or "" for a Python script."""
    text = _script_at(Path(test)) if test.startswith("/") else None
    return test if text is None else re.sub(r"(?m)^\s*#.*", "", text) + "\n" if _SHELL.match(text) else ""


def _script_at(path: Path) -> str | None:
    with suppress(OSError, ValueError):
        if path.is_file() and path.stat().st_size < _LARGEST_SCRIPT and "\0" not in (text := path.read_text("utf-8")):
            return text
    return None
