"""The plan in words. Pure."""

from __future__ import annotations

from ...module_utils.sizes import format_size
from ..tools.toolchain import Facts

_BAZEL_METHODS = {
    "binary": "the official binary",
    "bazelisk": "through Bazelisk",
    "bootstrap": "bootstrapped from source with JDK {jdk}",
    "existing": "the host's own",
}
_MOST_NAMES = 8


def plan_lines(plan: Facts, board: Facts, survey: Facts, findings: Facts) -> list[str]:
    folder = survey["folders"]["build_dir"]
    lines = [
        _host_line(board),
        f"Work: as {survey['user']['name']} in {folder['path']}, "
        f"about {format_size(plan['disk_mb'])} of {format_size(folder['free_mb'])} free",
        *(f"Swap: {step}" for step in findings["swap"].get("steps", [])),
    ]
    if plan["power_fastest"]:
        lines.append("Power: the fastest mode and clocks, until the builds end")
    if missing := findings["packages"].get("missing"):
        lines.append(f"Packages to install: {' '.join(missing)}")
    for build in plan["builds"]:
        lines += _build_lines(build, survey["folders"]["artifacts_dir"]["path"])
    return lines


def install_lines(plan: Facts, board: Facts, survey: Facts) -> list[str]:
    """The plan of a host that builds nothing."""
    lines = [_host_line(board)]
    for build in plan["builds"]:
        details = [
            *build["reasons"],
            _gpu_line(build),
            _install_line(build, survey["folders"]["artifacts_dir"]["path"]),
        ]
        lines += _recipe_lines(build, details)
    return lines


def some_of(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMES]) + (
        f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    )


def problem_lines(problems: list[dict[str, str]]) -> list[str]:
    lines = []
    for number, problem in enumerate(problems, 1):
        first, *rest = f"{problem['cause']}\n{problem['remedy']}".splitlines()
        lines += [f"{number}. {first}", *(f"   {line}" for line in rest)]
    return lines


def _build_lines(build: Facts, artifacts_dir: str) -> list[str]:
    bazel, python = build["bazel"], build["python"]
    details = [
        *build["reasons"],
        bazel and f"Bazel {bazel['version']}, {_BAZEL_METHODS[bazel['method']].format(**bazel)}",
        python and f"Python {python['version']} ({python['path']})",
        build["python_packages"] and f"A virtual environment with {' '.join(build['python_packages'])}",
        build["compiler"] and f"Compiler {build['compiler']}",
        _gpu_line(build),
        *build["cuda_steps"],
        build["fixups"] and f"Fix-ups: {', '.join(build['fixups'])}",
        f"Build {' '.join(build['targets'])}",
        *build["later_steps"],
        _install_line(build, artifacts_dir),
    ]
    return _recipe_lines(build, details)


def _host_line(board: Facts) -> str:
    return (
        f"Host: {board['model'] or 'Linux'}, {board['architecture']}, {board['cores']} cores, "
        f"{format_size(board['memory_mb'])} RAM, {format_size(board['swap_mb'])} swap on disk"
    )


def _install_line(build: Facts, artifacts_dir: str) -> str:
    return f"Install into {artifacts_dir}/{build['name']}, and test"


def _recipe_lines(build: Facts, details: list[str]) -> list[str]:
    return [f"Recipe {build['name']}: {build['description']}", *(f"  {detail}" for detail in details if detail)]


def _gpu_line(build: Facts) -> str:
    if build["cuda"]:
        return f"CUDA {build['cuda']}, cuDNN {build['cudnn']}, for compute capability {build['compute_capability']}"
    return "For the CPU only: this build will not use the board's GPU" if build["compute_capability"] else ""
