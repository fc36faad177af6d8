"""A build on an SSH host, under a swapped CUDA link, that waits half done for a fault; and what must hold after it."""

import json
import os
import signal
import subprocess
from collections import Counter

import lab
import yaml
from lab import bazels

from plugins.module_utils.cuda.record import lease_for

from .waiting import wait_until
from .workspaces import Project, Workspace

TOOLS = ["bazel", "ninja", "make"]
PACKAGES = ["g++", "make", "ninja-build"]
_COMMANDS = {"ninja": ["ninja"], "make": ["make", "-j"]}
_TOOLKIT = "/usr/local/cuda-7.0"
# Takes its memory, then keeps touching all of it until the file exists.
BUSY = """\
import os, sys
size_mb, gate = int(sys.argv[1]), sys.argv[2]
blocks = [bytearray(b"x" * 2**20) for _ in range(size_mb)]
while not os.path.exists(gate):
    for block in blocks:
        block[::4096] = b"y" * 256
"""


def prepare(host):
    """Two toolkits, of which only the link matters here, and Bazel."""
    host.run("cd /usr/local && mkdir cuda-6.5 cuda-7.0 && ln -s cuda-6.5 cuda", root=True)
    host.put(bazels.official(), "bazel")
    host.run("cat > busy.py", input=BUSY)


class Trial:
    """Three early actions finish. The late ones each write half their output and then wait for the gate."""

    def __init__(self, host, scratch, tool, folder="/home/builder", startup_flags=()):
        self.host, self.tool, self._scratch, self._names, self._controllers = host, tool, scratch, [], []
        self.notes, self.folder = f"/home/builder/{scratch.name}-notes", f"{folder}/{scratch.name}"
        self.gate = f"{self.notes}/gate"
        self.workspace = (Workspace if tool == "bazel" else Project)(scratch / "workspace")
        self.outputs = f"{self.folder}/workspace" + "/bazel-bin" * (tool == "bazel")
        self._task = {"state_dir": f"{self.folder}/state", "lease": lease_for(_TOOLKIT)}
        if tool == "bazel":
            self._task.update(
                workspace=f"{self.folder}/workspace",
                targets=["//:all"],
                bazel="~/bazel",
                flags=["--spawn_strategy=standalone"],
                startup_flags=[f"--output_base={self.folder}/output", *startup_flags],
            )
        else:
            self._task.update(argv=_COMMANDS[tool], chdir=f"{self.folder}/workspace", label=tool)
        if host.spec.kind == "guest":
            # Under emulation, each of the controller's calls for progress takes longer than the pause between two.
            self._task["wait_seconds"] = 3000
        for number in range(3):
            self.add(f"early{number}", "true", after=[])
        # Bazel records the finished actions only when a later one ends, and at most every three seconds.
        self.add("pause", "sleep 4", after=list(self._names))

    def add(self, name, work, after=("pause",)):
        script = f"echo begun > $OUT; touch {self.notes}/{name}; {work} && echo whole >> $OUT"
        self.workspace.run(name, f"{script} && echo {name} >> {self.notes}/finished", [f":{one}" for one in after])
        self._names.append(name)

    def add_waiting(self, count=2):
        for number in range(count):
            self.add(f"late{number}", f"until [ -e {self.gate} ]; do sleep 1; done")

    def add_busy(self, count, size_mb=1):
        for number in range(count):
            self.add(f"late{number}", f"python3 /home/builder/busy.py {size_mb} {self.gate}")

    def upload(self):
        self.host.run(f"mkdir {self.notes} {self.folder}")
        self.host.put(self.workspace.path, self.folder)

    def begin(self):
        """A controller whose build has reached the late actions."""
        self.upload()
        controller = self.controller()
        self.await_late_action(controller)
        assert self.link() == _TOOLKIT
        return controller

    def await_late_action(self, controller):
        controller.wait_until(lambda: self.host.run(f"ls {self.notes}/late*", check=False).stdout)

    def controller(self, **changes):
        folder = self._scratch / f"controller{len(self._controllers)}"
        self._controllers.append(Controller(self.host, folder, {**self._task, **changes}))
        return self._controllers[-1]

    def open_gate(self):
        self.host.run(f"touch {self.gate}")

    def progress(self):
        text = self.host.run(f"cat {self.folder}/state/progress.json", check=False).stdout
        return json.loads(text.strip() or "{}")

    def journal(self, event):
        lines = self.host.run(f"cat {self.folder}/state/journal.jsonl").stdout.splitlines()
        return [record for record in map(json.loads, lines) if record["event"] == event]

    def processes(self):
        """The pid, state and command of the builder's processes, except its logins."""
        rows = self.host.run("ps -u builder -o pid=,state=,comm= --sort=pid", root=True, check=False).stdout
        processes = [row.split(None, 2) for row in rows.splitlines()]
        return [(int(pid), state, name) for pid, state, name in processes if not name.startswith("sshd")]

    def supervisor_and_keeper(self):
        command = self.host.run(["pgrep", "-xou", "builder", "java" if self.tool == "bazel" else self.tool]).stdout
        supervisor = int(self.host.run(f"ps -o ppid= {int(command)}").stdout)
        return supervisor, int(self.host.run(f"ps -o ppid= {supervisor}").stdout)

    def link(self):
        return self.host.run("realpath /usr/local/cuda").stdout.strip()

    def assert_tidy(self):
        wait_until(lambda: self.link() == "/usr/local/cuda-6.5")
        assert self.processes() == []

    def assert_complete(self, result, latest_redone=0):
        """`latest_redone`: how often Bazel's server had no chance to record its latest actions."""
        assert not result["failed"], result["msg"]
        self.assert_tidy()
        outputs = self.host.run(f"cd {self.outputs} && cat " + ".out ".join([*self._names, ""]))
        assert outputs.stdout == "begun\nwhole\n" * len(self._names)
        finished = Counter(self.host.run(f"cat {self.notes}/finished").stdout.split())
        assert 1 <= finished.pop("pause") <= 1 + latest_redone
        assert finished == Counter(set(self._names) - {"pause"})

    def end(self):
        """After a failed test, so that the host's next one starts clean."""
        for controller in self._controllers:
            controller.signal(signal.SIGKILL)
        if pids := [pid for pid, _, _ in self.processes()]:
            self.host.run(["kill", "-9", *pids], root=True, check=False)


