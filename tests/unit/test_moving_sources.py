"""Folders, branches and submodules on the controller, with real git."""

import json
import tarfile
from pathlib import Path

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.downloads.download_cache import DownloadCache
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.downloads.pinning import Pinner
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.downloads.sources import parse_source
from support.projects import commit, git, write


@pytest.fixture
def pin(tmp_path_factory):
    def in_a_run(source, run=None, **variables):
        pinner = Pinner(run or tmp_path_factory.mktemp("run"), variables.get, {})
        return pinner({"name": "app", "source": source, "recipe_files": []})["source"]

    return in_a_run


def files_of(pinned):
    return sorted(json.loads(Path(pinned["snapshot"], "listing.json").read_text()))


@pytest.mark.parametrize("place", ["no repository", "a repository", "inside one", "ignored by one"])
def test_a_folder_is_what_git_would_not_ignore(pin, tmp_path, place):
    folder = write(tmp_path / "app", {"a.c": "", "gone.c": "", ".gitignore": "out/\n", "out/a.o": "", "sub/b.c": ""})
    if place != "no repository":
        commit(folder if place == "a repository" else tmp_path, {".gitignore": "app\n"} if "ignored" in place else {})
    (folder / "gone.c").unlink()
    commit(folder / "nested", {"c.c": "", ".gitignore": "*.o\n", "c.o": ""})
    assert files_of(pin({"folder": str(folder)})) == [".gitignore", "a.c", "nested/.gitignore", "nested/c.c", "sub/b.c"]


def test_a_folders_checksum_follows_its_content_and_modes_and_nothing_else(pin, tmp_path):
    first, copy = (write(tmp_path / name, {"a.c": "1"}) for name in ("first", "copy"))
    checksums = [pin({"folder": str(folder)})["sha256"] for folder in (first, copy)]
    (copy / "a.c").chmod(0o755)
    write(first, {"a.c": "2"})
    checksums += [pin({"folder": str(folder)})["sha256"] for folder in (first, copy)]
    assert (checksums[0] == checksums[1], len(set(checksums))) == (True, 3)


def test_nothing_is_listed_through_a_link_that_took_a_folders_place(pin, tmp_path):
    commit(tmp_path / "app", {"lib/a.c": ""})
    (tmp_path / "app/lib").rename(tmp_path / "elsewhere")
    (tmp_path / "app/lib").symlink_to(tmp_path / "elsewhere")
    assert files_of(pin({"folder": str(tmp_path / "app")})) == ["lib"]
    (tmp_path / "app/common").symlink_to("../elsewhere")
    with pytest.raises(FleetError, match="the link .*/common leads out of"):
        pin({"folder": str(tmp_path / "app")})


def test_the_fleets_own_files_inside_the_folder_are_no_part_of_it(pin, tmp_path):
    names = ["a.c", "hosts.ini", "group_vars/all.yml", "fleet.lock", "store/cache-password"]
    folder = write(tmp_path, dict.fromkeys(names, ""))
    variables = {"inventory_dir": str(folder), "ansible_inventory_sources": [str(folder / "hosts.ini")]}
    assert files_of(pin({"folder": str(folder)}, build_lock="fleet.lock", build_store="store", **variables)) == ["a.c"]


def test_the_files_of_secrets_that_ansible_was_given_are_no_part_of_a_folder(pin, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, dict.fromkeys(["a.c", "vault", "other vault", "sudo", "vars/mine.yml"], "")))
    given = {"vault_password_files": ["vault"], "vault_ids": ["dev@other vault"], "become_password_file": "sudo"}
    monkeypatch.setattr("ansible.context.CLIARGS", {**given, "extra_vars": ["@vars/mine.yml", "a.c"]})
    assert files_of(pin({"folder": str(tmp_path)})) == ["a.c"]


def test_one_run_has_one_commit_and_one_snapshot(pin, tmp_path):
    folder, run = tmp_path / "app", tmp_path / "run"
    sources, first = ({"git": str(folder), "ref": "main"}, {"folder": str(folder)}), commit(folder, {"a.c": "1"})
    before = [pin(source, run) for source in sources]
    second = commit(folder, {"a.c": "2"})
    assert [pin(source, run) for source in sources] == before
    assert (before[0]["commit"], pin(sources[0])["commit"]) == (first, second)


def test_a_tag_gives_its_commit_and_an_unknown_name_is_refused(pin, tmp_path):
    tagged = commit(tmp_path, {"a.c": "1"})
    git(tmp_path, "tag", "--annotate", "--message=One", "1.10")
    git(tmp_path, "branch", "old/main")
    newest = commit(tmp_path, {"a.c": "2"})
    assert [pin({"git": str(tmp_path), "ref": ref})["commit"] for ref in ("1.10", "main", "HEAD")] == [
        tagged,
        newest,
        newest,
    ]
    with pytest.raises(FleetError, match="cannot find mian .* no such branch or tag"):
        pin({"git": str(tmp_path), "ref": "mian"})


def test_a_name_that_is_both_a_branch_and_a_tag_must_be_spelt_out(pin, tmp_path):
    tagged = commit(tmp_path, {"a.c": "1"})
    git(tmp_path, "tag", "main")
    newest = commit(tmp_path, {"a.c": "2"})
    with pytest.raises(FleetError, match="Write refs/heads/main or refs/tags/main"):
        pin({"git": str(tmp_path), "ref": "main"})
    commits = [pin({"git": str(tmp_path), "ref": f"refs/{kind}/main"})["commit"] for kind in ("tags", "heads")]
    assert commits == [tagged, newest]


def test_submodules_come_at_any_depth_and_a_mirror_without_them_is_passed_over(tmp_path):
    commit(tmp_path / "deep", {"deep.c": ""})
    for outer, inner in (("middle", "deep"), ("top", "middle")):
        commit(tmp_path / outer, {f"{outer}.c": ""})
        git(tmp_path / outer, "submodule", "add", f"../{inner}", f"third party/{inner}")
        head = commit(tmp_path / outer, {})
    (mirror := tmp_path / "mirror").mkdir()
    git(tmp_path / "top", "archive", f"--prefix={head}/", f"--output={mirror}/{head}.tar.gz", head)

    def sources_in(cache, **options):
        source = parse_source({"git": str(tmp_path / "top"), "commit": head, **options})
        path = DownloadCache(str(tmp_path / cache)).fetch(source, str(mirror))[0]
        with tarfile.open(path) as tar:
            return path.name, sorted(name.partition("/")[2] for name in tar.getnames() if name.endswith(".c"))

    assert sources_in("a", submodules=False)[1] == ["top.c"]
    assert sources_in("a")[1] == ["third party/middle/middle.c", "third party/middle/third party/deep/deep.c", "top.c"]
    assert sources_in("b") == sources_in("a")
