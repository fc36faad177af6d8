"""Puts a result into a prefix that is named for its content, and repairs one that is damaged.

The result is the `artifacts` under `root`, or a stored `layout`. The files of that come as `copies`, by their
checksums, and in `parcels`, and their checksums and fit are checked before anything is written to `dest`.
"""

from __future__ import absolute_import, division, print_function

import os
import sys

from ..artifacts import parcels
from ..artifacts.gather import gather, select
from ..artifacts.layout import version_of
from ..cuda import runtime
from ..errors import FleetError
from ..files import file_sha256
from ..fit import judge
from ..fit.contents import read_result
from ..fit.interpreter import describe_interpreter
from ..fit.libraries import Loader
from ..scratch import scratch_folder, sweep
from . import prefixes

MYPY = False
if MYPY:
    from typing import Any, Dict, List  # noqa: F401

    from ..fit.contents import Contents  # noqa: F401


def receive(module):
    # type: (Any) -> Dict[str, Any]
    if module.params["root"]:
        return copy_from_a_tree(module)
    params, layout, loader = module.params, module.params["layout"], Loader(module, [])
    prefix = os.path.join(params["dest"], version_of(layout, params["python"], params["format"]))
    if not module.check_mode:
        sweep(params["dest"])
    tree = prefixes.whole_tree(prefix) if params["copies"] is None else install(module, prefix, loader)
    lacking = {package for soname, package in params["libraries"].items() if package and not loader.find(soname)}
    result = prefixes.describe(module, prefix, layout, tree)
    changed = result["changed"] or params["copies"] is not None
    return dict(result, changed=changed, present=tree is not None, packages=sorted(lacking))


def copy_from_a_tree(module):
    # type: (Any) -> Dict[str, Any]
    root, dest = module.params["root"], module.params["dest"]
    try:
        layout, sources = gather(root, select(root, module.params["artifacts"], module.warn))
    except FleetError:
        if module.check_mode:  # It is not built yet.
            return prefixes.describe(module, "", {}, None)
        raise
    prefix = os.path.join(dest, version_of(layout, module.params["python"]))
    tree = found = prefixes.whole_tree(prefix)
    if not module.check_mode:
        sweep(dest)
        tree = found or prefixes.fill(module, prefix, layout, sources)
    result = prefixes.describe(module, prefix, layout, tree)
    return dict(result, changed=result["changed"] or not found)


def install(module, prefix, loader):
    # type: (Any, str, Loader) -> Dict[str, Any]
    layout, sources = module.params["layout"], dict(module.params["copies"])
    # Not in /tmp, which may be RAM. The next run looks here again, should this one be killed.
    with scratch_folder(os.path.dirname(module.tmpdir.rstrip("/"))) as folder:
        for parcel in module.params["parcels"]:
            sources.update(parcels.unpack(parcel, folder))
        check_copies(layout["files"], sources)
        check_fit(module, loader, read_result(layout, sources, layout["required"], module.tmpdir))
        return prefixes.fill(module, prefix, layout, sources)


def check_copies(files, sources):
    # type: (Dict[str, str], Dict[str, str]) -> None
    for place, sha256 in sorted(files.items()):
        found = file_sha256(sources[sha256]) if sha256 in sources else None
        if found != sha256:
            raise FleetError(
                "The copy of %s is damaged or incomplete: its sha256 is %s, not %s." % (place, found, sha256),
                "Nothing was installed. Run the same command again.",
            )


def check_fit(module, loader, files):
    # type: (Any, Loader, Dict[str, Contents]) -> None
    params = module.params
    problems = []  # type: List[str]
    toolkit = runtime.libraries_of(params["cuda"]["compiled_with"]) if params["cuda"] else {}

    def must_have(soname):
        # type: (str) -> bool
        """Not what a package or the prefix's links will bring, nor what even the builder did without."""
        return params["libraries"].get(soname) == "" and soname not in toolkit

    problems += judge.binary_problems(list(files.values()), loader, must_have)
    for place, contents in sorted(files.items()):
        if contents.tags is not None:
            python = describe_interpreter(module, params["python"] or sys.executable)
            problems += judge.wheel_problems(os.path.basename(place), contents, python, loader)
    if problems:
        raise judge.misfit("The stored result", problems, "Nothing was installed.")
