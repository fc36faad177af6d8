"""What release 0.2.0 left in the store and on a builder, made with that release's own code from git's history."""

import shutil
from types import SimpleNamespace

import lab
import pytest
from support import fleet, gate, miniature, terminal
from support.release import release

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("former-release")]

WORK = "edgebuild/work/former"
VARIABLES = miniature.variables(
    build_recipe=miniature.FOLDER / "former.yml",
    tensorflow_extra_fixups=[gate.FIXUP],
    tensorflow_targets=["//:build_pip_package", "//:gate"],
)


def compiled(host):
    """Each object file, with the time at which it was written."""
    found = host.run(f"find {WORK}/output/execroot -name '*.o' -printf '%p %T@\n'").stdout
    assert "matmul" in found
    return found


@pytest.fixture(scope="module")
def former(tmp_path_factory):
    lock = tmp_path_factory.mktemp("lock") / "fleet.lock"
    with lab.hosts(fleet.builder("builder"), lab.Spec("new", offline=True)) as (builder, new):
        terminal.run("build", [builder], checkout=release(), build_lock=lock, **VARIABLES)
        [entry] = fleet.entries(builder)
        version, objects = fleet.current(builder, "former"), compiled(builder)
        yield SimpleNamespace(builder=builder, new=new, lock=lock, entry=entry, version=version, objects=objects)


@pytest.fixture
def lock(former, tmp_path):
    return shutil.copy(former.lock, tmp_path)


def test_its_locked_result_is_installed_on_a_new_host_and_listed(former, lock):
    hosts, before = [former.builder, former.new], fleet.entries(former.new)
    output = terminal.run("build", hosts, build_lock=lock, **VARIABLES)
    assert f"{former.entry.name}, in the store, for builder, new" in output
    assert not [name for name in terminal.tasks_in(output) if name.startswith("Build")]
    assert fleet.entries(former.new) == before
    assert [fleet.current(host, "former") for host in hosts] == [former.version] * 2
    assert terminal.run("status", hosts).count(f"has former {former.version}") == 2


def test_without_the_lock_it_is_built_in_the_same_folder_and_can_be_rolled_back_to(former):
    builder = former.builder
    output = terminal.run("build", [builder], **VARIABLES)
    assert f"stored {former.entry.name}, which is not used, since its key missed some inputs" in output
    assert compiled(builder) == former.objects
    assert fleet.current(builder, "former") != former.version
    assert f"updated; has former {former.version}" in terminal.run("rollback", [builder])
    assert miniature.PRODUCT in builder.run("cd .local/opt/former/current && venv/bin/python smoke_test.py").stdout


def test_with_an_input_that_its_key_missed_the_plan_names_that_input(former, lock):
    builder, variables = former.builder, {**VARIABLES, "build_lock": lock, "tensorflow_packages": "g++ python3-dev"}
    refusal = terminal.run("plan", [builder, former.new], expect=2, **variables)
    assert ", built by new, " in refusal, "The lock file refuses the builder, and does not know the new host."
    assert "differs from the lock file: packages, which the key of release 0.2.0 left out" in refusal
    before = set(fleet.entries(builder))
    output = terminal.run("build", [builder], build_lock_update="yes", **variables)
    assert f"stored {former.entry.name}, which is not used, since this differs in packages" in output
    assert set(fleet.entries(builder)) > before
    assert compiled(builder) == former.objects


def test_its_half_finished_build_resumes():
    with lab.hosts(fleet.builder("builder")) as (host,):
        with gate.closed(host):
            with terminal.started("build", [host], checkout=release(), **VARIABLES) as build:
                build.wait_until(lambda: gate.is_reached(host))
            terminal.run("stop", [host], checkout=release())
        before = compiled(host)
        assert miniature.PRODUCT in terminal.run("build", [host], **VARIABLES)
        assert compiled(host) == before
        assert host.run(f"cat {WORK}/configure-runs").stdout == "ran\n"
