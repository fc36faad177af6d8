"""What a recipe's artifacts put into a prefix, on real files."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils import scratch
from ansible_collections.edgebuild.fleet.plugins.module_utils.artifacts import gather, parcels
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.module_utils.fit import own_libraries
from ansible_collections.edgebuild.fleet.plugins.module_utils.install import (
    activating,
    filling,
    prefixes,
    pruning,
    receiving,
)
from ansible_collections.edgebuild.fleet.plugins.module_utils.install import listing as installs
from ansible_collections.edgebuild.fleet.plugins.module_utils.jobs.result import describe
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.recipe_files import load_recipe
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store import first_format, store
from support import results
from support.results import archive, listing, make, wheel


class Module:
    check_mode = False
    get_bin_path = staticmethod(shutil.which)

    def __init__(self, **params):
        usual = {"now": "", "course": {}, "libraries": {}, "search_path": [], "environment": {}, "thorough": True}
        usual.update(dict.fromkeys(("is_former", "prefers_own_test", "awaits_tasks"), False), secrets=[])
        self.params, self.warnings = {**usual, **params}, []
        self.warn = self.warnings.append

    def run_command(self, argv, cwd=None, **options):
        done = subprocess.run(argv if argv != ["sync"] else ["true"], cwd=cwd, capture_output=True, text=True)
        return done.returncode, done.stdout, done.stderr


@pytest.fixture
def source(tmp_path):
    return tmp_path / "source"


@pytest.fixture
def install(tmp_path, source):
    def run(*artifacts, test="", python="", cuda=None):
        """Each artifact is `files`, or `files>into`."""
        given = [dict(zip(("files", "into"), f"{one}>".split(">"), strict=False)) for one in artifacts]
        dest = str(tmp_path / "my opt, too" / "it")
        module = Module(root=str(source), artifacts=given, dest=dest, python=python, cuda=cuda or {})
        result = receiving.receive(module)
        if test:
            module.params.update(smoke_test=test, version=Path(result["prefix"]).name)
            tested = activating.activate(module)
            result.update(tested, changed=result["changed"] or tested["changed"])
        return {**result, "prefix": Path(result["prefix"]), "warnings": module.warnings}

    return run


CONFIG = {"config/a": "1", "config/.hidden": "2", "config/sub/.d/b": ("3", 0o600), "config/empty": None}


@pytest.mark.parametrize(
    ("files", "artifacts", "expected"),
    [
        (
            {"inc/a/config.h": "a", "inc/b/config.h": "b", "inc/top.h": "t", "inc/a/x.c": "c"},
            ["inc/**/*.h>include"],
            {"include/a/config.h": "a", "include/b/config.h": "b", "include/top.h": "t"},
        ),
        ({"o/a/x.so": "x", "o/b/y.so": "y", "o/b/.z.so": ""}, ["o/*/*.so>lib"], {"lib/x.so": "x", "lib/y.so": "y"}),
        (CONFIG, ["config"], CONFIG),
        (CONFIG, ["config/"], CONFIG),
        (CONFIG, ["config/**>config"], CONFIG),
        (CONFIG, ["."], CONFIG),
        (CONFIG, ["config", "config/a>config"], CONFIG),
        ({"a/LICENSE": "same", "b/LICENSE": "same"}, ["*/LICENSE"], {"LICENSE": "same"}),
        ({"d/x.tar.gz": "data", "d/x-1.whl": "1", "d/x-2.whl": "2"}, ["d"], None),
        ({"d/模型 {{ x }}\n*.bin": "odd"}, ["d"], None),
        (
            {"p.tar.gz": archive({"./lib/a.so.1": "a", "lib/a.so": "-> a.so.1", "b": "=> ./lib/a.so.1"}), "c": "c"},
            ["p.tar.gz>x", "c>x/lib"],
            {"x/lib/a.so.1": "a", "x/lib/a.so": "-> a.so.1", "x/b": "a", "x/lib/c": "c"},
        ),
    ],
)
def test_every_match_ships(source, install, files, artifacts, expected):
    make(source, files)
    assert listing(install(*artifacts)["prefix"]) == (expected or files)
    assert [install(*artifacts, test="pass")["changed"] for _ in "12"] == [True, False]


@pytest.mark.parametrize(
    ("files", "artifacts", "words"),
    [
        ({"a/c.h": "a", "b/c.h": "b"}, ["*/c.h>inc"], "a/c.h and b/c.h would both be installed as inc/c.h"),
        ({"lib": "a", "x.so": "b"}, ["lib", "x.so>lib"], "lib and x.so would both be installed as lib"),
        ({"x": "1", "p.tgz": archive({"x": "2"})}, ["x", "p.tgz"], "x and x in p.tgz would both"),
        ({"p.tgz": archive({"x": "1"}), "q.tgz": archive({"x": "2"})}, ["*.tgz"], "x in p.tgz and x in q.tgz would"),
        ({"p.tgz": archive({"d": "-> ..", "d/x": "1"})}, ["p.tgz"], "d in p.tgz and d/x in p.tgz would both"),
        ({"p.tgz": archive({"../x": "1"})}, ["p.tgz"], "../x in p.tgz would be installed as ../x, outside"),
        ({"p.tgz": archive({"x": "1" * 9999})[:60]}, ["p.tgz"], "Cannot unpack p.tgz"),
        ({"a/p-1.whl": "1", "b/P-2.whl": "2"}, ["a/*.whl", "b/*.whl"], "b/P-2.whl are wheels of one project"),
        ({".edgebuild-venv": ""}, [".edgebuild-venv"], "starts with .edgebuild-"),
        ({os.fsdecode(b"d/caf\xe9"): ""}, ["d"], "has a name that is not UTF-8"),
        ({"config": None}, ["config/**"], "The build made no config/**"),
    ],
)
def test_a_clash_is_refused_by_name_and_nothing_is_written(tmp_path, source, install, files, artifacts, words):
    make(source, files)
    with pytest.raises(FleetError) as refusal:
        install(*artifacts)
    assert words in refusal.value.cause
    assert list(tmp_path.iterdir()) == [source]


def test_links_stay_unless_they_would_dangle(tmp_path, source, install):
    out = tmp_path / "base/execroot/main/bazel-out/bin"
    make(tmp_path / "base", {"external/zlib/zlib.h": "z"})
    built = {"libx.so.2.1": ("x", 0o555), "libx.so.2": "-> libx.so.2.1", "libx.so": "-> libx.so.2", "gen/g.h": "g"}
    in_a_folder = {
        "d/solib.so": f"-> {out}/libx.so.2.1",
        "d/zlib.h": f"-> {tmp_path}/base/external/zlib/zlib.h",
        "d/source.h": f"-> {source}/source.h",
        "d/gen": "-> ../gen",
        "gen/again": "-> .",
        "d/system": "-> /etc/passwd",
        "d/later": "-> ../made-by-the-user",
    }
    make(out, {**built, **in_a_folder})
    (out / "d").chmod(0o555)
    make(source, {"bazel-bin": f"-> {out}", "source.h": "s"})
    assert listing(install("bazel-bin/libx.so*>lib", "bazel-bin/d")["prefix"]) == {
        **{f"lib/{name}": content for name, content in built.items() if name.startswith("lib")},
        "d/solib.so": "-> ../lib/libx.so.2.1",
        "d/zlib.h": "z",
        "d/source.h": "s",
        "d/gen/g.h": "g",
        "d/gen/again": "-> .",
        "d/system": "-> /etc/passwd",
        "d/later": "-> ../made-by-the-user",
    }
    assert listing(install("bazel-bin/libx.so>lib")["prefix"]) == {"lib/libx.so": ("x", 0o555)}
    (out / "libx.so.2.1").unlink()
    with pytest.raises(FleetError, match="bazel-bin/d/solib.so is a link to .* which the build did not make"):
        install("bazel-bin/d")


def test_a_changed_mode_or_link_makes_a_new_version(source, install):
    make(source, {"d/a": "1", "d/b": "1", "d/link": "-> a"})
    first = install("d")["prefix"]
    (source / "d/a").chmod(0o755)
    second = install("d")["prefix"]
    (source / "d/link").unlink()
    make(source, {"d/link": "-> b"})
    assert len({first, second, install("d")["prefix"]}) == 3
    assert listing(second)["d/a"] == ("1", 0o755)


def test_each_projects_newest_wheel_ships(source):
    make(source, dict([wheel("app", "2")]))
    time.sleep(0.02)
    make(source, dict([wheel("app", "1"), wheel("plugin")]))
    warnings = []
    found = gather.select(str(source), [{"files": "*.whl", "into": ""}], warnings.append)
    assert [one.place.partition("-py3")[0] for one in found] == ["app-1", "plugin-1"]
    assert "app-2-py3-none-any.whl is left out of the result: app-1-py3-none-any.whl is newer." in warnings[0]


def test_the_collections_names_give_way(tmp_path, source, install):
    theirs = dict.fromkeys(("manifest.json", "smoke_test.py", "venv/bin/python", "cuda/k.cu", ".install"), "mine")
    theirs.update(dict.fromkeys(("wheels", "current", "previous", "test-files", "profiles/a", "reports"), "mine"))
    make(source, theirs)
    cuda = {"compiled_with": str(make(tmp_path / "toolkit", {"lib64/libcudart.so.10.2": ""}))}
    prefix = install("**", test="import os; os.stat('.edgebuild-cuda/libcudart.so.10.2')", cuda=cuda)["prefix"]
    assert {name: text for name, text in listing(prefix, ()).items() if ".edgebuild-" not in name} == theirs
    assert not install("**", cuda=cuda)["changed"]
    assert list(installs.list_results(Module(dest=str(prefix.parents[1])))["installed"]) == ["it"]


def test_required_wheels_give_way_to_an_artifact_named_wheels(tmp_path, source):
    make(source, dict([("wheels/front", "round"), wheel("a")]))
    wheelhouse = make(tmp_path / "wheelhouse", dict([wheel("b")]))
    step = {"root": str(source), "artifacts": [{"files": "*"}], "if_present": [], "wheelhouse": str(wheelhouse)}
    layout, sources = describe(step, print)
    staging = filling.Staging(str(make(tmp_path / "opt/it", {"1": None}) / "1"), layout, keeps_archives=True)
    for sha256, path in sources.items():
        staging.take(sha256, path)
    assert (tmp_path / "opt/it/1/wheels/front").read_text() == "round"
    assert (tmp_path / "opt/it/1/.edgebuild-wheels/b-1-py3-none-any.whl").exists()


def test_recipes_file_names_never_share_a_folder(tmp_path):
    stems = ["模型", "检测", "__", "a b", "a_b", "a+b", "..", ".", ".x", "x", "é" * 120, "x" * 240, "My-fork_1.15"]
    make(tmp_path, {f"{stem}.yml": "extends: demo" for stem in stems})
    names = [load_recipe(f"{stem}.yml", [tmp_path])["name"] for stem in stems]
    assert len(set(names)) == len(stems)
    assert all(name.isascii() and " " not in name and name[0] != "." and len(name) <= 200 for name in names)
    # Which is how a result that is stored under one of these is found.
    assert {"__", "a_b", "My-fork_1.15"} <= set(names)


def test_a_damaged_prefix_is_repaired_and_nothing_of_the_users_is_lost(source, install):
    make(source, {"d/a": "1", "d/sub/b": ("2", 0o555), "d/link": "-> a", "p.tgz": archive({"c": "3"})})
    prefix = install("d", "p.tgz")["prefix"]
    before = listing(prefix)
    shutil.rmtree(prefix / "d/sub")
    make(prefix, {"d/a": "edited", "c": "4", "notes": "mine"})
    result = install("d", "p.tgz")
    assert result["changed"]
    assert "was repaired: d/sub, c, d/a, d/sub/b." in result["warnings"][0]
    assert listing(prefix) == {**before, "d/a.damaged": "edited", "c.damaged": "4", "notes": "mine"}


def test_only_a_version_that_never_passed_is_deleted_for_failing(source, install):
    versions = [install("a", test="pass")["prefix"] for text in "123" if make(source, {"a": text})]
    for text in "14":
        make(source, {"a": text})
        with pytest.raises(FleetError, match="smoke test of it failed"):
            install("a", test="raise SystemExit(1)")
    assert set(versions[0].parent.iterdir()) == {
        *versions,
        *(versions[0].with_name(n) for n in ("current", "previous", ".edgebuild-history.json")),
    }


def test_a_users_own_current_is_not_replaced(tmp_path, source, install):
    make(source, {"a": "1"})
    folder = make(tmp_path / "my opt, too/it", {"current": "my notes"})
    with pytest.raises(FleetError, match="current is in the way"):
        install("a", test="pass")
    assert (folder / "current").read_text() == "my notes"


def flips(path):
    """The file with each of its bits flipped in turn."""
    content = path.read_bytes()
    with path.open("r+b", buffering=0) as stream:
        for at, byte in enumerate(content):
            for bit in range(8):
                os.pwrite(stream.fileno(), bytes([byte ^ 1 << bit]), at)
                yield
            os.pwrite(stream.fileno(), bytes([byte]), at)
    for text in ("", "{}", "[]", '{"format": 1}', '{"format": 2}', "\0" * 50):
        path.write_text(text)
        yield
    path.write_bytes(content)


def outcomes(path, read):
    def attempt():
        try:
            return json.dumps(read(), sort_keys=True)
        except FleetError as error:
            return "named" if str(path.parent) in error.cause and "damaged" in str(error.as_result()) else error.cause

    return {attempt() for _ in flips(path)} - {attempt()}


def test_a_flipped_bit_in_a_prefixs_manifest_is_noticed_and_repaired(tmp_path, source, install):
    make(source, {"a": "1", "link": "-> a"})
    new = install("a", "link", test="pass")["prefix"]
    for prefix in (new, results.earlier(tmp_path) / "opt/whole" / results.VERSION):

        def read(prefix=prefix):
            tree = prefixes.read_manifest(str(prefix))
            return [tree[name] for name in ("files", "links", "modes")]

        assert outcomes(prefix / "manifest.json", read) == {"named"}
    (new / "manifest.json").write_text("{}")
    assert "was repaired: manifest.json" in install("a", "link")["warnings"][0]
    assert not install("a", "link")["changed"]


@pytest.mark.parametrize("in_format", [1, 2])
def test_no_flipped_bit_in_a_stored_manifest_changes_what_is_installed(tmp_path, in_format):
    entry = results.earlier(tmp_path) / "store" / results.WHOLE
    if in_format == 2:
        manifest = store.read_manifest(entry)
        store.write_manifest(entry, {**manifest, **store.layout_of(manifest), "format": 2, "builder": {"name": "a"}})

    def read():
        store.verify(entry, manifest := store.read_manifest(entry))
        return [store.layout_of(manifest), *(manifest[name] for name in ("key", "recipe", "packages", "libraries"))]

    assert outcomes(entry / "manifest.json", read) == {"named"}


def test_decay_that_only_reading_shows_is_not_forgotten_by_the_next_quick_check(source, install, monkeypatch):
    make(source, {"a": "1"})
    prefix = install("a", test="pass")["prefix"]
    before, stat = os.stat(prefix / "a"), os.stat
    (prefix / "a").write_text("2")
    monkeypatch.setattr(os, "stat", lambda path, **more: before if path == bytes(prefix / "a") else stat(path, **more))
    assert prefixes.Prefix(str(prefix)).wrong == []
    [copy] = installs.list_results(Module(dest=str(prefix.parents[1])))["installed"]["it"]["copies"]
    assert copy["damage"] == [str(prefix / "a")]
    assert install("a")["changed"]
    assert (prefix / "a").read_text() == "1"


def test_a_program_that_may_no_longer_be_run_is_damaged_but_a_stricter_mode_is_not(source, install):
    make(source, {"tool": ("1", 0o755), "key": "2"})
    prefix = install("*", test="pass")["prefix"]
    (prefix / "key").chmod(0o400)
    (prefix / "tool").chmod(0o644)
    assert listing(install("*")["prefix"]) == {"tool": ("1", 0o755), "key": ("2", 0o400), "smoke_test.py": "pass"}


@pytest.fixture
def with_a_venv(source, install):
    """A prefix whose wheel pip has installed, and that wheel's module."""
    make(source, dict([wheel("app")]))
    prefix = install("*.whl", python=sys.executable)["prefix"]
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", prefix / "venv"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", prefix / "venv/bin/python", "install", "--no-index"]
    subprocess.run([*pip, *prefix.glob("*.whl")], check=True)
    (prefix / "venv/installed.txt").touch()
    assert not install("*.whl", python=sys.executable, test="import app")["for_pip"]
    return prefix, next(prefix.glob("venv/lib/*/site-packages/app.py"))


