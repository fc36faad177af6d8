"""Counting shared pages once, between two censuses."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plugins.module_utils.governor import footprint, procfs
from plugins.module_utils.governor.procfs import PAGE_MB, Process, Sharing

# The fields of Linux 3.10, which has neither smaps_rollup nor SwapPss.
_MAPPING_OF_3_10 = """\
{}
Size:             204800 kB
Rss:              204800 kB
Pss:              {:6} kB
Shared_Clean:     {:6} kB
Shared_Dirty:     {:6} kB
Private_Clean:         0 kB
Private_Dirty:         0 kB
Referenced:       204800 kB
Anonymous:        204800 kB
AnonHugePages:    {:6} kB
Swap:                  0 kB
KernelPageSize:        4 kB
MMUPageSize:           4 kB
Locked:                0 kB
VmFlags: rd wr mr mw me ac
"""


def process(pid, rss_mb, parent=0, state="S", has_executed=False, faults=0):
    return Process(pid, parent, 0, "python", state, 0, rss_mb, has_executed, faults, False)


def test_the_maps_of_linux_3_10_are_understood():
    mappings = [
        ("00008000-00a00000 r-xp 00000000 b3:01 131 /usr/lib/Pss: 9 kB/cc1plus", 5120, 10240, 0, 0),
        ("a0000000-ac800000 rw-p 00000000 00:00 0 ", 102400, 0, 204800, 4096),
        ("b0000000-bc800000 rw-s 00000000 00:04 77 /dev/zero (deleted)", 1024, 0, 2048, 0),
    ]
    text = "".join(_MAPPING_OF_3_10.format(*mapping) for mapping in mappings)
    assert procfs.parse_smaps(text) == Sharing(600, proportional_mb=106, shared_mb=212, writable_mb=200, huge_mb=4)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["write", "grow", "free", "exit", "fork"]), st.integers(0, 9)), max_size=12))
def test_whatever_forks_do_after_a_census_they_are_never_taken_for_smaller_than_they_are(steps):
    pages, faults = {pid: list(range(40)) for pid in range(1, 5)}, dict.fromkeys(range(99), 0)

    def family():
        return [process(pid, len(own) * PAGE_MB, faults=faults[pid]) for pid, own in pages.items()]

    sharing = Sharing(40 * PAGE_MB, 10 * PAGE_MB, 40 * PAGE_MB, 40 * PAGE_MB, 0)
    census = footprint.census_of([(one, sharing) for one in family()], 0)
    assert footprint.estimate(family(), census, 1).mb == pytest.approx(40 * PAGE_MB)
    for number, (step, choice) in enumerate(steps, 5):
        pid, fresh = list(pages)[choice % len(pages)], [object() for _ in range(7)]
        if step == "fork":
            pages[number] = list(pages[pid])
        elif step == "exit" and len(pages) > 1:
            del pages[pid]
        elif step == "free":
            del pages[pid][:7]
        else:
            pages[pid] = pages[pid][7 if step == "write" else 0 :] + fresh
            faults[pid] += 7
        truth_mb = len(set().union(*pages.values())) * PAGE_MB
        assert footprint.estimate(family(), census, 1).mb >= truth_mb - 1e-9


@pytest.mark.parametrize("seen_mb", [0, 510, 690])
def test_a_compiler_that_changed_size_just_before_its_census_is_taken_for_what_it_is_afterwards(seen_mb):
    census = footprint.census_of([(process(1, 600), Sharing(seen_mb, seen_mb, 0, 0, 0))], 0)
    assert footprint.estimate([process(1, 700, faults=50000)], census, 1).mb == 700


def test_one_fault_may_copy_a_huge_page():
    census = footprint.census_of([(process(pid, 200), Sharing(200, 100, 200, 200, 200)) for pid in (1, 2)], 0)
    assert footprint.estimate([process(1, 200), process(2, 200, faults=100)], census, 1).mb == 400


def test_a_plain_compile_needs_no_census_and_forks_need_one_now_and_then():
    def needs(family, census=footprint.NO_CENSUS, now=1):
        return footprint.needs_census(footprint.estimate(family, census, now))

    assert not needs([process(1, 2), process(2, 12), process(3, 4), process(4, 3000)])
    forks = [process(pid, 210) for pid in range(7)]
    census = footprint.census_of([(one, Sharing(210, 30, 210, 200, 0)) for one in forks], 0)
    assert [needs(forks), needs(forks, census), needs(forks, census, now=60)] == [True, False, True]


def test_a_child_between_vfork_and_exec_has_no_memory_of_its_own():
    parent = process(1, 700, state="D", has_executed=True)
    assert footprint.with_own_memory([parent, process(2, 700, parent=1)]) == [parent]


def test_swap_that_forks_inherited_counts_once():
    sizes = [(process(1, 0, has_executed=True), 200), (process(2, 0, parent=1), 200), (process(3, 0, parent=1), 230)]
    assert footprint.swapped_mb(sizes) == 230
