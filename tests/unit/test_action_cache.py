"""Checkpoints of Bazel's record of finished actions. The real power cut is in test_survival_guest.py."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from plugins.module_utils.engines.bazel import action_cache
from plugins.module_utils.governor import procfs
from plugins.module_utils.governor.state_dir import StateDir


@pytest.fixture
def live(tmp_path):
    folder = tmp_path / "output/action_cache"
    folder.mkdir(parents=True)
    (folder / "cache").write_text("earlier runs")
    return folder


@pytest.fixture
def state(tmp_path):
    state = StateDir(str(tmp_path / "state"))
    state.claim()
    return state


@pytest.fixture
def tend(live, state):
    argv = [sys.executable, "-c", "print(flush=True); input()", f"--output_base={live.parent}"]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        checkpointer = action_cache.Checkpointer(state)

        def at(*times):
            for now in times:
                checkpointer.tend([procfs.read_process(server.pid)], now)
                checkpointer.finish()

        yield at
        server.communicate(b"\n")


def reboot(state):
    """This also makes it a record without a seal, as the first release wrote."""
    record = {**json.loads(Path(state.checkpoint).read_text()), "boot": "earlier"}
    del record["seal"]
    Path(state.checkpoint).write_text(json.dumps(record))


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_what_stood_still_comes_back_whole_and_what_was_being_written_does_not(live, state, tend):
    tend(0)
    (live / "journal").write_text("one")
    tend(20, 21)
    with (live / "journal").open("a") as journal:
        journal.write("tw")
    tend(40)
    (live / "cache").unlink()
    (live / "cache").touch()
    reboot(state)

    assert action_cache.restore(state)
    assert contents(live) == {"cache": "earlier runs", "journal": "one"}
    assert len(list((live.parent / "edgebuild-checkpoints").iterdir())) == 1


def test_without_a_reboot_bazels_own_record_stays(live, state, tend):
    tend(0)
    (live / "journal").write_text("one")
    assert not action_cache.restore(state)
    assert contents(live) == {"cache": "earlier runs", "journal": "one"}


def test_a_run_that_ended_leaves_no_checkpoint(live, state, tend):
    tend(0)
    action_cache.settle(state)
    assert not Path(state.checkpoint).exists()
    assert list(live.parent.iterdir()) == [live]


@pytest.mark.parametrize("rebooted", [False, True])
def test_no_flipped_bit_in_the_checkpoint_raises_or_deletes_a_neighbour(live, state, tend, rebooted):
    (live.parent / "edgebuild-checkpointr").mkdir()
    tend(0)
    if rebooted:
        reboot(state)
    whole = Path(state.checkpoint).read_bytes()
    for at in range(len(whole)):
        Path(state.checkpoint).write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        action_cache.restore(state)
        if rebooted or at < whole.index(b'"seal"'):
            action_cache.settle(state)
    assert len(list(live.parent.iterdir())) == 3
    assert list(contents(live)) == ["cache"]
    assert "checkpoint.json is damaged" in Path(state.journal).read_text()
