"""What described boards lack of CUDA, and how they get it."""

import gzip
import hashlib
import os
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.cuda.runtime import choose_links
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.module_utils.survey.gpu import describe_devices
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.cuda import (
    check_gpu_access,
    expected_board,
    plan_cuda,
    supplied_board,
)
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.inputs import recipe_for_host
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.tools.cuda_request import cudnn_version_of
from support.boards import BOARDS

JETPACK = {"cuda_install_jetpack": "yes"}
TK1_FILES = ["cuda-repo-l4t-7-0-local_7.0-76_armhf.deb", "cudnn-7.0-linux-ARMv7-v4.0-prod.tgz"]


def board(l4t, *toolkits, cudnn=None, **facts):
    """The first toolkit is the default."""
    paths = [f"/usr/local/cuda-{version}" for version in toolkits]
    return {
        "l4t": l4t,
        "cuda": toolkits[0] if toolkits else None,
        "cuda_link": {"resolved": paths[0] if paths else None},
        "cuda_toolkits": [{"path": path, "version": version} for path, version in zip(paths, toolkits, strict=True)],
        "cudnn": cudnn,
        "cudnn_path": cudnn and "/usr/lib/aarch64-linux-gnu",
        **facts,
    }


def recipe(**variables):
    return recipe_for_host("", {"tensorflow_cuda": True, **variables}.get)


def plan(facts, version="", **variables):
    wanted = recipe(cuda_version=version, **variables)
    planned = plan_cuda(wanted, facts, BOARDS["nano@32.7.1"].survey, variables.get)
    return SimpleNamespace(
        **vars(planned),
        packages=list(planned.cuda.packages),
        downloads=[source for archive in planned.cuda.archives for source in archive["sources"]],
        version=expected_board(wanted, facts)["cuda"],
        board=supplied_board(wanted, facts),
    )


def bring(folder, *names):
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / name).write_bytes(gzip.compress(name.encode()))


@pytest.mark.parametrize(
    ("l4t", "cuda", "cudnn", "packages"),
    [
        ("32.3.1", "10.0", "7.6", "cuda-toolkit-10-0 libcudnn7-dev"),
        ("32.5.2", "10.2", "8.0", "cuda-toolkit-10-2 libcudnn8-dev"),
        ("32.7.6", "10.2", "8.2", "cuda-toolkit-10-2 libcudnn8-dev"),
        ("35.1.0", "11.4", "8.4", "cuda-toolkit-11-4 libcudnn8-dev"),
        ("35.6.2", "11.4", "8.6", "cuda-toolkit-11-4 libcudnn8-dev"),
        ("36.3.0", "12.2", "8.9", "cuda-toolkit-12-2 libcudnn8-dev"),
        ("36.4.3", "12.6", "9.3", "cuda-toolkit-12-6 libcudnn9-dev-cuda-12"),
        ("38.2.1", "13.0", "9.12", "cuda-toolkit-13-0 libcudnn9-dev-cuda-13"),
    ],
)
def test_a_bare_jetson_is_planned_with_the_versions_of_its_jetpack(l4t, cuda, cudnn, packages):
    expected, planned = expected_board(recipe(), board(l4t)), plan(board(l4t), **JETPACK)
    assert (expected["cuda"], expected["cudnn"]) == (planned.version, planned.board["cudnn"]) == (cuda, cudnn)
    assert (planned.packages, planned.root_reasons, planned.problems) == (packages.split(), [], [])


def test_nothing_is_installed_unasked():
    with pytest.raises(FleetError, match="no CUDA toolkit") as refusal:
        plan(board("32.7.1"))
    assert "cuda_install_jetpack=yes" in refusal.value.remedy


@pytest.mark.parametrize("facts", [board("35.4.1", "12.2", cudnn="8.6.0"), board(None, "12.4", cudnn="9.1.0")])
def test_a_host_that_has_both_is_left_alone(facts):
    planned = plan(facts, **JETPACK)
    assert (planned.version, planned.packages, planned.downloads, planned.lines) == (facts["cuda"], [], [], [])
    assert planned.cuda.runtime == {}


def test_a_board_with_only_the_run_time_parts_gets_the_rest():
    contents = {"/usr/local/cuda-11.4": {"nvcc": False, "cudnn": None}}
    facts = board("35.4.1", "11.4", cudnn="8.6.0", cudnn_headers=False, cuda_contents=contents)
    assert plan(facts, **JETPACK).packages == ["cuda-toolkit-11-4", "libcudnn8-dev"]
    assert "has no bin/nvcc" in plan(facts).lines[0]


