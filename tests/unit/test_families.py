"""ONNX Runtime, OpenCV, llama.cpp and PyTorch on described boards."""

import pytest
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.inventory.spelling import known_variables
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.recipe_files import families
from support.boards import BOARDS, bazel_recipes, draft_for, like, steps_for

FAMILIES = ["onnxruntime", "opencv", "llama-cpp", "pytorch"]
LLAMA, OPENCV = "llama-cpp-f5e6915", "opencv-4.14"
OLD_TORCH, NEW_TORCH = "pytorch-2.2 torchvision-0.17", "pytorch-2.11 torchvision-0.26"


def gives(board, family, **variables):
    draft = draft_for(board, family, **variables)
    return None if draft.problems else " ".join(build.identity.name for build in draft.builds)


def told(board, recipe, **variables):
    return " ".join(f"{one.cause} {one.remedy}" for one in draft_for(board, recipe, **variables).problems)


@pytest.mark.parametrize(
    ("board", "expected"),
    [
        ("tx2@28.2.1", [None, None, None, None]),
        ("nano@32.7.1", [None, OPENCV, None, None]),
        ("xavier@35.4.1", ["eigen-for-onnxruntime onnxruntime-1.16", OPENCV, LLAMA, OLD_TORCH]),
        ("orin@36.3", ["eigen-for-onnxruntime onnxruntime-1.17", OPENCV, LLAMA, OLD_TORCH]),
        ("orin-nano@36.4.3", ["onnxruntime-1.23", OPENCV, LLAMA, NEW_TORCH]),
        ("thor@38.2.1", ["onnxruntime-1.24", OPENCV, LLAMA, NEW_TORCH]),
        ("thor@39.2", [None, OPENCV, LLAMA, NEW_TORCH]),
        ("pi5@debian-13", ["onnxruntime-1.24", OPENCV, LLAMA, NEW_TORCH]),
    ],
)
def test_each_jetpack_gets_its_release(board, expected):
    assert [gives(board, family) for family in FAMILIES] == expected


@pytest.mark.parametrize("board", BOARDS)
def test_a_gpu_is_used_or_the_refusal_says_why_and_nothing_names_tensorflow(board):
    for family in FAMILIES:
        draft = draft_for(board, family)
        assert "tensorflow" not in told(board, family).lower()
        assert all(problem.remedy for problem in draft.problems)
        for build in [] if draft.problems else draft.builds[-1:]:
            (configure,) = [step for step in build.job.steps if step["name"] == "configure"]
            assert bool(configure["proof"]) == bool(build.cuda) == bool(BOARDS[board].board["compute_capability"])
            assert "{" not in " ".join([*configure["argv"], *configure["environment"].values()])


def test_the_compute_capability_is_the_boards():
    def words(family, **variables):
        steps = [step for build in draft_for("xavier@35.4.1", family, **variables).builds for step in build.job.steps]
        found = [step for step in steps if step["name"] == "configure"][-1]
        return [*found["argv"], *map("=".join, found["environment"].items())]

    assert "-DCUDA_ARCH_BIN=7.2" in words("opencv")
    assert "-DCMAKE_CUDA_ARCHITECTURES=72" in words("onnxruntime")
    assert "-DCMAKE_CUDA_ARCHITECTURES=72;87" in words("llama-cpp", llama_cpp_compute_capability="7.2,8.7")
    assert "TORCH_CUDA_ARCH_LIST=8.7" in words("pytorch", pytorch_compute_capability="8.7")


def test_cudnn_is_demanded_only_where_it_is_used():
    bare = like("orin@36.4.3", cudnn=None)
    assert gives(bare, "llama-cpp") == LLAMA
    assert "cuDNN's headers were not found" in told(bare, "opencv")
    assert (
        draft_for(bare, "llama-cpp").builds[0].identity.key
        == draft_for("orin@36.4.3", "llama-cpp").builds[0].identity.key
    )


def test_a_familys_variables_reach_that_family_alone():
    variables = {"opencv_extra_flags": "-DWITH_QT=ON", "tensorflow_extra_flags": "--config=monolithic"}
    opencv, llama = (
        steps_for("orin@36.4.3", name, **variables)["configure"]["argv"] for name in ("opencv", "llama-cpp")
    )
    assert ("-DWITH_QT=ON" in opencv, "-DWITH_QT=ON" in llama, "--config=monolithic" in opencv + llama) == (
        True,
        False,
        False,
    )
    assert "set opencv_python" in told("orin@36.4.3", OPENCV, opencv_python="/opt/none")
    others = [family for family, names in families().items() if names[0] not in bazel_recipes()]
    assert {f"{family.replace('-', '_')}_extra_flags" for family in others} <= known_variables()


def test_torchvision_follows_its_torch():
    usual, on_cpu = (draft_for("orin@36.4.3", "pytorch", **given).builds for given in ({}, {"pytorch_cuda": "no"}))
    assert [bool(build.cuda) for build in usual + on_cpu] == [True, True, False, False]
    changed = draft_for("orin@36.4.3", "pytorch", pytorch_environment={"USE_DISTRIBUTED": "1"}).builds
    assert changed[1].identity.key != usual[1].identity.key
    assert gives("orin@36.4.3", "pytorch-2.11") == "pytorch-2.11"
    assert gives("orin@36.4.3", "pytorch,torchvision") == NEW_TORCH


@pytest.mark.parametrize(
    ("programs", "supplied"),
    [
        ({}, 2),
        ({"cmake": "3.22.1", "ninja": "1.10.1"}, 1),
        ({"cmake": "3.28.3", "ninja": "1.8.2"}, 1),
        ({"cmake": "3.28.3", "ninja": "1.11.1"}, 0),
    ],
)
def test_only_a_tool_that_will_not_do_is_supplied(programs, supplied):
    board = like("orin@36.4.3")
    board.survey = {**board.survey, "programs": programs}
    assert (
        len([name for name in steps_for(board, "onnxruntime") if name in ("supply-cmake", "supply-ninja")]) == supplied
    )