def test_a_file_in_the_virtual_environment_is_checked_and_mended_from_its_wheel(install, with_a_venv):
    prefix, module = with_a_venv
    module.write_text("VERSION = '9'\n")
    assert prefixes.Prefix(str(prefix)).damage == [str(module)]
    install("*.whl", python=sys.executable, test="import app; assert app.VERSION == '1'")
    assert module.with_suffix(".py.damaged").read_text() == "VERSION = '9'\n"
    module.with_name("app-1.dist-info").rename(module.with_name("app-2.dist-info"))
    assert install("*.whl", python=sys.executable)["for_pip"]


@pytest.mark.parametrize("theirs", ["", "notes", "venv/lib/theirs.py", "app-1-py3-none-any.whl"])
def test_an_old_version_is_removed_only_if_all_in_it_is_ours(source, install, with_a_venv, theirs):
    prefix = with_a_venv[0]
    assert pruning.remove([str(prefix)], False) == {str(prefix): "it is linked"}
    for text in "12":
        make(source, {"a": text})
        install("a", test="pass")
    if theirs:
        time.sleep(0.05)
        make(prefix, {theirs: "mine"})
    assert (bool(pruning.remove([str(prefix)], False)), prefix.exists()) == (bool(theirs), bool(theirs))


@pytest.mark.parametrize(
    ("artifacts", "files", "is_in_doubt"),
    [
        (["inc/**/*.h"], ["config.h"], True),
        (["*/config.h"], ["config.h"], True),
        (["config/*"], ["a"], True),
        (["dist/*.whl"], ["a-1.whl"], True),
        (["a/config.h", "b/*.h"], ["config.h"], True),
        (["manifest.json"], ["manifest.json"], True),
        (["dist/app-*.whl", "a/*.h", "libx.so"], ["app-1.whl", "config.h", "libx.so"], False),
    ],
)
def test_which_earlier_results_may_lack_files(artifacts, files, is_in_doubt):
    recipe = {"artifacts": [{"files": one, "into": ""} for one in artifacts]}
    assert bool(first_format.doubt({"format": 1, "recipe": recipe, "files": dict.fromkeys(files)})) == is_in_doubt


