"""The collection as users get it: outside the checkout, with each supported ansible-core."""

import json
import subprocess
import sys

import lab
import pytest
from lab.cache import call
from support import hello, miniature
from support.site import working_tree
from support.tasks import recap

PRODUCT = "1..6 as 2x3 times 1..6 as 3x2 = [[22, 28], [49, 64]]"
REQUIREMENTS = {"2.16": "ansible-core==2.16.*", "2.19": "ansible-core==2.19.*", "newest": "ansible-core"}


def ansible(release):
    """The bin folder of an environment that has nothing but that ansible-core."""

    def build(folder):
        python = lab.conda_env("python=3.13") / "bin/python" if release == "newest" else sys.executable
        call(python, "-m", "venv", folder)
        call(folder / "bin/pip", "install", "--quiet", REQUIREMENTS[release])

    return lab.cached(f"ansible-core-{release}", build) / "bin"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the working tree, so that uncommitted work is tested too."""
    folder = working_tree(tmp_path_factory.mktemp("repository"))
    for command in ("init", "add .", "-c user.name=test -c user.email=test@example.org commit -m all"):
        call("git", *command.split(), cwd=folder)
    return folder


@pytest.mark.xdist_group("demo")
@pytest.mark.parametrize(("release", "origin"), [("2.16", "tarball"), ("2.19", "git"), ("newest", "tarball")])
def test_the_installed_collection_runs_the_demo(repository, tmp_path, tmp_path_factory, release, origin):
    programs = ansible(release)
    env = {**lab.environment(), "ANSIBLE_COLLECTIONS_PATH": str(tmp_path / "collections"), "ANSIBLE_PIPELINING": "no"}
    env["PATH"] = f"{programs}:{env['PATH']}"
    source = f"git+file://{repository}"
    if origin == "tarball":
        call("ansible-galaxy", "collection", "build", repository, cwd=tmp_path, env=env)
        (source,) = tmp_path.glob("*.tar.gz")
    call("ansible-galaxy", "collection", "install", source, cwd=tmp_path, env=env)

    inventory = tmp_path / "collections/ansible_collections/edgebuild/fleet/inventories/local.ini"
    variables = {
        "build_dir": str(tmp_path / "build"),
        "artifacts_dir": str(tmp_path / "installed"),
        "build_store": str(tmp_path / "store"),
        # The first case compiles for the others.
        "tensorflow_extra_flags": [
            f"--disk_cache={tmp_path_factory.getbasetemp()}/cache",
            "--experimental_strict_action_env",
        ],
    }
    arguments = ["edgebuild.fleet.build", "-i", inventory, "-e", json.dumps(variables)]
    output = call("ansible-playbook", *arguments, cwd=tmp_path, env=env)
    assert PRODUCT in output
    assert release == "2.16" or "WARNING" not in output


@pytest.mark.parametrize("release", ["2.19", "newest"])
def test_a_newer_ansible_builds_as_another_user_over_ssh_and_installs_on_a_second_host(tmp_path, release):
    specs = [hello.builder("able", vars={"build_user": "worker"}), lab.Spec("bare", sudo="none", offline=True)]
    with lab.hosts(*specs) as hosts:
        env = {"PATH": f"{ansible(release)}:{lab.environment()['PATH']}"}
        variables = {"build_recipe": hello.recipe(tmp_path)}
        result = lab.playbook(lab.REPOSITORY / "build.yml", hosts, "--forks=1", variables=variables, env=env)
        assert (result.returncode, "WARNING" in result.stdout) == (0, False), result.stdout
        assert hello.says(hosts[1]) == "Hello, world"


@pytest.mark.parametrize("release", ["2.19", "newest"])
def test_an_ansible_that_cannot_reach_an_old_board_says_what_to_run(release):
    specs = [lab.Spec("old", suite="bullseye", python="2.7", packages=["g++"]), lab.Spec("new", packages=["g++"])]
    with lab.hosts(*specs) as hosts:
        program = ansible(release) / "ansible-playbook"
        result = lab.playbook(lab.REPOSITORY / "plan.yml", hosts, variables=miniature.variables(), program=program)

    assert {name: count["failed"] for name, count in recap(result.stdout).items()} == {"old": 1, "new": 0}
    assert "pip install 'ansible-core>=2.16,<2.17'" in result.stdout
    assert "SyntaxError" not in result.stdout


@pytest.mark.slow
def test_the_command_that_it_gives_works(tmp_path):
    with lab.hosts(lab.Spec("old", suite="bullseye", python="2.7", packages=["g++"])) as hosts:
        plan, variables = lab.REPOSITORY / "plan.yml", miniature.variables()
        refusal = lab.playbook(plan, hosts, variables=variables, program=ansible("2.19") / "ansible-playbook")
        command = refusal.stdout.rpartition("then the playbook again: ")[2].partition("activate")[0] + "activate"
        found = subprocess.run(
            ["bash", "-c", f"{command} && command -v ansible-playbook"],
            env={**lab.environment(), "HOME": str(tmp_path)},
            capture_output=True,
            text=True,
            check=True,
        )
        assert lab.playbook(plan, hosts, variables=variables, program=found.stdout.split()[-1]).returncode == 0
