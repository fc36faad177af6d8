"""Errors that say only in which step the source failed. Any other kind on the same line says more."""

from __future__ import absolute_import, division, print_function

from .signs import NO_PROBE, Kind, Sign

_PLACE = r"^(?!\{standard input\})\S+(?::\d+(?::\d+)?|\(\d+\)): "

KINDS = [
    Kind(
        "undefined_symbol_link",
        "A library lacks a symbol that its user needs. Check that it is linked and exports the symbol, that no stale "
        "generated source went into it, and that both were built with the same `compiler` and `flags`.",
        [
            "undefined reference to",
            "undefined symbol",
            "undefined hidden symbol",
            "dso missing from command line",
        ],
        explains=["link_failed"],
    ),
    Kind(
        "link_failed",
        "The linker rejects these objects. Correct the recipe's `flags`: a static library in a shared one needs "
        "-fPIC, and old C with a variable defined twice needs -fcommon.",
        [
            "multiple definition of",
            "duplicate symbol",
            "recompile with -fpic",
            "relocation truncated to fit",
            Sign("nvlink", line=r"^nvlink (?:error|fatal)"),
            Sign("ld returned", line=r"^collect2", before=".", weak=True),
            Sign("linker command failed with exit code", before=".", weak=True),
        ],
    ),
    # Its signs are crashes that resemble a memory death and are none.
    Kind(
        "unknown",
        "No known cause matches. Read the log from its first error on.",
        [
            "a fatal error has been detected by the java runtime environment",
            Sign("internal compiler error", line=r"error: (?:segmentation fault|in \w|bus error|aborted)"),
        ],
        explains=["bazel_server_died"],
    ),
    Kind(
        "source_compile_error",
        "The compiler rejects this source, and more memory will not help. Correct the source or the recipe's `flags`,"
        " or set its `compiler` to the one that this release was tested with.",
        [
            Sign("error", line=NO_PROBE + _PLACE + r"(?:fatal |catastrophic )?error(?: #[\w-]+)?: "),
        ],
    ),
    Kind(
        "configure_failed",
        "The project refused its configuration, for the reason shown. Change the recipe's `flags` or `environment` to"
        " suit, or add what it asks for to its `packages`.",
        [
            # FindCUDA's compiles are CMake scripts, which fail after nvcc has given the reason.
            Sign("cmake error", line=r"^cmake error(?! at \S+\.cu\.o\S*cmake)"),
            Sign("configure: error", line=r"^configure: error"),
            Sign("stop", line=r"^\S+:\d+: \*\*\* .*stop\.$"),
        ],
    ),
]
