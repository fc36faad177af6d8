"""Turns the host's memory and the build's processes into a Sample."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

from . import footprint, procfs, signals
from .command_lines import anonymous_unit
from .launcher.desk import RUNNING, WAITING
from .model import Action, Sample, newborn
from .policy import usable_mb

MYPY = False
if MYPY:
    from typing import AbstractSet, Dict, List, Optional  # noqa: F401

    from .launcher.desk import Turn  # noqa: F401
    from .tool import Tool  # noqa: F401
    from .tree import Tree  # noqa: F401

# After this long, memory that other programs took is no longer expected back.
_SQUEEZE_PATIENCE_S = 600
_GROWTH_HALF_LIFE_S = 0.2
# The power mode and a container's limits may change under a build.
_LIMITS_EVERY_S = 10
# The share of a parked process's resident size that is its own. The rest is the C library's, and the like.
_PARKED_SHARE = 0.125
# Beside the actions, which go by their pids, there are two more families.
_SERVERS_AND_GOVERNOR, _COMMAND = -1, -2


def reserve_mb(total_mb):
    # type: (float) -> float
    """What stays free for the kernel and for sshd, so that the board can always be reached."""
    return min(max(0.05 * total_mb, 80), 512)


class _Squeeze:
    """Whether other programs have lately taken much of some memory that the build had."""

    def __init__(self):
        # type: () -> None
        self._best_mb = self._unsqueezed_at = 0.0

    def holds(self, mb, now):
        # type: (float, float) -> bool
        if mb >= 0.8 * self._best_mb:
            self._best_mb, self._unsqueezed_at = max(self._best_mb, mb), now
            return False
        return now < self._unsqueezed_at + _SQUEEZE_PATIENCE_S


class Sampler:
    def __init__(self, tool, limit_mb):
        # type: (Tool, Optional[int]) -> None
        self._tool = tool
        self._limit_mb = float("inf") if limit_mb is None else usable_mb(limit_mb)
        self._cores, self._limits_due_at = 0, 0.0
        self._groups = []  # type: List[str]
        self._actions = {}  # type: Dict[int, Action]
        self._censuses = {}  # type: Dict[int, footprint.Census]
        self._time = procfs.uptime()
        self._of_capacity, self._of_ram = _Squeeze(), _Squeeze()

    def sample(self, tree, admitted, dying, turns):
        # type: (Tree, AbstractSet[int], AbstractSet[int], Dict[int, Turn]) -> Sample
        """Evicted actions are `dying`: their memory is as good as free."""
        now = procfs.uptime()
        if now >= self._limits_due_at:
            self._cores, self._groups = procfs.usable_cores(), procfs.limited_groups()
            self._limits_due_at = now + _LIMITS_EVERY_S
        host = procfs.read_host_memory(self._groups)
        living = {pid: family for pid, family in tree.actions.items() if pid not in dying}
        parked_mb = _PARKED_SHARE * sum(process.rss_mb for process in tree.parked)
        sizes = self._resident_sizes(tree, now, self._limit_mb - parked_mb)
        sizes[_COMMAND] += parked_mb
        swapped = {pid: _swapped_mb(family) if host.swap_in_use else 0 for pid, family in living.items()}
        self._actions = {
            pid: self._describe(family, turns.get(pid), sizes[pid] + swapped[pid], pid in admitted, now - self._time)
            for pid, family in living.items()
        }
        self._time = now

        overhead_mb = sizes[_SERVERS_AND_GOVERNOR] + sizes[_COMMAND]
        resident_mb = sum(sizes.values())
        kept_mb = overhead_mb + sum(sizes[pid] for pid in living)
        spare_mb = host.available_mb + resident_mb - reserve_mb(host.total_mb)
        capacity_mb = spare_mb + host.swap_free_mb
        squeezes = [
            self._of_capacity.holds(min(self._limit_mb, capacity_mb + sum(swapped.values())), now),
            self._of_ram.holds(min(self._limit_mb, spare_mb), now),
        ]
        return Sample(
            time=now,
            cores=self._cores,
            actions=list(self._actions.values()),
            resident_mb=resident_mb,
            swapped_mb=sum(swapped.values()),
            room_mb=min(self._limit_mb, spare_mb) - overhead_mb,
            slack_mb=min(self._limit_mb, capacity_mb) - kept_mb,
            squeezed=any(squeezes),
            waiting=[turn.waiter for turn in turns.values() if turn.state == WAITING],
        )

    def _resident_sizes(self, tree, now, limit_mb):
        # type: (Tree, float, float) -> Dict[int, float]
        """Each family's size. Their sum is over the limit only by a census of this very moment."""
        families = {_SERVERS_AND_GOVERNOR: tree.own + tree.servers, _COMMAND: tree.others}
        families.update(tree.actions)
        families = {key: footprint.with_own_memory(family) for key, family in families.items()}
        gone = [self._censuses.pop(key) for key in set(self._censuses) - set(families)]
        if any(map(footprint.shared_much, gone)):
            self._censuses = {}

        def estimate(key):
            # type: (int) -> footprint.Footprint
            return footprint.estimate(families[key], self._censuses.get(key, footprint.NO_CENSUS), now)

        found = {key: estimate(key) for key in families}
        if sum(one.mb for one in found.values()) > limit_mb:
            # A census of gigabytes takes longer than the compilers need to use up the headroom.
            counted = list(families)
            held = [one for key in families for one in families[key] if one.state in "RD" and one not in tree.own]
        else:
            counted, held = [key for key in families if footprint.needs_census(found[key])], []
        signals.hold(held)
        for key in counted:
            self._censuses[key] = footprint.census_of([(one, procfs.read_sharing(one)) for one in families[key]], now)
            families[key] = [one for one, dummy in self._censuses[key].members]
            found[key] = estimate(key)
        signals.resume_all(held)
        return {key: one.mb for key, one in found.items()}

    def _describe(self, family, turn, mb, admitted, elapsed_s):
        # type: (List[procfs.Process], Optional[Turn], float, bool, float) -> Action
        pid = family[0].pid
        before = self._actions.get(pid)
        held = before is not None and not admitted
        if before is None:
            before = newborn(pid)
            for process in family:
                signals.offer_to_oom_killer(process.pid)
        call = turn.call if turn and turn.state == RUNNING else None
        is_sparing = bool(turn and turn.is_sparing)
        # A launcher's own time includes that of its earlier attempts.
        cpu_s = max(before.cpu_s, sum(process.cpu_s for process in family[bool(call) :]))
        awake = held or cpu_s > before.cpu_s or any(process.state in "RDT" for process in family)
        kept = 0.5 ** (elapsed_s / _GROWTH_HALF_LIFE_S)
        return Action(
            id=pid,
            unit=call.unit if call else before.unit or self._unit_of(pid),
            mb=mb,
            cpu_s=cpu_s,
            # A held action is taken to go on as it left off.
            growth=before.growth if held else kept * before.growth + max(0, mb - before.mb) / _GROWTH_HALF_LIFE_S * 0.7,
            idle_s=0 if awake else before.idle_s + elapsed_s,
            age_s=before.age_s + elapsed_s,
            admitted=admitted,
            can_redo=bool(call and call.can_redo),
            can_spare=bool(call and call.sparing) and not is_sparing,
            is_sparing=is_sparing,
        )

    def _unit_of(self, pid):
        # type: (int) -> str
        argv = procfs.read_argv(pid)
        return self._tool.unit_of(argv) or (anonymous_unit(argv) if argv else "")


def _swapped_mb(family):
    # type: (List[procfs.Process]) -> float
    return footprint.swapped_mb([(process, procfs.swapped_mb(process.pid)) for process in family])