def test_a_sweep_takes_only_what_a_dead_maker_left(tmp_path):
    dies = f"""
import os
from ansible_collections.edgebuild.fleet.plugins.module_utils.scratch import scratch_folder
with scratch_folder({str(tmp_path)!r}) as folder:
    open(folder + "/part", "w").close()
    os._exit(0)
"""
    make(tmp_path, {".edgebuild-incoming-mine/files/thesis": "mine"})
    with scratch.scratch_folder(str(tmp_path)) as live:
        make(Path(live), {"part": ""})
        subprocess.run([sys.executable, "-c", dies], env={"PYTHONPATH": os.pathsep.join(sys.path)}, check=True)
        assert len(list(tmp_path.glob("*/files/part"))) == 2
        scratch.sweep(str(tmp_path))
        assert list(tmp_path.glob("*/files/part")) == [Path(live, "part")]
    assert listing(tmp_path) == {".edgebuild-incoming-mine/files/thesis": "mine"}


def test_parcels_are_few_and_fit_into_a_boards_memory():
    sizes = {**{f"header-{number}": 10_000 for number in range(5000)}, "library": 300 << 20, "empty": 0}
    alone, packed = parcels.divide(sizes, 16 << 20)
    assert (alone, len(packed)) == (["library"], 3)
    assert sorted(name for parcel in packed for name in parcel) == sorted(set(sizes) - {"library"})


