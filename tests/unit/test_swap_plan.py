import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.module_utils.mounts import Disk, entries
from ansible_collections.edgebuild.fleet.plugins.module_utils.swap import fstab
from ansible_collections.edgebuild.fleet.plugins.module_utils.swap.model import (
    BLANK,
    BRIDGE_SUFFIX,
    STAGING_SUFFIX,
    SWAP,
    ActiveSwap,
    Area,
    Request,
    Site,
    System,
)
from ansible_collections.edgebuild.fleet.plugins.module_utils.swap.plan import boot_warnings, is_needless, plan
from ansible_collections.edgebuild.fleet.plugins.module_utils.swap.request import read_request
from ansible_collections.edgebuild.fleet.plugins.module_utils.swap.sizing import swap_size_for
from hypothesis import given, settings
from hypothesis import strategies as st

PATH = "/swapfile"
BRIDGE = PATH + BRIDGE_SUFFIX
STAGING = PATH + STAGING_SUFFIX
REQUEST = Request(PATH, present=True, size_mb=1024, needed_mb=None, may_overwrite=False)
NANO = System(True, (4, 9, 253), False, 3964, 3000, [], "/swapfile none swap sw,nofail 0 0\n")
DISK = Disk("/", "ext4", read_only=False, free_mb=10000, unmounted="")
MISSING = Area(PATH)


def swap_file(size_mb, path=PATH, **facts):
    return Area(path, **{"kind": "file", "content": SWAP, "size_mb": size_mb, "allocated_mb": size_mb, **facts})


def stick(**facts):
    return Area("/dev/sda", **{"kind": "device", "size_mb": 8000, **facts})


def steps_for(target=MISSING, system=NANO, disk=DISK, staging=None, bridge=None, **request):
    site = Site(target, staging or Area(STAGING), bridge or Area(BRIDGE), disk)
    return plan(REQUEST._replace(**request), system, site).steps


def actions(*arguments, **options):
    return [step.action for step in steps_for(*arguments, **options)]


@pytest.mark.parametrize(
    ("needed", "memory", "other", "size"),
    [(8192, 3964, 0, 4352), (8192, 3962, 0, 4352), (8192, 3964, 2048, 2304), (8192, 8192, 0, 0), (8192, 4096, 9000, 0)],
)
def test_size_covers_the_shortfall(needed, memory, other, size):
    assert swap_size_for(needed, memory, other) == size


def test_nothing_is_needed_when_ram_and_other_swap_suffice():
    request = REQUEST._replace(size_mb=None, needed_mb=5000)
    assert not is_needless(request, NANO)
    assert is_needless(request, NANO._replace(other_swaps=[ActiveSwap("/dev/sda2", 2048, 0)]))


def test_fresh_host_gets_a_file_and_a_line():
    steps = steps_for(system=NANO._replace(fstab=""), size_mb=None, needed_mb=8192)
    assert steps == [("create", PATH, 4352), ("remember", PATH, 0)]


@pytest.mark.parametrize("size_mb", [4228, 4352, 16384])
def test_file_that_is_large_enough_for_the_build_is_kept(size_mb):
    assert actions(swap_file(size_mb, active=True), size_mb=None, needed_mb=8192) == []


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (swap_file(1024), ["activate"]),
        (swap_file(1024, private=False), ["protect", "activate"]),
        (swap_file(1024, allocated_mb=1), ["delete", "create"]),
        (swap_file(1024, intact=False), ["delete", "create"]),
        (swap_file(512), ["delete", "create"]),
        (swap_file(300, content=BLANK), ["delete", "create"]),
        (stick(content=BLANK), ["format", "activate", "remember"]),
        (stick(content=SWAP, uuid="1"), ["activate", "remember"]),
        (stick(content=SWAP, intact=False), ["format", "activate", "remember"]),
    ],
)
def test_swap_and_zeros_need_no_consent(target, expected):
    assert actions(target) == expected


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (swap_file(1, content="unrecognised data"), ["delete", "create"]),
        (Area(PATH, kind="link", content="a symbolic link to /etc/passwd"), ["delete", "create"]),
        (stick(content="a partition table (gpt)"), ["format", "activate", "remember"]),
    ],
)
def test_anything_else_needs_consent(target, expected):
    with pytest.raises(FleetError) as refusal:
        steps_for(target)
    assert target.content in refusal.value.cause
    assert f"swap_overwrite to {target.path}" in refusal.value.remedy
    assert actions(target, may_overwrite=True) == expected


