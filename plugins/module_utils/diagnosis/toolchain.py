"""Compilers and CMake that are absent, or do not fit the source."""

from __future__ import absolute_import, division, print_function

from .signs import COMPILERS, IN_ERROR, MISSING, Kind, Sign, header_missing, not_run

_CPU_FLAG = r"[^\w-]-m(?:avx|sse|ssse|fma|f16c|popcnt|pclmul|aes|bmi|mmx|fpmath|fpu|float-abi|no-avx|no-sse|32\b|64\b)"
_NEWER_HEADER = (
    r"(?:filesystem|charconv|optional|variant|string_view|span|concepts|ranges|format|bit|arm_(?:bf16|sve)\.h)"
)

KINDS = [
    Kind(
        "compiler_missing",
        "The compiler is not installed, or does not run. Add it to the recipe's `packages`, or correct the recipe's "
        "`compiler` and any CC or CXX in its `environment`.",
        [
            Sign("compiler could be found", line=r"no cmake_"),
            "could not find compiler set in environment variable",
            Sign("is not a full path", line=r"_compiler"),
            Sign("compiler", line=r"^configure: error: (?:no acceptable|.*compiler cannot create)"),
            Sign("cannot execute", line=r"cannot execute .cc1"),
            Sign("error trying to exec", line=r"cc1"),
            Sign("failed to preprocess host compiler", before=MISSING),
            "unknown compiler(s)",
            not_run(COMPILERS),
        ],
    ),
    Kind(
        "x86_flag_on_arm",
        "The compiler got a flag or a header for another processor. Take the flag out of the recipe's `flags` or "
        "`environment`, or turn that code off in its `extra_flags`.",
        [
            Sign("unrecognized command", line=_CPU_FLAG),
            Sign("unsupported option", line=_CPU_FLAG),
            Sign("unknown argument", line=_CPU_FLAG),
            Sign("unknown value", line=r"(?:x86-64|haswell|nocona|core2|skylake|sandybridge|nehalem).*-m(?:arch|tune)"),
            header_missing(r"(?:\w{1,3}mintrin|x86intrin|cpuid)\.h"),
        ],
        for_bazel="If Bazel added it, set bazel_version to a release that knows this CPU.",
    ),
    Kind(
        "toolchain_too_old",
        "The compiler or the assembler is too old for this source. Set the recipe's `compiler` to a newer one, with "
        "binutils to match, or turn off the code that needs it in its `extra_flags`.",
        [
            "unknown architectural extension",
            Sign("invalid feature modifier", line=r"-m(?:arch|cpu)"),
            Sign("unknown value", line=r"armv[89].*-march"),
            Sign("unknown architecture", line=r"armv[89]"),
            Sign("selected processor does not support", line=r"error: "),
            Sign("unrecognized command", line=r"line option .-std="),
            Sign("invalid value", line=r"in .-std="),
            Sign("vld", line=IN_ERROR + r"\bvld1q?_\w+_x[234]\b"),
            "requires the language dialect",
            "no known features for",
            Sign("the compiler feature", line=r"is not known"),
            Sign("must be at least", line=IN_ERROR + r"\b%s version must" % COMPILERS),
            Sign("is required", line=IN_ERROR + r"\b%s (?:version )?(?:>= ?)?[\d.]+\+? (?:or \w+ )?is req" % COMPILERS),
            Sign("requires", line=IN_ERROR + r"requires (?:at least )?%s[ -](?:version )?(?:>= ?)?\d" % COMPILERS),
            Sign("compiler", line=IN_ERROR + r"compiler (?:is too old|does not support|with support for c\+\+)"),
            header_missing(_NEWER_HEADER),
        ],
    ),
    Kind(
        "compiler_too_new",
        "This compiler is stricter than the source's own was. Set the recipe's `compiler` to an older one, turn "
        "-Werror off in its `extra_flags`, or mend the source with its `extra_fixups`.",
        [
            Sign("werror", line=r"\[-werror[=,]"),
            Sign("did you forget to", line=r"include <(?:cstdint|limits|cstddef)>", in_warning=True),
            Sign("numeric_limits", line=r"error: .*is not a member of .std"),
            Sign("does not allow", line=r"error: iso c\+\+1[7z]"),
        ],
        explains=["source_compile_error"],
    ),
    Kind(
        "glibc_gettid_conflict",
        "The bundled gRPC defines gettid, as glibc does from 2.30. Rename gRPC's with the recipe's `extra_fixups`, or"
        " build a newer release.",
        [
            Sign("gettid", line=r"error: .*(?:ambiguating|conflicting|declar|cannot be overloaded|redefinition)"),
        ],
        for_bazel="If Bazel itself was being built, raise bazel_version.",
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
        "cmake_too_old",
        'This source needs a newer CMake. Set the recipe\'s `cmake_version` to a range such as ">=3.26", and one that '
        "fits is supplied.",
        [
            Sign("or higher is required", line=r"cmake \d"),
            "is not known to this version of cmake",
            # What CMake allows from 3.12 to 3.14 on, in projects that do not say that they need it.
            "may not link to anything",
            Sign("install targets given", line=r"given no \w+ destination|does not exist in this directory"),
            Sign("cmake", line=IN_ERROR + r"cmake (?:version )?>= ?[\d.]+ (?:is )?required"),
        ],
    ),
    Kind(
        "cmake_too_new",
        "This CMake has dropped something that the source uses. Set the recipe's `cmake_version` to a range such as "
        '"<4", and one that fits is supplied.',
        ["has been removed from cmake", "may not be set to old behavior"],
    ),
    Kind(
        "flag_unknown",
        "The tool does not accept this option. Correct it in the recipe's `flags`, `extra_flags` or `environment`. If "
        "the project itself gives it to the compiler, set the recipe's `compiler` to one that knows it.",
        [
            Sign("unrecognized command", line=r"error: "),
            Sign("unknown argument", line=r"error: unknown argument"),
            Sign("nvcc fatal", line=r"unknown option|a single input file is required|cannot compile in the"),
            Sign("unrecognized option", line=r"^(?:g?make|ninja|configure: error|\S*\bld): "),
            Sign("no such option", line=r"^no such option: -"),
        ],
    ),
]
