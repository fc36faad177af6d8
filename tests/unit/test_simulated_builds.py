"""Whole builds through the governor's policy."""

import random

import pytest

from benchmarks.simulator import Board, Unit, careful, fixed, governed, traced_units
from plugins.module_utils.governor.profile import Profile, loads


def random_units(seed, largest_mb):
    chance = random.Random(seed)
    peaks = [chance.choice([300, 600, largest_mb // 2, largest_mb]) for _ in range(25)]
    return [
        Unit(str(number), chance.uniform(1, 40), tuple(chance.randint(40, peak) for _ in range(16)))
        for number, peak in enumerate(peaks)
    ]


@pytest.mark.parametrize("seed", range(20))
def test_units_that_each_fit_all_finish_cold_warm_and_with_a_wrong_profile(seed):
    board, profile = Board(cores=1 + seed % 6, memory_mb=2000), Profile()
    for units in (random_units(seed, 2000), random_units(seed, 2000), random_units(seed + 100, 2000)):
        assert governed(board, units, profile) >= sum(unit.cpu_s for unit in units) / board.cores
        profile = loads(profile.dumps())


def test_a_unit_that_cannot_fit_ends_the_build():
    assert governed(Board(4, 2000), [*random_units(0, 1000), Unit("giant", 30, (900, 2500))], Profile()) is None


def test_on_real_traces_the_governor_finishes_where_all_cores_die_and_beats_the_careful_script():
    board, units = Board(4, 3600), traced_units(copies=1, seed=0)
    assert fixed(board, units, jobs=4) is None
    assert governed(board, units, Profile()) < careful(board, units) < fixed(board, units, jobs=1)
