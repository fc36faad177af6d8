#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

DOCUMENTATION = """
module: governed_command
short_description: Run any build, or another long command, inside the host's memory
description:
  - Runs a command detached from SSH, and keeps the compiles and links that it starts within the host's memory.
    That covers make, Ninja, CMake, Meson and C(pip wheel), with gcc, Clang or nvcc. The command needs no change.
  - A plain C(make) stays serial. Under C(make -j) or Ninja, the governor decides how many compiles run.
  - The build goes on when the connection is lost, and the same task joins it. Its standard input is empty.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment: edgebuild.fleet.governed
options:
  argv:
    description: The command. No shell reads it. Needed unless O(state=stopped).
    type: list
    elements: str
  chdir:
    description: The folder to run it in.
    type: path
    default: "~"
  label:
    description: What to call the command in messages.
    type: str
  creates:
    description:
      - Files, or globs, relative to O(chdir), that the command must write. Exit code 0 without them is a failure.
    type: list
    elements: str
    default: []
  inputs:
    description:
      - Any data that the result depends on.
      - With this or O(creates), the command is skipped when it last succeeded with the same O(argv), O(chdir),
        O(environment) and O(inputs), and its files still exist.
    type: raw
  state_dir:
    description:
      - Holds the journal, the log and the memory profile, which makes the next build faster.
      - In a folder that already holds other things, they go into its subfolder C(edgebuild-job).
    type: path
    required: true
"""

EXAMPLES = """
- name: Build a CMake tree as fast as memory allows
  edgebuild.fleet.governed_command:
    argv: [cmake, --build, build, -j]
    chdir: /srv/project
    state_dir: /srv/runs/project

- name: Configure, once for each version
  edgebuild.fleet.governed_command:
    argv: [./configure]
    chdir: /srv/project
    creates: [config.status]
    inputs: {version: "1.10"}
    state_dir: /srv/runs/configure
"""

RETURN = """
throttled_s:
  description: For how many seconds the kernel slowed the CPUs because of heat.
  returned: when a run exists
  type: int
peak_memory_mb:
  description: The highest resident memory of the command and its supervisor.
  returned: when a run exists
  type: int
evictions:
  description: The C(unit) of each action that was evicted, with its size in C(mb) and its C(cpu_s) at that moment.
  returned: when a run exists
  type: list
  elements: dict
log:
  description: The path of the command's output on the host.
  returned: when a run exists
  type: str
run_id:
  description: For O(run_id). Empty when nothing had to run.
  returned: unless stopped
  type: str
last_change:
  description: The id of the latest run. Later steps can be skipped while it stays the same.
  returned: unless stopped
  type: str
running:
  description: Whether the command is still going.
  returned: when a run exists
  type: bool
diagnosis:
  description: The C(kind) of failure, whether C(memory) was the cause, the C(evidence) and the C(remedy).
  returned: when the command failed
  type: dict
"""

from ..module_utils.discreet import DiscreetModule
from ..module_utils.errors import FleetError, exit_with
from ..module_utils.governor import command_job, task

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401

OPTIONS = {
    "argv": {"type": "list", "elements": "str"},
    "chdir": {"type": "path", "default": "~"},
    "label": {"type": "str"},
    "creates": {"type": "list", "elements": "str", "default": []},
    "inputs": {"type": "raw"},
}  # type: Dict[str, Dict[str, Any]]


def run(module):
    # type: (Any) -> Dict[str, Any]
    request = {name: module.params[name] for name in OPTIONS}
    if module.params["state"] != "stopped" and not request["argv"]:
        raise FleetError("argv is empty.", "Give the command as a list.")
    return task.perform(module, module.params["state_dir"], request, command_job.run, command_job.is_up_to_date)


def main():
    # type: () -> None
    options = dict(task.SHARED_OPTIONS, state_dir={"type": "path", "required": True}, **OPTIONS)
    exit_with(DiscreetModule(options, supports_check_mode=True), run)


if __name__ == "__main__":
    main()
