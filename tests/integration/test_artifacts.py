"""Whole trees from a builder through the store to a prefix, and what a killed controller leaves."""

import json
import os
import signal
import subprocess

import lab
import pytest
import yaml
from support import fleet, miniature, results
from support.results import make
from support.tasks import play, run_playbook
from support.waiting import wait_until

pytestmark = pytest.mark.xdist_group("artifacts")

PACKAGE = """
rm -rf inc config; mkdir -p inc/a inc/b config/sub/empty
for n in $(seq 1500); do echo "int a$n(void);" > inc/a/$n.h; echo "int b$n(void);" > inc/b/$n.h; done
echo secret > config/sub/.hidden; chmod $MODE config/sub/.hidden
ln -s sub/.hidden config/link; ln -s "$(readlink -f bazel-bin)/libminiature.so" config/built
echo mine > manifest.json; yes | head -c 3000000 > large
"""
TREES = {
    "extends": str(miniature.RECIPE),
    "package_command": ["sh", "-ec", PACKAGE],
    "environment": {"MODE": "600"},
    "artifacts": [
        {"files": "bazel-bin/libminiature.so", "into": "lib"},
        {"files": "inc/**/*.h", "into": "include"},
        *({"files": name} for name in ("config", "manifest.json", "large")),
    ],
}
CALLS_IT = """#include <a/7.h>
#include <b/7.h>
void matmul(int *, int *, int *, int, int, int);
int main(void) { int six = 6, seven = 7, out = 0; matmul(&six, &seven, &out, 1, 1, 1); return out != 42; }
"""


@pytest.fixture(scope="module")
def old():
    """Python 2.7, with no compiler."""
    with lab.hosts(lab.Spec("old", suite="bullseye", python="2.7")) as (host,):
        yield host


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def recipe(path, content):
    path.write_text(yaml.safe_dump(content))
    return path


def usage_in(output):
    return output.rpartition("Use it with: ")[2].splitlines()[0]


def collect(entry, artifacts):
    """The tasks that run a job which only describes ~/source, and bring that into the store."""
    result = {"root": "/home/builder/source", "artifacts": artifacts, "if_present": [], "wheelhouse": ""}
    step = {"kind": "seal", "name": "seal", "label": "checking", "files": [], **result}
    job = {"state_dir": f"/home/builder/runs/{entry.name}", "downloads": "/home/builder/downloads", "steps": [step]}
    identity = {"name": entry.name, "key": "0" * 64, "parts": {"name": entry.name}}
    collecting = {"job": job, "identity": identity, "entry": str(entry), "stores": True, "turn": ""}
    return [
        {"edgebuild.fleet.board_facts": {}},
        {"edgebuild.fleet._start": {"job": job, "files": {}}},
        {"command": f"flock {job['state_dir']}/running.lock true"},
        {
            "edgebuild.fleet._collect": collecting,
            "register": "collected",
            "failed_when": "collected.setback is mapping",
        },
    ]


def install(name, tmp_path, **variables):
    variables = {"name": name, "smoke_test": make(tmp_path, {"test.py": "print(1)"}) / "test.py", **variables}
    variables = json.loads(json.dumps({f"artifacts_{key}": value for key, value in variables.items()}, default=str))
    return {"include_role": {"name": "edgebuild.fleet.artifacts"}, "vars": variables}


@pytest.mark.slow
def test_trees_ship_whole_in_a_few_transfers(tmp_path):
    sftp = script(tmp_path / "sftp", f'echo >> {tmp_path}/transfers; exec sftp "$@"')
    variables = {"build_recipe": recipe(tmp_path / "模型.yml", TREES), "build_lock": tmp_path / "lock"}
    with lab.hosts(fleet.builder("able", sudo="none")) as (able,):
        output = fleet.run("build", [able], ansible_sftp_executable=sftp, **variables)
        assert len((tmp_path / "transfers").read_text()) < 12
        seen = able.run(
            "cd .local/opt/recipe-*/current; find include -type f | wc -l; cat include/?/7.h manifest.json config/link;"
            "find config lib -mindepth 1 -printf '%p %m %l\\n' | sort; wc -c < large"
        )
        assert [line.strip() for line in seen.stdout.splitlines()] == [
            *("3000", "int a7(void);", "int b7(void);", "mine", "secret"),
            *("config/built 777 ../lib/libminiature.so", "config/link 777 sub/.hidden", "config/sub 755"),
            *("config/sub/.hidden 600", "config/sub/empty 755", "lib/libminiature.so 555", "3000000"),
        ]
        able.run(f"cat > main.c && {usage_in(output)} && ./a.out", input=CALLS_IT)
    [locked] = json.loads((tmp_path / "lock").read_text())["groups"].values()
    assert (locked["links"]["config/link"], locked["modes"]["config/sub/.hidden"]) == ("sub/.hidden", "0600")


