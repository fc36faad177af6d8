"""Which Bazel and which JDK each kind of board gets."""

import re
import subprocess
from pathlib import Path

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.engines.bazel.bazel_install import reported_version
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.module_utils.fixups import plan_edits
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.downloads.sources import parse_source
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.pins import pins
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.tools.bazel_choice import choose_bazel
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.tools.jdk_choice import choose_jdk


def board(architecture, system, memory_mb, cores, gcc, glibc):
    name, version = system.split()
    return {
        "architecture": architecture,
        "distribution": {"id": name, "version": version},
        "package_manager": "apt",
        "memory_mb": memory_mb,
        "cores": cores,
        "gcc": gcc,
        "compilers": [{"path": "/usr/bin/gcc", "version": gcc}],
        "glibc": glibc,
    }


TK1 = board("armv7l", "ubuntu 14.04", 1892, 4, "4.8.4", "2.19")
TX1 = board("aarch64", "ubuntu 16.04", 3994, 4, "5.4.0", "2.23")
NANO = board("aarch64", "ubuntu 18.04", 3956, 4, "7.5.0", "2.27")
XAVIER = board("aarch64", "ubuntu 20.04", 15800, 8, "9.4.0", "2.31")
ORIN = board("aarch64", "ubuntu 22.04", 62800, 12, "11.4.0", "2.35")
PC = board("x86_64", "debian 12", 16000, 4, "12.2.0", "2.36")
ZIP = {"path": "/srv/bazel-dist.zip", "sha256": "a" * 64}


def fixups(choice):
    return {fixup["name"]: fixup for fixup in choice["bootstrap"]["fixups"]}


@pytest.mark.parametrize(
    ("host", "version", "method", "name", "jdk"),
    [
        (PC, "0.24.1", "binary", "bazel-0.24.1-linux-x86_64", None),
        (ORIN, "6.5.0", "binary", "bazel-6.5.0-linux-arm64", None),
        (NANO, "0.26.1", "bootstrap", "bazel-0.26.1-dist.zip", 8),
        (TK1, "0.4.4", "bootstrap", "bazel-0.4.4-dist.zip", 8),
        (XAVIER, "5.3.0", "bootstrap", "bazel-5.3.0-dist.zip", 11),
    ],
)
def test_binary_where_one_is_pinned_and_else_a_bootstrap(host, version, method, name, jdk):
    choice = choose_bazel(host, version)
    assert (choice["method"], choice["source"]["name"], choice["jdk"]) == (method, name, jdk)


def test_own_source_is_told_apart_by_its_name():
    assert choose_bazel(NANO, "0.10.0", source=ZIP)["method"] == "bootstrap"
    assert choose_bazel(TK1, "3.1.0", source={**ZIP, "path": "/srv/bazel"})["method"] == "binary"


def test_existing_bazel_needs_nothing():
    choice = choose_bazel(TK1, "9.9.9", executable="/opt/bazel")
    assert (choice["method"], choice["source"], choice["packages"]) == ("existing", None, [])


def test_heap_is_capped_in_the_script_before_0_16_and_by_variable_after():
    old, new = (choose_bazel(NANO, version, source=ZIP, heap="1.5 GB") for version in ("0.15.2", "0.16.0"))
    assert "-J-Xmx1536m" in fixups(old)["javac's heap"]["replace"]
    assert "BAZEL_JAVAC_OPTS" not in old["bootstrap"]["environment"]
    assert new["bootstrap"]["environment"]["BAZEL_JAVAC_OPTS"] == "-J-Xmx1536m"
    assert "javac's heap" not in fixups(new)


@pytest.mark.parametrize(("host", "version"), [(TK1, "0.4.4"), (NANO, "0.26.1"), (XAVIER, "3.1.0")])
def test_both_stages_fit_the_board_and_its_cores(host, version):
    choice = choose_bazel(host, version)
    assert choice["heap_mb"] < choice["memory_mb"] <= host["memory_mb"]
    assert 1 <= int(choice["bootstrap"]["flags"][0].removeprefix("--jobs=")) <= host["cores"]
    assert re.search(r"-Xmx\d+m", fixups(choice)["second stage's heap"]["replace"])


