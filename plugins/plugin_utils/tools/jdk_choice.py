"""Which JDK a board gets, and from where."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ...module_utils.errors import FleetError
from ...module_utils.versions import version_text, version_tuple
from ..downloads.sources import Source, parse_source
from ..pins import pins

_DEBIAN_ARCHITECTURES = {
    "x86_64": "amd64",
    "aarch64": "arm64",
    "armv7l": "armhf",
    "armv6l": "armhf",
    "i686": "i386",
    "ppc64le": "ppc64el",
}
_TEMURIN_ARCHITECTURES = {"x86_64": "x64", "aarch64": "aarch64", "armv7l": "arm"}
# From the first Bazel that bootstraps with them; the preferred one first.
_JDKS_BY_BAZEL = [((7, 2), [21]), ((5, 3), [11]), ((3, 3), [11, 8]), ((0,), [8])]


def choose_jdk(
    board: Mapping[str, Any], version: object = None, bazel_version: object = None, source: object = None
) -> dict[str, Any]:
    """`version`, `packages`, and either `home` (of the distribution's JDK) or `source` (of an archive)."""
    candidates = _candidates(version, bazel_version)
    if source:
        return _from_archive(candidates[0], parse_source(source, "jdk_source"), [])
    architecture = board["architecture"]
    for major in candidates:
        if _is_packaged(board, major):
            home = f"/usr/lib/jvm/java-{major}-openjdk-{_DEBIAN_ARCHITECTURES.get(architecture, architecture)}"
            return {"version": major, "packages": [f"openjdk-{major}-jdk-headless"], "home": home, "source": None}
    for major in candidates:
        if archive := _temurin(major, architecture):
            needs_libatomic = (major, architecture, board["package_manager"]) == (8, "armv7l", "apt")
            return _from_archive(major, archive, ["libatomic1"] if needs_libatomic else [])
    raise FleetError(
        f"No JDK {candidates[0]} is known for {board['distribution']['id']} {board['distribution']['version']} "
        f"on {architecture}.",
        "Set jdk_source to the url and sha256 of a JDK archive for that architecture.",
    )


def _candidates(version: object, bazel_version: object) -> list[int]:
    if version not in (None, ""):
        match = re.fullmatch(r"(?:1\.(?=[78]$))?([7-9]|[1-9][0-9])", str(version).strip())
        if not match:
            raise FleetError(f"jdk_version: '{version}' is not a major version.", "Write it like 8, 11 or 21.")
        return [int(match.group(1))]
    if bazel_version in (None, ""):
        raise FleetError("The jdk role does not know which JDK to install.", "Set jdk_version or jdk_bazel_version.")
    bazel = version_tuple(version_text(bazel_version, "jdk_bazel_version"))
    return next(majors for first, majors in _JDKS_BY_BAZEL if bazel >= first)


def _is_packaged(board: Mapping[str, Any], major: int) -> bool:
    distribution = board["distribution"]
    releases = pins("jdk")["packaged"].get(distribution["id"], {}).get(major)
    if not releases or board["package_manager"] != "apt":
        return False
    first, last = map(version_tuple, releases)
    return first <= version_tuple(distribution["version"] or "")[: len(first)] <= last


def _temurin(major: int, architecture: str) -> Source | None:
    archive = pins("jdk")["archives"].get(major)
    label = _TEMURIN_ARCHITECTURES.get(architecture)
    if not archive or label not in archive["sha256"]:
        return None
    name = archive["name"].format(label)
    return Source(name, archive["sha256"][label], url=(f"{archive['release']}/{name}",))


def _from_archive(major: int, archive: Source, packages: list[str]) -> dict[str, Any]:
    return {"version": major, "packages": packages, "home": None, "source": archive.as_options()}
