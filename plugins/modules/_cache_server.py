#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Runs an nginx of this user's own as Bazel's HTTP cache. The options are those of the role build_cache."""

from __future__ import absolute_import, division, print_function

import os
import re
import signal
import time

from ansible.module_utils.basic import AnsibleModule

from ..module_utils import programs
from ..module_utils.cache_files import OWN_FILE, OWN_FOLDER, UPKEEP, cache_files, is_own
from ..module_utils.errors import FleetError, exit_with
from ..module_utils.files import make_dirs, read_text, write_atomically
from ..module_utils.sizes import parse_size_mb

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional  # noqa: F401


def running_pid(folder):
    # type: (str) -> Optional[int]
    """After a reboot the number may be a stranger's, who works in another folder."""
    pid = (read_text(os.path.join(folder, "nginx.pid")) or "").strip()
    return int(pid) if re.match(r"[0-9]+$", pid) and os.path.realpath("/proc/%s/cwd" % pid) == folder else None


def stop(folder):
    # type: (str) -> None
    pid = running_pid(folder)
    if pid:
        os.kill(pid, signal.SIGTERM)
    while running_pid(folder):
        time.sleep(0.05)


def serve(module, folder):
    # type: (Any, str) -> bool
    params = module.params
    if not params["password"]:
        raise FleetError("build_cache_password is not set.", "Without one, anybody could plant code in your builds.")
    if not re.match(r"\d+(\.\d+){3}$", params["listen"]):
        raise FleetError("build_cache_listen: '%s' is not an IPv4 address." % params["listen"])
    nginx = module.get_bin_path("nginx", not module.check_mode)
    size_mb = parse_size_mb(params["size"], "build_cache_size")
    files = cache_files(nginx, params["listen"], params["port"], max(size_mb, 1), params["password"], not os.geteuid())
    outdated = {name: text for name, text in files.items() if read_text(os.path.join(folder, name)) != text}
    changed = bool(outdated) or not running_pid(folder)
    if module.check_mode:
        return changed
    make_dirs(folder)
    # The script comes first, since it marks the folder as ours.
    for name in sorted(outdated, key=lambda name: name != UPKEEP):
        write_atomically(os.path.join(folder, name), files[name], 0o700 if name == UPKEEP else 0o600)
        stop(folder)
    make_dirs(os.path.join(folder, "data"), 0o700)
    if programs.attempt([os.path.join(folder, UPKEEP)]).status:
        said = (read_text(os.path.join(folder, "start.log")) or "").strip().splitlines()[-2:]
        raise FleetError("nginx did not start: %s" % " ".join(said), "Check build_cache_port and build_cache_listen.")
    return changed


def remove(folder):
    # type: (str) -> List[str]
    """Returns the names that are left. The folder's own files come last, so that a cut-off removal can go on."""
    for parent, dummy, names in os.walk(folder, topdown=False):
        for path in (os.path.join(parent, name) for name in sorted(names)):
            if OWN_FILE.match(os.path.relpath(path, folder)):
                os.remove(path)
        is_ours = parent == folder or OWN_FOLDER.match(os.path.relpath(parent, folder))
        if is_ours and not os.listdir(parent) and not os.path.ismount(parent):
            os.rmdir(parent)
    return os.listdir(folder) if os.path.isdir(folder) else []


def provide(module):
    # type: (Any) -> Dict[str, Any]
    folder = os.path.realpath(module.params["dir"])
    result = {"upkeep": os.path.join(folder, UPKEEP)}
    is_ours = is_own(*[read_text(os.path.join(folder, name)) or "" for name in (UPKEEP, "nginx.conf")])
    if not is_ours and os.path.isdir(folder) and os.listdir(folder):
        raise FleetError(
            "%s holds files that this collection did not put there." % folder, "Choose another build_cache_dir."
        )
    if module.params["state"] == "present":
        return dict(result, changed=serve(module, folder))
    if is_ours and not module.check_mode:
        stop(folder)
        if remove(folder):
            module.warn("%s stays, since it holds files that this collection did not put there." % folder)
    return dict(result, changed=is_ours)


def main():
    # type: () -> None
    options = {
        "state": {"type": "str", "choices": ["present", "absent"], "default": "present"},
        "dir": {"type": "path", "required": True},
        "size": {"type": "raw", "required": True},
        "listen": {"type": "str", "required": True},
        "port": {"type": "int", "required": True},
        "password": {"type": "str", "default": "", "no_log": True},
    }
    exit_with(AnsibleModule(options, supports_check_mode=True), provide)


if __name__ == "__main__":
    main()
