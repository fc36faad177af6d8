"""Who builds on this host."""

from __future__ import absolute_import, division, print_function

import grp
import os
import pwd
import stat
import tempfile

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401

NEW_USER = "edgebuild"


def choose_user(wanted, login, sudo_user, root_may_build):
    # type: (str, str, str, bool) -> str
    """Root hands the build to whoever logged in before sudo, or else to an account made for it."""
    if wanted or login != "root" or root_may_build:
        return wanted or login
    return sudo_user if sudo_user not in ("", "root") else NEW_USER


def describe_user(wanted, root_may_build):
    # type: (str, bool) -> Dict[str, Any]
    login = pwd.getpwuid(os.geteuid()).pw_name
    name = choose_user(wanted, login, os.environ.get("SUDO_USER", ""), root_may_build)
    try:
        home, exists = os.path.expanduser("~") if name == login else pwd.getpwnam(name).pw_dir, True
    except KeyError:
        home, exists = "/home/" + name, False
    return {"name": name, "home": home, "exists": exists, "is_login": name == login}


def describe_acl(module, user):
    # type: (Any, Dict[str, Any]) -> str
    """Tried where Ansible puts the files that it hands to another ordinary user."""
    if user["is_login"] or user["name"] == "root" or os.geteuid() == 0:
        return "unneeded"
    setfacl = module.get_bin_path("setfacl")
    if not setfacl:
        return "missing"
    with tempfile.NamedTemporaryFile(dir="/var/tmp" if os.access("/var/tmp", os.W_OK) else None) as probe:
        return "unsupported" if module.run_command([setfacl, "-m", "u:0:r", probe.name])[0] else "works"


def may_write(user, folder):
    # type: (Dict[str, Any], bytes) -> bool
    if user["is_login"]:
        return os.access(folder, os.W_OK | os.X_OK)
    return _mode_allows(user, os.stat(folder), stat.S_IWGRP, stat.S_IWOTH)


def may_read(user, path):
    # type: (Dict[str, Any], str) -> bool
    if user["is_login"]:
        return os.access(path, os.R_OK)
    return _mode_allows(user, os.stat(path), stat.S_IRGRP, stat.S_IROTH)


def _mode_allows(user, status, group_bit, others_bit):
    # type: (Dict[str, Any], os.stat_result, int, int) -> bool
    if user["exists"]:
        account = pwd.getpwnam(user["name"])
        groups = [account.pw_gid] + [group.gr_gid for group in grp.getgrall() if user["name"] in group.gr_mem]
        if account.pw_uid in (0, status.st_uid) or (status.st_gid in groups and status.st_mode & group_bit):
            return True
    return bool(status.st_mode & others_bit)
