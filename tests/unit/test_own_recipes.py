"""What the author of a recipe is told, by a run and by an editor."""

import json
import runpy

import jsonschema
import lab
import pytest
import yaml
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes import recipe_files
from support.boards import draft_for

SOURCE = f"source: {{path: a.tar, sha256: {'a' * 64}}}\n"
SCHEMA = recipe_files.SHIPPED / "recipe.schema.json"


def told(folder, text, board="orin@36.4.3", **others):
    for name, content in {"mine": text, **others}.items():
        (folder / f"{name}.yml").write_text(content)
    found = draft_for(board, "mine.yml", inventory_dir=str(folder)).problems
    said = "\n".join(f"{one.cause} {one.remedy}" for one in found)
    assert "tensorflow" not in said.lower().replace(str(folder).lower(), "")
    return said


def test_all_mistakes_come_at_once(tmp_path):
    text = """
engine: cmake
sourc: ../app
pakages: [zlib1g-dev]
memory: lots
startup_flags: [--batch]
requires: {cudn: "8", gcc: new}
artifacts: [{into: bin}, {files: app, into: ../bin}]
smoke_test: missing.py
needs: [missing.yml]
variants: [{when: {cuda: true}, disk: some}]
"""
    lines = told(tmp_path, text).splitlines()
    named = ["'source'?", "'packages'?", "lots", "startup_flags", "'cudnn'?", "'new'", "artifacts[0]", "artifacts[1]"]
    named += ["missing.py", "missing.yml", "'some'", "has no source"]
    assert [sum(part in line for line in lines) for part in named] == [1] * len(lines)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("engine: cmak\n" + SOURCE, "Did you mean 'cmake'?"),
        ("engine: cmake\n", "Set the recipe's `source`"),
        (SOURCE, "set `engine` to cmake, make or pip"),
        ("engine: CMake\nsmoke_test: tests/smoke.sh\n" + SOURCE, "neither a shipped smoke test nor a file"),
        ("engine: pip\npython: 3.3\n" + SOURCE, "set the recipe's `python`"),
        ("engine: make\nrequires: {bits: 32}\n" + SOURCE, "cannot work on this board"),
        ("engine: cmake\ncmake_version: '>=9'\n" + SOURCE, "no such release is known"),
        ("engine: cmake\nsource: {git: https://example.org/a.git, commit: main}", "as `ref`"),
        ("engine: cmake\nsource: {git: https://example.org/a.git, branch: main}", "unknown key 'branch'"),
        ("engine: cmake\nsource: {git: https://example.org/a.git, ref: --upload-pack=x}", "not the name of a branch"),
        ("engine: cmake\nsource: app.tar.gz", "has no sha256"),
        ("engine: cmake\nsubfolder: ../..\n" + SOURCE, "must be a folder inside"),
    ],
)
def test_a_mistake_names_its_cause(tmp_path, text, cause):
    assert cause in told(tmp_path, text)


def test_recipes_that_need_each_other_are_refused(tmp_path):
    other = f"engine: make\nneeds: [mine.yml]\n{SOURCE}"
    assert "mine needs other needs mine" in told(tmp_path, other.replace("mine", "other"), other=other)


def test_a_secret_flag_is_on_no_command_line(tmp_path):
    (tmp_path / "a.yml").write_text(f"engine: cmake\nflags: -D API_TOKEN=zq7zq7zq7 -DA=1\n{SOURCE}")
    (tmp_path / "b.yml").write_text(f"engine: pip\nflags: --index-url https://me:zq7zq7zq7@example.org\n{SOURCE}")
    for build in draft_for("orin@36.4.3", "a.yml,b.yml", inventory_dir=str(tmp_path)).builds:
        assert "zq7" in json.dumps(build.job.steps)
        assert "zq7" not in json.dumps([build.identity.parts, *(step.get("argv") for step in build.job.steps)])


def test_the_schema_is_that_of_todays_keys():
    """If not, run `make docs`."""
    assert runpy.run_path(str(lab.REPOSITORY / "tools/recipe_schema.py"))["text"]() == SCHEMA.read_text()


def test_the_schema_takes_every_shipped_recipe_and_no_misspelt_key():
    validator = jsonschema.Draft201909Validator(json.loads(SCHEMA.read_text()))
    paths = [path for path in recipe_files.SHIPPED.rglob("*.yml") if path.parent.name != "fixups"]
    for recipe in [*map(yaml.safe_load, (path.read_text() for path in paths)), {"source": "../app", "engine": "pip"}]:
        validator.validate(recipe)
    for wrong in ({"engin": "pip"}, {"engine": "ninja"}, {"source": {"gti": "x"}}, {"variants": [{"flags": "x"}]}):
        assert not validator.is_valid(wrong)
