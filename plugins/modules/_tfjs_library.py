#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Replaces the libtensorflow of a tfjs-node install, or puts the original back.

The state `fitting` changes nothing, and fails unless the install takes one of the `versions`.
"""

from __future__ import absolute_import, division, print_function

import os

from ansible.module_utils.basic import AnsibleModule

from ..module_utils import programs
from ..module_utils.errors import FleetError, exit_with
from ..module_utils.install import tfjs

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401

_MULTIPLY = """
const tf = require(process.cwd()), values = [1, 2, 3, 4, 5, 6];
const product = tf.tensor2d(values, [2, 3]).matMul(tf.tensor2d(values, [3, 2])).dataSync();
console.log(tf.getBackend(), product.join());
"""


def converge(module):
    # type: (Any) -> Dict[str, Any]
    install, state = tfjs.Install(module.params["path"]), module.params["state"]
    if state == "fitting":
        install.require(module.params["versions"])
        return {"changed": False, "summary": "%s takes libtensorflow %s." % (install.folder, install.version)}
    try:
        return replace(module, install) if state == "replaced" else restore(module, install)
    except EnvironmentError as error:
        raise FleetError(
            "Cannot change %s: %s." % (install.folder, error), "Set tfjs_node_user to its owner, and check the space."
        )


def replace(module, install):
    # type: (Any, tfjs.Install) -> Dict[str, Any]
    prefix = module.params["prefix"]
    record = tfjs.record_of(prefix)
    install.require([record["version"]])
    node = module.params["node"] or module.get_bin_path("node") or module.get_bin_path("nodejs")
    summary = "%s has libtensorflow %s from %s." % (install.folder, record["version"], prefix)
    if not install.has_addon():
        node, summary = None, summary + " It is untested: run `npm rebuild --build-from-source` for the addon."
    elif not node:
        summary += " It is untested, since node is not on the PATH: set tfjs_node_executable."
    changed = install.record(module.warn) != record
    if changed and not module.check_mode:
        install.replace(prefix, record, lambda: multiply(module, node, install.folder) if node else None)
    return {"changed": changed, "summary": summary}


def restore(module, install):
    # type: (Any, tfjs.Install) -> Dict[str, Any]
    changed = install.can_restore()
    if changed and not module.check_mode:
        install.restore()
    return {"changed": changed, "summary": "%s is as npm installed it." % install.folder}


def multiply(module, node, folder):
    # type: (Any, str, str) -> None
    if not os.access(node, os.X_OK):
        raise FleetError("%s is not a program." % node, "Correct tfjs_node_executable.")
    # The CUDA libraries that the build's own smoke test ran with.
    links = os.path.join(module.params["prefix"], "cuda")
    environment = {"LD_LIBRARY_PATH": links} if os.path.isdir(links) else {}
    status, output, errors = programs.attempt([node, "-e", _MULTIPLY], folder, environment)
    if status or "tensorflow 22,28,49,64" not in output:
        raise FleetError(
            "tfjs-node does not multiply with the new library: %s" % (errors + output).strip()[-1500:],
            "The install has its former library again.",
        )


def main():
    # type: () -> None
    options = {
        "path": {"type": "path", "required": True},
        "state": {"type": "str", "choices": ["replaced", "original", "fitting"], "default": "replaced"},
        "prefix": {"type": "path"},
        "versions": {"type": "list", "elements": "str", "default": []},
        "node": {"type": "path"},
    }
    module = AnsibleModule(options, required_if=[("state", "replaced", ["prefix"])], supports_check_mode=True)
    exit_with(module, converge)


if __name__ == "__main__":
    main()
