"""Real Bazel releases and the real Bazelisk. The bootstrap is in tests/integration/test_bazel_bootstrap.py."""

import functools
import http.server
import threading

import lab
import pytest
from lab import bazels
from support.leaks import ProcessWatch
from support.tasks import play

TOOLS = "/home/builder/edgebuild/tools/bazel"
UNPINNED = "0.28.1"


@pytest.fixture
def board(host):
    return lab.molecule_host(host)


def bazel(version, **variables):
    return {"include_role": {"name": "edgebuild.fleet.bazel"}, "vars": {"bazel_version": version, **variables}}


def refused(task, message):
    return {
        "block": [task, {"fail": {"msg": "Not refused."}}],
        "rescue": [{"assert": {"that": f"{message!r} in ansible_failed_result.msg"}}],
    }


def label(host, path):
    return host.check_output("%s --batch --output_user_root=/tmp/bazel version | grep 'Build label'", path).split()[2]


@pytest.fixture
def mirror(tmp_path):
    (tmp_path / f"bazel-{UNPINNED}-linux-x86_64").symlink_to(bazels.official(UNPINNED))
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://me:secret@127.0.0.1:{server.server_port}"
        server.shutdown()


def test_verifying_left_no_server_and_no_files(host):
    assert host.run("pgrep -f '[A]-server.jar'").stdout == ""
    assert not host.file("/home/builder/.cache").exists
    assert host.check_output("find edgebuild/tmp edgebuild/downloads -mindepth 1") == ""


@pytest.mark.parametrize("version", ["0.24.1", "0.26.1", "2.1.0"])
def test_each_version_runs_alone_in_its_folder(host, version):
    assert host.file(f"{TOOLS}/{version}/bin").listdir() == ["bazel"]
    assert label(host, f"{TOOLS}/{version}/bin/bazel") == version


def test_bazelisk_fetches_an_unpinned_version_from_the_mirror_once(board, host, mirror):
    with ProcessWatch("secret", only="edgebuild-trial-") as watch:
        output = play(board, bazel(UNPINNED, bazel_method="bazelisk"), arguments=["-vvv"], build_mirror=mirror)
    assert watch.seen
    assert watch.leaks == []
    assert "secret" not in output.partition("PLAY [")[2]
    assert "secret" not in host.file(f"{TOOLS}/{UNPINNED}/bin/bazel").content_string
    assert label(host, f"{TOOLS}/{UNPINNED}/bin/bazel") == UNPINNED


def test_wrong_bazel_is_refused_and_the_good_one_stays(board, host):
    before = host.file(f"{TOOLS}/0.26.1/bin/bazel").sha256sum
    play(
        board,
        refused(bazel("0.26.1", bazel_executable=f"{TOOLS}/0.24.1/bin/bazel"), "is Bazel 0.24.1, not 0.26.1"),
        refused(bazel("0.26.1", bazel_executable="/bin/true"), "does not run as Bazel"),
        refused(bazel("0.26.1", bazel_executable="/opt/absent"), "is not a program"),
        refused(bazel(0.26), "Put the version in quotes"),
    )
    assert host.file(f"{TOOLS}/0.26.1/bin/bazel").sha256sum == before


def test_own_bazel_is_used_from_a_path_with_spaces(board, host):
    board.run(["cp", f"{TOOLS}/0.24.1/bin/bazel", "my $bazel's copy"])
    output = play(board, *[bazel("0.24.1")] * 2, bazel_executable="~/my $bazel's copy", build_dir="~/a disk")
    assert "changed=1" in output
    assert label(host, "/home/builder/a disk/tools/bazel/0.24.1/bin/bazel") == "0.24.1"


def test_damaged_binary_is_replaced(board, host):
    path = f"{TOOLS}/0.24.1/bin/bazel"
    before = host.file(path).sha256sum
    board.run(["truncate", "--size=1M", path])
    play(board, bazel("0.24.1"))
    assert host.file(path).sha256sum == before


def test_check_mode_predicts_the_facts_and_writes_nothing(board, host, tmp_path):
    play(
        board,
        bazel("6.5.0"),
        {"assert": {"that": "bazel_path == '/home/builder/fresh/tools/bazel/6.5.0/bin/bazel'"}},
        bazel("7.4.1", bazel_method="bootstrap"),
        {"assert": {"that": "bazel_environment.JAVA_HOME is match('/home/builder/fresh/tools/jdk/21-')"}},
        arguments=["--check"],
        build_dir="~/fresh",
        build_download_cache=tmp_path / "cache",
    )
    assert not host.file("/home/builder/fresh").exists
    assert not (tmp_path / "cache").exists()


def test_root_installs_for_the_user_who_builds(board, host):
    play(board, bazel("0.24.1"), ansible_user="root", build_user="builder", build_dir="~/by-root")
    assert host.file("/home/builder/by-root/tools/bazel/0.24.1/bin/bazel").exists
    assert host.check_output("find by-root ! -user builder") == ""
