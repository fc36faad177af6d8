"""Plans and problems for hosts that are described, not present."""

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.module_utils.survey.accounts import choose_user
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning import host_checks, job
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.plan import Planner
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.inputs import recipe_for_host
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.tools import toolchain
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.tools.interpreters import choose_interpreter

NANO = {
    "architecture": "aarch64",
    "compilers": [{"path": "/usr/bin/gcc-7", "version": "7.5.0"}],
    "compute_capability": "5.3",
    "cores": 4,
    "cuda": "10.2",
    "cuda_link": {"resolved": "/usr/local/cuda-10.2"},
    "cuda_toolkits": [{"path": "/usr/local/cuda-10.2", "version": "10.2"}],
    "cudnn": "8.2.1",
    "cudnn_path": "/usr/lib/aarch64-linux-gnu",
    "distribution": {"id": "ubuntu", "version": "17.10"},
    "gcc": "7.5.0",
    "glibc": "2.27",
    "memory_mb": 1980,
    "package_manager": "apt",
    "swaps": [],
}


def python(version, path=None, **facts):
    usual = {"headers": False, "packages": {}, "from_distribution": path is None}
    return {**usual, "path": path or f"/usr/bin/python{version}", "version": version, **facts}


def survey(clock=0, **build_dir):
    folder = {"exists": True, "writable": True, "mount_point": "/", "file_system": "ext4", "free_mb": 20000}
    folder.update(read_only=False, noexec=False, unmounted="", path="/home/a/edgebuild")
    return {
        "user": {"name": "a", "is_login": True},
        "folders": {"build_dir": {**folder, **build_dir}, "artifacts_dir": folder, "temporary": folder},
        "pythons": [python("3.6", "/usr/bin/python3", from_distribution=True), python("2.7"), python("3.8")],
        "commands": ["bash", "g++", "tar"],
        "clock": clock,
    }


def problems(board=NANO, host=None, swap=None, used_mb=0, **variables):
    host = host or survey()
    planner = Planner(board, host, variables.get)
    planner.add_recipe("tflite-2.14", recipe_for_host("tflite-2.14", variables.get))
    swap = swap or {"path": "/home/a/edgebuild/swapfile", "size_mb": 1280}
    findings = {"packages": {}, "swap": swap, "root": {}, "used": {"stdout": f"{used_mb}\tpath"}}
    return [problem["cause"] for problem in host_checks.all_problems(planner.finish(0), board, host, findings)]


def test_a_fit_board_has_no_problems():
    assert problems(tensorflow_cuda=True) == []


def test_all_problems_come_at_once():
    found = problems(
        {**NANO, "gcc": "9.4.0", "compilers": [], "cudnn": None},
        survey(clock=-86400 * 400, file_system="vfat", free_mb=900, path="/media/my stick", unmounted="/media"),
        swap={"cause": "This kernel cannot swap.", "remedy": ""},
        tensorflow_cuda=True,
        tensorflow_python="3.8",
        tensorflow_python_packages="wheel",
        tensorflow_virtualenv="no",
    )
    expected = [
        "cuDNN's headers were not found",
        "CUDA 10.2 refuses gcc 9.4.0",
        "/usr/bin/python3.8 lacks wheel",
        "on /media, which is not mounted",
        "on a vfat file system",
        "contains ' '",
        "where 900 MB is free",
        "The build needs 3.0 GB and RAM is 1980 MB. This kernel cannot swap.",
        "The clock is 400 days behind",
    ]
    assert [part in cause for part, cause in zip(expected, found, strict=True)] == [True] * len(expected), found


def test_swap_counts_against_the_disk_and_earlier_work_for_it():
    assert "swap included" in problems(host=survey(free_mb=5000))[0]
    assert problems(host=survey(free_mb=5000), used_mb=2000) == []


@pytest.mark.parametrize(("manage", "planned"), [(None, True), ("no", False)])
def test_packages_can_be_left_to_the_user(manage, planned):
    planner = Planner(NANO, survey(), {"packages_manage": manage}.get)
    planner.add_recipe("tflite-2.14", recipe_for_host("tflite-2.14", {}.get))
    assert ("g++" in planner.plan["packages"]) == planned


def test_too_small_a_swap_size_is_a_problem():
    assert "RAM and swap on disk come to 2.4 GB" in problems(swap={"path": "/swapfile", "size_mb": 500})[0]