def test_an_old_python_ships_odd_names_and_takes_up_an_earlier_install(old, tmp_path):
    earlier = results.earlier(tmp_path)
    files = {"d/模型 é": ("1", 0o600), "d/.link": "-> 模型 é", "p.tgz": results.archive({"ü/ß": "2"})}
    # As Bazel leaves a library of TensorFlow's.
    library = {"libf.so": "-> libf.so.2", "libf.so.2": "-> libf.so.2.14.1", "libf.so.2.14.1": ("x" * 3000000, 0o555)}
    make(tmp_path / "source/base/execroot/main/bin", library)
    make(tmp_path / "source", {**files, "bazel-bin": "-> base/execroot/main/bin"})
    wanted = [("d", ""), ("p.tgz", ""), *((f"bazel-bin/{name}", "lib") for name in library)]
    for folder, dest in ((tmp_path / "source", "source"), (earlier / "opt", ".local/opt")):
        packed = subprocess.check_output(f"tar -C {folder} -cz . | base64", shell=True, text=True)
        old.run(f"mkdir -p {dest}; base64 -d | tar -xzpC {dest}", input=packed)
    entry = tmp_path / "store/odd"
    tasks = [
        *collect(entry, [{"files": one, "into": into} for one, into in wanted]),
        *[install("odd", tmp_path, stored=entry)] * 2,
        install("whole", tmp_path, stored=earlier / "store" / results.WHOLE),
        install("again", tmp_path, stored=earlier / "store" / results.WHOLE),
        install("lacking", tmp_path, stored=earlier / "store" / results.LACKING),
    ]
    output = play(old, *tasks)
    assert old.run("cd .local/opt/odd/current; cat d/.link ü/ß; stat -Lc %a d/.link").stdout == "12600\n"
    listed = old.run("cd .local/opt/odd/current/lib; readlink libf.so libf.so.2; stat -Lc '%s %a' libf.so").stdout
    assert listed.splitlines() == ["libf.so.2", "libf.so.2.14.1", "3000000 555"]
    assert fleet.current(old, "whole") == fleet.current(old, "again") == results.VERSION
    assert old.run("cd .local/opt/again/current; bin/tool; cat lib/packed.txt").stdout == "one\npacked\n"
    assert "may have left out matches of inc/**/*.h" in " ".join(output.split())
    assert "repaired" not in output


class Stalled:
    """A controller whose transfer has written its file, and does not return."""

    def __init__(self, folder, host, tasks):
        folder.mkdir()
        waits = f"touch {folder}/sent; until [ -e {folder}/go ]; do sleep 0.1; done"
        only_the_last = "case $command in *-manifest|*-index) exit ;; esac"
        sftp = script(folder / "sftp", f'read -r command; echo "$command" | sftp "$@"; {only_the_last}; {waits}')
        (folder / "play.yml").write_text(yaml.safe_dump([{"hosts": "all", "gather_facts": False, "tasks": tasks}]))
        inventory = lab.write_inventory(folder / "hosts.yml", [host])
        self.folder = folder
        self.process = subprocess.Popen(
            ["ansible-playbook", "-i", inventory, "-e", f"ansible_sftp_executable={sftp}", folder / "play.yml"],
            env=lab.environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
        wait_until(lambda: (folder / "sent").exists() or self.process.poll() is not None)

    def kill(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        (self.folder / "go").touch()

    def finish(self):
        (self.folder / "go").touch()
        return self.process.wait()


def test_the_next_run_removes_a_killed_controllers_copies_but_not_a_live_ones(old, tmp_path):
    old.run("mkdir -p source .ansible/tmp/ansible-tmp-theirs; yes | head -c 17000000 > source/large")
    old.run("touch .ansible/tmp/ansible-tmp-theirs/file")
    folder, large = tmp_path / "store", [{"files": "large", "into": ""}]

    def copies_in_the_store():
        return len([path for path in folder.glob(".*/**/*") if path.stat().st_size == 17000000])

    def copies_on_the_host():
        return len(old.run("find .ansible .local -name '.edgebuild-upload-*' -size 17000000c").stdout.splitlines())

    for count, tasks in (
        (copies_in_the_store, lambda name: collect(folder / name, large)),
        (copies_on_the_host, lambda name: [install("one", tmp_path, stored=folder / "live")]),
    ):
        live = Stalled(tmp_path / f"live-{count.__name__}", old, tasks("live"))
        try:
            Stalled(tmp_path / f"killed-{count.__name__}", old, tasks("killed")).kill()
            assert count() == 2
            play(old, *tasks("killed"))
            assert count() == 1
        finally:
            status = live.finish()
        assert (status, count()) == (0, 0)
    assert old.run("find .ansible/tmp -mindepth 1").stdout.split() == [
        ".ansible/tmp/ansible-tmp-theirs",
        ".ansible/tmp/ansible-tmp-theirs/file",
    ]


TWO_WHEELS = """
bazel-bin/build_pip_package "$PWD/dist"; cd "$(mktemp -d)"; touch $0.py
python -c "from setuptools import setup; setup(name='$0', py_modules=['$0'])" bdist_wheel -d "$OLDPWD/dist"
"""


@pytest.mark.slow
def test_two_projects_wheels_ship_and_none_of_an_earlier_packaging(tmp_path):
    def build(project):
        content = {"extends": str(miniature.WHEEL_RECIPE), "package_command": ["sh", "-ec", TWO_WHEELS, project]}
        return fleet.run("build", [able], build_recipe=recipe(tmp_path / "two.yml", content))

    with lab.hosts(fleet.builder("able", sudo="none")) as (able,):
        able.run(f"{usage_in(build('first'))} -c 'import miniature, first'")
        output = build("second")
        able.run(f"{usage_in(output)} -c 'import miniature, second' && ! {usage_in(output)} -c 'import first'")


@pytest.mark.slow
def test_the_command_that_ends_the_demo_works_on_a_host_without_a_compiler():
    with lab.hosts(fleet.builder("able"), lab.Spec("bare", vars={"build_builder": False})) as hosts:
        result = run_playbook("build", hosts, build_recipe="demo")
        assert result.returncode == 0, result.stdout[-8000:]
        for host in hosts:
            usage = result.stdout.partition(f"Tested on {host.name}:")[2].partition("Use it with: ")[2].splitlines()[0]
            assert host.run(usage).stdout.endswith("[[22, 28], [49, 64]]\n")
