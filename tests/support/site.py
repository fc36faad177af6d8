"""A lab's own folder, with its inventory, recipe and lock file, run with an installed copy of the collection."""

import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager

import lab
from lab.cache import call

from . import hello, terminal

# It fails on a host that has a file named for what the program says, and for any other version than its own.
_SMOKE_TEST = """import os, subprocess
said = subprocess.check_output(["bin/app"]).decode().strip()
assert said == {label!r}, "This is not " + {label!r}
assert not os.path.exists("/tmp/rejects-" + said), "This board rejects " + said
"""
_PROGRAM = """#include <stdio.h>
#include <unistd.h>
int main(int count, char **words) { puts("%s"); fflush(stdout); if (count > 1) pause(); }
"""
CURRENT = ".local/opt/app/current"


def working_tree(folder):
    """A copy of all that git would track, so that uncommitted work is tested too."""
    for name in call("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=lab.REPOSITORY).splitlines():
        if (lab.REPOSITORY / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(lab.REPOSITORY / name, folder / name, follow_symlinks=False)
    return folder


def installed_copy(folder):
    """The folder for ANSIBLE_COLLECTIONS_PATH."""
    env = {**lab.environment(), "ANSIBLE_COLLECTIONS_PATH": str(folder / "collections")}
    call("ansible-galaxy", "collection", "install", working_tree(folder / "tree"), cwd=folder, env=env)
    return folder / "collections"


class Site:
    def __init__(self, folder, collections, hosts, **variables):
        """Its hosts are as good as new. `variables` hold for all of them."""
        self.folder, self.hosts, self._collections = folder, list(hosts), collections
        self.variables = {"build_recipe": "app.yml", "build_store": "store", "build_batch": 1, **variables}
        self.settings = {"ANSIBLE_PIPELINING": "true"}
        folder.mkdir(exist_ok=True)

    def second_controller(self):
        """With what version control has, and an empty store."""
        other = Site(self.folder.with_name(f"{self.folder.name}-2"), self._collections, self.hosts, **self.variables)
        shutil.copytree(self.folder, other.folder, ignore=shutil.ignore_patterns("store"), dirs_exist_ok=True)
        return other

    def release(self, label, **keys):
        """Writes the recipe of a program that says its version."""
        files = {"Makefile": "app: app.c\n\techo ran >> /tmp/make-runs\n\t$(CC) -o $@ $<\n", "app.c": _PROGRAM % label}
        (self.folder / "check.py").write_text(_SMOKE_TEST.format(label=label))
        usual = {"version": label, "source": hello.archive({**files, "app.conf": "fast\n"}), "engine": "make"}
        usual.update(artifacts=[{"files": "app", "into": "bin"}, {"files": "app.conf"}], smoke_test="check.py")
        (self.folder / "app.yml").write_text(json.dumps({**usual, "packages": ["gcc"], **keys}))

    def roll_out(self, *labels):
        for label in labels:
            self.release(label)
            self.run("build", build_lock_update="yes")

    @contextmanager
    def started(self, playbook, *arguments, **variables):
        hosts = {host.name: {**host.variables(), **self.variables} for host in self.hosts}
        (self.folder / "hosts.yml").write_text(json.dumps({"all": {"hosts": hosts}}))
        argv = ["ansible-playbook", f"edgebuild.fleet.{playbook}", "-i", "hosts.yml", *arguments]
        argv += ["-e", json.dumps(variables)]
        env = {**terminal.environment(), **self.settings, "ANSIBLE_COLLECTIONS_PATH": str(self._collections)}
        with open(log := self.folder / "log", "w") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            process = subprocess.Popen(argv, cwd=self.folder, env=env, start_new_session=True, **streams)
            try:
                yield terminal.Running(process, log)
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()

    def run(self, playbook, *arguments, expect=0, **variables):
        with self.started(playbook, *arguments, **variables) as running:
            return running.finish(expect)

    def says(self):
        """What each host's program prints."""
        return [host.run(f"{CURRENT}/bin/app", check=False).stdout.strip() for host in self.hosts]

    def versions(self):
        return [host.run(f"readlink {CURRENT}", check=False).stdout.strip() for host in self.hosts]

    def locked(self):
        groups = json.loads((self.folder / "fleet.lock").read_text())["groups"].values()
        return [next((one["version"] for one in groups if host.name in one["hosts"]), "") for host in self.hosts]

    def stored(self):
        """The labels of the versions in the store."""
        return sorted(link.name.partition("+")[0] for link in self.folder.glob("store/versions/app/*") if link.is_dir())


def reflash(*hosts):
    for host in hosts:
        host.run("rm -rf edgebuild .local/opt /tmp/make-runs /tmp/rejects-* /tmp/followed")


def states(output):
    """The table's last column, by host, with labels in place of whole names."""
    heading, *rows = output.partition("\nFLEET ")[2].split("\n\n")[0].splitlines()[1:]
    cells = {row.split()[0]: row[heading.index("State") :] for row in rows}
    return {host: re.sub(r"\+[0-9a-f]{8}|\S+ took [^;]*; ", "", cell) for host, cell in cells.items()}
