"""One's own project, from a folder or a branch, under each engine."""

import os
import re

import lab
import pytest
from lab.cache import call
from support import fleet, projects, terminal

pytestmark = pytest.mark.xdist_group("own-projects")
USES_WORD = {
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.16)
project(user C)
find_library(WORD word REQUIRED)
add_executable(app main.c)
target_link_libraries(app ${WORD})
install(TARGETS app)
""",
    "main.c": projects.CMAKE["main.c"],
}


@pytest.fixture(scope="module")
def hosts():
    packages = ["g++", "make", "ccache", "python3-dev", "python3-venv"]
    with lab.hosts(lab.Spec("able", packages=packages, vars={"build_builder": "yes"}), lab.Spec("bare")) as hosts:
        hosts[0].run(projects.COUNT_COMPILES, root=True)
        yield hosts


def says(host, name, program="bin/app"):
    return host.run(f".local/opt/{name}/current/{program}").stdout.strip()


def leave_a_build(folder, engine):
    """Of an earlier state of the project, as on a developer's machine."""
    projects.write(
        folder, {"word.h": '#define WORD "stale"\n', "build/lib.linux-x86_64-cpython-311/word/__init__.py": ""}
    )
    if engine == "make":
        call("make", cwd=folder)
    projects.write(folder, {"word.h": projects.CMAKE["word.h"]})


@pytest.mark.parametrize("engine", ["cmake", "make", "pip"])
def test_two_lines_build_a_folder_and_an_edit_recompiles_only_what_it_touches(hosts, tmp_path, engine):
    able, name = hosts[0], f"with-{engine}"
    files = {**getattr(projects, engine.upper()), ".gitignore": "*.log\n", "secret.log": "zq7", "ü b.txt": "kept"}
    recipe = projects.recipe(tmp_path, name, engine, files)
    program = "venv/bin/python -c 'import word; print(word.word)'" if engine == "pip" else "bin/app"
    leave_a_build(tmp_path / name, engine)
    output = terminal.run("build", hosts, build_recipe=recipe, tensorflow_flags="--no-such-flag")
    assert [says(host, name, program) for host in hosts] == ["one", "one"]
    assert output.count(", untested") == 2
    assert "tensorflow" not in output.lower()
    assert able.run(f"grep -rl zq7 edgebuild/work/{name}/source edgebuild/work/{name}/files", check=False).stdout == ""
    assert {"word.c", "other.c"} <= projects.compiled(able)

    projects.write(tmp_path / name, {"word.h": '#define WORD "two"\n'})
    terminal.run("build", hosts, build_recipe=recipe)
    assert [says(host, name, program) for host in hosts] == ["two", "two"]
    assert projects.compiled(able) == {"word.c"}
    if engine == "make":
        assert (says(hosts[1], name, "bin/alias"), hosts[1].run(f"ls .local/opt/{name}/current/etc").stdout) == (
            "two",
            "word.h\n",
        )


def test_cmake_forgets_an_option_that_is_taken_away_and_mentions_a_misspelt_one(hosts, tmp_path):
    able, test = hosts[0], {"smoke_test": "API_TOKEN='zq7zq7zq7'; echo $API_TOKEN; app | grep one"}
    recipe = projects.recipe(tmp_path, "options", "cmake", projects.CMAKE, flags="-DLOUD=ON -DMY_TOKEN=zq7zq7", **test)
    output = terminal.run("build", [able], "-v", build_recipe=recipe)
    assert (", untested" in output, "zq7" in output) == (False, False)
    search = (
        "runuser -u nobody -- grep -rls zq7zq7 /home/builder/edgebuild/work/options /home/builder/.local/opt/options"
    )
    assert able.run(f"chmod 755 /home/builder; {search}", root=True, check=False).stdout == ""
    assert "share" in able.run("ls .local/opt/options/current").stdout
    projects.compiled(able)
    projects.recipe(tmp_path, "options", "cmake", {}, flags=["-DLUOD=ON"], **test)
    assert "no use for -DLUOD" in terminal.run("build", [able], build_recipe=recipe)
    assert "share" not in able.run("ls .local/opt/options/current").stdout
    assert projects.compiled(able) == set()


