"""Every playbook stops at a misread variable, before it contacts a host."""

import subprocess

import lab
import pytest

PLAYBOOKS = sorted(path.stem for path in (lab.REPOSITORY / "playbooks").glob("[!_]*.yml"))


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name == "clean" else pytest.mark.slow) for name in PLAYBOOKS]
)
def test_each_slip_is_named_with_its_place(tmp_path, name):
    # Nothing could run here even if the check let it: the interpreter is none.
    host = "nano ansible_connection=local ansible_python_interpreter=/bin/false"
    (tmp_path / "jetsons.ini").write_text(
        f"[jetsons]\n{host}\n[jetsons:vars]\nartifacts_dir=/opt/x  # the ssd\nbuild_dir={tmp_path}/build\n"
    )
    (tmp_path / "more.yml").write_text("build_recipe: demo\ntensorflow_environment: {UMASK: 0755}\n")
    folders = [f"-ebuild_{folder}={tmp_path}/{folder}" for folder in ("mirror", "store", "report_dir")]
    argv = ["ansible-playbook", lab.REPOSITORY / f"{name}.yml", "-i", "jetsons.ini", "-e", "@more.yml", *folders]
    done = subprocess.run(
        argv, cwd=tmp_path, env=lab.environment(), stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert done.returncode == 2, done.stdout + done.stderr
    assert "jetsons.ini, line 4: artifacts_dir has a comment as part of its value" in done.stdout
    assert "more.yml, line 2: tensorflow_environment.UMASK loses its spelling" in done.stdout
    assert "no working Python" not in done.stdout
