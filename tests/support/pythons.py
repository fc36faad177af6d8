"""The shipped recipes as they stand with each Python, and what PyPI has for them."""

import re
import subprocess
import tempfile
from pathlib import Path

from ansible_collections.edgebuild.fleet.plugins.module_utils.versions import version_tuple
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.inputs import recipe_for_host
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.variants import fit_recipe
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.values import in_range

from .boards import BOARDS

PYTHONS = ["2.7", *(f"3.{minor}" for minor in range(5, 15))]


def fitted_by_python(name):
    """Empty for a recipe that asks no index for anything."""
    recipe, host = recipe_for_host(name, {}.get), BOARDS["server@ubuntu-18.04"]
    fitted = {
        python: fit_recipe(recipe, host.board, {"pythons": [{**host.survey["pythons"][0], "version": python}]})
        for python in PYTHONS
        if in_range(python, recipe["python_versions"])
    }
    return {python: one for python, one in fitted.items() if one["python_packages"] and not one["python_downloads"]}


def requirements_of(fitted):
    return ["pip", "setuptools", "wheel", *fitted["python_packages"], *fitted["python_requirements"]]


def resolve_for(architecture, python, requirements, constraints):
    """The newest releases with a wheel for the oldest system that has this Python, and the packages that have none."""
    glibc = "2_17" if version_tuple(python) <= (3, 8) else "2_31"
    argv = ["uv", "pip", "compile", "wanted.txt", "--constraints=constraints.txt", "--system-certs", "--no-config"]
    argv += [f"--python-version={python}", f"--python-platform={architecture}-manylinux_{glibc}", "--only-binary=:all:"]
    compiled = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "wanted.txt").write_text("\n".join(requirements))
        Path(folder, "constraints.txt").write_text("\n".join(constraints))
        while True:
            options = [f"--no-binary={name}" for name in compiled]
            done = subprocess.run([*argv, *options], cwd=folder, capture_output=True, text=True)
            if done.returncode == 0:
                return dict(re.findall(r"(?m)^([\w.-]+)==(\S+)", done.stdout)), compiled
            if not (more := set(re.findall(r"Wheels are required for `([\w.-]+)`", done.stderr)) - set(compiled)):
                raise RuntimeError(done.stderr)
            compiled += sorted(more)
