"""The hosts of one build key, and what their records say together. Pure."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from .model import Course, Installed, Version

_LONGEST_TRAIL = 10


@dataclass(frozen=True, eq=False)
class Flock:
    recipe: str
    # Empty for a result that no recipe of the run gives.
    key: str
    boards: Mapping[str, Installed]
    # The key of the result that answers the recipe, which may be the one that release 0.2.0 gave it.
    answer: str = ""
    # By host, what the lock file and the store recall. It stands in for hosts that are absent or were reflashed.
    recalled: Mapping[str, Course] = field(default_factory=dict)
    # What the store and the lock file know of versions.
    known: tuple[Version, ...] = ()
    # The recipes whose results it is built against.
    needs: tuple[str, ...] = ()
    follows_a_ref: bool = False

    @cached_property
    def courses(self) -> list[Course]:
        """The newest first."""
        keys = {self.key, self.answer} - {""}
        absent = [course for host, course in self.recalled.items() if host not in self.boards]
        found = [course for course in absent if keys.intersection([course.top.key, *course.held])]
        found += filter(None, map(self._own_course, self.boards))
        return sorted(dict.fromkeys(found), key=lambda course: course.at, reverse=True)

    @cached_property
    def last(self) -> Course | None:
        """Of the whole flock. A rollback of some of its hosts is their own affair."""
        hosts = list(self._running())
        shared = [
            course
            for course in self.courses
            if course.kind != "rollback"
            or all(course.is_for(host) or self._own_course(host) == course for host in hosts)
        ]
        return next(iter(shared or self.courses), None) or self._found()

    def version(self, name: str) -> Version:
        return self._versions.get(name, Version(name))

    def runs(self, host: str, version: Version) -> bool:
        return self.version(self.boards[host].current).stands_for(version)

    def course_of(self, host: str) -> Course | None:
        """A new host follows most of the others."""
        own = self._own_course(host)
        others = [] if own else [other for other in {**self.recalled, **self.boards} if self._is_ours(other)]
        if not self.boards[host].current and (followed := Counter(map(self._latest_for, others))):
            return max(followed, key=lambda course: (followed[course], course.at if course else ""))
        return self._latest_for(host)

    def trail_to(self, version: Version) -> tuple[Version, ...]:
        """On top of what the group has really run. A rollout that halted is nothing to go back to."""
        fitting = [course for course in self.courses if self._is_the_groups(course)]
        base = next(iter(fitting), self.last)
        trail = list(base.trail) if base else []
        while (
            base and len(trail) > 1 and not (trail[-1].stands_for(version) or self._has_settled(base, len(trail) - 1))
        ):
            trail.pop()
        return tuple(trail if trail and trail[-1].stands_for(version) else [*trail, version][-_LONGEST_TRAIL:])

    @cached_property
    def _versions(self) -> dict[str, Version]:
        trails = [version for course in self.courses for version in course.trail]
        copies = [copy.version for board in self.boards.values() for copy in board.copies]
        return {version.name: version for version in (*trails, *self.known, *copies) if version.key and version.name}

    def _own_course(self, host: str) -> Course | None:
        board = self.boards.get(host, Installed())
        return board.course or (None if board.current else self.recalled.get(host))

    def _is_ours(self, host: str) -> bool:
        return self._own_course(host) in self.courses

    def _latest_for(self, host: str) -> Course | None:
        own = self._own_course(host)
        return next((one for one in self.courses if one == own or one.is_for(host)), None)

    def _running(self) -> dict[str, Version]:
        return {host: self.version(board.current) for host, board in self.boards.items() if board.current}

    def _is_the_groups(self, course: Course) -> bool:
        """Unlike that of a host that has come over from another group."""
        return 2 * len(self._short_of(course, 0)) < len(self._running())

    def _short_of(self, course: Course, at: int) -> list[str]:
        """The hosts that run none of its trail from there on, and are not on their way back to it."""
        return [
            host
            for host, one in self._running().items()
            if not (_any_is(course.trail[at:], one) or (one.key in course.held and not course.only))
        ]

    def _has_settled(self, course: Course, at: int) -> bool:
        """Whether most hosts have got as far as that version of its trail, and none has tried it in vain."""
        behind = self._short_of(course, at)
        has_failed = any((own := self.boards[host].course) and own.top.stands_for(course.trail[at]) for host in behind)
        return not has_failed and 2 * len(behind) < max(len(self._running()), 1)

    def _found(self) -> Course | None:
        """For what release 0.2.0 or the role `artifacts` has installed: each host tells what it replaced with what."""
        boards = sorted((board for board in self.boards.values() if board.current), key=lambda board: board.moved_at)
        events = [event for board in boards for event in board.events if event.what == "installed"]
        before = {event.version: event.before for event in events}
        before.update({board.current: board.previous for board in boards if board.previous})

        def trail_of(name: str) -> list[str]:
            names: list[str] = []
            while name and name not in names:
                names, name = [name, *names], before.get(name, "")
            return names

        trails = [trail_of(board.current) for board in boards]
        if not trails:
            return None
        ahead = [trail for trail in trails if not any(trail[-1] in other[:-1] for other in trails)]
        return Course(boards[-1].moved_at, "found", tuple(map(self.version, (ahead or trails)[-1][-_LONGEST_TRAIL:])))


def _any_is(versions: Iterable[Version], wanted: Version) -> bool:
    return any(version.stands_for(wanted) for version in versions)
