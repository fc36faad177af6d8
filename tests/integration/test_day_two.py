"""Upgrades, bad releases and rollbacks on a fleet that has its own program."""

import itertools
import json
import random
import re
import shlex
import shutil
import subprocess
import time

import lab
import pytest
from support import fleet, gate, hello, miniature, results, terminal
from support.release import release
from support.site import CURRENT, Site, installed_copy, reflash, states
from support.tasks import play

pytestmark = pytest.mark.xdist_group("day-two")


@pytest.fixture(scope="module")
def collections(tmp_path_factory):
    return installed_copy(tmp_path_factory.mktemp("installed"))


@pytest.fixture(scope="module")
def boards():
    others = [lab.Spec("b"), lab.Spec("c", suite="bookworm", sudo="none", offline=True)]
    with lab.hosts(hello.builder("a"), *others) as hosts:
        yield hosts


@pytest.fixture
def site(boards, collections, tmp_path):
    reflash(*boards)
    return Site(tmp_path / "site", collections, boards, build_lock="fleet.lock")


def test_a_bad_release_is_undone_held_and_let_go(site):
    a, b, c = site.hosts
    site.roll_out("v1", "v2")
    site.release("v3")
    refused = site.run("build", expect=2)
    assert set(states(refused).values()) == {"not reached; has app v2"}

    b.run("touch /tmp/rejects-v3")
    assert states(site.run("build", expect=2, build_lock_update="yes")) == {
        "a": "updated; has app v3, had v2",
        "b": "FAILED; has app v2",
        "c": "not reached; has app v2",
    }
    assert site.locked() == site.versions()

    output = site.run("rollback")
    assert list(states(output).values()) == ["updated; has app v2, had v3, held", *["unchanged; has app v2, held"] * 2]
    assert (site.says(), site.locked()) == (["v2"] * 3, site.versions())
    [report] = site.folder.glob("store/reports/*-rollback-*.json")
    assert json.loads(report.read_text())["hosts"]["a"]["installed"] == {"app": site.versions()[0]}

    # With neither the store nor the lock file, only the boards know of the hold.
    other = site.second_controller()
    (other.folder / "fleet.lock").unlink()
    reflash(c)
    output = other.run("build")
    assert ("holds. A changed recipe ends the hold" in output, site.says(), hello.makes(a)) == (True, ["v2"] * 3, 3)

    site.run("rollback")
    assert site.says() == ["v1"] * 3
    assert "app has no version before v1+" in site.run("rollback", expect=2)

    b.run("rm /tmp/rejects-v3")
    site.run("build", rollback_to="latest")
    assert (site.says(), site.locked()) == (["v3"] * 3, site.versions())
    assert not fleet.hosts_that("changed", site.run("build"))


@pytest.mark.slow
def test_a_board_that_joined_during_the_bad_version_goes_back_alone_and_a_changed_recipe_ends_the_hold(site):
    a, b, site.hosts = *site.hosts[:2], site.hosts[:1]
    site.roll_out("v1")
    site.hosts = [a, b]
    site.roll_out("v2")
    site.run("rollback", "--limit=b")
    site.run("build")
    assert site.says() == ["v2", "v1"]
    site.run("rollback")
    assert site.says() == ["v1", "v1"]
    site.roll_out("v3")
    assert site.says() == ["v3", "v3"]
    assert "one of: v3+" in site.run("rollback", expect=2, rollback_to="v9")
    reflash(a, b)
    site.run("rollback", rollback_to="v2")
    assert (site.says(), site.locked()) == (["v2", "v2"], site.versions())


