"""Reads each shipped Bazel recipe's commands off its jobs. As a program, it writes the snapshot anew."""

import tempfile
from pathlib import Path

from .boards import BOARDS, bazel_recipes, bring_tk1_files, draft_for, recipe_for
from .snapshot_text import render, short_digest

FILE = Path(__file__).parents[1] / "snapshots/commands.txt"


def present():
    with tempfile.TemporaryDirectory() as folder:
        brought = bring_tk1_files(Path(folder))
        return render({name: {board: _commands(board, name, brought) for board in BOARDS} for name in bazel_recipes()})


def _commands(board, name, variables):
    draft = draft_for(board, name, **variables)
    if draft.problems:
        return " ".join(one.cause for one in draft.problems).replace(f"{name} cannot work on this board. ", "")
    (build,), (place,) = draft.builds, draft.workplaces.values()
    steps, install = {step["name"]: step for step in build.job.steps}, build.install
    sources = {file.name: file.source for file in build.job.files}
    compiling, configure, exports = steps["compile"], steps.get("configure"), steps.get("exports")
    smoke_test = Path(recipe_for(board, name, **variables)["smoke_test"]).stem
    return {
        "needs": f"{draft.memory_mb} MB of memory, {place.disk_mb} MB of disk",
        "system packages": sorted(draft.packages),
        "Bazel": "{version} {method}".format(**steps["bazel"]),
        "source": _source(steps["source"], sources),
        "unpack": steps["source"]["members"],
        "fix-ups": _fixups(steps["source"]) + _fixups(steps["fetch"]),
        "speech source": "speech" in steps and _source(steps["speech"], sources),
        "speech fix-ups": "speech" in steps and _fixups(steps["speech"]),
        "bin": build.job.work["commands"],
        "virtualenv": _packages(steps.get("virtualenv")),
        **_pip(steps),
        "wheels before the compile": _packages(steps.get("gather")),
        "configure": configure and _beyond(configure["environment"], compiling["environment"]),
        "configure creates": configure and configure["creates"],
        "environment": compiling["environment"],
        "startup flags": compiling["startup_flags"],
        "flags": compiling["flags"],
        "targets": compiling["targets"],
        "exports": exports and [exports["library"], *exports["symbols"]],
        **{step: _command(steps.get(step), compiling) for step in ("client", "bindings", "decoder")},
        "packaging": _command(steps.get("package"), compiling),
        "wheels of the result": _packages(steps.get("wheels")),
        "artifacts": [
            "{files}:{into}".format(**one) for key in ("artifacts", "if_present") for one in steps["seal"][key]
        ],
        "install": list(filter(None, [install.python, *draft.install_packages])),
        "smoke test": [smoke_test, *map("=".join, install.environment.items())],
    }


def _source(step, sources):
    source = sources[step["files"][0]]
    return f"{source.get('git') or source['name']} {source.get('commit') or source['sha256']}"


def _fixups(step):
    names = [f"@{one['repository']}:{one['name']}" if "repository" in one else one["name"] for one in step["fixups"]]
    return list(dict.fromkeys(names))


def _packages(step):
    return step and [step["argv"][0], *step["environment"]["EDGEBUILD_PACKAGES"].splitlines()]


def _pip(steps):
    """A variable shows once, so every run of pip must have the same."""
    environments = [steps[name]["environment"] for name in ("virtualenv", "gather", "wheels") if name in steps]
    of_one_run = [f"EDGEBUILD_{name}" for name in ("PACKAGES", "OFFLINE", "WHEELHOUSE", "GATHERED")]
    variables, *others = [{key: one[key] for key in one if key not in of_one_run} for one in environments] or [{}]
    assert all(other == variables for other in others)
    if pins := variables.get("EDGEBUILD_PINS"):
        variables["EDGEBUILD_PINS"] = f"{len(pins.split())}-pins-{short_digest(pins)}"
    placing = steps.get("pip-files", {"texts": {}, "files": []})
    constraints = "".join(placing["texts"].values()).splitlines()
    return {"pip variables": variables, "pip constraints": constraints, "pip files": placing["files"]}


def _command(step, compiling):
    if not step:
        return None
    variables = map("=".join, _beyond(step["environment"], compiling["environment"]).items())
    if step["kind"] == "bazel_build":
        return [*variables, "bazel", *step["flags"], *step["targets"]]
    return [step["chdir"], *variables, *step["argv"], "->", *step["creates"]]


def _beyond(ours, usual):
    return {name: ours.get(name, "(unset)") for name in sorted({*ours, *usual}) if ours.get(name) != usual.get(name)}


if __name__ == "__main__":
    FILE.write_text(present(), encoding="utf-8")
