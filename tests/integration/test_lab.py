"""Promises of the lab that other tests rely on without checking them."""

import socket
from pathlib import Path

import lab
import pytest

PING = [{"hosts": "all", "gather_facts": False, "tasks": [{"ansible.builtin.raw": "true"}]}]


def test_folder_host_is_bare_confined_and_leaves_nothing_behind(tmp_path):
    with lab.hosts(lab.Spec("bare", python="none", sudo="none", binds=[f"{tmp_path}:/mnt/in"])) as (host,):
        assert host.run("for tool in python3 gcc java; do command -v $tool; done", check=False).stdout == ""
        assert host.run("sudo -n true", check=False).returncode
        assert "Read-only" in host.run("touch /mnt/in/file", root=True, check=False).stderr
        assert "permission denied" in host.run("mount -t tmpfs none /mnt", root=True, check=False).stderr
        namespace = host.run("setsid sleep 1000 > /dev/null 2>&1 & readlink /proc/self/ns/pid").stdout.strip()
        inside = [link for link in Path("/proc").glob("[0-9]*/ns/pid") if _points_to(link, namespace)]
    assert inside
    assert not [link for link in inside if _points_to(link, namespace)]
    assert not host.folder.exists()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", host.port))


@pytest.mark.parametrize("connection", ["ssh", "paramiko"])
def test_host_keys_are_checked(connection):
    with lab.hosts(lab.Spec("rekeyed", connection=connection)) as (host,):
        host.run(
            "rm /etc/ssh/lab_key; ssh-keygen -q -t ed25519 -N '' -f /etc/ssh/lab_key; kill -HUP $(pgrep -o sshd)", True
        )
        result = lab.playbook(PING, [host])
    assert result.returncode
    assert "host key" in result.stdout.lower()


def _points_to(link, target):
    try:
        return str(link.readlink()) == target
    except OSError:
        return False
