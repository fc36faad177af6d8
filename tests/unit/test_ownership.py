"""Builds and clean.yml in a build_dir that people use too. The modules run as programs, on real files."""

import hashlib
import importlib
import json
import multiprocessing
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from unittest.mock import Mock, patch

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.engines.bazel import steps as bazel
from ansible_collections.edgebuild.fleet.plugins.module_utils.governor.state_dir import StateDir
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning import steps
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.model import Job
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.orders import order_for
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.tools.bazel_choice import choose_bazel
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.tools.bazel_steps import bazel_tools
from support.boards import BOARDS
from support.waiting import wait_until

DIGEST, KEY, BASE = "d" * 64, "e" * 64, "b" * 32
SCRIPT = '#!/bin/sh\nexec /usr/bin/bazel "$@"\n'
JOURNAL = '{"event": "start", "format": 1, "run_id": "0a", "digest": "0b", "limit_mb": null, "last_change": ""}\n'
DAMAGES = {
    "empty": lambda good: b"",
    "garbled": lambda good: b"\xff\0\xfe" * 9,
    "mapping": lambda good: b"{}",
    "list": lambda good: b"[]",
    "bit": lambda good: good[:-4] + bytes([good[-4] ^ 1]) + good[-3:],
}


def module(name, check=False, **options):
    """In a fork, which costs a tenth of a new Python."""
    main = importlib.import_module(f"ansible_collections.edgebuild.fleet.plugins.modules.{name}").main
    arguments = json.dumps({"ANSIBLE_MODULE_ARGS": {**options, "_ansible_check_mode": check}}, default=str)

    def run():
        sys.argv, sys.stdout = [name, arguments], output
        main()

    with tempfile.TemporaryFile("w+") as output:
        child = multiprocessing.get_context("fork").Process(target=run)
        child.start()
        child.join()
        output.seek(0)
        return json.load(output)


def succeed(name, **options):
    result = module(name, **options)
    assert not result.get("failed"), result
    return result


def run_job(home, name, job_steps, files=(), **more):
    """As the actions run it. The result is the first failure, or else the job's end with all its warnings."""
    order = order_for(Job(f"{home}/runs/{name}", f"{home}/downloads", tuple(job_steps), **more))
    files = {file.name: file for file in files}
    checksums = {name: hashlib.sha256(file.read_bytes()).hexdigest() for name, file in files.items()}
    places = succeed("_job", job=order, state="reserved", files=checksums)["files"]
    for name, place in places.items():
        if not place["present"]:
            shutil.copy(files[name], place["path"])
    started = module("_job", job=order, state="started", files=places)
    if not started.get("running"):
        return started
    wait_until(lambda: not StateDir(order["state_dir"]).is_alive(), pause_s=0.02)
    ended = module("_job", job=order, state="ended")
    return {**ended, "warnings": started.get("warnings", []) + ended.get("warnings", [])}