@pytest.mark.parametrize(
    ("wanted", "versions", "chosen"),
    [
        ("", "", "3.6"),
        ("", ">=3.7", "3.8"),
        ("", "<3", "2.7"),
        ("python2.7", "", "2.7"),
        ("/usr/bin/python3.8", "", "3.8"),
    ],
)
def test_the_wheels_python(wanted, versions, chosen):
    assert toolchain.choose_python(survey()["pythons"], wanted, versions)["version"] == chosen


@pytest.mark.parametrize(("wanted", "versions"), [("3.1", ""), ("/opt/python", ""), ("3.6", ">=3.7"), ("", ">=3.9")])
def test_a_python_that_is_not_there_is_refused_with_those_that_are(wanted, versions):
    with pytest.raises(FleetError, match=r"has 3\.6 \(/usr/bin/python3\), 2\.7"):
        toolchain.choose_python(survey()["pythons"], wanted, versions)


def test_the_packages_that_a_fresh_image_lacks_are_planned():
    source = {"path": "tensorflow.tar.xz", "sha256": "0" * 64}
    variables = {
        "tensorflow_source": source,
        "tensorflow_packages": "g++",
        "tensorflow_artifacts": [{"files": "*.whl"}],
    }
    packages = job.system_packages(recipe_for_host("tflite-2.14", variables.get), NANO, python("3.6"))
    assert packages == ["g++", "python3.6-dev", "python3.6-venv", "python3-distutils", "xz-utils"]


def test_python_packages_are_held_to_their_bounds():
    host = python("3.6", packages={"numpy": "1.19.5", "keras-preprocessing": "1.1", "six": ""})
    wanted = ["numpy>=1.16,<1.19", "Keras_Preprocessing", "six>=1", "wheel"]
    assert toolchain.missing_python_packages(host, wanted) == ["numpy>=1.16,<1.19", "wheel"]


def test_a_cuda_build_gets_an_older_gcc_and_the_boards_answers():
    recipe = recipe_for_host("tflite-2.14", {"tensorflow_cuda": True}.get)
    tools = {"bazel": "/bazel", "bazel_environment": {}}
    answers = job.resolve_job(recipe, {**NANO, "gcc": "9.4.0"}, survey(), tools)["configure"]
    assert {
        "CUDNN_INSTALL_PATH": "/usr/lib/aarch64-linux-gnu",
        "GCC_HOST_COMPILER_PATH": "/usr/bin/gcc-7",
        "PYTHON_BIN_PATH": "/usr/bin/python3",
        "TF_CUDA_COMPUTE_CAPABILITIES": "5.3",
        "TF_CUDA_VERSION": "10.2",
        "TF_CUDNN_VERSION": "8",
        "TF_NEED_CUDA": "1",
    }.items() <= answers.items()


@pytest.mark.parametrize(
    ("wanted", "login", "sudo_user", "user"),
    [("", "a", "", "a"), ("b", "a", "", "b"), ("", "root", "a", "a"), ("", "root", "", "edgebuild")],
)
def test_who_builds(wanted, login, sudo_user, user):
    assert choose_user(wanted, login, sudo_user, root_may_build=False) == user


XENIAL = "Welcome!\r\nfound 3.5 /usr/bin/python3\r\nfound 2.7 /usr/bin/python2.7\r\nprobed"
BIONIC = "found 3.6 /usr/bin/python3\nfound 3.8 /usr/bin/python3.8\nprobed"


@pytest.mark.parametrize(
    ("output", "ansible", "path"),
    [
        (XENIAL, (2, 16, 1), "/usr/bin/python2.7"),
        (BIONIC, (2, 16), "/usr/bin/python3"),
        (BIONIC, (2, 19), "/usr/bin/python3.8"),
    ],
)
def test_ansibles_python(output, ansible, path):
    assert choose_interpreter(output, "", ansible, ("python", (3, 11))) == path


@pytest.mark.parametrize(
    ("controller", "start"), [((3, 12), "py -m venv ~/.venvs/ansible"), ((3, 13), "--python 3.12")]
)
def test_a_board_out_of_reach_gets_a_command_that_suits_the_controller(controller, start):
    with pytest.raises(FleetError, match="Python 3.6 and 3.8, which ansible-core 2.22 cannot use") as raised:
        choose_interpreter(BIONIC, "", (2, 22, 0), ("py", controller))
    assert start in raised.value.remedy
