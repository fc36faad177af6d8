"""The size that the governor reports, taken from real processes."""

import subprocess
import sys

from plugins.module_utils.governor import procfs
from plugins.module_utils.governor.sampler import Sampler
from plugins.module_utils.governor.tool import Tool
from plugins.module_utils.governor.tree import Tree

# Two processes that share 25 MB until their input ends. That is too little to cause a census by itself.
FORKED = """\
import os, sys
shared = b"x" * 25 * 2**20
if child := os.fork():
    print(child, flush=True)
sys.stdin.read()
"""


def test_an_evicted_action_that_has_yet_to_end_is_not_reported_over_the_limit_for_its_shared_pages():
    argv = [sys.executable, "-S", "-c", FORKED]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as action:
        child = int(action.stdout.readline())
        family = [procfs.read_process(pid) for pid in (action.pid, child)]
        tree = Tree(own=[], servers=[], actions={action.pid: family}, others=[], parked=[])

        sample = Sampler(Tool(), limit_mb=45).sample(tree, admitted=set(), dying={action.pid}, turns={})

    assert 25 < sample.resident_mb <= 45
