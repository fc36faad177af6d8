"""The compiles whose source includes a header that seems to be nowhere. Only running them can tell for sure."""

from __future__ import absolute_import, division, print_function

import os
import re

from ..files import read_text
from .picks import Wish

MYPY = False
if MYPY:
    from typing import Dict, Iterator, List  # noqa: F401

    from .graph import Action  # noqa: F401
    from .products import Products  # noqa: F401
    from .trial import Trial  # noqa: F401

_DIRECTIVE = re.compile(r'(?m)^[ \t]*#[ \t]*(?:(if)|(endif)|include[ \t]*["<]([\w./+-]+)[">])')
_MOST_HEADERS = 4


def wishes(compiles, trial, compiler, products):
    # type: (List[Action], Trial, str, Products) -> List[Wish]
    readers = {}  # type: Dict[str, Action]
    for action in compiles:
        for name in always_included(read_text(action.source) or ""):
            readers.setdefault(name, action)
    foreign = sorted(name for name in readers if not products.has_file(os.path.basename(name)))
    text = "".join("#if !__has_include(<%s>)\nlacks %d\n#endif\n" % (name, at) for at, name in enumerate(foreign))
    said = trial.ask([compiler, "-x", "c++", "-E", "-P", trial.write("headers.cc", text)]).output if foreign else ""
    missing = [foreign[int(at)] for at in re.findall(r"lacks (\d+)", said)]
    # The headers of one library are mostly missing together.
    by_library = {name.partition("/")[0]: name for name in reversed(missing)}
    names = sorted(by_library.values())[:_MOST_HEADERS]
    return [Wish("a compile that includes " + name, [readers[name]], False) for name in names]


def always_included(text):
    # type: (str) -> Iterator[str]
    depth = 0
    for opens, closes, name in _DIRECTIVE.findall(text):
        depth += bool(opens) - bool(closes)
        if name and not depth:
            yield name
