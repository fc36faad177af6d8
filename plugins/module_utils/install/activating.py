"""Runs the `smoke_test`, a Python script's text, in a prefix, and makes that the current one, or takes that back.

A version that `is_former` is not the recipe's, and keeps its CUDA. One that has never passed is deleted if it fails.
"""

from __future__ import absolute_import, division, print_function

import os
import stat
import sys

from ansible.module_utils.common.text.converters import to_native

from .. import programs
from ..artifacts import usage
from ..artifacts.layout import own_name
from ..credentials import Secrets, script_secrets
from ..cuda import runtime
from ..diagnosis.engine import diagnose
from ..errors import FleetError
from ..files import read_text, remove_tree, write_atomically
from ..fit import own_libraries
from ..paths import raw
from ..scratch import scratch_folder
from . import links, prefixes
from .history import History
from .links import CURRENT, PREVIOUS

MYPY = False
if MYPY:
    from typing import Any, Dict, List  # noqa: F401

    from ..artifacts.layout import Layout  # noqa: F401

_LAST_LINES = 20


def activate(module):
    # type: (Any) -> Dict[str, Any]
    params, folder, version = module.params, module.params["dest"], module.params["version"]
    prefix, before = os.path.join(folder, version), links.targets(folder)
    tree = prefixes.read_manifest(prefix)
    cuda, path = own_name("cuda", tree), os.path.join(prefix, own_name("smoke_test.py", tree))
    had = read_text(path)
    script = to_native(params["smoke_test"] if had is None or not params["prefers_own_test"] else had)
    toolkits = {} if params["is_former"] and os.path.isdir(os.path.join(prefix, cuda)) else params["cuda"]
    changed = runtime.provide_links(prefix, toolkits, module.check_mode, cuda) or script not in ("", had)
    cuda_links = [cuda] * os.path.isdir(os.path.join(prefix, cuda))
    result = dict(_ways_to_use(module, prefix, tree, cuda_links), output=[], moved=False, previous="")  # type: Any
    result["passed"] = {"smoke_test": script, "python": tree["python"], "uses_cuda": bool(cuda_links)}
    result["is_tested"] = bool(script or had)
    if module.check_mode:
        return dict(result, changed=changed or before[CURRENT] != version, moved=before[CURRENT] != version)
    links.require_ours(folder)
    history = History(folder)
    try:
        result["output"] = _run_test(module, prefix, tree, path, script, cuda_links) if script else []
    except FleetError:
        history.add(params["now"], "failed its smoke test", version)
        history.save()
        _discard_if_untested(prefix, before)
        if had and os.path.isdir(prefix):
            _keep_test(path, had)
        raise
    if tree["wheels"]:
        prefixes.Prefix(prefix).remember()
    # A prefix that had been deleted and is back has moved too, as far as a service can tell.
    is_new = os.path.exists(os.path.join(prefix, prefixes.UNTESTED))
    if before[CURRENT] != version or is_new:
        _move(params, history, before)
        result.update(moved=True, previous=before[CURRENT])
    elif history.pending.get("to") == version and params["awaits_tasks"]:
        result.update(moved=True, previous=history.pending["from"])
    else:
        history.pending = {}
        history.save()
    remove_tree(os.path.join(prefix, prefixes.UNTESTED))
    return dict(result, changed=changed or result["moved"])


def confirm(module):
    # type: (Any) -> Dict[str, Any]
    """Once the after-install tasks have passed."""
    history = History(module.params["dest"])
    history.pending = {}
    history.save()
    return {"changed": False}


def take_back(module):
    # type: (Any) -> Dict[str, Any]
    """Once they have failed. They are then pending for the version that is back, and that move is never taken back."""
    folder = module.params["dest"]
    history, failed = History(folder), links.targets(folder)[CURRENT]
    before = history.pending.get("links") or links.targets(folder)
    history.add(module.params["now"], "failed its after-install tasks", failed)
    history.pending = {"to": before[CURRENT], "from": failed}
    history.save()
    links.point(folder, before)
    now = links.targets(folder)[CURRENT]
    return {"changed": now != failed, "version": now, "previous": failed, "prefix": os.path.join(folder, now)}


