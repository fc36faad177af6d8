"""The governor's decisions."""

from ansible_collections.edgebuild.fleet.plugins.module_utils.engines.bazel import pacing
from ansible_collections.edgebuild.fleet.plugins.module_utils.engines.bazel.pacing import Limits
from ansible_collections.edgebuild.fleet.plugins.module_utils.governor import cadence, policy
from ansible_collections.edgebuild.fleet.plugins.module_utils.governor.model import Action, Curve, Sample, Waiter
from ansible_collections.edgebuild.fleet.plugins.module_utils.governor.profile import Profile, loads
from hypothesis import given, settings
from hypothesis import strategies as st


def action(number, mb, cpu_s, idle_s=0, age_s=None, admitted=False):
    return Action(
        number, f"unit{number}", mb, cpu_s, 0, idle_s, cpu_s if age_s is None else age_s, admitted, *[False] * 3
    )


def sample(*actions, room_mb=2000, swap_mb=0, cores=2, time=0, squeezed=False, waiting=()):
    used_mb = sum(one.mb for one in actions)
    return Sample(time, cores, list(actions), used_mb + 300, 0, room_mb, room_mb + swap_mb - used_mb, squeezed, waiting)


def rising(peak_mb, cpu_s):
    return Curve(cpu_s, [peak_mb * (step + 1) / 16 for step in range(16)], complete=True, plain_mb=0)


def test_with_ample_memory_the_furthest_actions_get_the_cores():
    decision = policy.decide(sample(action(1, 20, 0.1), action(2, 300, 9), action(3, 200, 5)), Profile())
    assert (decision.run, decision.evict, decision.hold_server) == ({2, 3}, set(), False)


def test_a_known_big_unit_waits_while_a_small_one_overtakes_it():
    profile = Profile({"unit1": rising(1800, 100), "unit2": rising(1800, 100), "unit3": rising(400, 10)})
    decision = policy.decide(sample(action(1, 200, 10), action(2, 20, 0.1), action(3, 20, 0.1)), profile)
    assert decision.run == {1, 3}


def test_big_units_overlap_when_their_peaks_do_not():
    profile = Profile({"unit1": rising(1400, 100), "unit2": rising(1400, 100)})
    assert policy.decide(sample(action(1, 1250, 90), action(2, 20, 0.1)), profile).run == {1, 2}


def test_actions_that_fit_together_go_on_together():
    """The first two fit only because the third is about to end."""
    profile = Profile({"unit1": rising(1000, 100), "unit2": rising(800, 80), "unit3": rising(500, 10)})
    running = [action(1, 500, 50, admitted=True), action(2, 300, 30, admitted=True), action(3, 450, 9, admitted=True)]
    assert policy.decide(sample(*running, cores=4), profile).run == {1, 2, 3}


def test_a_core_goes_to_the_action_that_has_waited_longest():
    waiting = [action(1, 30, 0.1, age_s=1), action(2, 25, 0, age_s=9)]
    assert policy.decide(sample(*waiting, action(3, 300, 5, admitted=True)), Profile()).run == {2, 3}


def waiter(number):
    return Waiter(number, f"unit{number}", since=0, can_redo=True, can_spare=True)


def started(now, profile):
    return [(one.id, one.is_sparing) for one in policy.decide(now, profile).start]


def test_of_hundreds_that_wait_a_big_one_starts_first_with_a_small_one_beside_it():
    curves = {
        f"unit{number}": rising(1800 if number > 197 else 400, 100 if number > 197 else 10) for number in range(200)
    }
    (big, _), (small, _) = started(sample(waiting=[waiter(number) for number in range(200)]), Profile(curves))
    assert small <= 197 < big


def test_a_unit_that_outgrows_the_ram_spares_memory_once_and_not_on_a_larger_host():
    profile, giant = Profile(), action(1, 2100, 90)._replace(can_redo=True, can_spare=True)
    now = sample(giant, swap_mb=4000)
    assert policy.decide(now, profile).evict == {1}
    profile.cut_short(giant, policy.has_outgrown(giant, now))
    assert started(sample(waiting=[waiter(1)]), profile) == [(1, True)]

    sparing = giant._replace(mb=1900, can_spare=False, is_sparing=True)
    assert policy.decide(sample(sparing._replace(mb=2100), swap_mb=4000), profile).run == {1}
    profile.observe([sparing])
    profile.observe([])
    stored = loads(profile.dumps())
    assert started(sample(waiting=[waiter(1)]), stored) == [(1, True)]
    assert started(sample(waiting=[waiter(1)], room_mb=8000), stored) == [(1, False)]


def test_an_archiver_waits_neither_for_a_core_nor_for_a_compilers_memory():
    big, other = action(1, 1700, 50, admitted=True), action(2, 100, 5, admitted=True)
    assert 3 in policy.decide(sample(big, other, action(3, 6, 0)), Profile()).run
    assert 3 not in policy.decide(sample(big, other, action(3, 6, 1.5, admitted=True)), Profile()).run


def test_the_eviction_that_loses_least_work_is_chosen():
    decision = policy.decide(sample(action(1, 1200, 90), action(2, 500, 30), action(3, 400, 8)), Profile())
    assert (decision.evict, decision.hold_server, decision.hopeless) == ({3}, True, False)


def test_swap_spares_the_eviction_and_a_unit_larger_than_ram_runs_alone():
    decision = policy.decide(sample(action(1, 2500, 90), action(2, 500, 30), swap_mb=4000), Profile())
    assert (decision.run, decision.evict) == ({1}, set())


