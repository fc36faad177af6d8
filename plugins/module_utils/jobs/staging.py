"""The step in which a project installs itself into a folder of ours, which then holds bin, lib and the like."""

from __future__ import absolute_import, division, print_function

import os
import re

from .. import programs
from ..artifacts.matching import is_real_folder
from ..errors import FleetError
from ..files import expand, make_dirs, read_text, remove_tree, write_atomically
from ..paths import is_within
from . import commands

MYPY = False
if MYPY:
    from typing import List  # noqa: F401

    from .job import Job, Step  # noqa: F401

_OF_A_PREFIX = ("bin", "sbin", "lib", "lib64", "libexec", "include", "share", "etc", "man")
INSTALLS_NOTHING = "The project installs nothing, so it is not known what the result is."
NAME_THE_FILES = "Give it %s, or list the files in the recipe's `artifacts`, as in [{files: my-app, into: bin}]."


def install(job, step):
    # type: (Job, Step) -> bool
    dest = os.path.join(step["chdir"], step["into"])
    if commands.is_done(job, step) and os.path.isdir(dest):
        return False
    job.begin(step["name"])
    stage = dest + "-new"
    for folder in (dest, stage):
        remove_tree(folder)
    make_dirs(stage)
    environment = dict(step["environment"], **({} if step["ways"] else {"DESTDIR": stage}))
    argv = step["argv"] + (_way_into(stage, step) if step["ways"] else [])
    job.run_command(job.with_proxy(dict(step, argv=argv, environment=environment)))
    if not any(level[2] for level in os.walk(stage)):
        raise FleetError(INSTALLS_NOTHING, NAME_THE_FILES % "something to install")
    _make_movable(stage, dest)
    job.finish(step["name"], commands.made_from(job, step))
    return True


def _way_into(stage, step):
    # type: (str, Step) -> List[str]
    """A Makefile that heeds none of the variables would install into the host itself, so a dry run comes first."""
    for names in step["ways"]:
        assignments = ["%s=%s" % (name, stage) for name in names]
        said = programs.attempt(step["argv"] + assignments + ["--dry-run"], step["chdir"], step["environment"]).output
        if stage in said:
            return assignments
    raise FleetError(
        "`make install` heeds neither DESTDIR nor PREFIX, so it was not run.",
        NAME_THE_FILES % "$(DESTDIR) before each path that it writes to",
    )


def _make_movable(stage, dest):
    # type: (str, str) -> None
    prefix = _prefix_in(stage)
    inside = prefix[len(stage) :]
    for folder, folders, files in os.walk(prefix):
        for path in filter(os.path.islink, [os.path.join(folder, name) for name in folders + files]):
            text = os.readlink(path)
            target = text if is_within(text, stage) else stage + text
            if os.path.isabs(text) and is_within(target, prefix) and os.path.lexists(target):
                os.unlink(path)
                os.symlink(os.path.relpath(target, folder), path)
    for path in expand(prefix, "*/pkgconfig/*.pc"):
        named = re.compile(
            r"(?<=[= IL])(%s)(?=/|$)" % "|".join(re.escape(one) for one in (prefix, inside) if one), re.M
        )
        if not os.path.islink(path):
            write_atomically(path, named.sub("${pcfiledir}/../..", read_text(path) or ""))
    os.rename(prefix, dest)
    # What was installed outside the prefix, such as into /etc, keeps its path.
    for folder, folders, files in os.walk(stage):
        for path in [os.path.join(folder, name) for name in files + folders]:
            if not is_real_folder(path):
                make_dirs(dest + folder[len(stage) :])
                os.rename(path, dest + path[len(stage) :])
    remove_tree(stage)


def _prefix_in(stage):
    # type: (str) -> str
    for usual in (stage + "/usr/local", stage + "/usr"):
        if os.path.isdir(usual):
            return usual
    names = os.listdir(stage)
    is_on_the_way = len(names) == 1 and names[0] not in _OF_A_PREFIX and os.path.isdir(os.path.join(stage, names[0]))
    return _prefix_in(os.path.join(stage, names[0])) if is_on_the_way else stage
