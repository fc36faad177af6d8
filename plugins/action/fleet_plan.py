"""Sorts the hosts into groups, and says what that leaves of each host's plan."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from ..module_utils.errors import FleetError
from ..module_utils.files import read_text
from ..plugin_utils.fleet_action import WholeFleetAction
from ..plugin_utils.planning import duties, rollout
from ..plugin_utils.store.former_entries import find_entry
from ..plugin_utils.store.store import entry_name
from ..plugin_utils.values import did_you_mean


class ActionModule(WholeFleetAction):
    ARGUMENT_SPEC = {"goal": {"type": "str", "default": "build", "choices": ["build", "install", "mirror"]}}

    def perform(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        cache_host, known = self.variable("build_cache_host"), task_vars["groups"]["all"]
        if cache_host and cache_host not in known:
            raise FleetError(f"build_cache_host: the inventory has no '{cache_host}'.", did_you_mean(cache_host, known))
        if cache_host and arguments["goal"] == "build":
            _check_cache_password(self.settings.store / "cache-password")
        plans = self.of_hosts("preflight_plan", self.active_hosts)
        groups = duties.fit_groups(plans)
        held = duties.Holdings() if arguments["goal"] == "mirror" else self.holdings(groups, verify=True)
        sizes = [len(group.members) for group in groups]
        return {
            "changed": False,
            "verdicts": duties.verdicts(groups, plans, held, self.settings, arguments["goal"]),
            "overview": duties.overview(groups, held, self.settings),
            "builds": any(group.name not in held.manifests for group in groups),
            "groups": {
                host: [entry_name(build["name"], build["key"]) for build in plan["builds"]]
                for host, plan in plans.items()
            },
            "entries": {group.name: str(find_entry(self.settings.store, group.name)) for group in groups},
            "store": str(self.settings.store),
            "positions": list(range(max((len(plan["builds"]) for plan in plans.values()), default=0))),
            "waves": max((rollout.most_waves(size, self.settings.batch_size) for size in sizes), default=0),
        }


def _check_cache_password(path: Path) -> None:
    """It goes into a URL as it is."""
    if path.exists() and not re.fullmatch(r"[A-Za-z0-9_.~-]{8,}\s*", read_text(str(path)) or ""):
        raise FleetError(
            f"{path} is damaged: it does not hold the cache's password.",
            "Delete it. The next build makes a new one and gives it to the cache, which keeps its contents.",
        )
