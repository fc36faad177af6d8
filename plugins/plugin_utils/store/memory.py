"""The store's note of each host's last rollout. It speaks for hosts that a run leaves out, or that were reflashed."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError

from ...module_utils.errors import FleetError
from ...module_utils.files import write_atomically
from ...module_utils.records import DamagedFile, read_record, sealed
from ..records import from_data, to_data
from ..rollouts.model import Course

_FILE = "rollouts.json"
_OF_AN_ADDRESS = ("ansible_host", "ansible_port", "artifacts_dir")

# By recipe, and then by host.
Courses = dict[str, dict[str, Course]]


def addresses(hostvars: Mapping[str, Any], hosts: list[str]) -> dict[str, str]:
    """Inventories may share a store, and their hosts' names."""
    found = {}
    for host in hosts:
        with suppress(AnsibleError):
            variables = hostvars[host]
            found[host] = " ".join([host, *(str(variables.get(name, "")) for name in _OF_AN_ADDRESS)]).strip()
    return found


def read(store: Path) -> Courses:
    """By address. The hosts and the lock file know the same, so a damaged note is only written anew."""
    with suppress(DamagedFile):
        record = read_record(str(store / _FILE), {"format": int, "recipes": dict}, "Delete it.")
        return from_data(Courses, record["recipes"]) if record else {}
    return {}


def note(store: Path, news: Courses) -> None:
    with suppress(OSError, FleetError):  # An install needs no store that can be written.
        old = read(store)
        new = {recipe: {**old.get(recipe, {}), **news.get(recipe, {})} for recipe in {**old, **news}}
        if new != old:
            store.mkdir(parents=True, exist_ok=True)
            write_atomically(str(store / _FILE), sealed({"format": 1, "recipes": to_data(new)}))
