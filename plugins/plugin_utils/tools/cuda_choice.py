"""What the cuda role is to do on a host. The planner asks the same `supply_for`, so they cannot disagree."""

from __future__ import annotations

from typing import Any

from ...module_utils.cuda.record import LINK, lease_for
from ...module_utils.errors import FleetError
from .cuda_request import read_request
from .cuda_supply import Facts, supply_for
from .nvidia_files import search_folders, sources_of


def choose_cuda(
    board: Facts, files: object = None, inventory_dir: str | None = None, mirror: object = None, **variables: Any
) -> dict[str, Any]:
    """The arguments are the role's variables, without their prefix."""
    supply, folders = supply_for(board, read_request(**variables)), search_folders(files, inventory_dir, mirror)
    archives, requests = [], []
    for archive in supply.archives:
        sources, missing = sources_of(archive, folders)
        archives.append({"kind": archive.kind, "version": archive.version, "path": archive.path, "sources": sources})
        requests += missing
    if requests:
        raise FleetError("\n".join(request.as_result()["msg"] for request in requests))
    return {
        "path": supply.toolkit["path"],
        "lease": lease_for(supply.toolkit["path"]) if supply.swaps else LINK,
        "runtime": supply.runtime,
        "packages": supply.packages,
        "archives": archives,
        "missing": supply.packages + [archive.label for archive in supply.archives],
    }
