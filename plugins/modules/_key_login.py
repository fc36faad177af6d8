#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: _key_login
short_description: Take a host from a password to key login
description:
  - Records a new host's key, adds the controller's public key, and proves that it gets in. The host needs no Python.
  - For a server that only knows C(ssh-rsa), it writes the options into that host's C(host_vars).
  - This action is internal to the collection, and its options and results may change.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.2.0
extends_documentation_fragment: edgebuild.fleet.attributes
options:
  public_key:
    description: A C(.pub) file on the controller. By default that of the connection's key, or the usual ones.
    type: path
"""

EXAMPLES = """
- name: Allow key login
  edgebuild.fleet._key_login:
"""

RETURN = """
is_old_server:
  description: Whether the host needed the options for C(ssh-rsa).
  returned: success
  type: bool
ssh_common_args:
  description: The options that reach the host.
  returned: with the ssh connection
  type: str
"""