@pytest.mark.slow
def test_one_name_is_everywhere_and_a_preview_says_what_would_change(site):
    site.hosts = site.hosts[:2]
    site.roll_out("1.0")
    name, host = site.versions()[0], site.hosts[1]
    recipe = json.loads((site.folder / "app.yml").read_text())
    stored = json.loads((site.folder / f"store/versions/app/{name}/manifest.json").read_text())
    own = json.loads(host.run(f"cat {CURRENT}/manifest.json").stdout)
    assert {stored["version"], own["version"], *site.locked()} == {name}
    assert all(name in path.read_text() for path in site.folder.glob("store/reports/*"))
    status = site.run("status")
    assert f"app {name}, built at {stored['stored_at']} by a from {recipe['source']['sha256']}" in status
    assert f" installed {name}" in status

    site.release("1.1")
    lock, before = (site.folder / "fleet.lock").read_text(), host.run("find .local -printf '%p %C@\n'").stdout
    for arguments in (["plan"], ["build", "--check", "--diff"]):
        output = site.run(*arguments, build_lock_update="yes")
        assert set(states(output).values()) == {"would change; has app 1.0, would get a new build"}
        assert f'-      "version": "{name}"' in output
        assert '+        "version": "1.1"' in output
    assert fleet.hosts_that("changed", output) == {"a", "b"}
    assert ((site.folder / "fleet.lock").read_text(), site.says()) == (lock, ["1.0"] * 2)
    assert host.run("find .local -printf '%p %C@\n'").stdout == before

    site.run("build", "--limit=a", build_lock_update="yes")
    output = site.run("build", "--check", build_lock_update="yes")
    assert states(output) == {"a": "unchanged; has app 1.1", "b": "would change; has app 1.0, would get 1.1"}
    output = site.run("rollback", "--check")
    assert states(output)["a"] == "would change; has app 1.1, would get 1.0, held"
    assert site.says() == ["1.1", "1.0"]

    (site.folder / "fleet.lock").write_text("<<<<<<< HEAD\n")
    assert states(site.run("build", expect=2)) == {"a": "not reached; has app 1.1", "b": "not reached; has app 1.0"}


def test_damage_is_named_and_put_right_and_a_changed_file_is_kept(site):
    a, b, c = site.hosts
    site.roll_out("v1", "v2")
    a.run(f"truncate -s 100 {CURRENT}/bin/app")
    b.run(f"cd {CURRENT}; cp -p app.conf /tmp/conf; echo slow > app.conf; touch -r /tmp/conf app.conf")
    c.run(f"rm -r $(readlink -f {CURRENT})")
    status, prefix = site.run("status", expect=2), f".local/opt/app/{site.versions()[0]}"
    assert set(states(status).values()) == {"FAILED; has app v2; DAMAGED"}
    assert all(f"{prefix}{place}\n" in status for place in ("/bin/app", "/app.conf", ""))
    assert set(states(site.run("install")).values()) == {"updated; has app v2, repaired"}
    assert site.says() == ["v2"] * 3
    assert b.run(f"cd {CURRENT}; cat app.conf app.conf.damaged").stdout == "fast\nslow\n"

    a.run(f"chmod -x {CURRENT}/bin/app")
    b.run(f"rm {CURRENT}")
    c.run(f"rm {CURRENT}/manifest.json")
    assert len(fleet.hosts_that("failed", site.run("status", expect=2))) == len(site.hosts)
    site.run("build")
    assert set(states(site.run("status")).values()) == {"has app v2"}

    a.run("rm -r .local/opt/app/v1+*")
    b.run("cd .local/opt/app/previous; echo slow > app.conf")
    site.second_controller().run("rollback")
    assert (site.says(), b.run(f"cat {CURRENT}/app.conf").stdout) == (["v1"] * 3, "fast\n")


@pytest.mark.slow
def test_a_second_controller_refills_its_store_and_builds_only_when_no_board_has_the_files(site):
    a, b, c = site.hosts
    packing = {"package_command": ["sh", "-c", "date +%N > built; tar -czf conf.tgz app.conf built"]}
    site.release("v1", artifacts=[{"files": "app", "into": "bin"}, {"files": "conf.tgz"}], **packing)
    site.run("build")
    lock, listing = (site.folder / "fleet.lock").read_text(), f"find {CURRENT}/ -name 'app*' -printf '%p %i %C@\n'"
    before, other = [host.run(listing).stdout for host in (b, c)], site.second_controller()
    reflash(a)
    assert fleet.hosts_that("changed", other.run("build")) == {"a"}
    assert ([host.run(listing).stdout for host in (b, c)], hello.makes(a)) == (before, 0)
    assert ((other.folder / "fleet.lock").read_text(), other.stored(), site.says()) == (lock, ["v1"], ["v1"] * 3)
    assert not fleet.hosts_that("changed", site.run("build"))

    reflash(a, b, c)
    third = other.second_controller()
    third.run("build")
    assert (hello.makes(a), third.locked()) == (1, site.versions())
    # The first controller's store has another build of that key.
    (site.folder / "fleet.lock").write_text((third.folder / "fleet.lock").read_text())
    reflash(c)
    assert fleet.hosts_that("changed", site.run("build")) == {"c"}
    assert (site.versions(), site.stored()) == (third.locked(), ["v1", "v1"])


