"""A Bazel build's graph, by way of the rule in plugin_utils/engines/rehearsal.bzl."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import json
import os
import re

from ansible.module_utils.common.text.converters import to_native

from ...errors import FleetError
from ...files import expand, make_dirs, read_lines, remove_tree, write_atomically
from ...rehearsal.graph import COMPILE, LINK, OTHER, Action, Graph
from . import bazel_job

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterator, List, Optional, Set  # noqa: F401

    from ...jobs.job import Job, Step  # noqa: F401

PACKAGE = "edgebuild_rehearsal"
_BUILD = """load(":rehearsal.bzl", "rehearsal")

rehearsal(name = "%s", targets = %s, asked = %s, wanted = %s, testonly = True, tags = ["manual"])
"""
_FIRST_WITH_A_GRAPH, _FIRST_TO_SEE_GENERATORS, _FIRST_TO_VALIDATE = (0, 19), (4,), (5,)
_PATTERN = re.compile(r"-|.*(\.\.\.|:all|:\*|:all-targets)$|[^/@:]")
_ROLES = {"CppCompile": COMPILE, "CppLink": LINK}
_OUTPUT_FOLDER = re.compile(r"bazel-out/[^/]+/(bin|genfiles)/")


def read(job, step):
    # type: (Job, Step) -> Optional[Graph]
    """Only a plain analysis can refuse the build, since the rule may fail where the targets would not."""
    options, profile = step["graph"], job.supervisor.profile
    build, targets = bazel_job.Build(job.supervisor, job.with_proxy(options), {}, rehearses=True), options["targets"]
    is_analysed = step["is_all"] or build.version() < _FIRST_WITH_A_GRAPH or any(map(_PATTERN.match, targets))
    if is_analysed:
        targets = _analyse(job, build, targets)
    graph, heap_mb = None, profile.heap_mb
    try:
        graph = BazelGraph(job, options, build, targets) if build.version() >= _FIRST_WITH_A_GRAPH else None
    except FleetError:
        job.supervisor.note("the rehearsal's own rule has failed, which says nothing about the build")
    profile.heap_mb = heap_mb
    if not (graph or is_analysed):
        _analyse(job, build, targets)
    job.findings.proved("Bazel has fetched all that the targets need, and analysed them.")
    if graph and graph.is_partial:
        job.findings.untried("The actions behind some generated files, which this Bazel does not tell.")
    if not graph:
        job.findings.untried("Single actions and their options, since this Bazel did not tell its graph.")
    return graph


def _analyse(job, build, targets):
    # type: (Job, bazel_job.Build, List[str]) -> List[str]
    """Gives the labels that patterns stand for."""
    events, has_patterns = os.path.join(job.supervisor.state.tmp, "events.json"), any(map(_PATTERN.match, targets))
    is_listed = has_patterns and build.version() >= _FIRST_WITH_A_GRAPH
    build.run(targets, ["--nobuild"] + ["--build_event_json_file=" + events] * is_listed)
    found = [json.loads(line)["id"].get("targetConfigured") for line in read_lines(events)] if is_listed else []
    return sorted({one["label"] for one in found if one}) if is_listed else targets


class BazelGraph(Graph):
    def __init__(self, job, options, build, targets):
        # type: (Job, Dict[str, Any], bazel_job.Build, List[str]) -> None
        Graph.__init__(self, "")
        self._job, self._options, self._build = job, options, build
        self._targets = ["//" * target.startswith(":") + target for target in targets]
        environment = {}  # type: Dict[str, str]
        for fields in self._ask():
            if fields[0] == "E":
                environment = dict(pair.split("=", 1) for pair in fields[1:])
            elif fields[0] == "A":
                self.actions.append(self._action(fields[1], fields[2], fields[3], fields[4:], environment))
            elif _OUTPUT_FOLDER.match(fields[1]):
                self.outputs.add(_OUTPUT_FOLDER.sub("bazel-bin/", fields[1]))
                self.is_partial |= fields[0] == "U" and "/external/bazel_tools/" not in fields[1]
        self.outputs.update(_OUTPUT_FOLDER.sub("bazel-bin/", action.output) for action in self.actions)

    def costs(self, outputs):
        # type: (List[str]) -> Dict[str, Set[str]]
        return {fields[1]: set(fields[2:]) for fields in self._ask(asked=outputs)} if outputs else {}

    def build(self, outputs):
        # type: (List[str]) -> None
        # The steps after the compile must not take what these actions change for unchanged.
        had_ended = self._job.record.made_from("compile"), self._job.record.versions(["compile"])[0]
        self._job.begin("compile")
        if not self._run([], outputs):
            self._job.record.write("compile", *had_ended)

    def could_make(self, pattern):
        # type: (str) -> bool
        return pattern.startswith("bazel-bin/")

    def _ask(self, asked=()):
        # type: (Any) -> Iterator[List[str]]
        self._run(list(asked), [])
        pattern = "execroot/*/bazel-out/*/bin/%s/graph.txt" % PACKAGE
        paths = expand(self._options["output_base"], pattern)
        if not paths:
            raise FleetError("Bazel did not write the rehearsal's graph.")
        for path in paths:
            self.folder = path.rpartition("/bazel-out/")[0]
            for line in read_lines(path):
                yield line.rstrip("\n").split("\t")
            # A command may hold a secret.
            remove_tree(path)

    def _run(self, asked, wanted):
        # type: (List[str], List[str]) -> bool
        folder, version, rule = (
            os.path.join(self._options["workspace"], PACKAGE),
            self._build.version(),
            self._options["rule"],
        )
        lists = [json.dumps(words, ensure_ascii=False) for words in (self._targets, asked, wanted)]
        make_dirs(folder)
        try:
            old = rule.replace(", apply_to_generating_rules = True", "")
            write_atomically(os.path.join(folder, "rehearsal.bzl"), old if version < _FIRST_TO_SEE_GENERATORS else rule)
            write_atomically(os.path.join(folder, "BUILD"), _BUILD % tuple([PACKAGE] + list(map(to_native, lists))))
            flags = ["--nocheck_visibility"] + ["--norun_validations"] * (version >= _FIRST_TO_VALIDATE)
            return self._build.run(["//" + PACKAGE], flags)
        finally:
            remove_tree(folder)

    def _action(self, mnemonic, output, source, words, environment):
        # type: (str, str, str, List[str], Dict[str, str]) -> Action
        is_an_archive = mnemonic == "CppLink" and output.endswith((".a", ".lo"))
        role = OTHER if is_an_archive else COMPILE if output.endswith(".o") else _ROLES.get(mnemonic, OTHER)
        argv = [word[1:-1] if re.match("'.*'$", word) else word for word in words]
        roots = {"external": self._options["output_base"], "bazel-out": self.folder}
        path = os.path.join(roots.get(source.partition("/")[0], self._options["workspace"]), source) if source else ""
        argv = ["ar"] if is_an_archive else argv
        return Action(role, output, path or _source_in(argv, self.folder) * (role == COMPILE), argv, environment)


def _source_in(argv, folder):
    # type: (List[str], str) -> str
    """Of a compile by a rule of the project's own, such as one for nvcc."""
    found = re.search(r"[\w./+-]+\.(cu|cc|cpp|cxx|c)\b(?![\w.])", " ".join(argv))
    return os.path.join(folder, found.group(0)) if found else ""
