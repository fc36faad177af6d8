#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads the board, and the account, folders, programs and clock that a build depends on. Changes nothing.

`python` and `compilers` name programs to ask besides the usual ones. In `folders`, ~ is the home of who builds.
"""

from __future__ import absolute_import, division, print_function

import os
import time

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.board.facts import gather, open_tree
from ..module_utils.cuda.record import RECORD
from ..module_utils.errors import exit_with
from ..module_utils.governor.procfs import usable_cores
from ..module_utils.survey.accounts import describe_acl, describe_user
from ..module_utils.survey.build_programs import describe_programs
from ..module_utils.survey.compilers import describe_compilers
from ..module_utils.survey.gpu import describe_devices
from ..module_utils.survey.places import describe_place
from ..module_utils.survey.pythons import describe_pythons
from ..module_utils.survey.work import describe_work

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def survey(module):
    # type: (Any) -> Dict[str, Any]
    user = describe_user(module.params["user"], module.params["root_may_build"])
    devices = describe_devices(user)
    folders = {name: describe_place(name, "%s" % path, user) for name, path in module.params["folders"].items()}
    return {
        "changed": False,
        "board": gather(open_tree(module)),
        "compilers": describe_compilers(module.params["compilers"]),
        "user": dict(user, gpu_groups=sorted({device["group"] for device in devices if device["group"]})),
        "acl": describe_acl(module, user) if module.params["needs_acl"] else "unneeded",
        "gpu_devices": devices,
        "folders": folders,
        "work": describe_work(folders["build_dir"]["path"]) if "build_dir" in folders else {},
        "pythons": describe_pythons(module, module.params["python"]),
        "commands": [name for name in ("bash", "g++", "make", "sudo", "tar") if module.get_bin_path(name)],
        "programs": describe_programs(),
        "cuda_is_swapped": os.path.lexists(RECORD),
        "is_root": os.geteuid() == 0,
        "usable_cores": usable_cores(),
        "hostname": os.uname()[1],
        "clock": int(time.time()),
    }


def main():
    # type: () -> None
    options = {
        "user": {"type": "str", "default": ""},
        "root_may_build": {"type": "bool", "default": False},
        "needs_acl": {"type": "bool", "default": True},
        "folders": {"type": "dict", "default": {}},
        "python": {"type": "list", "elements": "str", "default": []},
        "compilers": {"type": "list", "elements": "str", "default": []},
    }
    exit_with(AnsibleModule(options, supports_check_mode=True), survey)


if __name__ == "__main__":
    main()
