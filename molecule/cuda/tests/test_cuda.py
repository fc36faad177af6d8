"""The swap between two real toolkits. The host's default is 12.0, through /etc/alternatives; converge added 12.4."""

import hashlib
import shlex
import tarfile

import lab
import pytest
from lab import toolkits

LINK = "/usr/local/cuda"
DEFAULT = "/etc/alternatives/cuda"
SWAPPED = "/usr/local/cuda-12.4"
NO_ROOT = {"ansible_become_exe": "/bin/false"}


@pytest.fixture
def board(host):
    board = lab.molecule_host(host)
    yield board
    board.run("rm -f ~/hold")
    board.run(f"sh /var/lib/edgebuild-cuda/guard.sh restore; ln -sfn {DEFAULT} {LINK}", root=True)


def role(tasks_from="main", **variables):
    return {"include_role": {"name": "edgebuild.fleet.cuda", "tasks_from": tasks_from}, "vars": variables}


def swap(version="12.4", **variables):
    return role(cuda_state="swapped", cuda_version=version, **variables)


def job(script, state="built", name="job"):
    options = {"argv": ["sh", "-c", script], "state_dir": f"~/runs/{name}", "lease": "{{ cuda_lease }}"}
    return {"edgebuild.fleet.governed_command": {**options, "state": state}}


def check(command):
    return {"shell": command, "changed_when": False}


def points_at(target):
    return check(f'test "$(readlink {LINK})" = {shlex.quote(target)}')


def refused(task, message):
    return {
        "block": [task, {"fail": {"msg": "Not refused."}}],
        "rescue": [{"assert": {"that": f"{message!r} in ansible_failed_result.msg"}}],
    }


def play(board, *tasks, arguments=(), **variables):
    plays = [{"hosts": "all", "gather_facts": False, "tasks": list(tasks)}]
    # Molecule configures scp, which cannot copy to a path with a space; sftp is Ansible's own first choice.
    result = lab.playbook(plays, [board], *arguments, variables=variables, env={"ANSIBLE_SSH_TRANSFER_METHOD": "sftp"})
    assert result.returncode == 0, result.stdout
    return result.stdout


