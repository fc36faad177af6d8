"""The virtualenv role's program, with real pips and an index of tiny packages."""

import os
import secrets
import shutil
import subprocess
import sys

import lab
import pytest
from lab.cache import call
from lab.stock_pythons import stock_python
from lab.wheels import published_wheel
from support.boards import steps_for
from support.package_index import project, serving, source_archive, wheel
from support.tasks import run_task

PROVIDE = lab.REPOSITORY / "roles/virtualenv/files/provide.py"
NEEDS_OLD_TOOL = "import tool; assert tool.version == '1'"


@pytest.fixture
def links(tmp_path):
    """What pip finds in place of PyPI."""
    (tmp_path / "links").mkdir()
    shutil.copy(published_wheel("pip==20.3.4", "3.6", "any"), tmp_path / "links")
    return tmp_path / "links"


def environment_for(links, *packages, pins="", **variables):
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(links.parent),
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_COMPILE": "0",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(links),
        "EDGEBUILD_PACKAGES": "\n".join(packages),
        "EDGEBUILD_PINS": pins,
        **variables,
    }


def provide(links, *packages, python=sys.executable, **variables):
    environment = environment_for(links, *packages, **variables)
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run([python, PROVIDE, "venv"], cwd=links.parent, env=environment, **options)


def installed(links):
    found = links.parent.glob("venv/lib/*/site-packages/*.dist-info")
    return dict(path.name.removesuffix(".dist-info").split("-") for path in found)


def test_a_nanos_pip_is_replaced_and_passes_over_next_years_releases(links):
    (constraints,) = steps_for("nano@32.7.1", "tensorflow")["pip-files"]["texts"].values()
    (links.parent / "constraints.txt").write_text(constraints)
    for version in "12":
        wheel(links, "tool", version)
    source_archive(links, "compiled", "1", built_with=["tool"], check=NEEDS_OLD_TOOL)
    wheel(links, "binary", "1")
    source_archive(links, "binary", "2", check="raise SystemExit('hdf5.h: No such file')")

    variables = {"PIP_CONSTRAINT": str(links.parent / "constraints.txt"), "pins": "pip==20.3.4 tool==1"}
    result = provide(links, "compiled", "binary", python=stock_python("3.6"), **variables)
    assert result.returncode == 0, result.stdout
    assert "Found existing installation: pip 9.0.1" in result.stdout
    assert installed(links).items() >= {"pip": "20.3.4", "compiled": "1", "binary": "1"}.items()


def test_a_nanos_pip_is_replaced_without_pins_where_the_index_offers_one_for_a_newer_python(links):
    wheel(links, "pip", "99", python=">=3.10")
    result = provide(links, python=stock_python("3.6"))
    assert result.returncode == 0, result.stdout
    assert installed(links)["pip"] == "20.3.4"


def test_only_the_pins_that_are_in_the_users_way_give_way(links):
    for name in ("exact", "newer", "absent", "kept"):
        wheel(links, name, "2")
        if name != "absent":
            wheel(links, name, "1")
    wheel(links, "mine", "1", requires=["newer>=2", "absent", "kept"])

    result = provide(links, "mine", "exact==2", pins="exact==1 newer==1 absent==1 kept==1")
    assert result.returncode == 0, result.stdout
    assert installed(links).items() >= {"exact": "2", "newer": "2", "absent": "2", "kept": "1"}.items()
    assert "Trying again without the recipe's pins newer==1." in result.stdout


@pytest.mark.parametrize("python", ["3.6", pytest.param("3.13", marks=pytest.mark.slow)])
def test_a_password_reaches_the_server_and_no_command_line(links, tmp_path, python):
    served, password = tmp_path / "served", secrets.token_hex(8)
    file = wheel(served, "direct", "1")
    wheel(served / "simple/tool", "tool", "1")
    source_archive(served / "simple/indexed", "indexed", "1", built_with=["tool"], check=NEEDS_OLD_TOOL)
    tree = project(tmp_path / "tree", "cloned", "1")
    commit = "git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm a"
    call(
        "sh", "-ec", f'{commit}; git clone -q --bare . "$0"; git -C "$0" update-server-info', served / "c.git", cwd=tree
    )

    with serving(served, f"me:{password}/") as server:
        url = f"http://me:{password}%2F@{server.address}"
        packages = [
            f"direct @ {url}/{file.name}",
            f"git+{url}/c.git#egg=cloned",
            f"--index-url={url}/simple",
            "indexed",
        ]
        # As a job, whose log is masked: an old pip prints the password.
        job = {"argv": [stock_python(python), PROVIDE, "venv"], "chdir": tmp_path, "state_dir": tmp_path / "state"}
        job["environment"] = environment_for(links, *packages, PIP_NO_INDEX="0", PIP_INDEX_URL=links.as_uri())
        result = run_task("governed_command", job, "-vvv")
    assert not result["failed"], result["terminal"]
    assert {"direct", "cloned", "indexed"} <= set(installed(links))
    assert any("git-remote-http" in line for line in server.processes)
    # The test's own `ansible` has the task on its command line.
    shown = [line for line in server.processes if "edgebuild.fleet.governed_command" not in line]
    assert [line for line in [*shown, result["terminal"]] if password in line] == []
    assert subprocess.run(["grep", "-rl", password, tmp_path], capture_output=True, text=True).stdout == ""


def test_an_install_of_0_2_0_keeps_what_its_user_added(links, tmp_path):
    call(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    wheels = [str(published_wheel("pip==24.0", "3.11", "any")), str(wheel(links, "result", "1"))]
    (tmp_path / "venv/.edgebuild").touch()
    (tmp_path / "venv/installed.txt").write_text("".join(f"{path}\n" for path in wheels))
    (tmp_path / "venv/bin/mine").touch()

    assert provide(links, *wheels, EDGEBUILD_OFFLINE="yes").returncode == 0
    assert (tmp_path / "venv/bin/mine").exists()
    assert provide(links, wheels[0], EDGEBUILD_OFFLINE="yes").returncode == 0
    assert set(installed(links)) == {"pip"}


def test_a_folder_of_the_users_is_left_alone(links, tmp_path):
    (tmp_path / "venv").mkdir()
    (tmp_path / "venv/thesis").touch()
    result = provide(links, "six")
    assert result.returncode == 1
    assert "holds files that this collection did not put there" in result.stdout
    assert os.listdir(tmp_path / "venv") == ["thesis"]
