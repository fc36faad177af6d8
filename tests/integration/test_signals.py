"""Holding and resuming Bazel's real sandbox."""

import subprocess
import time
import zipfile

from ansible_collections.edgebuild.fleet.plugins.module_utils.engines.bazel.tool import Bazel
from ansible_collections.edgebuild.fleet.plugins.module_utils.governor import signals
from ansible_collections.edgebuild.fleet.plugins.module_utils.governor.state_dir import StateDir
from ansible_collections.edgebuild.fleet.plugins.module_utils.governor.tree import TreeReader
from lab import bazels


def test_a_sandbox_that_is_held_just_as_it_starts_still_ends(tmp_path):
    sandbox = tmp_path / "linux-sandbox"
    sandbox.write_bytes(zipfile.ZipFile(bazels.official("0.24.1")).read("linux-sandbox"))
    sandbox.chmod(0o755)
    for _ in range(100):
        action = subprocess.Popen([sandbox, "-W", tmp_path, "--", "/bin/sleep", "0.01"])
        reader = TreeReader(Bazel(StateDir(str(tmp_path))), [action.pid])
        while len(reader.read().others) < 2 and action.poll() is None:
            pass
        signals.hold(reader.read().others)
        try:
            for _ in range(30000):
                signals.resume(reader.read().others)
                if action.poll() is not None:
                    break
                time.sleep(0.001)
            assert action.poll() == 0
        finally:
            signals.kill(reader.read().others)