LIBRARIES = {
    "Makefile": "app:\n\t$(CC) -shared -fPIC -o libinner.so inner.c\n"
    "\t$(CC) -shared -fPIC -o libouter.so outer.c -L. -linner\n"
    "\t$(CC) -o $@ app.c -L. -louter -Wl,-rpath-link,.\n",
    "inner.c": 'const char *inner(void) { return "v1"; }',
    "outer.c": "const char *inner(void); const char *outer(void) { return inner(); }",
    "app.c": "int puts(const char *); const char *outer(void); int main(void) { return puts(outer()) < 0; }",
}


def test_a_program_that_would_not_find_its_library_is_refused_and_the_remedy_cures_it(site):
    site.hosts = site.hosts[:2]
    keys = {"source": hello.archive(LIBRARIES)}
    keys["artifacts"] = [{"files": "app", "into": "bin"}, {"files": "*.so", "into": "lib"}]
    site.release("v1", **keys, environment={"LD_RUN_PATH": "/nowhere"})
    output = site.run("build", expect=2)
    assert "bin/app needs libouter.so, and would not find it at lib/libouter.so." in output
    assert site.hosts[0].run("ls .local/opt/app").stdout == ""
    site.release("v1", **keys, environment={"LD_RUN_PATH": output.rpartition("an -rpath, add '")[2].partition("'")[0]})
    output = site.run("build")
    assert (site.says(), "LD_LIBRARY_PATH" in output) == (["v1"] * 2, False)


FOLLOW = """\
- name: Restart it
  ansible.builtin.shell: |
    said=$(.local/opt/app/current/bin/app)
    echo "$said after {{ build_installed.previous.split('+')[0] | default('nothing', true) }}" >> /tmp/followed
    while [ -e /tmp/gate-is-closed ]; do touch /tmp/gate-is-reached; sleep 0.2; done
    echo hunter2; test ! -e /tmp/rejects-service-$said
  no_log: true
- ansible.builtin.debug: {var: results}
  vars: {results: [plain words]}
"""


def test_services_follow_an_install_a_failure_a_killed_controller_and_a_rollback(site):
    a, b, c = site.hosts

    def followed(host):
        return host.run("cat /tmp/followed; rm /tmp/followed", check=False).stdout.splitlines()

    site.variables["build_after_install"] = "follow.yml"
    site.release("v1")
    (site.folder / "follow.yml").write_text("- include_tasks: restart.yml")
    (site.folder / "restart.yml").write_text(FOLLOW)
    site.run("build")
    assert [followed(host) for host in site.hosts] == [["v1 after nothing"]] * 3

    site.release("v2")
    with gate.closed(a), site.started("build", build_lock_update="yes") as build:
        build.wait_until(lambda: gate.is_reached(a))
        assert site.says() == ["v2", "v1", "v1"]
    assert "its after-install tasks have not passed yet" in states(site.run("status", expect=2))["a"]
    b.run("touch /tmp/rejects-service-v2")
    output = site.run("build", expect=2, build_lock_update="yes")
    assert "The after-install task 'Restart it' failed for app v2+" in output.partition("\nFLEET ")[2]
    assert ("hunter2" in output, "WARNING" in output) == (False, False)
    assert [state.partition(",")[0] for state in states(output).values()] == [
        *("updated; has app v2", "FAILED; has app v1", "not reached; has app v1")
    ]
    assert [followed(host) for host in site.hosts] == [["v2 after v1"] * 2, ["v2 after v1", "v1 after v2"], []]
    assert (site.says(), site.locked()) == (["v2", "v1", "v1"], site.versions())

    site.run("rollback")
    assert [followed(host) for host in site.hosts] == [["v1 after v2"], [], []]


