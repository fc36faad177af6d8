"""The lock, the store, settings and caches, for fleets that are described."""

from dataclasses import replace
from pathlib import Path

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.engines.bazel import remote
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.module_utils.fit.tags import tag_problems
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.inventory.settings import read_settings
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.rollouts.model import Version
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store import lock, store
from support.boards import plan_for, steps_for


def test_the_lock_keeps_absent_hosts_and_notices_another_build(tmp_path):
    identity = plan_for("nano@32.7.1", "tensorflow").builds[0].identity
    name, version = store.entry_name(identity.name, identity.key), Version("1+00000000", identity.key)
    manifest = {"key": identity.key, "recipe": identity.parts, "packages": ["six==1"], "files": {"x.whl": "1"}}
    locked = {}
    for hosts in (("a", "b"), ("a",)):
        locked = lock.updated(locked, [lock.Given(identity.name, version, hosts, None, manifest)], {})
    lock.write_lock(tmp_path / "lock", locked)
    locked = lock.read_lock(tmp_path / "lock")
    assert locked[name]["hosts"] == ["a", "b"]
    assert lock.drift(locked, identity, version, "", "a", [], []) == []
    [drift] = lock.drift(locked, identity, replace(version, name="1+11111111"), "", "a", [], [])
    assert drift == "1+11111111 is another build than 1+00000000, with other checksums"
    wheels = steps_for("nano@32.7.1", "tensorflow", lock=locked)["wheels"]
    assert "six==1" in wheels["environment"]["EDGEBUILD_PACKAGES"].split()


@pytest.mark.parametrize("text", ["<<<<<<< HEAD", "[]", '{"format": 1, "groups": {"a": {}}}', '{"format": 2}'])
def test_a_lock_that_cannot_be_read_is_named(tmp_path, text):
    (tmp_path / "lock").write_text(text)
    with pytest.raises(FleetError, match=str(tmp_path)):
        lock.read_lock(tmp_path / "lock")


def test_a_copy_that_breaks_off_stores_nothing(tmp_path):
    manifest = {"format": 1, "version": "0" * 12, "files": {"a": "0" * 64}, "executables": []}
    with (
        pytest.raises(FleetError, match="damaged"),
        store.new_entry(tmp_path / "entry", manifest) as folder,
    ):
        (folder / ("0" * 64)).write_text("the first half")
    assert list(tmp_path.iterdir()) == []


def test_settings_as_people_type_them():
    read = read_settings({"inventory_dir": "/fleet", "build_lock": "my lock", "build_batch": "25 %"}.get)
    assert (read.lock, read.batch_size(10), replace(read, batch="4").batch_size(10)) == (Path("/fleet/my lock"), 3, 4)
    for name, value in (("build_batch", "half"), ("build_together", "sometimes"), ("build_lock_update", "maybe")):
        with pytest.raises(FleetError, match=name):
            read_settings({name: value}.get)


@pytest.mark.parametrize(
    ("version", "url", "flag"),
    [
        ((0, 19, 2), "http://cache", "--remote_http_cache=http://cache"),
        ((0, 19, 2), "grpc://cache:1", "--remote_cache=cache:1"),
        ((6, 5, 0), "https://cache", "--remote_cache=https://cache"),
        ((6, 5, 0), "grpc://cache:1", "--remote_cache=grpc://cache:1"),
    ],
)
def test_a_cache_in_each_bazels_spelling(version, url, flag):
    assert remote.remote_flags(version, "remote_cache", url)[0] == flag


@pytest.mark.parametrize(
    ("tag", "fits"),
    [
        ("py2.py3-none-any", True),
        ("cp35-abi3-manylinux2014_aarch64", True),
        ("cp36-cp36m-linux_aarch64", True),
        ("cp37-abi3-linux_aarch64", False),
        ("cp36-cp36m-manylinux_2_28_aarch64", False),
        ("cp36-cp36m-musllinux_1_1_aarch64", False),
        ("cp36-cp36m-macosx_11_0_arm64", False),
        ("py2-none-any", False),
    ],
)
def test_wheel_tags_on_a_nano(tag, fits):
    python = {"path": "python3", "version": [3, 6], "abi": "cp36m"}
    assert (list(tag_problems("x.whl", [tag], python, "aarch64", "2.27")) == []) == fits