@pytest.mark.parametrize(
    ("situation", "cause"),
    [
        ({"target": Area(PATH, kind="other", content="a folder")}, "is a folder"),
        ({"target": stick(obstacle="is mounted at /media")}, "is mounted at /media"),
        ({"target": stick(size_mb=500)}, "has 500 MB, and 1024 MB"),
        ({"system": NANO._replace(swap_supported=False)}, "built without swap"),
        ({"disk": DISK._replace(type="vfat")}, "on vfat"),
        ({"disk": DISK._replace(type="tmpfs")}, "on tmpfs"),
        ({"disk": DISK._replace(type="btrfs")}, "need Linux 5.0"),
        ({"disk": DISK._replace(read_only=True)}, "read-only"),
        ({"disk": DISK._replace(unmounted="/mnt/ssd")}, "not mounted"),
        ({"disk": DISK._replace(mount_point="/dev")}, "no device"),
        ({"disk": DISK._replace(free_mb=1030)}, "needs 1088 MB free"),
        ({"disk": DISK._replace(free_mb=1030), "target": swap_file(512, active=True)}, "needs 1088 MB free"),
        ({"size_mb": None}, "no size was given"),
        ({"staging": swap_file(1, STAGING, content="unrecognised data")}, "not a swap file"),
        ({"target": swap_file(8192, active=True, used_mb=5000)}, "room for only"),
        ({"target": swap_file(8192, active=True, used_mb=3000), "present": False}, "room for only"),
        ({"target": swap_file(1, content="unrecognised data"), "present": False}, "not a swap file"),
        ({"target": swap_file(1, content=BLANK), "present": False}, "not a swap file"),
        ({"target": Area(PATH, kind="link", content="a link"), "present": False}, "not a swap file"),
    ],
)
def test_refusals_that_consent_does_not_lift(situation, cause):
    with pytest.raises(FleetError, match=cause) as refusal:
        steps_for(may_overwrite=True, **situation)
    assert refusal.value.remedy


@settings(derandomize=True)
@given(old=st.integers(1, 4000), new=st.integers(1, 4000))
def test_resize_never_has_less_swap_or_takes_more_disk_than_promised(old, new):
    files, active = {PATH: old}, {PATH}
    for step in steps_for(swap_file(old, active=True), disk=DISK._replace(free_mb=new + 64), size_mb=new):
        if step.action == "create":
            files[step.path] = step.size_mb
            active.add(step.path)
        elif step.action == "deactivate":
            active.remove(step.path)
        else:
            assert step.path not in active
            del files[step.path]
        assert sum(files[path] for path in active) >= min(old, new)
        assert sum(files.values()) <= old + new
    assert (files, active) == ({PATH: new}, {PATH})


def test_half_made_file_is_replaced_and_its_space_counts_as_free():
    steps = steps_for(staging=swap_file(1000, STAGING, content=BLANK), disk=DISK._replace(free_mb=100))
    assert [step[:2] for step in steps] == [("delete", STAGING), ("create", PATH)]


def test_bridge_of_an_interrupted_resize_stays_on_until_the_file_is():
    steps = steps_for(bridge=swap_file(512, BRIDGE, active=True, used_mb=500))
    assert [step[:2] for step in steps] == [("create", PATH), ("deactivate", BRIDGE), ("delete", BRIDGE)]