C_API = '#ifdef __cplusplus\nextern "C"\n#endif\nint answer(void);\n'
CXX_API = "#include <optional>\nnamespace it { std::optional<int> answer(); }\n"
CALLS_C = '#include <stdio.h>\n#include <it.h>\nint main(void) { printf("%d", answer()); }'
CALLS_CXX = '#include <cstdio>\n#include <it.h>\nint main() { printf("%d", *it::answer()); }'
ANSWER = "echo 'int answer(void) { return 42; }' | cc -xc - -shared -fPIC"
ASKS = "echo 'int inner(void); int answer(void) { return inner(); }' | cc -xc - -shared -fPIC"
INNER = "echo 'int inner(void) { return 42; }' | cc -xc - -shared -fPIC"
USES = {
    "C": ({"include/it.h": C_API, "include/inner.h": CXX_API}, f"{ANSWER} -o lib/libit.so", "main.c"),
    "C++": (
        {"include/it.h": CXX_API, "include/config.h": "#define IT 1\n"},
        "echo 'std::optional<int> it::answer() { return 42; }' | "
        "c++ -std=c++17 -include include/it.h -xc++ - -shared -fPIC -o lib/libit.so",
        "main.cc",
    ),
    "a version in the name": ({"include/it.h": C_API}, f"{ANSWER} -o lib/libit.so.2 -Wl,-soname,libit.so.2", "main.c"),
    "only the name to link with": (
        {"include/it.h": C_API},
        f"{ANSWER} -o lib/libit.so -Wl,-soname,libit.so.2",
        "main.c",
    ),
    "one library needs another": (
        {"include/it.h": C_API},
        f"{INNER} -o lib/libinner.so && {ASKS} -o lib/libit.so -Llib -linner",
        "main.c",
    ),
    "CUDA": (
        {"include/it.h": C_API},
        f"{INNER} -o ../cuda/lib64/libcudart.so && {ASKS} -o lib/libit.so -L../cuda/lib64 -lcudart",
        "main.c",
    ),
    "an example": ({"include/it.h": C_API, "share/example.c": CALLS_C}, f"{ANSWER} -o lib/libit.so", ""),
    "a program": (
        {"it.h": C_API, "it.c": CALLS_C, "bin/a.so": ("", 0o555)},
        f"{ANSWER} -o lib/libit.so && cc it.c -I. -Llib -lit -o bin/it",
        "",
    ),
}


