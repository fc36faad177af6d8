"""What both kinds of host do. All state is in the host's folder, so any process can pick a host up."""

import json
import os
import select
import shlex
import signal
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

from .keys import KNOWN_HOSTS, key_folder
from .roots import CLEAN_ENVIRONMENT
from .spec import PASSWORD, Spec

_SUDOERS = {"passwordless": "builder ALL=(ALL) NOPASSWD: ALL", "password": "builder ALL=(ALL) ALL", "none": ""}
_TRUST = ["-o", f"UserKnownHostsFile={KNOWN_HOSTS}", "-o", "StrictHostKeyChecking=yes", "-o", "IdentitiesOnly=yes"]
_START_TIMEOUT = 600


class Host:
    def __init__(self, folder):
        self.folder = folder
        record = json.loads((folder / "host.json").read_text())
        self.spec = Spec(**record["spec"])
        self.name = self.spec.name
        self.port = record["port"]

    def create(self):
        """Boot for the first time."""
        raise NotImplementedError

    def boot(self):
        """Start a host that is off, and wait for SSH."""
        raise NotImplementedError

    def reboot(self):
        raise NotImplementedError

    def power_cut(self):
        """End every process at once. The host keeps its files and stays off until boot()."""
        pid = self._pid()
        if pid:
            # A folder host's pid 1 goes first: its parent then ends only once the namespace is empty.
            with suppress(ProcessLookupError, FileNotFoundError):
                children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
                os.kill(int(children[0]) if children else pid, signal.SIGKILL)
            self._wait_until_off()

    def run(self, command, root=False, check=True, input="", timeout=600):
        """Run a shell command, or an argv list, over SSH."""
        command = command if isinstance(command, str) else shlex.join(map(str, command))
        argv = [*self.ssh_argv(root), command]
        done = subprocess.run(argv, input=input, capture_output=True, text=True, timeout=timeout)
        if check and done.returncode:
            raise RuntimeError(f"{self.name}: `{command}` exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done

    def put(self, source, destination, root=False):
        copy = ["scp", "-rpq", *self._ssh_options(root), str(source), f"127.0.0.1:{destination}"]
        subprocess.run(copy, check=True)

    def ssh_argv(self, root=False):
        return ["ssh", *self._ssh_options(root), "127.0.0.1"]

    def variables(self):
        """The host's entry in an inventory. It names no interpreter: finding one is the product's job."""
        variables = {
            "ansible_connection": self.spec.connection.replace("paramiko", "paramiko_ssh"),
            "ansible_host": "127.0.0.1",
            "ansible_port": self.port,
            "ansible_user": self.spec.user,
            "ansible_private_key_file": str(key_folder() / "client"),
            "ansible_ssh_common_args": shlex.join(self._trust()),
            "ansible_host_key_checking": True,
            # Each group of hosts has its own, so that no test finds another's result.
            "build_store": str(self.folder.parent / "store"),
        }
        if self.spec.sudo == "password":
            variables["ansible_become_password"] = PASSWORD
        return {**variables, **self.spec.vars}

    def _trust(self):
        return _TRUST

    def _ssh_options(self, root):
        settings = {
            "Port": self.port,
            "User": "root" if root else self.spec.user,
            "IdentityFile": key_folder() / "client",
            "BatchMode": "yes",
            "ConnectTimeout": 60,
            "ControlMaster": "auto",
            "ControlPersist": 120,
            "ControlPath": self.folder.parents[2] / f"locks/ssh-{self.port}-%r",
        }
        return ["-F", "none", *self._trust(), *(f"-o{name}={value}" for name, value in settings.items())]

    def _identity_script(self):
        """Shell that gives the host its name and its sudo mode."""
        return f"""
            echo {shlex.quote(self.name)} > /etc/hostname
            echo 127.0.0.1 localhost {shlex.quote(self.name)} > /etc/hosts
            echo '{_SUDOERS[self.spec.sudo]}' > /etc/sudoers.d/lab
        """

    def _launch(self, argv):
        """Start the process that is the host, detached from this one, and wait for SSH."""
        with open(self.folder / "console.log", "a") as log:
            process = subprocess.Popen(
                [str(word) for word in argv],
                cwd=self.folder,
                env=CLEAN_ENVIRONMENT,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                umask=0o022,
            )
        (self.folder / "process").write_text(f"{process.pid} {_start_time(process.pid)}")
        threading.Thread(target=process.wait, daemon=True).start()
        self._wait_for_ssh()

    def _wait_for_ssh(self):
        deadline = time.monotonic() + _START_TIMEOUT
        while self.run("true", root=True, check=False).returncode:
            if not self._pid() or time.monotonic() > deadline:
                console = (self.folder / "console.log").read_text(errors="replace")
                raise RuntimeError(f"{self.name} did not start:\n{console[-4000:]}")
            time.sleep(0.2)

    def _wait_until_off(self):
        if pid := self._pid():
            with suppress(ProcessLookupError), os.fdopen(os.pidfd_open(pid)) as process:
                if not select.select([process], [], [], _START_TIMEOUT)[0]:
                    raise RuntimeError(f"{self.name} is still running, as process {pid}")

    def _pid(self):
        """The host's process, unless it has ended; its number may since have gone to another."""
        with suppress(FileNotFoundError):
            pid, started = (self.folder / "process").read_text().split()
            if _start_time(pid) == started:
                return int(pid)
        return None


def _start_time(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        # A killed QEMU is a zombie while its other threads still hold the disk's lock.
        return None if (fields[0], fields[17]) == ("Z", "1") else fields[19]
    return None
