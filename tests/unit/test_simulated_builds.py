"""Whole builds through the governor's policy."""

from collections import deque
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.simulator import Board, Build, careful, fixed, govern, governed, shuffled_copies
from benchmarks.traces import Unit
from plugins.module_utils.governor.model import Curve
from plugins.module_utils.governor.profile import Profile, loads

MEMORY_MB = 2000
seeded = settings(derandomize=True, deadline=None, max_examples=40)
boards = st.builds(Board, st.integers(1, 6), st.just(MEMORY_MB), st.sampled_from([0, 0, 1000]))
curves = st.sampled_from([300, 600, MEMORY_MB // 2, MEMORY_MB]).flatmap(
    lambda peak_mb: st.lists(st.integers(40, peak_mb), min_size=1, max_size=4).map(tuple)
)
shapes = st.tuples(st.integers(1, 30), curves)
builds = st.lists(shapes, min_size=1, max_size=20).map(
    lambda found: [Unit(str(number), *shape) for number, shape in enumerate(found)]
)


class WatchedBuild(Build):
    """Fails where a build stands still, and notes when each unit ended."""

    def __init__(self, board, units):
        super().__init__(board, deque(units))
        self.ended_at, self._idle_steps = {}, 0

    def advance(self, running):
        self._idle_steps = 0 if running else self._idle_steps + 1
        assert self._idle_steps < 3
        super().advance(running)
        self.ended_at.update({one.unit.name: self.time for one in running if one.cpu_s >= one.unit.cpu_s})


def knowing(units):
    return Profile({unit.name: Curve(unit.cpu_s, list(unit.rss_mb), True, 0) for unit in units})


@seeded
@given(boards, builds, builds)
def test_units_that_each_fit_all_finish_cold_warm_and_with_a_wrong_profile(board, units, others_of_the_same_names):
    profile = Profile()
    for queue in (units, units, others_of_the_same_names):
        build = WatchedBuild(board, queue)
        assert govern(build, profile)
        assert build.ended_at.keys() == {unit.name for unit in queue}
        assert build.kills <= 3 * len(queue)
        profile = loads(profile.dumps())


@seeded
@given(st.integers(2, 6), st.integers(3, 12), st.integers(1, 30), st.integers(1400, 1600), st.integers(5, 40))
def test_a_stream_of_small_units_does_not_starve_a_big_one(cores, small_s, big_s, big_mb, position):
    """The big one is at its peak at once, and the small ones end at different times, so that there is never a gap."""
    units = [Unit(str(number), small_s + number % 3, (650,)) for number in range(300)]
    units.insert(position, Unit("big", big_s, (big_mb,) * 16))
    build = WatchedBuild(Board(cores, MEMORY_MB), units)
    govern(build, knowing(units))
    assert sum(time < build.ended_at["big"] for time in build.ended_at.values()) < position + 100


def test_a_unit_that_cannot_fit_ends_the_build():
    units = [Unit("small", 10, (300,)), Unit("giant", 30, (900, 3500))]
    assert governed(Board(4, 2000), units, Profile()) is None


def test_on_real_traces_warm_beats_cold_which_beats_the_careful_script_and_every_fixed_setting():
    board, units, profile = Board(4, 3600), shuffled_copies(copies=1, seed=0), Profile()
    cold_s = governed(board, units, profile)
    assert [fixed(board, units, jobs) for jobs in (3, 4)] == [None, None]
    assert governed(board, units, loads(profile.dumps())) < cold_s < careful(board, units) < fixed(board, units, 1)


def test_on_real_traces_a_warm_build_evicts_nothing():
    board, units, profile = Board(2, 3600), shuffled_copies(copies=1, seed=0), Profile()
    cold, warm = WatchedBuild(board, units), WatchedBuild(board, units)
    assert govern(cold, profile)
    assert govern(warm, loads(profile.dumps()))
    assert warm.kills == 0 < cold.kills


def test_a_profile_from_a_board_of_another_speed_still_helps():
    board, units = Board(4, 3600), shuffled_copies(copies=1, seed=0)
    for factor in (0.5, 2):
        profile = knowing([replace(unit, cpu_s=factor * unit.cpu_s) for unit in units])
        assert governed(board, units, profile) < careful(board, units)
