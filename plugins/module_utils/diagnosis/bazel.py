"""Bazel and its JDK."""

from __future__ import absolute_import, division, print_function

from .signs import Kind, Sign

KINDS = [
    Kind(
        "bazel_flag_unknown",
        "This Bazel does not know an option. Set bazel_version to the release that the source was made for, or "
        "correct the recipe's `flags`.",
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
        "This build needs another JDK. Clear any JAVA_HOME or JAVA_VERSION that the build's user inherits, or add the"
        " right JDK to the recipe's `packages`.",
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
        for_bazel="jdk_version chooses Bazel's own.",
    ),
    Kind(
        "toolchain_cpu_unknown",
        "Bazel has no C++ toolchain for this CPU's name. Set bazel_version to a release that knows it, or give --cpu "
        "in the recipe's `extra_flags`.",
        [
            "no toolchain found for cpu",
            "does not contain a toolchain for",
            "no default_toolchain found for cpu",
            Sign("no matching toolchains found", line=r"cpp"),
            "unable to find a cc toolchain using toolchain resolution",
        ],
    ),
]
