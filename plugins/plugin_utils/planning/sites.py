"""The folders, variables and flags with which a recipe's steps run on a builder. Pure."""

from __future__ import annotations

from dataclasses import replace

from ...module_utils.cuda.record import LINK
from ..engines.registry import engine_of
from ..recipes.recipe_schema import Recipe
from ..recipes.variants import compiler_for
from ..tools.toolchain import Facts
from .steps import SYSTEM_PATH, Builder, Site, Tools


def makes_virtualenv(recipe: Recipe) -> bool:
    return bool(recipe["virtualenv"] and (recipe["python_packages"] or recipe["engine"] == "pip"))


def site_for(recipe: Recipe, board: Facts, python: Facts | None, builder: Builder, tools: Tools) -> Site:
    work, compiler = f"{builder.build_dir}/work/{recipe['name']}", compiler_for(recipe, board)
    virtualenv, version = f"{work}/venv" if makes_virtualenv(recipe) else "", python["version"] if python else ""
    # The same in every login, since PATH is part of every action's key.
    path = ":".join([f"{work}/bin", *([f"{virtualenv}/bin"] if virtualenv else []), *tools.path, SYSTEM_PATH])
    interpreter = f"{virtualenv}/bin/python" if virtualenv else python["path"] if python else ""
    capabilities = (recipe["compute_capability"] or board["compute_capability"] or "").replace(",", ";")
    words = {
        "source": f"{work}/source",
        "needs": f"{work}/needs",
        "python": interpreter,
        "python_version": version,
        "compute_capability": capabilities,
        "cuda_architectures": capabilities.replace(".", ""),
        "cudnn_path": recipe["cudnn_path"] or board["cudnn_path"] or LINK,
    }
    environment = {"PATH": path, **({"CC": compiler} if compiler else {}), **tools.environment}
    site = Site(recipe["name"], builder, tools, virtualenv, interpreter, environment, [], recipe["subfolder"], words)
    given = dict(zip(recipe["environment"], site.filled(recipe["environment"].values()), strict=True))
    environment = {**environment, **engine_of(recipe).environment(recipe, site)}
    if "LDFLAGS" in given and "LDFLAGS" in environment:
        given["LDFLAGS"] += " " + environment["LDFLAGS"]
    flags = recipe["flags"] + (recipe["cuda_flags"] if recipe["cuda"] else []) + recipe["extra_flags"]
    return replace(site, environment={**environment, **given}, flags=site.filled(flags))
