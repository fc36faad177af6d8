"""One wheel, built once and installed on hosts with no compiler and no network. Each test starts from that state."""

import hashlib
import json
import shutil
import sys
import zipfile
from contextlib import contextmanager

import lab
import pytest
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store import store
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store.versions import name_for
from lab.cache import call
from support import fleet, miniature

pytestmark = pytest.mark.xdist_group("fleet")


@pytest.fixture(scope="module")
def lock(tmp_path_factory):
    return tmp_path_factory.mktemp("lock") / "fleet.lock"


@pytest.fixture(scope="module")
def hosts(lock):
    bare = [lab.Spec(name, sudo="none", offline=True) for name in ("bare", "spare")]
    with lab.hosts(bare[0], fleet.builder("able", sudo="none"), bare[1]) as hosts:
        fleet.run("build", hosts, build_lock=lock)
        yield hosts


@contextmanager
def altered(host, change):
    """The stored result, with change(entry, manifest) made to it for a while."""
    [entry] = fleet.entries(host)
    manifest = store.read_manifest(entry)
    kept = shutil.copytree(entry, entry.parent.with_name("kept"))
    try:
        change(entry, manifest)
        store.write_manifest(entry, {**manifest, "version": name_for(manifest)})
        yield
    finally:
        shutil.rmtree(entry)
        kept.rename(entry)


def adding(place, content):
    def change(entry, manifest):
        (entry / place).parent.mkdir(exist_ok=True)
        (entry / place).write_bytes(content)
        manifest["files"][place] = hashlib.sha256(content).hexdigest()
        manifest["wheels"] += [place] * place.endswith(".whl")

    return change


def test_the_one_host_that_can_builds_and_all_get_the_compiled_dependency(hosts):
    assert fleet.have_built(hosts) == ["able"]
    for host in hosts:
        assert fleet.multiplies(host)
        assert host.run(f"{fleet.CURRENT}/venv/bin/python -c 'import crcmod._crcfunext'").returncode == 0
    assert hosts[0].run("ls -A . ; command -v gcc", check=False).stdout.count("edgebuild") == 0


def test_the_manifest_and_the_lock_say_what_was_built(hosts, lock):
    [(entry, manifest)] = fleet.entries(hosts[0]).items()
    assert (manifest["format"], manifest["builder"]["name"], manifest["bazel"]) == (2, "able", "0.24.1")
    assert manifest["recipe"]["source"] == miniature.source()["sha256"]
    assert (manifest["recipe"]["python"], manifest["recipe"]["glibc"]) == ("cp311", "2.36")
    assert "crcmod==1.7" in manifest["packages"]
    locked = json.loads(lock.read_text())["groups"][entry.name]
    assert (locked["hosts"], locked["files"]) == (["able", "bare", "spare"], manifest["files"])
    assert list(entry.parent.glob("profiles/fleet-x86_64-gcc-12/profile.json"))


def test_pip_installs_from_the_store(hosts, tmp_path):
    [entry] = fleet.entries(hosts[0])
    links = [f"--find-links={entry}", f"--find-links={entry}/wheels", "--python-version=3.11", "--only-binary=:all:"]
    call(sys.executable, "-m", "pip", "install", "--no-index", *links, "--target", tmp_path, "miniature")
    assert (tmp_path / "crcmod").is_dir()


def test_a_reflashed_host_gets_the_same_and_nothing_else_changes(hosts, lock):
    bare, able, _ = hosts
    before, locked = fleet.current(bare), lock.read_text()
    bare.run("rm -r .local")
    assert fleet.hosts_that("changed", fleet.run("build", [bare, able], build_lock=lock)) == {"bare"}
    assert (fleet.current(bare), lock.read_text()) == (before, locked)


def test_the_plan_reports_drift_and_says_why_hosts_are_apart(hosts, lock):
    with lab.hosts(lab.Spec("old", suite="bullseye")) as (old,):
        output = fleet.run("plan", [hosts[1], old], expect=2, build_lock=lock, tensorflow_extra_flags="--copt=-O1")
    assert "fleet differs from the lock file: flags with --copt=<digest " in output
    assert "Apart from able: compiler gcc 10, not gcc 12; glibc 2.31, not 2.36; python cp39, not cp311" in output


def corrupt(entry, manifest):
    [wheel] = entry.glob("*.whl")
    wheel.write_bytes(wheel.read_bytes()[:-100] + bytes(100))