def test_tasks_that_would_break_a_rollout_are_refused_first_or_else_taken_back(site):
    a = site.hosts[0]
    slips = {
        "- ansible.builtin.shel: x": "Ansible cannot load",
        "- import_tasks: 0.yml": "Write include_tasks",
        "- include_tasks: helth.yml": "there is no file",
        "- {block: [{command: id, notify: restart}]}": "has `notify`",
        "- {meta: end_host, when: false}": "Skip the tasks with `when`",
    }
    del site.variables["build_lock"]
    site.release("v1")
    for number, text in enumerate(slips):
        (site.folder / f"{number}.yml").write_text(text)
    site.hosts = [terminal.alias(a, f"a{at}", build_after_install=f"{at}.yml") for at in range(len(slips))]
    output = site.run("plan", expect=2)
    assert [words for words in slips.values() if words not in output] == []
    site.hosts = [a]
    (site.folder / "late.yml").write_text("- include_tasks: '{{ inventory_hostname }}.yml'")
    output = site.run("build", expect=2, build_after_install="late.yml")
    assert (states(output), "a.yml" in output, site.versions()) == ({"a": "FAILED; has no app"}, True, [""])


@pytest.mark.slow
def test_pruning_spares_what_is_needed_in_use_or_not_wholly_ours(site):
    a, b = site.hosts = site.hosts[:2]
    site.roll_out("v1", "v2")
    # A process that starts within seconds of a move keeps both versions.
    time.sleep(3)
    b.run(f"setsid /home/builder/{CURRENT}/bin/app wait > /dev/null 2>&1 & echo $! > /tmp/daemon", root=True)
    a.run("echo mine > .local/opt/app/previous/notes")
    site.roll_out("v3")
    time.sleep(3)
    # As an interpreter does, it keeps none of its files open.
    a.run(
        f"setsid python3 -c 'import signal; signal.pause()' {CURRENT}/bin/app > /dev/null 2>&1 & echo $! > /tmp/daemon"
    )
    site.roll_out("v4", "v5", "v6")
    site.run("rollback")

    def labels(host):
        return [name.partition("+")[0] for name in host.run("ls .local/opt/app").stdout.split() if "+" in name]

    try:
        site.run("clean")
        assert "would be removed" in site.run("clean", "--check", clean_keep=1)
        assert "The store is left as it is" in site.run("clean", "--limit=a", clean_keep=9)
        assert len(labels(a) + labels(b) + site.stored()) == 18
        output = site.run("clean", clean_keep=1)
    finally:
        for host in site.hosts:
            host.run("kill $(cat /tmp/daemon)", root=True)
    assert "stays, since a process uses it" in output
    assert (labels(a), labels(b)) == (["v1", "v3", "v4", "v5", "v6"], ["v2", "v4", "v5", "v6"])
    assert site.stored() == ["v2", "v3", "v4", "v5", "v6"]
    assert "clean_keep: 'all' is not a count" in site.run("clean", expect=2, clean_keep="all")


@pytest.mark.slow
def test_the_plan_says_when_old_versions_fill_the_disk(site):
    with lab.hosts(hello.builder("small", tmpfs=["/home/builder/.local:size=230m,mode=777"])) as site.hosts:
        [host] = site.hosts
        site.roll_out("v1", "v2", "v3")
        host.run("cd .local/opt/app/v1+*; head -c 40M /dev/zero > data")
        assert "Old versions take 41 MB in /home/builder/.local/opt, and clean.yml" in site.run("plan", expect=2)
        site.run("rollback")
        assert site.says() == ["v2"]


