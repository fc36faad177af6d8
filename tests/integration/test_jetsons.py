"""build.yml on hosts that are dressed as Jetsons: they have a board's release file, device files and NVIDIA's files."""

import lab
import pytest
from lab import jetson_files
from support import miniature
from support.tasks import play, recap, run_playbook

PACKAGES = ["g++"]
# Old toolkits refuse the lab's gcc. Their stand-ins compile nothing, so it may claim to be an old one.
OLD_GCC = """#!/bin/sh
[ "$1" = -dM ] && exec printf '#define __GNUC%s\\n' '__ 4' '_MINOR__ 8' '_PATCHLEVEL__ 4'
exec gcc "$@"
"""
CUDA = {"tensorflow_cuda": "yes", "tensorflow_compute_capability": 3.2, "tensorflow_compiler": "/usr/bin/old-gcc"}
# As TensorFlow opens them: by the names that it was compiled against.
SMOKE_TEST = """
import ctypes
for name, function in [("libcudart.so.%s", "cudaRuntimeGetVersion"), ("libcudnn.so.%s", "cudnnGetVersion")]:
    version = ctypes.CDLL(name)[function]
    version.restype = ctypes.c_char_p
    print(name + " is " + version().decode())
"""


def dress(host, release):
    script = f"""
        echo '# R{release[0]} (release), REVISION: {release[1]}, GCID: 1, BOARD: x' > /etc/nv_tegra_release
        install -m 440 -g video /dev/null /dev/nvmap
    """
    host.run(script, root=True)
    host.run("cat > /usr/bin/old-gcc; chmod +x /usr/bin/old-gcc", root=True, input=OLD_GCC)


def smoke_test(folder, *versions):
    path = folder / "smoke_test.py"
    path.write_text(SMOKE_TEST % versions + (miniature.FOLDER / "smoke_test.py").read_text())
    return path


@pytest.mark.slow
def test_a_tk1_gets_a_wheel_that_is_compiled_with_cuda_7_and_runs_with_6_5(tmp_path):
    files = jetson_files.tk1()
    variables = miniature.variables(build_recipe=miniature.FOLDER / "wheel.yml", cuda_version="7.0", **CUDA)
    variables["tensorflow_smoke_test"] = smoke_test(tmp_path, "7.0", "4")
    with lab.hosts(lab.Spec("tk1", packages=PACKAGES, binds=[f"{files}/cuda-6.5:/usr/local/cuda-6.5"])) as (tk1,):
        dress(tk1, (21, "5.0"))
        tk1.run("ln -s cuda-6.5 /usr/local/cuda", root=True)
        refused = run_playbook("build", [tk1], **variables)
        assert recap(refused.stdout)["tk1"]["changed"] == 0
        assert "sudo usermod -aG video builder" in refused.stdout
        assert "needs the file cudnn-7.0-linux-ARMv7-v4.0-prod.tgz" in refused.stdout

        # The sessions that are open would keep their groups.
        tk1.run("usermod -aG video builder", root=True)
        tk1.reboot()
        dress(tk1, (21, "5.0"))
        built = run_playbook("build", [tk1], cuda_files=files, **variables)
        assert built.returncode == 0, built.stdout
        assert tk1.run("readlink /usr/local/cuda").stdout == "cuda-6.5\n"
        usage = built.stdout.partition("Use it with: ")[2].splitlines()[0]
        assert tk1.run(f"{usage} .local/opt/wheel/current/smoke_test.py").stdout.splitlines() == [
            "libcudart.so.7.0 is 6.5",
            "libcudnn.so.4 is 4",
            "[[22, 28], [49, 64]]",
        ]
        assert "miniature-1.0" in tk1.run("ls .local/opt/wheel/current/*.whl").stdout
        assert recap(run_playbook("build", [tk1], "--check", **variables).stdout)["tk1"]["changed"] == 0


def test_a_bare_tx2_gets_its_jetpack_from_files():
    role = {"include_role": {"name": "edgebuild.fleet.cuda"}}
    variables = {"cuda_install_jetpack": True, "cuda_files": jetson_files.jetpack_3()}
    with lab.hosts(lab.Spec("tx2")) as (tx2,):
        dress(tx2, (28, "2.1"))
        play(tx2, role, arguments=["--check"], **variables)
        assert "cuda" not in tx2.run("ls -A /usr/local").stdout
        play(tx2, role, {"assert": {"that": "ansible_facts.board.cudnn == '7.1.0'"}}, **variables)
        tx2.run(
            "cd /usr/local/cuda-9.0; cat bin/nvcc include/cudnn.h lib64/libcudnn.so lib64/libcudnn.so.7 > /dev/null"
        )
        assert tx2.run("ls -A edgebuild/downloads").stdout == ""


@pytest.mark.slow
def test_a_bare_nano_gets_its_jetpack_and_a_new_account_gets_the_gpu(tmp_path):
    variables = miniature.variables(tensorflow_smoke_test=smoke_test(tmp_path, "10.2", "8"), **CUDA)
    variables.update(cuda_install_jetpack="yes")
    spec = lab.Spec("nano", packages=PACKAGES, user="root", binds=[f"{jetson_files.jetpack_4()}:/srv/nvidia"])
    with lab.hosts(spec) as (nano,):
        dress(nano, (32, "7.1"))
        nano.run("echo 'deb [trusted=yes] file:/srv/nvidia ./' > /etc/apt/sources.list")
        built = run_playbook("build", [nano], **variables)
        assert built.returncode == 0, built.stdout
        assert "CUDA 10.2, cuDNN 8.2," in built.stdout
        assert "libcudart.so.10.2 is 10.2" in built.stdout
        assert "LD_LIBRARY_PATH" not in built.stdout
        assert "video" in nano.run("id edgebuild").stdout
        assert recap(run_playbook("build", [nano], **variables).stdout)["nano"]["changed"] == 0
