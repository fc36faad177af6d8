#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: root_probe
short_description: Find out whether become gives root
description:
  - A refusal is a result, not a failure.
  - This action is internal to the collection, and its options and results may change.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment: edgebuild.fleet.attributes
"""

EXAMPLES = """
- name: Try sudo
  edgebuild.fleet.root_probe:
  become: true
  register: root
"""

RETURN = """
granted:
  description: Whether a command ran as root.
  returned: success
  type: bool
reason:
  description: Why not.
  returned: success
  type: str
"""
