#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: tensorflow_job
short_description: Resolve the tensorflow role's variables into commands
description:
  - Reads the recipe, and the role's variables. Contacts no host.
  - This action is internal to the collection, and its options and results may change.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment: edgebuild.fleet.attributes
options:
  board:
    description: The facts from M(edgebuild.fleet.board_facts).
    type: dict
    required: true
  survey:
    description: The result of M(edgebuild.fleet._host_survey).
    type: dict
    required: true
  needs_only:
    description: Return only what must be installed first.
    type: bool
    default: false
"""

EXAMPLES = """
- name: Resolve the build
  edgebuild.fleet.tensorflow_job:
    board: "{{ ansible_facts.board }}"
    survey: "{{ survey }}"
"""

RETURN = """
job:
  description: The paths, environment, flags and targets of each step.
  returned: unless O(needs_only)
  type: dict
secrets:
  description: What the jobs mask in their logs. The task must have C(no_log).
  returned: unless O(needs_only)
  type: list
  elements: str
packages:
  description: The system packages that the build needs.
  returned: with O(needs_only)
  type: list
  elements: str
cuda:
  description: Whether the build needs a CUDA toolkit.
  returned: with O(needs_only)
  type: bool
cuda_version:
  description: That toolkit's release.
  returned: with O(needs_only)
  type: str
cuda_toolkit_source:
  description: Where to get it if it is missing, or null.
  returned: with O(needs_only)
  type: dict
"""
