"""A version's name, and its record, from a manifest or an entry of the lock file. Pure."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...module_utils.artifacts import layout
from ..rollouts.model import Version
from .former_entries import current_key
from .store import layout_of

_OF_A_BOARD = ("architecture", "glibc", "cpu", "compute_capability")
_OF_A_BUILDER = ("model", "architecture", "distribution", "glibc", "gcc", "l4t", "cuda", "cudnn", "cores", "memory_mb")


def facts_of(board: Mapping[str, Any]) -> dict[str, Any]:
    """What a manifest says of a builder."""
    return {name: board[name] for name in _OF_A_BUILDER}


def name_for(manifest: Mapping[str, Any]) -> str:
    """Of what has just been built: the recipe's label or else the day, and a hash of the key and the files."""
    label = manifest["recipe"].get("version") or manifest["stored_at"][:10]
    return f"{label}+{layout.checksum([manifest['key'], layout_of(manifest)])[:8]}"


def version_in(record: Mapping[str, Any], python: str) -> Version:
    """A result of release 0.2.0 keeps the name of its folder on the hosts, which depends on a wheel's `python`."""
    whole = {"format": 1, "executables": [], **record}
    name = record.get("version") or layout.version_of(layout_of(whole), python, whole["format"])
    builder, source = record.get("builder", {}).get("name", ""), str(record["recipe"].get("source", ""))
    return Version(name, current_key(dict(record)), source, record.get("stored_at", ""), builder)


def target_in(parts: Mapping[str, Any]) -> tuple[tuple[str, str], ...]:
    return tuple((name, str(parts[name])) for name in _OF_A_BOARD if parts.get(name))
