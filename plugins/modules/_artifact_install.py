#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Takes one `step` of an install in `dest`. They are one module since Ansible is slow to pack each."""

from __future__ import absolute_import, division, print_function

from ..module_utils.discreet import DiscreetModule
from ..module_utils.errors import exit_with
from ..module_utils.install.activating import activate, confirm, take_back
from ..module_utils.install.listing import list_results
from ..module_utils.install.receiving import receive

STEPS = {"list": list_results, "receive": receive, "activate": activate, "confirm": confirm, "take_back": take_back}


def main():
    # type: () -> None
    artifact = {"files": {"type": "str", "required": True}, "into": {"type": "str", "default": ""}}
    options = {
        "step": {"type": "str", "choices": sorted(STEPS), "required": True},
        "dest": {"type": "path", "required": True},
        "now": {"type": "str", "default": ""},
        "thorough": {"type": "bool", "default": False},
        "root": {"type": "path"},
        "artifacts": {"type": "list", "elements": "dict", "default": [], "options": artifact},
        "version": {"type": "str"},
        "course": {"type": "dict", "default": {}},
        "delivery": {"type": "dict"},
        "libraries": {"type": "dict"},
        "python": {"type": "str", "default": ""},
        "cuda": {"type": "dict", "default": {}},
        "search_path": {"type": "list", "elements": "str", "default": []},
        "smoke_test": {"type": "str", "default": ""},
        "is_former": {"type": "bool", "default": False},
        "prefers_own_test": {"type": "bool", "default": False},
        "environment": {"type": "dict", "default": {}},
        "secrets": {"type": "list", "elements": "str", "default": [], "no_log": False},
        "awaits_tasks": {"type": "bool", "default": False},
    }
    module = DiscreetModule(options, supports_check_mode=True)
    exit_with(module, STEPS[module.params["step"]])


if __name__ == "__main__":
    main()