@pytest.mark.slow
def test_an_edit_is_built_though_the_objects_are_dated_ahead_of_the_clock(hosts, tmp_path):
    able, recipe = hosts[0], projects.recipe(tmp_path, "ahead", "cmake", projects.CMAKE)
    terminal.run("build", [able], build_recipe=recipe)
    able.run("find edgebuild/work/ahead/build -name '*.o' -o -name .ninja_log | xargs touch -d '+30 minutes'")
    projects.write(tmp_path / "ahead", {"word.h": '#define WORD "two"\n'})
    terminal.run("build", [able], build_recipe=recipe)
    assert says(able, "ahead") == "two"


@pytest.mark.slow
def test_an_edit_arrives_though_the_projects_rules_miss_it(hosts, tmp_path):
    able = hosts[0]
    lists = """cmake_minimum_required(VERSION 3.16)
project(app C)
include(ExternalProject)
ExternalProject_Add(sub SOURCE_DIR ${CMAKE_SOURCE_DIR}/sub BINARY_DIR sub INSTALL_COMMAND ""
  BUILD_BYPRODUCTS sub/libword.a)
add_custom_command(OUTPUT made.h COMMAND cp ${CMAKE_SOURCE_DIR}/made.txt made.h)
add_executable(app main.c near.c made.h)
target_include_directories(app PRIVATE ${CMAKE_BINARY_DIR} near far)
target_link_libraries(app ${CMAKE_BINARY_DIR}/sub/libword.a)
install(TARGETS app)
"""
    main = '#include <stdio.h>\nchar *word(), *near();\nint main() { printf("%s %s %s", word(), near(),\n'
    files = {
        "CMakeLists.txt": lists,
        "main.c": main + '#include "made.h"\n); }\n',
        "near.c": "#include <near.h>\nchar *near() { return NEAR; }\n",
        "near/README": "",
        "far/near.h": '#define NEAR "one"\n',
        "made.txt": '"one"\n',
        "sub/CMakeLists.txt": "cmake_minimum_required(VERSION 3.16)\nproject(sub C)\nadd_library(word word.c)\n",
        **{f"sub/{name}": projects.CMAKE[name] for name in ("word.c", "word.h")},
    }
    recipe = projects.recipe(tmp_path, "careless", "cmake", files)
    terminal.run("build", [able], build_recipe=recipe)
    projects.write(tmp_path / "careless", {"sub/word.h": '#define WORD "two"\n', "made.txt": '"two"\n'})
    terminal.run("build", [able], build_recipe=recipe)
    assert says(able, "careless") == "two one two"
    projects.write(tmp_path / "careless", {"near/near.h": '#define NEAR "two"\n'})
    terminal.run("build", [able], build_recipe=recipe)
    assert says(able, "careless") == "two two two"


@pytest.mark.slow
def test_make_renews_a_file_that_is_older_than_its_input_and_a_private_file_stays_private(hosts, tmp_path):
    able, folder = hosts[0], tmp_path / "dated"
    rules = "word.h: word.txt\n\tcp $< $@\nword.o: word.h\n"
    makefile = projects.MAKE["Makefile"] + "\tcp -p key.pem $(DESTDIR)$(PREFIX)/lib\n" + rules
    files = {**projects.MAKE, "Makefile": makefile, "word.txt": '#define WORD "two"\n', "key.pem": "zq7zq7"}
    recipe = projects.recipe(tmp_path, "dated", "make", files, generated=["word.h"])
    os.utime(folder / "word.h", (0, (folder / "word.txt").stat().st_mtime - 60))
    (folder / "key.pem").chmod(0o600)
    terminal.run("build", [able], build_recipe=recipe)
    assert (says(able, "dated"), able.run("cat .local/opt/dated/current/lib/key.pem").stdout) == ("two", "zq7zq7")
    search = "find /home/builder -path '*dated*' -type f -exec zgrep -ls zq7zq7 {} +"
    assert able.run(f"chmod 755 /home/builder; runuser -u nobody -- {search}", root=True, check=False).stdout == ""


