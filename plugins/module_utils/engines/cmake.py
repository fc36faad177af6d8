"""The step that configures a CMake project, in a build folder that has known no other source or settings."""

from __future__ import absolute_import, division, print_function

import os
import re

from .. import programs
from ..errors import FleetError
from ..files import expand, make_dirs, read_lines
from ..governor.task import digest_of
from ..jobs import commands, source, staging
from ..ledger import watched

MYPY = False
if MYPY:
    from typing import List  # noqa: F401

    from ..jobs.job import Job, Step  # noqa: F401

_FOUNDATION = "build-folder"
# With these, CMake would keep what it read from a file that has changed, and print no proof of CUDA.
_ANSWERS = ("CMakeCache.txt", "CMakeFiles/[0-9]*.[0-9]*.[0-9]*")
_USES_CUDA = re.compile(r"CUDA_COMPILER__|nvcc|(lib|-l)cud(a|art)|/cuda[-\d.]*/\S*include")


def configure(job, step):
    # type: (Job, Step) -> bool
    if not _renew_folder(job, step) and commands.is_done(job, step):
        return False
    job.begin(step["name"])
    build, fetched = step["chdir"], expand(step["mirrored"], "*-src") if step["mirrored"] else []
    folders = ["-DFETCHCONTENT_SOURCE_DIR_%s=%s" % (os.path.basename(path)[:-4].upper(), path) for path in fetched]
    said = commands.run_anew(job, dict(step, argv=step["argv"] + folders, clears=_ANSWERS))
    _mention_unused(job, step["own_flags"], said)
    _check_graph(os.path.join(build, "build.ninja"), step)
    job.finish(step["name"], commands.made_from(job, step))
    return True


def _renew_folder(job, step):
    # type: (Job, Step) -> bool
    """Many a project's rules miss an input, and Ninja would also keep the files that are no longer made."""
    environment, tree = step["environment"], job.record.versions(["source"])
    compiler = programs.attempt([environment.get("CC", "cc"), "--version"], variables=environment).output
    foundation = digest_of([step["foundation"], step["argv"], step["inputs"], compiler, tree])
    is_new = job.record.made_from(_FOUNDATION) != foundation
    ledger, name = source.ledger_for(step["chdir"])
    if is_new:
        source.clear(job, ledger, name)
        ledger.enter(name, watched())
        job.finish(_FOUNDATION, foundation)
    make_dirs(step["chdir"], 0o700 if step["is_private"] else 0o755)
    return is_new


def _mention_unused(job, names, said):
    # type: (Job, List[str], str) -> None
    listed = said.partition("Manually-specified variables were not used by the project:")[2].split()
    unused = [name for name in names if name in listed]
    if unused:
        job.warn("The project has no use for %s. Check the spelling." % ", ".join("-D" + name for name in unused))


def _check_graph(path, step):
    # type: (str, Step) -> None
    if step["must_install"] and not any(line.startswith("build install:") for line in read_lines(path)):
        raise FleetError(staging.INSTALLS_NOTHING, staging.NAME_THE_FILES % "a line like install(TARGETS my-app)")
    if step["must_use_cuda"] and not any(_USES_CUDA.search(line) for line in read_lines(path)):
        raise commands.without_cuda("nothing in it would be compiled or linked with CUDA")