def put(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            (root / name).symlink_to(content)
        else:
            (root / name).write_text(content)


def drop(root, *names):
    """People's files, some ticks of the kernel's clock after our last write."""
    time.sleep(0.03)
    put(root, dict.fromkeys(names, "mine"))
    time.sleep(0.03)
    return set(names)


def files_in(root):
    return {
        str(path.relative_to(root))
        for path in root.rglob("*")
        if (path.is_symlink() or not path.is_dir()) and ".edgebuild-made" not in path.parts
    }


class Board:
    def __init__(self, folder):
        self.home, self.archive = folder / "home", folder / "demo.tar"
        self.work = self.home / "work/demo"
        put(folder, {"tree/BUILD": "rules", "tree/core/a.cc": "code"})
        with tarfile.open(self.archive, "w") as archive:
            archive.add(folder / "tree", "tree")
        self.sha256 = hashlib.sha256(self.archive.read_bytes()).hexdigest()

    def run(self, source_id="one", key=KEY, artifacts=(), then=()):
        """A job up to its compile, and the steps that come `then`."""
        tree = str(self.work / "source")
        watch = {"tree": tree, "after": ["source"], "packaging_job": f"{self.home}/runs/demo-package"}
        watch.update(generated=[], only_unpacked=False)
        tidy, listing = (steps.step(kind, kind, "checking", **watch) for kind in ("tidy", "listing"))
        work = {"path": str(self.work), "commands": {"bazel": SCRIPT}, "artifacts": list(artifacts), "marks": []}
        work.update(folders=[], trees=["source"])
        job_steps = [tidy, steps.tree("source", "demo.tar", tree, source_id, []), listing, *then]
        return run_job(self.home, "demo-build", job_steps, [self.archive], key=key, work=work)

    def compile(self):
        """What Bazel and a job leave."""
        output = self.work / "output"
        put(self.home, {f"bazel/install/{BASE}/A-server.jar": "jar", "bazel/cache/repos/v1/file": "zip"})
        put(output, {"execroot/main/a.o": "object", "DO_NOT_BUILD_HERE": str(self.work / "source")})
        links = {output / "install": self.home / "bazel/install" / BASE, self.work / "source/bazel-bin": output}
        put(self.work, {link: target for link, target in links.items() if not link.is_symlink()})
        put(self.work, {"source/.tf_configure.bazelrc": "build"})
        state = Path(StateDir(self.home / "runs/demo-build").path)
        earlier = {"journal.jsonl": JOURNAL, "running.lock": "", "client.lock": ""}
        put(
            state, {"build.log": "log", **{name: text for name, text in earlier.items() if not (state / name).exists()}}
        )

    def build(self):
        result = self.run()
        assert not result.get("failed"), result
        self.compile()

    def build_without_ledgers(self):
        """As release 0.2.0 leaves it."""
        put(self.work, {"settings.json": json.dumps({"format": 1, "digest": DIGEST}), "key": KEY, "bin/bazel": SCRIPT})
        put(self.home, {"downloads/demo.tar": "", "tools/bazel/6.5.0/bin/bazel": "program"})
        shutil.copy(self.archive, self.home / "downloads")
        program = self.home / "tools/bazel/6.5.0/bin/bazel"
        files = {str(program): [7, int(program.stat().st_mtime), program.stat().st_mode]}
        record = {"format": 1, "version": "6.5.0", "origin": "x", "files": files}
        put(self.home, {"tools/bazel/6.5.0/verified.json": json.dumps(record)})
        put(self.work / "source", {"BUILD": "rules", ".edgebuild-source": '{"format": 1, "id": "one"}'})
        self.compile()

    def clean(self, **options):
        return succeed("_build_space", path=self.home, **options)


@pytest.fixture
def board(tmp_path):
    return Board(tmp_path)


LOOKALIKES = (
    "downloads/paper.pdf",
    "bazel/WORKSPACE",
    "tmp/bazel-notes/source/todo",
    "tools/bazel/9.0.0/verified.json",
    "tools/jdk/8-0123456789ab/bin/javac",
    "runs/monday/journal.jsonl",
    "runs/monday/build.log",
    "work/thesis/settings.json",
    "work/thesis/output/figure",
    "work/demo/plan.txt",
    "work/demo/bin/tool",
)
DROPPED = (
    "work/demo/notes",
    "work/demo/source/core/fix.patch",
    "work/demo/source/BUILD",
    "work/demo/source/n\udcffew/ü",
    "work/demo/output/results/table",
    "runs/demo-build/remarks",
    "bazel/install/mine",
    "tools/bazel/6.5.0/README",
)


def test_clean_leaves_nothing_of_a_build(board):
    board.build()
    board.clean()
    assert list(board.home.iterdir()) == []


@pytest.mark.parametrize("build", [Board.build, Board.build_without_ledgers])
def test_clean_deletes_only_ours_and_lists_both_in_check_mode_too(board, build):
    theirs = drop(board.home, *LOOKALIKES)
    build(board)
    theirs |= drop(board.home, *DROPPED)
    before = files_in(board.home)
    predicted = board.clean(check=True, pins=[board.sha256])
    assert files_in(board.home) == before
    done = board.clean(pins=[board.sha256])
    assert files_in(board.home) == theirs
    assert (predicted["deleted"], predicted["left"]) == (done["deleted"], done["left"])
    assert {f"{board.home}/downloads/demo.tar", f"{board.work}/source/..."} <= set(done["deleted"])
    for name in theirs - {"work/demo/source/n\udcffew/ü"}:
        assert any(f"{board.home}/{name}/".startswith(f"{left}/") for left in done["left"]), name
    assert not board.clean()["changed"]

    board.build()
    assert (board.work / "source/BUILD").read_text() == "rules"
    assert (board.work / "source.kept-1/BUILD").read_text() == "mine"
    board.clean()
    assert files_in(board.home / "runs/demo-build") == {"remarks"}


@pytest.mark.parametrize("source_id", ["one", "two"])
def test_what_people_put_into_the_source_is_kept_but_not_built(board, source_id):
    board.build()
    drop(board.work, "source/core/a.cc", "source/core/b.cc", "output/table")
    assert "source.kept-1" in str(board.run(source_id)["warnings"])
    assert [path.read_text() for path in board.work.glob("source/core/*")] == ["code"]
    board.compile()
    assert not board.run(source_id)["changed"]
    board.clean()
    assert files_in(board.work) == {"source.kept-1/core/a.cc", "source.kept-1/core/b.cc", "output/table"}


def test_another_key_keeps_no_output_that_could_pass_for_an_artifact(board):
    board.build()
    outputs = board.work / "output/execroot/main/bazel-out/bin"
    put(outputs, dict.fromkeys(("old.plugin", "a.o", "x.runfiles/data.plugin"), "made"))
    (board.work / "source/bazel-bin").unlink()
    put(board.work / "source", {"bazel-bin": outputs})
    board.compile()
    patterns = ["bazel-bin/**/*.plugin", "core/*"]
    board.run(artifacts=patterns)
    assert (outputs / "old.plugin").exists()
    board.run(key="f" * 64, artifacts=patterns)
    assert files_in(outputs) == {"a.o", "x.runfiles/data.plugin"}
    assert (board.work / "source/core/a.cc").exists()


def test_another_key_keeps_nothing_of_an_earlier_packaging(board):
    def package(name):
        argv = ["sh", "-c", f"mkdir -p dist; touch dist/{name}"]
        return steps.command("package", "packaging", argv, str(board.work / "source"), {})

    board.run(then=[package("old.whl")])
    board.run()
    assert files_in(board.work / "source/dist") == {"old.whl"}
    assert board.run(key="f" * 64, then=[package("renamed.whl")])["warnings"] == []
    assert files_in(board.work / "source/dist") == {"renamed.whl"}


def test_an_old_folder_that_is_moved_in_is_theirs(board):
    drop(board.home, "thesis/one", "models/two")
    board.build()
    time.sleep(0.03)
    (board.home / "thesis").rename(board.work / "source/thesis")
    (board.home / "models").rename(board.work / "model")
    board.clean()
    assert files_in(board.home) == {"work/demo/source/thesis/one", "work/demo/model/two"}


@pytest.mark.parametrize("name", ["settings.json", "key", "bin/bazel", "output/figure", "wheelhouse/my.whl"])
def test_a_build_is_refused_where_it_needs_the_name_of_somebodys_file(board, name):
    theirs = drop(board.home, f"work/demo/{name}")
    assert f"{board.work}/{name.partition('/')[0]}" in board.run()["msg"]
    board.clean()
    assert (files_in(board.home), (board.work / name).read_text()) == (theirs, "mine")


def test_folders_beside_the_source_survive_its_unpacking(board):
    theirs = drop(board.home, "work/demo/source.old/a", "work/demo/source.new/b")
    board.build()
    board.clean()
    assert files_in(board.home) == theirs


@pytest.mark.parametrize("is_equal", [False, True])
def test_somebodys_file_with_the_name_of_a_download_stays(board, is_equal):
    drop(board.home, "downloads/demo.tar")
    mine = board.home / "downloads/demo.tar"
    content = board.archive.read_bytes() if is_equal else b"mine"
    mine.write_bytes(content)
    board.build()
    assert (board.work / "source/BUILD").read_text() == "rules"
    board.clean(pins=[board.sha256])
    assert (files_in(board.home), mine.read_bytes()) == ({"downloads/demo.tar"}, content)


def test_a_download_that_somebody_replaced_stays(board):
    board.build()
    theirs = drop(board.home, "downloads/demo.tar")
    board.clean()
    assert files_in(board.home) == theirs


def test_no_link_is_followed_out(board, tmp_path):
    outside = tmp_path / "outside"
    theirs = drop(outside, "bazel", "execroot/data")
    board.build()
    put(board.work, {"output/execroot/main/out": outside})
    for name in ("bin", "source"):
        shutil.rmtree(board.work / name)
        put(board.work, {name: outside})
    other = Board(tmp_path / "other")
    other.build()
    whole = files_in(other.home)
    put(board.home, {"work/linked": other.work})
    board.clean()
    assert (files_in(outside), files_in(other.home)) == (theirs, whole)
    assert not (board.work / "output").exists()


def test_a_fixup_does_not_write_through_a_link(board, tmp_path):
    drop(tmp_path, "outside/file")
    put(tmp_path, {"tree/linked": tmp_path / "outside"})
    fixup = {"name": "x", "files": ["linked/file"], "find": "mine", "replace": "ours"}
    assert "leads out" in module("source_fixups", root=tmp_path / "tree", fixups=[fixup])["msg"]
    assert (tmp_path / "outside/file").read_text() == "mine"


def test_a_half_finished_build_without_ledgers_resumes_in_place_and_is_cleaned(board):
    board.build_without_ledgers()
    before = {name: (board.home / name).lstat().st_ino for name in files_in(board.home)}
    assert not board.run()["changed"]
    after = {name: (board.home / name).lstat().st_ino for name in files_in(board.home)}
    assert [name for name, _ in before.items() ^ after.items() if not re.match("runs/|.*settings.json", name)] == []
    board.compile()
    board.clean(pins=[board.sha256])
    assert list(board.home.iterdir()) == []


def damage(path, kind):
    time.sleep(0.03)
    path.write_bytes(DAMAGES[kind](path.read_bytes()))


@pytest.mark.parametrize("kind", DAMAGES)
def test_damaged_records_are_written_anew_and_cost_no_work(board, kind):
    board.build()
    good = {name: (board.work / name).read_bytes() for name in ("settings.json", "key", "source/.edgebuild-source")}
    for name in good:
        damage(board.work / name, kind)
    assert "damaged" in str(board.run()["warnings"])
    assert {name: (board.work / name).read_bytes() for name in good} == good
    assert (board.work / "source/.tf_configure.bazelrc").exists()


@pytest.mark.parametrize("kind", ["empty", "garbled", "mapping", "list"])
def test_damaged_records_without_ledgers_neither_block_nor_prove(board, kind):
    board.build_without_ledgers()
    for name in ("settings.json", "source/.edgebuild-source"):
        damage(board.work / name, kind)
    assert f"{board.work}/source" in board.clean(check=True)["left"]
    board.build()
    assert (board.work / "source.kept-1/BUILD").exists()
    assert (board.work / "output/execroot/main/a.o").exists()


@pytest.mark.parametrize("kind", ["garbled", "mapping", "bit"])
def test_a_damaged_ledger_neither_blocks_nor_proves(board, kind):
    board.build()
    drop(board.work, "source/fix.patch")
    board.run()
    for path in board.home.rglob(".edgebuild-made/*"):
        damage(path, kind)
    assert f"{board.work}/source" in board.clean(check=True)["left"]
    board.build()
    board.clean()
    assert (board.work / "source.kept-1/fix.patch").exists()
    assert not (board.work / "output/execroot").exists()


@pytest.mark.parametrize("kind", DAMAGES)
def test_a_damaged_record_of_fetched_fixups_is_relearnt(tmp_path, kind):
    def fetch_what_is_missing(*arguments):
        put(tmp_path, {} if (tmp_path / "external/zlib").exists() else {"external/zlib/a.c": "wrong"})

    def fetches():
        with patch.object(bazel.bazel_job, "run", side_effect=fetch_what_is_missing) as run:
            bazel.fetch(Mock(key=KEY), step)
        return run.called

    fixup = {"name": "x", "repository": "zlib", "files": ["a.c"], "find": "wrong", "replace": "right"}
    step = {"output_base": str(tmp_path), "fixups": [fixup], "always": False, "flags": []}
    assert fetches()
    damage(tmp_path / "edgebuild-fixups.json", kind)
    assert fetches()
    assert not fetches()
    assert (tmp_path / "external/zlib/a.c").read_text() == "right"


@pytest.mark.parametrize("kind", DAMAGES)
def test_a_damaged_record_does_not_cost_tfjs_its_original(tmp_path, kind):
    put(tmp_path, {"js/scripts/deps-constants.js": "LIBTENSORFLOW_VERSION = '1.15.0'", "js/deps/lib/npm": "original"})
    put(tmp_path, {"prefix/lib/libtensorflow.so.1.15.5": "ours"})
    succeed("_tfjs_library", path=tmp_path / "js", prefix=tmp_path / "prefix")
    damage(tmp_path / "js/deps/.edgebuild.json", kind)
    assert succeed("_tfjs_library", path=tmp_path / "js", prefix=tmp_path / "prefix")["changed"]
    succeed("_tfjs_library", path=tmp_path / "js", state="original")
    assert files_in(tmp_path / "js/deps") == {"lib/npm"}


def set_bazel_up(home):
    put(home, {"mine": "#!/bin/sh\necho Build label: 6.5.0\n"})
    described, source = BOARDS["pc@debian-12"], {"path": str(home / "mine"), "sha256": "0" * 64}
    survey = {**described.survey, "folders": {"build_dir": {"path": str(home)}}}
    choice = choose_bazel(described.board, "6.5.0", "binary", source)
    return run_job(home, "bazel-6.5.0", bazel_tools(choice, described.board, survey, {}.get).steps, [home / "mine"])


def test_somebodys_bazel_is_not_replaced(tmp_path):
    drop(tmp_path, "tools/bazel/6.5.0/bin/bazel")
    assert "did not make" in set_bazel_up(tmp_path)["msg"]
    assert (tmp_path / "tools/bazel/6.5.0/bin/bazel").read_text() == "mine"


@pytest.mark.parametrize("kind", ["garbled", "list"])
def test_a_bazel_whose_only_record_is_damaged_is_set_aside(board, kind):
    board.build_without_ledgers()
    damage(board.home / "tools/bazel/6.5.0/verified.json", kind)
    assert "set aside" in str(set_bazel_up(board.home)["warnings"])
    assert not set_bazel_up(board.home)["changed"]
    assert (board.home / "tools/bazel/6.5.0/bin/bazel.kept-1").read_text() == "program"


def test_a_jdk_goes_and_what_is_beside_or_in_it_stays(tmp_path):
    put(tmp_path, {"jdk/bin/javac": "#!/bin/sh\necho javac 11.0.1\n"})
    (tmp_path / "jdk/bin/javac").chmod(0o755)
    subprocess.run(["tar", "-cf", "jdk.tar", "jdk"], cwd=tmp_path, check=True)
    home = tmp_path / "home"
    theirs = drop(home, "tools/jdk/11-x.partial/notes")
    step = steps.step("jdk", "jdk", "JDK", files=["jdk.tar"], home=f"{home}/tools/jdk/11-x", version=11)
    assert run_job(home, "jdk", [step], [tmp_path / "jdk.tar"])["changed"]
    theirs |= drop(home, "tools/jdk/11-x/lib/my.jar")
    succeed("_build_space", path=home)
    assert files_in(home) == theirs


def test_a_bootstrap_empties_only_its_own_folders(tmp_path):
    theirs = drop(tmp_path, "tmp/bazel-6.5.0/notes", "tmp/bazel-7.4.1/source/mine")
    for _ in range(2):
        succeed("_own_path", path=tmp_path / "tmp/bazel-6.5.0/source", state="empty")
        assert files_in(tmp_path) == theirs
        put(tmp_path, {"tmp/bazel-6.5.0/source/derived/a": "generated"})
    assert module("_own_path", path=tmp_path / "tmp/bazel-7.4.1/source", state="empty")["failed"]
    succeed("_own_path", path=tmp_path / "tmp/bazel-7.4.1/source", state="absent")
    succeed("_build_space", path=tmp_path)
    assert files_in(tmp_path) == theirs


@pytest.mark.parametrize(("label", "goes"), [("edgebuild", True), ("mine", False)])
def test_clean_would_remove_only_swap_with_our_label(tmp_path, label, goes):
    path = tmp_path / "swapfile"
    path.write_bytes(bytes(1 << 20))
    subprocess.run(["/sbin/mkswap", "-L", label, path], check=True, capture_output=True)
    result = succeed("swap_area", check=True, path=path, state="cleaned")
    assert (bool(result["steps"]), "swap_state=absent" in str(result["left"])) == (goes, not goes)
