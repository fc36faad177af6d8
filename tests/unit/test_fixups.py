"""Edits to a source tree."""

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.module_utils.fixups import edited, plan_edits


def fixup(find, replace, files=("a.cc",), regex=False):
    return {"name": "edit", "files": files, "find": find, "replace": replace, "regex": regex, "content": None}


@pytest.mark.parametrize(
    ("edit", "before", "after"),
    [
        (fixup("lib64", "lib"), "lib64 lib lib64", "lib lib lib"),
        (fixup("-jar", "-Xmx1g -jar"), "java -jar a", "java -Xmx1g -jar a"),
        (fixup(r"^(\w+) = old$", r"\1 = new", regex=True), "a = old\nb = 1\n", "a = new\nb = 1\n"),
    ],
)
def test_an_edit_is_made_once(edit, before, after):
    assert edited(before, edit) == edited(after, edit) == after
    assert edited("something else", edit) is None


def test_globs_reach_any_depth_but_not_git(tmp_path):
    root = tmp_path / "odd [name]"
    for name in ("a/b/x.cc", "x.cc", ".git/x.cc"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(b"old \xff")
    assert sorted(plan_edits(str(root), [fixup("old", "new", ["**/x.cc"])])) == [f"{root}/a/b/x.cc", f"{root}/x.cc"]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (fixup("absent", "new"), "a.cc does not contain 'absent'"),
        (fixup("old", "new", ["b.cc"]), "b.cc does not exist"),
        (fixup("old", "new", ["../a.cc"]), "outside the source tree"),
        (fixup("old", ""), "neither content nor"),
        (fixup("(", "new", regex=True), "bad regular expression"),
    ],
)
def test_an_edit_that_does_not_fit_fails_by_name(tmp_path, edit, message):
    (tmp_path / "a.cc").write_text("old")
    with pytest.raises(FleetError, match=message):
        plan_edits(str(tmp_path), [edit])
