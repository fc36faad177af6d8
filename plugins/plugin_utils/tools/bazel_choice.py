"""How a board gets a Bazel version. The planner and the role both ask here, so they cannot disagree."""

from __future__ import annotations

from typing import Any

from ...module_utils.errors import FleetError
from ...module_utils.versions import version_text, version_tuple
from ..downloads.sources import Source, parse_source
from . import bazel_bootstrap, bazel_releases
from .bazel_bootstrap import Board
from .jdk_choice import choose_jdk

METHODS = ("auto", "binary", "bazelisk", "bootstrap")
# The binary, and the install base that it unpacks.
_BINARY_DISK_MB = 600


def choose_bazel(
    board: Board,
    version: object,
    method: str = "auto",
    source: object = None,
    executable: str | None = None,
    heap: object = None,
    *,
    memory_limit: object = None,
    jdk_version: object = None,
    jdk_source: object = None,
) -> dict[str, Any]:
    """The arguments are the roles' variables. `memory_mb` is the RAM and swap that getting Bazel needs.

    `origin` changes whenever the installed Bazel must be replaced. A bootstrap adds the key `bootstrap`, and Bazelisk
    adds `binary`: the source of what it would download, where that is pinned.
    """
    release = _release(version)
    if executable:
        return _choice(release, "existing", None, origin=f"existing {executable}")
    given = parse_source(source, "bazel_source") if source else None
    architecture = board["architecture"]
    method = _method(method, release, architecture, given)
    if method == "binary":
        return _choice(release, method, given or _pinned_binary(release, architecture))
    if method == "bazelisk":
        _require_published_binary(release, architecture)
        binary = bazel_releases.binary(release, architecture)
        return _choice(
            release,
            method,
            given or bazel_releases.bazelisk(architecture),
            binary=binary.as_options() if binary else None,
        )
    archive = given or _pinned_dist(release, architecture)
    plan = bazel_bootstrap.plan_bootstrap(board, version_tuple(release), heap, memory_limit)
    if not given:
        plan["environment"].update(bazel_bootstrap.compiler_for_release(board, version_tuple(release)))
    jdk = choose_jdk(board, jdk_version, release, jdk_source)
    return _choice(
        release,
        method,
        archive,
        jdk=jdk["version"],
        packages=bazel_bootstrap.PACKAGES + jdk["packages"],
        disk_mb=bazel_bootstrap.DISK_MB,
        memory_mb=plan.pop("memory_mb"),
        heap_mb=plan.pop("heap_mb"),
        bootstrap=plan,
    )


def _choice(version: str, method: str, source: Source | None, **particulars: Any) -> dict[str, Any]:
    return {
        "version": version,
        "method": method,
        "source": source.as_options() if source else None,
        "origin": f"{method} {source.sha256 or source.commit}" if source else method,
        "jdk": None,
        "packages": [],
        "disk_mb": _BINARY_DISK_MB,
        "memory_mb": 0,
        "heap_mb": None,
        **particulars,
    }


def _release(version: object) -> str:
    if version in (None, ""):
        raise FleetError("bazel_version is not set.", "Set it to a release such as '0.26.1'.")
    release = version_text(version, "bazel_version")
    if release.count(".") != 2:
        raise FleetError(f"bazel_version: '{release}' is not a release.", "Give all three numbers, like '6.5.0'.")
    return release


def _method(asked: str, version: str, architecture: str, given: Source | None) -> str:
    method = str(asked or "auto").strip().lower()
    if method not in METHODS:
        raise FleetError(f"bazel_method: '{asked}' is not a method.", f"Use one of {', '.join(METHODS)}.")
    if method != "auto":
        return method
    if given:
        return "bootstrap" if given.name.endswith(".zip") else "binary"
    return "binary" if bazel_releases.binary(version, architecture) else "bootstrap"


def _is_published(version: str, architecture: str) -> bool:
    return architecture == "x86_64" or (architecture == "aarch64" and version_tuple(version) >= (3, 4))


def _require_published_binary(version: str, architecture: str) -> None:
    if not _is_published(version, architecture):
        raise FleetError(
            f"Bazel {version} was never released as a binary for {architecture}.", "Set bazel_method to bootstrap."
        )


def _pinned_binary(version: str, architecture: str) -> Source:
    _require_published_binary(version, architecture)
    return bazel_releases.binary(version, architecture) or _refuse_unpinned(version, architecture, "binary")


def _pinned_dist(version: str, architecture: str) -> Source:
    return bazel_releases.dist(version) or _refuse_unpinned(version, architecture, "dist.zip")


def _refuse_unpinned(version: str, architecture: str, kind: str) -> Source:
    remedy = f"Set bazel_source to the url and sha256 of bazel-{version}-dist.zip"
    if _is_published(version, architecture):
        remedy += f" or {bazel_releases.binary_name(version, architecture)}, or set bazel_method to bazelisk"
    raise FleetError(f"No checksum is known for the {kind} of Bazel {version}.", f"{remedy}.")
