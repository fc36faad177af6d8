#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Receives a result in `dest`, or activates a `prefix`. It is one module since Ansible is slow to pack each."""

from __future__ import absolute_import, division, print_function

from ..module_utils.discreet import DiscreetModule
from ..module_utils.errors import exit_with
from ..module_utils.install.activating import activate
from ..module_utils.install.receiving import receive


def main():
    # type: () -> None
    artifact = {"files": {"type": "str", "required": True}, "into": {"type": "str", "default": ""}}
    options = {
        "root": {"type": "path"},
        "artifacts": {"type": "list", "elements": "dict", "default": [], "options": artifact},
        "dest": {"type": "path"},
        "python": {"type": "str", "default": ""},
        "cuda": {"type": "dict", "default": {}},
        "layout": {"type": "dict", "default": {}},
        "format": {"type": "int", "default": 2},
        "libraries": {"type": "dict", "default": {}},
        "copies": {"type": "dict"},
        "parcels": {"type": "list", "elements": "path", "default": []},
        "prefix": {"type": "path"},
        "smoke_test": {"type": "str"},
        "environment": {"type": "dict", "default": {}},
        "names": {"type": "dict", "default": {}},
    }
    module = DiscreetModule(options, supports_check_mode=True)
    exit_with(module, activate if module.params["prefix"] else receive)


if __name__ == "__main__":
    main()
