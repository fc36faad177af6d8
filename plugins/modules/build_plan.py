#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: build_plan
short_description: Plan a host's builds
description:
  - Reads the recipes, and the variables of the collection's roles. Contacts no host.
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
  recipes:
    description: A shipped recipe's name or a path, or a list of them.
    type: raw
"""

EXAMPLES = """
- name: Plan the demo
  edgebuild.fleet.build_plan:
    board: "{{ ansible_facts.board }}"
    survey: "{{ survey }}"
    recipes: demo
"""

RETURN = """
plan:
  description: The C(builds), their C(packages), C(downloads), C(disk_mb) and C(memory_mb), and their C(problems).
  returned: success
  type: dict
"""
