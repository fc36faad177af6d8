"""The plain data that passes between the sampler, the policy and the supervisor. Sizes are in MB."""

from __future__ import absolute_import, division, print_function

from collections import namedtuple

# One command of the build tool's, with all its descendants.
#   unit: a name that is the same in every run, or "" when it has none
#   mb: resident plus swapped out
#   growth: MB per second, lately
#   idle_s: how long it has slept of its own accord
#   age_s: how long ago it was first seen
#   admitted: the last decision let it run
#   can_redo: a launcher runs it again after an eviction, unseen by the tool
#   can_spare: it could be run again with its compiler set to spare memory
#   is_sparing: it runs with that setting
Action = namedtuple("Action", "id unit mb cpu_s growth idle_s age_s admitted can_redo can_spare is_sparing")

# An action that waits in its launcher, and so has no memory yet.
#   since: the time at which it first asked
Waiter = namedtuple("Waiter", "id unit since can_redo can_spare")

#   resident_mb: the whole build, the tool and the supervisor included
#   room_mb: the RAM that all actions together may use
#   slack_mb: what may still be allocated before the limit is broken or the kernel kills
#   squeezed: other programs hold memory that the build had lately, so waiting may help
Sample = namedtuple("Sample", "time cores actions resident_mb swapped_mb room_mb slack_mb squeezed waiting")

#   run, evict: ids of actions; all others are held
#   start: the waiters that begin, as the actions that they become
#   hold_server: the build tool is held too, so that it starts nothing new
#   hopeless: nothing is left to evict and the build still does not fit
Decision = namedtuple("Decision", "run evict start hold_server hopeless")

# The highest memory in each equal slice of a unit's CPU time. An incomplete curve is from a killed attempt.
#   plain_mb: for a unit that did not fit alone, what it is taken to need unless its compiler spares memory
Curve = namedtuple("Curve", "cpu_s mb complete plain_mb")


def newborn(action_id, unit="", can_redo=False, can_spare=False, is_sparing=False):
    # type: (int, str, bool, bool, bool) -> Action
    return Action(action_id, unit, 0, 0, 0, 0, 0, True, can_redo, can_spare and not is_sparing, is_sparing)
