"""ONNX Runtime 1.21.0, to be built against Debian's libraries in place of the archives that its configure downloads."""

import shutil

from .cache import cached, call, require
from .debian import download

VERSION = "1.21.0"
SUITE = "trixie"
PACKAGES = [
    "flatbuffers-compiler",
    "libabsl-dev",
    "libboost-dev",
    "libcpuinfo-dev",
    "libdlpack-dev",
    "libeigen3-dev",
    "libflatbuffers-dev",
    "libhowardhinnant-date-dev",
    "libmsgsl-dev",
    "libonnx-dev",
    "libprotobuf-dev",
    "libre2-dev",
    "libsafeint-dev",
    "nlohmann-json3-dev",
    "pkgconf",
    "protobuf-compiler",
    "pybind11-dev",
    "zlib1g-dev",
]
LAB_FLAGS = [
    "-DCMAKE_C_FLAGS_RELEASE=-O0 -DNDEBUG",
    "-DCMAKE_CXX_FLAGS_RELEASE=-O0 -DNDEBUG",
    "-DFETCHCONTENT_TRY_FIND_PACKAGE_MODE=OPT_IN",
    "-DFETCHCONTENT_FULLY_DISCONNECTED=ON",
    # Debian's libonnx is not built on protobuf-lite.
    "-Donnxruntime_USE_FULL_PROTOBUF=ON",
]

# The first leaves Abseil out of the link, for Debian builds without it. The second drops the check of Python's version.
_UNWANTED_PATCHES = {"system-absl.patch", "system-python.patch"}


def source():
    """A tarball with one top folder: Debian's source, with Debian's patches made."""

    def build(folder):
        require("patch", "xz-utils")
        work = folder / "work"
        work.mkdir()
        download(work, SUITE, sources=["onnxruntime"])
        for part in ("orig", "debian"):
            (archive,) = work.glob(f"onnxruntime_{VERSION}*.{part}.tar.xz")
            call("tar", "-xf", archive, cwd=work)
        tree, patches = work / f"onnxruntime-{VERSION}", work / "debian/patches"
        for name in (patches / "series").read_text().split():
            if name not in _UNWANTED_PATCHES:
                call("patch", "-p1", "--batch", "--no-backup-if-mismatch", "--input", patches / name, cwd=tree)
        call("tar", "--use-compress-program=gzip -1", "-cf", folder / "onnxruntime.tar.gz", tree.name, cwd=work)
        shutil.rmtree(work)

    return cached(f"onnxruntime-source-{VERSION}", build) / "onnxruntime.tar.gz"