def _move(params, history, before):
    # type: (Dict[str, Any], History, Dict[str, str]) -> None
    """The history comes first, so that no power cut loses the tasks."""
    version, left = params["version"], before[CURRENT]
    trail = [one["name"] for one in params["course"].get("trail", [])]
    is_rollback = params["course"].get("kind") == "rollback"
    history.add(params["now"], "rolled back to" if is_rollback else "installed", version, left)
    history.pending = {"to": version, "from": left, "links": before} if params["awaits_tasks"] else {}
    # An install outside any rollout ends the one that this host followed.
    history.course = params["course"]
    history.save()
    previous = "".join(trail[-2:-1]) if is_rollback else before[PREVIOUS] if left == version else left
    links.point(params["dest"], {CURRENT: version, PREVIOUS: previous})


def _ways_to_use(module, prefix, tree, cuda_links):
    # type: (Any, str, Layout, List[str]) -> Dict[str, Any]
    shown = tree if tree["format"] > 1 else _as_found(prefix)
    missed = sorted({os.path.dirname(one.place) for one in own_libraries.misses(prefix, shown, [])})
    command = usage.command(prefix, shown, bool(tree["wheels"]), cuda_links + missed, module.get_bin_path)
    return {"libraries": usage.shared_libraries(shown), "usage": command}


def _as_found(prefix):
    # type: (str) -> Layout
    tree = {"files": {}, "links": {}, "modes": {}}  # type: Layout
    for top in ("bin", "include", "lib"):
        for folder, dummy, names in os.walk(raw(os.path.join(prefix, top))):
            for path in filter(os.path.isfile, [os.path.join(folder, name) for name in names]):
                place = to_native(os.path.relpath(path, raw(prefix)), errors="surrogate_or_strict")
                tree["files"][place], tree["modes"][place] = "", "%04o" % stat.S_IMODE(os.stat(path).st_mode)
    return tree


def _run_test(module, prefix, tree, path, script, cuda_links):
    # type: (Any, str, Layout, str, str, List[str]) -> List[str]
    if read_text(path) != script:
        _keep_test(path, script)
    own_python = os.path.join(prefix, own_name("venv", tree), "bin/python")
    argv = [own_python if os.path.exists(own_python) else sys.executable, os.path.basename(path)]
    variables = {name: to_native(value) for name, value in module.params["environment"].items()}
    if cuda_links or module.params["search_path"]:
        folders = cuda_links + module.params["search_path"]
        variables["LD_LIBRARY_PATH"] = ":".join(os.path.join(prefix, folder) for folder in folders)
    if module.params["is_former"]:
        variables["EDGEBUILD_EXPECT_GPU"] = "1" if cuda_links else "0"
    code, output, errors = programs.attempt(argv, prefix, variables)
    output, errors = map(Secrets(script_secrets(script) + module.params["secrets"]).hide, (output, errors))
    if not code:
        return list(output.splitlines())
    lines = (output + errors).splitlines()
    ending = "was killed by signal %d" % -code if code < 0 else "failed with exit code %d" % code
    name, diagnosis = os.path.basename(os.path.dirname(prefix)), diagnose(lines)
    raise FleetError(
        "\n  ".join(["The smoke test of %s %s." % (name, ending)] + lines[-_LAST_LINES:]),
        diagnosis["remedy"] if diagnosis["kind"] != "unknown" else "Mend the result, this host or the test.",
        diagnosis=diagnosis,
    )


def _keep_test(path, script):
    # type: (str, str) -> None
    write_atomically(path, script, 0o600 if script_secrets(script) else 0o644)


def _discard_if_untested(prefix, linked):
    # type: (str, Dict[str, str]) -> None
    """One that has ever passed may be in use, and hold a user's files."""
    folder, version = os.path.split(prefix)
    if os.path.exists(os.path.join(prefix, prefixes.UNTESTED)) and version not in linked.values():
        with scratch_folder(folder) as doomed:
            os.rename(prefix, os.path.join(doomed, version))
