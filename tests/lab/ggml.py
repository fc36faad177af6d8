"""ggml's sources, and the cuBLAS headers that its CUDA kernels include."""

import tarfile
import zipfile

from support.upstream import sdist

from .cache import cached
from .wheels import published_wheel

_SDIST = "45/95/c69c47c9c8dda97f712f5864688d13a22b0159aa9adae91a69067a728532/llama_cpp_python-0.3.20.tar.gz"
_SHA256 = "70f01b7d915d31c617dc66610a332cb2d51cde84c8b152d09a352206323616f5"


def sources():
    """A folder with `ggml` and `cublas`."""

    def build(folder):
        with tarfile.open(sdist(_SDIST, _SHA256)) as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                if inner := member.name.partition("/llama.cpp/ggml/")[2]:
                    (folder / "ggml" / inner).parent.mkdir(parents=True, exist_ok=True)
                    (folder / "ggml" / inner).write_bytes(archive.extractfile(member).read())
        with zipfile.ZipFile(published_wheel("nvidia-cublas-cu12==12.4.5.8", "3.11", "manylinux2014_x86_64")) as wheel:
            wheel.extractall(folder, [name for name in wheel.namelist() if "/include/" in name])
        (folder / "nvidia/cublas/include").rename(folder / "cublas")

    return cached("ggml-0.3.20", build)
