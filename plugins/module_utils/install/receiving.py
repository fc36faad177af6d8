"""Gives a host a whole prefix, and repairs one that is damaged.

The result is the `artifacts` under `root`, or the stored `version`. Where the host lacks that, a second call brings
the `delivery`: its manifest in the store, its large files by their checksums, and parcels of the others.
"""

from __future__ import absolute_import, division, print_function

import json
import os
import sys
import threading

from .. import programs
from ..artifacts import layout as layouts
from ..artifacts.gather import gather, select
from ..artifacts.manifests import native
from ..artifacts.unpacking import installed_tree
from ..cuda import runtime
from ..errors import FleetError
from ..files import make_dirs, read_text, remove_tree
from ..fit import judge, own_libraries
from ..fit.contents import read_result
from ..fit.interpreter import describe_interpreter
from ..fit.libraries import Loader
from ..scratch import scratch_folder, sweep
from . import filling, links
from .history import History, no_room
from .prefixes import UNTESTED, Prefix

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional  # noqa: F401

    from ..artifacts.layout import Layout  # noqa: F401

_MOST_NAMES = 20


def receive(module):
    # type: (Any) -> Dict[str, Any]
    try:
        return _from_a_tree(module) if module.params["root"] else _from_the_store(module)
    except EnvironmentError as error:
        raise no_room(module.params["dest"], error)


def _from_the_store(module):
    # type: (Any) -> Dict[str, Any]
    params, dest = module.params, module.params["dest"]
    path, repaired = os.path.join(dest, params["version"]), None
    was_there = os.path.lexists(path)
    if params["delivery"]:
        repaired = _unpack(module, path, params["delivery"])
    elif not module.check_mode:
        links.require_ours(dest)
        make_dirs(dest)
        sweep(dest)
        # Before the attempt: a rollback must know of a rollout that failed on its first host.
        history = History(dest)
        history.course = params["course"] or history.course
        history.save()
    # A version that has lain unused may have decayed.
    is_unused = repaired is None and links.targets(dest)[links.CURRENT] != params["version"]
    return _describe(module, Prefix(path, is_unused, is_new=repaired is not None and not was_there), repaired)


def _from_a_tree(module):
    # type: (Any) -> Dict[str, Any]
    root, dest, python = (module.params[name] for name in ("root", "dest", "python"))
    try:
        layout, sources = gather(root, select(root, module.params["artifacts"], module.warn))
    except FleetError:
        if module.check_mode:  # It is not built yet.
            return {"changed": True, "present": False}
        raise
    prefix = Prefix(os.path.join(dest, layouts.version_of(layout, python)))
    if module.check_mode or not prefix.wrong:
        return _describe(module, prefix, None)
    # A clash is refused before anything is written.
    installed_tree(layout, sources)
    make_dirs(dest)
    with scratch_folder(dest) as folder:
        staging = filling.Staging(folder, layout, keeps_archives=False)
        for sha256, source in sources.items():
            staging.take(sha256, source)
        manifest = _manifest(module, prefix.path, layout, staging.finish(), {})
        repaired = filling.put_in_place(module, folder, prefix.path, manifest)
    return _describe(module, Prefix(prefix.path), repaired)


def _unpack(module, path, delivery):
    # type: (Any, str, Dict[str, Any]) -> List[str]
    try:
        stored, parcels = (_read(delivery[name]) for name in ("manifest", "index"))
        with scratch_folder(os.path.dirname(path)) as folder:
            staging = filling.Staging(folder, stored, keeps_archives=True)
            staging.keep(layouts.STORED, delivery["manifest"])
            for sha256, source in delivery["copies"].items():
                staging.take(sha256, source, may_move=delivery["is_beside"])
            for parcel, contents in zip(delivery["parcels"], parcels):
                with open(parcel, "rb") as stream:
                    for sha256, size in contents:
                        staging.write(sha256, stream.read(size))
                if delivery["is_beside"]:
                    os.unlink(parcel)
            # The disk catches up while the rest is checked.
            threading.Thread(target=programs.attempt, args=(["sync"],)).start()
            tree = staging.finish()
            _check_fit(module, stored, staging, tree)
            return filling.put_in_place(module, folder, path, _manifest(module, path, stored, tree, delivery["about"]))
    finally:
        uploads = [delivery["manifest"], delivery["index"]] + delivery["parcels"] + list(delivery["copies"].values())
        for upload in uploads if delivery["is_beside"] else ():
            remove_tree(upload)


