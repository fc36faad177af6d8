"""The operating system: architectures, C library, distribution and compilers."""

from __future__ import absolute_import, division, print_function

import hashlib
import posixpath
import re
import struct

from ansible.module_utils.common.text.converters import to_bytes

from ..versions import version_tuple
from .dpkg import Packages  # noqa: F401
from .tree import Tree  # noqa: F401

MYPY = False
if MYPY:
    from typing import Dict, List, Optional  # noqa: F401

# (ELF machine, ELF class) -> the name that uname has for it
ELF_MACHINES = {
    (3, 1): "i686",
    (21, 2): "ppc64le",
    (22, 2): "s390x",
    (40, 1): "armv7l",
    (62, 2): "x86_64",
    (183, 2): "aarch64",
    (243, 2): "riscv64",
}
_DEBIAN_ARCHITECTURES = {"amd64": "x86_64", "arm64": "aarch64", "armhf": "armv7l", "i386": "i686", "ppc64el": "ppc64le"}
_L4T_ABIS = {"hard": "armv7l", "aarch64": "aarch64"}


def is_32_bit(architecture):
    # type: (Optional[str]) -> bool
    return (architecture or "").startswith(("armv", "i386", "i486", "i586", "i686"))


def elf_architecture(tree, path):
    # type: (Tree, str) -> Optional[str]
    header = tree.data(path, 20)
    if len(header) < 20 or not header.startswith(b"\x7fELF"):
        return None
    word_size, byte_order = struct.unpack("BB", header[4:6])
    return ELF_MACHINES.get((struct.unpack("<H" if byte_order == 1 else ">H", header[18:20])[0], word_size))


def kernel_architecture(tree):
    # type: (Tree) -> Optional[str]
    named = tree.text("/proc/sys/kernel/arch").strip() or tree.output("uname", "-m")
    arm = re.search(r"^CPU architecture\s*: *(7|8|AArch64)", tree.text("/proc/cpuinfo"), re.MULTILINE)
    if named or not arm:
        return named or None
    return "armv7l" if arm.group(1) == "7" else "aarch64"


def architecture(tree, packages):
    # type: (Tree, Packages) -> Optional[str]
    """That of the programs, which may be 32-bit under a 64-bit kernel."""
    kernel = kernel_architecture(tree)
    debian = packages.architecture("dpkg") or tree.text("/var/lib/dpkg/arch").partition("\n")[0]
    abi = re.search(r"EABI: (\w+)", tree.text("/etc/nv_tegra_release"))
    userland = (
        elf_architecture(tree, "/bin/sh")
        or elf_architecture(tree, "/usr/bin/env")
        or _DEBIAN_ARCHITECTURES.get(debian or packages.architecture("libc6") or "")
        or _L4T_ABIS.get(abi.group(1) if abi else "")
    )
    return kernel if userland is None or kernel == "armv6l" else userland


def cpu(tree):
    # type: (Tree) -> Optional[str]
    """The same on two hosts only if -march=native means the same."""
    lines = re.findall(r"(?m)^(model name|CPU part|flags|Features|isa)\s*: *(.*)$", tree.text("/proc/cpuinfo"))
    names = sorted({value for field, value in lines if field in ("model name", "CPU part")})
    features = hashlib.sha256(to_bytes(repr(sorted(set(lines))))).hexdigest()[:8]
    return "%s (%s)" % (" and ".join(names), features) if lines else None


def glibc(tree, packages):
    # type: (Tree, Packages) -> Optional[str]
    """None with musl."""
    reported = tree.output("getconf", "GNU_LIBC_VERSION")
    if reported.startswith("glibc "):
        return reported.split()[1]
    for path in tree.glob("/lib/*-linux-*/libc.so.6", "/lib*/libc.so.6", "/usr/lib/*-linux-*/libc.so.6"):
        match = re.search(b"release version ([0-9]+[.][0-9]+)", tree.data(path))
        if match:
            return str(match.group(1).decode())
    return packages.version("libc6")


def distribution(tree):
    # type: (Tree) -> Dict[str, Optional[str]]
    text = tree.text("/etc/lsb-release") + "\n" + (tree.text("/etc/os-release") or tree.text("/usr/lib/os-release"))
    fields = {key: value.strip().strip("\"'") for key, value in re.findall(r"^(\w+)=(.*)$", text, re.MULTILINE)}
    return {
        "id": fields.get("ID") or fields.get("DISTRIB_ID", "").lower() or None,
        "version": fields.get("VERSION_ID") or fields.get("DISTRIB_RELEASE"),
        "codename": fields.get("VERSION_CODENAME") or fields.get("UBUNTU_CODENAME") or fields.get("DISTRIB_CODENAME"),
    }


def package_manager(tree):
    # type: (Tree) -> Optional[str]
    return "apt" if tree.exists("/usr/bin/apt-get") else None


def default_gcc(tree, packages):
    # type: (Tree, Packages) -> Optional[str]
    return _reported_version(tree, "gcc") or _recorded_version(tree, packages, "/usr/bin/gcc")


def compilers(tree, packages):
    # type: (Tree, Packages) -> List[Dict[str, str]]
    """Each GCC once, oldest first, under its versioned name where it has one."""
    found = {}  # type: Dict[Optional[str], Dict[str, str]]
    for path in tree.glob("/usr/bin/gcc-[0-9]*", "/usr/local/bin/gcc-[0-9]*", "/usr/bin/gcc", "/usr/local/bin/gcc"):
        if tree.resolve(path) not in found:
            version = _reported_version(tree, path) or _recorded_version(tree, packages, path)
            if version:
                found[tree.resolve(path)] = {"path": path, "version": version}
    return sorted(found.values(), key=lambda compiler: (version_tuple(compiler["version"]), compiler["path"]))


def _reported_version(tree, program):
    # type: (Tree, str) -> Optional[str]
    # From GCC 7 on, -dumpversion may give the major alone; older ones know only that option.
    version = tree.output(program, "-dumpfullversion", "-dumpversion")
    return version if re.match(r"\d[\d.]*$", version) else None


def _recorded_version(tree, packages, path):
    # type: (Tree, Packages, str) -> Optional[str]
    match = re.search(r"gcc-(\d[\d.]*)$", posixpath.basename(tree.resolve(path) or ""))
    return (packages.version(re.escape(match.group(0))) or match.group(1)) if match else None
