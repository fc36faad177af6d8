"""The preflight role's verdict."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.planning.host_checks import all_problems, folders_for_root, install_problems, root_reasons
from ..plugin_utils.planning.wording import install_lines, plan_lines, problem_lines

DOCUMENTATION = """
name: preflight
short_description: Judge a host by its plan and by what was found on it
description:
  - This filter is internal to the C(preflight) role, and its arguments and result may change.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.1.0
positional: board, survey, findings
options:
  _input:
    description: The plan from M(edgebuild.fleet.build_plan).
    type: dict
    required: true
  board:
    description: The facts from M(edgebuild.fleet.board_facts).
    type: dict
    required: true
  survey:
    description: The result of M(edgebuild.fleet._host_survey).
    type: dict
    required: true
  findings:
    description: The results of the role's tasks, as C(packages), C(swap), C(root) and C(used).
    type: dict
    required: true
"""

EXAMPLES = """
verdict: "{{ plan | edgebuild.fleet.preflight(ansible_facts.board, survey, findings) }}"
"""

RETURN = """
_value:
  description: The plan, with all C(problems), the C(root_reasons), the C(folders_for_root), and C(lines) for people.
  type: dict
"""


def preflight(plan: Any, board: Any, survey: Any, findings: Any) -> dict[str, Any]:
    problems = all_problems(plan, board, survey, findings)
    return {
        **plan,
        "problems": problems,
        "install_problems": install_problems(plan, survey, findings),
        "problem_lines": problem_lines(problems),
        "root_reasons": root_reasons(plan, survey, findings),
        "folders_for_root": [folder["path"] for folder in folders_for_root(survey)],
        "lines": plan_lines(plan, board, survey, findings),
        "install_lines": install_lines(plan, board, survey),
    }


class FilterModule:
    def filters(self) -> dict[str, Any]:
        return {"preflight": preflight}
