"""Installing packages with apt-get alone, on boards whose apt is as old as Ubuntu 14.04's."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
import re
import time

from .errors import FleetError
from .files import make_dirs, write_atomically

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Optional, Set, Tuple  # noqa: F401

    Run = Callable[[List[str]], Tuple[int, str]]

ENVIRONMENT = {
    "LC_ALL": "C",
    "DEBIAN_FRONTEND": "noninteractive",
    "APT_LISTCHANGES_FRONTEND": "none",
    "NEEDRESTART_SUSPEND": "1",
}
STATUS_QUERY = ["dpkg-query", "--show", "--showformat=${Package}\t${Architecture}\t${Status}\t${Provides}\n"]

_BOARD_SUPPORT = "nvidia-l4t-"
_LOCK_POLL_S = 2
_LOCKED = re.compile(r"Could not get lock.*|.*(?:is|was) locked by another process.*")
# No trailing hyphen: apt would read that as "remove".
_NAME = re.compile(r"[a-z0-9][a-z0-9+.-]*[a-z0-9+](:[a-z0-9]+)?$")
_INSTALL = [
    "install",
    "--yes",
    "--no-install-recommends",
    "-oDpkg::Options::=--force-confdef",
    "-oDpkg::Options::=--force-confold",
    "-oAcquire::Retries=3",
    # Or apt takes a name that it does not know, such as g++ without indexes, for a regular expression.
    "-oAPT::Cmd::Pattern-Only=true",
]


def clean_names(names):
    # type: (List[str]) -> List[str]
    cleaned = []  # type: List[str]
    for name in " ".join(names).replace(",", " ").split():
        if not _NAME.match(name):
            raise FleetError("'%s' is not a package's name." % name[:80], "Write it like g++ or libc6-dev:armhf.")
        if name not in cleaned:
            cleaned.append(name)
    return cleaned


def installed_names(status, native_architecture):
    # type: (str, str) -> Set[str]
    """All the names, virtual ones too, under which the output of STATUS_QUERY has something installed."""
    names = set()
    for fields in (line.split("\t") for line in status.splitlines()):
        if len(fields) != 4 or not fields[2].endswith((" installed", " triggers-awaited", " triggers-pending")):
            continue
        package, architecture, dummy, provides = fields
        for name in [package] + [entry.split()[0] for entry in provides.split(",") if entry.strip()]:
            if architecture in ("all", native_architecture):
                names.update([name, "%s:%s" % (name, native_architecture)])
            else:
                names.add("%s:%s" % (name, architecture))
    return names


def objection(simulation):
    # type: (str) -> Optional[FleetError]
    """Why what `apt-get --simulate install` printed must not happen."""
    pattern = re.search(r"for (?:regex|glob) '(.*)'", simulation)
    if pattern:
        return FleetError("No package is called %s." % pattern.group(1), "Check its name for this distribution.")
    upgraded = re.findall(r"^Inst (\S+) \[", simulation, re.MULTILINE)
    removed = re.findall(r"^(?:Remv|Purg) (\S+)", simulation, re.MULTILINE)
    harm = ["upgrade " + name for name in upgraded if name.startswith(_BOARD_SUPPORT)]
    harm += ["remove " + name for name in removed if name.startswith(_BOARD_SUPPORT)]
    if harm:
        return FleetError(
            "A dependency would make apt %s, which can leave a Jetson unable to boot." % " and ".join(harm),
            "Nothing was installed. Point NVIDIA's apt source at the board's own L4T release, or upgrade L4T yourself.",
        )
    if removed:
        return FleetError(
            "A conflict would make apt remove %s." % ", ".join(removed),
            "Nothing was installed. Remove that yourself if it is not needed.",
        )
    return None


def objection_in_a_copy(simulation):
    # type: (str) -> Optional[FleetError]
    """A result that is built against a newer library than the board's may not run there."""
    upgraded = re.findall(r"^Inst (z?lib\S+) \[", simulation, re.MULTILINE)
    if not upgraded:
        return objection(simulation)
    return FleetError(
        "The build's packages need a newer %s than the board has." % ", ".join(upgraded),
        "Run `sudo apt install --only-upgrade %s` on the group's boards, or build on a board." % " ".join(upgraded),
    )


def only_from(repository, scratch):
    # type: (str, str) -> List[str]
    """apt's options for a folder of packages. The host's own sources and indexes stay as they are."""
    make_dirs(os.path.join(scratch, "lists/partial"))
    write_atomically(os.path.join(scratch, "sources.list"), "deb [trusted=yes] file:%s ./\n" % repository)
    return [
        "-oDir::Etc::SourceList=%s/sources.list" % scratch,
        "-oDir::Etc::SourceParts=-",
        "-oDir::State::Lists=%s/lists" % scratch,
        "-oDir::Cache::pkgcache=",
        "-oDir::Cache::srcpkgcache=",
    ]