@pytest.mark.slow
@pytest.mark.parametrize(("suite", "python"), [("bullseye", "2.7"), ("bookworm", "3.6")])
def test_an_old_python_on_the_builder_changes_nothing(tmp_path, suite, python):
    odd = {"ü b.txt": "kept"}
    recipes = [
        projects.recipe(tmp_path, name, name, {**getattr(projects, name.upper()), **odd}, smoke_test="app | grep -v ü")
        for name in ("cmake", "make")
    ]
    with lab.hosts(lab.Spec("old", suite=suite, python=python, packages=["g++", "make"], sudo="none")) as (host,):
        for word in ("one", "two"):
            projects.write(tmp_path, {f"{name}/word.h": f'#define WORD "{word}"\n' for name in ("cmake", "make")})
            terminal.run("build", [host], build_recipe=recipes)
            assert [says(host, name) for name in ("cmake", "make")] == [word] * 2


def test_a_project_that_cannot_be_installed_is_told_so_and_writes_nothing_elsewhere(hosts, tmp_path):
    able, lists = hosts[0], "cmake_minimum_required(VERSION 3.16)\nproject(app C)\nadd_library(word word.c)\n"
    projects.compiled(able)
    silent = [
        projects.recipe(tmp_path, "silent-1", "cmake", {**projects.CMAKE, "CMakeLists.txt": lists}),
        projects.recipe(tmp_path, "silent-2", "make", {**projects.MAKE, "Makefile": "all: word.o\n"}),
    ]
    for recipe in silent:
        assert "installs nothing" in terminal.run("build", [able], expect=2, build_recipe=recipe)
    assert projects.compiled(able) == set()
    rude = projects.recipe(tmp_path, "rude", "make", {"Makefile": "all:\ninstall:\n\techo x > $(HOME)/mine\n"})
    assert "heeds neither DESTDIR nor PREFIX" in terminal.run("build", [able], expect=2, build_recipe=rude)
    assert able.run("ls mine", check=False).returncode


def test_the_lock_holds_a_branch_with_its_submodule_until_it_is_updated(hosts, tmp_path):
    able, lock = hosts[0], tmp_path / "fleet.lock"
    projects.commit(tmp_path / "inner", {"word.h": '#define WORD "one"\n'})
    files = {**projects.CMAKE, "word.h": '#include "inner/word.h"\n'}
    projects.commit(tmp_path / "outer", files)
    projects.git(tmp_path / "outer", "submodule", "add", "../inner", "inner")
    first = projects.commit(tmp_path / "outer", {})
    recipe = tmp_path / "branch.yml"
    recipe.write_text("source: {git: outer, ref: main}\nengine: cmake\n")
    terminal.run("build", [able], build_recipe=recipe, build_lock=lock)
    assert (says(able, "branch"), first in lock.read_text()) == ("one", True)

    projects.commit(tmp_path / "outer/inner", {"word.h": '#define WORD "two"\n'})
    projects.git(tmp_path / "inner", "fetch", str(tmp_path / "outer/inner"), "HEAD:next")
    second = projects.commit(tmp_path / "outer", {})
    other = projects.recipe(tmp_path, "other", "make", projects.MAKE)
    terminal.run("build", [able], build_recipe=[recipe, other], build_lock=lock)
    terminal.run("build", [able], build_recipe=other, build_lock=lock)
    assert "unchanged" in terminal.run("plan", [able], build_recipe=recipe, build_lock=lock)
    projects.compiled(able)
    terminal.run("build", [able], build_recipe=recipe, build_lock=lock, build_lock_update="yes")
    assert (says(able, "branch"), second in lock.read_text(), projects.compiled(able)) == ("two", True, {"word.c"})


def test_a_recipe_is_built_against_another_and_follows_its_changes(hosts, tmp_path):
    projects.recipe(tmp_path, "base", "cmake", projects.CMAKE)
    recipe = projects.recipe(tmp_path, "user", "cmake", USES_WORD, needs=["base.yml"], smoke_test="bin/app")
    terminal.run("build", hosts, build_recipe=recipe)
    projects.write(tmp_path / "base", {"word.h": '#define WORD "two"\n'})
    terminal.run("build", hosts, build_recipe=recipe)
    hosts[1].run("rm -r .local/opt/base")
    assert says(hosts[1], "user") == "two"
    assert len([entry for entry in fleet.entries(hosts[0]) if entry.name.startswith("user-")]) == 2