@pytest.mark.parametrize("kind", USES)
def test_the_usage_command_works_as_printed(tmp_path, source, install, kind):
    files, build, program = USES[kind]
    make(source, {"lib": None, "../cuda/lib64": None, **files})
    subprocess.run(build, shell=True, cwd=source, check=True)
    usage = install("**", test="pass", cuda={"compiled_with": str(tmp_path / "cuda")} if kind == "CUDA" else {})[
        "usage"
    ]
    shutil.rmtree(source)
    home = make(tmp_path / "home", {program or "nothing": CALLS_CXX if program == "main.cc" else CALLS_C})
    assert subprocess.check_output(usage + " && ./a.out" * bool(program), shell=True, cwd=home, text=True) == "42"


def test_a_suite_of_programs_is_put_on_the_path_though_it_has_a_library_too(source, install):
    programs = {f"bin/{name}": (f"#!/bin/sh\necho {name}\n", 0o755) for name in ("it-bench", "it-cli")}
    make(source, {"lib": None, "include/it.h": C_API, **programs})
    subprocess.run(f"{ANSWER} -o lib/libit.so", shell=True, cwd=source, check=True)
    usage = install("**", test="pass")["usage"]
    assert subprocess.check_output(f"{usage} && it-cli | cat", shell=True, cwd="/", text=True) == "it-cli\n"


