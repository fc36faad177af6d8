"""A build's result, in a folder named for its content."""

from __future__ import absolute_import, division, print_function

import errno
import os
import stat

from ansible.module_utils.common.text.converters import to_native

from ..artifacts import layout as layouts
from ..artifacts import manifests, unpacking, usage
from ..cuda import runtime
from ..errors import FleetError
from ..files import file_sha256, make_dirs, write_atomically
from ..paths import raw
from ..records import TEXT, DamagedFile
from ..scratch import scratch_folder
from . import links

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional  # noqa: F401

    from ..artifacts.layout import Layout  # noqa: F401

# In a prefix that the collection has just made, until its smoke test passes. Nobody can be using it yet.
_UNTESTED = layouts.OURS + "untested"
_SHAPES = {1: {"files": {TEXT: TEXT}, "python": TEXT}, 2: dict(layouts.TREE_SHAPE, version=TEXT)}


def verified_tree(prefix):
    # type: (str) -> Layout
    """What is installed there. Raises DamagedFile, without a remedy, unless every file is as it was put."""
    manifest, version = manifests.read(prefix, _SHAPES, ""), os.path.basename(prefix)
    if (manifest["version"] if manifest["format"] > 1 else layouts.checksum(manifest)[:12]) != version:
        raise DamagedFile("%s/%s is damaged: it does not match its folder's name." % (prefix, layouts.MANIFEST))
    if manifest["format"] == 1:
        # It lists neither modes nor what came out of an archive.
        files = {place: sha256 for place, sha256 in manifest["files"].items() if not place.endswith(layouts.ARCHIVES)}
        manifest = {"format": 1, "files": files, "links": {}, "modes": {}}
    for place in _wrong_places(prefix, manifest)[:1]:
        raise DamagedFile("%s/%s is missing, damaged or changed." % (prefix, place))
    return manifest


def whole_tree(prefix):
    # type: (str) -> Optional[Layout]
    try:
        return verified_tree(prefix)
    except DamagedFile:
        return None


def fill(module, prefix, layout, sources):
    # type: (Any, str, Layout, Dict[str, str]) -> Layout
    """A new prefix appears whole or not at all. In one that exists, only what is wrong is replaced."""
    tree, dest = unpacking.installed_tree(layout, sources), os.path.dirname(prefix)
    manifest = dict(tree, format=layouts.FORMAT, version=os.path.basename(prefix))
    try:
        make_dirs(dest)
        with scratch_folder(dest) as staged:
            _write_tree(staged, tree, layout, sources)
            manifests.write(staged, manifest, tree)
            write_atomically(os.path.join(staged, _UNTESTED), "")
            module.run_command(["sync"])
            if not _rename_unless_taken(staged, prefix):
                _mend(module, prefix, staged, manifest)
    except EnvironmentError as error:
        raise FleetError("Cannot write %s: %s." % (prefix, error.strerror), "Check artifacts_dir and its free space.")
    return tree


def describe(module, prefix, layout, tree):
    # type: (Any, str, Layout, Optional[Layout]) -> Dict[str, Any]
    """Also provides CUDA's links. `tree` is None where the prefix is not there yet."""
    result = {"prefix": prefix, "wheels": [], "libraries": [], "names": {}, "usage": "", "changed": True}
    if tree is None:
        return result
    names = {name: layouts.own_name(name, tree) for name in ("venv", "cuda", "smoke_test.py", ".install")}
    # Without an interpreter, as for `dist/*`, a wheel is only a file.
    wheels = [os.path.join(prefix, place) for place in layout["wheels"]] if module.params["python"] else []
    cuda, shown = module.params["cuda"], tree if tree.get("format") != 1 else _as_found(prefix)
    return dict(
        result,
        changed=runtime.provide_links(prefix, cuda, module.check_mode, names["cuda"]),
        wheels=wheels,
        names=names,
        libraries=usage.shared_libraries(shown),
        usage=usage.command(prefix, shown, bool(wheels), bool(cuda and cuda.get("compiled_with")), module.get_bin_path),
    )


