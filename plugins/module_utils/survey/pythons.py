"""The host's Python interpreters, as candidates to build a wheel for."""

from __future__ import absolute_import, division, print_function

import glob
import json
import os
import re

from ..fit.interpreter import ABI_PROBE

MYPY = False
if MYPY:
    from typing import Any, Dict, List  # noqa: F401

# Runs in each interpreter, of any version. It imports no package: some take minutes to load on a board.
_PROBE = (
    ABI_PROBE
    + r"""
import json, os, platform, re, sys, sysconfig
packages = {}
for folder in reversed([folder for folder in sys.path if os.path.isdir(folder)]):
    for entry in os.listdir(folder):
        match = re.match(r"([^-]+)(?:-([0-9][^-]*?)(?:-.*)?)?\.(dist-info|egg-info|egg)$", entry)
        if match:
            packages[re.sub("[-_.]+", "-", match.group(1)).lower()] = match.group(2) or ""
print(json.dumps({
    "version": "%d.%d" % sys.version_info[:2],
    "abi": abi,
    "headers": os.path.exists(os.path.join(sysconfig.get_config_var("INCLUDEPY") or "", "Python.h")),
    "packages": packages,
    "markers": {"python_full_version": platform.python_version(), "platform_machine": platform.machine(),
                "sys_platform": sys.platform, "platform_system": "Linux"},
}))
"""
)


def describe_pythons(module, extra):
    # type: (Any, List[str]) -> List[Dict[str, Any]]
    """The default python3 first. `extra` are interpreters that are not in the usual places."""
    usual = sorted(glob.glob("/usr/bin/python*") + glob.glob("/usr/local/bin/python*"))
    paths = ["/usr/bin/python3"] + [path for path in usual if re.search(r"/python[\d.]*$", path)]
    first_names = {os.path.realpath(path): path for path in reversed(paths)}
    found = []
    for path in sorted(first_names.values(), key=paths.index) + sorted(set(extra)):
        if os.path.isabs(path) and os.access(path, os.X_OK):
            code, output, dummy = module.run_command([path, "-s", "-c", _PROBE], cwd="/", expand_user_and_vars=False)
            if code == 0 and output.strip().endswith("}"):
                from_distribution = os.path.dirname(path) == os.path.dirname(os.path.realpath(path)) == "/usr/bin"
                found.append(dict(json.loads(output.splitlines()[-1]), path=path, from_distribution=from_distribution))
    return found
