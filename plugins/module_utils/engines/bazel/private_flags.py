"""Gives Bazel the flags that hold a secret through a private file, since anybody may read a command line."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
import re

from ...files import write_atomically

MYPY = False
if MYPY:
    from typing import Iterable, List, Tuple  # noqa: F401

    from ...credentials import Secrets  # noqa: F401

# Before it, --bazelrc took the place of the workspace's or the user's file.
_ADDS_TO_THE_USUAL_FILES = (0, 18)
_NO_USUAL_FILES = ["--nosystem_rc", "--noworkspace_rc", "--nohome_rc"]


class PrivateFlags:
    """They become a --config, which Bazel expands where it stands. So the order of flags, and each action, stays."""

    def __init__(self, path, secrets):
        # type: (str, Secrets) -> None
        self._path, self._secrets = path, secrets

    def command(self, version, workspace, startup_flags, groups):
        # type: (Tuple[int, ...], str, List[str], List[List[str]]) -> Tuple[List[str], List[str]]
        """The startup flags and the build's flags. A group is hidden whole, since a flag may be two words."""
        flags, configs = [], []
        for number, group in enumerate(groups):
            # Such a file has no way to write a line break or an empty word.
            if any(map(self._secrets.are_in, group)) and all(word and "\n" not in word for word in group):
                flags.append("--config=edgebuild_%d" % number)
                configs.append("build:edgebuild_%d %s" % (number, _words(_with_joined_configs(group))))
            else:
                flags += group
        if not configs:
            return startup_flags, flags
        kept, files = _without_files(startup_flags)
        if version < _ADDS_TO_THE_USUAL_FILES and not files:
            usual = os.path.join(workspace, ".bazelrc"), os.path.expanduser("~/.bazelrc")
            files = [path for path in usual if os.path.exists(path)][:1]
        imports = ["import " + _words([os.path.join(workspace, path)]) for path in files]
        write_atomically(self._path, "".join(line + "\n" for line in imports + configs), 0o600)
        return kept + ["--bazelrc=" + self._path], flags


def _without_files(startup_flags):
    # type: (List[str]) -> Tuple[List[str], List[str]]
    """The other flags, and the files that --bazelrc names. Before Bazel 4, there can be only one."""
    kept, files, words = [], [], iter(startup_flags)
    for word in words:
        name, dummy, value = word.partition("=")
        if name == "--bazelrc":
            files.append(value or next(words, ""))
        else:
            kept += _NO_USUAL_FILES if word == "--ignore_all_rc_files" else [word]
    return kept, [] if "--ignore_all_rc_files" in startup_flags else files


def _with_joined_configs(flags):
    # type: (List[str]) -> List[str]
    """Inside a config, Bazel takes another only as one word."""
    words = iter(flags)
    return ["--config=" + next(words, "") if word == "--config" else word for word in words]


def _words(words):
    # type: (Iterable[str]) -> str
    return " ".join('"%s"' % re.sub(r'(["\\])', r"\\\1", word) for word in words)
