"""What a host lacks of CUDA and cuDNN, where each part comes from, and its facts afterwards. Pure."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ...module_utils.cuda.choice import destination, find_toolkit, is_default, missing_toolkit
from ...module_utils.errors import FleetError
from ...module_utils.versions import version_tuple
from ..pins import pins
from ..values import in_range
from .cuda_request import Request, Source, cudnn_version_of

Facts = dict[str, Any]

_PACKAGED_CUDNN = "/usr/lib/aarch64-linux-gnu"


@dataclass(frozen=True)
class NamedFile:
    """A file that the user must bring: NVIDIA publishes no checksum for it, and most need a login."""

    pattern: str
    url: str = ""


@dataclass(frozen=True)
class Archive:
    """A toolkit to unpack at `path`, or a cuDNN to unpack into the toolkit there."""

    kind: str
    version: str
    path: str
    files: tuple[Source | NamedFile, ...]

    @property
    def label(self) -> str:
        return f"{'CUDA' if self.kind == 'toolkit' else 'cuDNN'} {self.version}"


@dataclass
class Supply:
    """`board` has the facts as they will be, with the cuDNN that goes with `toolkit`."""

    board: Facts
    toolkit: dict[str, str] = field(default_factory=dict)
    run_toolkit: dict[str, str] = field(default_factory=dict)
    packages: list[str] = field(default_factory=list)
    archives: list[Archive] = field(default_factory=list)

    @property
    def swaps(self) -> bool:
        return not is_default(self.board, self.toolkit)

    @property
    def runtime(self) -> dict[str, str]:
        """Empty where the loader finds the libraries by itself."""
        path, run_path = self.toolkit["path"], self.run_toolkit["path"]
        needs_links = self.swaps or run_path != path or self.board.get("cudnn_path") == path
        return {"compiled_with": path, "run_with": run_path} if needs_links else {}


def jetpack_of(board: Facts) -> Facts:
    """Empty for a host that is no Jetson, or that neither the table nor its own CUDA tells about."""
    if not board.get("l4t"):
        return {}
    fitting = (each for each in pins("jetpack")["releases"] if in_range(board["l4t"], each["l4t"]))
    return next(fitting, {}) or _jetpack_as_installed(board)


def has_nvcc(board: Facts, toolkit: dict[str, str]) -> bool:
    return bool(_contents(board, toolkit).get("nvcc", True))


def supply_for(board: Facts, request: Request) -> Supply:
    supply, jetpack = Supply(dict(board)), jetpack_of(board)
    own = jetpack if request.install_jetpack else {}
    version = request.version or board["cuda"] or own.get("cuda", "")
    if request.install_jetpack and board.get("l4t") and not jetpack and not version:
        raise FleetError(
            f"It is not known which CUDA belongs to L4T {board['l4t']}.",
            "Run `sudo apt update; sudo apt install nvidia-jetpack` on the board.",
        )
    compile_only = _if_it_has(jetpack.get("compile_only", {}), version)
    run_version = request.run_version or (jetpack["cuda"] if compile_only else "")
    if run_version and not _same(run_version, version):
        supply.run_toolkit = _provide_run_toolkit(supply, run_version, _if_it_has(own, run_version))
    source = request.toolkit_source if request.version else None
    supply.toolkit = _provide_toolkit(supply, version, source, compile_only or _if_it_has(own, version))
    supply.run_toolkit = supply.run_toolkit or supply.toolkit
    if request.cudnn_sources:
        _unpack_cudnn(supply, cudnn_version_of(request.cudnn_sources[0]), request.cudnn_sources)
    else:
        _provide_cudnn(supply, compile_only or _if_it_has(own, version), replaces=bool(compile_only))
    return supply


def _jetpack_as_installed(board: Facts) -> Facts:
    """The packages that complete what is there. A missing cuDNN is that of the last JetPack up to this CUDA."""
    cuda = version_tuple(board["cuda"] or "")[:2]
    earlier = [each for each in pins("jetpack")["releases"] if version_tuple(each["cuda"]) <= cuda]
    if not earlier or "packages" not in earlier[-1]:
        return {}
    cudnn = board.get("cudnn") or earlier[-1]["cudnn"]
    major = version_tuple(cudnn)[0]
    packages = {
        "toolkit": "-".join(["cuda-toolkit", *map(str, cuda)]),
        "cudnn": f"libcudnn{major}-dev" + (f"-cuda-{cuda[0]}" if major >= 9 else ""),
    }
    return {"cuda": board["cuda"], "cudnn": cudnn, "packages": packages}


def _provide_run_toolkit(supply: Supply, version: str, release: Facts) -> dict[str, str]:
    if not release and not find_toolkit(supply.board, version):
        raise FleetError(
            f"The result is to run with CUDA {version}, which is not installed.",
            "Install it (on a Jetson, with cuda_install_jetpack=yes), or change cuda_run_version.",
        )
    return _provide_toolkit(supply, version, None, release)


def _provide_toolkit(supply: Supply, version: str, source: Source | None, release: Facts) -> dict[str, str]:
    """`release` is the entry of jetpack.yml that may be installed from."""
    found = find_toolkit(supply.board, version)
    if found and (has_nvcc(supply.board, found) or "packages" not in release):
        return found
    if not source and not release:
        raise missing_toolkit(supply.board, version)
    version = ".".join(map(str, version_tuple(version if source else release["cuda"])[:2]))
    toolkit = found or {"path": destination(version), "version": version}
    if "packages" in release and (found or not source):
        supply.packages.append(release["packages"]["toolkit"])
        if not supply.board["cuda_link"].get("resolved"):
            supply.board["cuda_link"] = {"kind": "link", "target": toolkit["path"], "resolved": toolkit["path"]}
    else:
        file = source or NamedFile(release["files"]["toolkit"], release["files"].get("toolkit_url", ""))
        supply.archives.append(Archive("toolkit", version, toolkit["path"], (file,)))
    supply.board["cuda"] = supply.board["cuda"] or version
    supply.board["cuda_toolkits"] = supply.board["cuda_toolkits"] + ([] if found else [toolkit])
    return toolkit


def _provide_cudnn(supply: Supply, release: Facts, replaces: bool) -> None:
    """A toolkit that is only for compiling cannot use the board's cuDNN, so its own `replaces` that."""
    board = supply.board
    if board.get("cudnn") and board.get("cudnn_headers", True) and not replaces:
        return
    if inside := _contents(board, supply.toolkit).get("cudnn"):
        board.update(cudnn=inside, cudnn_path=supply.toolkit["path"])
    elif "packages" in release:
        supply.packages.append(release["packages"]["cudnn"])
        board.update(cudnn=board.get("cudnn") or release["cudnn"], cudnn_path=_PACKAGED_CUDNN)
    elif release and release["files"]["cudnn"]:
        _unpack_cudnn(supply, release["cudnn"], tuple(map(NamedFile, release["files"]["cudnn"])))


def _unpack_cudnn(supply: Supply, version: str, files: tuple[Source | NamedFile, ...]) -> None:
    path, inside = supply.toolkit["path"], _contents(supply.board, supply.toolkit).get("cudnn")
    if inside and not _same(version, inside):
        raise FleetError(
            f"{path} holds cuDNN {inside}, and cuda_cudnn_source is cuDNN {version}.",
            "Remove cudnn*.h and libcudnn* from that toolkit, or leave cuda_cudnn_source unset.",
        )
    if not inside:
        supply.archives.append(Archive("cudnn", version, path, files))
    supply.board.update(cudnn=inside or version, cudnn_path=path)


def _contents(board: Facts, toolkit: dict[str, str]) -> Facts:
    return board.get("cuda_contents", {}).get(toolkit["path"], {})


def _if_it_has(release: Facts, version: str) -> Facts:
    return release if release and version and _same(version, release["cuda"]) else {}


def _same(one: str, other: str) -> bool:
    """As far as both go: 10 is 10.2, and so is 10.2.89."""
    return all(a == b for a, b in zip(version_tuple(one), version_tuple(other), strict=False))