def test_a_xavier_bootstraps_bazel_5_with_its_own_jdk():
    assert "--tool_java_runtime_version=local_jdk" in choose_bazel(XAVIER, "5.3.0")["bootstrap"]["flags"]


def test_memory_limit_shrinks_the_bootstrap():
    choice = choose_bazel(XAVIER, "3.1.0", memory_limit="2G")
    assert choice["memory_mb"] <= 2048
    assert "--jobs=1" in choice["bootstrap"]["flags"]


def test_32_bit_heap_stays_addressable_on_a_large_board():
    assert choose_bazel({**TK1, "memory_mb": 8000}, "0.4.4")["heap_mb"] < 2048


@pytest.mark.parametrize(
    ("host", "version", "files"),
    [(TX1, "0.4.5", "CPU.java"), (TX1, "0.5.4", ""), (TK1, "0.4.4", ""), (XAVIER, "0.26.1", "log_linux.c*")],
)
def test_source_edits_only_where_they_apply(host, version, files):
    edited = {
        name.rpartition("/")[2] for fixup in fixups(choose_bazel(host, version)).values() for name in fixup["files"]
    }
    assert edited - {"compile.sh"} == set(files.split())


def test_older_compiler_is_used_where_the_default_is_too_new():
    older = [{"path": f"/usr/bin/gcc-{major}", "version": f"{major}.5.0"} for major in (9, 10)]
    choice = choose_bazel({**ORIN, "compilers": older + ORIN["compilers"]}, "3.1.0")
    assert choice["bootstrap"]["environment"]["CC"] == "/usr/bin/gcc-10"


@pytest.mark.parametrize(
    ("host", "arguments", "complaint"),
    [
        (PC, {"version": ""}, "bazel_version is not set"),
        (PC, {"version": 0.1}, "in quotes"),
        (PC, {"version": "6.5"}, "all three numbers"),
        (PC, {"version": "6.5.0", "method": "apt"}, "bazel_method"),
        (PC, {"version": "6.4.0"}, "bazel_method to bazelisk"),
        (NANO, {"version": "0.26.1", "method": "bazelisk"}, "never released as a binary for aarch64"),
        (TK1, {"version": "6.5.0", "method": "binary"}, "never released as a binary for armv7l"),
        (TK1, {"version": "0.26.1"}, "32-bit userland"),
        (TK1, {"version": "0.4.4", "heap": "4G"}, "32-bit JVM"),
        (TK1, {"version": "0.4.4", "heap": "2"}, "Write it like 2G"),
        (TK1, {"version": "0.4.4", "heap": "lots"}, "bazel_bootstrap_heap"),
        (ORIN, {"version": "3.1.0"}, "Install g++-10"),
        (PC, {"version": "6.5.0", "source": {"url": "https://h/bazel"}}, "bazel_source has no sha256"),
    ],
)
def test_what_cannot_work_is_explained(host, arguments, complaint):
    with pytest.raises(FleetError) as raised:
        choose_bazel(host, **arguments)
    assert complaint in raised.value.as_result()["msg"]


@pytest.mark.parametrize(
    ("host", "bazel", "home"),
    [
        (TX1, "0.4.5", "/usr/lib/jvm/java-8-openjdk-arm64"),
        (TX1, "4.2.1", "/usr/lib/jvm/java-8-openjdk-arm64"),
        (NANO, "4.2.1", "/usr/lib/jvm/java-11-openjdk-arm64"),
        (ORIN, "7.4.1", "/usr/lib/jvm/java-21-openjdk-arm64"),
        (
            {**TX1, "architecture": "armv7l", "kernel_architecture": "aarch64"},
            "0.4.4",
            "/usr/lib/jvm/java-8-openjdk-armhf",
        ),
    ],
)
def test_jdk_comes_from_the_distribution_that_has_it(host, bazel, home):
    assert choose_jdk(host, bazel_version=bazel)["home"] == home


