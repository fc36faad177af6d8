#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Put a Bazel in its place, once it has run and reported the wanted version."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: bazel_setup
short_description: Verify a Bazel and put it in its version's folder
description:
  - Internal to the C(bazel) role.
  - With neither O(binary) nor O(executable), it only tells whether the Bazel is in place.
author: edgebuild.fleet maintainers (!UNKNOWN)
extends_documentation_fragment: [edgebuild.fleet.attributes]
options:
  dir:
    description: Holds a folder for each version.
    type: path
    required: true
  build_dir:
    description: Temporary files go into its C(tmp).
    type: path
    required: true
  version:
    description: The version that Bazel must report.
    type: str
    required: true
  origin:
    description: Any text that changes when the Bazel in place must be replaced.
    type: str
    required: true
  binary:
    description: A Bazel to copy into place.
    type: path
  executable:
    description: A Bazel to call from a script that is put in place. A bare name is looked up in E(PATH).
    type: path
  exports:
    description: Variables that this script sets.
    type: dict
    default: {}
  environment:
    description: Variables for the trial run alone.
    type: dict
    default: {}
  bazelisk_mirror:
    description: The URL of a folder from which Bazelisk downloads.
    type: str
  proxy:
    description: Proxy variables for an O(executable) that downloads Bazel, as Bazelisk does.
    type: dict
    default: {}
    version_added: 0.3.0
"""

EXAMPLES = """
- name: Adopt a downloaded Bazel
  edgebuild.fleet.bazel_setup:
    dir: ~/edgebuild/tools/bazel
    build_dir: ~/edgebuild
    version: 0.26.1
    origin: the release
    binary: ~/bazel-0.26.1-linux-x86_64
"""

RETURN = """
path:
  description: The absolute path at which Bazel is, or would be.
  returned: success
  type: str
folder:
  description: The absolute path of this version's folder.
  returned: success
  type: str
build_dir:
  description: The absolute path of O(build_dir).
  returned: success
  type: str
install:
  description: Whether Bazel is still to be installed. In check mode that is reported as a change instead.
  returned: success
  type: bool
"""

import os

from ansible.module_utils.common.text.converters import to_native

from ..module_utils.credentials import Secrets, url_secrets
from ..module_utils.discreet import DiscreetModule
from ..module_utils.engines.bazel.bazel_install import Install
from ..module_utils.errors import FleetError, exit_with

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Tuple  # noqa: F401

OPTIONS = {
    "dir": {"type": "path", "required": True},
    "build_dir": {"type": "path", "required": True},
    "version": {"type": "str", "required": True},
    "origin": {"type": "str", "required": True},
    "binary": {"type": "path"},
    "executable": {"type": "path"},
    "exports": {"type": "dict", "default": {}},
    "environment": {"type": "dict", "default": {}},
    "bazelisk_mirror": {"type": "str", "no_log": True},
    "proxy": {"type": "dict", "default": {}},
}


def set_up(module):
    # type: (Any) -> Dict[str, Any]
    params = module.params
    build_dir = os.path.abspath(params["build_dir"])
    folder = os.path.abspath(os.path.join(params["dir"], params["version"]))
    install = Install(folder, params["version"], params["origin"], lambda argv, cwd: run_trial(module, argv, cwd))
    result = {"changed": False, "install": False, "path": install.path, "folder": folder, "build_dir": build_dir}
    if install.is_ready():
        return result
    if module.check_mode:
        return dict(result, changed=True)
    try:
        install.make_way(module.warn)
        if params["binary"]:
            install.adopt(params["binary"], os.path.join(build_dir, "tmp"))
        elif params["executable"]:
            exports = {name: to_native(value) for name, value in params["exports"].items()}
            install.wrap(locate(module, params["executable"]), exports, os.path.join(build_dir, "tmp"))
        else:
            return dict(result, install=True)
    except EnvironmentError as error:
        raise FleetError(
            "Cannot install Bazel in %s: %s." % (folder, error),
            "Set build_dir and bazel_dir to folders that this user can write and that have room.",
        )
    return dict(result, changed=True)


def locate(module, executable):
    # type: (Any, str) -> str
    path = os.path.abspath(executable) if "/" in executable else module.get_bin_path(executable)
    if not (path and os.path.isfile(path) and os.access(path, os.X_OK)):
        raise FleetError(
            "bazel_executable: %s is not a program on this host." % executable,
            "Correct it, or leave it unset to have Bazel installed.",
        )
    return path


def run_trial(module, argv, folder):
    # type: (Any, List[str], str) -> Tuple[int, str]
    """A Bazel without a server puts its environment on a command line, so only the download gets the passwords."""
    if module.params["executable"]:
        route, mirror = dict(module.params["proxy"]), module.params["bazelisk_mirror"] or ""
        if mirror.startswith(("http://", "https://")):
            route["BAZELISK_FORMAT_URL"] = mirror.rstrip("/").replace("%", "%%") + "/bazel-%v-%o-%m"
        # An old Bazel does not know this option, so its exit code says nothing.
        status, output = run(module, [argv[0], "--version"], folder, route)
        if "could not download" in output:
            return status, Secrets(url_secrets(" ".join([mirror] + list(route.values())))).hide(output)
    return run(module, argv, folder, {})


def run(module, argv, folder, variables):
    # type: (Any, List[str], str, Dict[str, str]) -> Tuple[int, str]
    environment = {name: to_native(value) for name, value in dict(module.params["environment"], **variables).items()}
    # Through a shell, a file for another CPU gives a message instead of an exception.
    shell = ["sh", "-c", 'exec "$@"', "sh"]
    status, output, errors = module.run_command(
        shell + argv, cwd=folder, environ_update=environment, expand_user_and_vars=False
    )
    return status, output + errors


def main():
    # type: () -> None
    module = DiscreetModule(OPTIONS, mutually_exclusive=[("binary", "executable")], supports_check_mode=True)
    exit_with(module, set_up)


if __name__ == "__main__":
    main()
