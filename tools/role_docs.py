"""Fills the table of variables in each role's README from its argument specs."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import yaml

ROLES = Path(__file__).resolve().parents[1] / "roles"
BEGIN, END = "<!-- BEGIN_ANSIBLE_DOCS -->", "<!-- END_ANSIBLE_DOCS -->"


def row(name: str, option: dict[str, Any]) -> str:
    default = "" if option.get("default", "") in ("", [], {}) else f"`{json.dumps(option['default'])}`"
    meaning = option["description"] if isinstance(option["description"], str) else " ".join(option["description"])
    choices = f" One of `{'`, `'.join(option['choices'])}`." if "choices" in option else ""
    return f"| `{name}` | {'required' if option.get('required') else default} | {meaning}{choices} |"


def main() -> None:
    for specs in ROLES.glob("*/meta/argument_specs.yml"):
        options = yaml.safe_load(specs.read_text())["argument_specs"]["main"]["options"]
        table = ["| Variable | Default | Meaning |", "|---|---|---|", *(row(*option) for option in options.items())]
        readme = specs.parents[1] / "README.md"
        before, after = readme.read_text().partition(BEGIN)[0], readme.read_text().partition(END)[2]
        readme.write_text(before + "\n\n".join([BEGIN, "## Variables", "\n".join(table), END]) + after)


if __name__ == "__main__":
    main()