@pytest.mark.parametrize(
    ("host", "version", "name", "packages"),
    [
        (TK1, 1.8, "OpenJDK8U-jdk_arm_", ["libatomic1"]),
        (PC, "11", "OpenJDK11U-jdk_x64_", []),
        ({**ORIN, "package_manager": None}, 21, "OpenJDK21U-jdk_aarch64_", []),
    ],
)
def test_jdk_comes_from_an_archive_elsewhere(host, version, name, packages):
    choice = choose_jdk(host, version)
    assert parse_source(choice["source"]).name.startswith(name)
    assert choice["packages"] == packages


@pytest.mark.parametrize(
    ("version", "complaint"), [(21, "jdk_source"), ("8u202", "major version"), ("", "jdk_version")]
)
def test_jdk_that_cannot_be_had_is_explained(version, complaint):
    with pytest.raises(FleetError) as raised:
        choose_jdk(TK1, version)
    assert complaint in raised.value.as_result()["msg"]


def test_no_checksum_is_pinned_twice_or_malformed():
    bazel = pins("bazel")
    tables = [bazel["dist"], *bazel["binary"].values(), *(jdk["sha256"] for jdk in pins("jdk")["archives"].values())]
    checksums = [checksum for table in tables for checksum in table.values()]
    assert len(set(checksums)) == len(checksums)
    assert all(re.fullmatch("[0-9a-f]{64}", checksum) for checksum in checksums)


@pytest.mark.parametrize(
    ("label", "version"), [("0.24.1- (@non-git)", "0.24.1"), ("6.5.0", "6.5.0"), ("7.0.0rc2", "7.0.0rc2"), ("", None)]
)
def test_version_is_read_from_the_build_label(label, version):
    assert reported_version(f"Bazelisk version: v1.28.1\nBuild label: {label}\nBuild time: 1.2\n") == version


@pytest.mark.parametrize("grpc", ["support/log_linux.c", "lib/gpr/log_linux.cc"])
def test_edits_give_the_old_scripts_their_caps_and_make_grpc_compile(tmp_path, grpc):
    """No dist.zip this old can be had, so these are only the lines that the edits look for."""
    script, logging = tmp_path / "scripts/bootstrap/compile.sh", tmp_path / "third_party/grpc/src/core" / grpc
    cpus = tmp_path / "src/main/java/com/google/devtools/build/lib/util/CPU.java"
    texts = {
        script: 'echo javac -encoding UTF-8 "@${paramfile}"\necho java \\\n      -jar ${ARCHIVE_DIR}/libblaze.jar\n',
        logging: "#define _GNU_SOURCE\n#include <unistd.h>\nstatic long gettid(void) { return 7; }\n"
        "int main(void) { return gettid() - 7; }\n",
        cpus: 'ARM("arm", ImmutableSet.of("arm", "armv7l")),',
    }
    for path, text in texts.items():
        path.parent.mkdir(parents=True)
        path.write_text(text)
    edits = [
        {"regex": False, "content": None, **edit} for edit in fixups(choose_bazel(XAVIER, "0.4.5", heap="2G")).values()
    ]
    for path, text in plan_edits(str(tmp_path), edits).items():
        Path(path).write_text(text)

    calls = subprocess.check_output(["bash", script], text=True)
    assert calls == "javac -encoding UTF-8 -J-Xmx2048m @\njava -Xmx2048m -jar /libblaze.jar\n"
    assert '"aarch64"' in cpus.read_text()
    subprocess.run(["gcc", "-o", tmp_path / "a", logging], check=True)
    assert subprocess.run([tmp_path / "a"]).returncode == 0
