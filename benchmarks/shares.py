"""A Bazel build with CUDA on two hosts of one core each, with shares and with distcc. Run it on an idle machine."""

from __future__ import annotations

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import lab
from lab import bazels, ggml, toolkits

from . import kernels
from .contenders import COLLECTIONS, FLAGS
from .race import Race
from .tables import table

_KERNELS = kernels.quickest(6)
_CUDA_KERNELS = ["argsort", "binbcast", "convert", "cpy", "getrows", "mmvf", "norm", "rope", "softmax", "unary"]
_TARGETS = [f"//:{Path(kernel).stem}" for kernel in (*_KERNELS, *_CUDA_KERNELS)]
# As TensorFlow's own wrapper does, it gives some files to nvcc.
_COMPILER = """#!/bin/sh
for word; do
    [ "$last" != -o ] || object=$word
    [ "$last" != -MF ] || dependencies=$word
    case $word in *.cu.cc) kernel=${{word%.cc}} source=$word ;; esac
    last=$word
done
if [ -n "$kernel" ]; then
    echo "$object: $source" > "$dependencies"
    exec {nvcc} -arch=sm_87 -std=c++17 -O3 -use_fast_math -extended-lambda -I{ggml}/ggml/include -I{ggml}/ggml/src \\
        -I{ggml}/cublas -c {ggml}/ggml/src/ggml-cuda/"$kernel" -o "$object"
fi
case $object in bazel-out/*) exec {sender} gcc "$@" ;; esac
exec gcc "$@"
"""
_SHARE_RULE = Path(__file__).parent.parent / "plugins/plugin_utils/engines/share.bzl"


class Host:
    """A workspace, a Bazel and a core of its own."""

    def __init__(self, folder: Path, number: int) -> None:
        self.folder, self._number = folder / f"host{number}", number
        self.workspace = self.folder / "workspace"
        self.pinned = ["taskset", "-c", str(sorted(os.sched_getaffinity(0))[number])]
        self.bazel = [str(bazels.official()), f"--output_user_root={folder.parent}/bazel"]
        self.bazel.append(f"--output_base={self.folder}/output")
        shutil.rmtree(self.folder, ignore_errors=True)
        kernels.write_workspace(self.workspace, _KERNELS)
        with open(self.workspace / "BUILD", "a") as rules:
            for name in _CUDA_KERNELS:
                (self.workspace / f"{name}.cu.cc").touch()
                rules.write(f'cc_library(name = "{name}", srcs = ["{name}.cu.cc"], linkstatic = True)\n')
        self.compiler = folder / "gcc"
        self.write_compiler("")

    def write_compiler(self, sender: str) -> None:
        nvcc = toolkits.toolkit(toolkits.NEW) / "bin/nvcc"
        self.compiler.write_text(_COMPILER.format(nvcc=nvcc, ggml=ggml.sources(), sender=sender))
        self.compiler.chmod(0o755)

    def start(self, targets: list[str], **options: Any) -> subprocess.Popen[bytes]:
        task = {"workspace": str(self.workspace), "targets": targets, "state_dir": str(self.folder / "state")}
        task.update(
            bazel=self.bazel[0], startup_flags=self.bazel[1:], flags=[*FLAGS, "--nocheck_visibility"], **options
        )
        whole = {**task, "environment": {"CC": str(self.compiler)}}
        return _start_module("bazel_build", whole, self.folder / "task.json", self.pinned)

    def start_share(self, cache: str) -> subprocess.Popen[bytes]:
        package = self.workspace / "share"
        package.mkdir()
        shutil.copy(_SHARE_RULE, package)
        rule = f'share(name = "share", targets = {_TARGETS}, turns = [{self._number}], of = 2)'
        (package / "BUILD").write_text(f'load(":share.bzl", "share")\n{rule}\n')
        return self.start(["//share"], remote_cache=cache)

    def stop(self) -> None:
        _succeed(self.start(_TARGETS, state="stopped"))


def alone(folder: Path) -> float:
    host = Host(folder, 0)
    return _seconds(lambda: _succeed(host.start(_TARGETS)))


def with_shares(folder: Path) -> float:
    """As build.yml does it: the builder waits for its own share alone, and then builds everything."""
    builder, helper = Host(folder, 0), Host(folder, 1)

    def build() -> None:
        helping = helper.start_share(cache)
        _succeed(builder.start_share(cache))
        _succeed(builder.start(_TARGETS, remote_cache=cache))
        helping.kill()

    with _cache(folder) as cache:
        seconds = _seconds(build)
        helper.stop()
    return seconds


def with_distcc(folder: Path) -> float:
    """At its best: under plain Bazel, with all of the C++ on the helper from the start, and memory for all of nvcc."""
    lab.require("distcc")
    builder, helper, port = Host(folder, 0), Host(folder, 1), free_port()
    hosts = f"DISTCC_DIR={builder.folder} DISTCC_HOSTS=127.0.0.1:{port}/1 DISTCC_PAUSE_TIME_MSEC=100"
    builder.write_compiler(f"env {hosts} distcc")
    serve = ["distccd", "--daemon", "--no-detach", "--listen=127.0.0.1", "--allow=127.0.0.1", f"--port={port}"]
    build = [*builder.pinned, *builder.bazel, "--batch", "build", *FLAGS, "--jobs=16", "--local_resources=9000,16,1"]
    environment = {**os.environ, "CC": str(builder.compiler)}
    with subprocess.Popen([*helper.pinned, *serve, "--jobs=1", "--nice=0", "--enable-tcp-insecure"]) as server:
        try:
            return _seconds(lambda: lab.cache.call(*build, *_TARGETS, cwd=builder.workspace, env=environment))
        finally:
            server.terminate()


@contextmanager
def _cache(folder: Path) -> Iterator[str]:
    lab.require("nginx-light")
    port, password = free_port(), secrets.token_hex()
    task = {"dir": str(folder / "cache"), "size": "1G", "listen": "127.0.0.1", "port": port, "password": password}
    _succeed(_start_module("_cache_server", task, folder / "cache.json", []))
    try:
        yield f"http://fleet:{password}@127.0.0.1:{port}"
    finally:
        _succeed(_start_module("_cache_server", {**task, "state": "absent"}, folder / "cache.json", []))


def _start_module(name: str, task: dict[str, Any], file: Path, prefix: list[str]) -> subprocess.Popen[bytes]:
    file.write_text(json.dumps({"ANSIBLE_MODULE_ARGS": task}))
    argv = [*prefix, sys.executable, "-m", f"ansible_collections.edgebuild.fleet.plugins.modules.{name}", str(file)]
    return subprocess.Popen(argv, cwd=COLLECTIONS, stdout=subprocess.PIPE)


def _succeed(process: subprocess.Popen[bytes]) -> None:
    output = process.communicate()[0]
    if process.returncode:
        raise RuntimeError(output)


def _seconds(work: Callable[[], object]) -> float:
    started_at = time.monotonic()
    work()
    return time.monotonic() - started_at


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def main() -> None:
    race = Race(Path(".bench/shares"))
    ways = {"alone": alone, "shares": with_shares, "distcc": with_distcc}
    times = {name: race.keep(name, partial(way, race.folder / name)) for name, way in ways.items()}
    rows = [[name, f"{seconds:.0f} s", f"{times['alone'] / seconds:.2f}x"] for name, seconds in times.items()]
    print(table([f"{len(_CUDA_KERNELS)} CUDA and {len(_KERNELS)} C++ kernels", "Time", "Speed-up"], rows))


if __name__ == "__main__":
    main()
