"""A run's append-only record: one JSON object a line, the first of which carries the format."""

from __future__ import absolute_import, division, print_function

import os

from ansible.module_utils.common.text.converters import to_bytes

from ..files import write_atomically
from ..records import NOTHING, NUMBER, TEXT, DamagedFile, has_shape, parse_record, read_bytes, sealed

MYPY = False
if MYPY:
    from typing import Any, Dict, Optional, Union  # noqa: F401

FORMAT = 1

_START = {"format": int, "run_id": TEXT, "digest": TEXT, "limit_mb": NUMBER + (NOTHING,), "last_change": TEXT}
_PASS = {"elapsed_s": NUMBER, "jobs": int, "flags": [TEXT], "heap_mb": NUMBER, "reason": TEXT}
_EVICTION = {"elapsed_s": NUMBER, "unit": TEXT, "mb": NUMBER, "cpu_s": NUMBER}
_END = {"elapsed_s": NUMBER, "outcome": TEXT, "peak_memory_mb": NUMBER, "timeline": [[NUMBER]]}
_OUTCOMES = {
    "built": {"changed": bool},
    "stopped": {},
    "failed": {"cause": TEXT, "remedy": TEXT},
}  # type: Dict[str, Dict[str, Any]]
_DIAGNOSIS = {"kind": TEXT, "evidence": [TEXT], "remedy": TEXT}
_RESUME = "Run the same command again: finished work is kept."


def begin(path, **fields):
    # type: (str, **Any) -> None
    write_atomically(path, sealed(dict(fields, event="start", format=FORMAT)) + "\n")


def append(path, event, **fields):
    # type: (str, str, **Any) -> None
    with open(path, "a") as stream:
        stream.write(sealed(dict(fields, event=event)) + "\n")
        stream.flush()
        os.fsync(stream.fileno())


def remark(path, event, **fields):
    # type: (str, str, **Any) -> None
    """For what is not worth failing over, should the disk be full."""
    try:
        append(path, event, **fields)
    except EnvironmentError:
        pass


def warn(path, text):
    # type: (str, str) -> None
    """The job is detached, so whoever waits for it shows this."""
    remark(path, "warning", text=text)


def read(path):
    # type: (str) -> Optional[Dict[str, Any]]
    """A damaged journal gives what is left of its run, with `damaged` set."""
    if not os.path.exists(path):
        return None
    run = summarise(read_bytes(path), path)
    if run is None or not has_shape(run, _START):
        return _run({"run_id": "", "digest": None, "limit_mb": None, "last_change": ""}, damaged=True)
    for name, shape in (("passes", _PASS), ("evictions", _EVICTION)):
        run[name] = [event for event in run[name] if has_shape(event, shape)]
    if run["end"] is not None and not _is_whole(run["end"]):
        run.update(end=None, damaged=True)
    return run


def summarise(text, path="The build's journal"):
    # type: (Union[str, bytes], str) -> Optional[Dict[str, Any]]
    """The start event's fields, and the other events by kind. `end` is None for a run that never ended."""
    lines = to_bytes(text).split(b"\n")
    events = [_parse(line, path) for line in lines]
    if events[0].get("event") != "start":
        return None
    # The last line may be torn by a power cut. One that has its line break was once whole.
    run = _run(events[0], damaged=not all(events[:-1]))
    for event in events[1:]:
        kind = event.pop("event", None)
        if kind == "pass":
            run["passes"].append(event)
        elif kind == "evict":
            run["evictions"].append(event)
        elif kind == "rehearsal" and has_shape(event, {"grade": TEXT, "text": TEXT}):
            run["rehearsal"].append([event["grade"], event["text"]])
        elif kind == "warning":
            run["warnings"].append(event.get("text", ""))
        elif kind in ("end", "crash", "killed"):
            run[kind] = event
    return run


def explained(run, path, boot):
    # type: (Dict[str, Any], str, str) -> Dict[str, Any]
    """A run that is over without an end gets one if it failed, and otherwise the cause in `cut_off`."""
    if run["end"] or run["alive"]:
        return run
    if run["crash"]:
        cause = "The governor crashed, which is a bug in edgebuild.fleet:\n%s" % run["crash"].get("text")
        return _failed(run, cause, "Please report this message. " + _RESUME)
    if run["damaged"]:
        return _failed(run, "%s is damaged, so it is not known how the run ended." % path, _RESUME)
    if run["killed"]:
        cause = "The governor was killed by signal %s." % run["killed"].get("signal")
    elif "boot" not in run:
        cause = "The run was cut off by a reboot or a kill."
    elif run["boot"] != boot:
        cause = "The run was cut off by a reboot or a power cut."
    else:
        cause = "The governor was killed; the host has been up all along."
    return dict(run, cut_off=cause)


def _run(start, damaged):
    # type: (Dict[str, Any], bool) -> Dict[str, Any]
    events = {name: [] for name in ("passes", "evictions", "warnings", "rehearsal")}  # type: Dict[str, Any]
    return dict(start, end=None, crash=None, killed=None, damaged=damaged, **events)


def _failed(run, cause, remedy):
    # type: (Dict[str, Any], str, str) -> Dict[str, Any]
    return dict(run, end={"outcome": "failed", "cause": cause, "remedy": remedy, "elapsed_s": 0})


def _parse(line, path):
    # type: (bytes, str) -> Dict[str, Any]
    try:
        return dict(parse_record(line, {"event": TEXT}, path, newest_format=FORMAT))
    except DamagedFile:
        return {}


def _is_whole(end):
    # type: (Dict[str, Any]) -> bool
    return (
        has_shape(end, _END)
        and has_shape(end, _OUTCOMES.get(end["outcome"], NOTHING))
        and ("diagnosis" not in end or has_shape(end["diagnosis"], _DIAGNOSIS))
    )
