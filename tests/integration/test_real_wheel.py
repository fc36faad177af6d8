"""The artifacts role and the wheel's smoke test, with TensorFlow's own wheel."""

import sys

import lab
import pytest
from lab.cache import call


@pytest.mark.slow
@pytest.mark.parametrize(("expect_gpu", "outcome"), [("0", "[[22, 28], [49, 64]] on /cpu:0"), ("1", "device:GPU:0")])
def test_the_real_wheel_multiplies_and_never_falls_back_to_the_cpu(tmp_path_factory, expect_gpu, outcome):
    def download(folder):
        call(sys.executable, "-m", "pip", "download", "--no-deps", "--dest", folder, "tensorflow-cpu==2.14.1")

    scratch = tmp_path_factory.getbasetemp() / "real-wheel"
    scratch.mkdir(exist_ok=True)
    variables = {
        "ansible_python_interpreter": sys.executable,
        "build_dir": scratch,
        "artifacts_dir": scratch,
        "artifacts_name": "tensorflow",
        "artifacts_root": lab.cached("tensorflow-cpu-wheel", download),
        "artifacts_files": [{"files": "*.whl"}],
        "artifacts_python": sys.executable,
        "artifacts_python_packages": ["numpy<2"],
        "artifacts_smoke_test": lab.REPOSITORY / "recipes/smoke_tests/tensorflow_wheel.py",
        "artifacts_environment": {"EDGEBUILD_EXPECT_GPU": expect_gpu},
    }
    play = {"hosts": "localhost", "gather_facts": False, "roles": ["edgebuild.fleet.artifacts"]}
    play["tasks"] = [{"debug": {"var": "artifacts_installed"}}]
    result = lab.playbook([play], [], variables=variables)
    assert outcome in result.stdout
    assert (result.returncode == 0) == (expect_gpu == "0")
