"""The swap role's rarer cases, on a guest's kernel. The common ones are in molecule/swap."""

import json
import re

import lab
import pytest
from lab.swap import SwapRig

pytestmark = pytest.mark.slow

DISKS = [
    {"name": "stick", "size_mb": 128, "bus": "usb"},
    {"name": "blank", "size_mb": 32},
    {"name": "parted", "size_mb": 32},
    {"name": "fat", "size_mb": 32},
]


@pytest.fixture(scope="module")
def guest():
    with lab.hosts(lab.Spec("board", kind="guest", memory_mb=384, sudo="password", disks=DISKS)) as (host,):
        yield host


@pytest.fixture
def rig(guest):
    rig = SwapRig(guest)
    rig.shell("cp /etc/fstab /etc/fstab.before; mkdir /case")
    yield rig
    rig.shell("swapoff -a; mv /etc/fstab.before /etc/fstab; rm -rf /case")


def predict(rig, *cases):
    """The module's results in check mode, as preflight asks for them."""
    task = {"edgebuild.fleet.swap_area": {"size": 16, "path": "{{ item.path }}", "overwrite": "{{ item.overwrite }}"}}
    task.update(loop=[{"overwrite": "", **case} for case in cases], become=True)
    plays = [{"hosts": "all", "gather_facts": False, "tasks": [task]}]
    output = lab.playbook(plays, [rig.host], "--check", "-v").stdout
    return [json.loads(text) for text in re.findall(r"\(item=.*\) => (\{.*\})$", output, re.MULTILINE)]


def test_check_mode_foresees_each_refusal(rig):
    fat, blank = rig.host.disk("fat"), rig.host.disk("blank")
    rig.mount("fat", "mkfs.vfat", "/fat", "nofail")
    rig.shell(f"""
        echo '/dev/sdx1 /ssd ext4 nofail' >> /etc/fstab
        ln -s /etc/passwd /case/link
        printf x | dd of={blank} bs=1M seek=20
    """)
    causes = {
        "/fat/new/folder/swap": "on vfat",
        "/dev/shm/swap": "on tmpfs",
        "/ssd/swap": "not mounted",
        "/dev/disk/by-id/usb-absent": "no device",
        "/case": "a folder",
        "/case/link": "symbolic link to /etc/passwd",
        "/etc/passwd/swap": "Not a directory",
        blank: "unrecognised data",
        fat: "mounted at /fat",
        "/dev/vda": "mounted at /",
    }
    results = predict(rig, *({"path": path, "overwrite": fat} for path in causes))
    rig.shell(f"umount /fat; dd if=/dev/zero of={blank} bs=1M count=32")
    for cause, result in zip(causes.values(), results, strict=True):
        assert cause in result["cause"]
    assert "which has" in rig.refusal("--check", swap_path="/case/new/swap", swap_size="1T")
    assert rig.shell("ls /case") == "link"


def test_partitioned_disk_needs_consent_and_must_be_free(rig):
    disk = rig.host.disk("parted")
    rig.shell(f"printf 'label: gpt\\n,\\n' | sfdisk -q {disk}; udevadm settle; mkswap {disk}-part1")
    assert "a partition table (gpt)" in rig.refusal(swap_path=disk)
    rig.shell(f"swapon {disk}-part1")
    assert "is in use" in rig.refusal(swap_path=disk, swap_overwrite=disk)
    rig.shell(f"swapoff {disk}-part1; echo {disk}-part1 /data ext4 defaults >> /etc/fstab")
    assert "needed at boot" in rig.refusal(swap_path=disk, swap_overwrite=disk)
    rig.shell("sed -i '$d' /etc/fstab")
    assert rig.role(swap_path=disk, swap_overwrite=disk)
    assert list(rig.active().values()) == [32]
    assert not rig.role(swap_path=disk, swap_overwrite=disk)


def test_blank_device_needs_no_consent_and_can_come_back_after_removal(rig):
    disk = rig.host.disk("blank")
    assert rig.role(swap_path=disk)
    assert rig.role(swap_path=disk, swap_state="absent")
    assert (rig.active(), "swap" in rig.fstab()) == ({}, False)
    assert rig.role(swap_path=disk)
    assert list(rig.active().values()) == [32]


def test_consent_replaces_a_link_and_spares_what_it_points_to(rig):
    rig.shell("echo thesis > /case/notes; ln -s notes /case/swap")
    assert rig.role(swap_path="/case/swap", swap_size=16, swap_overwrite="/case/swap")
    assert rig.active() == {"/case/swap": 16}
    assert "not a swap file" in rig.refusal(swap_path="/case/notes", swap_state="absent", swap_overwrite="/case/notes")
    assert rig.shell("cat /case/notes") == "thesis"


def test_holes_from_fallocate_are_written_out(rig):
    # Stands in for XFS before Linux 4.18, whose preallocated space the kernel takes for holes.
    stand_in = "/usr/local/sbin/fallocate"
    rig.shell(f"""printf '#!/bin/sh\\ntouch /case/used; truncate -s "$2" "$3"' > {stand_in}; chmod +x {stand_in}""")
    changed = rig.role(swap_path="/case/swap", swap_size=16)
    rig.shell(f"rm {stand_in} /case/used")
    assert changed
    assert rig.active() == {"/case/swap": 16}


def test_sparse_swap_file_is_rebuilt(rig):
    rig.shell("truncate -s 16M /case/swap; mkswap /case/swap")
    assert rig.role(swap_path="/case/swap")
    assert rig.active() == {"/case/swap": 16}


def test_resize_that_was_killed_halfway_is_finished(rig):
    assert rig.role(swap_path="/case/swap", swap_size=16)
    # Kills the module at its second mkswap: the old file is gone by then, and the new one half made.
    stand_in = "/usr/local/sbin/mkswap"
    script = '#!/bin/sh\n[ -e /case/swap ] && exec /sbin/mkswap "$@"\nrm $0; kill -9 $PPID\n'
    rig.host.run(f"cat > {stand_in}; chmod +x {stand_in}", root=True, input=script)
    assert rig.play(swap_path="/case/swap", swap_size=32).returncode != 0
    assert list(rig.active().values()) == [16]
    assert rig.role(swap_path="/case/swap", swap_size=32)
    assert (rig.active(), rig.shell("ls /case")) == ({"/case/swap": 32}, "swap")


def test_program_larger_than_ram_blocks_removal_and_survives_a_resize(rig):
    assert rig.role(swap_path="/case/swap", swap_size=400)
    program = "import time; held = b'x' * (400 << 20); open('/case/full', 'w'); time.sleep(3600)"
    rig.shell(f'systemd-run --unit=hog python3 -c "{program}"; until [ -e /case/full ]; do sleep 1; done')
    try:
        assert "room for only" in rig.refusal(swap_path="/case/swap", swap_state="absent")
        assert rig.role(swap_path="/case/swap", swap_size=500)
        assert rig.active() == {"/case/swap": 500}
        assert rig.shell("systemctl is-active hog") == "active"
    finally:
        rig.shell("systemctl stop hog")


def test_board_boots_without_the_stick_that_holds_the_file(rig):
    rig.mount("stick", "mkfs.ext4 -q", "/usb", "nofail")
    assert rig.role(build_dir="/usb/build", swap_size=16)
    assert rig.shell("stat -c %U /usb/build") == "builder"
    rig.host.reboot(without=["stick"])
    assert rig.active() == {}
    rig.host.reboot()
    rig.shell("systemctl is-system-running --wait")
    assert rig.active() == {"/usb/build/swapfile": 16}
