"""Runs first the actions that are most likely to fail. All of them are the build's own, so their work is kept."""

from __future__ import absolute_import, division, print_function

import os
import re

from ..errors import FleetError
from . import picks
from .findings import each_of

MYPY = False
if MYPY:
    from typing import List, Set  # noqa: F401

    from .findings import Findings  # noqa: F401
    from .graph import Action, Graph  # noqa: F401
    from .picks import Wish  # noqa: F401

_MOST_NAMES = 6
_LACKS_A_FILE = re.compile(
    r"(?i)no such file|not found|cannot (find|open)|no module named|does not exist|undefined ref"
)


def run(findings, graph, special, least):
    # type: (Findings, Graph, List[Wish], int) -> Set[str]
    """Gives the outputs that the tool was asked for. Even a small build may spend `least` compiles."""
    compiles = graph.compiles
    budget, most = (max(least, int(share * len(compiles))) for share in (picks.FIRST_SHARE, picks.SECOND_SHARE))
    if not budget:
        findings.untried("Single actions, since the build is small.")
        return set()
    wishes = special + picks.of_each_kind(graph.actions, _size_of) + picks.samples(compiles, _size_of)
    costs = graph.costs(sorted({action.output for wish in wishes for action in wish.candidates}))
    asked, paid = set(), set()  # type: Set[str], Set[str]
    for allowed, is_second in ((budget, False), (most, True)):
        chosen, paid = picks.choose([wish for wish in wishes if wish.is_urgent or not is_second], costs, paid, allowed)
        wishes = [wish for wish in wishes if not any(wish is one for one, dummy in chosen)]
        outputs = {action.output for dummy, action in chosen} - asked
        asked |= outputs
        errors = _errors(graph, outputs)
        # A project that does not declare what a generator makes relies on the whole build's order.
        errors = _errors(graph, outputs) if errors and graph.opaque & outputs else errors
        for error in errors:
            said = " ".join(error.details.get("diagnosis", {}).get("evidence", []))
            findings.found(error, is_sure=not (graph.opaque - asked and _LACKS_A_FILE.search(said)))
        if errors:
            return asked
        if any(wish.what for wish, dummy in chosen):
            said = "With %d of %d compiles, these have run and work: %s."
            findings.proved(said % (len(paid), len(compiles), _listed([wish for wish, dummy in chosen])))
    if any(wish.what for wish in wishes):
        findings.untried("These need too much of the build before them: %s." % _listed(wishes))
    return asked


def _errors(graph, outputs):
    # type: (Graph, Set[str]) -> List[FleetError]
    try:
        if outputs:
            graph.build(sorted(outputs))
    except FleetError as error:
        return each_of(error)
    return []


def _listed(wishes):
    # type: (List[Wish]) -> str
    names = [wish.what for wish in wishes if wish.what]
    return "; ".join(names[:_MOST_NAMES] + ["and %d more" % (len(names) - _MOST_NAMES)] * (len(names) > _MOST_NAMES))


def _size_of(action):
    # type: (Action) -> int
    return os.path.getsize(action.source) if os.path.isfile(action.source) else 0
