"""What a test may ask of a host."""

from dataclasses import dataclass, field

PASSWORD = "lab-password"

_CHOICES = {
    "kind": ("folder", "guest"),
    "architecture": ("x86_64", "aarch64"),
    "python": ("system", "2.7", "3.6", "none"),
    "sudo": ("passwordless", "password", "none"),
    "user": ("builder", "root"),
    "connection": ("ssh", "paramiko"),
}


@dataclass
class Spec:
    name: str
    kind: str = "folder"
    suite: str = "bookworm"  # or bullseye, trixie
    python: str = "system"  # the suite's python3; or only "2.7" (needs bullseye), only "3.6", or "none"
    packages: list = field(default_factory=list)  # baked into a cached layer
    sudo: str = "passwordless"  # with "password", the inventory gives PASSWORD to Ansible
    user: str = "builder"
    connection: str = "ssh"
    binds: list = field(default_factory=list)  # this machine's folders, read-only: "PATH" or "PATH:PATH_ON_HOST"
    tmpfs: list = field(default_factory=list)  # "PATH" or "PATH:OPTIONS", such as "/mnt/small:size=20m,noexec"
    offline: bool = False  # no network at all; SSH comes in through a pipe
    groups: list = field(default_factory=list)  # for the inventory
    vars: dict = field(default_factory=dict)  # for the inventory

    # Guests only.
    architecture: str = "x86_64"  # or aarch64: bookworm, without systemd
    memory_mb: int = 768
    cpus: int = 1
    kernel_options: str = ""  # x86-64 only
    # Blank disks: {"name": "stick", "size_mb": 256, "bus": "usb" or "virtio"}, seen as /dev/disk/by-id/*NAME*.
    disks: list = field(default_factory=list)

    def tmpfs_mounts(self):
        """Pairs of a path and its mount options."""
        return [(entry.partition(":")[0], entry.partition(":")[2] or "defaults") for entry in self.tmpfs]

    def __post_init__(self):
        self.python = str(self.python)
        self.binds = [str(bind) for bind in self.binds]
        for option, choices in _CHOICES.items():
            if getattr(self, option) not in choices:
                raise ValueError(f"{self.name}: {option} must be one of {choices}")
        if self.python == "2.7" and self.suite != "bullseye":
            raise ValueError(f"{self.name}: only the suite bullseye has Python 2.7")
