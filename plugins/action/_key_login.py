"""From a password to key login, with nothing but a shell on the host."""

from __future__ import annotations

import re
import shlex
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleConnectionFailure

from ..module_utils.errors import FleetError
from ..module_utils.files import read_text
from ..plugin_utils.action import FleetAction
from ..plugin_utils.inventory import host_vars

# A new host's key is recorded; one that differs from the record is still refused.
_FIRST_CONTACT = "-o StrictHostKeyChecking=accept-new -o ControlPath=none"
_KEY_ONLY = "-o PreferredAuthentications=publickey"
_OLD_SERVER = "-o HostKeyAlgorithms=+ssh-rsa -o PubkeyAcceptedKeyTypes=+ssh-rsa"
_USUAL_KEYS = ("~/.ssh/id_ed25519", "~/.ssh/id_ecdsa", "~/.ssh/id_rsa")
_HAS_KEY = "grep -qF {key} ~/.ssh/authorized_keys"
# The file's last line may lack its end.
_ADD_KEY = "umask 077 && mkdir -p ~/.ssh && printf '\\n%s\\n' {line} >> ~/.ssh/authorized_keys"


class ActionModule(FleetAction):
    ARGUMENT_SPEC = {"public_key": {"type": "path"}}

    def perform(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        if self._connection.transport != "ssh":
            return {"changed": False, "is_old_server": False}
        line = self._public_key(arguments["public_key"])
        own = self._options = self._connection.get_option("ssh_common_args") or ""
        had_key = self._first_contact(_HAS_KEY.format(key=shlex.quote(line.split()[1])))
        if not self._task.check_mode:
            if not had_key and not self._succeeds(_ADD_KEY.format(line=shlex.quote(line))):
                raise FleetError("Cannot write ~/.ssh/authorized_keys on the host.", "Check its owner and the disk.")
            self._require_key_login(is_rsa=line.startswith("ssh-rsa"))
        is_old = self._options != own
        if is_old and not self._task.check_mode:
            host, folder = task_vars["inventory_hostname"], self.variable("inventory_dir")
            host_vars.remember(folder, host, "ansible_ssh_common_args", self._options, self._loader.load)
        return {"changed": not had_key or is_old, "is_old_server": is_old, "ssh_common_args": self._options}

    def _public_key(self, given: str | None) -> str:
        private = self._connection.get_option("private_key_file")
        paths = [given] if given else [f"{path}.pub" for path in ([private] if private else _USUAL_KEYS)]
        for path in paths:
            if key := re.match(
                r"(ssh|ecdsa|sk)-\S+ [A-Za-z0-9+/=]+[^\r\n]*", read_text(str(Path(path).expanduser())) or ""
            ):
                return key[0]
        raise FleetError(
            f"The controller has no public key in {' or '.join(paths)}.",
            "Make one with `ssh-keygen -t ed25519`, or name its .pub file in enroll_public_key.",
        )

    def _first_contact(self, script: str) -> bool:
        try:
            return self._succeeds(script)
        except AnsibleConnectionFailure as error:
            if not re.search(r"no matching host key type.*ssh-rsa", str(error)):
                raise
        self._allow_old_server()
        return self._succeeds(script)

    def _require_key_login(self, is_rsa: bool) -> None:
        try:
            self._succeeds("true", _KEY_ONLY)
        except AnsibleConnectionFailure:
            # Before OpenSSH 7.2, an RSA key is checked with SHA-1 alone.
            if not is_rsa or _OLD_SERVER in self._options:
                raise FleetError(
                    "The key is in ~/.ssh/authorized_keys, but the host does not let it in.",
                    "Check that ssh uses its private half, and that the host's sshd allows keys and this kind of key.",
                ) from None
            self._allow_old_server()
            self._require_key_login(is_rsa)

    def _allow_old_server(self) -> None:
        self._options = f"{_OLD_SERVER} {self._options}".strip()

    def _succeeds(self, script: str, options: str = "") -> bool:
        self._connection.set_option("ssh_common_args", f"{_FIRST_CONTACT} {options} {self._options}")
        result = self._low_level_execute_command(script, sudoable=False)
        if result["rc"] == 255:
            raise AnsibleConnectionFailure(result["stderr"])
        return bool(result["rc"] == 0)
