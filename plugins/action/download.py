"""Fetch on the controller, then copy to the host: old boards lack modern TLS, and some have no route out."""

from __future__ import annotations

import dataclasses
import os
import posixpath
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleFileNotFound
from ansible.utils.hashing import checksum as sha1_of_file

from ..module_utils.errors import FleetError
from ..plugin_utils import uploads
from ..plugin_utils.action import FleetAction
from ..plugin_utils.downloads.download_cache import DownloadCache, add_to_mirror
from ..plugin_utils.downloads.origins import proxy_environment
from ..plugin_utils.downloads.sources import Source, parse_source


class ActionModule(FleetAction):
    ARGUMENT_SPEC = {
        "source": {"type": "raw", "required": True},
        "dest": {"type": "str"},
        "mode": {"type": "raw"},
        "own": {"type": "bool", "default": False},
        "into_mirror": {"type": "bool", "default": False},
    }

    def perform(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        source = self._with_path_resolved(parse_source(arguments["source"]))
        cache = DownloadCache(self._setting("build_download_cache"))
        # This process ends with the task. pip, npm and git inherit the proxy from it.
        os.environ.update(proxy_environment(self._setting("build_proxy"), self._setting("build_no_proxy")))
        if arguments["dest"]:
            return self._deliver(source, cache, self._remote_expand_user(arguments["dest"]), arguments)
        if self._task.check_mode:
            entry = cache.find(source)
            return _result(entry is None, cache.checksum_of(source), entry)
        entry, fetched = cache.fetch(source, self._setting("build_mirror"))
        if arguments["into_mirror"]:
            fetched = add_to_mirror(entry, Path(self._setting("build_mirror")).expanduser() / source.name)
        return _result(fetched, entry.name, entry)

    def _deliver(self, source: Source, cache: DownloadCache, dest: str, arguments: dict[str, Any]) -> dict[str, Any]:
        entry, mode = cache.find(source), arguments["mode"]
        checksum = cache.checksum_of(source)
        # A commit's checksum comes from the cache, and only an entry that has it shows that it is undamaged.
        if not (source.sha256 or entry or self._task.check_mode):
            entry = cache.fetch(source, self._setting("build_mirror"))[0]
            checksum = entry.name
        if arguments["own"] and checksum:
            reserved = self.call("edgebuild.fleet._own_path", path=dest, state="reserved", sha256=checksum)
            dest, present = reserved["path"], reserved["present"]
        else:
            present = self._checksum_at(dest) == (checksum or "")
        if present:
            changed = mode is not None and self._on_host("file", path=dest, mode=mode)["changed"]
            return dict(_result(changed, checksum, entry), dest=dest)
        if not self._task.check_mode:
            entry = entry or cache.fetch(source, self._setting("build_mirror"))[0]
            checksum = entry.name
            self._copy(entry, dest, mode)
        return dict(_result(True, checksum, entry), dest=dest)

    def _checksum_at(self, dest: str) -> str | None:
        found = self._on_host("stat", path=dest, follow=True, checksum_algorithm="sha256", get_mime=False)["stat"]
        if found.get("isdir") or dest.endswith("/"):
            raise FleetError(f"dest: {dest} is a folder.", "Give the path of the file to write.")
        return found.get("checksum")

    def _copy(self, entry: Path, dest: str, mode: object) -> None:
        folder = self._on_host("file", path=posixpath.dirname(dest) or ".", state="directory")["path"]
        # The login user makes the transfer. Where it can, it writes beside dest: its home may be a small eMMC.
        beside = "" if self._connection.become else folder
        uploads.sweep_host(self, [folder])
        with uploads.upload(self) as upload:
            staged = upload.send({"download": entry}, beside)["download"]
            self._on_host("copy", src=staged, dest=dest, mode=mode, checksum=sha1_of_file(str(entry)))

    def _on_host(self, module: str, **options: object) -> dict[str, Any]:
        result = self._execute_module(f"ansible.legacy.{module}", options, task_vars=self._task_vars)
        if result.get("failed"):
            details = f"{result.get('msg')} {result.get('module_stderr', '')}".strip()
            raise FleetError(f"Cannot write {options.get('dest') or options['path']} on the host: {details}")
        return result

    def _setting(self, name: str) -> str:
        return str(self.variable(name) or "").strip()

    def _with_path_resolved(self, source: Source) -> Source:
        """A relative path is looked for where `copy` would look, and then in the current folder."""
        if not source.path or os.path.isabs(os.path.expanduser(source.path)):
            return source
        try:
            found = self._loader.path_dwim_relative_stack(self._task.get_search_path(), "files", source.path)
        except AnsibleFileNotFound:
            return source
        return dataclasses.replace(source, path=found)


def _result(changed: bool, checksum: str | None, entry: Path | None) -> dict[str, Any]:
    return {"changed": changed, "sha256": checksum, "cached": str(entry) if entry else None}
