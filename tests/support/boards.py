"""Boards with their usual software, as descriptions, and what the planner makes of them."""

import gzip
from types import SimpleNamespace

from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.draft import Findings
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.finishing import finished_plan
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.host_plan import Planner
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.choice import Chooser
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.inputs import recipe_references
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.recipe_files import load_recipe, shipped_names
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.variants import fit_recipe

BUILD_DIR = "/b"
FOLDER = {
    **dict.fromkeys(("read_only", "noexec", "unmounted"), False),
    "exists": True,
    "writable": True,
    "mount_point": "/",
    "file_system": "ext4",
    "free_mb": 100000,
}

# gcc, glibc and the Pythons, the default python3 first.
SYSTEMS = {
    "ubuntu-14.04": ("4.8.4", "2.19", "3.4", "2.7"),
    "ubuntu-16.04": ("5.4.0", "2.23", "3.5", "2.7"),
    "ubuntu-18.04": ("7.5.0", "2.27", "3.6", "2.7"),
    "ubuntu-20.04": ("9.4.0", "2.31", "3.8"),
    "ubuntu-22.04": ("11.4.0", "2.35", "3.10"),
    "ubuntu-24.04": ("13.2.0", "2.39", "3.12"),
    "debian-10": ("8.3.0", "2.28", "3.7", "2.7"),
    "debian-11": ("10.2.1", "2.31", "3.9"),
    "debian-12": ("12.2.0", "2.36", "3.11"),
    "debian-13": ("14.2.0", "2.41", "3.13"),
}
# Ubuntu, CUDA and cuDNN.
L4T = {
    "21.5": ("14.04", "6.5", "2.0.0"),
    "23.2": ("14.04", "7.0", "4.0.7"),
    "24.1": ("14.04", "7.0", "5.0.5"),
    "24.2.1": ("16.04", "8.0", "5.1.5"),
    "27.1": ("16.04", "8.0", "5.1.10"),
    "28.1": ("16.04", "8.0", "6.0.21"),
    "28.2.1": ("16.04", "9.0", "7.1.5"),
    "32.3.1": ("18.04", "10.0", "7.6.3"),
    "32.5.1": ("18.04", "10.2", "8.0.0"),
    "32.7.1": ("18.04", "10.2", "8.2.1"),
    "35.1": ("20.04", "11.4", "8.4.1"),
    "35.4.1": ("20.04", "11.4", "8.6.0"),
    "36.2.0": ("22.04", "12.2", "8.9.4"),
    "36.3": ("22.04", "12.2", "8.9.4"),
    "36.4.3": ("22.04", "12.6", "9.3.0"),
    "38.2.1": ("24.04", "13.0", "9.12.0"),
    "39.2": ("24.04", "13.2", "9.20.0"),
}
# Compute capability, cores, GB, and the releases of L4T.
JETSONS = {
    "tk1": ("3.2", 4, 2, "21.5"),
    "tx1": ("5.3", 4, 4, "23.2 24.1 24.2.1 28.1 28.2.1 32.7.1"),
    "nano": ("5.3", 4, 4, "32.3.1 32.5.1 32.7.1"),
    "tx2": ("6.2", 6, 8, "27.1 28.1 28.2.1 32.3.1 32.7.1"),
    "xavier-nx": ("7.2", 6, 8, "32.7.1 35.4.1"),
    "xavier": ("7.2", 8, 32, "32.3.1 32.7.1 35.1 35.4.1"),
    "orin-nano": ("8.7", 6, 8, "35.4.1 36.4.3"),
    "orin-nx": ("8.7", 8, 16, "35.4.1 36.4.3"),
    "orin": ("8.7", 12, 64, "35.1 35.4.1 36.2.0 36.3 36.4.3 39.2"),
    "thor": ("11.0", 14, 128, "38.2.1 39.2"),
}
# The userland's and the kernel's architecture, cores, GB, and the systems.
OTHERS = {
    "pi3": ("armv7l", "armv7l", 4, 1, "debian-10"),
    "pi4-32": ("armv7l", "aarch64", 4, 4, "debian-12"),
    "pi4": ("aarch64", "aarch64", 4, 4, "debian-10 debian-11 debian-12"),
    "pi5": ("aarch64", "aarch64", 4, 8, "debian-12 debian-13"),
    "server": ("aarch64", "aarch64", 16, 32, "ubuntu-16.04 ubuntu-18.04 ubuntu-20.04 ubuntu-22.04 ubuntu-24.04"),
    "pc": ("x86_64", "x86_64", 8, 16, "ubuntu-18.04 ubuntu-20.04 ubuntu-22.04 debian-12"),
}


