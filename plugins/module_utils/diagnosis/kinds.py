"""The known causes of failure, as data. A new one is a new entry here, with a log in its test.

Where two kinds match the same line, the one listed first wins. All matching is on lower-case text.
"""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

MYPY = False
if MYPY:
    from typing import Sequence, Union  # noqa: F401


class Sign:
    """A line that shows a cause.

    phrase: whole words that the line contains.
    line: a pattern that the line must also match.
    header: a pattern that Bazel's ERROR line for the failed action must match.
    given: the name of a clue that the log must hold somewhere.
    weak: counts only where the log has no other sign.
    in_warning: counts in warnings and notes too, which are otherwise skipped.
    """

    def __init__(self, phrase, line="", header="", given="", weak=False, in_warning=False):
        # type: (str, str, str, str, bool, bool) -> None
        self.phrase = phrase
        self.line = line
        self.header = header
        self.given = given
        self.weak = weak
        self.in_warning = in_warning


class Kind:
    """A cause. `explains` names the kinds that are only its symptom when they come just before it."""

    def __init__(self, name, remedy, signs, memory=False, explains=()):
        # type: (str, str, Sequence[Union[str, Sign]], bool, Sequence[str]) -> None
        self.name = name
        self.remedy = remedy
        self.signs = [sign if isinstance(sign, Sign) else Sign(sign) for sign in signs]
        self.memory = memory
        self.explains = explains


# Circumstances that tell two kinds with the same message apart.
CLUES = {
    "32-bit": ("gnueabihf", "armhf", "armv7l", "armv6l", "i686-linux-gnu", "i386-linux-gnu"),
    "bootstrap": ("building bazel from scratch", "the system is out of resources", "com.sun.tools.javac.main"),
    "clang link": ("linker command failed due to signal",),
    "gpu unused": ("skipping registering gpu devices", "cannot dlopen some gpu libraries"),
    "pip gave up": ("no matching distribution found",),
}

_LINKER = r"(?:^|[\s/(-])(?:ld(?:\.\w+)?|gold|lld|collect2|lto1|nvlink)(?:[:\s)]|$)"
_COMPILER = r"\b(?:cc1|cc1plus|gcc|clang|cicc|ptxas|cudafe|nvcc|javac|as)\b|[gc]\+\+"
_LINKING = r"\blinking\b"
_ACTION = r" failed|was not created"
_KILLED_ACTION = r"^error: .*failed:? \((?:killed|exit 137)\)"
_KILLED_BY_SHELL = r"^killed$|\d killed(?:  |$)"
_CUDA_LIBRARY = r"\blib(?:cuda|cudart|cudnn\w*|cublas\w*|cufft|curand|cusolver|cusparse|cupti|nvinfer\w*|nvrtc)\.so"
_CPU_FLAG = r"[^\w-]-m(?:avx|sse|ssse|fma|f16c|popcnt|pclmul|aes|bmi|mmx|fpmath|fpu|float-abi|no-avx|no-sse|32\b|64\b)"
_MISSING = r"no such file|not found|cannot open|can ?not find|could not find|couldn't find|unable to find|not exist"
_PLACE = r"^(?!\{standard input\})\S+(?::\d+(?::\d+)?|\(\d+\)): "

UNKNOWN = Kind(
    "unknown",
    "No known cause matches. Read the log from its first error on.",
    # Crashes that resemble a memory death and are none.
    [
        "a fatal error has been detected by the java runtime environment",
        Sign("internal compiler error", line=r"error: (?:segmentation fault|in \w|bus error|aborted)"),
    ],
    explains=["bazel_server_died"],
)

