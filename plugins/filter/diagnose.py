# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The diagnose filter."""

from __future__ import annotations

DOCUMENTATION = """
name: diagnose
short_description: Find the cause of a failure in its log
description:
  - Reads the output of Bazel, CMake, Ninja, make, a compiler, nvcc, a linker, the JDK, pip or apt, and names the
    first real cause in it.
  - Warnings and quoted source lines are ignored. A log with no known sign is of kind V(unknown).
author: edgebuild.fleet maintainers (!UNKNOWN)
options:
  _input:
    description: The log, as text or as a list of lines.
    type: raw
    required: true
"""

EXAMPLES = """
- name: Explain a failed compile
  ansible.builtin.debug:
    msg: "{{ 'g++: fatal error: Killed signal terminated program cc1plus' | edgebuild.fleet.diagnose }}"
"""

RETURN = """
_value:
  description: The diagnosis.
  type: dict
  contains:
    kind:
      description: The cause, such as V(compiler_oom) or V(disk_full), or V(unknown).
      type: str
    memory:
      description: Whether lack of memory was the cause.
      type: bool
    evidence:
      description: The lines that show it, after Bazel's or Ninja's line that names the target. Long ones are shortened.
      type: list
      elements: str
    remedy:
      description: What to do about it.
      type: str
"""

from collections.abc import Callable, Sequence  # noqa: E402
from typing import Any  # noqa: E402

from ansible.errors import AnsibleFilterError  # noqa: E402
from ansible.module_utils.common.text.converters import to_text  # noqa: E402

from ..module_utils.diagnosis import engine  # noqa: E402


def diagnose(log: object) -> dict[str, Any]:
    parts = [log] if isinstance(log, str | bytes) else log
    if not isinstance(parts, Sequence):
        # Formatting an undefined variable raises Ansible's own error, which names it.
        raise AnsibleFilterError(f"diagnose takes a log's text or lines, such as result.stderr, not {log!s:.80}")
    return engine.diagnose(to_text(part, errors="replace") for part in parts)


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"diagnose": diagnose}
