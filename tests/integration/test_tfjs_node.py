"""The library swap on a real tfjs-node, whose real addon multiplies with TensorFlow 1.15."""

import hashlib
import shutil
import subprocess
import sys
import tarfile

import lab
import pytest
from lab import tensorflows
from lab.cache import call
from support.tasks import recap, run_task

pytestmark = pytest.mark.xdist_group("libtensorflow")

LIBRARY = "lib/libtensorflow.so.1.15.0"
# A library may have any bytes after its end.
MARK = b"built on this host"
LOADED_LIBRARY = """
const tf = require('@tensorflow/tfjs-node');
const maps = fs.readFileSync('/proc/self/maps', 'utf8');
console.log(tf.tensor([2, 3]).prod().dataSync()[0], maps.match(/\\/.*libtensorflow\\.so.*/)[0]);
"""


@pytest.fixture
def project(tmp_path):
    """Its files are hard links to the lab's, as pnpm's are to its store."""
    project = tmp_path / "my app"
    linked = subprocess.run(["cp", "-al", tensorflows.tfjs_project(), project], capture_output=True)
    if linked.returncode:
        call("cp", "-aT", tensorflows.tfjs_project(), project)
    return project


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("built")
    shutil.copytree(tensorflows.libtensorflow_1_15() / "lib", prefix / "lib", symlinks=True)
    with (prefix / LIBRARY).open("ab") as library:
        library.write(MARK)
    return prefix


def state_of(project):
    return sorted(
        call(
            "find", ".", "-mindepth", "2", "-printf", "%p %i %m %l\n", cwd=project / "node_modules/@tensorflow"
        ).splitlines()
    )


def uses_built_library(project):
    product, library = call("node", "-e", LOADED_LIBRARY, cwd=project).splitlines()[-1].split(maxsplit=1)
    assert product == "6"
    return call("tail", "-c", len(MARK), library, errors="replace") == MARK.decode()


def swap(project, *options, **arguments):
    return run_task("_tfjs_library", {"path": project, **arguments}, *options)


def playbook(name, tmp_path, **variables):
    local = {"build_dir": tmp_path / "build", "artifacts_dir": tmp_path / "installed", **variables}
    local["build_store"] = tmp_path / "store"
    return lab.playbook(lab.REPOSITORY / name, [], "-i", lab.REPOSITORY / "inventories/local.ini", variables=local)


def test_the_library_is_replaced_and_the_playbook_puts_the_original_back(project, built, tmp_path):
    before = state_of(project)
    assert swap(project, "--check", prefix=built)["changed"]
    assert state_of(project) == before
    assert [swap(project, prefix=built)["changed"] for _ in range(2)] == [True, False]
    assert uses_built_library(project)
    assert (project / tensorflows.TFJS_NODE / "deps/include/tensorflow/c/c_api.h").exists()

    restored = playbook("tfjs_restore.yml", tmp_path, tfjs_node_path=project)
    assert restored.returncode == 0, restored.stdout
    assert state_of(project) == before
    assert not uses_built_library(project)
    assert not swap(project, state="original")["changed"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("libtensorflow.so.2.4.1", "needs libtensorflow 1.15.0, not 2.4.1"),
        ("libtensorflow.so.1.15.5", "does not multiply with the new library"),
        ("libtflite.so", "has no lib/libtensorflow.so.VERSION"),
    ],
)
def test_a_library_that_does_not_fit_leaves_the_install_as_it_was(project, tmp_path, name, message):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / name).write_text("for another machine")
    before = state_of(project)
    assert message in swap(project, prefix=tmp_path)["msg"]
    assert state_of(project) == before


def test_an_install_without_library_and_addon_gets_the_library_and_loses_it_again(project, built):
    package = project / tensorflows.TFJS_NODE
    for name in ("deps", "lib"):
        shutil.rmtree(package / name)
    before = state_of(project)
    assert "npm rebuild" in swap(package, prefix=built)["summary"]
    assert (package / "deps" / LIBRARY).exists()
    swap(package, state="original")
    assert state_of(project) == before


@pytest.mark.slow
def test_build_yml_refuses_another_version_at_once_and_hands_over_its_own(project, built, tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    (source / "WORKSPACE").touch()
    (source / "BUILD").write_text('genrule(name="a", srcs=["in"], outs=["libtensorflow.tar.gz"], cmd="cp $< $@")')
    with tarfile.open(source / "in", "w:gz", compresslevel=1) as archive:
        archive.add(built / "lib", "lib")
    call("tar", "-cf", tmp_path / "source.tar", "-C", tmp_path, "source")
    checksum = hashlib.sha256((tmp_path / "source.tar").read_bytes()).hexdigest()
    recipe = f"""
        source: {{path: {tmp_path}/source.tar, sha256: {checksum}}}
        bazel_version: 0.24.1
        configure: false
        targets: [a]
        artifacts: [{{files: bazel-genfiles/libtensorflow.tar.gz}}]
        smoke_test: libtensorflow
    """
    results = {}
    for version in ("2.8", "1.15"):
        (tmp_path / f"libtensorflow-{version}.yml").write_text(recipe)
        variables = {"build_recipe": tmp_path / f"libtensorflow-{version}.yml", "tfjs_node_path": project}
        results[version] = playbook("build.yml", tmp_path, ansible_python_interpreter=sys.executable, **variables)

    assert "needs libtensorflow 1.15.0, not 2.8" in results["2.8"].stdout
    assert [counts["changed"] for counts in recap(results["2.8"].stdout).values()] == [0]
    assert results["1.15"].returncode == 0, results["1.15"].stdout
    assert "a 3x3 convolution" in results["1.15"].stdout
    assert uses_built_library(project)
