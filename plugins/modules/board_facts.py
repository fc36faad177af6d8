#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

DOCUMENTATION = """
module: board_facts
short_description: Describe a Jetson, a Raspberry Pi or any other Linux host
description:
  - Gathers what decides how a build must run on a host, and what it yields. Needs no root and changes nothing.
  - Whatever cannot be found is null, or an empty list.
  - While the C(cuda) role has C(/usr/local/cuda) swapped, the facts still describe the original.
author: edgebuild.fleet maintainers (!UNKNOWN)
extends_documentation_fragment: [edgebuild.fleet.attributes]
options:
  root:
    description:
      - The folder that holds the host's C(proc), C(sys), C(etc) and C(usr), such as a mounted SD card.
      - With any other than V(/), no program is run, and links are followed as if that folder were V(/).
    type: path
    default: /
"""

EXAMPLES = """
- name: Describe the host
  edgebuild.fleet.board_facts:

- name: Show its GPU and toolkit
  ansible.builtin.debug:
    msg: "{{ ansible_facts.board.compute_capability }} with CUDA {{ ansible_facts.board.cuda }}"
"""

RETURN = """
ansible_facts:
  description: Facts about the host.
  returned: always
  type: complex
  contains:
    board:
      description: The board and its software.
      type: complex
      contains:
        model: {description: "The device tree's model, else the DMI product name.", type: str}
        compute_capability: {description: "Of the Tegra chip, else of the first discrete GPU.", type: str}
        l4t: {description: The release of Linux for Tegra., type: str, sample: 32.7.1}
        jetpack: {description: The JetPack that goes with it., type: str, sample: 4.6.1}
        cuda: {description: "Version of the toolkit at C(/usr/local/cuda), else of the newest.", type: str}
        cudnn: {description: The version of cuDNN., type: str, sample: 8.2.1}
        cudnn_headers: {description: Whether its headers are there too., type: bool}
        cudnn_path: {description: "The toolkit that holds cuDNN, else its library's folder.", type: str}
        cuda_toolkits: {description: "Each toolkit's C(path) and C(version), oldest first.", type: list, elements: dict}
        cuda_contents: {description: "By toolkit's path, whether it has C(nvcc), and its own C(cudnn).", type: dict}
        cuda_link:
          description: >-
            What C(/usr/local/cuda) is. C(kind) is V(link), V(directory) or V(absent), C(target) is the link's text,
            and C(resolved) is the folder that it leads to.
          type: dict
        cores: {description: "CPU cores that are on, and on a TK1 those that come on under load.", type: int}
        memory_mb: {description: RAM that the kernel can use., type: int}
        swap_mb: {description: Active swap on disks., type: int}
        zram_mb: {description: Active swap in compressed RAM., type: int}
        swap_supported: {description: Whether the kernel can swap., type: bool}
        swaps: {description: Each disk swap's C(path) and C(size_mb)., type: list, elements: dict}
        architecture: {description: "Of the userland, named as by C(uname -m).", type: str, sample: armv7l}
        kernel_architecture: {description: Of the kernel., type: str, sample: aarch64}
        glibc: {description: The version of glibc; null with musl., type: str, sample: "2.27"}
        distribution: {description: "Its C(id), C(version) and C(codename).", type: dict}
        package_manager: {description: "V(apt), or null.", type: str}
        gcc: {description: The version of the default GCC., type: str, sample: 7.5.0}
        compilers: {description: "Each GCC's C(path) and C(version), oldest first.", type: list, elements: dict}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.board.facts import gather, open_tree
from ..module_utils.errors import exit_with

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def describe(module):
    # type: (Any) -> Dict[str, Any]
    return {"changed": False, "ansible_facts": {"board": gather(open_tree(module, module.params["root"]))}}


def main():
    # type: () -> None
    exit_with(AnsibleModule({"root": {"type": "path", "default": "/"}}, supports_check_mode=True), describe)


if __name__ == "__main__":
    main()
