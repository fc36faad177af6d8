"""Memory that ran out, and what only looks so."""

from __future__ import absolute_import, division, print_function

from .signs import ACTION, LINKER, Kind, Sign

_COMPILER = r"\b(?:cc1|cc1plus|gcc|clang|cicc|ptxas|cudafe|nvcc|javac|as)\b|[gc]\+\+"
_KILLED_ACTION = r"^error: .*failed:? \((?:killed|exit 137)\)"
_KILLED_BY_SHELL = r"^killed$|\d killed(?:  |$)"
_LINKING = r"\blinking\b|^failed: (?:\[code=\d+\] )?(?:\S+\.so[.\d]*|bin/\S+)(?: |$)"
_MAKE_OBJECT = r"^g?make(?:\[\d+\])?: \*\*\* .*\.(?:o|lo|ptx|cubin)\] "

KINDS = [
    # Before the others, whose words it has.
    Kind(
        "static_tls_exhausted",
        "The loader's small reserve for thread-local data was used up, and more memory will not help. Load the "
        "library that it names first: put its path in LD_PRELOAD, or import its package before the others.",
        ["in static tls block", "cannot load any more object with static tls"],
    ),
    Kind(
        "address_space_32bit",
        "A 32-bit process cannot use more than about 3 GB, whatever swap_size is. Compile with less optimisation "
        "(-O1, through the recipe's `extra_flags` or `environment`), or use a 64-bit system.",
        [
            Sign("memory exhausted", given="32-bit"),
            Sign("out of memory allocating", line=r"(?:allocating|total of) \d{10}", given="32-bit"),
            Sign("llvm error: out of memory", given="32-bit"),
            "virtual memory exhausted: operation not permitted",
            "exceeds the maximum representable size",
        ],
        memory=True,
        for_bazel="--per_file_copt=FILE@-O1 does so for one file. Keep bazel_bootstrap_heap at 2G or less.",
    ),
    Kind(
        "linker_oom",
        "The linker ran out of memory. Raise swap_size, and build_memory_limit if it is set; or link with less: no "
        "debug information, and -Wl,--no-keep-memory, through the recipe's `extra_flags` or `environment`.",
        [
            "ld terminated with signal 9",
            Sign("killed signal terminated program", line=LINKER),
            Sign("killed (program", line=LINKER),
            Sign("memory exhausted", line=LINKER),
            Sign("out of memory", line=LINKER),
            Sign("cannot allocate memory", line=LINKER),
            Sign("unable to execute command: killed", given="clang link"),
            Sign("failed", line=_KILLED_ACTION, header=_LINKING, weak=True),
            Sign("terminated by signal 9", header=_LINKING, weak=True),
            Sign("killed", line=_KILLED_BY_SHELL, header=_LINKING, weak=True),
        ],
        memory=True,
        for_bazel="Bazel's flags for that are --strip=always and --linkopt=-Wl,--no-keep-memory.",
    ),
    Kind(
        "compiler_oom",
        "A compiler ran out of memory. Raise swap_size, and build_memory_limit if it is set. On a 32-bit system, "
        "where more cannot help, compile with -O1, through the recipe's `extra_flags` or `environment`.",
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
            Sign("cannot allocate memory", header=ACTION, weak=True),
            Sign("std::bad_alloc", line=r"^terminate called", header=r"compil", weak=True),
            Sign("failed", line=_KILLED_ACTION, weak=True),
            Sign("terminated by signal 9", header=ACTION, weak=True),
            Sign("exited with status 137", header=ACTION, weak=True),
            Sign("killed", line=_KILLED_BY_SHELL, header=ACTION, weak=True),
            Sign("killed", line=_MAKE_OBJECT + "killed"),
            Sign("error 137", line=_MAKE_OBJECT + "error 137$", weak=True),
            Sign("code=137", line=r"^failed: ", weak=True),
            # Of a killed cicc or ptxas, a newer nvcc passes on only its shell's one word.
            Sign("error", line=_MAKE_OBJECT, before=_KILLED_BY_SHELL),
            Sign("error generating", line=r"\.cu\.o", before=_KILLED_BY_SHELL),
            Sign("failed with exit", line=r"nvcc' failed with exit \w+ (?:137|-9)$"),
        ],
        memory=True,
        for_bazel="--per_file_copt=FILE@-O1 does so for one file.",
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
        "The Java heap was too small. Raise build_memory_limit or swap_size, or name fewer `targets` in the recipe.",
        [
            Sign("outofmemoryerror", line=r"^(?!.*native thread).*outofmemoryerror(?::|$)"),
            "bazel ran out of memory",
            "could not reserve enough space for",
        ],
        memory=True,
        explains=["bazel_server_died"],
        for_bazel="When you run Bazel yourself, raise the startup option --host_jvm_args=-Xmx.",
    ),
    Kind(
        "bazel_server_died",
        "Bazel's server vanished, which usually means that the host ran out of memory (dmesg tells). Raise swap_size,"
        " or lower build_memory_limit to leave other programs room. The same command then resumes.",
        [
            "unexpected eof from bazel server",
            "server terminated abruptly",
            "server finished rpc without an explicit exit code",
            "insufficient memory for the java runtime environment",
            Sign("killed process", line=r"out of memory.*\((?:java|bazel)"),
        ],
        memory=True,
    ),
]