def with_a_false_tag(entry, manifest):
    library = bytearray(zipfile.ZipFile(next(entry.glob("*.whl"))).read("miniature/libminiature.so"))
    library[18] = 183
    with zipfile.ZipFile(entry / "other.zip", "w") as wheel:
        wheel.writestr("other-1.dist-info/WHEEL", "Tag: cp311-cp311-linux_x86_64\n")
        wheel.writestr("other.so", bytes(library))
    adding("other-1-cp311-cp311-linux_x86_64.whl", (entry / "other.zip").read_bytes())(entry, manifest)


def with_a_newer_library(entry, manifest):
    [library] = [path for layer in lab.root_layers("trixie") for path in layer.glob("usr/lib/*/libmount.so.1.*")]
    adding("lib/libmount.so.1", library.read_bytes())(entry, manifest)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (corrupt, "is damaged: miniature-1.0-py3-none-any.whl has the sha256"),
        (with_a_false_tag, "other.so is for aarch64, 64-bit; this host is x86_64, 64-bit."),
        (with_a_newer_library, "needs GLIBC_2.38 of libc.so.6; this host's goes up to GLIBC_2.36."),
    ],
)
def test_a_misfit_is_refused_and_nothing_of_it_is_left(hosts, change, words):
    bare = hosts[0]
    with altered(bare, change):
        assert words in fleet.run("install", [bare], expect=2, artifacts_dir="~/elsewhere")
    assert bare.run("mkdir -p elsewhere; find elsewhere -mindepth 2 ! -name '*history*'").stdout == ""


def test_an_interrupted_copy_is_refused(hosts, tmp_path):
    """An sftp that says nothing of having sent only the start of each file."""
    bare, sftp = hosts[0], tmp_path / "sftp"
    sftp.write_text(
        f"""#!/bin/sh
        read -r verb source dest
        case $source in */0) head -c 1000 "$source" > {tmp_path}/part; source={tmp_path}/part ;; esac
        echo "$verb $source $dest" | sftp "$@"
        """
    )
    sftp.chmod(0o755)
    output = fleet.run("install", [bare], expect=2, ansible_sftp_executable=sftp, artifacts_dir="~/elsewhere")
    assert "is damaged or incomplete" in output
    assert bare.run("find elsewhere -mindepth 2 ! -name '*history*'").stdout == ""


def test_a_damaged_store_is_refilled_and_a_damaged_environment_is_mended(hosts):
    bare, able, spare = hosts
    site_packages = f"{fleet.CURRENT}/venv/lib/python3.11/site-packages"
    able.run(f"truncate -s 9 {site_packages}/miniature/libminiature.so")
    bare.run(f"{fleet.CURRENT}/venv/bin/pip uninstall --yes crcmod")
    able.run(f"cd {fleet.CURRENT}/venv; echo mine > bin/pip; touch lib/python3.11/site-packages/added.py")
    spare.run(f"rm {fleet.CURRENT}/venv/pyvenv.cfg")
    status = fleet.run("status", hosts, expect=2)
    assert all(name in status for name in ("libminiature.so", "crcmod-1.7.dist-info", "bin/pip", "pyvenv.cfg"))
    with altered(bare, corrupt):
        assert fleet.hosts_that("changed", fleet.run("install", hosts)) == {"bare", "able", "spare"}
    for twin in [entry for entry in fleet.entries(bare) if "@" in entry.name]:
        shutil.rmtree(twin)
    for host in hosts:
        assert fleet.multiplies(host)
        host.run(f"{fleet.CURRENT}/venv/bin/python -c 'import crcmod._crcfunext'")
    assert able.run(f"cd {fleet.CURRENT}/venv/bin; ./pip -V >&2; ./python -m added; cat pip.damaged").stdout == "mine\n"
    fleet.run("status", hosts)


def test_clean_frees_the_build_space_and_keeps_the_rest(hosts):
    able = hosts[1]
    able.run("mkdir edgebuild/work/mine && touch edgebuild/work/mine/notes")
    fleet.run("clean", [able])
    # The tree's configure script writes the first outside the tree.
    left = ["edgebuild/work/fleet/configure-runs", "edgebuild/work/mine/notes"]
    assert able.run("find edgebuild -type f | sort").stdout.split() == left
    assert fleet.multiplies(able)