def note_passed(prefix):
    # type: (str) -> None
    if os.path.exists(os.path.join(prefix, _UNTESTED)):
        os.unlink(os.path.join(prefix, _UNTESTED))


def discard_if_untested(prefix):
    # type: (str) -> None
    """One that has ever passed may be in use, and hold a user's files."""
    folder, version = os.path.split(prefix)
    in_use = version in (links.target_of(folder, links.CURRENT), links.target_of(folder, links.PREVIOUS))
    if os.path.exists(os.path.join(prefix, _UNTESTED)) and not in_use:
        with scratch_folder(folder) as doomed:
            os.rename(prefix, os.path.join(doomed, version))


def _as_found(prefix):
    # type: (str) -> Layout
    tree = {"files": {}, "links": {}, "modes": {}}  # type: Layout
    for top in ("bin", "include", "lib"):
        for folder, dummy, names in os.walk(raw(os.path.join(prefix, top))):
            for path in filter(os.path.isfile, [os.path.join(folder, name) for name in names]):
                place = to_native(os.path.relpath(path, raw(prefix)), errors="surrogate_or_strict")
                tree["files"][place], tree["modes"][place] = "", "%04o" % stat.S_IMODE(os.stat(path).st_mode)
    return tree


def _write_tree(folder, tree, layout, sources):
    # type: (str, Layout, Layout, Dict[str, str]) -> None
    for place in _folders_of(tree):
        os.mkdir(raw(os.path.join(folder, place)), 0o755)
    unpacking.write_files(folder, layout, sources)
    for place, mode in tree["modes"].items():
        os.chmod(raw(os.path.join(folder, place)), int(mode, 8))
    for place, text in tree["links"].items():
        os.symlink(raw(text), raw(os.path.join(folder, place)))


def _folders_of(tree):
    # type: (Layout) -> List[str]
    """Each before those in it."""
    above = {folder for place in layouts.places_of(tree) for folder in layouts.folders_above(place)}
    return sorted(above.union(set(tree["modes"]).difference(tree["files"])))


def _wrong_places(prefix, tree):
    # type: (str, Layout) -> List[str]
    places = _folders_of(tree) + sorted(tree["files"]) + sorted(tree["links"])
    return [place for place in places if not _is_right(raw(os.path.join(prefix, place)), place, tree)]


def _is_right(path, place, tree):
    # type: (Any, str, Layout) -> bool
    """A mode that its owner has changed since is no damage."""
    try:
        if place in tree["links"]:
            return bool(os.readlink(path) == raw(tree["links"][place]))
        return bool(file_sha256(path) == tree["files"][place]) if place in tree["files"] else os.path.isdir(path)
    except EnvironmentError:
        return False


def _rename_unless_taken(staged, prefix):
    # type: (str, str) -> bool
    try:
        os.rename(staged, prefix)
    except OSError as error:
        if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
            raise
        return False
    return True


def _mend(module, prefix, staged, manifest):
    # type: (Any, str, str, Layout) -> None
    """What is replaced may be a user's edit, so it is kept."""
    if whole_tree(prefix):
        return  # Another controller was faster.
    wrong = _wrong_places(prefix, manifest)
    names = ", ".join(wrong[:20] or [layouts.MANIFEST]) + (" and %d more" % len(wrong[20:]) if wrong[20:] else "")
    module.warn("%s was repaired: %s. A file that was replaced has the suffix .damaged." % (prefix, names))
    for place in wrong:
        source, target = (raw(os.path.join(folder, place)) for folder in (staged, prefix))
        if os.path.lexists(source):  # Unless it came with its folder.
            _set_aside(target)
            os.rename(source, target)
    manifests.write(prefix, manifest, manifest)


def _set_aside(path):
    # type: (bytes) -> None
    aside = path
    while os.path.lexists(aside):
        aside += b".damaged"
    if aside != path:
        os.rename(path, aside)
