"""Decides what to do. Pure, so that check mode refuses exactly what a real run would."""

from __future__ import absolute_import, division, print_function

from collections import namedtuple

from ..errors import FleetError
from ..mounts import entries
from . import fstab, guards
from .model import SWAP, Step
from .sizing import swap_size_for

MYPY = False
if MYPY:
    from typing import List, Optional  # noqa: F401

    from .model import Area, Request, Site, System  # noqa: F401

# size_mb is the swap at the path afterwards.
Plan = namedtuple("Plan", "steps size_mb")


def least_size(request, system):
    # type: (Request, System) -> Optional[int]
    """The least swap that meets the request; None when the request does not say."""
    if request.size_mb is not None or request.needed_mb is None:
        return request.size_mb
    return max(0, request.needed_mb - system.memory_mb - _other_swap_mb(system))


def is_needless(request, system):
    # type: (Request, System) -> bool
    """Then whatever is at the path is left alone, and need not even be looked at."""
    return request.present and least_size(request, system) == 0


def plan(request, system, site):
    # type: (Request, System, Site) -> Plan
    """For a request that is not needless."""
    if not request.present:
        return Plan(_removal(system, site), 0)
    guards.require_kernel_support(system)
    guards.require_consent(request, site.target)
    steps, size_mb = (_device if site.target.kind == "device" else _file)(request, system, site)
    formatted = any(step.action == "format" for step in steps)
    if formatted or fstab.with_swap(system.fstab, site.target, system.upstart) != system.fstab:
        steps.append(_step("remember", site.target))
    return Plan(steps, size_mb)


def boot_warnings(system, site):
    # type: (System, Site) -> List[str]
    """About the line of the disk under a swap file, which is the user's to change."""
    if not site.disk or site.disk.mount_point == "/":
        return []
    mount_point = site.disk.mount_point
    lines = [entry for entry in entries(system.fstab) if entry.mount_point == mount_point]
    if not lines or "noauto" in lines[0].options:
        return ["/etc/fstab does not mount %s at boot, so the swap file will be off after a reboot." % mount_point]
    if fstab.holds_up_boot(lines[0]):
        option = "nobootwait" if system.upstart else "nofail"
        return ["If %s can be unplugged, add %s to its line in /etc/fstab, to boot without it." % (mount_point, option)]
    return []


def _device(request, system, site):
    # type: (Request, System, Site) -> Plan
    device = site.target
    guards.require_device_size(device, least_size(request, system) or 0)
    steps = []
    if not device.active:
        if device.content != SWAP or not device.intact:
            steps.append(_step("format", device))
        steps.append(_step("activate", device))
    return Plan(steps, device.size_mb)


def _file(request, system, site):
    # type: (Request, System, Site) -> Plan
    target, bridge = site.target, site.bridge
    if not target.active:
        guards.require_fit_disk(target.path, site.disk, system)
    size_mb = _file_size(request, system, target)
    # The bridge of an interrupted resize may hold live pages, so while it is active it goes last.
    stale = [site.staging] if bridge.active else [site.staging, bridge]
    steps = _discard(stale)
    freed_mb = sum(area.allocated_mb for area in stale)
    leaving = [bridge] if bridge.active else []

    if _is_usable(target) and target.size_mb == size_mb:
        steps += [] if target.private else [_step("protect", target)]
        steps += [] if target.active else [_step("activate", target)]
        guards.require_memory_for(leaving, system, size_mb - target.used_mb)
        return Plan(steps + _discard(leaving), size_mb)

    guards.require_fit_disk(target.path, site.disk, system)
    guards.require_memory_for(([target] if target.active else []) + leaving, system, size_mb)
    bridge_mb = min(target.size_mb, size_mb) if target.active and not bridge.active else 0
    guards.require_room(site.disk, bridge_mb + max(0, size_mb - target.allocated_mb) - freed_mb)
    if bridge_mb:
        steps.append(Step("create", bridge.path, bridge_mb))
    elif target.active:
        guards.require_memory_for([target], system, bridge.size_mb - bridge.used_mb)
    steps += [_step("deactivate", target)] if target.active else []
    steps += [] if target.kind == "missing" else [_step("delete", target)]
    steps.append(Step("create", target.path, size_mb))
    if bridge_mb or bridge.active:
        steps += [_step("deactivate", bridge), _step("delete", bridge)]
    return Plan(steps, size_mb)


def _file_size(request, system, target):
    # type: (Request, System, Area) -> int
    """Only swap_size shrinks a file: one that is large enough for the build is kept."""
    if request.size_mb is not None:
        return request.size_mb
    if target.content == SWAP and target.size_mb >= (least_size(request, system) or 1):
        return target.size_mb
    if request.needed_mb is None:
        raise FleetError(
            "There is no swap at %s, and no size was given." % target.path,
            "Set swap_size (such as 8G), or swap_memory_needed to the RAM and swap that the build needs in all.",
        )
    return swap_size_for(request.needed_mb, system.memory_mb, _other_swap_mb(system))


def _removal(system, site):
    # type: (System, Site) -> List[Step]
    target = site.target
    guards.require_memory_for([area for area in (target, site.bridge) if area.active], system, 0)
    steps = [_step("forget", target)] if fstab.without_swap(system.fstab, target) != system.fstab else []
    if target.kind == "device":
        return steps + ([_step("deactivate", target)] if target.active else [])
    return steps + _discard([site.staging, site.bridge, target])


def _discard(areas):
    # type: (List[Area]) -> List[Step]
    steps = []
    for area in areas:
        if area.kind != "missing":
            guards.require_deletable(area)
            steps += [_step("deactivate", area)] if area.active else []
            steps.append(_step("delete", area))
    return steps


def _is_usable(area):
    # type: (Area) -> bool
    has_holes = area.allocated_mb < area.size_mb
    return area.active or (area.content == SWAP and area.intact and not has_holes)


def _other_swap_mb(system):
    # type: (System) -> int
    return sum(swap.size_mb for swap in system.other_swaps)


def _step(action, area):
    # type: (str, Area) -> Step
    return Step(action, area.path, area.size_mb)
