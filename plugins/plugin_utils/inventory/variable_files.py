"""The texts in which a host's variables were typed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ansible.errors import AnsibleError
from ansible.parsing.dataloader import DataLoader

Syntax = Literal["ini", "yaml", "words"]


class Text(NamedTuple):
    place: str
    content: str
    syntax: Syntax


def typed_texts(loader: DataLoader, task_vars: Mapping[str, Any], extra_vars: Iterable[str]) -> Iterator[Text]:
    """The inventories, the host's vars files and -e."""
    inventories = [Path(source) for source in task_vars.get("ansible_inventory_sources") or ()]
    for path in _inventory_files(inventories):
        yield from _read(loader, str(path), "yaml")
        if path.suffix not in (".yml", ".yaml", ".json"):
            yield from _read(loader, str(path), "ini")
    homes = {path if loader.is_directory(str(path)) else path.parent for path in inventories}
    owners = [("group_vars", group) for group in ("all", *task_vars["group_names"])]
    for home in sorted({*homes, Path(task_vars["playbook_dir"])}):
        for folder, owner in (*owners, ("host_vars", task_vars["inventory_hostname"])):
            for file in loader.find_vars_files(str(home / folder), owner):
                yield from _read(loader, file, "yaml")
    for option in extra_vars:
        if option.startswith("@"):
            yield from _read(loader, option[1:], "yaml")
        else:
            yield Text("--extra-vars", option, "yaml" if option.startswith("{") else "words")


def _inventory_files(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        # A list of hosts, given as the inventory, may be too long for a file's name.
        with suppress(OSError):
            if path.is_dir():
                yield from _inventory_files(each for each in sorted(path.iterdir()) if not _is_left_out(each.name))
            elif path.is_file():
                yield path


def _is_left_out(name: str) -> bool:
    """By Ansible, in an inventory's folder."""
    return name in ("group_vars", "host_vars") or name.startswith(".") or name.endswith(("~", ".bak", ".orig", ".swp"))


def _read(loader: DataLoader, file: str, syntax: Syntax) -> Iterator[Text]:
    with suppress(AnsibleError):
        # Before ansible-core 2.19, only this opens a vault without writing its content to disk.
        yield Text(file, loader._get_file_contents(file)[0].decode("utf-8-sig", errors="replace"), syntax)
