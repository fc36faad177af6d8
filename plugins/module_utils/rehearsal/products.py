"""What a build may leave behind, as far as its tree and its graph tell, and whether the artifacts can match that."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
import posixpath
import re
from fnmatch import fnmatchcase

from ..artifacts.matching import WILDCARD, matches
from ..errors import FleetError
from ..files import expand, read_text
from .graph import COMPILE, OTHER

MYPY = False
if MYPY:
    from typing import List, Optional, Set  # noqa: F401

    from ..jobs.job import Step  # noqa: F401
    from .findings import Findings  # noqa: F401
    from .graph import Graph  # noqa: F401

_UNLISTED = re.compile(r"\.runfiles|/_virtual_|/_objs/")
_INSTALLS = "cmake_install.cmake"
# A compiler or a linker may write any other file beside the one that it declares.
_ALWAYS_DECLARED = re.compile(r"[^.]*(\.(a|so|h|hpp|whl|tar|zip|gz)\b[\w.*]*)?$")


class Products:
    def __init__(self, step, graph):
        # type: (Step, Optional[Graph]) -> None
        self._step, self.graph = step, graph
        self._names = set()  # type: Set[str]
        self._fetched = None  # type: Optional[Set[str]]
        self._installs_unnamed = False

    @property
    def is_closed(self):
        # type: () -> bool
        """Whether the compile writes nothing that `may_appear` does not know."""
        return bool(self.graph and not (self.graph.is_open or self.graph.is_partial))

    def may_appear(self, pattern):
        # type: (str) -> bool
        """Whether any file, output or command has such a name, with or without its suffix."""
        names = self._all_names()
        return any(fnmatchcase(name, pattern) for name in names) if WILDCARD.search(pattern) else pattern in names

    def has_file(self, name):
        # type: (str) -> bool
        """Also among what the tool has fetched."""
        if self._fetched is None:
            folders = expand(self._step["work"], "output/external/*")
            self._fetched = {one for folder in folders for level in os.walk(folder) for one in level[2]}
        return name in self._fetched or self.may_appear(name)

    def is_installed_blindly(self):
        # type: () -> bool
        """Whether CMake's install runs commands of the project's own."""
        self._all_names()
        return self._installs_unnamed

    def _all_names(self):
        # type: () -> Set[str]
        names = self._names
        if names:
            return names
        for tree in {self._step["tree"], self._step["root"]}:
            for folder, folders, files in os.walk(tree):
                names.update(folders + files)
                script = (read_text(os.path.join(folder, _INSTALLS)) if _INSTALLS in files else "") or ""
                names.update(re.findall(r"[\w.+-]+", script))
                self._installs_unnamed |= bool(re.search(r"execute_process\(COMMAND (?!\S*(strip|ranlib))", script))
        if self.graph:
            texts = [" ".join(action.argv) for action in self.graph.actions if action.role != COMPILE]
            names.update(name for text in texts + list(self.graph.outputs) for name in re.findall(r"[\w.+-]+", text))
        names.update([name.partition(".")[0] for name in names])
        return names


def check_artifacts(findings, step, products):
    # type: (Findings, Step, Products) -> None
    verdicts = {pattern: _can_match(pattern, step, products) for pattern in step["artifacts"]}
    for pattern in [pattern for pattern in step["artifacts"] if verdicts[pattern] is False]:
        is_sure = products.is_closed and bool(_ALWAYS_DECLARED.match(posixpath.basename(pattern)))
        cause = "Nothing in the source or the build%s matches the artifact %s." % ("'s graph" * (not is_sure), pattern)
        findings.found(
            FleetError(cause, "Correct the recipe's `artifacts`, or add what makes it to `targets`."), is_sure
        )
    for verdict, tell, said in (
        (True, findings.proved, "These artifacts can match: %s."),
        (None, findings.untried, "Whether these artifacts will match, since only running the build tells: %s."),
    ):
        if verdict in verdicts.values():
            tell(said % ", ".join(pattern for pattern in step["artifacts"] if verdicts[pattern] is verdict))


def _can_match(pattern, step, products):
    # type: (str, Step, Products) -> Optional[bool]
    graph, parts = products.graph, posixpath.normpath(pattern).split("/")
    if parts[0] == step["installed"]:
        if step["is_packaged"] or not graph or products.is_installed_blindly():
            return True if parts[1:] == ["**"] and graph else None
        return parts[-1] == "**" or products.may_appear(parts[-1])
    if graph and graph.could_make(pattern) and any(_overlaps(parts, path.split("/")) for path in graph.outputs):
        return True
    if matches(step["root"], pattern) and not pattern.startswith("bazel-"):
        return True
    if step["is_packaged"] or not graph or (step["generated"] and not pattern.startswith("bazel-")):
        return None
    if not graph.could_make(pattern):
        return None if pattern.startswith(("bazel-", "/")) else False
    is_mentioned = not WILDCARD.search(parts[-1]) and any(
        parts[-1] in word for action in graph.actions if action.role == OTHER for word in action.argv
    )
    return None if is_mentioned or _UNLISTED.search(pattern) or graph.is_partial else False


def _overlaps(pattern, path):
    # type: (List[str], List[str]) -> bool
    """Either may be the longer: a pattern can name a folder of outputs, and an output can be a folder."""
    if not (pattern and path):
        return True
    if pattern[0] == "**":
        return len(pattern) == 1 or fnmatchcase(path[-1], pattern[-1])
    return fnmatchcase(path[0], pattern[0]) and _overlaps(pattern[1:], path[1:])
