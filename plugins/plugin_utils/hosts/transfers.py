"""Single files on their way between the controller and a host. Each arrives whole or not at all."""

from __future__ import annotations

import base64
import os
import posixpath
from dataclasses import replace
from pathlib import Path

from ansible.errors import AnsibleConnectionFailure, AnsibleError, AnsibleFileNotFound
from ansible.utils.hashing import checksum as sha1_of_file

from ...module_utils.errors import FleetError
from ...module_utils.files import file_sha256
from ...module_utils.scratch import scratch_folder, sweep
from ..action import FleetAction
from ..downloads.download_cache import DownloadCache
from ..downloads.sources import Source, parse_source
from ..inventory.settings import proxy_of
from ..records import Data
from . import uploads
from .connections import uncompressed


def download_cache(action: FleetAction) -> DownloadCache:
    return DownloadCache(str(action.variable("build_download_cache") or "").strip())


def mirror_of(action: FleetAction) -> str:
    return str(action.variable("build_mirror") or "").strip()


def located(action: FleetAction, given: object) -> Source:
    """A relative path is looked for where `copy` would look, and then in the current folder."""
    source = parse_source(given)
    if not source.path or os.path.isabs(os.path.expanduser(source.path)):
        return source
    try:
        found = action._loader.path_dwim_relative_stack(action._task.get_search_path(), "files", source.path)
        return replace(source, path=found)
    except AnsibleFileNotFound:
        return source


def fetch(action: FleetAction, source: Source) -> tuple[Path, bool]:
    """The file in the controller's cache, which is named for its checksum, and whether it had to be fetched."""
    # This process ends with the task. pip, npm and git inherit the proxy from it.
    os.environ.update(proxy_of(action.variable))
    return download_cache(action).fetch(source, mirror_of(action))


def checksum_at(action: FleetAction, path: str) -> str | None:
    found = on_host(action, "stat", path=path, follow=True, checksum_algorithm="sha256", get_mime=False)["stat"]
    if found.get("isdir") or path.endswith("/"):
        raise FleetError(f"dest: {path} is a folder.", "Give the path of the file to write.")
    return found.get("checksum")


def send(action: FleetAction, local: Path, dest: str, mode: object = None) -> None:
    folder = on_host(action, "file", path=posixpath.dirname(dest) or ".", state="directory")["path"]
    # The login user makes the transfer. Where it can, it writes beside dest: its home may be a small eMMC.
    beside = "" if action._connection.become else folder
    uploads.sweep_host(action, [folder])
    with uploads.upload(action) as upload:
        staged = upload.send({"download": local}, beside)["download"]
        on_host(action, "copy", src=staged, dest=dest, mode=mode, checksum=sha1_of_file(str(local)))


def pull(action: FleetAction, remote: str, local: Path, is_large: bool = False) -> None:
    local.parent.mkdir(parents=True, exist_ok=True)
    try:
        with uncompressed(action, is_large):
            action._connection.fetch_file(remote, str(local))
    except AnsibleConnectionFailure:
        raise
    except AnsibleError:
        # The login user makes a transfer, and may have no way into the builder's home. This costs the host RAM.
        local.write_bytes(base64.b64decode(action.call("ansible.legacy.slurp", src=remote)["content"]))


def keep(action: FleetAction, remote: str, dest: Path) -> bool:
    """Says whether the host has that file."""
    sweep(str(dest.parent))
    sha256 = checksum_at(action, remote)
    if sha256 and not (dest.exists() and file_sha256(str(dest)) == sha256):
        dest.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(str(dest.parent)) as scratch:
            pull(action, remote, copy := Path(scratch, dest.name))
            if file_sha256(str(copy)) != sha256:
                raise FleetError(f"The copy of {remote} was damaged.", "Run the same command again.")
            os.sync()
            copy.replace(dest)
    return bool(sha256)


def on_host(action: FleetAction, module: str, **options: object) -> Data:
    try:
        return action.call(f"ansible.legacy.{module}", **options)
    except FleetError as error:
        raise FleetError(f"Cannot write {options.get('dest') or options['path']} on the host: {error.cause}") from None
