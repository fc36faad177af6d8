"""The jdk and packages roles, through paramiko, on Python 2.7, with a sudo that asks for a password."""

import hashlib
import subprocess

import lab
import pytest
from support.tasks import play

NO_ROOT = {"ansible_become_exe": "/bin/false"}


@pytest.fixture
def board(host):
    return lab.molecule_host(host)


def role(name, **variables):
    return {"include_role": {"name": f"edgebuild.fleet.{name}"}, "vars": variables}


def refused(task, message):
    return {
        "block": [task, {"fail": {"msg": "Not refused."}}],
        "rescue": [{"assert": {"that": f"{message!r} in ansible_failed_result.msg"}}],
    }


def publish(board, *packages):
    """Replace the content of a local repository. Each package is a name, a version and further control lines."""
    board.run("rm -rf /srv/repo && mkdir -p /srv/repo /srv/package/DEBIAN", root=True)
    for name, version, relations in packages:
        control = (
            f"Package: {name}\nVersion: {version}\nArchitecture: all\nMaintainer: t\nDescription: t\n{relations}\n"
        )
        board.run("cat > /srv/package/DEBIAN/control && dpkg-deb -b /srv/package /srv/repo", root=True, input=control)
    board.run("cd /srv/repo && dpkg-scanpackages . > Packages", root=True)
    board.run("echo 'deb [trusted=yes] file:/srv/repo ./' > /etc/apt/sources.list.d/local.list", root=True)


def test_jdk_home_compiles_and_runs_java(host):
    home = host.file("/home/builder/jdk_home").content_string
    program = "class A { public static void main(String[] a) { System.out.print(Runtime.version().feature()); } }"
    assert host.check_output("echo %s > A.java && %s/bin/javac A.java && %s/bin/java A", program, home, home) == "17"


def test_default_java_is_still_the_old_one(host):
    assert 'version "11.' in host.run("java -version").stderr


def test_held_lock_was_waited_out_and_the_dead_repository_passed_over(host):
    calls = host.file("/var/log/apt-get-calls").content_string.splitlines()
    assert calls[:3] == ["--quiet check"] * 3
    assert any(" update " in call for call in calls)
    assert host.package("openjdk-17-jdk-headless").is_installed


def test_check_mode_predicts_without_root(board, host):
    tasks = [role("packages", packages_names=["awk", "zip"]), role("jdk", jdk_bazel_version="0.26.1")]
    output = play(board, *tasks, {"debug": {"var": "jdk_home"}}, arguments=["--check"], **NO_ROOT)
    assert ["changed:" in of_role for of_role in output.split("TASK [include_role")[1:]] == [True, True]
    assert "/home/builder/edgebuild/tools/jdk/8-" in output
    assert not host.package("zip").is_installed
    assert not host.file("/home/builder/edgebuild").exists


def test_board_support_packages_are_never_upgraded_or_removed(board, host):
    publish(board, ("nvidia-l4t-core", "32.6.1", ""))
    board.run("dpkg --install /srv/repo/*.deb", root=True)
    publish(
        board,
        ("nvidia-l4t-core", "32.7.1", ""),
        ("needs-newer", "1", "Depends: nvidia-l4t-core (>= 32.7)"),
        ("conflicting", "1", "Conflicts: nvidia-l4t-core"),
        ("content", "1", "Depends: nvidia-l4t-core"),
    )
    play(
        board,
        refused(role("packages", packages_names=["needs-newer"]), "upgrade nvidia-l4t-core"),
        refused(role("packages", packages_names=["conflicting"]), "remove nvidia-l4t-core"),
        role("packages", packages_names=["content", "nvidia-l4t-core"]),
    )
    assert host.package("content").is_installed
    assert host.package("nvidia-l4t-core").version == "32.6.1"


def test_index_that_names_a_vanished_file_is_refreshed(board, host):
    publish(board, ("moving", "1", ""))
    board.run("apt-get update", root=True, check=False)
    publish(board, ("moving", "2.0", ""))
    play(board, role("packages", packages_names=["moving"]))
    assert host.package("moving").version == "2.0"


def test_archive_is_verified_before_it_is_installed_and_needs_no_root(board, host, tmp_path):
    board.run("$(cat jdk_home)/bin/jlink --add-modules jdk.compiler --output small-jdk")
    archive = tmp_path / "jdk.tar"
    archive.write_bytes(subprocess.check_output([*board.ssh_argv(), "tar -c small-jdk"]))
    output = play(
        board,
        refused(role("jdk", jdk_bazel_version="0.26.1"), "is JDK 17, not 8"),
        role("jdk", jdk_version="17"),
        role("jdk", jdk_version="17"),
        {"command": {"argv": ["{{ jdk_home }}/bin/javac", "-version"]}, "changed_when": False},
        jdk_source={"path": archive, "sha256": hashlib.sha256(archive.read_bytes()).hexdigest()},
        jdk_dir="~/my jdks",
        build_download_cache=tmp_path,
        **NO_ROOT,
    )
    assert "changed:" not in output.rpartition("Validating arguments")[2]
    homes = host.check_output("cd 'my jdks' && ls -d */").split()
    assert [home.partition("-")[0] for home in homes] == ["17"]
