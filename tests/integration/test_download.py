"""The download action between a real controller and a real host. tests/unit covers the origins."""

import hashlib
import json
import subprocess

import lab
import pytest

CONTENT = "{{ not a template }}\n"


@pytest.fixture(scope="module")
def board():
    with lab.hosts(lab.Spec("download", sudo="password")) as (host,):
        yield host


@pytest.fixture
def play(board, tmp_path):
    (tmp_path / "origin").write_text(CONTENT)
    source = {"path": tmp_path / "origin", "sha256": hashlib.sha256(CONTENT.encode()).hexdigest()}

    def run(tasks, *arguments):
        variables = {"source": source, "scratch": tmp_path, "build_download_cache": "{{ scratch }}/cache"}
        plays = [{"hosts": "all", "gather_facts": False, "tasks": tasks}]
        result = lab.playbook(plays, [board], *arguments, variables=variables)
        assert result.returncode == 0, result.stdout

    return run


def download(expect_change, become=False, **options):
    return {
        "edgebuild.fleet.download": {"source": "{{ source }}", **options},
        "become": become,
        "register": "got",
        "failed_when": f"got is failed or got.changed != {expect_change} or got.sha256 != source.sha256",
    }


def test_file_is_copied_only_when_it_differs(board, play):
    dest = "~/new föl der/a*file"
    spoil = {"shell": "truncate --size=1 ~/new*/a*"}
    play([download(True, dest=dest), download(False, dest=dest), spoil, download(True, dest=dest)])
    play([download(True, dest=dest, mode="0750"), download(False, dest=dest, mode="0750")])
    assert board.run("cd new* && ls -A && stat -c %a a* && cat a*").stdout == f"a*file\n750\n{CONTENT}"


def test_root_gets_the_file_through_sudo(board, play):
    play([download(True, become=True, dest="/opt/kit/file")])
    assert board.run("stat -c %U /opt/kit/file && cat /opt/kit/file").stdout == f"root\n{CONTENT}"


def test_check_mode_writes_nothing_on_either_side(board, play, tmp_path):
    play([download(True, dest="~/predicted/file"), download(True)], "--check")
    assert board.run("test -e predicted", check=False).returncode != 0
    assert not (tmp_path / "cache").exists()


def test_without_dest_only_the_cache_is_filled(play, tmp_path):
    play([download(True), download(False), {"assert": {"that": "got.cached is file and scratch in got.cached"}}])
    assert CONTENT in [path.read_text() for path in tmp_path.glob("cache/*/*")]


def kill_after_the_transfer(board, folder, task):
    """The controller dies, with its whole process group, before it can give the copy its name."""
    sftp = folder / "sftp"
    sftp.write_text('#!/bin/sh\nsftp "$@"\nkill -9 0\n')
    sftp.chmod(0o755)
    plays = [{"hosts": "all", "gather_facts": False, "tasks": [task], "vars": {"ansible_sftp_executable": str(sftp)}}]
    (folder / "plays.yml").write_text(json.dumps(plays, default=str))
    argv = ["ansible-playbook", "-i", lab.write_inventory(folder / "hosts.yml", [board]), folder / "plays.yml"]
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
    assert subprocess.run(argv, env=lab.environment(), start_new_session=True, **streams).returncode != 0


def test_the_next_run_removes_what_a_killed_controller_left_on_the_host(board, play, tmp_path):
    source = {"path": tmp_path / "origin", "sha256": hashlib.sha256(CONTENT.encode()).hexdigest()}
    kill_after_the_transfer(board, tmp_path, {"edgebuild.fleet.download": {"source": source, "dest": "~/cut/one"}})
    assert board.run("test ! -e cut/one && ls -A cut").stdout
    play([download(True, dest="~/cut/two")])
    assert board.run("ls -A cut").stdout == "two\n"
