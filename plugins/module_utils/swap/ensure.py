"""Inspect, plan, apply, report."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import errno
import fcntl
import os

from ..errors import FleetError
from .apply import Applier
from .inspect import inspect_site, inspect_system
from .plan import boot_warnings, is_needless, plan
from .request import read_request

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401

    from .model import Request  # noqa: F401

# A run whose controller is gone may still be writing the file when the next one starts.
_LOCK = "/var/run/edgebuild-swap.lock"


def ensure_swap(module):
    # type: (Any) -> Dict[str, Any]
    request = read_request(module.params)
    try:
        if not module.check_mode:
            fcntl.flock(os.open(_LOCK, os.O_WRONLY | os.O_CREAT, 0o600), fcntl.LOCK_EX)
        return dict(_converge(module, request), path=request.path)
    except EnvironmentError as error:
        needs_root = error.errno in (errno.EACCES, errno.EPERM) and os.geteuid() != 0
        remedy = "Run this as root, with become." if needs_root else "Check swap_path and the disk under it."
        raise FleetError("Swap at %s: %s." % (request.path, error), remedy, needs_root=needs_root)


def _converge(module, request):
    # type: (Any, Request) -> Dict[str, Any]
    system = inspect_system(request.path)
    if is_needless(request, system):
        return {"changed": False, "steps": [], "size_mb": 0}
    site = inspect_site(module, request.path, prove_blank=request.present and not request.may_overwrite)
    steps, size_mb = plan(request, system, site)
    if not module.check_mode:
        applier = Applier(module, system, site, module.params["user"])
        for step in steps:
            applier.apply(step)
    if steps and request.present:
        for warning in boot_warnings(system, site):
            module.warn(warning)
    return {"changed": bool(steps), "steps": [step.describe() for step in steps], "size_mb": size_mb}
