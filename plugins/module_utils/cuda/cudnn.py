"""Copies cuDNN from NVIDIA's tar archive, or its .deb packages, into a toolkit. Needs root."""

from __future__ import absolute_import, division, print_function

import filecmp
import os
import posixpath
import re
import shutil

from .. import programs
from ..board.system import elf_architecture
from ..board.toolkits import cudnn_in_headers
from ..board.tree import Tree
from ..errors import FleetError
from ..files import make_dirs
from ..versions import version_tuple
from .unpack import library_folder, unpacked

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional  # noqa: F401

_REMEDY = "It takes NVIDIA's tar archive of cuDNN for this host, or both its library's .deb and its -dev one."


def install(archives, toolkit, architecture):
    # type: (List[str], str, Optional[str]) -> None
    with unpacked(archives, _REMEDY) as root:
        tree = Tree(root)
        headers, libraries = _find(tree, "cudnn*.h"), _find(tree, "libcudnn*.so*")
        version = cudnn_in_headers(tree, sorted(headers.values()))
        main = [path for name, path in sorted(libraries.items()) if name.startswith("libcudnn.so")]
        if not version or not main:
            raise FleetError("The cuDNN archive holds no %s." % ("libcudnn.so" if version else "cudnn.h"), _REMEDY)
        built_for = elf_architecture(tree, main[0])
        if built_for and architecture and built_for != architecture:
            raise FleetError("That cuDNN is for %s, and this host is %s." % (built_for, architecture), _REMEDY)
        # A package leaves these names to its scripts.
        for name in ("libcudnn.so", "libcudnn.so.%d" % version_tuple(version)[0]):
            libraries.setdefault(name, main[0])
        _copy_libraries(root, libraries, os.path.join(toolkit, library_folder(architecture)))
        programs.attempt(["sync"])
        # The header with the version comes last, since the facts take it for a whole cuDNN.
        for name in sorted(headers, key=lambda name: bool(cudnn_in_headers(tree, [headers[name]]))):
            _copy(root + headers[name], os.path.join(toolkit, "include", re.sub(r"_v\d+\.h$", ".h", name)))


def _find(tree, pattern):
    # type: (Tree, str) -> Dict[str, str]
    """Each name, and the file that it leads to."""
    paths = tree.glob(*["/*" * depth + "/" + pattern for depth in range(4)])
    return {posixpath.basename(path): tree.resolve(path) or path for path in paths}


def _copy_libraries(root, libraries, folder):
    # type: (str, Dict[str, str], str) -> None
    for path in set(libraries.values()):
        _copy(root + path, os.path.join(folder, posixpath.basename(path)))
    for name, path in libraries.items():
        link = os.path.join(folder, name)
        if name != posixpath.basename(path) and not _is_there(root + path, link):
            os.symlink(posixpath.basename(path), link)


def _copy(source, target):
    # type: (str, str) -> None
    if not _is_there(source, target):
        partial = os.path.join(os.path.dirname(target), ".edgebuild-partial")
        make_dirs(os.path.dirname(target))
        shutil.copyfile(source, partial)
        os.rename(partial, target)


def _is_there(source, target):
    # type: (str, str) -> bool
    """An interrupted install leaves the same content. Any other is somebody's, and is never replaced."""
    if os.path.lexists(target) and not (os.path.isfile(target) and filecmp.cmp(source, target, shallow=False)):
        raise FleetError("%s exists, and is not from this cuDNN." % target, "Move it away and run again.")
    return os.path.lexists(target)