def test_a_pointer_is_not_installed_in_place_of_a_file_in_git_lfs(source, install):
    make(source, {"share/net.onnx": f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 9\n"})
    with pytest.raises(FleetError, match="share/net.onnx is only a pointer to a file in Git LFS"):
        install("share")


LINKS = {
    "no search path": ("", "", False),
    "the build's own tree": ("-Wl,-rpath,$PWD/lib", "-Wl,-rpath,$PWD/lib", False),
    "a path that holds only in the prefix": ("-Wl,-rpath,lib", "-Wl,-rpath,lib", False),
    "a RUNPATH for the program alone": ("-Wl,--enable-new-dtags,-rpath,'$ORIGIN/../lib'", "", False),
    "an RPATH for the program alone": ("-Wl,--disable-new-dtags,-rpath,'$ORIGIN/../lib'", "", True),
    "a RUNPATH for each": ("-Wl,-rpath,'${ORIGIN}/../lib'", "-Wl,-rpath,'$ORIGIN'", True),
    "a program that loads both": ("-Wl,-rpath,'$ORIGIN/../lib' -Wl,--no-as-needed -linner", "", True),
}


@pytest.mark.parametrize("kind", LINKS)
def test_the_check_of_a_programs_own_libraries_agrees_with_the_loader(source, install, kind):
    of_the_program, of_the_library, runs = LINKS[kind]
    make(source, {"lib": None, "bin": None, "it.h": C_API, "it.c": CALLS_C})
    build = f"{INNER} -o lib/libinner.so && {ASKS} -o lib/libit.so -Llib -linner {of_the_library}"
    build += f" && cc it.c -I. -Llib -lit -Wl,-rpath-link,lib -o bin/it {of_the_program}"
    subprocess.run(build, shell=True, cwd=source, check=True)
    prefix = install("bin", "lib")["prefix"]
    missed = own_libraries.misses(str(prefix), prefixes.read_manifest(str(prefix)), [])
    shutil.rmtree(source)
    assert (not missed, subprocess.run(prefix / "bin/it", cwd="/").returncode == 0) == (runs, runs)
