"""Recipes and variables as people write them."""

import re

import pytest
import yaml
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.module_utils.sizes import parse_size_mb
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.job import check_complete
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes import recipe_files, recipe_schema
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.inputs import recipe_for_host, recipe_references


@pytest.mark.parametrize("size", ["8G", "8 GB", "8gb", "8GiB", " 8192 ", 8192, "8192M", "8.0G", "8G\r"])
def test_sizes(size):
    assert parse_size_mb(size, "size") == 8192


@pytest.mark.parametrize("size", ["", "-1G", "8,5G", "8 gigs", True, "1e9"])
def test_what_is_no_size(size):
    with pytest.raises(FleetError, match="swap_size: .* is not a size"):
        parse_size_mb(size, "swap_size")


@pytest.mark.parametrize("path", sorted(recipe_files.SHIPPED.glob("*.yml")), ids=lambda path: path.stem)
def test_shipped_recipes_are_whole(path):
    recipe = recipe_for_host(path.stem, {}.get)
    check_complete(recipe)
    assert recipe["smoke_test"].startswith(str(recipe_files.SHIPPED))


def test_every_setting_is_a_documented_variable():
    specs = yaml.safe_load((recipe_files.SHIPPED.parent / "roles/tensorflow/meta/argument_specs.yml").read_text())
    assert {f"tensorflow_{key}" for key in recipe_schema.settings_of("bazel")} <= set(
        specs["argument_specs"]["main"]["options"]
    )


def test_a_recipe_extends_another_and_variables_go_on_top(tmp_path):
    text = "extends: tflite-2.14\r\nmemory: 8 GB\r\nconfigure:\r\n  TF_NEED_CLANG: yes\r\n"
    (tmp_path / "mine.yml").write_text(text, encoding="utf-8-sig")
    variables = {"inventory_dir": tmp_path, "tensorflow_flags": "-c dbg '--copt=-DA=b c'", "tensorflow_cuda": "false"}
    recipe = recipe_for_host("mine.yml", variables.get)
    assert (recipe["name"], recipe["memory"], recipe["bazel_version"], recipe["cuda"]) == ("mine", 8192, "6.5.0", False)
    assert (recipe["configure"]["TF_NEED_CLANG"], recipe["configure"]["TF_NEED_ROCM"]) == ("1", "0")
    assert recipe["flags"] == ["-c", "dbg", "--copt=-DA=b c"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("target: [a]", "mine.yml has the unknown key 'target'. Did you mean 'targets'?"),
        ("cuda: maybe", "mine.yml: cuda: 'maybe' is neither yes nor no"),
        ("fixups: [{name: a}]", "mine.yml: fixups[0]: missing required arguments: files"),
        ("python_versions: new", "is not a range of versions"),
        ("extends: mine.yml", "extends itself"),
        ("extends: tflite", "mine.yml: extends: 'tflite' is neither a shipped recipe nor a file. Did you mean"),
        (
            "fixups: [lib46]",
            "mine.yml: fixups[0]: 'lib46' is neither a shipped fix-up nor a file. Did you mean 'lib64'?",
        ),
        ("fixups: [{use: lib64, when: {bits: 16}}]", "mine.yml: fixups[0].when.bits: '16' is neither 32 nor 64"),
        ("fixups: [{name: a, files: b}]", "mine.yml: fixups[0]: The fix-up 'a' has neither content nor"),
        ("fixups: [{name: a, files: b, content: c, repository: ..}]", "mine.yml: fixups[0].repository: '..' is not"),
        ("requires: {cudn: '8'}", "mine.yml: requires has the unknown key 'cudn'. Did you mean 'cudnn'?"),
        ("variants: [{flags: a}]", "mine.yml: variants[0] has no `when`"),
        ("variants: [{when: {}, disk: lots}]", "mine.yml: variants[0].disk: 'lots' is not a size"),
        ("smoke_test: missing.py", "mine.yml: smoke_test: 'missing.py' is neither"),
        ("flags: [a", "is not valid YAML"),
        ("- a list", "must be a mapping"),
        ("#" * 2**21, "larger than a recipe may be"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_reported_by_file_and_key(tmp_path, text, message):
    (tmp_path / "mine.yml").write_text(text)
    with pytest.raises(FleetError) as raised:
        recipe_files.load_recipe("mine.yml", [tmp_path])
    assert re.search(re.escape(message), raised.value.as_result()["msg"])


@pytest.mark.parametrize(
    ("key", "given", "read"),
    [
        ("python", 3.8, "3.8"),
        ("compute_capability", "5.30", "5.3"),
        ("compute_capability", (5.3, 11.0), "5.3,11.0"),
        ("compute_capability", "5.3, 6.2", "5.3,6.2"),
    ],
)
def test_unquoted_numbers_that_are_safe(key, given, read):
    assert recipe_for_host("demo", {f"tensorflow_{key}": given}.get)[key] == read


@pytest.mark.parametrize("value", ["demo, my recipe.yml", ["demo", "my recipe.yml", "demo"]])
def test_lists_of_recipes(value):
    assert recipe_references(value) == ["demo", "my recipe.yml"]
