# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The jdk_choice filter."""

from __future__ import annotations

DOCUMENTATION = """
name: jdk_choice
short_description: Decide how a board gets a JDK
description:
  - Internal to the C(jdk) role. The keyword arguments are that role's variables, without their prefix.
author: edgebuild.fleet maintainers (!UNKNOWN)
options:
  _input:
    description: The facts from M(edgebuild.fleet.board_facts).
    type: dict
    required: true
"""

EXAMPLES = """
- name: Show the choice
  ansible.builtin.debug:
    msg: "{{ ansible_facts.board | edgebuild.fleet.jdk_choice(version=8) }}"
"""

RETURN = """
_value:
  description: The choice, or only the key C(problem), which says why there is none and what to do.
  type: dict
"""

from collections.abc import Callable, Mapping  # noqa: E402
from typing import Any  # noqa: E402

from ..module_utils.errors import FleetError  # noqa: E402
from ..plugin_utils.jdk_choice import choose_jdk  # noqa: E402


def jdk_choice(board: Mapping[str, Any], **variables: Any) -> dict[str, Any]:
    try:
        return choose_jdk(board, **variables)
    except FleetError as error:
        # Raised from here, it would be buried in Ansible's account of the template.
        return {"problem": error.as_result()["msg"]}


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"jdk_choice": jdk_choice}
