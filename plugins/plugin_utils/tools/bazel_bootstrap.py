"""How to compile Bazel from its dist.zip inside a board's memory.

compile.sh has two stages: one javac call over all of Bazel's Java, and then that Java building the real binary.
Unless told, each JVM takes a quarter of the RAM as its heap: too little on a small board, and no bound on the jobs.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...module_utils.board.system import is_32_bit
from ...module_utils.errors import FleetError
from ...module_utils.sizes import parse_size_mb
from ...module_utils.versions import version_tuple

Board = Mapping[str, Any]
Version = tuple[int, ...]

DISK_MB = 3000
PACKAGES = ["g++", "python3", "unzip", "zip"]

_SCRIPT = "scripts/bootstrap/compile.sh"
_JVM_OVERHEAD_MB = 300
_JOB_MB = 900
# A 32-bit JVM needs its heap in one piece of a 3 GB address space.
_DEFAULT_HEAP_32_BIT_MB = 1536
_LARGEST_HEAP_32_BIT_MB = 2048


def plan_bootstrap(board: Board, version: Version, heap: object, memory_limit: object) -> dict[str, Any]:
    """The memory that it needs, and the environment, flags and source edits that keep it to that."""
    available_mb = board["memory_mb"]
    if memory_limit not in (None, ""):
        available_mb = min(available_mb, parse_size_mb(memory_limit, "bazel_memory_limit"))
    heap_mb = _javac_heap_mb(board, version, heap, available_mb)
    server_heap_mb = _clamp(available_mb // 3, 512 if version < (3,) else 768, _DEFAULT_HEAP_32_BIT_MB)
    if heap not in (None, ""):
        server_heap_mb = max(server_heap_mb, heap_mb)
    jobs = _clamp((available_mb - server_heap_mb - _JVM_OVERHEAD_MB) // _JOB_MB, 1, board["cores"])
    # compile.sh reads JAVA_VERSION as the language level, and a BAZEL as leave to skip the first stage.
    environment = {"JAVA_VERSION": "", "BAZEL": ""}
    # compile.sh unsets JAVA_TOOL_OPTIONS, so the second stage's heap can only be set in the script.
    jar = "-jar ${ARCHIVE_DIR}/libblaze.jar"
    fixups = [_edit("second stage's heap", _SCRIPT, f"  {jar}", f" -Xmx{server_heap_mb}m {jar}")]
    if version >= (0, 16):
        environment["BAZEL_JAVAC_OPTS"] = f"-J-Xmx{heap_mb}m"
    else:
        fixups.append(
            _edit("javac's heap", _SCRIPT, 'UTF-8 "@${paramfile}"', f'UTF-8 -J-Xmx{heap_mb}m "@${{paramfile}}"')
        )
    return {
        "heap_mb": heap_mb,
        "memory_mb": max(heap_mb, server_heap_mb + jobs * _JOB_MB) + _JVM_OVERHEAD_MB,
        "environment": environment,
        "flags": [f"--jobs={jobs}", "--curses=no", "--color=no", *_host_jdk_flags(version)],
        "fixups": fixups + _portability_fixups(board, version),
    }


def compiler_for_release(board: Board, version: Version) -> dict[str, str]:
    """The environment that picks a compiler for the unpatched release. Raises where that cannot be compiled."""
    if is_32_bit(board["architecture"]) and version >= (0, 5, 2):
        raise FleetError(
            f"From 0.5.2, Bazel's source does not compile for a 32-bit userland such as {board['architecture']}.",
            "Use a 64-bit system, or set bazel_source to a dist.zip patched for it, or bazel_executable to a Bazel.",
        )
    too_new = (11,) if version < (5,) else (13,) if version < (6,) else None
    if too_new is None or version_tuple(board["gcc"] or "") < too_new:
        return {}
    usable = [found for found in board["compilers"] if version_tuple(found["version"]) < too_new]
    if not usable:
        raise FleetError(
            f"The source of this Bazel does not compile with GCC {board['gcc']}.",
            f"Install g++-{too_new[0] - 1} or older beside it, or set bazel_source to a patched dist.zip.",
        )
    return {"CC": max(usable, key=lambda found: version_tuple(found["version"]))["path"]}


def _javac_heap_mb(board: Board, version: Version, heap: object, available_mb: int) -> int:
    if heap in (None, ""):
        # Below the floor javac cannot finish at all, so a small board goes into swap instead.
        floor_mb = 768 if version < (1,) else 1024 if version < (6,) else 1536
        ceiling_mb = _DEFAULT_HEAP_32_BIT_MB if is_32_bit(board["architecture"]) else 2048
        return _clamp(available_mb * 3 // 4 - _JVM_OVERHEAD_MB, floor_mb, ceiling_mb)
    heap_mb = parse_size_mb(heap, "bazel_bootstrap_heap")
    if heap_mb < 16:
        raise FleetError(f"bazel_bootstrap_heap: no JVM starts in {heap_mb} MB.", "Write it like 2G or 1500M.")
    if is_32_bit(board["architecture"]) and heap_mb > _LARGEST_HEAP_32_BIT_MB:
        raise FleetError(
            f"bazel_bootstrap_heap: a 32-bit JVM cannot count on reserving {heap_mb} MB.", "Set it to 2G or less."
        )
    return heap_mb


def _host_jdk_flags(version: Version) -> list[str]:
    """Otherwise the second stage downloads a JDK, which may be for another architecture."""
    # Bazel 5 picks its JDKs as toolchains, and accepts --host_javabase only to ignore it.
    if version >= (5,):
        return ["--tool_java_runtime_version=local_jdk"]
    return ["--host_javabase=@local_jdk//:jdk"] if version >= (0, 16) else []


def _portability_fixups(board: Board, version: Version) -> list[dict[str, Any]]:
    fixups = []
    # The JVM reports its own architecture, so a 32-bit userland on a 64-bit kernel needs no edit.
    if board["architecture"] == "aarch64" and version < (0, 5):
        cpu_names = "src/main/java/com/google/devtools/build/lib/util/CPU.java"
        fixups.append(_edit("aarch64 is ARM", cpu_names, '"arm", "armv7l")', '"arm", "armv7l", "aarch64")'))
    if version_tuple(board["glibc"] or "") >= (2, 30) and version < (2,):
        # The macro carries the new name to the calls further down the file.
        renamed = "#define gettid grpc_gettid\nstatic long grpc_gettid(void)"
        logging = "third_party/grpc/src/core/**/log_linux.c*"
        fixups.append(_edit("gRPC's gettid clashes with glibc's", logging, "static long gettid(void)", renamed))
    return fixups


def _edit(name: str, file: str, find: str, replace: str) -> dict[str, Any]:
    return {"name": name, "files": [file], "find": find, "replace": replace}


def _clamp(value: int, lowest: int, highest: int) -> int:
    return max(lowest, min(value, highest))
