"""Fix-ups to the repositories that Bazel fetches, and the record of which are in place."""

from __future__ import absolute_import, division, print_function

import json
import os
import re

from ... import records
from ...errors import FleetError
from ...files import remove_tree, write_atomically
from ...fixups import REPOSITORY_NAME, plan_edits
from ...governor.task import digest_of

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List  # noqa: F401

    Fixups = List[Dict[str, Any]]

# In the output base, so that `bazel clean --expunge` takes it away together with the edits.
_RECORD = "edgebuild-fixups.json"


def read_record(output_base, warn):
    # type: (str, Callable[[str], None]) -> Dict[str, Any]
    """Without it the fix-ups are checked against the files, so a damaged one is only written anew."""
    path = os.path.join(output_base, _RECORD)
    try:
        record = records.read_record(path, {"digest": records.TEXT, "repositories": {records.TEXT: records.TEXT}}, "")
        if record and not all(re.match(REPOSITORY_NAME + "$", name) for name in record["repositories"]):
            raise FleetError("%s is damaged: it has no repository's name." % path)
    except FleetError as error:
        warn("%s The fix-ups are checked again." % error.cause)
        record = None
    return record or {"digest": "", "repositories": {}}


def write_record(output_base, digest, repositories):
    # type: (str, str, Dict[str, str]) -> None
    record = {"format": 1, "digest": digest, "repositories": repositories}
    write_atomically(os.path.join(output_base, _RECORD), json.dumps(record))


def fingerprints(fixups):
    # type: (Fixups) -> Dict[str, str]
    """For each repository, a hash of its edits."""
    return {name: digest_of(_edits_of(name, fixups)) for name in {fixup["repository"] for fixup in fixups}}


def folder_of(output_base, repository):
    # type: (str, str) -> str
    if not re.match(REPOSITORY_NAME + "$", repository):
        raise FleetError("'%s' is not the name of a Bazel repository." % repository)
    return os.path.join(output_base, "external", repository)


def discard(output_base, repository):
    # type: (str, str) -> None
    """Bazel then fetches it again, and redoes only the actions whose inputs differ."""
    folder = folder_of(output_base, repository)
    marker = os.path.join(os.path.dirname(folder), "@%s.marker" % repository)
    remove_tree(marker)
    remove_tree(folder)


def plan_fetched_edits(output_base, fixups):
    # type: (str, Fixups) -> Dict[str, str]
    texts = {}  # type: Dict[str, str]
    for repository in sorted(fingerprints(fixups)):
        folder, edits = folder_of(output_base, repository), _edits_of(repository, fixups)
        if not os.path.isdir(folder):
            raise FleetError(
                "The fix-up '%s' is for @%s, which Bazel did not fetch." % (edits[0]["name"], repository),
                "Check that name, or drop the fix-up if these targets do not use the repository.",
            )
        texts.update(plan_edits(folder, edits))
    return texts


def _edits_of(repository, fixups):
    # type: (str, Fixups) -> Fixups
    return [fixup for fixup in fixups if fixup["repository"] == repository]
