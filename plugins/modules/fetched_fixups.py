#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: fetched_fixups
short_description: Make named edits to the repositories that Bazel has fetched
description:
  - Call it once to learn whether Bazel must fetch, and after such a fetch again with O(fetched).
  - A repository whose edits have changed is discarded, so that the new ones meet upstream's text.
  - This module is internal to the collection, and its options and results may change.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment: edgebuild.fleet.attributes
options:
  output_base:
    description: Bazel's output base.
    type: path
    required: true
  fixups:
    description: Edits as for M(edgebuild.fleet.source_fixups), each in one repository.
    type: list
    elements: dict
    required: true
    suboptions:
      repository: {description: Its name in the workspace., type: str, required: true}
      name: {description: The edit's name., type: str, required: true}
      files: {description: Paths or globs in the repository., type: list, elements: str, required: true}
      find: {description: The old text., type: str}
      replace: {description: The new text., type: str}
      regex: {description: Whether C(find) is a regular expression., type: bool, default: false}
      content: {description: The whole text of the files., type: str}
  digest:
    description: Stands for all that decides what Bazel fetches.
    type: str
    required: true
  fetched:
    description: Whether Bazel has just fetched.
    type: bool
    default: false
"""

EXAMPLES = """
- name: Rename gRPC's gettid
  edgebuild.fleet.fetched_fixups:
    output_base: /srv/output
    digest: 5f1c
    fetched: true
    fixups:
      - {name: gettid, repository: grpc, files: [src/core/lib/gpr/log_linux.cc], find: " gettid(", replace: " own_tid("}
"""

RETURN = """
needs_fetch:
  description: Whether the edits wait for Bazel to fetch.
  returned: success
  type: bool
"""

import os

from ..module_utils.discreet import DiscreetModule
from ..module_utils.engines.bazel import fetched
from ..module_utils.errors import exit_with
from ..module_utils.fixups import FIXUP_SPEC, write_edits

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def fix(module):
    # type: (Any) -> Dict[str, Any]
    base, fixups, digest = module.params["output_base"], module.params["fixups"], module.params["digest"]
    record, wanted = fetched.read_record(base, module.warn), fetched.fingerprints(fixups)
    outdated = [name for name, edits in record["repositories"].items() if wanted.get(name) != edits]
    present = all(os.path.isdir(fetched.folder_of(base, name)) for name in wanted)
    needs_fetch = bool(fixups) and not module.params["fetched"] and not (present and record["digest"] == digest)
    if outdated and not module.check_mode:
        for name in outdated:
            fetched.discard(base, name)
        fetched.write_record(base, "", {name: wanted[name] for name in set(record["repositories"]) - set(outdated)})
    if needs_fetch or outdated or not fixups:
        return {"changed": needs_fetch or bool(outdated), "needs_fetch": bool(fixups)}

    texts = fetched.plan_fetched_edits(base, fixups)
    if not module.check_mode and (texts or record["digest"] != digest):
        # The record comes first: every later call completes an edit that was cut short.
        fetched.write_record(base, digest, wanted)
        write_edits(texts)
    return {"changed": bool(texts), "needs_fetch": False}


def main():
    # type: () -> None
    fixup_spec = dict(FIXUP_SPEC, repository={"type": "str", "required": True})
    options = {
        "output_base": {"type": "path", "required": True},
        "fixups": {"type": "list", "elements": "dict", "required": True, "options": fixup_spec},
        "digest": {"type": "str", "required": True},
        "fetched": {"type": "bool", "default": False},
    }
    exit_with(DiscreetModule(options, supports_check_mode=True), fix)


if __name__ == "__main__":
    main()
