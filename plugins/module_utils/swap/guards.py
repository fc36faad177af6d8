"""Every reason to refuse. Pure: each raises FleetError or returns."""

from __future__ import absolute_import, division, print_function

from ..errors import FleetError
from ..sizes import format_size
from .model import BLANK, STAGING_SUFFIX, SWAP

MYPY = False
if MYPY:
    from typing import List  # noqa: F401

    from ..mounts import Disk  # noqa: F401
    from .model import Area, Request, System  # noqa: F401

# The first kernel that can swap to a file on each.
_FIT_FILE_SYSTEMS = {
    "ext2": (0, 0),
    "ext3": (0, 0),
    "ext4": (0, 0),
    "xfs": (0, 0),
    "jfs": (0, 0),
    "reiserfs": (0, 0),
    "btrfs": (5, 0),
    "f2fs": (5, 4),
}
_SPARE_DISK_MB = 64
_SPARE_MEMORY_MB = 64
_ELSEWHERE = "Set swap_path to a file on an ext4 disk, or to a USB device."


def require_kernel_support(system):
    # type: (System) -> None
    if not system.swap_supported:
        raise FleetError(
            "This kernel was built without swap.",
            "Install a kernel with CONFIG_SWAP=y, or build on a board with more RAM.",
        )


def require_consent(request, area):
    # type: (Request, Area) -> None
    if area.kind == "other":
        raise FleetError("%s is %s." % (area.path, area.content), "Set swap_path to a file's name, or to a device.")
    require_free(area, "a file or to another device", "swap_path", "swap_overwrite")
    if area.content != SWAP and not request.may_overwrite:
        require_blank(area, "swap", "swap_path", "swap_overwrite")


def require_free(area, instead, variable, consent):
    # type: (Area, str, str, str) -> None
    if area.obstacle:
        raise FleetError(
            "%s %s." % (area.path, area.obstacle),
            "Set %s to %s. %s applies only to a device that is free." % (variable, instead, consent),
        )


def require_blank(area, wanted, variable, consent):
    # type: (Area, str, str, str) -> None
    if area.content != BLANK:
        raise FleetError(
            "%s %s %s, not %s." % (area.path, "is" if area.kind == "link" else "holds", area.content, wanted),
            "Choose another %s. To destroy what is there, set %s to %s." % (variable, consent, area.path),
        )


def require_deletable(area):
    # type: (Area) -> None
    half_made = area.path.endswith(STAGING_SUFFIX) and area.content == BLANK
    if area.kind != "file" or not (area.content == SWAP or half_made):
        raise FleetError(
            "%s is not a swap file, so it is not deleted." % area.path,
            "Check swap_path, or move that file away yourself.",
        )


def require_device_size(area, size_mb):
    # type: (Area, int) -> None
    if area.size_mb < max(size_mb, 1):
        raise FleetError(
            "%s has %d MB, and %d MB of swap are needed." % (area.path, area.size_mb, max(size_mb, 1)),
            "Set swap_path to a larger device, or lower swap_size.",
        )


def require_fit_disk(path, disk, system):
    # type: (str, Disk, System) -> None
    if disk.mount_point == "/dev":
        raise FleetError("There is no device %s." % path, "Plug it in, or correct swap_path; lsblk lists the devices.")
    if disk.unmounted:
        raise FleetError(
            "%s belongs on %s, which is in /etc/fstab but not mounted." % (path, disk.unmounted),
            "Mount that disk, or choose another swap_path.",
        )
    if disk.type not in _FIT_FILE_SYSTEMS:
        raise FleetError("%s is on %s, which cannot hold a swap file." % (path, disk.type), _ELSEWHERE)
    first_kernel = _FIT_FILE_SYSTEMS[disk.type]
    if system.kernel < first_kernel:
        raise FleetError(
            "%s is on %s, where swap files need Linux %d.%d." % ((path, disk.type) + first_kernel), _ELSEWHERE
        )
    if disk.read_only:
        raise FleetError("%s is on %s, which is mounted read-only." % (path, disk.mount_point), _ELSEWHERE)


def require_room(disk, growth_mb):
    # type: (Disk, int) -> None
    needed_mb = growth_mb + _SPARE_DISK_MB
    if growth_mb > 0 and needed_mb > disk.free_mb:
        raise FleetError(
            "The swap file needs %s free on %s, which has %s."
            % (format_size(needed_mb), disk.mount_point, format_size(disk.free_mb)),
            "Free some space, lower swap_size, or set swap_path or build_dir to a larger disk.",
        )


def require_memory_for(leaving, system, arriving_mb):
    # type: (List[Area], System, int) -> None
    """What is swapped out to the leaving areas must fit elsewhere, or the kernel would kill programs to make room."""
    used_mb = sum(area.used_mb for area in leaving)
    other_mb = sum(swap.size_mb - swap.used_mb for swap in system.other_swaps)
    room_mb = max(0, system.available_mb - _SPARE_MEMORY_MB) + other_mb + arriving_mb
    if used_mb > room_mb:
        raise FleetError(
            "%s holds %s of running programs, and there is room for only %s elsewhere."
            % (leaving[0].path, format_size(used_mb), format_size(room_mb)),
            "Wait for the build to end, or stop what uses the memory, and run this again.",
        )
