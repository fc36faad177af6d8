"""Files on their way to a host. Each is named for its sender, so that a later run can tell which were abandoned."""

from __future__ import annotations

import os
import posixpath
import re
import secrets
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from ansible import constants
from ansible.plugins.action import ActionBase

from ...module_utils import scratch
from .connections import WORTH_A_CONNECTION, uncompressed

_NAME = re.compile(r"(?m)^(/.*)/\.edgebuild-upload-([0-9a-f]{16})-(\w+)-[\w.]+(?=\r?$)")


@dataclass(frozen=True)
class Upload:
    action: ActionBase
    # On the controller, for what is made only to be sent.
    folder: Path

    def send(self, files: dict[str, Path], beside: str = "") -> dict[str, str]:
        """Each label's path on the host: in Ansible's temporary folder, or in `beside`, where the caller removes it."""
        action = self.action
        folder = beside or action._connection._shell.tmpdir or action._make_tmp_path()
        stem = posixpath.join(folder, f".edgebuild-upload-{_controller()}-{scratch.token_of(str(self.folder))}")
        copies = {}
        for label, path in files.items():
            with uncompressed(action, path.stat().st_size > WORTH_A_CONNECTION):
                copies[label] = action._transfer_file(str(path), f"{stem}-{label}")
        if not beside:
            action._fixup_perms2((folder, *copies.values()), execute=False)
        return copies


@contextmanager
def upload(action: ActionBase) -> Iterator[Upload]:
    """What is sent counts as in use until the block ends, or this process does."""
    with scratch.scratch_folder(str(_leases())) as folder:
        yield Upload(action, Path(folder))
        # The next sweep would take the task's temporary folder for abandoned, and delete it while that is in use.
        action._remove_tmp_path(action._connection._shell.tmpdir, force=bool(action._connection._shell.tmpdir))


def sweep_host(action: ActionBase, folders: Sequence[str] = ()) -> None:
    """Removes the login user's abandoned uploads from Ansible's temporary folders, and from `folders`.

    Only its own controller knows whether a sender lives. Those of other controllers go after a day without a write.
    """
    parents = [action._remote_expand_user(action.get_shell_option("remote_tmp"), sudoable=False)]
    parents += action.get_shell_option("system_tmpdirs")
    places = " ".join([f"{shlex.quote(parent)}/ansible-tmp-*" for parent in parents] + list(map(shlex.quote, folders)))
    find = f"find {places} -maxdepth 1 -type f -user \"$(id -u)\" -name '.edgebuild-upload-*'"
    listing = _run(action, f"{find} -mtime +0 2>/dev/null; echo =====; {find} 2>/dev/null")
    old, dummy, every = listing.partition("=====")
    # After the listing: an upload that begins meanwhile is not in it.
    scratch.sweep(leases := str(_leases()))
    dead = [
        found
        for found in _NAME.finditer(every)
        if (not scratch.is_in_use(leases, found[3]) if found[2] == _controller() else found[0] in old)
    ]
    if dead:
        # Ansible made such a folder for that one task.
        paths = {found[1] if posixpath.basename(found[1]).startswith("ansible-tmp-") else found[0] for found in dead}
        _run(action, shlex.join(["rm", "-rf", "--", *sorted(paths)]))


def _run(action: ActionBase, script: str) -> str:
    return str(action._low_level_execute_command(script, sudoable=False)["stdout"])


def _leases() -> Path:
    folder = Path(constants.DEFAULT_LOCAL_TMP).parent / f"edgebuild-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def _controller() -> str:
    """Random, since two machines may have one name. A link appears with its text or not at all."""
    link = _leases() / "controller"
    with suppress(FileExistsError):
        link.symlink_to(secrets.token_hex(8))
    return os.readlink(link)
