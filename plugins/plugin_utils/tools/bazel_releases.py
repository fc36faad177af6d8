"""Bazel's published files, as sources to download. None stands for a file whose checksum is not known."""

from __future__ import annotations

from ..downloads.sources import Source
from ..pins import pins

_RELEASES = "https://github.com/bazelbuild/{}/releases/download"


def binary_name(version: str, architecture: str) -> str:
    return f"bazel-{version}-linux-{'arm64' if architecture == 'aarch64' else architecture}"


def binary(version: str, architecture: str) -> Source | None:
    checksum = pins("bazel")["binary"].get(architecture, {}).get(version)
    if not checksum:
        return None
    name = binary_name(version, architecture)
    if architecture == "x86_64" and version in pins("bazel")["on_npm"]:
        package = f"@bazel/bazel-linux_x64@{version}"
        return Source(name, checksum, _urls(version, name), npm=package, member=f"package/{name}")
    return Source(name, checksum, _urls(version, name))


def dist(version: str) -> Source | None:
    checksum = pins("bazel")["dist"].get(version)
    name = f"bazel-{version}-dist.zip"
    return Source(name, checksum, _urls(version, name)) if checksum else None


def bazelisk(architecture: str) -> Source:
    release = pins("bazel")["bazelisk"]
    label = {"x86_64": "amd64", "aarch64": "arm64"}[architecture]
    return Source(
        f"bazelisk-linux-{label}",
        release[architecture],
        url=(f"{_RELEASES.format('bazelisk')}/v{release['version']}/bazelisk-linux-{label}",),
        npm=f"@bazel/bazelisk@{release['version']}",
        member=f"package/bazelisk-linux_{label}",
    )


def _urls(version: str, name: str) -> tuple[str, ...]:
    return (f"{_RELEASES.format('bazel')}/{version}/{name}", f"https://releases.bazel.build/{version}/release/{name}")
