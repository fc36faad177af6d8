"""A listing of a board's system, and the folders of its copy on a big machine. Pure."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import base64
import json
import os
import zlib

from ansible.module_utils.common.text.converters import to_bytes, to_text

MYPY = False
if MYPY:
    from typing import Any, Dict, List  # noqa: F401

    # By path: [FOLDER], [LINK, target], [TEXT, text] or [FILE, size, date, is_executable].
    Listing = Dict[str, List[Any]]
    # planning/model.py's Copy.
    Copy = Dict[str, Any]

FOLDER, LINK, TEXT, FILE = "folder", "link", "text", "file"
# The kind of a failure after which a board might still build.
MACHINE_UNFIT = "machine_unfit"
COPIES, BUILD = "copies", "build"
# All in it is ours, unlike the build's folder beside it.
OWN = ".edgebuild-copy"


def packed(value):
    # type: (Any) -> str
    """Ansible would take many seconds over a hundred thousand entries."""
    return str(to_text(base64.b64encode(zlib.compress(to_bytes(json.dumps(value, sort_keys=True)), 1))))


def unpacked(text):
    # type: (str) -> Any
    return json.loads(to_text(zlib.decompress(base64.b64decode(text))))


class Folders:
    """`base` is the copy. `layer` has hard links to its files, and whatever is added for the build."""

    def __init__(self, path):
        # type: (str) -> None
        self.path, self.build = path, os.path.join(path, BUILD)
        own = os.path.join(path, OWN, "")
        self.base, self.base_record = own + "base", own + "base.json"
        self.layer, self.layer_record = own + "layer", own + "layer.json"
        self.tools, self.apt, self.scratch = own + "tools", own + "apt", own + "scratch"
        self.incoming, self.hosts = own + "incoming", own + "hosts"
