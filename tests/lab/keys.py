"""The lab's SSH keys, and a home folder whose known_hosts lists the lab's hosts."""

import os
import pwd
from pathlib import Path

from .cache import LAB, cached, call, locked, require

# Ansible's paramiko plugin reads no known_hosts but that of $HOME, so Ansible runs with this one.
HOME = LAB / "home"
KNOWN_HOSTS = HOME / ".ssh/known_hosts"


def key_folder():
    """Holds the key pairs `client` and `host`."""

    def build(folder):
        require("openssh-client")
        for name in ("client", "host"):
            call("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "lab", "-f", folder / name)

    return cached("keys", build)


def trust(port):
    entry = f"[127.0.0.1]:{port} {(key_folder() / 'host.pub').read_text()}"
    with locked("home"):
        KNOWN_HOSTS.parent.mkdir(parents=True, exist_ok=True)
        with KNOWN_HOSTS.open("a+") as stream:
            stream.seek(0)
            if entry not in stream.read():
                stream.write(entry)
        _share_package_settings()


def _share_package_settings():
    real_home = Path(pwd.getpwuid(os.getuid()).pw_dir)
    for name in (".config", ".pip", ".npmrc", ".condarc"):
        if (real_home / name).exists() and not os.path.lexists(HOME / name):
            (HOME / name).symlink_to(real_home / name)
