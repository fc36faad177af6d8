"""The cuda role's variables, checked."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from ...module_utils.cuda.choice import wanted_version
from ...module_utils.errors import FleetError
from .. import values
from ..downloads.sources import parse_source

Source = dict[str, Any]

# As in cudnn-7.0-linux-ARMv7-v4.0-prod.tgz, libcudnn7-dev_7.0.5.15-1+cuda9.0_arm64.deb
# and cudnn-linux-aarch64-9.3.0.75_cuda12-archive.tar.xz.
_CUDNN_IN_NAME = re.compile(r"-v(\d+(?:\.\d+)?)|libcudnn[\w-]*?_(\d+\.\d+)|-(\d+\.\d+)[\d.]*_cuda")


@dataclass(frozen=True)
class Request:
    version: str = ""
    run_version: str = ""
    install_jetpack: bool = False
    toolkit_source: Source | None = None
    cudnn_sources: tuple[Source, ...] = ()


def read_request(
    version: object = None,
    run_version: object = None,
    install_jetpack: object = None,
    toolkit_source: object = None,
    cudnn_source: object = None,
) -> Request:
    cudnn = cudnn_source if isinstance(cudnn_source, list | tuple) else [cudnn_source]
    return Request(
        version=wanted_version(version),
        run_version=wanted_version(run_version, "cuda_run_version"),
        install_jetpack=values.flag(install_jetpack or False, "cuda_install_jetpack"),
        toolkit_source=parse_source(toolkit_source, "cuda_toolkit_source").as_options() if toolkit_source else None,
        cudnn_sources=tuple(parse_source(each, "cuda_cudnn_source").as_options() for each in cudnn if each),
    )


def cudnn_version_of(source: Source) -> str:
    """The plan needs the version before the file is fetched."""
    if match := _CUDNN_IN_NAME.search(source["name"]):
        return next(filter(None, match.groups()))
    raise FleetError(
        f"cuda_cudnn_source: the name {source['name']} does not tell the version of cuDNN.",
        "Keep NVIDIA's name for the file, or add one such as `name: cudnn-v8.2.tgz`.",
    )
