"""Which board this is, its GPU, and its release of NVIDIA's software."""

from __future__ import absolute_import, division, print_function

import re

from ..versions import version_tuple
from .dpkg import Packages  # noqa: F401
from .tree import Tree  # noqa: F401

MYPY = False
if MYPY:
    from typing import List, Optional  # noqa: F401

_CAPABILITY_BY_CHIP = {
    "nvidia,tegra124": "3.2",
    "nvidia,tegra210": "5.3",
    "nvidia,tegra210b01": "5.3",
    "nvidia,tegra186": "6.2",
    "nvidia,tegra194": "7.2",
    "nvidia,tegra234": "8.7",
    "nvidia,tegra264": "11.0",
}

# Only for a device tree that names no chip. Orin comes before Nano, since there is an Orin Nano.
_CAPABILITY_BY_MODEL = (
    (r"jetson.*thor", "11.0"),
    (r"(jetson|nvidia).*orin", "8.7"),
    (r"jetson.*xavier|^jetson-agx$", "7.2"),
    (r"jetson.*tx2|^quill", "6.2"),
    (r"jetson.*(tx1|nano)", "5.3"),
    (r"jetson.*tk1|tegra124", "3.2"),
)

# Where one L4T shipped with several JetPacks, this has the first. L4T 21 shipped with too many to tell.
_JETPACK_BY_L4T = {
    "23.1.0": "2.0",
    "23.2.0": "2.1",
    "24.1.0": "2.2",
    "24.2.0": "2.3",
    "24.2.1": "2.3.1",
    "27.1.0": "3.0",
    "28.1.0": "3.1",
    "28.2.0": "3.2",
    "28.2.1": "3.2.1",
    "32.1.0": "4.2",
    "32.2.0": "4.2.1",
    "32.2.1": "4.2.2",
    "32.2.3": "4.2.3",
    "32.3.1": "4.3",
    "32.4.3": "4.4",
    "32.4.4": "4.4.1",
    "32.5.0": "4.5",
    "32.5.1": "4.5.1",
    "32.5.2": "4.5.1",
    "32.6.1": "4.6",
    "32.7.1": "4.6.1",
    "32.7.2": "4.6.2",
    "32.7.3": "4.6.3",
    "32.7.4": "4.6.4",
    "32.7.5": "4.6.5",
    "32.7.6": "4.6.6",
    "35.1.0": "5.0.2",
    "35.2.1": "5.1",
    "35.3.1": "5.1.1",
    "35.4.1": "5.1.2",
    "35.5.0": "5.1.3",
    "35.6.0": "5.1.4",
    "35.6.1": "5.1.5",
    "35.6.2": "5.1.5",
    "35.6.4": "5.1.6",
    "36.2.0": "6.0 DP",
    "36.3.0": "6.0",
    "36.4.0": "6.1",
    "36.4.3": "6.2",
    "36.4.4": "6.2.1",
    "36.4.7": "6.2.1",
    "36.5.0": "6.2.2",
    "38.2.0": "7.0",
    "38.2.1": "7.0",
    "38.2.2": "7.0",
    "38.4.0": "7.1",
    "39.2.0": "7.2",
}


def model(tree):
    # type: (Tree) -> Optional[str]
    names = _device_tree(tree, "model")
    return names[0] if names else tree.text("/sys/class/dmi/id/product_name").strip() or None


def compute_capability(tree):
    # type: (Tree) -> Optional[str]
    """By the chip, since boards share names and carriers; else that of the first discrete GPU."""
    for entry in _device_tree(tree, "compatible"):
        if entry in _CAPABILITY_BY_CHIP:
            return _CAPABILITY_BY_CHIP[entry]
    name = " ".join(_device_tree(tree, "model")).lower()
    for pattern, capability in _CAPABILITY_BY_MODEL:
        if re.search(pattern, name):
            return capability
    cards = tree.output("nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader")
    match = re.search(r"^\d+\.\d+$", cards, re.MULTILINE)
    return match.group(0) if match else None


def l4t(tree, packages):
    # type: (Tree, Packages) -> Optional[str]
    match = re.search(r"\bR(\d+) .*?REVISION: *(\d+(?:\.\d+)*)", tree.text("/etc/nv_tegra_release"))
    return ".".join(match.groups()) if match else packages.version("nvidia-l4t-core")


def jetpack(l4t_version, cudnn_version, packages):
    # type: (Optional[str], Optional[str], Packages) -> Optional[str]
    release = ".".join(str(part) for part in (version_tuple(l4t_version or "") + (0, 0, 0))[:3])
    if release.startswith("28.2.") and version_tuple(cudnn_version or "")[:2] == (7, 1):
        return "3.3"
    return _JETPACK_BY_L4T.get(release) or packages.version("nvidia-jetpack")


def _device_tree(tree, name):
    # type: (Tree, str) -> List[str]
    text = tree.text("/proc/device-tree/" + name) or tree.text("/sys/firmware/devicetree/base/" + name)
    return [entry.strip() for entry in text.split("\0") if entry.strip()]