@pytest.mark.slow
def test_an_update_of_the_lock_brings_no_commit_back_that_was_rolled_back(hosts, tmp_path):
    able, recipe = hosts[0], tmp_path / "held.yml"
    recipe.write_text("source: {git: held, ref: main}\nengine: make\n")

    def after(playbook, word="", update="yes"):
        if word:
            projects.commit(tmp_path / "held", {**projects.MAKE, "word.h": f'#define WORD "{word}"\n'})
        terminal.run(playbook, [able], build_recipe=recipe, build_lock=tmp_path / "lock", build_lock_update=update)
        return says(able, "held")

    assert [after("build", "good"), after("build", "bad"), after("rollback", update="no")] == ["good", "bad", "good"]
    assert [after("build", update="no"), after("build"), after("build", "mended")] == ["good", "good", "mended"]


@pytest.mark.slow
def test_a_library_that_was_rolled_back_does_not_return_inside_a_new_result(hosts, tmp_path):
    able = hosts[0]
    projects.recipe(tmp_path, "shaky", "cmake", projects.CMAKE)
    recipe = projects.recipe(tmp_path, "above", "cmake", USES_WORD, needs=["shaky.yml"])
    for word in ("good", "bad"):
        projects.write(tmp_path / "shaky", {"word.h": f'#define WORD "{word}"\n'})
        terminal.run("build", [able], build_recipe=recipe)
    terminal.run("rollback", [able], build_recipe=recipe)
    terminal.run("build", [able], build_recipe=recipe)
    projects.write(tmp_path / "above", {"README": "An edit"})
    assert "the shaky that a rollback holds back" in terminal.run("build", [able], expect=2, build_recipe=recipe)
    assert says(able, "above") == "good"
    projects.write(tmp_path / "shaky", {"word.h": '#define WORD "mended"\n'})
    terminal.run("build", [able], build_recipe=recipe)
    assert says(able, "above") == "mended"


@pytest.mark.slow
def test_a_rollback_that_names_a_recipe_leaves_a_later_upgrade_of_another_alone(hosts, tmp_path):
    able, names = hosts[0], ("early", "late")
    recipes = [projects.recipe(tmp_path, name, "make", projects.MAKE) for name in names]
    terminal.run("build", [able], build_recipe=recipes)
    for name, recipe in zip(names, recipes, strict=True):
        projects.write(tmp_path / name, {"word.h": '#define WORD "two"\n'})
        terminal.run("build", [able], build_recipe=recipe)
    terminal.run("rollback", [able], build_recipe=recipes[0])
    assert [says(able, name) for name in names] == ["one", "two"]
    terminal.run("build", [able], build_recipe=recipes[0], rollback_to="latest")
    recipes[1].write_text("source: [")
    terminal.run("rollback", [able], build_recipe=recipes[1])
    assert [says(able, name) for name in names] == ["two", "one"]


@pytest.mark.slow
def test_a_python_package_gets_the_very_wheel_that_it_needs(hosts, tmp_path):
    able = hosts[0]
    projects.recipe(tmp_path, "low", "pip", projects.PIP)
    setup = """import word
from setuptools import setup
open("high.py", "w").write("import word; print(%r, word.word)" % word.word)
setup(name="high", version="1", py_modules=["high"], install_requires=["word"])
"""
    keys = {"needs": ["low.yml"], "flags": ["--no-build-isolation"], "python_packages": ["setuptools", "wheel"]}
    terminal.run("build", [able], build_recipe=projects.recipe(tmp_path, "high", "pip", {"setup.py": setup}, **keys))
    assert says(able, "high", "venv/bin/python -m high") == "one one"


