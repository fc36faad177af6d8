"""The shared libraries that this host's loader would find."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import glob
import os
import re
from collections import namedtuple

from ..elf import NEEDED, Elf
from ..errors import FleetError
from .contents import kind_of

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Sequence  # noqa: F401

Library = namedtuple("Library", "path versions")

# By number, since Python 2.7 lacks the name.
_CS_GNU_LIBC_VERSION = 2
_USUAL_FOLDERS = ["/lib", "/usr/lib", "/lib64", "/usr/lib64"]
# Not on the loader's path, but worth a mention when a library is missing.
_TOOLKITS = "/usr/local/cuda*/lib*"


class Loader:
    def __init__(self, module, folders):
        # type: (Any, List[str]) -> None
        """`folders` come first, as on LD_LIBRARY_PATH."""
        with open("/bin/sh", "rb") as stream:
            shell = Elf(stream, "/bin/sh")
            self.kind, self.libc = kind_of(shell), libc_of(shell.dynamic_texts(NEEDED))
        self.glibc = (os.confstr(_CS_GNU_LIBC_VERSION) or "").split()[-1] if self.libc == "glibc" else None
        self._folders = folders + [folder for folder in os.environ.get("LD_LIBRARY_PATH", "").split(":") if folder]
        ldconfig = module.get_bin_path("ldconfig")
        self._cached = re.findall(r" => (/.*)", module.run_command([ldconfig, "-p"])[1] if ldconfig else "")

    def find(self, soname, own_folders=()):
        # type: (str, Sequence[str]) -> Optional[Library]
        paths = [os.path.join(folder, soname) for folder in self._folders + list(own_folders)]
        paths += [path for path in self._cached if os.path.basename(path) == soname]
        for path in paths + [os.path.join(folder, soname) for folder in _USUAL_FOLDERS]:
            try:
                with open(path, "rb") as stream:
                    library = Elf(stream, path)
                    if kind_of(library) == self.kind:
                        return Library(path, library.defined_versions())
            except (EnvironmentError, FleetError):  # The loader, too, goes on to the next.
                continue
        return None

    def other_versions(self, soname):
        # type: (str) -> List[str]
        stem = soname.partition(".so")[0] + ".so."
        known = {os.path.basename(path) for path in self._cached if os.path.basename(path).startswith(stem)}
        return sorted(known) or sorted({os.path.realpath(path) for path in glob.glob("%s/%s*" % (_TOOLKITS, stem))})


def with_origin(folder, origin):
    # type: (str, str) -> str
    """A folder of a binary's search path, where the binary is in `origin`."""
    return re.sub(r"^\$\{?ORIGIN\}?", lambda _: origin, folder)


def libc_of(needed):
    # type: (List[str]) -> Optional[str]
    if any(name == "libc.so" or name.startswith(("libc.musl-", "ld-musl-")) for name in needed):
        return "Android's C library" if "liblog.so" in needed or "libdl.so" in needed else "musl"
    return "glibc" if "libc.so.6" in needed else None


def packages_of(module, loader, sonames):
    # type: (Any, Loader, List[str]) -> Dict[str, str]
    """For each library that this host has, its Debian package; or "" for NVIDIA's, which come with JetPack."""
    packages = {}
    for soname, library in ((soname, loader.find(soname)) for soname in sonames):
        if library:
            # With a merged /usr, dpkg may know the file under either folder.
            path = os.path.realpath(library.path)
            argv = ["dpkg-query", "--search", path, re.sub("^/usr", "", path)]
            owner = re.match(r"[a-z0-9+.-]+(?=:)", module.run_command(argv)[1] if module.get_bin_path(argv[0]) else "")
            nvidia = re.search(r"cuda|cudnn|cublas|nvidia|tegra", path)
            packages[soname] = owner.group(0) if owner and not nvidia else ""
    return packages