def test_the_role_says_whether_it_moved_and_its_installs_go_back_without_a_recipe(site, tmp_path):
    a, b = hosts = site.hosts = site.hosts[:2]
    earlier = results.earlier(tmp_path)
    role = {"artifacts_name": "whole", "artifacts_smoke_test": str(results.make(tmp_path, {"t.py": "pass"}) / "t.py")}
    role.update(artifacts_root="/tmp/tree", artifacts_files=[{"files": "tool", "into": "bin"}])
    told = {"debug": {"msg": "{{ artifacts_installed.whole.moved }} from {{ artifacts_installed.whole.previous }}."}}
    for host in hosts:
        packed = subprocess.check_output(f"tar -C {earlier}/opt -cz . | base64", shell=True, text=True)
        host.run(
            "mkdir -p .local/opt /tmp/tree; base64 -d | tar -xzpC .local/opt; echo two > /tmp/tree/tool", input=packed
        )
    output = play(a, *[{"include_role": {"name": "edgebuild.fleet.artifacts"}, "vars": role}, told] * 2)
    assert re.findall(r"(True|False) from (\w*)\.", output) == [("True", results.VERSION), ("False", "")]

    site.variables = {"build_store": str(earlier / "store")}
    a.run("echo changed > .local/opt/whole/previous/lib/packed.txt")
    assert states(site.run("rollback"))["b"] == f"unchanged; has whole {results.VERSION}"
    for host in hosts:
        assert host.run("cd .local/opt/whole/current; bin/tool; cat lib/packed.txt").stdout == "one\npacked\n"
    b.run("rm .local/opt/whole/current/lib/packed.txt")
    assert "lib/packed.txt" in site.run("status", expect=2)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_random_histories_on_real_hosts(site, seed):
    """With Ansible's default settings. The planner alone goes through hundreds in test_histories.py."""
    dice, sites, good, releases = random.Random(seed), [site], ["v0"], itertools.count(1)
    site.settings = {}
    site.roll_out("v0")
    sites.append(site.second_controller())
    steps = ["release", "failed release", "killed release", "rollback", "reflash", "other controller", "damage"]
    for step in dice.sample(steps, len(steps)):
        site, host, label = sites[0], dice.choice(site.hosts), f"v{next(releases)}"
        if step == "other controller":
            for name in ("app.yml", "check.py", "fleet.lock"):
                shutil.copy(site.folder / name, sites[1].folder)
            sites.reverse()
        elif step == "failed release":
            host.run(f"touch /tmp/rejects-{label}")
            site.release(label)
            site.run("build", expect=2, build_lock_update="yes")
            site.run("rollback")
        elif step == "killed release":
            site.release(label)
            with site.started("build", build_lock_update="yes") as build:
                build.wait_until(lambda site=site, label=label: label in site.says())
            assert set(site.says()) <= {label, good[-1]}
            site.roll_out(label)
            good.append(label)
        elif step == "release":
            site.roll_out(label)
            good.append(label)
        elif step == "rollback":
            site.run("rollback", expect=0 if good[1:] else 2)
            good = good[:-1] or good
        else:
            host.run("rm -r .local/opt" if step == "reflash" else f"truncate -s 9 {CURRENT}/bin/app")
        sites[0].run("build")
        assert (site.says(), sites[0].locked()) == ([good[-1]] * 3, site.versions()), step
        assert all(state.startswith("unchanged") for state in states(sites[0].run("plan")).values())
        assert {state.removesuffix(", held") for state in states(sites[0].run("status")).values()} == {
            f"has app {good[-1]}"
        }


@pytest.mark.slow
def test_the_remedy_for_a_programs_library_works_with_bazel(site):
    build = """cc_binary(name = "libinner.so", srcs = ["inner.c"], linkshared = True)
cc_binary(name = "app", srcs = ["app.c", "outer.c", ":libinner.so"])"""
    keys = {"source": hello.archive({**LIBRARIES, "WORKSPACE": "", "BUILD": build}), "configure": False}
    keys.update(engine="bazel", bazel_version="0.24.1", targets=["//:app", "//:libinner.so"], packages=["g++"])
    keys["artifacts"] = [{"files": "bazel-bin/app", "into": "bin"}, {"files": "bazel-bin/libinner.so", "into": "lib"}]
    site.hosts = site.hosts[:2]
    site.release("v1", **keys)
    remedy = site.run("build", expect=2).rpartition("Add ")[2].partition(" to the recipe's flags")[0]
    site.release("v1", **keys, flags=shlex.split(remedy.replace(" and ", " ")))
    site.run("build")
    assert site.says() == ["v1"] * 2


