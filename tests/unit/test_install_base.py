"""Bazel's unpacked files after the clock has jumped."""

import os
import time

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.engines.bazel.install_base import redate_after_clock_jump

YEAR_S = 365 * 86400


@pytest.mark.parametrize(("years_ahead", "mended"), [((4, 4), True), ((-40, -40), True), ((10, 0), False)])
def test_files_are_dated_anew_unless_one_was_changed(tmp_path, years_ahead, mended):
    for name, years in zip("ab", years_ahead, strict=True):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, time.time() + years * YEAR_S))
    complaint = (
        f"FATAL: corrupt installation: file 'b' is missing or modified.  Please remove '{tmp_path}' and try again."
    )

    assert redate_after_clock_jump([complaint]) == mended
    assert ((tmp_path / "b").stat().st_mtime > time.time() + 9 * YEAR_S) == mended
    assert not redate_after_clock_jump([complaint])
