"""Fix-ups after the fetch, through the tensorflow role: real Bazel, and the real Eigen of TensorFlow 0.12.1."""

import hashlib
import sys
import tarfile
import zipfile

import lab
import pytest
from lab import bazels
from support.tasks import recap
from support.upstream import shipped, wheel_0_12

TREE = {
    "WORKSPACE": 'load("//tensorflow:workspace.bzl", "tf_workspace")\ntf_workspace()\n',
    "tensorflow/BUILD": "",
    "tensorflow/workspace.bzl": """
def tf_workspace():
  native.new_http_archive(
    name = "eigen_archive",
    url = "http://localhost/gone.tar.gz",
    build_file = str(Label("//:eigen.BUILD")),
  )
""",
    "eigen.BUILD": 'cc_library(name = "eigen", hdrs = glob(["Eigen/**"]), visibility = ["//visibility:public"])',
    "BUILD": """
cc_library(name = "kernel", srcs = ["kernel.cc"], deps = ["@eigen_archive//:eigen"], linkstatic = True)
cc_library(name = "other", srcs = ["other.cc"], linkstatic = True)
""",
    "kernel.cc": """
#define __arm__ 1
#define __NVCC__ 1
#define EIGEN_DEVICE_FUNC
#include "Eigen/src/Core/util/Macros.h"
static_assert(EIGEN_HAS_VARIADIC_TEMPLATES, "the fix-up is missing");
int version = EIGEN_WORLD_VERSION;
""",
    "other.cc": "int other;\n",
}


def lighter_wheel(path):
    """Bazel would take most of this test's time to unpack the rest."""
    with zipfile.ZipFile(wheel_0_12()) as whole, zipfile.ZipFile(path, "w") as part:
        for name in whole.namelist():
            if "/Eigen/src/Core/util/" in name:
                part.writestr(name, whole.read(name))
    return path


def edit_of_the_version(find, replace):
    edit = {"name": "version", "repository": "eigen_archive", "files": ["Eigen/src/Core/util/Macros.h"]}
    return {**edit, "find": f"EIGEN_WORLD_VERSION {find}", "replace": f"EIGEN_WORLD_VERSION {replace}"}


@pytest.mark.slow
def test_the_edit_comes_before_the_first_compile_and_costs_no_finished_work(tmp_path):
    for name, text in TREE.items():
        (tmp_path / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "tree" / name).write_text(text)
    with tarfile.open(tmp_path / "tree.tar", "w") as archive:
        archive.add(tmp_path / "tree", "tree")
    checksum = hashlib.sha256((tmp_path / "tree.tar").read_bytes()).hexdigest()
    variables = {
        "ansible_python_interpreter": sys.executable,
        "build_dir": tmp_path / "build",
        "tensorflow_bazel": bazels.official(),
        "tensorflow_source": {"path": tmp_path / "tree.tar", "sha256": checksum},
        "tensorflow_environment": {"EIGEN_WHEEL": lighter_wheel(tmp_path / "tensorflow.whl").as_uri()},
        "tensorflow_fixups": ["eigen-from-wheel", *shipped("eigen-variadic-templates")],
        "tensorflow_configure": False,
        "tensorflow_targets": "//:kernel //:other",
        "tensorflow_install": False,
    }

    def build(*extra_fixups):
        """Ansible's output, and when each object file was made."""
        play = {"hosts": "localhost", "gather_facts": False, "roles": ["edgebuild.fleet.tensorflow"]}
        output = lab.playbook([play], [], variables={**variables, "tensorflow_extra_fixups": extra_fixups}).stdout
        objects = tmp_path.glob("build/work/tensorflow/output/execroot/*/bazel-out/*/bin/_objs/*/*.o")
        return output, {path.parent.name: path.stat().st_mtime_ns for path in objects}

    output, first = build(edit_of_the_version(3, 4))
    assert (recap(output)["localhost"]["failed"], sorted(first)) == (0, ["kernel", "other"]), output

    output, again = build(edit_of_the_version(3, 4))
    assert (recap(output)["localhost"]["changed"], recap(output)["localhost"]["failed"], again) == (0, 0, first), output

    # A changed edit meets upstream's text again, and only what includes the file is redone.
    output, changed = build(edit_of_the_version(3, 5))
    assert recap(output)["localhost"]["failed"] == 0, output
    assert (changed["other"] == first["other"], changed["kernel"] == first["kernel"]) == (True, False)

    output, kept = build(edit_of_the_version(8, 9))
    assert "The fix-up 'version' does not fit this source" in output
    assert kept == changed
