"""What YAML and INI would silently change: a recipe keeps it, and a variable is refused by file and line."""

import multiprocessing
import re

import pytest
from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader
from ansible.parsing.splitter import parse_kv
from ansible.parsing.vault import VaultLib, VaultSecret
from ansible.plugins.loader import init_plugin_loader
from ansible.vars.manager import VariableManager
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.inventory.spelling import known_variables
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.inventory.typed_variables import misreadings
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.inventory.variable_files import typed_texts
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.recipe_files import load_recipe

TRAPS = ["0755", "12:30", "1_000", "0x10", "1e3", "1.0e+3", "1.10", "+1", ".inf", "no", "On", "true", "2024-01-31"]


def recipe(folder, text, fixup=""):
    (folder / "edit.yml").write_text(fixup)
    (folder / "mine.yml").write_text(text)
    return load_recipe("mine.yml", [folder])


@pytest.mark.parametrize("typed", TRAPS)
def test_a_recipe_and_a_fixup_file_keep_what_was_typed(tmp_path, typed):
    text = """
        description: @
        environment: {A: @, @: b}
        flags: [--x, @]
        artifacts: [{files: a, into: @}]
        fixups: [edit.yml]
    """
    read = recipe(tmp_path, text.replace("@", typed), f"edits: [{{files: a, find: {typed}, replace: {typed}}}]")
    (edit,) = read["fixups"]
    assert {read["description"], read["flags"][1], read["artifacts"][0]["into"], edit["find"], edit["replace"]} == {
        typed
    }
    assert read["environment"] == {"A": typed, typed: "b"}


def test_switches_and_versions_mean_what_they_did(tmp_path):
    read = recipe(
        tmp_path,
        """
        python: 3.10
        virtualenv: no
        requires: {cuda: no, glibc: 2.30}
        configure: &answers {WITH_X: yes, UMASK: 022, ANSWER: "yes"}
        environment: {TF_CUDA_CLANG: false}
        variants: [{when: {cuda: true}, configure: {<<: *answers, WITH_X: no}}]
        """,
    )
    assert (read["python"], read["virtualenv"], read["requires"]) == ("3.10", False, {"cuda": False, "glibc": "2.30"})
    assert read["configure"] == {"WITH_X": "1", "UMASK": "022", "ANSWER": "yes"}
    assert read["variants"][0]["configure"] == {**read["configure"], "WITH_X": "0"}
    assert read["environment"] == {"TF_CUDA_CLANG": "0"}


@pytest.mark.parametrize(
    ("text", "fixup", "message"),
    [
        ("flags: a\ndisk: 1G\nflags: b", "", "mine.yml has the key 'flags' twice, on lines 1 and 3"),
        ("variants:\n- {when: {}, environment: {A: 1, 'A': 2}}", "", "'A' twice, on lines 2 and 2"),
        ("fixups: [edit.yml]", "edits:\n- files: a\n  find: b\n  find: c", "edit.yml has the key 'find' twice"),
        ("disk: 1G\nflags: --token=hunter2: b", "", "not valid YAML: mapping values .* line 2"),
        ("disk: 1G\nenvironment:\n  TOKEN: !hunter2", "", "has a YAML tag on line 3"),
        ("flags: !vault |\n  $ANSIBLE_VAULT;1.1;AES256", "", "A vaulted value belongs in a variable"),
        ("environment: {TOKEN: *hunter2}", "", "undefined alias.* line 1"),
        ("disk: 1G\nflags:\n\t- a", "", "Line 3 has a tab"),
        ("disk:\xa01G\nflags: a", "", "Line 1 has a no-break space"),
    ],
)
def test_a_slip_in_the_yaml_is_named_by_line_and_no_value_is_shown(tmp_path, text, fixup, message):
    with pytest.raises(FleetError) as refusal:
        recipe(tmp_path, text, fixup)
    assert re.search(message, refusal.value.as_result()["msg"])
    assert "hunter2" not in refusal.value.as_result()["msg"]


VAULT = [("default", VaultSecret(b"sesame"))]


