"""A build's actions, as its engine tells them before any has run."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
from collections import namedtuple

MYPY = False
if MYPY:
    from typing import Dict, List, Set  # noqa: F401

COMPILE, LINK, OTHER = "compile", "link", "other"

#   output: relative to the graph's folder
#   source: a compile's, as an absolute path; or ""
#   argv: its first word is "" where the tool hides the command, and the rest are then the rule's own options
#   environment: what it has beyond the build's variables
Action = namedtuple("Action", "role output source argv environment")


class Graph:
    def __init__(self, folder, unit_prefix=""):
        # type: (str, str) -> None
        """The actions run in `folder`. The memory profile has `unit_prefix` before their outputs."""
        self.folder = folder
        self.unit_prefix = unit_prefix
        # Only those that the targets need, and roughly in the order in which they can run.
        self.actions = []  # type: List[Action]
        # What the build may write, as the artifacts' patterns would name it.
        self.outputs = set()  # type: Set[str]
        # The outputs of the actions that may write other files too.
        self.opaque = set()  # type: Set[str]
        # Whether the build may have other actions.
        self.is_partial = False

    @property
    def is_open(self):
        # type: () -> bool
        return bool(self.opaque)

    @property
    def compiles(self):
        # type: () -> List[Action]
        return [action for action in self.actions if action.role == COMPILE]

    def path_of(self, action):
        # type: (Action) -> str
        return os.path.join(self.folder, action.output)

    def unit_of(self, action):
        # type: (Action) -> str
        return str(self.unit_prefix + action.output)

    def costs(self, outputs):
        # type: (List[str]) -> Dict[str, Set[str]]
        """For each output, the objects that must be compiled to have it."""
        raise NotImplementedError

    def build(self, outputs):
        # type: (List[str]) -> None
        """Under the governor, and going on after an error."""
        raise NotImplementedError

    def could_make(self, pattern):
        # type: (str) -> bool
        """Whether a pattern of the artifacts points to where the tool writes."""
        raise NotImplementedError
