"""What the governor reads and writes: flags, Bazel's output, /proc and the journal."""

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.engines.bazel import dialect, units
from ansible_collections.edgebuild.fleet.plugins.module_utils.engines.bazel.bazel_output import BazelOutput, label_in
from ansible_collections.edgebuild.fleet.plugins.module_utils.engines.bazel.pacing import Limits
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.module_utils.governor import journal, procfs


@pytest.mark.parametrize(
    ("label", "flags"),
    [
        ("0.4.4- (@non-git)", "--local_resources=1800,3,1.0"),
        ("2.2.0", "--local_resources=1800,3,1.0"),
        ("3.0.0", "--local_ram_resources=1800 --local_cpu_resources=3"),
        ("7.0.2", "--local_ram_resources=1800 --local_cpu_resources=3"),
        ("7.1.0", "--local_resources=memory=1800 --local_resources=cpu=3"),
        ("", "--local_resources=memory=1800 --local_resources=cpu=3"),
    ],
)
def test_flags_are_in_each_versions_spelling(label, flags):
    version = dialect.bazel_version(["Starting local Bazel server", f"Build label: {label}"])
    assert " ".join(dialect.resource_flags(version, Limits(3, 1800, 500))) == f"{flags} --jobs=3"


def test_a_users_own_limits_are_taken_over():
    flags = ["-c", "opt", "--jobs", "3", "--local_resources", "2048,.5,1.0", "--local_ram_resources=9", "--copt=-j"]
    user = dialect.read_user_flags(flags, ["--host_jvm_args=-Xmx2g"])
    assert (user.flags, user.most_jobs, user.heap_mb) == (["-c", "opt", "--copt=-j"], 3, 2048)


def read(text):
    output = BazelOutput()
    for line in text.splitlines():
        output.feed(line)
    output.finish_message()
    return output


@pytest.mark.parametrize(
    "message",
    [
        "C++ compilation of rule '//a:b' failed: Process terminated by signal 9 [sandboxed].",
        "Couldn't build file a/b.o: C++ compilation of rule '//a:b' failed (Killed) gcc failed: error executing",
        "Compiling a/b.cc failed: (Killed): gcc failed: error executing command (from target //a:b) ",
    ],
)
def test_an_eviction_is_no_real_error(message):
    output = read(f"ERROR: /w/a/BUILD:1:1: {message}\nERROR: /w/BUILD:9:1 1 input file(s) do not exist")
    assert (len(output.killed), output.real_error, label_in(output.killed[0])) == (1, None, "//a:b")


def test_bazel_0_4_says_only_after_the_command_how_an_action_ended():
    def failure(ending):
        return (
            "ERROR: /w/BUILD:1:1: C++ compilation of rule '//:a' failed: gcc failed: error executing command \n"
            f"  (cd /out && \\\n  exec env - \\\n  gcc -c a.cc): com.google.devtools.build.lib.shell.{ending}.\n"
        )

    evicted = failure("AbnormalTerminationException: Process terminated by signal 9") + "____[5 / 9] Compiling b.cc\n"
    output = read(evicted)
    assert (len(output.killed), output.real_error, output.done) == (1, None, 5)
    assert read(evicted + failure("BadExitStatusException: Process exited with status 1")).real_error


@pytest.mark.parametrize(
    "text",
    [
        "ERROR: /w/BUILD:1:1: b.cc failed: (Exit 1)\ngcc: fatal error: Killed signal terminated program cc1plus",
        "INFO: From Compiling b.cu.cc:\nKilled\nERROR: /w/BUILD:1:1: output 'b.o' was not created",
    ],
)
def test_a_compiler_that_the_kernel_killed_is_no_real_error(text):
    output = read(text)
    assert (len(output.starved), output.real_error) == (1, None)


def test_a_real_error_after_an_eviction_is_diagnosed_without_it():
    output = read(
        "ERROR: /w/BUILD:1:1: Compiling a.cc failed: (Killed): gcc failed\n"
        "gcc: fatal error: Killed signal terminated program cc1plus\n"
        "ERROR: /w/BUILD:2:1: Compiling b.cc failed: (Exit 1): gcc failed\n"
        "b.cc:3:9: error: 'x' was not declared in this scope"
    )
    assert output.diagnosis()["kind"] == "source_compile_error"


@pytest.mark.parametrize(
    ("summary", "ran"),
    [
        ("0 processes.", False),
        ("1 process: 1 internal.", False),
        ("1 process: 12 action cache hit, 1 internal.", False),
        ("1,204 processes: 4 internal, 1200 linux-sandbox.", True),
        ("3 processes: 3 remote cache hit.", True),
    ],
)
def test_progress_and_whether_anything_ran(summary, ran):
    output = read(f"[1,652 / 2,403] Compiling a.cc\nINFO: {summary}")
    assert (output.done, output.total, output.ran_actions) == (1652, 2403, ran)


def test_a_unit_has_the_same_name_in_every_sandbox():
    unit = "bazel-out/k8-opt/bin/external/grpc/a/b/_objs/core/x.pic.o"
    command = f"wrapper\0-l\0/out/sandbox/7/bazel-out/_tmp/stdout-3\0gcc\0-o\0{unit}\0-I\0bazel-out/k8-opt/bin"
    assert (units.unit_of(command), units.target_of(unit)) == (unit, "@grpc//a/b:core")
    assert units.target_of("bazel-out/k8-opt/bin/_objs/top/x.o") == "//:top"


def test_an_old_kernels_memory_and_zram():
    meminfo = "MemTotal: 2048000 kB\nMemFree: 102400 kB\nActive(file): 512000 kB\nInactive(file): 512000 kB\n"
    swaps = "Filename Type Size Used Priority\n/dev/zram0 partition 512000 0 5\n/swapfile file 2048000 1024000 -2\n"
    assert procfs.parse_host_memory(meminfo, swaps) == (2000, 900, 1000, True)


def test_a_process_may_have_any_name():
    process = procfs.parse_stat("7 (a) S (b) T 3 7 7 0 -1 64 0 0 0 0 100 50 25 25 20 0 1 0 9 9 256 0")
    assert (process.name, process.state, process.parent, process.has_executed) == ("a) S (b", "T", 3, False)


def test_a_journal_of_format_1_opens_after_a_power_cut():
    run = journal.summarise('{"event":"start","format":1,"run_id":"a"}\n{"event":"pass","jobs":2}\n{"event":"en\0\0')
    assert (run["run_id"], run["passes"], run["end"]) == ("a", [{"jobs": 2}], None)
    with pytest.raises(FleetError, match="newer"):
        journal.summarise('{"event":"start","format":2}')
