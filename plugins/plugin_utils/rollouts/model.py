"""Versions, and what hosts have of them. These hold no secret."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime, timezone

from ..records import Problem

# For rollback_to: what the recipe gives.
LATEST = "latest"


@dataclass(frozen=True)
class Version:
    """One build's result. It has no name until it is built, and a host of release 0.2.0 knows only the name."""

    name: str = ""
    key: str = ""
    # The commit, or the archive's checksum.
    source: str = ""
    built_at: str = ""
    builder: str = ""

    def stands_for(self, other: Version) -> bool:
        """Two builds of one key may differ in their bytes, and still neither is an upgrade of the other."""
        return bool((self.name and self.name == other.name) or (self.key and self.key == other.key))


@dataclass(frozen=True)
class Course:
    """A rollout or a rollback. Every host that it reaches keeps it, so no controller has to."""

    at: str
    # rollout, rollback, or `found` where it was worked out from the hosts' links.
    kind: str
    # What the group has run, the oldest first. The last is what it is to run now.
    trail: tuple[Version, ...]
    # The build keys that it holds back.
    held: tuple[str, ...] = ()
    # Its hosts, where it was not meant for the whole group.
    only: tuple[str, ...] = ()
    # The time of the course that it undoes, which other groups may have followed too.
    undoes: str = ""

    @property
    def top(self) -> Version:
        return self.trail[-1]

    def is_for(self, host: str) -> bool:
        return not self.only or host in self.only

    def checked(self) -> Course:
        """Raises ValueError for one that an edit has spoilt."""
        if not (self.trail and datetime.fromisoformat(self.at).tzinfo):
            raise ValueError
        return self


@dataclass(frozen=True)
class Copy:
    """A prefix on a host."""

    version: Version
    has_passed: bool = True
    has_files: bool = True
    # Whether the store could be filled from it.
    can_give: bool = True
    damage: tuple[str, ...] = ()
    # The interpreter of its wheels.
    python: str = ""
    # When it was written, by the host's clock.
    made_s: int = 0


@dataclass(frozen=True)
class Event:
    at: str
    what: str
    version: str
    before: str = ""

    @property
    def is_a_move(self) -> bool:
        return self.what in ("installed", "rolled back to")


@dataclass(frozen=True)
class Installed:
    """What one host has of one recipe."""

    current: str = ""
    previous: str = ""
    moved_at: str = ""
    copies: tuple[Copy, ...] = ()
    course: Course | None = None
    events: tuple[Event, ...] = ()
    # `current` has moved, and the tasks of build_after_install have not passed since.
    awaits_tasks: bool = False

    @property
    def pythons(self) -> set[str]:
        return {copy.python for copy in self.copies}

    def copy(self, name: str) -> Copy | None:
        return next((copy for copy in self.copies if copy.version.name == name), None)


@dataclass(frozen=True)
class Stored:
    version: Version
    entry: str
    # What of a board it was built for, such as its architecture.
    target: tuple[tuple[str, str], ...] = ()
    damage: Problem | None = None


@dataclass(frozen=True)
class Goal:
    """What one host's install is to do. The role `artifacts` has no more than an entry."""

    # Empty for what is yet to be built.
    version: str = ""
    entry: str = ""
    course: Course | None = None
    # Whether it is another version than the recipe gives, which then has no say in its test.
    is_former: bool = False
    is_due: bool = True
    # What is known of the version, if this host is to fill the entry with it.
    gives: Version | None = None


@dataclass(frozen=True)
class Request:
    now: str
    # Whether the playbook is rollback.yml.
    undoes: bool = False
    # rollback_to and rollback_names.
    to: str = ""
    names: tuple[str, ...] = ()
    # The hosts of a run with --limit.
    only: tuple[str, ...] = ()
    # The hosts that were invited and could not be read.
    dropouts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Aim:
    """Without a course, these hosts are left as they are."""

    hosts: tuple[str, ...]
    course: Course | None = None
    is_former: bool = False
    # Whether no other build of the same key will do.
    is_exact: bool = False
    # Whether the user has asked for it, and so needs no consent to change the lock file.
    is_asked_for: bool = False
    note: str = ""
    problem: Problem | None = None


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, timezone.utc).isoformat(timespec="seconds")
