"""The variables that say how a host builds, without deciding what."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from ...module_utils.engines.bazel.remote import check_url
from ...module_utils.files import read_text
from ...module_utils.governor.profile import Profile, loads
from ...module_utils.governor.task import read_memory_limit
from .. import values
from ..inventory.settings import store_folder
from ..recipes.recipe_schema import Recipe, Variables
from ..records import Data
from ..store.lock import Lock, packages_for
from ..store.store import entry_name
from ..tools.toolchain import Facts
from .draft import role_of
from .key import target_of, toolchain_of
from .model import Identity, Packages
from .steps import Builder


def memory_limit(recipe: Recipe, variable: Variables) -> tuple[str, int | None]:
    """The variable that gives it, and its value."""
    own = f"{role_of(recipe)}_memory_limit"
    name = own if variable(own) else "build_memory_limit"
    return name, read_memory_limit(variable(name), name)


def alone(recipe: Recipe, survey: Facts, variable: Variables) -> Builder:
    services = {}
    for option, name in (("remote_cache", "cache_url"), ("remote_executor", "executor_url")):
        own = variable(f"tensorflow_{name}") if recipe["engine"] == "bazel" else None
        if url := values.text(own or variable(f"build_{name}") or "", f"build_{name}"):
            check_url(option, url)
            services[option] = url
    return Builder(survey["folders"]["build_dir"]["path"], memory_limit(recipe, variable)[1], services)


def for_the_fleet(
    recipe: Recipe, identity: Identity, survey: Facts, variable: Variables, lock: Lock, goal: str
) -> Builder:
    mirror, mirror_key = mirror_of(identity, variable)
    has_mirror = goal != "mirror" and mirror and Path(mirror, "build.tar.gz").is_file()
    machine = survey.get("machine", "")
    profile = "{name}-{architecture}-{compiler}".format(**identity.parts) + f"-on-{machine}" * bool(machine)
    profile = re.sub(r"[^\w.-]", "-", profile)
    return replace(
        alone(recipe, survey, variable),
        pins=tuple(packages_for(lock, identity)),
        mirror=mirror if has_mirror else "",
        mirror_key=mirror_key if has_mirror else "",
        profile=str(store_folder(variable) / "profiles" / profile / "profile.json"),
        toolchain=toolchain_of(identity.parts),
        target=target_of(identity.parts),
        machine=machine,
        paths=tuple(listed_in("build_on_paths", variable)) if machine else (),
        unneeded=tuple(listed_in("build_on_without", variable)),
        store=str(store_folder(variable)),
        unbuilt=tuple(
            name for name, entry in recipe["needed"].items() if not (store_folder(variable) / entry).exists()
        ),
    )


def listed_in(name: str, variable: Variables) -> list[str]:
    return [part for word in values.words(variable(name) or [], name) for part in word.split(",") if part]


def known_profile(builder: Builder) -> Profile:
    return loads(read_text(builder.profile))


def mirror_of(identity: Identity, variable: Variables, is_to_be_made: bool = False) -> tuple[str, str]:
    """Where mirror.yml keeps this build's share, if build_mirror is a folder, and the key that it was made for."""
    given = values.text(variable("build_mirror") or "", "build_mirror")
    if not given or "://" in given:
        return "", ""
    groups = Path(given).expanduser().resolve() / "groups"
    shares = [(str(groups / entry_name(identity.name, key)), key) for key in (identity.key, identity.former_key)]
    return next((share for share in shares if Path(share[0]).is_dir() and not is_to_be_made), shares[0])


def apt_settings(variable: Variables) -> Packages:
    manage, usual = variable("packages_manage"), Packages()
    return Packages(
        manage=manage is None or values.flag(manage, "packages_manage"),
        lock_timeout=values.seconds(variable("packages_lock_timeout"), "packages_lock_timeout", usual.lock_timeout),
        mirror=values.text(variable("packages_mirror") or "", "packages_mirror"),
    )


def swap_options(survey: Facts, variable: Variables, memory_mb: int) -> Data:
    """For the module swap_area."""
    build_dir = survey["folders"]["build_dir"]["path"]
    path = values.text(variable("swap_path") or f"{build_dir}/swapfile", "swap_path")
    return {
        "path": path,
        "user": (variable("swap_user") or survey["user"]["name"]) if path.startswith(("~/", build_dir)) else "",
        "size": "" if variable("swap_size") is None else variable("swap_size"),
        "memory_needed": variable("swap_memory_needed") or memory_mb,
        "state": variable("swap_state") or "present",
        "overwrite": variable("swap_overwrite") or "",
    }
