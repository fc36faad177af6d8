"""Remembers a variable for one host, in `host_vars` beside the inventory."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError

from ...module_utils.errors import FleetError
from ...module_utils.files import write_atomically


def remember(inventory_dir: str | None, host: str, name: str, value: str, load: Callable[[str], Any]) -> Path:
    """`load` reads YAML as Ansible does. A file that a further line would break, such as a vault, is refused."""
    line = f"{name}: {json.dumps(value)}"
    by_hand = FleetError(f"Cannot add {name} to the host_vars of {host}.", f"Add this yourself: {line}")
    if not inventory_dir:
        raise by_hand
    path = _file_for(Path(inventory_dir, "host_vars"), host).resolve()
    try:
        old = path.read_text() if path.exists() else "---"
        text = f"{old.rstrip()}\n{line}\n"
        if old.startswith("$ANSIBLE_VAULT") or load(text)[name] != value:
            raise by_hand
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(str(path), text, path.stat().st_mode & 0o777 if path.exists() else 0o644)
    except (OSError, ValueError, AnsibleError):
        raise by_hand from None
    return path


def _file_for(folder: Path, host: str) -> Path:
    """Ansible reads only the first of these, so a new file could hide the user's."""
    for path in (folder / (host + suffix) for suffix in ("", ".yml", ".yaml", ".json")):
        if path.exists():
            return path / "ssh_options.yml" if path.is_dir() else path
    return folder / f"{host}.yml"
