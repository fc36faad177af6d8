"""The playbooks as a user runs them: with Ansible's default settings, and perhaps in another window."""

import copy
import dataclasses
import json
import os
import re
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import lab

from .waiting import wait_until


def environment():
    """A loaded machine needs the longer timeout, which changes nothing on the screen."""
    usual = {name: value for name, value in lab.environment().items() if not name.startswith("ANSIBLE_")}
    return {**usual, "ANSIBLE_TIMEOUT": "60"}


class Running:
    def __init__(self, process, log):
        self._process, self._log = process, log

    @property
    def output(self):
        return self._log.read_text()

    def wait_until(self, condition):
        """Fails if the playbook ends first."""
        wait_until(lambda: self._process.poll() is not None or condition())
        assert self._process.poll() is None, self.output[-12000:]

    def finish(self, expect=0):
        assert self._process.wait() == expect, self.output[-12000:]
        return self.output


@contextmanager
def started(playbook, hosts, *arguments, checkout=lab.REPOSITORY, **variables):
    """Outside the checkout, whose ansible.cfg would count. What still runs afterwards is killed."""
    with tempfile.TemporaryDirectory() as scratch, open(log := Path(scratch, "log"), "w") as output:
        inventory = ["-i", lab.write_inventory(Path(scratch, "hosts.yml"), hosts)] if hosts else []
        extra = ["-e", json.dumps(variables, default=str)]
        argv = ["ansible-playbook", checkout / f"{playbook}.yml", *inventory, *extra, *arguments]
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        process = subprocess.Popen(argv, cwd=scratch, env=environment(), start_new_session=True, **streams)
        try:
            yield Running(process, log)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def run(playbook, hosts, *arguments, expect=0, **variables):
    """The output of a playbook that must end with that status."""
    with started(playbook, hosts, *arguments, **variables) as running:
        return running.finish(expect)


def tasks_in(output):
    """The names on the screen, also of the tasks that were skipped."""
    return re.findall(r"^TASK \[(?:\S+ : )?(.*)\] \**$", output, re.MULTILINE)


def alias(host, name, **variables):
    """The same host under another name and with other variables, so that one plan can compare many."""
    other = copy.copy(host)
    other.name, other.spec = name, dataclasses.replace(host.spec, vars={**host.spec.vars, **variables})
    return other


def wait_for_the_job(host, recipe, or_until=lambda host: False):
    """For its end, with no controller."""
    has_ended = f"flock --shared --nonblock edgebuild/runs/{recipe}-build/running.lock true"
    wait_until(lambda: or_until(host) or host.run(has_ended, check=False).returncode == 0)
