"""What a Python interpreter accepts."""

from __future__ import absolute_import, division, print_function

import json

from .. import programs

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401

# Runs in an interpreter of any version, and leaves the wheel tag of its ABI in `abi`.
ABI_PROBE = r"""
import sys
abi = "cp%d%d" % sys.version_info[:2] + getattr(sys, "abiflags", "mu" if sys.maxunicode > 0xFFFF else "m")
"""
_PROBE = ABI_PROBE + 'import json; print(json.dumps({"abi": abi, "version": list(sys.version_info[:2])}))'


def describe_interpreter(module, python):
    # type: (Any, str) -> Dict[str, Any]
    path = python if "/" in python else module.get_bin_path(python) or python
    output = programs.run([path, "-s", "-c", _PROBE], "There is no working Python %s on this host" % python, folder="/")
    return dict(json.loads(output.splitlines()[-1]), path=path)
