"""Installs a toolkit for compiling only: files in one new folder, and no package, script or link. Needs root."""

from __future__ import absolute_import, division, print_function

import os
import re
import shutil
from contextlib import contextmanager

from .. import programs
from ..board.system import elf_architecture, is_32_bit
from ..board.toolkits import toolkit_version
from ..board.tree import Tree
from ..errors import FleetError
from ..files import make_dirs
from ..guard.locks import locked
from ..versions import version_tuple
from .choice import destination
from .record import RUN_DIR

MYPY = False
if MYPY:
    from typing import Iterator, List, Optional  # noqa: F401

# On the destination's file system, so that the toolkit appears whole or not at all.
_STAGING = "/usr/local/.edgebuild-unpacking-cuda"
# Packages of a local repository that a compiler never reads. Their size matters on a board.
_NOT_FOR_COMPILING = re.compile(
    r"samples|documentation|demo|nsight|nvvp|visual|gdb|compat|drivers|^(lib)?nvidia-|^xserver"
)
_FAILED = "Unpacking failed"
_REMEDY = "cuda_toolkit_source must be a tar archive or a .deb of the toolkit in cuda_version, for this host."


def install(archive, version, architecture):
    # type: (str, str, Optional[str]) -> None
    with unpacked([archive], _REMEDY) as files:
        folder = _fitting_toolkit(Tree(files), version, architecture)
        _link_target_folders(files + folder, architecture)
        _publish(files + folder.rstrip("/"), destination(toolkit_version(Tree(files), folder) or version))


@contextmanager
def unpacked(archives, remedy):
    # type: (List[str], str) -> Iterator[str]
    """A folder with the archives' files, which is gone afterwards. `remedy` is for one that cannot be read."""
    os.umask(0o022)
    make_dirs(RUN_DIR)
    with locked(RUN_DIR + "/unpacking"):
        shutil.rmtree(_STAGING, ignore_errors=True)
        try:
            os.mkdir(_STAGING, 0o700)
            files = os.path.join(_STAGING, "files")
            os.mkdir(files)
            for archive in archives:
                _extract(archive, files, remedy)
            yield files
        except FleetError as error:
            raise FleetError(error.cause, "Free some space in /usr/local.") if "No space left" in error.cause else error
        except EnvironmentError as error:
            raise FleetError("The toolkit could not be installed: %s." % error, "Check the space in /usr/local.")
        finally:
            shutil.rmtree(_STAGING, ignore_errors=True)


def library_folder(architecture):
    # type: (Optional[str]) -> str
    return "lib" if is_32_bit(architecture) else "lib64"


def _extract(archive, folder, remedy):
    # type: (str, str, str) -> None
    with open(archive, "rb") as stream:
        is_deb = stream.read(8) == b"!<arch>\n"
    if not is_deb:
        programs.run(["tar", "--extract", "--no-same-owner", "--file", archive, "--directory", folder], _FAILED, remedy)
        return
    programs.run(["dpkg-deb", "--extract", archive, folder], _FAILED, remedy)
    tree = Tree(folder)
    for package in sorted({tree.resolve(path) or path for path in tree.glob("/var/*/*.deb")}):
        if not _NOT_FOR_COMPILING.search(os.path.basename(package)):
            programs.run(["dpkg-deb", "--extract", folder + package, folder], _FAILED, remedy)
        os.unlink(folder + package)


def _fitting_toolkit(tree, version, architecture):
    # type: (Tree, str, Optional[str]) -> str
    compilers = tree.glob(*["/*" * depth + "/bin/nvcc" for depth in range(4)])
    folders = [tree.resolve(nvcc[: -len("/bin/nvcc")] or "/") or "/" for nvcc in compilers]
    if not folders:
        raise FleetError("The archive holds no bin/nvcc.", _REMEDY)
    wanted = version_tuple(version)[:2]
    versions = [toolkit_version(tree, folder) or "" for folder in folders]
    fitting = [folder for folder, found in zip(folders, versions) if version_tuple(found)[: len(wanted)] == wanted]
    if not fitting:
        raise FleetError(
            "The archive holds CUDA %s, not %s." % (versions[0] or "of no known version", version), _REMEDY
        )
    built_for = elf_architecture(tree, fitting[0] + "/bin/nvcc")
    if built_for and architecture and built_for != architecture:
        raise FleetError("The archive's nvcc is for %s, and this host is %s." % (built_for, architecture), _REMEDY)
    return fitting[0]


def _link_target_folders(folder, architecture):
    # type: (str, Optional[str]) -> None
    """Builds look for include and lib64 at the top. No package script runs here that could link them."""
    targets = Tree(folder).glob("/targets/*")
    for name, inside in (("include", "/include"), (library_folder(architecture), "/lib")):
        if len(targets) == 1 and not os.path.lexists(os.path.join(folder, name)):
            os.symlink(targets[0].lstrip("/") + inside, os.path.join(folder, name))


def _publish(folder, path):
    # type: (str, str) -> None
    if os.path.lexists(path) and (os.path.islink(path) or not os.path.isdir(path) or os.listdir(path)):
        raise FleetError("%s exists, but is not that toolkit." % path, "Move it away and run again.")
    for argv in (["chown", "-hR", "0:0", folder], ["chmod", "-R", "a+rX,go-w,ug-s", folder], ["sync"]):
        programs.run(argv, _FAILED, _REMEDY)
    os.rename(folder, path)
