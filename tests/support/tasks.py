"""Runs one of the collection's modules through Ansible."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import lab


def run_task(module, arguments, *options, host=None, python=sys.executable):
    """The task's result, with what Ansible printed as `terminal`. Without a host, it runs on this machine."""
    with tempfile.TemporaryDirectory() as scratch:
        if host:
            target = ["-i", lab.write_inventory(Path(scratch, "hosts.yml"), [host])]
        else:
            target = ["-i", "here,", "-c", "local", "-e", f"ansible_python_interpreter={python}"]
        task = ["-m", f"edgebuild.fleet.{module}", "-a", json.dumps(arguments, default=str)]
        done = subprocess.run(
            ["ansible", "all", *target, *task, "--tree", f"{scratch}/results", *options],
            env=lab.environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=3000,
        )
        results = list(Path(scratch).glob("results/*"))
        assert results, done.stdout + done.stderr
        return {**json.loads(results[0].read_text()), "failed": done.returncode != 0, "terminal": done.stdout}


def play(board, *tasks, arguments=(), **variables):
    """The output of tasks that must succeed."""
    result = lab.playbook(
        [{"hosts": "all", "gather_facts": False, "tasks": list(tasks)}], [board], *arguments, variables=variables
    )
    assert result.returncode == 0, result.stdout
    return result.stdout


def run_playbook(name, hosts, *arguments, **variables):
    """One of the repository's own playbooks."""
    return lab.playbook(lab.REPOSITORY / f"{name}.yml", hosts, *arguments, variables=variables)


def recap(output):
    """Each host's counts, such as recap(output)["nano"]["changed"]."""
    rows = re.findall(r"^(\S+) +: (ok=.*)$", output.partition("PLAY RECAP")[2], re.MULTILINE)
    return {host: {name: int(count) for name, count in re.findall(r"(\w+)=(\d+)", row)} for host, row in rows}
