"""Tries each set of options that the graph gives a compiler or a linker, on a program with nothing in it."""

from __future__ import absolute_import, division, print_function

import os
import re
from collections import OrderedDict

from ..governor.command_lines import COMPILERS, program_of
from ..paths import is_within
from .graph import COMPILE, LINK

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Set, Tuple  # noqa: F401

    from ..errors import FleetError  # noqa: F401
    from .graph import Action, Graph  # noqa: F401
    from .trial import Trial  # noqa: F401

    # An action, how its trial failed, and whether the action itself must fail so.
    Doubt = Tuple[Action, FleetError, bool]

_MOST_SETS = 120
_WITH_A_FILE = re.compile(r"-([oIDU]|M[FTQ]|include|imacros|isystem|iquote|idirafter)$")
_ABOUT_FILES = re.compile(r"-[IDU]|-M[MDPG]*$|-frandom-seed|-f\w+-prefix-map|-c$|-Winvalid-pch|-(isystem|iquote)")
_HANDS_ON = re.compile(r" (-x cuda|-X\w+) ")
_FOR_ANY_LINK = re.compile(
    r"-[lLB].|-m(?!llvm)|-fuse-ld=|--(sysroot|target)=|-specs=|-(static.*|pthread|shared|nostd\w+|stdlib=.*|fopenmp)$"
    r"|-fsanitize=|-Wl,-[lL][^,]+$|-Wl,--[a-z-]+$"
)
# Their value is the next word, which is left out.
_BEFORE_A_VALUE = re.compile(
    r"-Wl,--(.*script|dynamic-list|rpath.*|soname|library.*|wrap|undefined|entry|exclude-libs)$"
)
# With these the real link may have another linker or other folders than the trial.
_CHANGES_THE_LINK = re.compile(r"@|-T|-Wl,.*(,-[LT]|library-path|sysroot)|-Wl,-T|--ld-path|-target$|--sysroot$|--gcc-")
# gcc names an unknown -Wno-X beside any other complaint.
_REFUSED = re.compile(
    r"unrecognized (command.line )?option (?!.-Wno-)|unknown (option|argument|value|architectural)|bad value"
    r"|invalid (feature modifier|value)|unsupported (gnu version|gpu architecture|option)",
    re.I,
)
_NO_LIBRARY = re.compile(r"(?:cannot find|unable to find library) -l|cannot find .ld.")


def doubts(graph, trial, compiler, work):
    # type: (Graph, Trial, str, str) -> Tuple[int, List[Doubt]]
    """How many sets were tried, and those that failed. `compiler` stands in where a link's command is hidden."""
    made = {os.path.basename(path).partition(".")[0] for path in graph.outputs}
    own = {prefix + name[3:] for name in made if name.startswith("lib") for prefix in ("-l", "-l:lib", "-Wl,-l")}
    compiles = _distinct(graph.actions, COMPILE, _of_a_compile)
    links = _distinct(graph.actions, LINK, lambda action: _of_a_link(action, own, compiler))
    found = []  # type: List[Doubt]
    for argv, action in compiles.items():
        source = trial.write(
            "empty" + os.path.splitext(action.source)[1], "#ifndef __ASSEMBLER__\ntypedef int x;\n#endif\n"
        )
        error = trial.run(list(argv) + ["-c", source, "-o", source + ".o"], graph.folder, action.environment)
        if error:
            cause = "The compiler refuses the options of %s." % _shown(action.source, work)
            found.append((action, error.because(cause), bool(_REFUSED.search(error.said))))
    source = trial.write("linked.c", "int main(void) { return 0; }\n")
    if links and not trial.run([compiler, "-x", "c", "-fPIC", "-c", source, "-o", source + ".o"]):
        for argv, action in links.items():
            words = [argv[0], source + ".o", "-o", source + ".out"] + list(argv[1:])
            error = trial.run(words, graph.folder, action.environment)
            if error and (_NO_LIBRARY.search(error.said) or _REFUSED.search(error.said)):
                is_sure = _is_like_the_link(argv, action, graph, work)
                words = [os.path.basename(action.output), "cannot" if is_sure else "may not"]
                found.append((action, error.because("The link of {} {} succeed.".format(*words)), is_sure))
    return len(compiles) + len(links), found


def _is_like_the_link(tried, action, graph, work):
    # type: (List[str], Action, Graph, str) -> bool
    folders = [word.partition("-L")[2] for word in tried if word.startswith(("-L", "-Wl,-L")) and "_solib" not in word]
    own = [path for path in (os.path.join(graph.folder, folder) for folder in folders) if is_within(path, work)]
    may_be_filled = any(graph.is_open or not os.path.isdir(path) for path in own)
    return bool(action.argv[0]) and not (may_be_filled or any(map(_CHANGES_THE_LINK.match, action.argv)))


def _distinct(actions, role, argv_of):
    # type: (List[Action], str, Callable[[Action], List[str]]) -> Dict[Any, Action]
    found = OrderedDict()  # type: Dict[Any, Action]
    for action in actions:
        argv = tuple(argv_of(action)) if action.role == role else ()
        if argv and len(found) < _MOST_SETS:
            found.setdefault(argv, action)
    return found


def _of_a_compile(action):
    # type: (Action) -> List[str]
    """nvcc takes seconds even over nothing, and a real compile of each kind tells as much."""
    argv, name = action.argv, os.path.basename(action.source)
    if not (_is_a_driver(argv[0]) and re.search(r"\.(c|cc|cpp|cxx|S)$", name)) or _HANDS_ON.search(" ".join(argv)):
        return []
    return argv[:1] + [
        word
        for before, word in zip(argv, argv[1:])
        if not (any(map(_WITH_A_FILE.match, (before, word))) or _ABOUT_FILES.match(word) or word.endswith(name))
    ]


def _of_a_link(action, own, compiler):
    # type: (Action, Set[str], str) -> List[str]
    """Without the options that name the build's `own` libraries."""
    if action.argv[0] and not _is_a_driver(action.argv[0]):
        return []
    words = re.sub(r"\0(?:-Xlinker\0)?(-[lLB])\0(?:-Xlinker\0)?", "\0\\1", "\0".join(action.argv)).split("\0")
    kept = [
        word
        for before, word in zip(words, words[1:])
        if _FOR_ANY_LINK.match(word) and not _BEFORE_A_VALUE.match(word) and before != "-Xlinker"
    ]
    kept = [word for word in kept if word.partition(".")[0] not in own]
    return [action.argv[0] or compiler] + kept if kept else []


def _is_a_driver(program):
    # type: (str) -> bool
    name = program_of(program)
    return name.endswith(("is_not_gcc", "cc_wrapper.sh")) or (name in COMPILERS and not re.match("nvcc|m?o?ld", name))


def _shown(path, work):
    # type: (str, str) -> str
    return re.sub(r"^%s/(source|output)/" % re.escape(work), "", path)
