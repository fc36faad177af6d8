"""What a recipe may say about a build's circumstances, in `when` and `requires`. Pure."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from ...module_utils.errors import FleetError
from .. import values
from .mistakes import each_key

Conditions = dict[str, Any]
# The same keys, with one build's values. None is absent or unknown.
Circumstances = Mapping[str, Any]


def _bits(value: object, name: str) -> list[str]:
    if str(value) not in ("32", "64"):
        raise FleetError(f"{name}: '{value}' is neither 32 nor 64.")
    return [str(value)]


def _cuda(value: object, name: str) -> bool | str:
    return values.flag(value, name) if str(value).isalpha() else values.version_range(value, name)


# Each condition's reader, and what messages call it.
_KINDS: dict[str, tuple[Callable[[Any, str], Any], str]] = {
    "architecture": (values.words, "the architecture"),
    "kernel_architecture": (values.words, "the kernel architecture"),
    "bits": (_bits, "the word size"),
    "cortex_a53": (values.flag, "a Cortex-A53"),
    "cuda": (_cuda, "CUDA"),
    "cudnn": (values.version_range, "cuDNN"),
    "compute_capability": (values.version_range, "compute capability"),
    "gcc": (values.version_range, "gcc"),
    "glibc": (values.version_range, "glibc"),
    "l4t": (values.version_range, "L4T"),
    "python": (values.version_range, "Python"),
}
NAMES = list(_KINDS)


def read_conditions(value: object, name: str) -> Conditions:
    return each_key({key: kind[0] for key, kind in _KINDS.items()}, value, name)


def hold(conditions: Conditions, circumstances: Circumstances) -> bool:
    return all(_holds(wanted, circumstances[key]) for key, wanted in conditions.items())


def unmet(requirements: Conditions, circumstances: Circumstances) -> list[str]:
    """Each like "CUDA >=11, not 10.2". A version that is unknown, or of a part that the build does not use, passes."""
    return [
        _contrast(_KINDS[key][1], wanted, circumstances[key])
        for key, wanted in requirements.items()
        if (circumstances[key] or isinstance(wanted, bool)) and not _holds(wanted, circumstances[key])
    ]


def _holds(wanted: bool | str | list[str], actual: str | None) -> bool:
    if isinstance(wanted, bool):
        return wanted == (actual is not None)
    if isinstance(wanted, list):
        return actual in wanted
    # A build may be for several compute capabilities.
    return bool(actual) and all(values.in_range(version, wanted) for version in str(actual).split(","))


def _contrast(label: str, wanted: bool | str | list[str], actual: str | None) -> str:
    if isinstance(wanted, bool):
        return f"a build {'with' if wanted else 'without'} {label}"
    return f"{label} {' or '.join(wanted) if isinstance(wanted, list) else wanted}, not {actual}"
