"""Seeded properties of the parsers that the project wrote: each gives the clean result or a FleetError."""

import codecs
import io
from contextlib import suppress
from pathlib import Path

import pytest
import yaml
from ansible_collections.edgebuild.fleet.plugins.module_utils import elf, mounts
from ansible_collections.edgebuild.fleet.plugins.module_utils.diagnosis.engine import diagnose
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.module_utils.governor import journal
from ansible_collections.edgebuild.fleet.plugins.module_utils.sizes import parse_size_mb
from ansible_collections.edgebuild.fleet.plugins.module_utils.swap import fstab
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.downloads.sources import redact
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.inventory import spelling
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.recipe_files import load_recipe
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.recipe_schema import KEYS
from hypothesis import given, settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, deadline=None, database=None)
WORDS = st.sampled_from(
    ["when", "files", "use", "name", "find", "replace", "cuda", "url", "sha256", "source", "8G", ">=3"]
)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.dates() | st.text(max_size=8) | WORDS
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS | SCALARS, inner, max_size=3),
    max_leaves=6,
)
PROGRAM = Path("/bin/true").read_bytes()


@seeded
@given(
    st.integers(0, 9999),
    st.sampled_from(["", " "]),
    st.sampled_from(["G", "g", "GB", "gb", "GiB"]),
    st.sampled_from(["", " ", "\r"]),
)
def test_a_size_however_it_is_spelt(number, gap, unit, end):
    assert parse_size_mb(f"{number}{gap}{unit}{end}", "size") == parse_size_mb(number * 1024, "size") == number * 1024


@settings(seeded, max_examples=600)
@given(st.sampled_from(sorted(KEYS)), VALUES)
def test_any_value_in_a_recipe_is_read_or_refused_by_file(tmp_path_factory, key, value):
    path = tmp_path_factory.getbasetemp() / "any.yml"
    path.write_text(yaml.safe_dump({key: value}, sort_keys=False))
    try:
        said = load_recipe(str(path), [])["name"]
    except FleetError as error:
        said = Path(error.cause.partition(".yml")[0]).name
    assert said == "any"


@pytest.mark.parametrize("start", [b"", codecs.BOM_UTF8])
def test_a_recipe_from_windows_in_a_folder_with_spaces_and_accents(tmp_path, start):
    path = tmp_path / "mes modèles/my fork.yml"
    path.parent.mkdir()
    path.write_bytes(start + b'extends: demo\r\nmemory: 8 GB\r\ncuda: "false"\r\ncompute_capability: 5.30\r\n')
    recipe = load_recipe("mes modèles/my fork.yml", [tmp_path])
    assert [recipe[key] for key in ("memory", "cuda", "compute_capability")] == [8192, False, "5.3"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("flags: " + "[" * 40 + "]" * 40, "nests more deeply"),
        ("packages: " + "[" * 100_000, "nest"),
        ("#" * 2**20 + "\n", "larger than"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30)), "more values"),
        ("flags: &self [*self]", "more values"),
        ("tragets: []", "Did you mean 'targets'"),
    ],
    ids=lambda value: value[:12],
)
def test_a_recipe_past_a_limit_or_with_a_slip_is_refused(tmp_path, text, words):
    (tmp_path / "r.yml").write_text(text)
    with pytest.raises(FleetError) as refusal:
        load_recipe("r.yml", [tmp_path])
    assert words in refusal.value.as_result()["msg"]


def test_a_misspelt_variable_is_noticed_and_a_users_own_is_not():
    names = ["build_recipie", "biuld_dir", "SWAP_SIZE", "tensorflow_extra_flag", "build_number", "groups", "swap_size"]
    assert list(spelling.misspellings(names).values()) == [
        "build_recipe",
        "build_dir",
        "swap_size",
        "tensorflow_extra_flags",
    ]


@seeded
@given(
    st.lists(
        st.tuples(st.integers(0, 4000) | st.integers(len(PROGRAM) - 2100, len(PROGRAM) - 1), st.integers(0, 255)),
        max_size=20,
    )
)
def test_a_damaged_elf_file_is_read_or_refused(damage):
    content = bytearray(PROGRAM)
    for position, value in damage:
        content[position] = value
    with suppress(FleetError):
        parsed = elf.Elf(io.BytesIO(content), "x")
        texts = [*parsed.dynamic_texts(elf.NEEDED), *parsed.needed_versions(), *parsed.defined_versions()]
        assert all(isinstance(text, str) for text in texts)
        assert damage or texts == ["libc.so.6", "libc.so.6"]


@seeded
@given(
    st.text(st.characters(exclude_characters="\0/", exclude_categories=["Cs"]), min_size=1),
    st.sampled_from(["", "# a\r\n", "a b c"]),
)
def test_any_folder_survives_fstab(name, before):
    table = fstab.with_mount(before, "1", f"/{name}", upstart=False)
    assert table.startswith(before)
    assert mounts.entries(table)[-1].mount_point == f"/{name}"
    assert fstab.with_mount(table, "1", f"/{name}", upstart=False) == table


@seeded
@given(st.integers(0, 200))
def test_a_journal_that_is_cut_anywhere_keeps_its_whole_lines(length):
    text = ('{"event": "start", "format": 1}\n' + '{"event": "pass", "jobs": 1}\n' * 5)[:length]
    run = journal.summarise(text)
    assert (len(run["passes"]) + 1 if run else 0) == text.count("}")


@seeded
@given(st.text(), st.text())
def test_noise_does_not_hide_a_cause_or_make_one(before, after):
    assert diagnose([before, "", "E: No space left on device", "", after])["kind"] == "disk_full"
    assert not diagnose([before, after])["memory"]


@seeded
@given(st.text("abc:@%/!", max_size=8))
def test_no_password_outlives_redaction(odd):
    assert redact(f"see https://me:hunter{odd}2@example.org/a now") == "see https://example.org/a now"
