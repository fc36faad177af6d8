"""Checks the symbols that a shared library exports, and looks in the files beside it for why one is missing."""

from __future__ import absolute_import, division, print_function

import os

from . import exports
from .elf import Elf, objects_in
from .errors import FleetError
from .files import expand

MYPY = False
if MYPY:
    from typing import Iterable, Iterator, List, Tuple  # noqa: F401

    from .elf import Symbol  # noqa: F401

_INGREDIENTS = ("*.a", "*.lo", "_objs/**/*.o")


def _symbol_tables(library):
    # type: (str) -> Iterator[Tuple[str, Iterable[Symbol]]]
    folder = os.path.dirname(library)
    for path in [library] + [path for pattern in _INGREDIENTS for path in expand(folder, pattern)]:
        name = os.path.basename(path)
        try:
            with open(path, "rb") as stream:
                for elf in objects_in(stream, name):
                    yield name, list(elf.symbols())
        except (EnvironmentError, FleetError):
            # A thin archive or LLVM bitcode only leaves the reason less exact.
            continue


def require_exports(path, wanted):
    # type: (str, List[str]) -> None
    try:
        with open(path, "rb") as stream:
            missing = exports.unexported(wanted, Elf(stream, path).dynamic_symbols())
    except EnvironmentError as error:
        raise FleetError("Cannot read %s: %s." % (path, error.strerror), "Check that it is among the build's targets.")
    if missing:
        name = os.path.basename(path)
        raise exports.export_failure(name, wanted, exports.reasons_for(missing, name, _symbol_tables(path)))
