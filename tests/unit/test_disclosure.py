"""What the plan, the lock file and the store say of settings that may be secret."""

import json

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.key import digest
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store import lock
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store.former_entries import find_entry
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store.store import entry_name
from support.boards import plan_for

NANO = "nano@32.7.1"
COMMAND = ["upload", "https://me:hunter2@example.org/in"]


def identity_with(**variables):
    return plan_for(NANO, "tensorflow", **variables).builds[0].identity


def shown(plan):
    """All that the screen, the lock file and the store get."""
    return repr([plan.lines, plan.install_lines, plan.problems, [build.identity for build in plan.builds]])


@pytest.mark.parametrize(
    ("variable", "value", "readable"),
    [
        ("tensorflow_extra_flags", "--action_env=GRANT=@", "--action_env="),
        ("tensorflow_environment", {"GRANT": "@"}, "GRANT"),
        ("tensorflow_configure", {"GRANT": "@"}, "GRANT"),
        ("tensorflow_package_command", "sign --with @", "sign"),
        ("tensorflow_python_packages", ["https://example.org/@/six-1.0-py3-none-any.whl"], "six-1.0"),
    ],
)
def test_a_setting_shows_by_name_and_digest_and_still_decides_the_key(variable, value, readable):
    plans = [
        plan_for(NANO, "tensorflow", **{variable: json.loads(json.dumps(value).replace("@", secret))})
        for secret in ("hunter2", "hunter3")
    ]
    one, other = (plan.builds[0].identity for plan in plans)
    assert "hunter" not in shown(plans[0])
    assert readable in json.dumps(one.parts)
    assert one.key != other.key
    assert one.parts != other.parts


def test_a_token_and_a_urls_password_are_not_shown():
    environment = {"API_TOKEN": "hunter2", "INDEX": "https://me:hunter2@example.org"}
    flags = "--define=u=http://me:hunter2@x"
    assert "hunter2" not in shown(
        plan_for(NANO, "tensorflow", tensorflow_environment=environment, tensorflow_extra_flags=flags)
    )


@pytest.mark.parametrize(("name", "is_refused"), [("http.proxyPassword", True), ("ssl.trustStorePassword", False)])
def test_a_password_for_bazels_command_line_is_refused(name, is_refused):
    plan = plan_for(NANO, "tensorflow", tensorflow_startup_flags=f"--host_jvm_args=-D{name}=hunter2")
    assert ("startup_flags" in str(plan.problems)) == is_refused
    assert "hunter2" not in shown(plan)


@pytest.fixture
def earlier():
    """As release 0.2.0 recorded it, with the password in the recipe and so in the key."""
    recipe = {**identity_with().former_parts, "package_command": COMMAND}
    return {"key": digest(recipe), "recipe": recipe, "packages": [], "files": {}}


def name_of(record):
    return entry_name("tensorflow-2.3", record["key"])


def former_name(**variables):
    return entry_name("tensorflow-2.3", identity_with(**variables).former_key)


def write_lock(path, record):
    path.write_text(json.dumps({"format": 1, "groups": {name_of(record): {**record, "hosts": ["nano"]}}}))


def test_an_earlier_lock_still_holds_its_group_and_loses_the_password(tmp_path, earlier):
    write_lock(tmp_path / "lock", earlier)
    locked = lock.read_lock(tmp_path / "lock")
    assert locked[former_name(tensorflow_package_command=COMMAND)]["hosts"] == ["nano"]
    assert not lock.is_written(tmp_path / "lock", locked)
    lock.write_lock(tmp_path / "lock", locked)
    assert "hunter2" not in (tmp_path / "lock").read_text()
    assert lock.read_lock(tmp_path / "lock") == locked


def test_an_earlier_result_is_found_after_the_password_has_changed(tmp_path, earlier):
    (entry := tmp_path / name_of(earlier)).mkdir()
    rest = {"format": 1, "executables": [], "libraries": {}, "builder": {"name": "nano"}, "stored_at": ""}
    (entry / "manifest.json").write_text(json.dumps({**earlier, **rest}))
    changed = [word.replace("hunter2", "hunter3") for word in COMMAND]
    assert find_entry(tmp_path, former_name(tensorflow_package_command=changed)) == entry
    assert find_entry(tmp_path, former_name()) != entry


def test_a_flipped_bit_in_a_locks_key_is_named(tmp_path, earlier):
    write_lock(tmp_path / "lock", earlier)
    text, key = (tmp_path / "lock").read_text(), earlier["key"]
    (tmp_path / "lock").write_text(text.replace(key, chr(ord(key[0]) ^ 1) + key[1:]))
    with pytest.raises(FleetError, match="lock is damaged"):
        lock.read_lock(tmp_path / "lock")
