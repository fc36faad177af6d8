"""What is removed after a run was cut off, and above all what is not."""

import os
import time
from pathlib import Path

import pytest

from plugins.module_utils.governor.launcher import outputs
from plugins.module_utils.governor.state_dir import StateDir


@pytest.mark.parametrize(("has_rebooted", "kept"), [(False, {"finished"}), (True, set())])
def test_only_what_the_compile_may_have_left_unfinished_goes(tmp_path, has_rebooted, kept):
    state, names = StateDir(str(tmp_path / "state")), ["half", "finished", "untouched", "made later", "link"]
    (tmp_path / "untouched").write_text("the user's")
    ledger = outputs.Outputs(state)
    records = {name: ledger.begin(str(tmp_path / name)) for name in names}
    for name in ("half", "finished", "made later"):
        (tmp_path / name).write_text("object")
    (tmp_path / "link").symlink_to("untouched")
    os.utime(tmp_path / "made later", (time.time() + 3600,) * 2)
    ledger.finish(records["finished"])
    if has_rebooted:
        next(Path(state.outputs).iterdir()).rename(Path(state.outputs, "an earlier boot"))

    outputs.settle(state)

    assert {path.name for path in tmp_path.iterdir()} == {"state", "untouched", "made later", "link"} | kept
    assert not os.listdir(state.path)