SERVER = """#!/usr/bin/python3
import http.server

class Health(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response({status}, "{label}")
        self.end_headers()

http.server.HTTPServer(("localhost", 8080), Health).serve_forever()
"""


@pytest.mark.slow
def test_the_manuals_tasks_restart_a_systemd_unit_and_take_back_one_that_is_not_healthy(site):
    manual = (lab.REPOSITORY / "docs/running.md").read_text()
    (site.folder / "restart.yml").write_text(re.search(r"(?s)# restart.yml.*?(?=```)", manual)[0])
    asks = "python3 -c \"import urllib.request as r; print(r.urlopen('http://localhost:8080/health').reason)\""
    with lab.hosts(lab.Spec("vm", kind="guest", packages=["make"])) as site.hosts:
        [vm] = site.hosts
        unit = f"[Service]\nUser=builder\nExecStart=/home/builder/{CURRENT}/bin/app\n"
        vm.run("cat > /etc/systemd/system/app.service; systemctl daemon-reload", root=True, input=unit)
        for label, status in (("v1", 200), ("v2", 500)):
            files = {"Makefile": "all:\n\tchmod +x app\n", "app": SERVER.format(label=label, status=status)}
            site.release(label, source=hello.archive(files), artifacts=[{"files": "app", "into": "bin"}], packages=[])
            (site.folder / "check.py").write_text("print('It is there')")
            site.run("build", expect=2 * (status != 200), build_after_install="restart.yml", build_lock_update="yes")
            assert (vm.run(asks).stdout, site.versions()[0][:3]) == ("v1\n", "v1+")


@pytest.mark.slow
def test_the_installs_and_the_lock_file_of_the_former_release_take_part(site):
    variables = miniature.variables(
        build_recipe=str(miniature.FOLDER / "former.yml"), build_store=str(site.folder / "store")
    )
    site.variables.update(variables)
    flags = {label: {"tensorflow_extra_flags": f"--linkopt=-Wl,-soname,{label}"} for label in ("v1", "v2", "v3")}

    def runs():
        return [fleet.current(host, "former") for host in site.hosts]

    with lab.hosts(fleet.builder("able"), lab.Spec("bare", offline=True), lab.Spec("new", offline=True)) as hosts:
        able, bare, new = hosts
        site.hosts, names = hosts[:2], {}
        for label, reached in (("v1", site.hosts), ("v2", site.hosts), ("v3", [able])):
            options = {**variables, **flags[label], "build_lock": site.folder / "fleet.lock", "build_lock_update": True}
            terminal.run("build", reached, checkout=release(), **options)
            names[label] = runs()[0]
            other = site.second_controller() if label == "v2" else None
            if other:
                # With the lock file alone, the wheel goes from a board to the store and on to a new board.
                other.variables["build_store"], other.hosts = "store", hosts
                assert "Build:" not in other.run("build", **flags["v2"])
                assert (fleet.current(new, "former"), other.locked()) == (names["v2"], [names["v2"]] * 3)
                for host in hosts:
                    host.run("rm -f .local/opt/former/.edgebuild-history.json")

        module = bare.run("ls .local/opt/former/current/venv/lib/*/site-packages/miniature/__init__.py").stdout.strip()
        bare.run(f"echo 'raise SystemExit(1)' >> {module}")
        assert "site-packages/miniature/__init__.py" in site.run("status", expect=2, **flags["v3"])
        site.run("rollback", **flags["v3"])
        assert runs() == site.locked() == [names["v2"]] * 2
        assert "Build:" not in site.run("build", **flags["v3"])
        assert runs() == [names["v2"]] * 2
        site.run("rollback", **flags["v3"])
        assert runs() == [names["v1"]] * 2
        site.run("rollback", rollback_to=names["v3"], **flags["v3"])
        assert runs() == [names["v3"]] * 2
        site.run("clean", clean_keep=1, **flags["v3"])
        assert set(able.run("ls .local/opt/former").stdout.split()) == {"current", "previous", names["v1"], names["v3"]}
        for host in site.hosts:
            assert miniature.PRODUCT in host.run("cd .local/opt/former/current; venv/bin/python smoke_test.py").stdout