def _read(path):
    # type: (str) -> Any
    try:
        return native(json.loads(read_text(path) or ""))
    except ValueError:
        raise FleetError("The copy of the manifest is damaged or incomplete.", "Run the same command again.")


def _manifest(module, path, layout, tree, about):
    # type: (Any, str, Layout, Layout, Dict[str, str]) -> Dict[str, Any]
    # Without an interpreter, as for `dist/*`, a wheel is only a file.
    python = module.params["python"] if layout["wheels"] else ""
    own = {
        "version": os.path.basename(path),
        "about": about,
        "python": python,
        "wheels": layout["wheels"] * bool(python),
    }
    return dict(tree, format=layouts.FORMAT, **own)


def _check_fit(module, stored, staging, tree):
    # type: (Any, Dict[str, Any], filling.Staging, Layout) -> None
    params, loader = module.params, Loader(module, [])
    passed_over = staging.plain.difference(stored["wheels"], stored["archives"]).union(stored["required"])
    files = read_result(stored, staging.sources, passed_over, staging.folder)
    toolkit = runtime.libraries_of(params["cuda"]["compiled_with"]) if params["cuda"] else {}

    def must_have(soname):
        # type: (str) -> bool
        """Not what a package or the prefix's links will bring, nor what even the builder did without."""
        return stored["libraries"].get(soname) == "" and soname not in toolkit

    problems, remedy = judge.binary_problems(list(files.values()), loader, must_have), ""
    wheels = [(place, contents) for place, contents in sorted(files.items()) if contents.tags is not None]
    for place, contents in wheels:
        python = describe_interpreter(module, params["python"] or sys.executable)
        problems += judge.wheel_problems(os.path.basename(place), contents, python, loader)
    # What release 0.2.0 stored is used with the search path that it printed.
    if stored["format"] > 1 and not problems:
        missed = own_libraries.misses(staging.folder, tree, params["search_path"])
        for dummy, contents in wheels if params["python"] else ():
            missed += own_libraries.wheel_misses(contents, tree, params["search_path"])
        if missed:
            problems, remedy = own_libraries.complaint(missed, stored["recipe"].get("engine", ""))
    if problems:
        raise judge.misfit("The stored result", problems, ("Nothing was installed. " + remedy).strip())


def _describe(module, prefix, repaired):
    # type: (Any, Prefix, Optional[List[str]]) -> Dict[str, Any]
    """Also mends the virtual environment. `repaired` is None unless the result has just been copied."""
    params, manifest, places = module.params, prefix.manifest, (repaired or []) + prefix.in_venv
    is_tested = not os.path.exists(os.path.join(prefix.path, UNTESTED))
    if not module.check_mode:
        filling.mend_venv(prefix)
        prefix.remember()
        _tell_of_repair(module, prefix.path, places + prefix.for_pip * is_tested)
    result = {"prefix": prefix.path, "present": not prefix.wrong, "damage": prefix.damage[:1]}
    result["python"] = manifest.get("python", "")
    if prefix.wrong:
        return dict(result, changed=True)
    libraries = _stored_libraries(prefix.path) if params["libraries"] is None else params["libraries"]
    loader = Loader(module, [])
    return dict(
        result,
        changed=bool(places or prefix.for_pip or not is_tested),
        packages=sorted({package for soname, package in libraries.items() if package and not loader.find(soname)}),
        wheels=[os.path.join(prefix.path, place) for place in manifest["wheels"]],
        for_pip=prefix.for_pip,
        has_passed=is_tested,
        names={name: layouts.own_name(name, manifest) for name in ("venv", ".install")},
        # Only a copy of the result can tell whether what came out of them is whole.
        lacks_archives=manifest["format"] == 1 and bool(manifest["archives"]),
    )


def _stored_libraries(path):
    # type: (str) -> Dict[str, str]
    stored = os.path.join(path, layouts.STORED)
    return dict(_read(stored)["libraries"]) if os.path.exists(stored) else {}


def _tell_of_repair(module, path, places):
    # type: (Any, str, List[str]) -> None
    if places:
        rest = len(places[_MOST_NAMES:])
        names = ", ".join(places[:_MOST_NAMES]) + (" and %d more" % rest if rest else "")
        module.warn("%s was repaired: %s. A replaced file has .damaged added, again if need be." % (path, names))
        history = History(os.path.dirname(path))
        history.add(module.params["now"], "repaired", os.path.basename(path))
        history.save()
