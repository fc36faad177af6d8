"""JetPack 6.2's CUDA release for x86-64, with cuDNN and the libraries that llama.cpp and OpenCV link. It takes 2.4 GB.

Give a host binds=[bind()], then run SET_UP on it as root.
"""

import json
import shutil

from .cache import cached, call, locked

VERSION = "12.6"
PATH = f"/usr/local/cuda-{VERSION}"

# The driver in compat is the stub: programs link and start, and find no GPU.
SET_UP = f"""
ln -sfn {PATH} /usr/local/cuda
printf '%s\\n' {PATH}/lib64 {PATH}/compat > /etc/ld.so.conf.d/cuda.conf
/sbin/ldconfig
"""

_PACKAGES = [
    f"cuda-version={VERSION}",
    "cuda-nvcc-impl=12.6.85",
    "cuda-cudart-dev",
    "cuda-driver-dev",
    "cuda-cuobjdump",
    "cuda-nvml-dev",
    "libcublas-dev",
    "libcufft-dev",
    "libnpp-dev",
    "libcudnn-dev=9.10.2.21",
]
_PROGRAMS = "__nvcc_device_query bin2c crt cudafe++ cuobjdump fatbinary nvcc nvlink ptxas"
_TARGET = "targets/x86_64-linux"

# conda's profile takes the target's folder for the toolkit's root, and CMake believes it.
_PROFILE = f"""\
TOP = $(_HERE_)/..
CICC_PATH = $(TOP)/nvvm/bin
NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice
PATH += $(CICC_PATH):$(_HERE_):
INCLUDES += "-I$(TOP)/{_TARGET}/include" $(_SPACE_)
LIBRARIES =+ $(_SPACE_) "-L$(TOP)/{_TARGET}/lib/stubs" "-L$(TOP)/{_TARGET}/lib"
"""


def toolkit():
    """The folder cuda-12.6."""

    def build(folder):
        # Not conda_env, whose package cache would keep the archives, another gigabyte.
        scratch = folder / "conda"
        create = ["micromamba", "create", "--yes", "--root-prefix", scratch, "--prefix", scratch / "env"]
        with locked("mamba"):
            call(*create, "--override-channels", "--channel", "conda-forge", *_PACKAGES)
        _lay_out(scratch / "env", folder / f"cuda-{VERSION}")
        shutil.rmtree(scratch)
        call("chmod", "-R", "a+rX", folder)

    return cached(f"cuda-full-{VERSION}", build) / f"cuda-{VERSION}"


def bind():
    return f"{toolkit()}:{PATH}"


def _lay_out(prefix, tree):
    for name in ("bin", "compat", "targets"):
        (tree / name).mkdir(parents=True)
    for name in ["nvvm", _TARGET, *(f"bin/{program}" for program in _PROGRAMS.split())]:
        (prefix / name).rename(tree / name)
    shutil.rmtree(tree / _TARGET / "bin")
    (tree / _TARGET / "nvvm").unlink()
    for path in [*prefix.glob("include/cudnn*.h"), *prefix.glob("lib/libcudnn*.so*")]:
        path.rename(tree / _TARGET / path.relative_to(prefix))
    (tree / "include").symlink_to(f"{_TARGET}/include")
    (tree / "lib64").symlink_to(f"{_TARGET}/lib")
    (tree / "compat/libcuda.so.1").symlink_to("../lib64/stubs/libcuda.so")
    (tree / "bin/nvcc.profile").write_text(_PROFILE)
    (tree / "version.json").write_text(json.dumps({"cuda": {"name": "CUDA SDK", "version": f"{VERSION}.3"}}))


if __name__ == "__main__":
    print(toolkit())
