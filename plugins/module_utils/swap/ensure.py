"""Inspect, plan, apply, report."""

from __future__ import absolute_import, division, print_function

import errno
import fcntl
import os

from ..errors import FleetError
from .apply import Applier
from .content import is_ours
from .inspect import inspect_site, inspect_system
from .model import LABEL, SWAP
from .plan import boot_warnings, is_needless, plan
from .request import read_request

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401

    from .model import Area, Request  # noqa: F401

# A run whose controller is gone may still be writing the file when the next one starts.
_LOCK = "/var/run/edgebuild-swap.lock"


def ensure_swap(module):
    # type: (Any) -> Dict[str, Any]
    request = read_request(module.params)
    try:
        if not module.check_mode:
            fcntl.flock(os.open(_LOCK, os.O_WRONLY | os.O_CREAT, 0o600), fcntl.LOCK_EX)
        return dict({"left": [], "path": request.path}, **_converge(module, request))
    except EnvironmentError as error:
        needs_root = error.errno in (errno.EACCES, errno.EPERM) and os.geteuid() != 0
        remedy = "Run this as root, with become." if needs_root else "Check swap_path and the disk under it."
        raise FleetError("Swap at %s: %s." % (request.path, error), remedy, needs_root=needs_root)


def _converge(module, request):
    # type: (Any, Request) -> Dict[str, Any]
    system = inspect_system(request.path)
    if is_needless(request, system):
        return {"changed": False, "steps": [], "size_mb": 0}
    site = inspect_site(request.path, prove_blank=request.present and not request.may_overwrite)
    if module.params["state"] == "cleaned" and site.target.kind != "missing" and not _is_ours(site.target):
        hint = " If it is swap that you no longer want, add -e swap_state=absent." * (site.target.content == SWAP)
        left = "%s stays, since nothing proves it to be ours.%s" % (request.path, hint)
        return {"changed": False, "steps": [], "size_mb": 0, "left": [left]}
    steps, size_mb = plan(request, system, site)
    if not module.check_mode:
        # Somebody's swap stays theirs when it is made anew in another size.
        is_theirs = steps and site.target.content == SWAP and not _is_ours(site.target)
        applier = Applier(system, site, module.params["user"], "" if is_theirs else LABEL)
        for step in steps:
            applier.apply(step)
    if steps and request.present:
        for warning in boot_warnings(system, site):
            module.warn(warning)
    return {"changed": bool(steps), "steps": [step.describe() for step in steps], "size_mb": size_mb}


def _is_ours(area):
    # type: (Area) -> bool
    return area.content == SWAP and is_ours(area.location)
