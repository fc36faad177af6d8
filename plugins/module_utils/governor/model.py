"""The plain data that passes between the sampler, the policy and the supervisor. Sizes are in MB."""

from __future__ import absolute_import, division, print_function

from collections import namedtuple

# One child of the build tool's server with all its descendants.
#   unit: a name that is the same in every run, or "" when it has none
#   mb: resident plus swapped out
#   growth: MB per second, lately
#   idle_s: how long it has slept of its own accord
#   age_s: how long ago it was first seen
#   admitted: the last decision let it run
Action = namedtuple("Action", "id unit mb cpu_s growth idle_s age_s admitted")

#   resident_mb: the whole build, the tool and the supervisor included
#   room_mb: the RAM that all actions together may use
#   slack_mb: what may still be allocated before the limit is broken or the kernel kills
#   squeezed: other programs hold memory that the build had lately, so waiting may help
Sample = namedtuple("Sample", "time cores actions resident_mb swapped_mb room_mb slack_mb squeezed")

#   run, evict: ids of actions; all others are held
#   hold_server: the build tool's server is held too, so that it starts nothing new
#   hopeless: nothing is left to evict and the build still does not fit
Decision = namedtuple("Decision", "run evict hold_server hopeless")

# The highest memory in each equal slice of a unit's CPU time. An incomplete curve is from a killed attempt.
Curve = namedtuple("Curve", "cpu_s mb complete")
