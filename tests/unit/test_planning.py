"""Plans and problems for hosts that are described, not present."""

from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.module_utils.survey.accounts import choose_user
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.hosts.examining import examine
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning import job
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.draft import Findings
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.inputs import recipe_for_host
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.tools import toolchain
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.tools.interpreters import choose_interpreter
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.values import in_range
from support.boards import BOARDS, FOLDER, draft_for, plan_for, steps_for

# Of a distribution for which no gcc packages are known.
NANO = {**BOARDS["nano@32.7.1"].board, "distribution": {"id": "ubuntu", "version": "17.10"}, "memory_mb": 1980}


def python(version, path=None, **facts):
    usual = {"headers": False, "packages": {}, "from_distribution": path is None}
    return {**usual, "path": path or f"/usr/bin/python{version}", "version": version, **facts}


def survey(**build_dir):
    folder = {**FOLDER, "free_mb": 20000, "path": "/home/a/edgebuild"}
    return {
        "user": BOARDS["nano@32.7.1"].survey["user"],
        "folders": {"build_dir": {**folder, **build_dir}, "artifacts_dir": folder, "temporary": folder},
        "pythons": [python("3.6", "/usr/bin/python3", from_distribution=True), python("2.7"), python("3.8")],
        "commands": ["bash", "g++", "tar"],
    }


def problems(board=NANO, host=None, swap=None, used_mb=0, clock=0, **variables):
    swap = swap or {"path": "/home/a/edgebuild/swapfile", "size_mb": 1280}
    findings = Findings(swap=swap, used_mb={"/home/a/edgebuild": used_mb}, clock_offset_s=clock)
    plan = plan_for(SimpleNamespace(board=board, survey=host or survey()), "tflite-2.14", findings, **variables)
    return [problem.cause for problem in plan.problems]


def test_a_fit_board_has_no_problems():
    assert problems(tensorflow_cuda=True) == []


def test_all_problems_come_at_once():
    found = problems(
        {**NANO, "gcc": "9.4.0", "compilers": [], "cudnn": None},
        survey(file_system="vfat", free_mb=900, path="/media/my stick", unmounted="/media"),
        swap={"cause": "This kernel cannot swap.", "remedy": ""},
        clock=-86400 * 400,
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
    asked = []

    def predict(module, names=(), **options):
        asked.extend(names)
        return {}

    described = BOARDS["nano@32.7.1"]
    draft, action = draft_for(described, "tflite-2.14", packages_manage=manage), Mock(predict=predict)
    examine(action, draft, {**described.survey, "clock_offset_s": 0, "is_root": True}, True, {})
    assert ("g++" in asked) == planned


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


@pytest.mark.parametrize(
    ("requirement", "version", "is_met"),
    [
        ("numpy~=1.19", "2.1.0", False),
        ("numpy~=1.19", "1.26.4", True),
        ("numpy~=1.19.0", "1.20.0", False),
        ("numpy==1.19", "1.19.5", False),
        ("numpy==1.19.*", "1.19.5", True),
        ("numpy<=1.19", "1.19.5", False),
        ("numpy!=1.19.5", "1.19.5", False),
        ("numpy>=2.0", "2.0.0rc1", False),
        ("numpy>=1.19", "2.0.0rc1", True),
        ("numpy==1.19.4", "1.19.4+nv20.12", True),
        ("numpy>=2; python_version >= '3.10'", "1.19.5", True),
        ("numpy>=2; python_version < '3.10'", "1.19.5", False),
        ("numpy>=2; platform_machine == 'x86_64'", "1.19.5", True),
        ("numpy>=2; platform_machine == 'aarch64'", "1.19.5", False),
    ],
)
def test_python_packages_go_by_pep_440_and_the_hosts_markers(requirement, version, is_met):
    found = python("3.6", headers=True, packages={"numpy": version}, markers={"platform_machine": "aarch64"})
    variables = {"tensorflow_virtualenv": False, "tensorflow_python_packages": [requirement]}
    causes = problems(host={**survey(), "pythons": [found]}, **variables)
    assert [f"lacks {requirement}," in cause for cause in causes] == [True] * (not is_met)


@pytest.mark.parametrize(
    ("version", "bounds", "holds"),
    [("10.2.89", "==10.2", True), ("10.2.89", "<=10", True), ("3.7.3", ">=2.7,<=3.7", True), ("10.2", ">10", False)],
)
def test_a_recipes_own_ranges_compare_only_the_parts_that_they_give(version, bounds, holds):
    assert in_range(version, bounds) == holds


def test_a_cuda_build_gets_an_older_gcc_and_the_boards_answers():
    host = SimpleNamespace(board={**NANO, "gcc": "9.4.0"}, survey=survey())
    answers = steps_for(host, "tflite-2.14", tensorflow_cuda=True)["configure"]["environment"]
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
