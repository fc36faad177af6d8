#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

DOCUMENTATION = """
module: bazel_build
short_description: Run a Bazel build inside the host's memory
description:
  - Runs C(bazel build) detached from SSH, under a governor that holds or evicts actions when memory is short
    and sets C(--local_resources), C(--jobs) and the JVM's heap for each pass.
  - The build goes on when the connection is lost. The same task joins it, or resumes it after a reboot.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment: edgebuild.fleet.governed
options:
  workspace:
    description: The Bazel workspace.
    type: path
    required: true
  targets:
    description: What to build. Needed unless O(state=stopped).
    type: list
    elements: str
  bazel:
    description: The Bazel program.
    type: path
    default: bazel
  flags:
    description:
      - Options for C(bazel build). C(--jobs) is taken as a ceiling; the resource flags are replaced.
    type: list
    elements: str
    default: []
  startup_flags:
    description:
      - Options before the command, such as C(--output_base). An C(-Xmx) is taken as the first pass's heap.
    type: list
    elements: str
    default: []
  remote_cache:
    description:
      - The URL of a cache, such as C(http://user:password@host:8980) or C(grpc://host:9092), for Bazel 0.14 or later.
      - It is passed on in that Bazel's spelling. A pass at whose start it does not answer does without it.
    type: str
    version_added: 0.2.0
  remote_executor:
    description: Likewise, the C(grpc) or C(grpcs) URL of a remote executor.
    type: str
    version_added: 0.2.0
  state_dir:
    description:
      - Holds the journal, the log and the memory profile.
      - In a folder that already holds other things, they go into its subfolder C(edgebuild-job).
      - By default, a folder for this workspace in C(~/.cache/edgebuild/runs).
    type: path
"""

EXAMPLES = """
- name: Build in at most 1800 MB
  edgebuild.fleet.bazel_build:
    workspace: /srv/project
    targets: ["//app:main"]
    flags: ["--compilation_mode=opt"]
    memory_limit: 1800M

- name: End that build
  edgebuild.fleet.bazel_build:
    workspace: /srv/project
    state: stopped
"""

RETURN = """
passes:
  description: Each run of Bazel, with its C(jobs), C(flags), C(heap_mb) and the C(reason) for it.
  returned: unless stopped
  type: list
  elements: dict
  sample: [{"jobs": 4, "flags": ["--local_resources=1400,4,1.0", "--jobs=4"], "heap_mb": 450, "reason": "first pass"}]
evictions:
  description: Each action that was killed to make room, with its C(unit), C(mb) and C(cpu_s).
  returned: when a run exists
  type: list
  elements: dict
throttled_s:
  description: For how many seconds the kernel slowed the CPUs because of heat.
  returned: when a run exists
  type: int
peak_memory_mb:
  description: The highest resident memory of the whole build.
  returned: when a run exists
  type: int
log:
  description: The path of the build's log on the host.
  returned: when a run exists
  type: str
run_id:
  description: For O(run_id).
  returned: unless stopped
  type: str
last_change:
  description: The id of the latest run that changed an output. Later steps can be skipped while it stays the same.
  returned: unless stopped
  type: str
running:
  description: Whether the build is still going.
  returned: when a run exists
  type: bool
progress:
  description:
    - The latest C(stage), C(done), C(total), C(running), C(held), C(memory_mb), C(swap_mb), C(temperature_c),
      C(throttled) and C(elapsed_s).
  returned: when a run exists
  type: dict
diagnosis:
  description: The C(kind) of failure, whether C(memory) was the cause, the C(evidence) and the C(remedy).
  returned: when the build failed
  type: dict
"""

import hashlib
import os
from functools import partial

from ansible.module_utils.common.text.converters import to_bytes
from ansible.module_utils.common.validation import check_type_path

from ..module_utils.discreet import DiscreetModule
from ..module_utils.engines.bazel import bazel_job, dialect, remote
from ..module_utils.errors import FleetError, exit_with
from ..module_utils.governor import task

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401

OPTIONS = {
    "workspace": {"type": "path", "required": True},
    "targets": {"type": "list", "elements": "str"},
    "bazel": {"type": "path", "default": "bazel"},
    "flags": {"type": "list", "elements": "str", "default": []},
    "startup_flags": {"type": "list", "elements": "str", "default": []},
}
SERVICES = {"remote_cache": {"type": "str", "no_log": True}, "remote_executor": {"type": "str", "no_log": True}}


def build(module):
    # type: (Any) -> Dict[str, Any]
    request = {name: module.params[name] for name in OPTIONS}
    workspace = request["workspace"] = os.path.realpath(request["workspace"])
    if module.params["state"] != "stopped":
        dialect.read_user_flags(request["flags"], request["startup_flags"])
        if not request["targets"]:
            raise FleetError("targets is empty.", "Name at least one, such as //app:main.")
        if not module.check_mode and not os.path.isdir(workspace):
            raise FleetError("The workspace %s is not a folder." % workspace)
    default_state_dir = "~/.cache/edgebuild/runs/" + hashlib.sha256(to_bytes(workspace)).hexdigest()[:12]
    state_dir = module.params["state_dir"] or check_type_path(default_state_dir)
    services = {name: module.params[name] for name in SERVICES if module.params[name]}
    for name, url in services.items():
        remote.check_url(name, url)
    return task.perform(module, state_dir, request, partial(bazel_job.run, services=services), urls=services.values())


def main():
    # type: () -> None
    exit_with(DiscreetModule(dict(task.SHARED_OPTIONS, **dict(OPTIONS, **SERVICES)), supports_check_mode=True), build)


if __name__ == "__main__":
    main()