@pytest.mark.parametrize(
    ("l4t", "cuda", "cudnn", "packages"),
    [
        ("34.1.1", "11.4", "8.3.2", ["cuda-toolkit-11-4", "libcudnn8-dev"]),
        ("36.0.0", "12.2", None, ["cuda-toolkit-12-2", "libcudnn8-dev"]),
        ("41.1", "14.1", "9.30.0", ["cuda-toolkit-14-1", "libcudnn9-dev-cuda-14"]),
    ],
)
def test_a_release_that_is_not_in_the_table_is_judged_by_what_it_has(l4t, cuda, cudnn, packages):
    contents = {f"/usr/local/cuda-{cuda}": {"nvcc": False, "cudnn": None}}
    planned = plan(board(l4t, cuda, cudnn=cudnn, cudnn_headers=False, cuda_contents=contents), **JETPACK)
    assert (planned.version, planned.packages, planned.problems) == (cuda, packages, [])
    assert plan(board(l4t, cuda, cudnn=cudnn or "8.9.4"), **JETPACK).packages == []


def test_the_preview_of_jetpack_6_gets_its_cuda():
    assert plan(board("36.2.0"), **JETPACK).packages == ["cuda-toolkit-12-2", "libcudnn8-dev"]


def test_a_release_that_is_too_new_is_not_guessed():
    with pytest.raises(FleetError, match="not known which CUDA belongs to L4T 41.1"):
        plan(board("41.1"), **JETPACK)


def test_an_old_jetpack_asks_for_its_files_by_name(tmp_path):
    planned = plan(board("28.1"), inventory_dir=str(tmp_path), **JETPACK)
    assert (planned.version, planned.board["cudnn"]) == ("8.0", "6.0")
    assert [problem.cause.split(",")[0] for problem in planned.problems] == [
        "CUDA 8.0 needs the file cuda-repo-l4t-8-0-local_*_arm64.deb",
        "cuDNN 6.0 needs the file libcudnn6_*+cuda8.0_arm64.deb",
        "cuDNN 6.0 needs the file libcudnn6-dev_*+cuda8.0_arm64.deb",
    ]
    assert f"with an NVIDIA login, and put it into {tmp_path}/files," in planned.problems[1].remedy


@pytest.mark.parametrize(
    ("l4t", "names"),
    [
        ("21.5", "cuda-repo-l4t-r21.2-6-5-prod_6.5-34_armhf.deb cudnn-6.5-linux-ARMv7-v2.tgz"),
        ("24.2.1", "cuda-repo-l4t-8-0-local_8.0.34-1_arm64.deb libcudnn5{}_5.1.10-1+cuda8.0_arm64.deb"),
        ("28.2.1", "cuda-repo-l4t-9-0-local_9.0.252-1_arm64.deb libcudnn7{}_7.1.5.14-1+cuda9.0_arm64.deb"),
        ("32.1", "cuda-repo-l4t-10-0-local-10.0.166_1.0-1_arm64.deb libcudnn7{}_7.3.1.28-1+cuda10.0_arm64.deb"),
    ],
)
def test_nvidias_own_file_names_are_found(tmp_path, l4t, names):
    wanted = list(dict.fromkeys(name.format(part) for name in names.split() for part in ("", "-dev")))
    bring(tmp_path, *wanted, "libcudnn7-doc_7.1.5.14-1+cuda9.0_arm64.deb")
    planned = plan(board(l4t), cuda_files=str(tmp_path), **JETPACK)
    assert ([source["name"] for source in planned.downloads], planned.problems) == (wanted, [])


@pytest.mark.parametrize("setting", ["cuda_files", "build_mirror"])
def test_a_tk1_compiles_with_7_0_and_runs_with_6_5(tmp_path, setting):
    bring(tmp_path / "from [nvidia]", *TK1_FILES)
    tk1, folder = board("21.5", "6.5", cudnn="2.0.0"), str(tmp_path / "from [nvidia]")
    planned = plan(tk1, 7.0, **{setting: folder})
    assert (planned.version, planned.board["cudnn"], planned.board["cudnn_path"]) == (
        "7.0",
        "4.0",
        "/usr/local/cuda-7.0",
    )
    assert planned.root_reasons == ["install CUDA 7.0", "install cuDNN 4.0", "swap /usr/local/cuda"]
    assert planned.lines[-1] == "Compile with CUDA 7.0, and run with 6.5"
    checksums = [hashlib.sha256((tmp_path / folder / name).read_bytes()).hexdigest() for name in TK1_FILES]
    assert [source["sha256"] for source in planned.downloads] == checksums
    runtime = planned.cuda.runtime
    assert runtime == {"compiled_with": "/usr/local/cuda-7.0", "run_with": "/usr/local/cuda-6.5"}


