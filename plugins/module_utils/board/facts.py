"""All that the plan needs to know about a host."""

from __future__ import absolute_import, division, print_function

import os

from ..errors import FleetError
from . import identity, resources, system, toolkits
from .dpkg import Packages
from .tree import Tree

MYPY = False
if MYPY:
    from typing import Any, Dict, Sequence  # noqa: F401


def open_tree(module, root="/"):
    # type: (Any, str) -> Tree
    """Programs run only when the root is this host's own: they would describe this host, not the tree."""
    if not os.path.isdir(root):
        raise FleetError("root: %s is not a folder." % root, "Name the folder that holds the host's proc, sys and etc.")
    if os.path.realpath(root) != "/":
        return Tree(root)

    # nvidia-smi can hang on a broken driver.
    limit = ["timeout", "20"] if module.get_bin_path("timeout") else []

    def run(argv):
        # type: (Sequence[str]) -> str
        program = argv[0] if os.path.isabs(argv[0]) else module.get_bin_path(argv[0])
        if not program or not os.access(program, os.X_OK):
            return ""
        status, output, dummy = module.run_command(limit + [program] + list(argv[1:]), expand_user_and_vars=False)
        return output if status == 0 else ""

    return Tree("/", run)


def gather(tree):
    # type: (Tree) -> Dict[str, Any]
    packages = Packages(tree)
    board = toolkits.cuda(tree, packages)
    l4t = identity.l4t(tree, packages)
    board.update(
        resources.swap(tree),
        model=identity.model(tree),
        compute_capability=identity.compute_capability(tree),
        l4t=l4t,
        jetpack=identity.jetpack(l4t, board["cudnn"], packages),
        cores=resources.cores(tree),
        memory_mb=resources.memory_mb(tree),
        architecture=system.architecture(tree, packages),
        kernel_architecture=system.kernel_architecture(tree),
        cpu=system.cpu(tree),
        glibc=system.glibc(tree, packages),
        distribution=system.distribution(tree),
        package_manager=system.package_manager(tree),
        gcc=system.default_gcc(tree, packages),
        compilers=system.compilers(tree, packages),
    )
    return board
