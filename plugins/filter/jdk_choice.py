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

from typing import Any  # noqa: E402

from ..plugin_utils.choice_filter import choice_filter  # noqa: E402
from ..plugin_utils.tools.jdk_choice import choose_jdk  # noqa: E402


class FilterModule:
    def filters(self) -> dict[str, Any]:
        return {"jdk_choice": choice_filter(choose_jdk)}