KINDS = [
    Kind(
        "disk_full",
        "Free some space, or set build_dir to a folder on a larger disk. The same command then resumes.",
        ["no space left on device", "disk quota exceeded", "you don't have enough free space in"],
        explains=["download_failed", "bazel_server_died", "swap_unsupported", "checksum_mismatch", "unknown"],
    ),
    # Before the memory kinds, whose words it has.
    Kind(
        "static_tls_exhausted",
        "The loader's small reserve for thread-local data was used up, and more memory will not help. Load the "
        "library that it names first: put its path in LD_PRELOAD, or import its package before the others.",
        ["in static tls block", "cannot load any more object with static tls"],
    ),
    Kind(
        "address_space_32bit",
        "A 32-bit process cannot use more than about 3 GB, whatever swap_size is. Compile that file with less "
        "optimisation (--per_file_copt=FILE@-O1 in tensorflow_extra_flags), keep bazel_bootstrap_heap at 2G or less, "
        "or use a 64-bit system.",
        [
            Sign("memory exhausted", given="32-bit"),
            Sign("out of memory allocating", line=r"(?:allocating|total of) \d{10}", given="32-bit"),
            Sign("llvm error: out of memory", given="32-bit"),
            "virtual memory exhausted: operation not permitted",
            "exceeds the maximum representable size",
        ],
        memory=True,
    ),
    Kind(
        "linker_oom",
        "The linker ran out of memory. Raise swap_size, and build_memory_limit if it is set; or link with less: "
        "--strip=always and --linkopt=-Wl,--no-keep-memory in tensorflow_extra_flags.",
        [
            "ld terminated with signal 9",
            Sign("killed signal terminated program", line=_LINKER),
            Sign("killed (program", line=_LINKER),
            Sign("memory exhausted", line=_LINKER),
            Sign("out of memory", line=_LINKER),
            Sign("cannot allocate memory", line=_LINKER),
            Sign("unable to execute command: killed", given="clang link"),
            Sign("failed", line=_KILLED_ACTION, header=_LINKING, weak=True),
            Sign("terminated by signal 9", header=_LINKING, weak=True),
            Sign("killed", line=_KILLED_BY_SHELL, header=_LINKING, weak=True),
        ],
        memory=True,
    ),
    Kind(
        "compiler_oom",
        "A compiler ran out of memory. Raise swap_size, and build_memory_limit if it is set. On a 32-bit system, "
        "where more cannot help, put --per_file_copt=FILE@-O1 in tensorflow_extra_flags.",
        [
            "killed signal terminated program",
            "internal compiler error: killed",
            "internal error: killed",
            "unable to execute command: killed",
            "virtual memory exhausted",
            "out of memory allocating",
            "llvm error: out of memory",
            "catastrophic error: out of memory",
            Sign("died due to signal 9", line=r"nvcc"),
            Sign("memory allocation failure", line=r"ptxas|nvcc|cicc"),
            Sign("cannot allocate memory", line=_COMPILER),
            Sign("killed", line=r"\d killed  .*(?:%s)" % _COMPILER),
            Sign("killed", line=r"^g?make(?:\[\d+\])?: \*\*\* .*\.o\] killed"),
            Sign("error 137", line=r"^g?make(?:\[\d+\])?: \*\*\* .*\.o\] error 137$", weak=True),
            Sign("cannot allocate memory", header=_ACTION, weak=True),
            Sign("std::bad_alloc", line=r"^terminate called", header=r"compil", weak=True),
            Sign("failed", line=_KILLED_ACTION, weak=True),
            Sign("terminated by signal 9", header=_ACTION, weak=True),
            Sign("exited with status 137", header=_ACTION, weak=True),
            Sign("killed", line=_KILLED_BY_SHELL, header=_ACTION, weak=True),
        ],
        memory=True,
    ),
    Kind(
        "bootstrap_heap",
        "javac ran out of heap while compiling Bazel. Raise bazel_bootstrap_heap, and swap_size with it.",
        [
            Sign("java.lang.outofmemoryerror", line=r"heap space|gc overhead", given="bootstrap"),
            Sign("could not reserve enough space for", given="bootstrap"),
        ],
        memory=True,
    ),
    Kind(
        "jvm_heap",
        "Bazel's Java heap was too small. Raise build_memory_limit or swap_size, or build fewer targets at once. "
        "When you run Bazel yourself, raise the startup option --host_jvm_args=-Xmx.",
        [
            Sign("outofmemoryerror", line=r"^(?!.*native thread).*outofmemoryerror(?::|$)"),
            "bazel ran out of memory",
            "could not reserve enough space for",
        ],
        memory=True,
        explains=["bazel_server_died"],
    ),
    Kind(
        "bazel_server_died",
        "Bazel's server vanished, which usually means that the host ran out of memory (dmesg tells). "
        "Raise swap_size, or lower build_memory_limit to leave other programs room. The same command then resumes.",
        [
            "unexpected eof from bazel server",
            "server terminated abruptly",
            "server finished rpc without an explicit exit code",
            "insufficient memory for the java runtime environment",
            Sign("killed process", line=r"out of memory.*\((?:java|bazel)"),
        ],
        memory=True,
    ),
    Kind(
        "clock_skew",
        "The host's clock is wrong. Set it, as enroll.yml does with enroll_set_clock=yes, and keep it set.",
        [
            "is not valid yet",
            "not yet valid",
            "certificatenotyetvalidexception",
            "certificate is not yet activated",
            "certificate has not yet been activated",
            Sign("notbefore", line=r"exception"),
            Sign("clock skew detected", in_warning=True, weak=True),
            "newly created file is older than distributed files",
            "zip does not support timestamps before 1980",
        ],
        explains=["download_failed"],
    ),
    Kind(
        "checksum_mismatch",
        "A download is not the file that was pinned. Set build_mirror to a source with the original bytes; "
        "change a checksum only when you know why it differs.",
        [
            Sign("checksum was", line=r"but wanted"),
            Sign("does not match expected", line=r"sha-?(?:1|256)|checksum"),
            "do not match the hashes",
            "hash sum mismatch",
            "checksum mismatch",
            "computed checksum did not match",
            Sign("did not match", line=r"the checksum for"),
            Sign("but need sha256", line=r"has sha256"),
        ],
        explains=["download_failed"],
    ),
    Kind(
        "apt_lock",
        "Another package manager, often the automatic updater, holds apt's lock. Let it finish and run again. "
        "Do not delete the lock file.",
        [
            Sign("could not get lock", line=r"^(?!waiting).*/var/(?:lib|cache)/(?:dpkg|apt)"),
            Sign("unable to acquire the dpkg frontend lock", line=r"another process"),
            Sign("unable to lock the administration directory", line=r"another process"),
            Sign("locked by another process", line=r"dpkg"),
            "failed to lock apt for exclusive operation",
        ],
    ),
    Kind(
        "bazel_flag_unknown",
        "This Bazel does not know an option. Set bazel_version to the release that the source was made for, "
        "or correct tensorflow_flags.",
        [
            Sign("unrecognized option", line=r"^(?:error: .*)?unrecognized option: --(?!add-opens|add-exports)"),
            "unknown startup option",
            "unknown bazel startup option",
            Sign("while parsing option", line=r"parsing option --"),
            Sign("invalid options syntax", line=r"^(?:error: )?invalid"),
        ],
    ),
    Kind(
        "bazel_version_mismatch",
        "This source needs another Bazel. Set bazel_version to the release that it was tested with.",
        [
            "please downgrade your bazel",
            "please upgrade your bazel",
            Sign("current bazel version is", line=r"expected"),
            Sign("requires bazel", line=r"requires bazel (?:version )?[\d>]"),
            Sign("is not compatible with module", line=r"bazel version"),
            Sign("is not defined", line=r"name '(?:(?:new_)?(?:http_archive|git_repository)|http_file|maven_jar|set)'"),
            Sign("rule is deprecated", line=r"the native \w+ rule"),
            "the `set` constructor for depsets is deprecated",
            Sign("incompatible", line=r"^error.*--incompatible_\w+=false"),
        ],
    ),
    Kind(
        "jdk_mismatch",
        "Set jdk_version to the JDK that this Bazel needs, and clear any JAVA_HOME or JAVA_VERSION "
        "that the build's user inherits.",
        [
            Sign("jdk version", line=r"is lower than"),
            "unsupportedclassversionerror",
            "unsupported major.minor version",
            "unsupported class file major version",
            "class file has wrong version",
            "invalid source release",
            "invalid target release",
            Sign("release version", line=r"release version \d+ not supported"),
            Sign("is no longer supported", line=r"(?:source|target) option"),
            "cannot determine jdk version",
            "jdk not found, please set",
            "unrecognized vm option",
            Sign("unrecognized option", line=r"--add-(?:opens|exports)"),
            "inaccessibleobjectexception",
            "couldn't find java at",
            Sign("java_home", line=r"is not a path to a working jdk"),
        ],
    ),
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
        "Install cuDNN with its headers (libcudnn*-dev), or name its place with CUDNN_INSTALL_PATH or TF_CUDA_PATHS "
        "in tensorflow_environment.",
        [
            Sign("cudnn", line=r"(?:could not|cannot|can't|failed to|unable to) find (?:any )?\S*cudnn"),
            Sign("cudnn", line=r"cudnn\w*\.h\W{1,3}(?:file not found|no such file)"),
            Sign("cannot open source file", line=r"cudnn"),
            "cannot find -lcudnn",
            Sign("libcudnn", line=r"(?:could not|cannot) find|no library found under"),
            "invalid path to cudnn",
        ],
    ),
    Kind(
        "cuda_not_found",
        "Set cuda_version to a toolkit that is installed, or give cuda_toolkit_source so that it gets installed.",
        [
            Sign("could not find any", line=r"any (?:lib)?(?:cu[a-z_]+|nvcc|nvvm|libdevice)\b"),
            "invalid path to cuda",
            Sign("cannot find", line=r"cannot find (?:cuda (?:toolkit|library|installation)|libdevice|-lcuda)"),
            Sign("no library found under", line=r"libcu"),
            Sign("cuda", line=r"\bcuda(?:_runtime(?:_api)?)?\.h\W{1,3}(?:file not found|no such file)"),
            Sign("nvcc", line=r"nvcc'?: (?:command not found|not found|no such file)"),
            Sign("cuda version detected from nvcc", line=r"does not match"),
        ],
    ),
    Kind(
        "gcc_too_new_for_cuda",
        "This CUDA refuses the host compiler. Set tensorflow_compiler to an older one, or cuda_version to a newer "
        "toolkit.",
        ["unsupported gnu version", "unsupported clang version"],
    ),
    Kind(
        "unsupported_gpu_arch",
        "Toolkit and GPU do not match. Set cuda_version to a toolkit that knows this GPU, or correct "
        "TF_CUDA_COMPUTE_CAPABILITIES in tensorflow_environment.",
        [
            "unsupported gpu architecture",
            "unsupported cuda gpu architecture",
            Sign("is not defined for option", line=r"gpu-(?:architecture|name|code)"),
            "is supported by cuda versions between",
            "no kernel image is available",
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
    Kind(
        "python_headers_missing",
        "Install the development package (such as python3-dev) of the interpreter in tensorflow_python.",
        [
            Sign("python.h", line=_MISSING),
            Sign("pyconfig.h", line=_MISSING),
            "problem getting python include path",
        ],
    ),
    Kind(
        "numpy_too_new",
        "This source predates the installed numpy. Install an older one for the interpreter in tensorflow_python "
        "(below 1.19 up to TensorFlow 2.2, below 2 up to 2.17).",
        [
            Sign("pyufuncgenericfunction", line=r"no match|no known conversion|invalid conversion", in_warning=True),
            Sign("no matching function for call to object", line=r"bfloat16\.cc"),
            "compiled using numpy 1.x cannot be run in",
            Sign("module 'numpy' has no attribute", line=r"'(?:object|bool|int|float|str|complex|typedict)'"),
            "was removed in the numpy 2.0 release",
            Sign("pyarray_descr", line=r"no member named"),
        ],
        explains=["source_compile_error"],
    ),
    Kind(
        "python_module_missing",
        "Add the missing package to tensorflow_python_packages, or point tensorflow_python at a Python that has it.",
        [
            "no module named",
            "is numpy installed",
            Sign("invalid command", line=r"bdist_wheel"),
            Sign("numpy/arrayobject.h", line=_MISSING),
        ],
    ),
    Kind(
        "x86_flag_on_arm",
        "The compiler got a flag for another processor. Take it out of tensorflow_flags, or out of CC_OPT_FLAGS in "
        "tensorflow_environment. If Bazel added it, set bazel_version to a release that knows this CPU.",
        [
            Sign("unrecognized command", line=_CPU_FLAG),
            Sign("unsupported option", line=_CPU_FLAG),
            Sign("unknown argument", line=_CPU_FLAG),
            Sign("unknown value", line=r"(?:x86-64|haswell|nocona|core2|skylake|sandybridge|nehalem).*-m(?:arch|tune)"),
        ],
    ),
    Kind(
        "toolchain_cpu_unknown",
        "Bazel has no C++ toolchain for this CPU's name. Set bazel_version to a release that knows it, "
        "or give --cpu in tensorflow_extra_flags.",
        [
            "no toolchain found for cpu",
            "does not contain a toolchain for",
            "no default_toolchain found for cpu",
            Sign("no matching toolchains found", line=r"cpp"),
            "unable to find a cc toolchain using toolchain resolution",
        ],
    ),
    Kind(
        "toolchain_too_old",
        "The compiler or the assembler predates these ARM instructions. Set tensorflow_compiler to a newer gcc, with "
        "binutils to match, or leave those kernels out: --define=tflite_with_xnnpack=false in tensorflow_extra_flags.",
        [
            "unknown architectural extension",
            Sign("invalid feature modifier", line=r"-m(?:arch|cpu)"),
            Sign("unknown value", line=r"armv[89].*-march"),
            Sign("unknown architecture", line=r"armv[89]"),
        ],
    ),
    Kind(
        "cmake_too_old",
        "This source needs a newer CMake than the host's. Add cmake to tensorflow_python_packages, which puts "
        "PyPI's first on the build's PATH.",
        [Sign("or higher is required", line=r"cmake \d")],
    ),
    Kind(
        "wrong_architecture_binary",
        "This file was built for another processor, or is damaged. Compare what `file` says of it with `uname -m`; "
        "if it is Bazel, correct bazel_source or bazel_executable.",
        ["exec format error", "cannot execute binary file", "file in wrong format", Sign("wrong elf class", weak=True)],
    ),
    Kind(
        "glibc_gettid_conflict",
        "The bundled gRPC defines gettid, as glibc does from 2.30. Rename gRPC's, or build a newer release "
        "(bazel_version, if Bazel itself was being built).",
        [Sign("gettid", line=r"error: .*(?:ambiguating|conflicting|declar|cannot be overloaded|redefinition)")],
    ),
    Kind(
        "glibc_too_new",
        "The file was built for a newer C or C++ library than this host has. Build it on this host's release "
        "or an older one.",
        [
            Sign("not found", line=r"version \W{1,3}(?:glibc|glibcxx|cxxabi)_[\d.]+\W{1,3} not found"),
        ],
    ),
    Kind(
        "undefined_symbol_link",
        "A library lacks a symbol that its user needs. Check that it exports the symbol, that no stale generated "
        "source went into it, and that both were built with the same tensorflow_compiler and tensorflow_flags.",
        ["undefined reference to", "undefined symbol", "undefined hidden symbol", "dso missing from command line"],
    ),
    Kind(
        "system_library_missing",
        "A library or its headers are not installed. Add its -dev package, which `apt-file search FILE` names, "
        "to tensorflow_packages, or correct the path in which it is looked for.",
        [
            Sign("error", line=r"error: \W?(?:hdf5|sox|zlib|bzlib|lzma|ffi|openssl/\w+)\.h\W{1,3}(?:%s)" % _MISSING),
            Sign("error", line=r"error: \W?(?:stdio|stdlib|string|limits|features)\.h\W{1,3}(?:%s)" % _MISSING),
            Sign("cannot find -l", line=_LINKER),
            # Build scripts probe for libraries, and go on without them.
            Sign("cannot open shared object file", line=r"^(?!.*ignored\.$)", weak=True),
            Sign("was not found in the pkg-config search path", weak=True),
        ],
    ),
    Kind(
        "swap_unsupported",
        "This kernel or file system cannot swap. Set build_dir to a folder on ext4; a kernel without CONFIG_SWAP "
        "must be replaced, or swap_size set to 0.",
        [
            Sign("swapon failed", line=r"not implemented|invalid argument|not supported"),
            Sign("swapon", line=r"read swap header failed|appears to have holes|swapfile has holes"),
            "swap area needs to be at least",
            "swapfile must not be copy-on-write",
            Sign("fallocate failed", line=r"not supported", weak=True),
        ],
    ),
    Kind(
        "wheel_platform_mismatch",
        "The wheel was made for another Python or processor. Set tensorflow_python to the interpreter that will "
        "use it, and build again.",
        [
            "is not a supported wheel on this platform",
            "requires a different python",
            Sign("wheel", line=r"wheel (?:is compatible with|with a matching (?:platform|python))"),
        ],
    ),
    Kind(
        "illegal_instruction",
        "The program uses instructions that this CPU lacks. Build on this host, without -march flags for another "
        "in tensorflow_flags. For numpy 1.19.5 on aarch64, put OPENBLAS_CORETYPE=ARMV8 in tensorflow_environment.",
        [
            "illegal instruction",
            Sign("sigill", line=r"signal|sigill \("),
            Sign("was compiled to use", line=r"aren't available on your machine"),
        ],
        explains=["unknown", "bazel_server_died"],
    ),
    Kind(
        "config_guess_outdated",
        "A bundled config.guess or config.sub is older than this processor. Replace both with those in "
        "/usr/share/misc, or give that configure script --build.",
        [
            "unable to guess system type",
            "cannot guess build type",
            Sign("invalid configuration", line=r"(?:machine|system) .* not recognized"),
        ],
    ),
    Kind(
        "download_failed",
        "Check the host's network and proxy and run again, or set build_mirror to a place that has the file.",
        [
            "error downloading",
            "error cloning repository",
            "could not download",
            "failed to download",
            "ssl peer shut down incorrectly",
            "sslhandshakeexception",
            "unknownhostexception",
            "pkix path",
            "all mirrors are down",
            "could not resolve host",
            "unable to resolve host address",
            "unable to establish ssl connection",
            "certificate verify failed",
            "certificate verification failed",
            "the requested url returned error",
            "readtimeouterror",
            "max retries exceeded with url",
            Sign("unable to access", line=r"fatal: unable to access 'http"),
            Sign("failed to fetch", line=r"https?:"),
            Sign("curl", line=r"^curl: \((?:5|6|7|18|22|28|35|52|56|60)\)"),
            Sign("http error", line=r"http error [45]\d\d"),
            Sign("no such package", line=r"timed out|connection re(?:set|fused)|unknown host|get returned"),
            Sign("after connection broken by", given="pip gave up", in_warning=True, weak=True),
            Sign("could not fetch url", given="pip gave up"),
        ],
    ),
    UNKNOWN,
    Kind(
        "source_compile_error",
        "The compiler rejects this source, and more memory will not help. Correct the source or tensorflow_flags, "
        "or set tensorflow_compiler to the compiler that this release was tested with.",
        [Sign("error", line=_PLACE + r"(?:fatal |catastrophic )?error(?: #[\w-]+)?: ")],
    ),
]
