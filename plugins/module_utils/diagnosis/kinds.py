"""The known causes of failure. A new one is an entry in its subject's file, with a log in its test."""

from __future__ import absolute_import, division, print_function

from . import bazel, cuda, downloads, host, memory, project, python, source, toolchain

# Where two kinds match the same line, the one listed first wins.
KINDS = [
    kind
    for subject in (host, memory, bazel, cuda, python, downloads, toolchain, project, source)
    for kind in subject.KINDS
]

# Circumstances that tell two kinds with the same message apart.
CLUES = {
    "32-bit": ("gnueabihf", "armhf", "armv7l", "armv6l", "i686-linux-gnu", "i386-linux-gnu"),
    "bazel": ("bazel ", "bazel-out/", "_bazel_"),
    "bootstrap": ("building bazel from scratch", "the system is out of resources", "com.sun.tools.javac.main"),
    "clang link": ("linker command failed due to signal",),
    "cmake gave up": ("each download failed",),
    "gpu unused": ("skipping registering gpu devices", "cannot dlopen some gpu libraries"),
    "pip gave up": ("no matching distribution found",),
}
