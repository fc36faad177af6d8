"""CUDA toolkits and cuDNN."""

from __future__ import absolute_import, division, print_function

import json
import re

from ..cuda.record import LINK, ORIGINAL, RECORD, parse_record
from ..versions import version_tuple
from .dpkg import Packages  # noqa: F401
from .tree import Tree  # noqa: F401

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional  # noqa: F401

_PLACES = (LINK, "/usr/local/cuda-*", "/opt/cuda*", "/usr/lib/cuda")
LIBRARY_FOLDERS = ("lib64", "lib", "targets/*/lib")


def cuda(tree, packages):
    # type: (Tree, Packages) -> Dict[str, Any]
    """The CUDA facts, as they are when no swap is in force."""
    tree = before_swap(tree)
    paths = {tree.resolve(path) or path for path in tree.glob(*_PLACES)}
    versions = {path: toolkit_version(tree, path) or "" for path in paths}
    ordered = sorted((path for path in paths if versions[path]), key=lambda path: (version_tuple(versions[path]), path))
    link = _link(tree)
    default = link["resolved"] if link["resolved"] in ordered else (ordered[-1] if ordered else None)
    headers = cudnn_in_headers(tree, _cudnn_headers(tree, default or LINK))
    return {
        "cuda": versions[default] if default else None,
        "cuda_toolkits": [{"path": path, "version": versions[path]} for path in ordered],
        "cuda_link": link,
        "cuda_contents": {
            path: {"nvcc": tree.exists(path + "/bin/nvcc"), "cudnn": cudnn_inside(tree, path)} for path in ordered
        },
        "cudnn": headers or _cudnn_library(tree, packages, default or LINK),
        "cudnn_headers": headers is not None,
        "cudnn_path": _cudnn_path(tree, default or LINK),
    }


def toolkit_version(tree, path):
    # type: (Tree, str) -> Optional[str]
    """Major and minor, or None for a folder that is no toolkit."""
    for source in (_from_json, _from_text, _from_runtime, _from_nvcc, _from_folder_name):
        version = version_tuple(source(tree, path))
        if len(version) >= 2:
            return "%d.%d" % version[:2]
    return None


def cudnn_inside(tree, toolkit):
    # type: (Tree, str) -> Optional[str]
    """The version of a cuDNN that was copied into the toolkit."""
    return cudnn_in_headers(tree, [toolkit + "/include/cudnn_version.h", toolkit + "/include/cudnn.h"])


def cudnn_in_headers(tree, headers):
    # type: (Tree, List[str]) -> Optional[str]
    for header in headers:
        macros = dict(re.findall(r"#\s*define\s+CUDNN_(MAJOR|MINOR|PATCHLEVEL|VERSION)\s+(\d+)", tree.text(header)))
        if "MAJOR" in macros:
            return ".".join(macros.get(part, "0") for part in ("MAJOR", "MINOR", "PATCHLEVEL"))
        # cuDNN 2 has only this number.
        if "VERSION" in macros:
            return "%d.0.0" % (int(macros["VERSION"]) // 1000)
    return None


def before_swap(tree):
    # type: (Tree) -> Tree
    record = parse_record(tree.text(RECORD))
    set_aside = tree.exists(ORIGINAL) or tree.link_text(ORIGINAL) is not None
    folder = tree.resolve("/usr/local")
    if not tree.exists(RECORD) or not folder or not (set_aside or record.get("original") == "absent"):
        return tree
    return tree.with_moved({LINK.replace("/usr/local", folder): ORIGINAL.replace("/usr/local", folder)})


def _link(tree):
    # type: (Tree) -> Dict[str, Any]
    target, resolved = tree.link_text(LINK), tree.resolve(LINK)
    kind = "link" if target is not None else ("directory" if resolved else "absent")
    return {"kind": kind, "target": target, "resolved": resolved}


def _from_json(tree, path):
    # type: (Tree, str) -> str
    try:
        components = json.loads(tree.text(path + "/version.json"))
        return str((components.get("cuda") or components.get("cuda_nvcc") or components["cuda_cudart"])["version"])
    except (ValueError, LookupError, TypeError, AttributeError):
        return ""


def _from_text(tree, path):
    # type: (Tree, str) -> str
    return tree.text(path + "/version.txt")


def _from_runtime(tree, path):
    # type: (Tree, str) -> str
    """The longest name is the true one: every 11.x also has a libcudart.so.11.0."""
    libraries = tree.glob(*["%s/%s/libcudart.so.*" % (path, folder) for folder in LIBRARY_FOLDERS])
    return max([""] + [library.rpartition(".so.")[2] for library in libraries], key=len)


def _from_nvcc(tree, path):
    # type: (Tree, str) -> str
    """The text of `nvcc --version` is in the file, so even a foreign toolkit need not be run."""
    nvcc = path + "/bin/nvcc"
    pattern = b"release ([0-9]+[.][0-9]+), V"
    match = re.search(pattern, tree.data(nvcc)) or re.search(pattern, tree.output(nvcc, "--version").encode())
    return str(match.group(1).decode()) if match else ""


def _from_folder_name(tree, path):
    # type: (Tree, str) -> str
    """Not for the nearly empty folder that an uninstalled toolkit leaves."""
    return path.rpartition("/")[2] if tree.exists(path + "/bin/nvcc") else ""


def _cudnn_headers(tree, toolkit):
    # type: (Tree, str) -> List[str]
    """The header that a compiler would take comes first; JetPack's numbered ones (cudnn_v7.h) newest first."""
    folders = [toolkit + "/include", "/usr/include", "/usr/include/*-linux-gnu*", "/usr/local/include"]
    headers = tree.glob(*["%s/%s" % (folder, name) for folder in folders for name in ("cudnn_version.h", "cudnn.h")])
    numbered = tree.glob(*[folder + "/cudnn*_v[0-9]*.h" for folder in folders])
    return headers + sorted(numbered, key=lambda path: version_tuple(path.rpartition("_v")[2]), reverse=True)


def _cudnn_library(tree, packages, toolkit):
    # type: (Tree, Packages, str) -> Optional[str]
    libraries = tree.glob("/usr/lib/*-linux-gnu*/libcudnn.so.*.*", toolkit + "/lib*/libcudnn.so.*.*")
    versions = [version_tuple(library.rpartition(".so.")[2]) for library in libraries] or [()]
    version = version_tuple(packages.version(r"libcudnn\d+(-cuda-\d+)?") or "") or max(versions)
    return ".".join(str(part) for part in version[:3]) or None


def _cudnn_path(tree, toolkit):
    # type: (Tree, str) -> Optional[str]
    """As TensorFlow's configure wants it: the toolkit that cuDNN was copied into, or else the library's own folder."""
    if tree.glob(toolkit + "/lib*/libcudnn.so*"):
        return toolkit
    libraries = tree.glob("/usr/lib/*-linux-gnu*/libcudnn.so*", "/usr/lib64/libcudnn.so*")
    return libraries[0].rpartition("/")[0] if libraries else None
