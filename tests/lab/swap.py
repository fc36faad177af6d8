"""Runs the swap role against one host, and reads the outcome from that host's kernel."""

import re
import shlex

from .controller import playbook

_PLAYS = [{"hosts": "all", "gather_facts": False, "roles": ["edgebuild.fleet.swap"]}]
_UNWRAPPED = {"ANSIBLE_CALLBACK_RESULT_FORMAT": "json"}


class SwapRig:
    def __init__(self, host):
        self.host = host

    def shell(self, script):
        return self.host.run(["bash", "-euc", script], root=True).stdout.strip()

    def role(self, *arguments, **variables):
        """Whether the role, which must succeed, changed anything."""
        result = self.play(*arguments, **variables)
        assert result.returncode == 0, result.stdout
        return "changed=0" not in result.stdout

    def play(self, *arguments, **variables):
        return playbook(_PLAYS, [self.host], *arguments, variables=variables, env=_UNWRAPPED)

    def refusal(self, *arguments, **variables):
        """The output of a run that must fail with a remedy."""
        result = self.play(*arguments, **variables)
        assert result.returncode == 2, result.stdout
        assert '"remedy"' in result.stdout, result.stdout
        return result.stdout

    def active(self):
        """The size in MB of each active area, by path."""
        rows = [line.split() for line in self.shell("cat /proc/swaps").splitlines()[1:]]
        return {row[0].replace(r"\040", " "): round(int(row[2]) / 1024) for row in rows}

    def fstab(self):
        return self.shell("cat /etc/fstab")

    def memory_mb(self):
        return int(re.search(r"MemTotal: +(\d+)", self.shell("cat /proc/meminfo"))[1]) // 1024

    def checksum(self, path):
        return self.shell(f"cksum < {shlex.quote(path)}")

    def mount(self, disk, make, mount_point, options="defaults"):
        """Format one of the guest's disks with the command `make`, and mount it through fstab."""
        device = self.host.disk(disk)
        self.shell(f"{make} {device}; echo {device} {mount_point} auto {options} >> /etc/fstab; mount -m {mount_point}")
