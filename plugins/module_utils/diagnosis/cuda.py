"""The CUDA toolkit, cuDNN and nvcc."""

from __future__ import absolute_import, division, print_function

from .signs import IN_ERROR, Kind, Sign, cmake_misses, header_missing, not_run

_CUDA_LIBRARY = r"\blib(?:cuda|cudart|cudnn\w*|cublas\w*|cufft|curand|cusolver|cusparse|cupti|nvinfer\w*|nvrtc)\.so"

KINDS = [
    Kind(
        "cuda_runtime_mismatch",
        "The result needs CUDA libraries that this host's loader or driver does not offer. Build with cuda_version "
        "set to the toolkit that the host runs, or add that toolkit's library folder to the loader's path.",
        [
            Sign("cannot open shared object file", line=_CUDA_LIBRARY),
            Sign("could not load dynamic library", line=_CUDA_LIBRARY, given="gpu unused", in_warning=True, weak=True),
            Sign("not found", line=_CUDA_LIBRARY + r"\S*(?:: version .*| =>) not found"),
            "cuda driver version is insufficient",
            "loaded runtime cudnn library",
            "ptx was compiled with an unsupported toolchain",
        ],
    ),
    Kind(
        "cudnn_not_found",
        "Install cuDNN with its headers (libcudnn*-dev in the recipe's `packages`), or name its folder in the "
        "recipe's `cudnn_path`.",
        [
            Sign("cudnn", line=r"(?:could not|cannot|can't|failed to|unable to) find (?:any )?\S*cudnn"),
            Sign("cudnn", line=r"cudnn\w*\.h\W{1,3}(?:file not found|no such file)"),
            Sign("cannot open source file", line=r"cudnn"),
            "cannot find -lcudnn",
            Sign("libcudnn", line=r"(?:could not|cannot) find|no library found under"),
            "invalid path to cudnn",
            Sign("requires cudnn", line=r"^cmake error"),
            cmake_misses("cudnn"),
        ],
    ),
    Kind(
        "gcc_too_new_for_cuda",
        "This CUDA refuses the host compiler, or cannot read its headers. Set the recipe's `compiler` to an older "
        "one, or cuda_version to a newer toolkit.",
        [
            "unsupported gnu version",
            "unsupported clang version",
            Sign("parameter packs not expanded", line=r"std_function\.h"),
            Sign(
                "is undefined", line=r"^/usr/(?:include|lib/gcc)/.*identifier .(?:_float\d+|__builtin_\w+|__\w+x\d+_t)"
            ),
        ],
    ),
    Kind(
        "unsupported_gpu_arch",
        "Toolkit and GPU do not match. Set cuda_version to a toolkit that knows this GPU, or correct the recipe's "
        "`compute_capability`.",
        [
            "unsupported gpu architecture",
            "unsupported cuda gpu architecture",
            Sign("is not defined for option", line=r"gpu-(?:architecture|name|code)"),
            "is supported by cuda versions between",
            "no kernel image is available",
            "unknown cuda arch",
            "unknown cuda architecture name",
            "failed to find a working cuda architecture",
            Sign("architectures", line=r"cuda_architectures (?:must be|is empty|is set to .native)"),
            Sign("requires .target sm", line=r"ptxas"),
        ],
    ),
    Kind(
        "cuda_too_old",
        "This source needs a newer CUDA. Set cuda_version to one, the recipe's `source` to an older release, or its "
        "`cuda` to false.",
        [
            Sign("is not defined for option", line=r"nvcc.*option 'std'"),
            Sign("requires the language dialect", line=r"dialect .cuda"),
            Sign("unsuitable version", line=r"could not find cuda"),
            Sign("requires", line=IN_ERROR + r"requires (?:at least )?cuda (?:version )?(?:>= ?)?\d"),
            Sign("is required", line=IN_ERROR + r"cuda [\d.]+ or \w+ is required"),
            header_missing(r"cuda_(?:bf16|fp8|fp4)\.h"),
        ],
    ),
    Kind(
        "cuda_not_found",
        "Set cuda_version to a toolkit that is installed, or give cuda_toolkit_source so that it gets installed. To "
        "build for the CPU alone, set the recipe's `cuda` to false.",
        [
            Sign("could not find any", line=r"any (?:lib)?(?:cu[a-z_]+|nvcc|nvvm|libdevice)\b"),
            "invalid path to cuda",
            Sign("cannot find", line=r"cannot find (?:cuda (?:toolkit|library|installation)|libdevice|-lcuda)"),
            Sign("no library found under", line=r"libcu"),
            Sign("cuda", line=r"\bcuda(?:_runtime(?:_api)?)?\.h\W{1,3}(?:file not found|no such file)"),
            Sign("cuda version detected from nvcc", line=r"does not match"),
            "failed to detect a default cuda architecture",
            "failed to find nvcc",
            Sign("compiler", line=r"no cmake_cuda_compiler could|the cmake_cuda_compiler: |variable cudacxx"),
            Sign("cuda", line=r"^cmake error.*(?:requires cuda|specify cuda_toolkit_root_dir|cannot find the cuda)"),
            "cuda_home environment variable is not set",
            Sign("mismatches the version", line=r"detected cuda version"),
            cmake_misses(r"(?:cuda|nvcc|cublas)"),
            header_missing(r"(?:cublas\w*|cufft|curand\w*|cusparse|cusolver\w*|cuda_fp16|npp\w*)\.h"),
            not_run("nvcc"),
        ],
    ),
    Kind(
        "nvcc_internal_error",
        "nvcc itself failed on this source, and more memory will not help. Set cuda_version to a later toolkit.",
        [
            "internal error: assertion failed",
            "internal compiler error (codegen)",
            Sign("died due to signal", line=r"nvcc.*signal (?:6|11)\b"),
            Sign("died with status", line=r"nvcc"),
            Sign("internal error", line=r"^(?:ptxas|nvcc|nvlink|cicc)\b|\(\d+\): internal error"),
        ],
    ),
]
