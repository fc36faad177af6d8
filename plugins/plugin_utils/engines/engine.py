"""What the planner asks of a build tool. Its other half, on the board, runs the steps that this one names."""

from __future__ import annotations

from pathlib import Path
from typing import ClassVar

from ...module_utils.governor.profile import Profile
from ..planning import steps
from ..planning.model import Step
from ..planning.steps import Site, Tools
from ..recipes.recipe_schema import Recipe, Variables
from ..records import Data
from ..tools.toolchain import Facts


class Engine:
    # For the keys that a recipe leaves unset, and those that it must set.
    defaults: ClassVar[Data] = {}
    required: ClassVar[tuple[str, ...]] = ()
    # For a recipe that does not give its own.
    disk_mb, memory_mb = 0, 0
    # What such a tool adds to the source tree cannot be told from what people add.
    writes_into_the_tree = False
    # Such a tool gets a fresh tree for each key, unless only what follows the compile differs.
    builds_in_the_tree = False
    # The step which, unless it has finished, leaves that tree unfit to go on in.
    spoilt_by = ""

    def check(self, recipe: Recipe, board: Facts, variable: Variables) -> None:
        """Raises where no such board could have the tool."""

    def tools(self, recipe: Recipe, board: Facts, survey: Facts, variable: Variables) -> Tools:
        """How a builder gets the tool. Raises where it cannot."""
        raise NotImplementedError

    def commands(self, recipe: Recipe, site: Site) -> dict[str, str]:
        """Scripts for the front of PATH, by name."""
        return {}

    def folders(self) -> list[str]:
        """Those that it needs in the recipe's work folder."""
        return []

    def root(self, site: Site) -> str:
        """Where the patterns of the artifacts start, and where packaging runs."""
        return site.source

    def environment(self, recipe: Recipe, site: Site) -> dict[str, str]:
        """Variables for every step, before the recipe's own."""
        return {}

    def before_configure(self, recipe: Recipe, site: Site) -> list[Step]:
        return []

    def configure_steps(self, recipe: Recipe, site: Site, environment: dict[str, str] | None, tree: str) -> list[Step]:
        """There is no `environment` where the recipe turns configure off. `tree` is the id of the source tree."""
        raise NotImplementedError

    def answers(self, recipe: Recipe, board: Facts, site: Site) -> dict[str, str]:
        """Variables for ./configure, before the recipe's own."""
        return {}

    def fetch_steps(self, recipe: Recipe, site: Site, always: bool) -> list[Step]:
        """For a tool that downloads, where a fix-up or a mirror needs that done apart from the compile."""
        return []

    def compiler_flags(self, site: Site) -> dict[str, list[str]]:
        """Those that the recipe gives to every compile of `c` or `c++`, and to every `link`."""
        names = {"c": "CFLAGS", "c++": "CXXFLAGS", "link": "LDFLAGS"}
        given = {**site.environment, **dict(flag.split("=", 1) for flag in site.flags if "=" in flag)}
        return {use: given.get(name, "").split() for use, name in names.items()}

    def graph(self, recipe: Recipe, site: Site) -> Data | None:
        """For the rehearsal, the `tool` that can tell the build's actions beforehand, and its options."""
        return None

    def fetched_fixups(self, recipe: Recipe, site: Site) -> dict[str, list[Data]]:
        """Those outside the source, by their folders."""
        return {}

    def own_memory_mb(self, budget_mb: float, profile: Profile) -> float:
        """What the tool and the governor take of a build's memory."""
        return 60

    def compile_steps(self, recipe: Recipe, site: Site) -> list[Step]:
        """The last is named `compile`. Those whose names start with `share` run only when hosts build together."""
        raise NotImplementedError

    def install_steps(self, recipe: Recipe, site: Site) -> list[Step]:
        """Those in which the project installs itself into a folder of the build's."""
        return []

    def mirror_steps(self, site: Site, key: str, packages: tuple[str, ...]) -> list[Step]:
        script = Path(__file__).with_name("pack_mirror.sh").read_text(encoding="utf-8")
        argv = ["bash", "-c", script, "pack_mirror.sh", site.name, key, *packages]
        claim = steps.place("outgoing", "mirror", claims=[f"{site.work}/outgoing"])
        return [claim, steps.command("pack", "mirror", argv, site.work, {})]
