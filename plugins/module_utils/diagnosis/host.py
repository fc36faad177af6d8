"""The host's disk, clock, swap and processor."""

from __future__ import absolute_import, division, print_function

from .signs import Kind, Sign

KINDS = [
    Kind(
        "disk_full",
        "Free some space, or set build_dir to a folder on a larger disk. The same command then resumes.",
        ["no space left on device", "disk quota exceeded", "you don't have enough free space in"],
        explains=[
            "download_failed",
            "bazel_server_died",
            "swap_unsupported",
            "checksum_mismatch",
            "link_failed",
            "configure_failed",
            "unknown",
        ],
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
            Sign("still dirty after", line=r"^ninja: error: manifest"),
        ],
        explains=["download_failed"],
    ),
    Kind(
        "apt_lock",
        "Another package manager, often the automatic updater, holds apt's lock. Let it finish and run again. Do not "
        "delete the lock file.",
        [
            Sign("could not get lock", line=r"^(?!waiting).*/var/(?:lib|cache)/(?:dpkg|apt)"),
            Sign("unable to acquire the dpkg frontend lock", line=r"another process"),
            Sign("unable to lock the administration directory", line=r"another process"),
            Sign("locked by another process", line=r"dpkg"),
            "failed to lock apt for exclusive operation",
        ],
    ),
    Kind(
        "swap_unsupported",
        "This kernel or file system cannot swap. Set build_dir to a folder on ext4; a kernel without CONFIG_SWAP must"
        " be replaced, or swap_size set to 0.",
        [
            Sign("swapon failed", line=r"not implemented|invalid argument|not supported"),
            Sign("swapon", line=r"read swap header failed|appears to have holes|swapfile has holes"),
            "swap area needs to be at least",
            "swapfile must not be copy-on-write",
            Sign("fallocate failed", line=r"not supported", weak=True),
        ],
    ),
    Kind(
        "wrong_architecture_binary",
        "This file was built for another processor, or is damaged. Compare what `file` says of it with `uname -m`.",
        [
            "exec format error",
            "cannot execute binary file",
            "file in wrong format",
            Sign("wrong elf class", weak=True),
        ],
        for_bazel="If it is Bazel, correct bazel_source or bazel_executable.",
    ),
    Kind(
        "glibc_too_new",
        "The file was built for a newer C or C++ library than this host has. Build it on this host's release or an "
        "older one.",
        [Sign("not found", line=r"version \W{1,3}(?:glibc|glibcxx|cxxabi)_[\d.]+\W{1,3} not found")],
    ),
    Kind(
        "illegal_instruction",
        "The program uses instructions that this CPU lacks. Build on this host, without -march flags for another in "
        "the recipe's `flags`. For numpy 1.19.5 on aarch64, put OPENBLAS_CORETYPE=ARMV8 in its `environment`.",
        [
            "illegal instruction",
            Sign("sigill", line=r"signal|sigill \("),
            Sign("was compiled to use", line=r"aren't available on your machine"),
        ],
        explains=["unknown", "bazel_server_died"],
    ),
]
