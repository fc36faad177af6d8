"""The folder `deps` of a tfjs-node install, which holds its libtensorflow.

Only folders are renamed. The libraries in them are read-only, and may be hard links into a store that projects share.
"""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import json
import os
import re
import shutil

from .. import records
from ..errors import FleetError
from ..files import expand, file_sha256, make_dirs, read_text, remove_tree, write_atomically
from ..versions import version_tuple

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Optional  # noqa: F401

_PLACES = (".", "node_modules/@tensorflow/tfjs-node", "node_modules/@tensorflow/tfjs-node-gpu")
_RECORD = ".edgebuild.json"


class Install:
    def __init__(self, path):
        # type: (str) -> None
        """`path` is a project, or the package itself."""
        for place in _PLACES:
            self.folder = os.path.realpath(os.path.join(path, place))
            constants = read_text(os.path.join(self.folder, "scripts/deps-constants.js")) or ""
            match = re.search(r"LIBTENSORFLOW_VERSION = ['\"]([\d.]+)", constants)
            if match:
                break
        else:
            raise FleetError(
                "No tfjs-node 1.3 or later is installed in %s." % path,
                "Set tfjs_node_path to the project that has it in node_modules, or to the package's own folder.",
            )
        self.version = match.group(1)
        self._deps, self._original, self._staged, self._previous = (
            os.path.join(self.folder, name)
            for name in ("deps", ".edgebuild-original-deps", ".edgebuild-new-deps", ".edgebuild-previous-deps")
        )

    def require(self, versions):
        # type: (List[str]) -> None
        """The C API changes between minor releases, but not within one."""
        if versions and version_tuple(self.version)[:2] not in [version_tuple(each)[:2] for each in versions]:
            raise FleetError(
                "%s needs libtensorflow %s, not %s." % (self.folder, self.version, " or ".join(versions)),
                "Build that version, or install a tfjs-node that fits: 1.5 to 3.3 take libtensorflow 1.15.",
            )

    def has_addon(self):
        # type: () -> bool
        return bool(expand(self.folder, "lib/napi-v*/tfjs_binding.node"))

    def is_replaced(self):
        # type: () -> bool
        """Even by a damaged record, or the replacement would take the place of the kept original."""
        return os.path.lexists(os.path.join(self._deps, _RECORD))

    def record(self, warn):
        # type: (Callable[[str], None]) -> Optional[Dict[str, Any]]
        try:
            return records.read_record(os.path.join(self._deps, _RECORD), {"version": records.TEXT, "files": dict}, "")
        except FleetError as error:
            warn("%s The library is put in anew." % error.cause)
            return None

    def can_restore(self):
        # type: () -> bool
        """A `deps` that npm has fetched anew is an original too, and stays."""
        return self.is_replaced() or (os.path.lexists(self._original) and not os.path.lexists(self._deps))

    def replace(self, prefix, record, verify):
        # type: (str, Dict[str, Any], Callable[[], None]) -> None
        """If verify() raises, the install is as it was."""
        self._stage(prefix, record)
        aside = self._previous if self.is_replaced() else self._original
        had_deps = os.path.lexists(self._deps)
        if had_deps:
            remove_tree(aside)
            os.rename(self._deps, aside)
        os.rename(self._staged, self._deps)
        try:
            verify()
        except FleetError:
            self._put_back(aside if had_deps else None)
            raise
        remove_tree(self._previous)

    def restore(self):
        # type: () -> None
        self._put_back(self._original)
        remove_tree(self._previous)

    def _put_back(self, folder):
        # type: (Optional[str]) -> None
        remove_tree(self._staged)
        if os.path.lexists(self._deps):
            os.rename(self._deps, self._staged)
        if folder and os.path.lexists(folder):
            os.rename(folder, self._deps)
        remove_tree(self._staged)

    def _stage(self, prefix, record):
        # type: (str, Dict[str, Any]) -> None
        remove_tree(self._staged)
        make_dirs(os.path.join(self._staged, "lib"))
        for stem, path in libraries_in(prefix).items():
            # The name that tfjs-node's install script looks for, and those of the loader and the linker.
            name = "%s.so.%s" % (stem, self.version)
            shutil.copy(path, os.path.join(self._staged, "lib", name))
            for link in ("%s.so.%d" % (stem, version_tuple(self.version)[0]), stem + ".so"):
                os.symlink(name, os.path.join(self._staged, "lib", link))
        headers = [folder + "/include" for folder in (prefix, self._deps) if os.path.isdir(folder + "/include")]
        if headers:
            shutil.copytree(headers[0], os.path.join(self._staged, "include"))
        write_atomically(os.path.join(self._staged, _RECORD), json.dumps(record, sort_keys=True))


def libraries_in(prefix):
    # type: (str) -> Dict[str, str]
    """For libtensorflow and, unless that is monolithic, libtensorflow_framework: the file with the full version."""
    found = {stem: expand(prefix, "lib/%s.so.*.*" % stem) for stem in ("libtensorflow", "libtensorflow_framework")}
    if not found["libtensorflow"]:
        raise FleetError(
            "%s has no lib/libtensorflow.so.VERSION." % prefix, "Set tfjs_node_prefix to an installed libtensorflow."
        )
    return {stem: paths[-1] for stem, paths in found.items() if paths}


def record_of(prefix):
    # type: (str) -> Dict[str, Any]
    libraries = libraries_in(prefix)
    return {
        "format": 1,
        "version": libraries["libtensorflow"].rpartition(".so.")[2],
        "files": {stem: file_sha256(path) for stem, path in libraries.items()},
    }
