"""The installed Debian packages, from dpkg's own file."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import re

from .tree import Tree  # noqa: F401

MYPY = False
if MYPY:
    from typing import Dict, Optional  # noqa: F401

_FIELD = re.compile(r"^(Package|Status|Version|Architecture): *(.*)$", re.MULTILINE)


class Packages:
    def __init__(self, tree):
        # type: (Tree) -> None
        self._installed = {}  # type: Dict[str, Dict[str, str]]
        for paragraph in tree.text("/var/lib/dpkg/status").split("\n\n"):
            fields = dict(_FIELD.findall(paragraph))
            if "Package" in fields and not fields.get("Status", "").endswith(("config-files", "not-installed")):
                self._installed[fields["Package"]] = fields

    def version(self, pattern):
        # type: (str) -> Optional[str]
        """The upstream version of the package whose whole name matches; of the last by name if several do."""
        names = [name for name in self._installed if re.match(pattern + "$", name)]
        version = self._installed[max(names)].get("Version", "") if names else ""
        match = re.match(r"(?:\d+:)?(\d+(?:\.\d+)*)", version)
        return match.group(1) if match else None

    def architecture(self, name):
        # type: (str) -> Optional[str]
        return self._installed.get(name, {}).get("Architecture")