def source(path):
    return {"path": str(path), "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}


def link(board):
    return board.run(["readlink", LINK], check=False).stdout.strip()


def wait_until_restored(board):
    """Far less than the default grace time, so that it is the job's end which restores."""
    board.run("timeout 120 sh -c 'while [ -e /var/lib/edgebuild-cuda/swap ]; do sleep 0.1; done'")
    assert link(board) == DEFAULT


def guard_pid(board):
    return board.run("pgrep -f '^/bin/sh .*guard.sh watch'").stdout.split()[0]


HOLD = "echo $$ > ~/hold; while [ -e ~/hold ]; do sleep 0.1; done; "


def test_converge_compiled_with_the_new_toolkit_and_left_the_old_as_default(board):
    assert "release 12.4" in board.run("cat kernel.ptx").stdout
    assert link(board) == DEFAULT
    assert "release 12.0" in board.run(f"{LINK}/bin/nvcc --ptx /srv/kernel.cu -o /dev/stdout").stdout


def test_the_install_added_one_folder_and_nothing_else(board):
    assert board.run("ls -A /usr/local | grep cuda").stdout.split() == ["cuda", "cuda-12.0", "cuda-12.4"]
    assert board.run("dpkg -l; ls /etc/ld.so.conf.d /etc/apt/sources.list.d /var").stdout.count("cuda") == 0
    board.run(["ls", f"{SWAPPED}/include/cuda_runtime.h", f"{SWAPPED}/lib64/libcudart.so"])
    assert board.run("ls -A edgebuild/downloads").stdout == ""


def test_the_builds_user_can_write_nothing_that_root_runs(board):
    places = f"/var/lib/edgebuild-cuda /run/edgebuild-cuda /etc/init.d/edgebuild-cuda {SWAPPED}"
    assert board.run(f"find {places} -writable -o ! -user root").stdout == ""


def test_the_default_toolkit_and_an_idle_restore_need_no_root(board):
    facts = {"assert": {"that": ["cuda_lease == '/usr/local/cuda'", "cuda_toolkit_path == '/usr/local/cuda-12.0'"]}}
    play(board, swap(""), facts, swap(12.0), facts, role(cuda_state="restored"), **NO_ROOT)


def test_check_mode_predicts_an_install_and_touches_nothing(board):
    missing = swap("11.8", cuda_toolkit_source={"url": "http://127.0.0.1/toolkit.tar", "sha256": "0" * 64})
    predicted = {"assert": {"that": "cuda_toolkit_path == '/usr/local/cuda-11.8'"}}
    output = play(board, missing, predicted, swap(), arguments=["--check"], **NO_ROOT)
    assert "changed=1" in output
    assert link(board) == DEFAULT
    assert "11.8" not in board.run("ls -A /usr/local").stdout


def test_a_failed_job_is_followed_by_a_restore(board):
    failing = job(f"{LINK}/bin/nvcc --ptx /etc/passwd.cu", name="failing")
    block = {"block": [failing], "rescue": [{"debug": {"msg": "It failed."}}], "always": [role("restore")]}
    assert "It failed." in play(board, swap(), block, points_at(DEFAULT))


def test_the_swap_outlasts_the_controller_and_ends_with_the_job(board):
    compiling = job(HOLD + f"{LINK}/bin/nvcc --ptx /srv/kernel.cu -o ~/late.ptx", "started")
    play(board, swap(), compiling)
    board.run("until [ -e ~/hold ]; do sleep 0.1; done; rm ~/hold")
    wait_until_restored(board)
    assert "release 12.4" in board.run("cat late.ptx").stdout


def test_a_held_swap_is_left_to_its_job_and_ends_when_that_is_killed(board):
    holder = "setsid flock --shared --no-fork {{ cuda_lease }} sh -c 'echo $$ > ~/hold; exec sleep 600' >&- 2>&- &"
    original = ["ansible_facts.board.cuda == '12.0'", f"ansible_facts.board.cuda_link.target == '{DEFAULT}'"]
    play(board, swap(), check(holder + " until [ -s ~/hold ]; do sleep 0.1; done"))
    board.run(["kill", "-KILL", guard_pid(board)], root=True)
    play(
        board,
        role("restore"),
        refused(swap("12.0"), "Another build is using"),
        {"edgebuild.fleet.board_facts": {}},
        {"assert": {"that": original}},
        points_at(SWAPPED),
    )
    board.run("kill -KILL $(cat ~/hold)")
    wait_until_restored(board)


def test_a_swap_that_no_job_takes_runs_out_and_its_lease_with_it(board):
    play(board, swap(), points_at(SWAPPED), role("swap", cuda_grace_seconds=1))
    wait_until_restored(board)
    assert "lease" not in board.run("ls /run/edgebuild-cuda").stdout


def test_a_renewal_keeps_the_swap_for_the_next_job(board):
    play(board, swap(), job(HOLD, "started", name="first"), role("swap"))
    board.run("until [ -e ~/hold ]; do sleep 0.1; done; rm ~/hold")
    board.run("timeout 120 sh -c 'while [ -e /run/edgebuild-cuda/joined ]; do sleep 0.1; done'")
    assert link(board) == SWAPPED
    board.run("flock --shared /run/edgebuild-cuda/lease-* sh -c 'while [ -e /run/edgebuild-cuda/grace ]; do :; done'")
    wait_until_restored(board)


@pytest.mark.parametrize("setup", ["ln -s ./cuda-12.0 cuda", "true", "mkdir cuda && echo mine > cuda/file"])
def test_a_relative_link_an_absence_and_a_real_folder_come_back_as_they_were(board, setup):
    describe = "cd /usr/local; ls -A; find cuda -printf '%p %y %i %l %s\\n' 2>&1; true"
    board.run(f"cd /usr/local && rm cuda && {setup}", root=True)
    before = board.run(describe).stdout
    try:
        output = play(board, swap(), role("swap"), points_at(SWAPPED), role("restore"))
        assert "changed=0" in output
        assert board.run(describe).stdout == before
    finally:
        board.run(["rm", "-rf", LINK], root=True)


# What a power cut leaves between each two steps of taking and restoring the swap of a real folder.
@pytest.mark.parametrize("steps", ["true", "mv cuda $aside", "mv cuda $aside; ln -s cuda-12.4 cuda"])
def test_the_boot_script_finishes_whatever_was_cut_short(board, steps):
    record = f"format=1\noriginal=present\ntoolkit={SWAPPED}\nlease=/run/edgebuild-cuda/lease-0\n"
    script = f"""
        cd /usr/local; aside=.edgebuild-original-cuda
        rm cuda; mkdir cuda; echo mine > cuda/file; cat > /var/lib/edgebuild-cuda/swap
        {steps}
        rm -r /run/edgebuild-cuda; /etc/rc2.d/S??edgebuild-cuda start
        cat cuda/file; ls -A /var/lib/edgebuild-cuda; rm -r cuda
    """
    assert board.run(["sh", "-ec", script], root=True, input=record).stdout.split() == ["mine", "guard.sh"]


def test_a_folder_that_appears_during_the_swap_is_not_deleted(board):
    play(board, swap())
    script = f"rm {LINK}; mkdir {LINK}; sh /var/lib/edgebuild-cuda/guard.sh restore; stat -c %F {LINK}; rmdir {LINK}"
    assert board.run(script, root=True).stdout == "directory\n"


def test_bad_input_names_its_cause_and_installs_nothing(board, tmp_path):
    (tmp_path / "page.html").write_text("<html>Sign in</html>")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/nvcc").write_text("Cuda compilation tools, release 9.0, V9.0.252")
    with tarfile.open(tmp_path / "old.tgz", "w:gz") as archive:
        archive.add(tmp_path / "bin", "bin")
    play(
        board,
        refused(swap("7.0"), "CUDA 7.0 is not installed; this host has 12.0"),
        refused(swap("latest"), "is not a version"),
        refused(swap("7.0", cuda_toolkit_source=source(tmp_path / "page.html")), "must be a tar archive or a .deb"),
        refused(swap("7.0", cuda_toolkit_source=source(tmp_path / "old.tgz")), "holds CUDA 9.0, not 7.0"),
        build_download_cache=tmp_path / "cache",
    )
    assert board.run("ls -A /usr/local | grep cuda").stdout.split() == ["cuda", "cuda-12.0", "cuda-12.4"]


def test_a_host_without_a_toolkit_is_told_so_and_gets_one_from_a_tar_archive(board):
    board.run("mkdir /srv/away; mv /usr/local/cuda* /srv/away", root=True)
    try:
        play(
            board,
            refused(role(), "This host has no CUDA toolkit"),
            role(cuda_version="12.0", cuda_toolkit_source=source(toolkits.archive("12.0"))),
            build_dir="~/büild dir",
        )
        assert board.run("ls -A /usr/local | grep cuda").stdout.split() == ["cuda-12.0"]
        assert "release 12.0" in board.run("/usr/local/cuda-12.0/bin/nvcc --ptx /srv/kernel.cu -o /dev/stdout").stdout
    finally:
        board.run("rm -rf /usr/local/cuda*; mv /srv/away/* /usr/local; rmdir /srv/away", root=True)
