#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: board_python
short_description: Find a Python that this ansible-core can use on the host
description:
  - Needs only a shell. Where no Python fits, it fails with the command that sets up an ansible-core that does.
  - This action is internal to the collection, and its options and results may change.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment: edgebuild.fleet.attributes
"""

EXAMPLES = """
- name: Find a Python
  edgebuild.fleet.board_python:
  register: python
"""

RETURN = """
path:
  description: A value for C(ansible_python_interpreter); that variable's own, where it is set and works.
  returned: success
  type: str
"""
