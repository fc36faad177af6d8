"""Which of a graph's actions run first. Pure."""

from __future__ import absolute_import, division, print_function

import os
import re
from collections import OrderedDict, namedtuple

from .graph import COMPILE, LINK

MYPY = False
if MYPY:
    from typing import Callable, Dict, List, Set, Tuple  # noqa: F401

    from .graph import Action  # noqa: F401

# Any one of the `candidates` will do. An urgent wish is worth a second, longer round.
Wish = namedtuple("Wish", "what candidates is_urgent")

FIRST_SHARE, SECOND_SHARE = 0.04, 0.2
_MOST_KINDS = 40
_CANDIDATES = 3
_SAMPLES = 8
_SHELL_WORDS = re.compile(r"((ba)?sh|cd|source|set|mkdir|export|for|if|do|done|then|fi|echo)$|-")


def kind_of(action):
    # type: (Action) -> str
    if action.role == COMPILE:
        is_cuda = "cuda" in [after for word, after in zip(action.argv, action.argv[1:]) if word == "-x"]
        suffix = ".cu" if is_cuda else os.path.splitext(action.source)[1]
        compiler = os.path.basename(action.argv[0])
        return "a compile%s%s" % (" of a %s file" % suffix * bool(suffix), " by %s" % compiler * bool(compiler))
    return "a link" if action.role == LINK else "a run of %s" % _program(action.argv)


def of_each_kind(actions, size_of):
    # type: (List[Action], Callable[[Action], int]) -> List[Wish]
    """Compiles come before generators, and those before compiles that differ only in their processor's options."""
    kinds = _grouped(actions, kind_of)
    ordered = sorted(kinds, key=lambda kind: kinds[kind][0].role != COMPILE)[:_MOST_KINDS]
    wishes = [Wish(kind, _typical(kinds[kind], size_of), False) for kind in ordered]
    tuned = _grouped([one for one in actions if one.role == COMPILE and _tuning(one)], _tuning)
    return wishes + [Wish("", _typical(some, size_of), False) for some in list(tuned.values())[:_MOST_KINDS]]


def samples(compiles, size_of):
    # type: (List[Action], Callable[[Action], int]) -> List[Wish]
    """For the estimates. The largest sources are left out, since the other cores would wait for them."""
    ordered = sorted(compiles, key=size_of)
    places = sorted({len(ordered) * (number + 1) // (_SAMPLES + 2) for number in range(_SAMPLES)})
    return [Wish("", [ordered[place]], False) for place in places if ordered]


def choose(wishes, costs, paid, budget):
    # type: (List[Wish], Dict[str, Set[str]], Set[str], int) -> Tuple[List[Tuple[Wish, Action]], Set[str]]
    """The wishes that `budget` compiles can meet, in their order, and all that is then `paid` for."""
    chosen = []
    for wish in wishes:
        action = min(wish.candidates, key=lambda one: len(costs[one.output] - paid))
        if len(paid | costs[action.output]) <= max(budget, len(paid)):
            chosen.append((wish, action))
            paid = paid | costs[action.output]
    return chosen, paid


def _typical(actions, size_of):
    # type: (List[Action], Callable[[Action], int]) -> List[Action]
    """The earliest need least before them."""
    if actions[0].role != COMPILE:
        return actions[:_CANDIDATES]
    return [sorted(actions, key=size_of)[len(actions) // 3]] + actions[: _CANDIDATES - 1]


def _grouped(actions, name_of):
    # type: (List[Action], Callable[[Action], str]) -> Dict[str, List[Action]]
    groups = OrderedDict()  # type: Dict[str, List[Action]]
    for action in actions:
        groups.setdefault(name_of(action), []).append(action)
    return groups


def _tuning(action):
    # type: (Action) -> str
    return " ".join(word for word in action.argv if word.startswith("-m"))


def _program(argv):
    # type: (List[str]) -> str
    """The first that does the work, with its script if it is an interpreter."""
    text = argv[2] if argv[1:2] == ["-c"] and argv[2:] else " ".join(argv)
    for command in re.split(r"&&|;", text):
        names = [os.path.basename(word.strip("\"'")) for word in command.split()]
        names = [name for name in names if "=" not in name and name != "env"]
        if names and not _SHELL_WORDS.match(names[0]) and re.match(r"[\w.+-]+$", names[0]):
            scripts = [name for name in names[1:] if re.match(r"[\w.+-]+\.(py|pl|cmake)$", name)]
            return " ".join(names[:1] + scripts[:1] * bool(re.match(r"python|perl|cmake", names[0])))
    return "a shell command"
