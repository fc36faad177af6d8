"""A folder of links with which a result finds CUDA's libraries under the names that it was compiled against."""

from __future__ import absolute_import, division, print_function

import os
import posixpath

from ..board.toolkits import LIBRARY_FOLDERS, before_swap
from ..board.tree import Tree
from ..errors import FleetError
from ..files import make_dirs

MYPY = False
if MYPY:
    from typing import Dict  # noqa: F401


def provide_links(prefix, toolkits, check_mode, name="cuda"):
    # type: (str, Dict[str, str], bool, str) -> bool
    """Says whether the prefix's folder of that name had to change."""
    folder, compiled_with = os.path.join(prefix, name), toolkits.get("compiled_with")
    if not compiled_with or (check_mode and not os.path.isdir(compiled_with)):
        return False
    links = choose_links(libraries_of(compiled_with), libraries_of(toolkits.get("run_with") or compiled_with))
    changed = links_in(folder) != links
    if changed and not check_mode:
        write_links(folder, links)
    return changed


def choose_links(compiled, running):
    # type: (Dict[str, str], Dict[str, str]) -> Dict[str, str]
    """Each maps a toolkit's library names to files. cuDNN stays as compiled: its releases differ too much."""
    running = {name: path for name, path in running.items() if not name.startswith("libcudnn")}
    by_stem = {_stem(name): running[name] for name in sorted(running, key=len)}
    links = {name: by_stem.get(_stem(name), path) for name, path in compiled.items()}
    links.update(running)
    return links


def libraries_of(toolkit):
    # type: (str) -> Dict[str, str]
    tree = before_swap(Tree())
    if not tree.exists(toolkit):
        raise FleetError("There is no CUDA toolkit at %s." % toolkit, "Run the cuda role first.")
    paths = tree.glob(*["%s/%s/lib*.so*" % (toolkit, folder) for folder in LIBRARY_FOLDERS])
    return {posixpath.basename(path): tree.resolve(path) or path for path in paths}


def links_in(folder):
    # type: (str) -> Dict[str, str]
    paths = [os.path.join(folder, name) for name in os.listdir(folder)] if os.path.isdir(folder) else []
    return {os.path.basename(path): os.readlink(path) for path in paths if os.path.islink(path)}


def write_links(folder, links):
    # type: (str, Dict[str, str]) -> None
    for name in links_in(folder):
        os.unlink(os.path.join(folder, name))
    make_dirs(folder)
    for name, target in links.items():
        os.symlink(target, os.path.join(folder, name))


def _stem(name):
    # type: (str) -> str
    return name.partition(".so")[0]
