#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Brings the copy in `folder` into line with a `listing`, and returns the files that it is `lacking`.

With a `parcel`, it only takes the files from that. Without a listing, it tells whether this machine can run the copy.
"""

from __future__ import absolute_import, division, print_function

import os

from ..module_utils.copies import base, entries, fitness, keeping
from ..module_utils.discreet import DiscreetModule
from ..module_utils.errors import FleetError, exit_with
from ..module_utils.files import expand
from ..module_utils.governor.state_dir import StateDir
from ..module_utils.mounts import disk_of
from ..module_utils.survey.work import describe_work

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def examine(folders, emulates):
    # type: (entries.Folders, str) -> Dict[str, Any]
    return {
        "changed": False,
        "folder": folders.path,
        "lacks": fitness.lacks(emulates),
        "work": describe_work(folders.build),
        "page_size": os.sysconf("SC_PAGE_SIZE"),
    }


def converge(module):
    # type: (Any) -> Dict[str, Any]
    params = module.params
    folders = entries.Folders(os.path.realpath(params["folder"]))
    if not params["listing"]:
        return examine(folders, params["emulates"])
    for state in map(StateDir, expand(folders.build, "runs/*")):
        if state.is_alive():
            raise FleetError("%s is running in this copy." % state.name, "Let it finish, or end it with stop.yml.")
    try:
        keeping.claim(folders, params["hosts"])
        if params["parcel"]:
            base.receive(folders, entries.unpacked(params["listing"]), params["parcel"])
            return {"changed": True}
        before = base.recorded(folders.base_record)
        lacking = base.align(folders, entries.unpacked(params["listing"]))
    except EnvironmentError as error:
        raise FleetError("Cannot write the copy: %s." % error, "Check this machine's build_dir and its free space.")
    changed = not before or before != base.recorded(folders.base_record)
    return {"changed": changed, "lacking": entries.packed(lacking), "free_mb": disk_of(folders.base).free_mb}


def main():
    # type: () -> None
    options = {
        "folder": {"type": "path", "required": True},
        "emulates": {"type": "str", "default": ""},
        "listing": {"type": "str"},
        "parcel": {"type": "path"},
        "hosts": {"type": "list", "elements": "str", "default": []},
    }
    exit_with(DiscreetModule(options, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
