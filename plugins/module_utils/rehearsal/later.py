"""Checks for the programs and the Python modules that packaging and the smoke test will need."""

from __future__ import absolute_import, division, print_function

import os
import re
import sys
import zipfile

from .. import programs
from ..errors import FleetError
from ..files import expand, read_text
from .graph import OTHER

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterator, List, Set, Tuple  # noqa: F401

    from .findings import Findings  # noqa: F401
    from .graph import Graph  # noqa: F401
    from .products import Products  # noqa: F401
    from .trial import Trial  # noqa: F401

    # See plugin_utils/planning/wants.py.
    Want = Dict[str, Any]
    # What is wanted, how it stands, and the remedy.
    Verdict = Tuple[str, str, str]

# Run by the Python in question, on a script that comes as its input. It runs nothing of the project's.
_EXAMINE = """
import ast, os, sys
try:
    from importlib.util import find_spec as find
except ImportError:
    from pkgutil import find_loader as find
try:
    body = ast.parse(getattr(sys.stdin, "buffer", sys.stdin).read()).body
except SyntaxError as error:
    sys.exit("syntax line %s: %s" % (error.lineno, error.msg))
place = "first"
for number, node in enumerate(body):
    if isinstance(node, ast.Import) or isinstance(node, ast.ImportFrom) and not node.level:
        for name in [one.name for one in node.names] if isinstance(node, ast.Import) else [node.module]:
            name = name.split(".")[0]
            is_found = name in sys.modules or find(name)
            print(("found " if is_found else place + " ") + name)
            if is_found and name == "setuptools":  # It brings other modules along.
                __import__(name)
            elif os.path.exists(name) or os.path.exists(name + ".py"):
                place = "later"
    elif number or not isinstance(node, ast.Expr):
        place = "later"
"""
_MAKES_WHEELS = """
try:
    import setuptools.command.bdist_wheel
except ImportError:
    import setuptools, wheel
"""
# No build makes these, whatever its files are called.
_TOOLS = ("auditwheel", "build", "Cython", "jinja2", "numpy", "packaging", "pip", "setuptools", "wheel", "yaml")
# A doubtful thing is not there, but might be by then. Of an unknown one, that is to be expected.
_FOUND, _UNKNOWN, _DOUBTFUL, _MISSING = "found", "unknown", "doubtful", "missing"
_MOST_GENERATORS = 40
_GIVE_PROGRAM = "Add its package to the recipe's `packages`, or correct the name."
_GIVE_MODULE = "Add its package to the recipe's `python_packages`, or correct the name."
_GIVE_TO_THE_TEST = "Add its package to artifacts_system_packages, or correct the recipe's `smoke_test`."


def check(findings, trial, later, products):
    # type: (Findings, Trial, Dict[str, Any], Products) -> Tuple[List[str], List[str]]
    """`later` is one step's `wants`, with `who` it is and the `folder` in which it runs.

    Tells of what it lacks, and gives what was found and what stays unknown.
    """
    told = {_FOUND: [], _UNKNOWN: []}  # type: Dict[str, List[str]]
    for want in later["wants"]:
        for what, state, remedy in _CHECKS[want["kind"]](want, trial, later, products):
            if state in told:
                told[state] += [what] * (what not in told[state])
                continue
            is_for_a_test = later["is_a_test"] and not later["wheels"] and remedy in (_GIVE_PROGRAM, _GIVE_MODULE)
            error = FleetError("%s needs %s." % (later["who"], what), _GIVE_TO_THE_TEST if is_for_a_test else remedy)
            findings.found(error, state == _MISSING and want["is_sure"])
    return told[_FOUND], told[_UNKNOWN]


def of_generators(graph, tried):
    # type: (Graph, Set[str]) -> List[Dict[str, Any]]
    """Those that are Python scripts. CMake makes one wait for all the libraries of its target, so few can run early."""
    found = {}  # type: Dict[Tuple[str, str], Dict[str, Any]]
    is_fixed = not any(re.search(r"\bpip3?\b", " ".join(one.argv)) for one in graph.actions if one.role == OTHER)
    for action in [one for one in graph.actions if one.role == OTHER and one.output not in tried]:
        is_plain = not re.search(r"PYTHON\w+=|PATH=|\|\||activate", " ".join(action.argv))
        for python, script in zip(action.argv, action.argv[1:]) if is_plain else []:
            if re.match(r"python[\d.]*$", os.path.basename(python)) and re.match(r"/.*\.py$", script):
                want = {"kind": "python", "python": python, "path": script, "text": "", "is_sure": is_fixed}
                who = "The generator " + os.path.basename(script)
                found[python, script] = {"who": who, "wants": [want], "folder": "/", "wheels": "", "is_a_test": False}
    return [found[key] for key in sorted(found)][:_MOST_GENERATORS]


