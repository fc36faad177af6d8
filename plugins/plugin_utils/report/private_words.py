"""What a run has learnt that must not be in a bug report, and what stands for each there."""

from __future__ import annotations

import getpass
import os
import socket
from pathlib import Path
from urllib.parse import urlsplit

from ...module_utils.credentials import MASK, url_secrets
from ..recipes.recipe_schema import Variables
from ..records import Data

_VARIABLES = {
    "ADDRESS": ("ansible_host", "ansible_ssh_host", "build_cache_address"),
    "USER": ("ansible_user", "ansible_ssh_user", "build_user", "artifacts_user"),
    MASK: ("ansible_password", "ansible_ssh_pass", "ansible_become_password", "ansible_become_pass"),
    "INVENTORY": ("inventory_dir",),
}
_URLS = ("build_proxy", "build_cache_url", "build_executor_url", "build_mirror")
# These name nobody, and the messages use them as words.
_EVERYBODYS = ("root", "localhost", "edgebuild", "/", "")


def of_the_controller() -> dict[str, str]:
    return _telling({getpass.getuser(): "USER", socket.gethostname(): "HOST", str(Path.home()): "~", os.getcwd(): "."})


def of_a_survey(survey: Data) -> dict[str, str]:
    found = {survey["hostname"]: "HOST"}
    for one in (survey, *survey["of_roles"].values()):
        found.update({one["user"]["name"]: "USER", one["user"]["home"]: "~"})
        found.update({place["path"]: name.upper() for name, place in one["folders"].items() if name != "temporary"})
    return _telling(found)


def of_variables(variable: Variables) -> dict[str, str]:
    found = {str(variable(name) or ""): stand_in for stand_in, names in _VARIABLES.items() for name in names}
    for url in (str(variable(name) or "") for name in _URLS):
        found.update({urlsplit(url).hostname or "": "HOST", **dict.fromkeys(url_secrets(url), MASK)})
    return _telling(found)


def _telling(words: dict[str, str]) -> dict[str, str]:
    return {word: stand_in for word, stand_in in words.items() if word not in _EVERYBODYS}