def read_by_ansible(folder, files):
    """The host nano's variables, and what is said of them. The first file is the inventory."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    # Ansible's plugin loader would take over this process's imports of the collection.
    with multiprocessing.get_context("fork").Pool(1, init_plugin_loader) as child:
        return child.apply(read_inventory, (folder, next(iter(files))))


def read_inventory(folder, name):
    loader, sources = DataLoader(), [str(folder / name)]
    loader.set_vault_secrets(VAULT)
    inventory = InventoryManager(loader, sources)
    variables = VariableManager(loader, inventory).get_vars(host=inventory.get_host("nano"))
    ours = {name: variables[name] for name in KNOWN if name in variables}
    texts = typed_texts(loader, {**variables, "ansible_inventory_sources": sources}, [])
    return ours, [message.removeprefix(f"{folder}/") for message in misreadings(ours, texts)]


KNOWN = sorted(known_variables())
FORMS = {
    "a vars section": {"hosts.ini": "[g]\nnano\n[g:vars]\nartifacts_name = @\n"},
    "a host's line": {"hosts": "nano artifacts_name=@ # it's fast\n"},
    "group_vars": {"hosts.ini": "[g]\nnano", "group_vars/g/main.yml": "artifacts_name: @"},
    "host_vars": {"hosts.ini": "nano", "host_vars/nano": "tensorflow_environment:\r\n  A: @\r\n"},
    "a YAML inventory": {"hosts.yml": "all: {hosts: {nano: {tensorflow_flags: [--x, @]}}}"},
}


@pytest.mark.parametrize("form", FORMS)
def test_a_value_is_what_was_typed_or_else_is_named(tmp_path, form):
    for index, typed in enumerate(TRAPS):
        files = {name: text.replace("@", typed) for name, text in FORMS[form].items()}
        variables, said = read_by_ansible(tmp_path / str(index), files)
        ((name, value),) = variables.items()
        value = value["A"] if isinstance(value, dict) else value[1] if isinstance(value, list) else value
        is_named = [message.startswith(list(files)[-1] + ", line ") and name in message for message in said]
        # A yes or no in a list is refused where the list is read.
        is_intact = str(value) == typed or (form == "a YAML inventory" and isinstance(value, bool))
        assert is_named == ([] if is_intact else [True]), typed


@pytest.mark.parametrize("ending", ["  # the ssd", "\t#ssd", " ; the ssd", "# the ssd"])
def test_a_comment_after_any_variable_of_ours_is_named(tmp_path, ending):
    lines = "".join(f"{name}=/opt/x{ending}\r\n" for name in KNOWN)
    dummy, said = read_by_ansible(tmp_path, {"hosts.ini": f"nano\n[all:vars]\n{lines}"})
    assert [message.partition(" has a comment as part of its value")[0] for message in said] == [
        f"hosts.ini, line {line}: {name}" for line, name in enumerate(KNOWN, 3)
    ]


@pytest.mark.parametrize(
    ("inventory", "vars_file", "message"),
    [
        ("nano build_cache_password=hunter#2", "", "line 1: build_cache_password is cut off at its #"),
        ("nano tensorflow_flags=--key=hunter --b=c", "", "line 1: tensorflow_flags is cut off at a space"),
        ("nano build_user=hunter build_user=b", "", "line 1: build_user is set twice"),
        (
            "nano\n[all:vars]\nbuild_user=hunter\n[all:vars]\nbuild_user=b",
            "",
            "line 5: build_user is set twice, and the value on line 3 is dropped",
        ),
        ("nano", "tensorflow_flags: [hunter]\ntensorflow_flags: [b]", "line 2: tensorflow_flags is set twice"),
        ("nano", "tensorflow_environment: {A: hunter, A: b}", "line 1: tensorflow_environment.A is set twice"),
        ("nano", "tensorflow_fixups: [{find: on, replace: hunter}]", "line 1: tensorflow_fixups.find is text"),
        ("nano", "build_dir: ~", "line 1: build_dir is empty"),
    ],
)
def test_what_would_be_dropped_is_named_and_no_value_is_shown(tmp_path, inventory, vars_file, message):
    dummy, (said,) = read_by_ansible(tmp_path, {"hosts.ini": inventory, "group_vars/all.yml": vars_file})
    assert message in said
    assert "hunter" not in said


def test_a_vault_is_checked_too(tmp_path):
    vault = VaultLib(VAULT).encrypt("build_cache_password: 0755").decode()
    dummy, (said,) = read_by_ansible(tmp_path, {"hosts.ini": "nano", "group_vars/all/vault.yml": vault})
    assert said.startswith("group_vars/all/vault.yml, line 1: build_cache_password loses its spelling")
    assert not re.search("755|493", said)


@pytest.mark.parametrize(
    ("option", "is_cut"),
    [
        ("tensorflow_flags=--copt=-O2 --config=x", True),
        ("swap_size=8 GB", True),
        ('tensorflow_flags="--copt=-O2 --config=x"  swap_size=8G', False),
        ("build_dir={{ home }}/build own=1", False),
    ],
)
def test_extra_vars_that_a_space_cuts(tmp_path, option, is_cut):
    host = {"playbook_dir": tmp_path, "group_names": [], "inventory_hostname": "nano"}
    said = misreadings(parse_kv(option), typed_texts(DataLoader(), host, [option]))
    assert ["is cut off at a space" in message for message in said] == [True] * is_cut


def test_what_arrives_as_it_was_meant_passes(tmp_path):
    inventory = """
        nano artifacts_name="'1.10'" build_dir=/mnt/ssd # the ssd
        other build_user=0x10
        [all:vars]
        artifacts_dir="/opt/disk #2"
        build_proxy=http://proxy/#top
        tensorflow_package_command=sh -c "make ; make dist"
        build_batch=5  # hosts
        build_dir=/overridden  # by the host
        swap_size=4G
        swap_size=4G
        own_variable=x  # not ours
    """
    vars_file = """
        swap_size: 8_192
        cuda_version: 10.0
        tensorflow_compute_capability: 5.30
        tensorflow_cuda: no
        tensorflow_configure: {WITH_X: yes}
        tensorflow_environment: {JOBS: 4, TF_X: no, UMASK: "022"}
        tensorflow_fixups: [{name: a, regex: true, when: {cuda: true, cortex_a53: no, bits: 64}}]
        build_mirror: "/srv/mirror #2"
    """
    variables, said = read_by_ansible(tmp_path, {"hosts.ini": inventory, "group_vars/all.yml": vars_file})
    assert (said, variables["artifacts_name"], variables["artifacts_dir"]) == ([], "1.10", "/opt/disk #2")
