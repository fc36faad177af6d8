"""One guest goes through these in order. Rarer cases are in tests/integration/test_swap.py."""

import lab
import pytest
from lab.swap import SwapRig

FILE = "/home/builder/my büild/swapfile"
ROOT_LINE = "/dev/vda / ext4 defaults,noatime 0 0"


@pytest.fixture(scope="module")
def rig(host):
    return SwapRig(lab.molecule_host(host))


@pytest.fixture(scope="module")
def stick(rig):
    return rig.host.disk("stick")


def test_file_makes_up_for_missing_ram_and_zram_does_not_count(rig):
    assert rig.active() == {"/dev/zram0": 1024, FILE: 512}


def test_file_is_private_to_root_in_a_folder_of_the_user(rig):
    assert rig.shell(f"stat -c '%U %a' '{FILE}' '/home/builder/my büild'") == "root 600\nbuilder 755"


def test_file_that_is_off_is_activated_but_not_in_check_mode(rig):
    header = rig.shell(f"swapoff '{FILE}'; blkid -p '{FILE}'")
    assert rig.role("--check", swap_path=FILE)
    assert FILE not in rig.active()
    assert rig.role(swap_path=FILE)
    assert rig.active()[FILE] == 512
    assert rig.shell(f"blkid -p '{FILE}'") == header


def test_resize_leaves_one_file_of_the_new_size(rig):
    assert rig.role(swap_path=FILE, swap_size="600M")
    assert rig.active() == {"/dev/zram0": 1024, FILE: 600}
    assert rig.shell("ls -A /home/builder/my*") == "swapfile"


def test_file_with_other_data_is_refused(rig):
    rig.shell("echo thesis > /notes")
    assert "set swap_overwrite to /notes" in rig.refusal(swap_path="/notes", swap_size=16)
    assert rig.shell("cat /notes") == "thesis"


def test_stick_is_formatted_only_when_told_to_for_that_path(rig, stick):
    rig.shell(f"mkfs.vfat {stick}")
    before = rig.checksum(stick)
    assert "a file system (vfat)" in rig.refusal(swap_path=stick, swap_overwrite="/dev/sdz")
    assert rig.checksum(stick) == before
    assert rig.role(swap_path=stick, swap_overwrite=stick)
    assert rig.active()["/dev/sda"] == 32
    assert f"UUID={rig.shell(f'blkid -p -o value -s UUID {stick}')} none swap" in rig.fstab()


@pytest.mark.parametrize("kind", ["ext3", "btrfs"])
def test_file_works_where_a_plain_fallocate_does_not(rig, kind):
    rig.mount(kind, f"mkfs.{kind} -q", f"/{kind}")
    with pytest.raises(RuntimeError, match="fallocate failed|swapon failed"):
        rig.shell(f"cd /{kind}; trap 'rm plain' EXIT; fallocate -l 8M plain; mkswap plain; swapon plain")
    assert rig.role(swap_path=f"/{kind}/swap", swap_size=16)
    assert rig.active()[f"/{kind}/swap"] == 16


def test_board_boots_with_the_stick_pulled(rig):
    rig.host.reboot(without=["stick"])
    assert rig.active() == {FILE: 600, "/ext3/swap": 16, "/btrfs/swap": 16}


def test_swap_is_back_after_a_reboot(rig):
    # An emulated guest on a busy machine can take longer to find the stick than a board would wait for it.
    rig.shell("sed -i 's/device-timeout=30s/device-timeout=600s/' /etc/fstab")
    rig.host.reboot()
    rig.shell("systemctl is-system-running --wait")
    assert rig.active() == {FILE: 600, "/dev/sda": 32, "/ext3/swap": 16, "/btrfs/swap": 16}


def test_removal_takes_away_only_its_own_file_and_lines(rig, stick):
    others = [line for line in rig.fstab().splitlines() if "builder" not in line and "UUID" not in line]
    assert rig.role(swap_path=FILE, swap_state="absent")
    assert rig.role(swap_path=stick, swap_state="absent")
    assert rig.active() == {"/ext3/swap": 16, "/btrfs/swap": 16}
    assert rig.shell("ls -A /home/builder/my*") == ""
    assert rig.fstab().splitlines() == others
    assert others[0] == ROOT_LINE
