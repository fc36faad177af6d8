"""What the modules bazel_build and governed_command share: their options, states and results."""

from __future__ import absolute_import, division, print_function

import hashlib
import json
import os
import re
import sys
from functools import partial

from ansible.module_utils.common.text.converters import to_native

from ..credentials import Secrets, evident_secrets, url_secrets
from ..diagnosis.engine import diagnose
from ..discreet import use_proxy
from ..errors import FleetError
from ..sizes import parse_size_mb
from . import disk, runs
from .state_dir import StateDir

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, Iterable, List, Optional  # noqa: F401

    from .supervisor import Supervisor  # noqa: F401

    Request = Dict[str, Any]

SHARED_OPTIONS = {
    "environment": {"type": "dict", "default": {}},
    "secrets": {"type": "list", "elements": "str", "default": [], "no_log": False},
    "proxy": {"type": "dict", "default": {}},
    "state_dir": {"type": "path"},
    "memory_limit": {"type": "raw"},
    "lease": {"type": "path"},
    "state": {"type": "str", "default": "built", "choices": ["built", "started", "stopped"]},
    "run_id": {"type": "str"},
    "wait_seconds": {"type": "int"},
}


def perform(module, state_dir, request, job, is_up_to_date=None, urls=()):
    # type: (Any, str, Request, Callable[[Supervisor, Request], Dict[str, Any]], Optional[Callable[[Request], bool]], Iterable[str]) -> Dict[str, Any]  # noqa: E501
    """The request is all that decides what the job does. Without is_up_to_date, only running it can tell.

    `urls` are those that the job is given besides, which may hold a password.
    """
    params, state = module.params, StateDir(state_dir)
    try:
        run = runs.look(state)
        if params["state"] == "stopped":
            return {"changed": bool(run and run["alive"]) if module.check_mode else runs.stop(state), "log": state.log}

        limit_mb = read_memory_limit(params["memory_limit"])
        request = dict(request, environment=_as_text(params["environment"]))
        digest = digest_of(request)
        succeeded = bool(run and run["digest"] == digest and run["end"] and run["end"]["outcome"] == "built")
        if run and params["run_id"]:
            runs.refuse_another(run, state, digest, limit_mb)
        elif run and succeeded and (is_up_to_date(request) if is_up_to_date else module.check_mode):
            return dict(describe(run, state), changed=False, run_id="")
        elif module.check_mode:
            return {"changed": True, "run_id": "", "last_change": "", "passes": [], "log": state.log}
        else:
            joined = bool(run and run["alive"])
            use_proxy(params["proxy"])
            masked = partial(run_masked, job, request, secrets_in([request], params["secrets"], list(urls)))
            leases = [params["lease"]] if params["lease"] else []
            run = runs.start(state, digest, limit_mb, leases, masked, notes_joining="argv" in request)
            if params["state"] == "started":
                return dict(describe(run, state), changed=not joined)
        return conclude(runs.wait(state, params["wait_seconds"]) or run, state)
    except EnvironmentError as error:
        raise unwritable(state, error)


def digest_of(request):
    # type: (object) -> str
    return hashlib.sha256(json.dumps(request, sort_keys=True).encode("ascii")).hexdigest()


def unwritable(state, error):
    # type: (StateDir, EnvironmentError) -> FleetError
    if error.errno in disk.NO_ROOM:
        return disk.full(state.path)
    cause = "Cannot keep the job's state in %s: %s." % (state.path, error.strerror)
    return FleetError(cause, "Choose a folder that this user can write and that has room (build_dir).")


def read_memory_limit(value, name="memory_limit"):
    # type: (object, str) -> Optional[int]
    if value is None or value == "":
        return None
    limit_mb = parse_size_mb(value, name)
    if limit_mb < 64:
        raise FleetError(
            "%s is %d MB, in which nothing can run." % (name, limit_mb), "Give 64M or more, with a unit, as in 4G."
        )
    return limit_mb


def secrets_in(requests, given, urls):
    # type: (List[Request], List[str], List[str]) -> Secrets
    """Those that are `given`, and those that the requests' settings, the URLs and our environment give away."""
    settings = []  # type: List[str]
    for request in requests:
        settings += ["%s=%s" % pair for pair in _as_text(request.get("environment", {})).items()]
        for name in ("argv", "flags", "startup_flags"):
            words = [to_native(word) for word in request.get(name) or []]
            # A flag's value may be the next word.
            settings += words + ["%s=%s" % pair for pair in zip(words, words[1:]) if re.match(r"--[\w-]+$", pair[0])]
    found = [secret for setting in settings for secret in evident_secrets(setting)]
    return Secrets(given + found + url_secrets(" ".join(map(to_native, urls + list(os.environ.values())))))


def run_masked(job, request, secrets, supervisor):
    # type: (Callable[[Supervisor, Request], Dict[str, Any]], Request, Secrets, Supervisor) -> Dict[str, Any]
    supervisor.log.mask(secrets)
    try:
        return job(supervisor, request)
    except FleetError as error:
        raise FleetError(secrets.hide(to_native(error.cause)), error.remedy, **error.details)
    finally:
        supervisor.log.close()


def _as_text(environment):
    # type: (Dict[str, Any]) -> Dict[str, str]
    return {
        to_native(name): str(int(value)) if isinstance(value, bool) else to_native(value)
        for name, value in environment.items()
        if value is not None
    }


def describe(run, state):
    # type: (Dict[str, Any], StateDir) -> Dict[str, Any]
    return {
        "run_id": run["run_id"],
        "running": run["alive"],
        "progress": run["progress"],
        "passes": run["passes"],
        "evictions": run["evictions"],
        "peak_memory_mb": (run["end"] or {}).get("peak_memory_mb", 0),
        "throttled_s": (run["end"] or {}).get("throttled_s", 0),
        "last_change": runs.last_change(run),
        "log": state.log,
    }


def conclude(run, state):
    # type: (Dict[str, Any], StateDir) -> Dict[str, Any]
    result, end = describe(run, state), run["end"]
    if run["alive"] or (end and end["outcome"] == "built"):
        # The controller watches a running job with this Python.
        return dict(result, changed=bool(end and end.get("changed")), python=sys.executable)

    resume = "Run the same command again: finished work is kept."
    if end is None:
        disk.check(state.path)
        end = {"cause": run["cut_off"]}
    elif end["outcome"] == "stopped":
        end = {"cause": "The run was stopped."}
    diagnosis = end.get("diagnosis") or diagnose([])
    evidence = [line for line in diagnosis["evidence"] if line != end["cause"]]
    cause = "\n  ".join([end["cause"]] + evidence)
    remedy = "%s\nThe whole log is %s" % (end.get("remedy", resume), state.log)
    raise FleetError(cause, remedy, diagnosis=diagnosis, interrupted=run["end"] is None, **result)
