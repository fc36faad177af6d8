"""Ansible hands a file from one ordinary user to another with setfacl, which stock images lack. Pure."""

from __future__ import annotations

from ...module_utils.errors import FleetError
from .. import values
from ..recipes.recipe_schema import Variables
from ..tools.toolchain import Facts


def sharing_packages(board: Facts, survey: Facts, variable: Variables) -> list[str]:
    """What a host needs before anything is done as build_user. Raises where no package can provide it."""
    state, user = survey.get("acl", "unneeded"), survey["user"]["name"]
    manage = variable("packages_manage")
    installs = board["package_manager"] == "apt" and (manage is None or values.flag(manage, "packages_manage"))
    otherwise = f"log in as {user} and leave build_user unset."
    if state == "unsupported":
        raise FleetError(
            f"Ansible cannot hand files to {user}: the file system of /var/tmp has no access control lists.",
            f"Set ansible_common_remote_group to a group of both users, or {otherwise}",
        )
    if state == "missing" and not installs:
        raise FleetError(
            f"Ansible cannot hand files to {user} without setfacl.", f"Install the package acl, or {otherwise}"
        )
    return ["acl"] if installs and state != "unneeded" else []