def _program(want, trial, later, products):
    # type: (Want, Trial, Dict[str, Any], Products) -> Iterator[Verdict]
    name, is_a_test = want["name"], later["is_a_test"]
    is_foreign = not is_a_test and ("/" not in name or name.startswith("/usr/"))
    if "/" in name and not is_foreign:
        for verdict in _script(want, trial, later, products):
            yield verdict
    # The shell knows its own commands too, and a smoke test has the login's PATH.
    elif not trial.ask(["bash", "-c", 'type -- "$0"', name]).status or (is_a_test and programs.locate(name)):
        yield name, _FOUND, ""
    elif products.may_appear(os.path.basename(name)) or not (is_foreign or products.graph):
        yield "whether the build makes " + name, _UNKNOWN, ""
    else:
        state = _MISSING if is_foreign or products.is_closed else _DOUBTFUL
        yield "the program %s, which is not there" % name, state, _GIVE_PROGRAM


def _script(want, trial, later, products):
    # type: (Want, Trial, Dict[str, Any], Products) -> Iterator[Verdict]
    path = os.path.join(later["folder"], want["name"])
    name = os.path.basename(path)
    if os.path.isabs(path) and os.path.exists(path):
        yield name, _FOUND, ""
        yield "what %s runs" % name, _UNKNOWN, ""
    elif products.may_appear(name) or not (products.graph or name.endswith((".sh", ".py"))):
        yield "whether the build makes " + name, _UNKNOWN, ""
    else:
        state = _MISSING if products.is_closed else _DOUBTFUL
        yield "the file %s, which is not there" % want["name"], state, "Correct its path."


def _wheel(want, trial, later, products):
    # type: (Want, Trial, Dict[str, Any], Products) -> Iterator[Verdict]
    if trial.ask([want["python"], "-c", _MAKES_WHEELS]).status == 1:
        yield "the Python modules setuptools and wheel, which are not both there", _DOUBTFUL, _GIVE_MODULE


def _python(want, trial, later, products):
    # type: (Want, Trial, Dict[str, Any], Products) -> Iterator[Verdict]
    path = os.path.join(later["folder"], want["path"])
    text = want["text"] or (read_text(path) if os.path.isfile(path) else "") or ""
    folder = os.path.dirname(path) if want["path"] and text else later["folder"] or None
    ending = trial.ask([want["python"] or sys.executable, "-c", _EXAMINE], folder, answer=text)
    if ending.errors.startswith("syntax "):
        what = "a script that its Python can read (%s)" % ending.errors[len("syntax ") :].strip()
        yield what, _MISSING, "Correct the script. It must suit the host's Python."
    gathered = _modules_in(later["wheels"])
    for place, name in sorted({tuple(line.split()) for line in ending.output.splitlines() if line.count(" ") == 1}):
        is_a_tool = name in _TOOLS and not later["wheels"]
        is_sure = place == "first" and (is_a_tool or products.is_closed)
        if place == "found" or name in gathered:
            yield name, _FOUND, ""
        elif (products.may_appear(name) and not is_a_tool) or ("sys.path" in text and not is_sure):
            yield "whether the build provides the module " + name, _UNKNOWN, ""
        else:
            yield "the Python module %s, which is not there" % name, _MISSING if is_sure else _DOUBTFUL, _GIVE_MODULE


def _modules_in(folder):
    # type: (str) -> Set[str]
    names = []  # type: List[str]
    for path in filter(zipfile.is_zipfile, expand(folder, "*.whl") if folder else []):
        with zipfile.ZipFile(path) as wheel:
            names += wheel.namelist()
    return {name.partition("/")[0].partition(".")[0] for name in names}


_CHECKS = {"program": _program, "script": _script, "wheel": _wheel, "python": _python}
