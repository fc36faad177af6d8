"""The graph of a build folder that CMake has written for Ninja."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import json
import os
import re
from collections import namedtuple

from ansible.module_utils.common.text.converters import to_native, to_text

from .. import programs
from ..files import read_lines
from ..governor.command_lines import COMPILERS, program_of, words_of
from ..rehearsal.graph import COMPILE, LINK, OTHER, Action, Graph
from ..rehearsal.trial import Trial

MYPY = False
if MYPY:
    from typing import Dict, List, Optional, Set  # noqa: F401

    from ..jobs.job import Job, Step  # noqa: F401

Edge = namedtuple("Edge", "outputs rule inputs variables")
_PATH = re.compile(r"(?:\$.|[^\s$])+")
_BUILD = re.compile(r"build ((?:\$.|[^:$])+): (\S+)(.*)")
# These say what else a rule does.
_COMMANDS = re.compile(r"  (COMMAND|PRE_LINK|POST_BUILD) = (.*)")
# CMake's own goals, and its check of whether it must run again.
_HOUSEKEEPING = re.compile(
    r"(.*/)?(CMakeFiles/(install|test|package|\w+_cache)\b.*\.util|build\.ninja|cmake\.verify_globs)$"
)


def read(job, step):
    # type: (Job, Step) -> Optional[Graph]
    """Raises where Ninja would refuse to start."""
    options, trial = step["graph"], Trial(job.supervisor, step["environment"])
    if not os.path.isfile(os.path.join(options["folder"], "build.ninja")):
        job.findings.untried("Single actions and their options, since configure has left no graph.")
        return None
    error = trial.run(["ninja", "-n"] + options["targets"], options["folder"])
    if error:
        raise error.because("Ninja cannot build the targets.")
    listed = programs.run(["ninja", "-t", "compdb"], folder=options["folder"], variables=step["environment"])
    entries = json.loads(to_text(listed, errors="surrogate_then_replace"), strict=False)
    graph = NinjaGraph(job, step, {to_native(one["output"]): to_native(one["command"]) for one in entries})
    job.findings.proved("Ninja knows the targets and has every input.")
    return graph


class NinjaGraph(Graph):
    def __init__(self, job, step, commands):
        # type: (Job, Step, Dict[str, str]) -> None
        folder, self._chdir = step["graph"]["folder"], step["graph"]["chdir"]
        Graph.__init__(self, folder, "" if folder == self._chdir else os.path.relpath(folder, self._chdir) + "/")
        self._job, self._environment = job, step["environment"]
        self._makers = {}  # type: Dict[str, Edge]
        defaults = self._parse()
        targets = step["graph"]["targets"] or defaults
        self.is_partial = not all(target in self._makers for target in targets)
        for edge in self._needed(targets):
            first = edge.outputs[0]
            if edge.rule != "phony":
                self.outputs.update(os.path.relpath(os.path.join(folder, path), self._chdir) for path in edge.outputs)
                self.opaque.update([first] * any(text != ":" for text in edge.variables.values()))
                self.actions += [] if _HOUSEKEEPING.match(first) else [self._action(edge, commands.get(first, ""))]

    def costs(self, outputs):
        # type: (List[str]) -> Dict[str, Set[str]]
        return {path: {one.outputs[0] for one in self._needed([path]) if _compiles(one)} for path in outputs}

    def build(self, outputs):
        # type: (List[str]) -> None
        argv = ["ninja", "-k", "0"] + ["-C", self.unit_prefix] * bool(self.unit_prefix) + outputs
        request = {"argv": argv, "chdir": self._chdir, "environment": self._environment, "label": "ninja"}
        self._job.run_command(self._job.with_proxy(dict(request, creates=[], tells_each=True)))

    def could_make(self, pattern):
        # type: (str) -> bool
        return not pattern.startswith("/")

    def _parse(self):
        # type: () -> List[str]
        """Gives the default targets."""
        defaults, variables = [], {}  # type: List[str], Dict[str, str]
        for line in read_lines(os.path.join(self.folder, "build.ninja")):
            line = line.replace("${cmake_ninja_workdir}", self.folder + "/")
            build, command = _BUILD.match(line), _COMMANDS.match(line)
            if build:
                variables = {}
                edge = Edge(_paths(build.group(1)), build.group(2), _paths(build.group(3)), variables)
                self._makers.update(dict.fromkeys(edge.outputs, edge))
            elif command:
                variables[command.group(1)] = command.group(2).strip()
            elif line.startswith("default "):
                defaults += _paths(line)[1:]
        return defaults

    def _needed(self, targets):
        # type: (List[str]) -> List[Edge]
        """Each edge after those that it needs."""
        found, seen = [], set()  # type: List[Edge], Set[int]
        stack = [(path, False) for path in reversed(targets)]
        while stack:
            path, is_ready = stack.pop()
            edge = self._makers.get(path)
            if edge and is_ready:
                found.append(edge)
            elif edge and id(edge) not in seen:
                seen.add(id(edge))
                stack += [(path, True)] + [(one, False) for one in reversed(edge.inputs)]
        return found

    def _action(self, edge, command):
        # type: (Edge, str) -> Action
        words = words_of(command or edge.variables.get("COMMAND", ""))
        start = next((at for at, word in enumerate(words) if _is_a_compiler(word)), None)
        is_a_link = "_LINKER__" in edge.rule
        if start is not None and (is_a_link or "_COMPILER__" in edge.rule):
            words = words[start:]
            words = [word for word in words[: (words + ["&&"]).index("&&")] if word[:2] not in ("-I", "-D")]
        if _compiles(edge):
            source = os.path.join(self.folder, "".join(edge.inputs[:1]))
            return Action(COMPILE, edge.outputs[0], source, [""] if start is None else words, {})
        return Action(LINK if is_a_link else OTHER, edge.outputs[0], "", words or [""], {})


def _is_a_compiler(word):
    # type: (str) -> bool
    return word[:1] != "-" and program_of(word) in COMPILERS and program_of(word) != "ccache"


def _compiles(edge):
    # type: (Edge) -> bool
    return edge.rule != "phony" and edge.outputs[0].endswith(".o") and "_LINKER__" not in edge.rule


def _paths(text):
    # type: (str) -> List[str]
    words = [word for word in _PATH.findall(text) if word.strip("|@")]
    return [re.sub(r"\$(.)", r"\1", word) if "$" in word else word for word in words]