def test_a_unit_that_cannot_fit_alone_is_hopeless_unless_others_took_the_memory():
    assert policy.decide(sample(action(1, 2100, 90)), Profile()).hopeless
    waiting = policy.decide(sample(action(1, 2100, 90), squeezed=True), Profile())
    assert (waiting.hopeless, waiting.run) == (False, set())


def test_nothing_waits_for_a_dormant_worker():
    decision = policy.decide(sample(action(1, 1900, 90, idle_s=60), action(2, 20, 0.1), cores=1), Profile())
    assert decision.run == {1, 2}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 3000), st.floats(0, 200)), min_size=1, max_size=8), st.integers(1, 6))
def test_something_always_runs_within_the_cores_and_the_leader_is_never_evicted(shapes, cores):
    actions = [action(number, mb, cpu_s) for number, (mb, cpu_s) in enumerate(shapes)]
    leader = max(actions, key=lambda one: (one.cpu_s, -one.id))
    decision = policy.decide(sample(*actions, cores=cores), Profile())
    assert leader.id not in decision.evict
    assert decision.hopeless == (leader.mb > 2000)
    if not decision.hopeless:
        assert leader.id in decision.run or leader.cpu_s < 1
        assert decision.run
        assert len([one for one in actions if one.id in decision.run and (one.mb >= 20 or one.cpu_s >= 1)]) <= cores
        assert sum(one.mb for one in actions if one.id not in decision.evict) <= 2000


def test_a_slow_host_is_sampled_seldom_unless_memory_is_nearly_gone():
    def pause_s(used_mb, growth_mb_per_s, cost_s):
        now = sample(action(1, used_mb, 9))
        return cadence.seconds_until_next_sample(now, policy.decide(now, Profile()), growth_mb_per_s, cost_s)

    assert [pause_s(500, 2000, 0.001), pause_s(500, 500, 0.01), pause_s(2000, 500, 0.01)] == [0.1, 0.5, 0.092]


def test_a_profile_learns_curves_and_survives_storage():
    profile = Profile()
    for second in range(1, 1001):
        profile.observe([action(1, second, second)])
    profile.observe([])
    curve = loads(profile.dumps()).curves["unit1"]
    assert (curve.cpu_s, curve.mb[-1], curve.complete) == (1000, 1000, True)
    assert 470 <= curve.mb[7] <= 510


def test_a_stored_profile_of_format_1_opens():
    stored = '{"format":1,"heap_mb":900,"units":{"a.o":{"cpu_s":2.5,"mb":[100,200],"complete":true}}}'
    assert (loads(stored).heap_mb, loads(stored).curves) == (900, {"a.o": Curve(2.5, [100, 200], True, 0)})
    assert loads(stored[:30]).curves == {}


def test_jobs_fall_while_an_evicted_unit_is_owed_and_rise_when_it_is_done():
    profile, big = Profile(), action(1, 900, 40)
    profile.observe([big])
    profile.cut_short(big)
    assert pacing.wanted_limits(sample(cores=4), profile, 500, ceiling=8, redoing=True) == Limits(1, 2000, 500)
    assert pacing.wanted_limits(sample(cores=4), profile, 500, ceiling=8, redoing=False).jobs == 8
    profile.observe([big._replace(id=2)])
    profile.observe([])
    assert pacing.wanted_limits(sample(cores=4), profile, 500, ceiling=8, redoing=True).jobs == 8


def test_the_jobs_that_a_kill_took_come_back_and_later_after_the_next_kill():
    ceiling, profile, jobs = pacing.JobCeiling(8), Profile(), []
    for kill, finished in [(True, 49), (False, 50), (True, 249), (False, 250)]:
        if kill:
            ceiling.lower(jobs=8, cores=4, profile=profile)
        profile.finished = finished
        jobs.append(ceiling.jobs(profile))
    assert jobs == [4, 8, 4, 8]


class CountedCurves(dict):
    looks = 0

    def get(self, unit):
        self.looks += 1
        return super().get(unit)


def test_a_thousand_evictions_cost_a_decision_no_more_and_the_smallest_still_counts():
    evicted = [action(number, 0, 0) for number in range(1000)]
    curves = CountedCurves({one.unit: rising(500 if one.id == 7 else 1900, 10) for one in evicted})
    profile, limits, reasons = Profile(curves), Limits(4, 2000, 500), []
    profile.owed = set(curves)
    rule = pacing.RestartRule(limits, started_at=0, earlier_restarts=0)
    for time in range(30):
        now = sample(action(2000, 300, 1), time=time)
        decision, curves.looks = policy.decide(now, profile), 0
        reasons.append(rule.reason(now, decision, profile, pacing.wanted_limits(now, profile, 0, 4, True), evicted))
    assert curves.looks < 100
    assert reasons[-1] == pacing.EVICTED_COULD_RUN


def restart_time(cpu_s_in_flight, wanted):
    rule = pacing.RestartRule(Limits(1, 2000, 500), started_at=0, earlier_restarts=0)
    for time in range(1000):
        now = sample(action(1, 300, cpu_s_in_flight), cores=4, time=time)
        if rule.reason(now, policy.decide(now, Profile()), Profile(), wanted, []):
            return time
    return None


def test_a_restart_comes_once_idle_cores_have_cost_more_than_it_would():
    assert restart_time(5, Limits(8, 2000, 500)) == 16
    assert restart_time(500, Limits(8, 2000, 500)) == 181
    assert restart_time(5, Limits(1, 2000, 500)) is None