def test_removal():
    assert actions(swap_file(1024, active=True), present=False) == ["forget", "deactivate", "delete"]
    assert actions(stick(content=SWAP, active=True), present=False) == ["deactivate"]
    assert actions(stick(content="a file system (ext4)"), present=False) == []
    assert actions(system=NANO._replace(fstab="", swap_supported=False), present=False) == []


def test_other_disk_swap_can_take_what_ram_cannot():
    system = NANO._replace(other_swaps=[ActiveSwap("/dev/sda2", 4096, 0)])
    assert "deactivate" in actions(swap_file(8192, active=True, used_mb=5000), system, present=False)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("", ["off after a reboot"]),
        ("/dev/sda1 /usb ext4 defaults", ["add nofail"]),
        ("/dev/sda1 /usb/ ext4 nofail", []),
    ],
)
def test_warning_about_the_disk_under_the_file(line, advice):
    warnings = boot_warnings(NANO._replace(fstab=line), Site(MISSING, None, None, DISK._replace(mount_point="/usb")))
    assert all(words in warning for words, warning in zip(advice, warnings, strict=True))


def test_fstab_keeps_every_other_byte():
    table = "# /my\\040swap none swap sw\r\n\n/dev/sda2\tnone  swap sw\n/dev/root / ext4 defaults"
    added = fstab.with_swap(table, Area("/my swap"), upstart=False)
    assert added == table + "\n/my\\040swap none swap sw,nofail 0 0\n"
    assert fstab.without_swap(added, Area("/my swap")) == table + "\n"


@settings(derandomize=True)
@given(st.text().map(lambda text: "/" + text))
def test_any_path_stays_one_field_of_one_line(path):
    table = fstab.with_swap("", Area(path), upstart=False)
    assert [entry.source for entry in entries(table)] == [path]
    assert fstab.with_swap(table, Area(path), upstart=False) == table


def test_users_own_line_keeps_its_place_and_priority():
    table = "/dev/sda swap swap pri=5,noauto\n/dev/root / ext4 defaults\n/dev/sda swap swap sw\n"
    assert fstab.with_swap(table, stick(uuid="12-34"), upstart=True) == (
        "UUID=12-34 none swap pri=5,nofail,nobootwait,x-systemd.device-timeout=30s,x-edgebuild.device=/dev/sda 0 0\n"
        "/dev/root / ext4 defaults\n"
    )


def test_line_of_a_pulled_or_replaced_stick_is_found():
    table = fstab.with_swap("", stick(uuid="old"), upstart=False)
    assert fstab.with_swap(table, stick(uuid="new"), upstart=False) == table.replace("old", "new")
    assert fstab.without_swap(table, Area("/dev/sda")) == ""


def test_line_of_another_stick_that_once_had_this_name_is_kept():
    table = fstab.with_swap("", stick(uuid="first"), upstart=False)
    second = stick(uuid="second", attached_uuids=("first", "second"))
    both = fstab.with_swap(table, second, upstart=False)
    assert [entry.source for entry in entries(both)] == ["UUID=first", "UUID=second"]
    assert fstab.without_swap(both, second) == table


def request_from(**options):
    defaults = {"path": PATH, "size": "", "memory_needed": None, "state": "present", "overwrite": "", "user": ""}
    return read_request({**defaults, **options})


@pytest.mark.parametrize(("overwrite", "consent"), [("/a//swap", True), ("True", False), ("/a", False), ("", False)])
def test_consent_is_for_that_very_path(overwrite, consent):
    assert request_from(path="/a/swap", overwrite=overwrite).may_overwrite is consent


@pytest.mark.parametrize(
    ("options", "variable"),
    [
        ({"path": "swapfile"}, "swap_path"),
        ({"size": "lots"}, "swap_size"),
        ({"memory_needed": "-1G"}, "swap_memory_needed"),
        ({"user": "no such user"}, "swap_user"),
    ],
)
def test_bad_input_names_its_variable(options, variable):
    with pytest.raises(FleetError) as refusal:
        request_from(**options)
    assert variable in refusal.value.as_result()["msg"]
