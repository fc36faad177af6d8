"""OpenCV 4.14.0 with contrib, unchanged, out of PyPI's sdist. It needs no library or folder beyond the recipe's."""

import shutil

from support.upstream import sdist

from .cache import cached

SUITE = "bookworm"
PACKAGES = []
LAB_FLAGS = ["-DCMAKE_C_FLAGS_RELEASE=-O0 -DNDEBUG", "-DCMAKE_CXX_FLAGS_RELEASE=-O0 -DNDEBUG"]

_NAME = "opencv_contrib_python_headless-4.14.0.94.tar.gz"
_SHA256 = "6cd98a20010c80bf9e6a9cff6189dd2c10bd111fb0aa4d5c6361389514a0ff6c"


def source():
    """A tarball whose one top folder holds `opencv` and `opencv_contrib`."""

    def build(folder):
        archive = sdist(f"47/36/cc620b8809235d50f3713b1b592fcd2f117e41322a10fb37e6d332b8e7b8/{_NAME}", _SHA256)
        shutil.copyfile(archive, folder / _NAME)

    return cached("opencv-source-4.14.0.94", build) / _NAME