def parse_selections(selections):
    # type: (str) -> Dict[str, str]
    """What each alternative points at, from `update-alternatives --get-selections`."""
    return dict(re.findall(r"^(\S+) +(?:auto|manual) +(/.*)$", selections, re.MULTILINE))


class Apt:
    """`run` gives a command's exit status and all its output."""

    def __init__(self, run, lock_timeout_s, judge=objection):
        # type: (Run, float, Callable[[str], Optional[FleetError]]) -> None
        self._run = run
        self._judge = judge
        self._lock_timeout_s = lock_timeout_s

    def missing(self, names):
        # type: (List[str]) -> List[str]
        native_architecture = self._run(["dpkg", "--print-architecture"])[1].strip()
        installed = installed_names(self._run(STATUS_QUERY)[1], native_architecture)
        return [name for name in names if name not in installed]

    def foresee(self, names):
        # type: (List[str]) -> Optional[FleetError]
        """What stands against an install, as far as the present indexes tell. It needs no root, and writes nothing."""
        unsaved = ["-oDir::Cache::pkgcache=", "-oDir::Cache::srcpkgcache=", "-oDir::Log::Planner="]
        status, output = self._run(["apt-get", "--simulate"] + unsaved + _INSTALL + names)
        return None if status else self._judge(output)

    def install(self, names):
        # type: (List[str]) -> None
        """The indexes are refreshed only if they turn out to be missing or stale: that takes minutes on a board."""
        if self._when_unlocked(lambda: self._attempt(names)) is None:
            return
        # A dead repository makes the update fail, yet the other indexes arrive.
        update = self._when_unlocked(lambda: self._apt_get(["update", "-oAcquire::http::Timeout=30"]))[1]
        error = self._when_unlocked(lambda: self._attempt(names))
        if error is not None:
            cause = "Cannot install %s. %s" % (", ".join(names), error.cause)
            unreachable = re.findall(r"^[WE]: Failed to fetch (?:\w+://(?:\S*@)?)?(\S+)", update, re.MULTILINE)
            if unreachable:
                cause += " These indexes could not be fetched: %s." % ", ".join(unreachable[:5])
            raise FleetError(cause, error.remedy)

    def _attempt(self, names):
        # type: (List[str]) -> Optional[FleetError]
        # Unlike a simulation, this takes the lock, so what follows does not see another install half done.
        self._apt_get(["check"])
        status, output = self._apt_get(["--simulate"] + _INSTALL + names)
        error = self._judge(output)
        if status == 0 and error is None:
            status, output = self._install_keeping_defaults(names)
        if error or status:
            return error or _failure(output)
        missing = self.missing(names)
        return FleetError("apt reported success without installing %s." % ", ".join(missing)) if missing else None

    def _install_keeping_defaults(self, names):
        # type: (List[str]) -> Tuple[int, str]
        """A new package may outrank what `java` or `cuda` pointed at."""
        before = self._selections()
        try:
            return self._apt_get(["--no-remove"] + _INSTALL + names)
        finally:
            for name, target in self._selections().items():
                if before.get(name, target) != target:
                    self._run(["update-alternatives", "--set", name, before[name]])

    def _selections(self):
        # type: () -> Dict[str, str]
        return parse_selections(self._run(["update-alternatives", "--get-selections"])[1])

    def _apt_get(self, arguments):
        # type: (List[str]) -> Tuple[int, str]
        status, output = self._run(["apt-get", "--quiet"] + arguments)
        locked = _LOCKED.search(output) if status else None
        if locked:
            raise _Locked(locked.group(0))
        return status, output

    def _when_unlocked(self, step):
        # type: (Callable[[], Any]) -> Any
        """Old apt cannot wait for its lock. The wait is counted, since a booting board's clock may jump."""
        waited_s = 0
        while True:
            try:
                return step()
            except _Locked as locked:
                if waited_s >= self._lock_timeout_s:
                    raise FleetError(
                        "Another program still holds apt's lock after %d seconds: %s" % (waited_s, locked),
                        "Let it finish, or raise packages_lock_timeout. Do not delete the lock file.",
                    )
            time.sleep(_LOCK_POLL_S)
            waited_s += _LOCK_POLL_S


class _Locked(Exception):
    pass


def _failure(output):
    # type: (str) -> FleetError
    lines = [line for line in output.splitlines() if re.match(r"E:|dpkg: |Errors were| .*(Depends|Conflicts):", line)]
    said = re.sub(r"://\S*@", "://", " ".join(" ".join(lines[:12]).split()) or output[-600:])
    if "dpkg was interrupted" in output or "--fix-broken" in output or "-f install" in output:
        return FleetError("apt says: %s" % said, "An earlier install was left unfinished: repair it as apt says.")
    return FleetError(
        "apt says: %s" % said, "Check the package's name, the host's apt sources and its free disk space."
    )
