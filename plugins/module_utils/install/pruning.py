"""Removes old versions. One that holds anything which the collection did not put there stays whole."""

from __future__ import absolute_import, division, print_function

import os
import re

from ansible.module_utils.common.text.converters import to_native

from ..artifacts import layout as layouts
from ..artifacts.manifests import own_path
from ..artifacts.matching import is_real_folder, names_in
from ..cuda.runtime import links_in
from ..files import expand, read_text
from ..governor import procfs
from ..mounts import mounted
from ..paths import is_within, raw, real
from ..scratch import scratch_folder
from . import links
from .prefixes import Prefix

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterator, List  # noqa: F401

_BYTECODE = re.compile(r"(^|/)__pycache__(/|$)|\.pyc$")


def in_use(paths):
    # type: (List[str]) -> Dict[str, Any]
    """Those of the prefixes that a process runs, has open or mapped, works in or names. Only root can tell.

    `ages_s` has, for each of their folders, the ages of the processes that name its link `current`.
    """
    texts, ages = [], {os.path.dirname(path): [] for path in paths}  # type: List[str], Dict[str, List[float]]
    for process in ("/proc/%d" % pid for pid in procfs.all_pids()):
        words, status = (read_text(os.path.join(process, name)) or "" for name in ("cmdline", "stat"))
        texts += [words] + [read_text(os.path.join(process, name)) or "" for name in ("maps", "environ")]
        for link in [os.path.join(process, name) for name in ("exe", "cwd")] + expand(process, "fd/*"):
            try:
                texts.append(os.readlink(link))
            except OSError:  # It has ended, or is the kernel's.
                continue
        for folder in (one for one in ages if status and "%s/%s" % (os.path.basename(one), links.CURRENT) in words):
            started_s = float(status.rpartition(")")[2].split()[19]) / os.sysconf("SC_CLK_TCK")
            ages[folder].append(procfs.uptime() - started_s)
    seen = "\n".join(texts)
    return {"in_use": [path for path in paths if path in seen or real(path) in seen], "ages_s": ages}


def remove(paths, check_mode):
    # type: (List[str], bool) -> Dict[str, str]
    """Why each of those that stay does."""
    reasons = {path: _reason_to_keep(path) for path in paths}
    for path in () if check_mode else [path for path in paths if not reasons[path]]:
        with scratch_folder(os.path.dirname(path)) as doomed:
            os.rename(path, os.path.join(doomed, "version"))
    return {path: reason for path, reason in reasons.items() if reason}


def _reason_to_keep(path):
    # type: (str) -> str
    if os.path.basename(path) in links.targets(os.path.dirname(path)).values() or not is_real_folder(path):
        return "it is linked"
    if any(is_within(mount.mount_point + "/", real(path)) for mount in mounted()):
        return "a file system is mounted in it"
    prefix = Prefix(path, reads_all=True)
    if not prefix.manifest:
        return "its manifest is missing or damaged"
    changed = [place for place in prefix.wrong + prefix.in_venv if os.path.lexists(raw(path + "/" + place))]
    theirs = changed or list(_strangers(prefix))
    return "nothing proves that %s is the collection's" % to_native(theirs[0]) if theirs else ""


def _strangers(prefix):
    # type: (Prefix) -> Iterator[str]
    tree, path = prefix.manifest, prefix.path
    names = {name: layouts.own_name(name, tree) for name in ("venv", "cuda", "smoke_test.py", ".install")}
    known = layouts.places_of(tree).union(layouts.folders_of(tree), prefix.members, names.values())
    known.add(os.path.basename(own_path(path, layouts.MANIFEST)))
    known.update(names["cuda"] + "/" + name for name in links_in(os.path.join(path, names["cuda"])))
    stamp = os.path.join(path, names["venv"], "installed.txt")
    # It is written just after pip has made its own records and scripts.
    installed_s = os.stat(stamp).st_mtime if os.path.exists(stamp) else 0
    for place in _places_below(path, ""):
        top, status = place.partition("/")[0], os.lstat(raw(path + "/" + place))
        is_pips = top == names["venv"] and (is_real_folder(path + "/" + place) or status.st_ctime <= installed_s)
        is_ours = top == names[".install"] or (place.startswith(layouts.OURS) and top not in names.values())
        if not (place in known or is_ours or is_pips or _BYTECODE.search(place)):
            yield place


def _places_below(path, folder):
    # type: (str, str) -> Iterator[str]
    for name in names_in(os.path.join(path, folder)):
        place = os.path.join(folder, name)
        yield place
        for below in _places_below(path, place) if is_real_folder(os.path.join(path, place)) else ():
            yield below