class Controller:
    """One ansible-playbook, which swaps the link, builds, and leaves restoring to the host."""

    def __init__(self, host, folder, task):
        folder.mkdir()
        self._pause_s = 5 if host.spec.kind == "guest" else 0.3
        self._log, self._result = folder / "log", folder / "result.json"
        swap = {
            "state": "swapped",
            "toolkit": _TOOLKIT,
            "grace_seconds": 300 if host.spec.kind == "guest" else 15,
        }
        module = "governed_command" if "argv" in task else "bazel_build"
        tasks = [
            {"edgebuild.fleet._cuda_link": swap, "become": True},
            {f"edgebuild.fleet.{module}": task, "register": "build", "ignore_errors": True},
            {"copy": {"content": "{{ build | to_json }}", "dest": str(self._result)}, "delegate_to": "localhost"},
        ]
        (folder / "play.yml").write_text(yaml.safe_dump([{"hosts": "all", "gather_facts": False, "tasks": tasks}]))
        argv = ["ansible-playbook", "-i", lab.write_inventory(folder / "hosts.yml", [host]), folder / "play.yml"]
        with open(self._log, "w") as log:
            self._process = subprocess.Popen(
                argv,
                env=lab.environment(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )

    def wait_until(self, condition):
        """While it goes on running."""
        found = wait_until(lambda: condition() or self._process.poll() is not None, self._pause_s)
        assert self._process.poll() is None, self._log.read_text()
        return found

    def wait_for_text(self, text, again=False):
        seen = self._log.read_text().count(text) if again else 0
        self.wait_until(lambda: self._log.read_text().count(text) > seen)

    def signal(self, number):
        if self._process.poll() is None:
            os.killpg(self._process.pid, number)
        self._process.wait()

    def result(self):
        assert self._process.wait(timeout=1800) == 0, self._log.read_text()
        return json.loads(self._result.read_text())
