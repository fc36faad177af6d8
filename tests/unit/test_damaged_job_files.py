"""A job's folder as the first release left it, whole and with each file damaged."""

import shutil
from pathlib import Path

import pytest
from support.damage import GARBLED, flips

from plugins.module_utils.errors import FleetError
from plugins.module_utils.governor import journal, policy, procfs, profile, runs
from plugins.module_utils.governor.model import Action, Sample
from plugins.module_utils.governor.state_dir import StateDir
from plugins.plugin_utils.report.progress import progress_line


@pytest.fixture
def state(tmp_path):
    return StateDir(shutil.copytree(Path(__file__).parents[1] / "fixtures/first_release_job", str(tmp_path / "job")))


def each_damage(path):
    for content in GARBLED + flips(Path(path).read_bytes().rstrip(b" ")):
        Path(path).write_bytes(content)
        yield


def test_the_first_releases_folder_opens_whole(state, tmp_path):
    run = runs.look(state)
    assert state.path == str(tmp_path / "job")
    assert (run["damaged"], run["end"]["cause"], len(run["passes"])) == (False, "The build failed.", 1)
    assert run["progress"]["stage"] == "pass 1"
    assert [max(curve.mb) // 100 for curve in profile.read(state).curves.values()] == [1]


def test_a_damaged_journal_still_tells_how_the_run_stands(state):
    for _ in each_damage(state.journal):
        run = runs.look(state)
        assert run["end"]["cause"] if run["end"] else run["cut_off"]
        assert all(one["reason"] for one in run["passes"])
        assert runs.last_change(run) is not None


def test_damaged_progress_is_left_out(state):
    for _ in each_damage(state.progress):
        progress = runs.look(state)["progress"]
        assert not progress or progress_line("nano", "bazel", progress)


def test_a_damaged_profile_is_usable_or_set_aside_with_a_warning(state):
    (unit,) = profile.read(state).curves
    actions = [Action(pid, unit, 50, 0.1, 0, 0, 0, True, False, False, False) for pid in (1, 2)]
    sample = Sample(0, 2, actions, 400, 0, 900, 900, False, [])
    for _ in each_damage(state.profile):
        assert policy.decide(sample, profile.read(state)).run
    warnings = runs.look(state)["warnings"]
    assert len(warnings) == len(list(Path(state.path).glob("profile.json.damaged*"))) > len(GARBLED)
    assert warnings[0].endswith("It was set aside as profile.json.damaged.")


def test_a_newer_format_is_named_with_a_way_out(state):
    Path(state.profile).write_text('{"format":3}')
    with pytest.raises(FleetError, match=r"profile\.json was written by a newer") as caught:
        profile.read(state)
    assert "Delete it" in caught.value.remedy


@pytest.mark.parametrize(("boot", "reboot"), [(procfs.boot_id(), False), ("another", True)])
def test_only_another_boot_is_called_a_reboot(state, boot, reboot):
    journal.begin(state.journal, run_id="a", digest="b", limit_mb=None, last_change="", boot=boot)
    assert ("reboot" in runs.look(state)["cut_off"]) == reboot
