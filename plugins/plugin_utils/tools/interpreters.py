"""Which of a board's Pythons this ansible-core can use."""

from __future__ import annotations

import re
import shlex

from ...module_utils.errors import FleetError
from ...module_utils.versions import version_tuple

Version = tuple[int, ...]

# From this ansible-core on, modules need this Python 3. Only 2.16 also runs them on 2.7.
_OLDEST_PYTHON = {(2, 16): (3, 6), (2, 17): (3, 7), (2, 18): (3, 8), (2, 20): (3, 9)}
_CANDIDATES = (
    "/usr/bin/python3 python3 /usr/bin/python3.* /usr/local/bin/python3.* /usr/libexec/platform-python python2.7 python"
)
# Debian's python3-minimal lacks these modules, and cannot run Ansible's.
_REPORT = 'import ctypes, json, sys, zipfile; print("found %d.%d %s" % (sys.version_info[:2] + (sys.executable,)))'


def probe_script(given: str) -> str:
    """For a plain shell: it has to work before any module can."""
    report = f"-c {shlex.quote(_REPORT)} 2>/dev/null"
    if given:
        # The variable may hold a command, such as "/usr/bin/env python3", and Ansible too hands it to the shell.
        return f"{given} {report}; echo probed"
    return f'for p in {_CANDIDATES}; do case $p in *config) ;; *) "$p" {report};; esac; done; echo probed'


def choose_interpreter(output: str, given: str, ansible: Version, controller: tuple[str, Version]) -> str:
    """`controller` is the path and version of the Python that runs Ansible."""
    found = {path: version_tuple(version) for version, path in re.findall(r"found (\S+) ([^\r\n]+)", output)}
    usable = [path for path, version in found.items() if _supports(ansible, version)]
    if usable:
        return given or str(max(usable, key=lambda path: (path == "/usr/bin/python3", found[path])))

    versions = " and ".join(sorted({"{}.{}".format(*version) for version in found.values()}))
    subject = f"ansible_python_interpreter ({given}) is" if given else "This host has"
    if any(_supports((2, 16), version) for version in found.values()):
        raise FleetError(
            f"{subject} Python {versions}, which ansible-core {ansible[0]}.{ansible[1]} cannot use; 2.16 can.",
            f"Run this, then the playbook again: {_setup_command(*controller)}",
        )
    install = "Install Python 2.7, or 3.6 or later, as with `sudo apt-get update; sudo apt-get install python3`."
    remedy = "Unset it, and one is chosen." if given else install
    raise FleetError(f"{subject} {f'Python {versions}, which is too old' if found else 'no working Python'}.", remedy)


def _supports(ansible: Version, python: Version) -> bool:
    oldest = _OLDEST_PYTHON[max(release for release in _OLDEST_PYTHON if release <= ansible[:2])]
    return python >= oldest or (python == (2, 7) and ansible[:2] == (2, 16))


def _setup_command(python: str, version: Version) -> str:
    folder, requirement = "~/.venvs/ansible-2.16", "'ansible-core>=2.16,<2.17'"
    if version[:2] <= (3, 12):
        create = f"{shlex.quote(python)} -m venv {folder}"
    else:
        # 2.16 does not run on this Python, and uv can fetch one on which it does.
        uv = "~/.venvs/uv"
        create = f"{shlex.quote(python)} -m venv {uv} && {uv}/bin/pip install uv"
        create += f" && {uv}/bin/uv venv --seed --python 3.12 {folder}"
    return f"{create} && {folder}/bin/pip install {requirement} && . {folder}/bin/activate"
