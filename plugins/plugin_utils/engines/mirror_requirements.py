"""Runs in a Python project on a board, and puts what pip will need to build and install it into the given folder."""

import importlib
import os
import pkgutil
import subprocess
import sys

import pip._vendor

if __name__ == "__main__":
    requirements = ["setuptools", "wheel"]
    if os.path.exists("pyproject.toml"):
        # pip brings a parser along, whose name has changed over the years.
        name = max(one[1] for one in pkgutil.iter_modules(pip._vendor.__path__) if one[1] in ("toml", "tomli"))
        with open("pyproject.toml", "rb") as stream:
            project = importlib.import_module("pip._vendor." + name).loads(stream.read().decode("utf-8"))
        requirements += project.get("build-system", {}).get("requires", [])
    subprocess.check_call([sys.executable, "-m", "pip", "wheel", "--wheel-dir", sys.argv[1]] + requirements)
    subprocess.check_call([sys.executable, "-m", "pip", "download", "--prefer-binary", "--dest", sys.argv[1], "."])