def test_a_prepared_tk1_needs_the_files_no_longer():
    contents = {"/usr/local/cuda-7.0": {"nvcc": True, "cudnn": "4.0.7"}}
    planned = plan(board("21.5", "6.5", "7.0", cudnn="2.0.0", cuda_contents=contents), "7.0")
    assert (planned.board["cudnn"], planned.downloads, planned.problems) == ("4.0.7", [], [])


def test_a_bare_tk1_needs_both_toolkits(tmp_path):
    with pytest.raises(FleetError, match="run with CUDA 6.5, which is not installed"):
        plan(board("21.5"), "7.0")
    planned = plan(board("21.5"), "7.0", cuda_files=str(tmp_path), **JETPACK)
    assert planned.root_reasons[:3] == ["install CUDA 6.5", "install CUDA 7.0", "install cuDNN 4.0"]
    assert "Download it from http://developer.download.nvidia.com/" in planned.problems[1].remedy


def test_a_saved_login_page_is_refused_before_it_reaches_a_board(tmp_path):
    bring(tmp_path, TK1_FILES[0])
    (tmp_path / TK1_FILES[1]).write_text("<html>Sign in</html>")
    [problem] = plan(board("21.5", "6.5"), "7.0", cuda_files=str(tmp_path)).problems
    assert "may be NVIDIA's login page" in problem.cause


@pytest.mark.parametrize(
    ("name", "version"),
    [
        ("cudnn-7.0-linux-ARMv7-v3.0-prod.tgz", "3.0"),
        ("cudnn-6.5-linux-ARMv7-v2.tgz", "2"),
        ("libcudnn7-dev_7.6.3.28-1+cuda10.0_arm64.deb", "7.6"),
        ("libcudnn9-cuda-12_9.3.0.75-1_arm64.deb", "9.3"),
        ("cudnn-linux-x86_64-8.9.7.29_cuda12-archive.tar.xz", "8.9"),
    ],
)
def test_a_cudnn_of_the_users_own_is_planned_by_its_name(name, version):
    source = {"path": f"/srv/{name}", "sha256": "0" * 64}
    assert plan(board(None, "12.4"), cuda_cudnn_source=source).board["cudnn"] == version


def test_a_cudnn_is_neither_guessed_nor_overwritten():
    with pytest.raises(FleetError, match="does not tell the version"):
        cudnn_version_of({"name": "download.tgz"})
    facts = board(None, "12.4", cuda_contents={"/usr/local/cuda-12.4": {"cudnn": "9.1.0"}})
    with pytest.raises(FleetError, match="holds cuDNN 9.1.0, and cuda_cudnn_source is cuDNN 8.2"):
        plan(facts, cuda_cudnn_source={"path": "/srv/cudnn-v8.2.tgz", "sha256": "0" * 64})


def test_the_names_of_7_0_lead_to_the_libraries_of_6_5_but_cudnn_stays():
    compiled = {"libcudart.so.7.0": "/7/cudart", "libcusolver.so.7.0": "/7/cusolver", "libcudnn.so.4": "/7/cudnn"}
    running = {"libcudart.so.6.5": "/6/cudart", "libcudnn.so.6.5": "/6/cudnn"}
    assert choose_links(compiled, running) == {
        "libcudart.so.7.0": "/6/cudart",
        "libcudart.so.6.5": "/6/cudart",
        "libcusolver.so.7.0": "/7/cusolver",
        "libcudnn.so.4": "/7/cudnn",
    }


@pytest.mark.parametrize(
    ("exists", "groups", "remedy"),
    [
        (True, ["video", "render"], "`sudo usermod -aG render,video nvidia`"),
        (True, ["video", ""], "udev rules"),
        (False, [""], "udev rules"),
        (False, ["video"], None),
    ],
)
def test_a_closed_gpu_is_a_problem_unless_the_new_account_will_join_its_group(exists, groups, remedy):
    devices = [{"path": "/dev/nvmap", "may_open": False, "group": group} for group in groups]
    with pytest.raises(FleetError, match="may not open the GPU") if remedy else nullcontext() as refusal:
        check_gpu_access({"user": {"name": "nvidia", "exists": exists}, "gpu_devices": devices})
    assert refusal is None or remedy in refusal.value.remedy


@pytest.mark.parametrize(("others", "checked"), [(["nvhost-ctrl"], ["nvmap"]), ([], ["nvmap", "renderD128"])])
def test_the_render_device_counts_from_jetpack_6_on(tmp_path, others, checked):
    for name in ["nvmap", "nvgpu/igpu0/dbg", "dri/renderD128", *others]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    devices = describe_devices({"is_login": True}, str(tmp_path))
    assert [os.path.basename(device["path"]) for device in devices] == checked
