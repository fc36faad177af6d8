"""What a job has made: the steps that check it, and its description for the store."""

from __future__ import absolute_import, division, print_function

from .. import library_files
from ..artifacts import layout as layouts
from ..artifacts.gather import Match, gather, select
from ..artifacts.matching import matches
from ..artifacts.unpacking import installed_tree
from ..artifacts.wheels import project_of
from ..errors import FleetError

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, Optional, Tuple  # noqa: F401

    from ..artifacts.layout import Layout  # noqa: F401
    from .job import Job, Step, StepRecord  # noqa: F401

SEAL = "seal"


def check_exports(job, step):
    # type: (Job, Step) -> bool
    library_files.require_exports(step["library"], step["symbols"])
    return False


def seal(job, step):
    # type: (Job, Step) -> bool
    """Records the result's checksum, since it may be collected hours later."""
    job.finish(SEAL, layouts.checksum(describe(step, job.supervisor.note)[0]), _origin(job))
    return False


def recheck(job, step):
    # type: (Job, Step) -> bool
    """No tool notices every file that was taken from a finished result, so a changed one gets a fresh tree."""
    if job.record.versions([SEAL]) == [_origin(job)] and not as_sealed(job.record, step, job.supervisor.note):
        job.spent_trees.add(step["tree"])
    return False


def as_sealed(record, step, warn):
    # type: (StepRecord, Step, Callable[[str], None]) -> Optional[Tuple[Layout, Dict[str, str]]]
    """The result's description, unless it has changed since its job."""
    try:
        found = describe(step, warn)
    except FleetError:
        return None
    return found if record.made_from(SEAL) == layouts.checksum(found[0]) else None


def _origin(job):
    # type: (Job) -> str
    return "%s %s" % (job.key, job.record.versions(["source"])[0])


def describe(step, warn):
    # type: (Dict[str, Any], Callable[[str], None]) -> Tuple[Layout, Dict[str, str]]
    """The result's layout, and a file on this host for each of its checksums."""
    root = step["root"]
    extras = [data for data in step["if_present"] if matches(root, data["files"])]
    layout, sources = gather(root, select(root, step["artifacts"], warn) + select(root, extras, warn))
    # This also refuses a clash with an archive's members, before any host meets it.
    folder = layouts.own_name("wheels", installed_tree(layout, sources))
    if layout["wheels"] and step["wheelhouse"]:
        _add_required(layout, sources, step["wheelhouse"], folder)
    return layout, sources


def _add_required(layout, sources, wheelhouse, folder):
    # type: (Layout, Dict[str, str], str, str) -> None
    own = set(map(project_of, layout["wheels"]))
    found = {name: path for path, name in matches(wheelhouse, "*.whl") if project_of(name) not in own}
    added, their_sources = gather(wheelhouse, [Match(found[name], folder + "/" + name, "wheels") for name in found])
    sources.update(their_sources)
    layout["files"].update(added["files"])
    layout["modes"].update(added["modes"])
    layout.update(wheels=sorted(layout["wheels"] + added["wheels"]), required=added["wheels"])
