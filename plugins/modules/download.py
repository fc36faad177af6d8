# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The documentation of the action plugin of this name."""

from __future__ import absolute_import, division, print_function

DOCUMENTATION = """
module: download
short_description: Fetch a pinned file on the controller and copy it to the host
description:
  - The controller fetches each file once, checks it and keeps it in the folder named by the variable
    C(build_download_cache) (default C(~/.cache/edgebuild/downloads)). A damaged entry is fetched again.
  - Origins are tried in the order mirror, O(source.path), O(source.pypi), O(source.npm), O(source.url), O(source.git).
    The mirror is the variable C(build_mirror), a URL or a folder on the controller that holds files by name.
  - A timeout, a dropped connection or a server error is tried three times. Any other failure moves on to the next
    origin at once. The controller's proxy variables apply, and messages leave out the credentials of URLs.
  - Check mode fetches and writes nothing.
author: edgebuild.fleet maintainers (!UNKNOWN)
extends_documentation_fragment: [edgebuild.fleet.attributes]
options:
  source:
    description: The file, and one or more origins for it.
    type: dict
    required: true
    suboptions:
      name:
        description: The file's name in a mirror. By default the last part of the path, the URL or the member.
        type: str
      sha256:
        description: The file's checksum. Only a git source can do without.
        type: str
      url:
        description: A URL, or a list of them.
        type: raw
      path:
        description: A file on the controller.
        type: str
      pypi:
        description: A Python package as C(name==version), fetched with C(pip download).
        type: str
      pip_args:
        description: Further arguments for pip, such as C(--platform).
        type: list
        elements: str
      npm:
        description: An npm package as C(name@version), fetched with C(npm pack).
        type: str
      member:
        description: The file inside the npm package. Without it, the source is the package's tarball.
        type: str
      git:
        description:
          - A git repository. The file is a tar of O(source.commit) with one top folder,
            compressed if the name ends in C(gz).
          - Without O(source.sha256), a copy in the mirror is trusted if its header names the commit.
        type: str
      commit:
        description: The full id of the commit.
        type: str
      submodules:
        description: Whether the tar also holds the commit's submodules. With O(source.sha256) it never does.
        type: bool
        default: true
        version_added: 0.3.0
  dest:
    description: The file on the host. Its folders are created. Without it, only the controller's cache is filled.
    type: str
  into_mirror:
    description: Without O(dest), also put the file into the folder that the variable C(build_mirror) names.
    type: bool
    default: false
    version_added: 0.2.0
  mode:
    description: The permissions of O(dest), as for M(ansible.builtin.copy).
    type: raw
"""

EXAMPLES = """
- name: Put Bazel's source on the board
  edgebuild.fleet.download:
    source:
      url: https://github.com/bazelbuild/bazel/releases/download/0.4.4/bazel-0.4.4-dist.zip
      sha256: d52a21dda271ae645711ce99c70cf44c5d3a809138e656bbff00998827548ebb
    dest: ~/edgebuild/downloads/bazel-0.4.4-dist.zip
"""

RETURN = """
sha256:
  description: The file's checksum. Null in check mode for a commit that was never fetched.
  returned: success
  type: str
cached:
  description: The file on the controller. Null if it is not there and did not have to be fetched.
  returned: success
  type: str
dest:
  description: The file on the host, with C(~) expanded.
  returned: when O(dest) is given
  type: str
origins:
  description: Each origin that was tried, with the reason why it failed.
  returned: when no origin delivered
  type: list
  elements: str
"""
