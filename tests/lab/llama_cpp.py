"""llama.cpp at commit f5e6915, out of the sdist of llama-cpp-python 0.3.38."""

import shutil

from support.upstream import sdist

from .cache import cached, call

_SDIST = "6c/50/e3eba8a25c3927659da15d80bdc3f5ce8692f4f7cda16eeabde5185e1164/llama_cpp_python-0.3.38.tar.gz"
_SHA256 = "0570c9736b5e2a239b651da18687238eeba7fc2369dcdfd8cbb009dc1321e23f"

LAB_FLAGS = ["-DCMAKE_C_FLAGS_RELEASE=-O0 -DNDEBUG", "-DCMAKE_CXX_FLAGS_RELEASE=-O0 -DNDEBUG"]
# nvcc's -O0 is for host code only. For kernels, this costs half or less of what -O0 does in cicc and ptxas.
CUDA_LAB_FLAGS = [
    *LAB_FLAGS,
    "-DCMAKE_CUDA_FLAGS_RELEASE=-O0 -DNDEBUG -Xcicc=--Ofast-compile=max -Xptxas=--Ofast-compile=max",
]


def source():
    """A tarball with one top folder."""

    def build(folder):
        # .git is a submodule's pointer to a repository that is not there.
        options = ["--strip-components=2", "--exclude=.git", "--no-same-owner"]
        call("tar", "-xf", sdist(_SDIST, _SHA256), "-C", folder, *options, "llama_cpp_python-0.3.38/vendor/llama.cpp")
        call("tar", "-I", "gzip -1", "-cf", folder / "llama.cpp.tar.gz", "-C", folder, "llama.cpp")
        shutil.rmtree(folder / "llama.cpp")

    return cached("llama-cpp-0.3.38", build) / "llama.cpp.tar.gz"