def host(system, architecture, kernel, cores, gigabytes, **gpu):
    gcc, glibc, *pythons = SYSTEMS[system]
    board = {
        **dict.fromkeys(("model", "compute_capability", "l4t", "cuda", "cudnn", "cudnn_path")),
        "architecture": architecture,
        "kernel_architecture": kernel,
        "cores": cores,
        "memory_mb": gigabytes * 980,
        "swap_mb": 0,
        "swaps": [],
        "gcc": gcc,
        "glibc": glibc,
        "compilers": [{"path": f"/usr/bin/gcc-{gcc[:3] if gcc[0] == '4' else gcc.split('.')[0]}", "version": gcc}],
        "distribution": dict(zip(("id", "version"), system.split("-"), strict=True)),
        "package_manager": "apt",
        "cuda_link": {"resolved": None},
        "cuda_toolkits": [],
        **gpu,
    }
    usual = {"headers": False, "packages": {}, "from_distribution": True}
    survey = {
        "user": {"name": "a", "home": "/home/a", "is_login": True, "exists": True},
        "folders": {
            name: {**FOLDER, "path": path}
            for name, path in {"build_dir": BUILD_DIR, "artifacts_dir": "/opt", "temporary": "/tmp"}.items()
        },
        "pythons": [
            {**usual, "version": version, "path": "/usr/bin/python" + ("2.7" if version == "2.7" else "3")}
            for version in pythons
        ],
        "commands": ["bash", "g++", "tar"],
    }
    return SimpleNamespace(board=board, survey=survey)


def jetson(name, l4t, upgraded_to=None):
    capability, cores, gigabytes, _ = JETSONS[name]
    ubuntu, cuda, cudnn = L4T[l4t]
    toolkit, is_32_bit = f"/usr/local/cuda-{cuda}", l4t in ("21.5", "23.2")
    return host(
        upgraded_to or f"ubuntu-{ubuntu}",
        "armv7l" if is_32_bit else "aarch64",
        "armv7l" if name == "tk1" else "aarch64",
        cores,
        gigabytes,
        compute_capability=capability,
        l4t=l4t,
        cuda=cuda,
        cudnn=cudnn,
        cudnn_path=toolkit if is_32_bit else "/usr/lib/aarch64-linux-gnu",
        cuda_link={"resolved": toolkit},
        cuda_toolkits=[{"path": toolkit, "version": cuda}],
    )


# Named like "nano@32.7.1" and "pi5@debian-12".
BOARDS = {
    **{f"{name}@{l4t}": jetson(name, l4t) for name, row in JETSONS.items() for l4t in row[-1].split()},
    **{f"{name}@{system}": host(system, *row[:-1]) for name, row in OTHERS.items() for system in row[-1].split()},
    "nano@32.7.1+ubuntu-20.04": jetson("nano", "32.7.1", upgraded_to="ubuntu-20.04"),
}


def bazel_recipes():
    return [name for name in shipped_names() if load_recipe(name, [])["engine"] == "bazel"]


def _described(board):
    return BOARDS[board] if isinstance(board, str) else board


def bring_tk1_files(folder):
    """Those that a TK1's owner has to fetch from NVIDIA, and the variable that names them."""
    for name in ("cuda-repo-l4t-7-0-local_7.0-76_armhf.deb", "cudnn-7.0-linux-ARMv7-v4.0-prod.tgz"):
        (folder / name).write_bytes(gzip.compress(name.encode(), mtime=0))
    return {"cuda_files": str(folder)}


def like(name, **facts):
    return SimpleNamespace(board={**BOARDS[name].board, **facts}, survey=BOARDS[name].survey)


def draft_for(board, recipes, goal="store", lock=None, **variables):
    described = _described(board)
    planner = Planner(described.board, described.survey, variables.get, goal, lock)
    for reference in recipe_references(recipes):
        planner.add(reference)
    return planner.finish()


def plan_for(board, recipes, findings=None, **variables):
    """Without `findings`, the host has answered that it lacks nothing."""
    described, draft = _described(board), draft_for(board, recipes, **variables)
    return finished_plan(draft, described.board, described.survey, findings or Findings())


def job_for(board, reference, **variables):
    draft = draft_for(board, reference, **variables)
    assert draft.problems == []
    return draft.builds[0].job


def steps_for(board, reference, **variables):
    """The job's steps, by name."""
    return {step["name"]: step for step in job_for(board, reference, **variables).steps}


def recipe_for(board, reference, **variables):
    """As it stands on that board, with its variants applied."""
    described = _described(board)
    recipe = Chooser(described.board, described.survey, variables.get).choose(reference).recipe
    return fit_recipe(recipe, described.board, described.survey)
