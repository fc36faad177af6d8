"""Running a program to its end."""

import pytest

from plugins.module_utils import programs
from plugins.module_utils.errors import FleetError


def test_a_failure_has_what_the_program_said_and_the_remedy():
    with pytest.raises(FleetError) as caught:
        programs.run(["sh", "-c", "echo no room >&2; exit 3"], remedy="Make some.")
    assert caught.value.as_result()["msg"] == "sh failed: no room. Make some."


def test_a_missing_program_is_named():
    with pytest.raises(FleetError, match="Packing failed: no-such-packer is not installed"):
        programs.run(["no-such-packer"], "Packing failed")
    with pytest.raises(FleetError, match="no-such-packer is not installed"):
        programs.require("no-such-packer")


def test_the_systems_own_programs_are_found_without_the_path(monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    assert "ldconfig" in programs.run(["ldconfig", "--version"])


def test_a_given_path_folder_and_answer_are_used(tmp_path):
    (tmp_path / "tell").write_text('#!/bin/sh\nread answer; echo "$answer $PWD $1"')
    (tmp_path / "tell").chmod(0o755)
    ending = programs.attempt(["tell", "$HOME"], "/usr", {"PATH": str(tmp_path)}, "no\n")
    assert ending == (0, "no /usr $HOME\n", "")
