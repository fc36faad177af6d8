"""Runs the `smoke_test`, a Python script's text, in a prefix, and makes that the current one.

A prefix that fails its test is deleted, unless it has passed one before.
"""

from __future__ import absolute_import, division, print_function

import os
import sys

from ansible.module_utils.common.text.converters import to_native

from .. import programs
from ..diagnosis.engine import diagnose
from ..errors import FleetError
from ..files import read_text, write_atomically
from . import links, prefixes

MYPY = False
if MYPY:
    from typing import Any, Dict, List  # noqa: F401

_SCRIPT = "smoke_test.py"
_LAST_LINES = 20


def activate(module):
    # type: (Any) -> Dict[str, Any]
    folder, version = os.path.split(module.params["prefix"])
    path, script = os.path.join(folder, version, name_of(module, _SCRIPT)), to_native(module.params["smoke_test"])
    is_current, has_script = links.target_of(folder, links.CURRENT) == version, read_text(path) == script
    result = {"changed": not (is_current and has_script), "output": []}  # type: Dict[str, Any]
    if module.check_mode:
        return result
    if not has_script:
        write_atomically(path, script)
    result["output"] = run_test(module, folder, version)
    prefixes.note_passed(module.params["prefix"])
    if not is_current:
        links.make_current(folder, version)
    return result


def name_of(module, name):
    # type: (Any, str) -> str
    return module.params["names"].get(name, name)


def run_test(module, folder, version):
    # type: (Any, str, str) -> List[str]
    prefix = os.path.join(folder, version)
    own_python = os.path.join(prefix, name_of(module, "venv"), "bin/python")
    argv = [own_python if os.path.exists(own_python) else sys.executable, name_of(module, _SCRIPT)]
    variables = {name: to_native(value) for name, value in module.params["environment"].items()}
    code, output, errors = programs.attempt(argv, prefix, variables)
    if not code:
        return list(output.splitlines())
    prefixes.discard_if_untested(prefix)
    lines = (output + errors).splitlines()
    ending = "was killed by signal %d" % -code if code < 0 else "failed with exit code %d" % code
    diagnosis = diagnose(lines)
    raise FleetError(
        "\n  ".join(["The smoke test of %s %s." % (os.path.basename(folder), ending)] + lines[-_LAST_LINES:]),
        "The host keeps what it had. " + (diagnosis["remedy"] if diagnosis["kind"] != "unknown" else ""),
        diagnosis=diagnosis,
    )
