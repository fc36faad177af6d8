"""PyTorch 2.6.0 and torchvision 0.21.0, from Debian's source packages.

Debian's PyTorch has no submodules. Its patches and the libraries in PACKAGES take their place.
"""

import shlex
import shutil

from . import debian
from .cache import cached, call, require
from .roots import CLEAN_ENVIRONMENT, in_namespaces, root_layers, root_script

SUITE = "trixie"
VERSION, VISION_VERSION = "2.6.0", "0.21.0"
_SOURCE_PACKAGES = ["pytorch", "pytorch-vision"]

PACKAGES = [
    "libcpp-httplib-dev",
    "libcpuinfo-dev",
    "libeigen3-dev",
    "libflatbuffers-dev",
    "libfmt-dev",
    "libfp16-dev",
    "libfxdiv-dev",
    "libonnx-dev",
    "libprotobuf-dev",
    "libprotoc-dev",
    "libpsimd-dev",
    "libpthreadpool-dev",
    "libsleef-dev",
    "libxnnpack-dev",
    "nlohmann-json3-dev",
    "protobuf-compiler",
    "pybind11-dev",
]

LAB_ENVIRONMENT = {
    "USE_SYSTEM_LIBS": "1",
    # The namespace of Debian's libonnx.
    "ONNX_NAMESPACE": "onnx",
    # setup.py hands every CMAKE_ variable to CMake.
    "CMAKE_C_FLAGS_RELEASE": "-O0 -DNDEBUG",
    "CMAKE_CXX_FLAGS_RELEASE": "-O0 -DNDEBUG",
}


def source():
    """A tarball with one top folder, patched as Debian builds it."""

    def build(folder):
        require("patch", "xz-utils")
        tree = folder / f"pytorch-{VERSION}"
        tree.mkdir()
        call("tar", "-xf", _file(f"pytorch_{VERSION}+dfsg.orig.tar.*"), "-C", tree, "--strip-components=1")
        call("tar", "-xf", _file(f"pytorch_{VERSION}+dfsg-*.debian.tar.*"), "-C", tree)
        for name in (tree / "debian/patches/series").read_text().split():
            # That one would ignore PYTORCH_BUILD_VERSION, which the recipe sets.
            if not name.endswith("-version.patch"):
                call("patch", "-p1", "--no-backup-if-mismatch", "-i", f"debian/patches/{name}", cwd=tree)
        _generate_bytecode_header(tree, folder / "flatc")
        call("tar", "-I", "gzip -1", "-cf", folder / "pytorch.tar.gz", "-C", folder, tree.name)
        shutil.rmtree(tree)

    return cached(f"pytorch-source-{VERSION}", build) / "pytorch.tar.gz"


def vision_source():
    """GitHub's own archive of the release."""
    return _file(f"pytorch-vision_{VISION_VERSION}.orig.tar.gz")


def _file(pattern):
    downloads = cached(f"pytorch-debian-{VERSION}", lambda folder: debian.download(folder, SUITE, _SOURCE_PACKAGES))
    (path,) = downloads.glob(pattern)
    return path


def _generate_bytecode_header(tree, scratch):
    """It compiles only with the FlatBuffers release that made it, so the suite's flatc runs, in the suite's root."""
    scratch.mkdir()
    layers = root_layers(SUITE, ["flatbuffers-compiler"])
    script = f"""
        mount --bind {shlex.quote(str(tree / "torch/csrc/jit/serialization"))} root/mnt
        chroot root flatc --cpp --gen-mutable --scoped-enums -o /mnt /mnt/mobile_bytecode.fbs
    """
    call(*in_namespaces(root_script(layers) + script), cwd=scratch, env=CLEAN_ENVIRONMENT)
    shutil.rmtree(scratch)
