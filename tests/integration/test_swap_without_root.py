"""What the swap role decides on old Pythons and with no sudo. Nothing here can reach the kernel."""

import lab
import pytest
from lab.swap import SwapRig

SPECS = [lab.Spec("py27", suite="bullseye", python="2.7", sudo="none"), lab.Spec("py36", python="3.6", sudo="none")]


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.name)
def test_enough_ram_passes_and_other_data_is_refused(spec):
    with lab.hosts(spec) as (host,):
        rig = SwapRig(host)
        host.run("echo thesis > 'thèse 1'")
        assert not rig.role(swap_memory_needed="256M")
        assert "holds unrecognised data" in rig.refusal(swap_path="~/thèse 1", swap_size="1G")
        assert "is on overlay" in rig.refusal("--check", build_dir="~/büild", swap_size="1G")