@pytest.mark.slow
@pytest.mark.parametrize("module", ["word", "deep.down.word"])
def test_a_python_extension_loads_the_library_that_it_needs_or_is_refused(hosts, tmp_path, module):
    projects.recipe(tmp_path, "under", "cmake", projects.CMAKE)
    setup = f"""from setuptools import Extension, setup
setup(name="over", version="1", packages=[], ext_modules=[Extension("{module}", ["module.c"], libraries=["word"])])
"""
    files = {"setup.py": setup, "module.c": projects.PIP["module.c"]}
    terminal.run("build", hosts, build_recipe=projects.recipe(tmp_path, "over", "pip", files, needs=["under.yml"]))
    hosts[1].run("rm -r .local/opt/under")
    assert says(hosts[1], "over", f"venv/bin/python -c 'from {module} import word; print(word)'") == "one"

    setup = "import os; del os.environ['LDFLAGS']\n" + setup
    recipe = projects.recipe(tmp_path, "over", "pip", {"setup.py": setup}, needs=["under.yml"])
    output = terminal.run("build", hosts, expect=2, build_recipe=recipe)
    assert ("needs libword.so, and would not find it" in output, "Unknown error" in output) == (True, False)
    way = re.search(r"search path '(.*?)'", output)[1]
    projects.write(tmp_path / "over", {"setup.py": setup.replace("])])", f"], runtime_library_dirs=[{way!r}])])")})
    terminal.run("build", hosts, build_recipe=recipe)
    assert says(hosts[1], "over", f"venv/bin/python -c 'from {module} import word; print(word)'") == "one"


@pytest.mark.slow
def test_a_helper_program_starts_or_is_refused_and_a_needed_plugin_ships(hosts, tmp_path):
    able, plugin = hosts[0], "add_library(plug MODULE other.c)\ninstall(TARGETS plug DESTINATION lib/word/plugins)\n"
    lists = projects.CMAKE["CMakeLists.txt"] + plugin
    projects.recipe(tmp_path, "plugged", "cmake", {**projects.CMAKE, "CMakeLists.txt": lists})

    def build(folder, expect):
        lists = USES_WORD["CMakeLists.txt"] + f"install(TARGETS app DESTINATION {folder})\n"
        files = {**USES_WORD, "CMakeLists.txt": lists}
        recipe = projects.recipe(tmp_path, "helped", "cmake", files, needs=["plugged.yml"])
        return terminal.run("build", [able], expect=expect, build_recipe=recipe)

    build("libexec/helped", 0)
    assert says(able, "helped", "libexec/helped/app") == "one"
    assert able.run("ls .local/opt/helped/current/lib/word/plugins").stdout == "libplug.so\n"
    assert "libexec/a/b/app needs libword.so" in build("libexec/a/b", 2)


@pytest.mark.slow
def test_the_secrets_of_a_recipe_and_of_those_behind_it_stay_out_of_the_output_and_the_source(hosts, tmp_path):
    able, folder = hosts[0], tmp_path / "telling"
    lists = projects.CMAKE["CMakeLists.txt"] + 'target_compile_definitions(word PRIVATE WORD="${API_TOKEN}")\n'
    files = {**projects.CMAKE, "CMakeLists.txt": lists, "word.h": ""}
    projects.recipe(folder, "told", "cmake", files, flags="-DAPI_TOKEN=zq7needed")
    main = projects.CMAKE["main.c"].replace("puts(word())", 'printf("says %s %s\\n", word(), OWN)')
    lists = USES_WORD["CMakeLists.txt"] + 'target_compile_definitions(app PRIVATE OWN="$ENV{API_KEY}")\n'
    recipes = {
        "base.yml": "source: .\nengine: cmake\nneeds: [told.yml]\n",
        "telling.yml": "extends: base.yml\nenvironment: {API_KEY: zq7itsown}\nsmoke_test: app\n",
    }
    projects.write(folder, {"main.c": main, "CMakeLists.txt": lists, **recipes})
    store = tmp_path / "store"
    output = terminal.run("build", [able], "-vvv", build_recipe=folder / "telling.yml", build_store=store)
    reports = "".join(path.read_text() for path in store.glob("reports/*.*"))
    assert [("says ******** ********" in text, "zq7" in text) for text in (output, reports)] == [(True, False)] * 2
    assert says(able, "telling") == "says zq7needed zq7itsown"
    assert able.run("grep -rl zq7 edgebuild/work/telling/source", check=False).stdout == ""


def test_clean_leaves_nothing_of_them(hosts, tmp_path):
    recipe = projects.recipe(tmp_path, "last", "make", projects.MAKE)
    terminal.run("build", hosts[:1], "--skip-tags=install", build_recipe=recipe)
    terminal.run("clean", hosts[:1], build_recipe=recipe)
    assert hosts[0].run("find edgebuild -type f", check=False).stdout == ""
