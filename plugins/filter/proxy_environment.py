"""A proxy, as programs expect to hear of it."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.downloads.origins import proxy_environment

DOCUMENTATION = """
name: proxy_environment
short_description: The environment that makes apt, pip, git and Bazel use a proxy
description:
  - This filter is internal to the collection, and its arguments and result may change.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.2.0
positional: exceptions
options:
  _input:
    description: The proxy's URL, or nothing.
    type: str
    required: true
  exceptions:
    description: Hosts to reach directly, with commas between them.
    type: str
    required: true
"""

EXAMPLES = """
environment: "{{ 'http://proxy.example.org:3128' | edgebuild.fleet.proxy_environment('localhost') }}"
"""

RETURN = """
_value:
  description: The variables.
  type: dict
"""


class FilterModule:
    def filters(self) -> dict[str, Any]:
        return {"proxy_environment": proxy_environment}
