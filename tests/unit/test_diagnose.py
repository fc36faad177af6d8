"""The logs are written from the tools' fixed messages, except where a test provokes a real tool."""

import itertools
import resource
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.edgebuild.fleet.plugins.filter.diagnose import diagnose
from ansible_collections.edgebuild.fleet.plugins.module_utils.diagnosis import engine
from ansible_collections.edgebuild.fleet.plugins.module_utils.diagnosis.kinds import KINDS

COMPILE = "ERROR: /w/a/BUILD:3:11: Compiling a/big.cc failed: (Exit 1): gcc failed: error (from target //a:big)\n"
LINK = "ERROR: /w/a/BUILD:9:1: Linking of rule '//a:lib.so' failed (Exit 1)\n"
KILLED = "g++: fatal error: Killed signal terminated program cc1plus\n"
HEAP = "java.lang.OutOfMemoryError: Java heap space\n"
SYNTAX = "a/big.cc:4:1: error: expected ';' before '}' token\n"
MIRROR = "WARNING: Download from https://mirror.test/a.tgz failed: class java.net.UnknownHostException mirror.test\n"
FETCH = "ERROR: no such package '@a//': java.io.IOException: Error downloading [https://a.test/a.tgz] to /o/a.tgz: "

LOGS = {
    "compiler_oom": [
        COMPILE + KILLED,
        "{standard input}:9: Error: unknown pseudo-op: `.'\ngcc: internal compiler error: Killed (program cc1plus)",
        "clang: error: unable to execute command: Killed\nclang: error: clang frontend command failed due to signal",
        "      a.c:1:1: warning: unused\n      " + KILLED,
        COMPILE + "bash: fork: Cannot allocate memory",
        "Killed\nmake[1]: *** [Makefile:9: big.cu.o] Error 137",
        "LLVM ERROR: out of memory\nAllocation failed",
        "nvcc error   : 'cicc' died due to signal 9 (Kill signal)",
        "ptxas fatal   : Memory allocation failure",
        "cc1plus: out of memory allocating 65536 bytes after a total of 90112 bytes",
        "virtual memory exhausted: Cannot allocate memory",
        "ERROR: /w/BUILD:1:8: Executing genrule //:big failed: (Killed): bash failed: error executing command",
        "ERROR: /w/BUILD:1:8: Executing genrule //:big failed (Exit 137)",
        "Killed\nERROR: /w/a/BUILD:2:1: output 'a/_objs/k.cu.o' was not created",
        "\x1b[31m\x1b[1mERROR: \x1b[0m/w/BUILD:1:1: Compiling a.cc failed: (Killed): clang failed\r\n",
    ],
    "linker_oom": [
        "collect2: fatal error: ld terminated with signal 9 [Killed]",
        "/usr/bin/ld: final link failed: memory exhausted",
        "/usr/bin/ld.gold: fatal error: lib.so: mmap: failed to allocate 9 bytes for output: Cannot allocate memory",
        "clang: error: unable to execute command: Killed\nclang: error: linker command failed due to signal",
        LINK + "Killed",
    ],
    "address_space_32bit": [
        "arm-linux-gnueabihf-g++ -c a.cc\nvirtual memory exhausted: Cannot allocate memory",
        "The specified size exceeds the maximum representable size.",
    ],
    "jvm_heap": [
        HEAP,
        "FATAL: bazel ran out of memory and crashed. Printing stack trace:",
        "Server terminated abruptly (error code: 14)\njava.lang.OutOfMemoryError: GC overhead limit exceeded",
    ],
    "bootstrap_heap": ["The system is out of resources.\n" + HEAP, HEAP + "\tat com.sun.tools.javac.main.Main.compile"],
    "bazel_server_died": [
        "Error: unexpected EOF from Bazel server.",
        "Server finished RPC without an explicit exit code",
        "Server terminated abruptly (error code: 14, error message: 'Socket closed', log file: '/o/jvm.out')",
    ],
    "disk_full": [
        COMPILE + "a.cc:9:1: fatal error: error writing to /tmp/cc1.s: No space left on device",
        "ERROR: Could not install packages due to an OSError: [Errno 28] No space left on device",
        FETCH + "write (Disk quota exceeded)",
    ],
    "bazel_version_mismatch": [
        "Please upgrade your bazel installation to version 3.7.2 or higher to build TensorFlow!",
        "Current Bazel version is 0.10.0, expected at least 0.5.4",
        "ERROR: The project you're trying to build requires Bazel 6.1.0 (specified in /w/.bazelversion)",
        "ERROR: /w/WORKSPACE:1:1: name 'git_repository' is not defined",
    ],
    "bazel_flag_unknown": [
        "ERROR: --local_ram_resources=9 :: Unrecognized option: --local_ram_resources=9",
        "[FATAL 10:00:00.000 src/main/cpp/blaze.cc:1] Unknown startup option: '--nope'.",
    ],
    "jdk_mismatch": [
        "ERROR: JDK version (1.7) is lower than 1.8, please set $JAVA_HOME.",
        "java.lang.UnsupportedClassVersionError: Main has been compiled by a more recent version",
        "error: invalid source release: 21",
        "Unrecognized option: --add-opens=java.base/java.lang=ALL-UNNAMED",
    ],
    "download_failed": [
        MIRROR + FETCH + "GET returned 404 Not Found",
        "fatal: unable to access 'https://a.test/a.git/': gnutls_handshake() failed",
        "WARNING: Retrying (Retry()) after connection broken by 'X'\nERROR: No matching distribution found for a",
    ],
    "checksum_mismatch": [
        FETCH + "Checksum was 1a but wanted 2b",
        "ERROR: THESE PACKAGES DO NOT MATCH THE HASHES FROM THE REQUIREMENTS FILE.",
    ],
    "cuda_not_found": [
        "Could not find any libcudart.so.11* in any subdirectory:",
        "Invalid path to CUDA 8.0 toolkit. /usr/local/cuda/lib64/libcudart.so.8.0 cannot be found",
        "a.cc:1:10: fatal error: cuda_runtime.h: No such file or directory",
    ],
    "cudnn_not_found": [
        "Could not find any cudnn.h matching version '' in any subdirectory:",
        "Cuda Configuration Error: Cannot find cudnn.h under /usr/lib",
        "a.cc:1:10: fatal error: 'cudnn.h' file not found",
    ],
    "gcc_too_new_for_cuda": ["host_config.h:1:2: error: #error -- unsupported GNU version! gcc 4.9 and up"],
    "nvcc_internal_error": [
        'a.h(7): internal error: assertion failed at: "decl_inits.c", line 1',
        "nvcc error   : 'cudafe++' died due to signal 11 (Invalid memory reference)",
    ],
    "unsupported_gpu_arch": [
        "nvcc fatal   : Unsupported gpu architecture 'compute_87'",
        "ptxas fatal   : Value 'sm_30' is not defined for option 'gpu-name'",
    ],
    "python_module_missing": [
        "ModuleNotFoundError: No module named 'packaging'",
        "error: invalid command 'bdist_wheel'",
    ],
    "python_headers_missing": ["a.c:1:10: fatal error: 'Python.h' file not found"],
    "numpy_too_new": [
        "a.cc:6:3: error: no matching function for call to 'f'\na.cc:2:1: note: no known conversion to "
        "'PyUFuncGenericFunction'",
        "AttributeError: module 'numpy' has no attribute 'object'.",
    ],
    "x86_flag_on_arm": [
        "gcc: error: unrecognized command-line option ‘-msse4.2’",
        "clang: error: unsupported option '-mavx2' for target 'aarch64-unknown-linux-gnu'",
    ],
    "toolchain_cpu_unknown": [
        "ERROR: /w/BUILD:1:1: cc_toolchain_suite '//:t' does not contain a toolchain for cpu 'arm'"
    ],
    "toolchain_too_old": [
        COMPILE + "Assembler messages:\nError: unknown architectural extension `i8mm'",
        "cc1: error: invalid feature modifier in '-march=armv8.2-a+bf16'",
    ],
    "cmake_too_old": ["  CMake 3.26 or higher is required.  You are running version 3.16.3"],
    "wrong_architecture_binary": [
        "OSError: [Errno 8] Exec format error: './protoc'",
        "/usr/bin/ld: liba.so: error adding symbols: file in wrong format",
    ],
    "static_tls_exhausted": [
        COMPILE
        + "ImportError: /usr/lib/gcc/aarch64-linux-gnu/9/libgomp.so: cannot allocate memory in static TLS block",
        "ImportError: dlopen: cannot load any more object with static TLS",
    ],
    "system_library_missing": [
        "./client: error while loading shared libraries: libsox.so.3: cannot open shared object file: No such file",
        "api.h:2:10: fatal error: hdf5.h: No such file or directory",
        "hello.c:1:10: fatal error: stdio.h: No such file or directory",
    ],
    "glibc_gettid_conflict": ["log_linux.c:4:13: error: static declaration of 'gettid' follows non-static declaration"],
    "undefined_symbol_link": [
        'fatal: [nano]: FAILED! => {"stderr": "a.o:\\nundefined symbol: f"}',
        LINK + "a.o:a.cc:function main: error: undefined reference to 'Model::Model()'",
    ],
    "swap_unsupported": [
        "swapon: /s: swapon failed: Invalid argument",
        "swapon: /s: skipping - it appears to have holes.",
    ],
    "wheel_platform_mismatch": ["ERROR: a-1-cp36-cp36m-linux_aarch64.whl is not a supported wheel on this platform."],
    "glibc_too_new": ["./a: /lib/libstdc++.so.6: version `GLIBCXX_3.4.29' not found (required by ./a)"],
    "illegal_instruction": ["Illegal instruction (core dumped)"],
    "cuda_runtime_mismatch": [
        "ImportError: libcudnn.so.7: cannot open shared object file: No such file or directory",
        "2021-01-01 10:00:00.1: W a.cc:1] Could not load dynamic library 'libcudart.so.10.0'\n"
        "Skipping registering GPU devices...",
    ],
    "apt_lock": ["E: Could not get lock /var/lib/dpkg/lock-frontend. It is held by process 7 (unattended-upgr)"],
    "clock_skew": [
        FETCH + "PKIX path validation failed\nCaused by: java.security.cert.CertificateNotYetValidException",
        "curl: (60) SSL certificate problem: certificate is not yet valid",
    ],
    "config_guess_outdated": ["Invalid configuration `aarch64-linux': machine `aarch64' not recognized"],
    "source_compile_error": [
        MIRROR + COMPILE + SYNTAX,
        'k.cu(3): error: identifier "y" is undefined',
        'a.cc:1:2: error: #error "virtual memory exhausted"',
        SYNTAX + '    4 | puts("internal compiler error: Killed")\n      |     ^',
        'a.cc:2:1: warning: unused\nf("virtual memory exhausted");\n^~~\n' + SYNTAX,
        COMPILE + "  (cd /o && \\\n  exec env - \\\n  bash -c 'echo No space left on device')\n" + SYNTAX,
        COMPILE + SYNTAX + COMPILE + KILLED,
    ],
    "unknown": [
        "",
        "Killed",
        MIRROR + "INFO: Build completed successfully, 2 total actions",
        "a.cc:1:1: warning: 'out of memory allocating' is deprecated",
        "ERROR: /w/BUILD:1:8: Executing genrule //:oom_killed failed: (Exit 1)",
        COMPILE + "g++: internal compiler error: Segmentation fault signal terminated program cc1plus",
        "Server terminated abruptly\n# A fatal error has been detected by the Java Runtime Environment:",
        "2021-01-01 10:00:00.1: W a.cc:1] Could not load dynamic library 'libcudart.so.10.0'; dlerror: "
        "libcudart.so.10.0: cannot open shared object file",
        "gcc: error: unrecognized command-line option '-fnope'",
        "ERROR: ld.so: object 'a.so' from LD_PRELOAD cannot be preloaded (cannot open shared object file): ignored.",
        "make: *** [Makefile:3: check] Error 137",
    ],
}
MEMORY = {"compiler_oom", "linker_oom", "address_space_32bit", "jvm_heap", "bootstrap_heap", "bazel_server_died"}


@pytest.mark.parametrize(("kind", "log"), [(kind, log) for kind, logs in LOGS.items() for log in logs])
def test_each_wording(kind, log):
    diagnosis = diagnose(log)
    assert (diagnosis["kind"], diagnosis["memory"]) == (kind, kind in MEMORY)
    assert diagnosis["evidence"] or kind == "unknown"


def test_every_kind_has_a_log():
    assert set(LOGS) == {kind.name for kind in KINDS}


@pytest.mark.parametrize(
    "log",
    [
        LINK + "INFO: From Compiling a/big.cc:\n" + KILLED + COMPILE,
        COMPILE + "a.h:1:1: warning: unused\n" * 500 + KILLED + LINK,
    ],
)
def test_the_evidence_names_the_target_whichever_is_printed_first(log):
    assert diagnose(log)["evidence"] == [COMPILE.strip(), KILLED.strip()]


def test_the_manual_lists_every_kind():
    manual = (Path(__file__).parents[2] / "docs/troubleshooting.md").read_text()
    assert [kind.name for kind in KINDS if f"`{kind.name}`" not in manual] == []


def test_an_unknown_failure_still_shows_its_errors():
    assert diagnose(["Loading", "ERROR: something new", "done"])["evidence"] == ["ERROR: something new"]


def test_a_library_that_the_linker_misses_is_named():
    log = ["/usr/bin/ld: cannot find -lsox", "collect2: error: ld returned 1 exit status"]
    assert [diagnose(log)[key] for key in ("kind", "evidence")] == ["system_library_missing", log[:1]]
    assert diagnose([line.replace("sox", "cuda") for line in log])["kind"] == "cuda_not_found"


def test_a_known_cause_gets_the_same_remedy():
    assert engine.for_kind("compiler_oom", [KILLED.strip()]) == diagnose(KILLED)


@pytest.mark.parametrize("filler", ["x", " ", "error: ", "1:", "a.cc:1:1 killed "])
def test_a_cause_in_the_middle_of_a_huge_line_is_found_and_shortened(filler):
    padding = filler * (200_000 // len(filler))
    diagnosis = diagnose(f"{padding} No space left on device {padding}")
    assert diagnosis["kind"] == "disk_full"
    assert all("No space left" in line and len(line) < 1000 for line in diagnosis["evidence"])


def test_memory_does_not_grow_with_the_log():
    diagnose(COMPILE + SYNTAX + KILLED)
    errors = (f"{COMPILE}a{number}.cc:1:1: error: no\n{KILLED}" for number in range(1500))
    tracemalloc.start()
    diagnosis = engine.diagnose(itertools.chain([KILLED], errors))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert diagnosis["kind"] == "compiler_oom"
    assert peak < 200_000


def test_the_filter_takes_bytes_and_refuses_a_whole_result():
    assert diagnose(b"\xff\n" + KILLED.encode())["kind"] == "compiler_oom"
    with pytest.raises(AnsibleFilterError, match="result.stderr"):
        diagnose({"stderr": KILLED})


@pytest.mark.parametrize(
    ("source", "address_space_mb", "kind"),
    [
        ('int main() { return "virtual memory exhausted" }', None, "source_compile_error"),
        ("int f(); int main() { return f(); }", None, "undefined_symbol_link"),
        ("#include <Python.h>", None, "python_headers_missing"),
        ("#include <bits/stdc++.h>\nint main() {}", 130, "compiler_oom"),
    ],
)
def test_what_the_real_compiler_says(tmp_path, source, address_space_mb, kind):
    def limit():
        if address_space_mb:
            resource.setrlimit(resource.RLIMIT_AS, (address_space_mb << 20,) * 2)

    (tmp_path / "a.cc").write_text(source)
    result = subprocess.run(["g++", "a.cc"], cwd=tmp_path, capture_output=True, text=True, preexec_fn=limit)
    assert diagnose(result.stderr)["kind"] == kind, result.stderr


def test_what_the_real_loader_says(tmp_path):
    def said(command):
        return subprocess.run(["bash", "-c", command], cwd=tmp_path, capture_output=True, text=True).stderr

    # As on a Jetson, the path has a compiler's name in it.
    (tmp_path / "a.cc").write_text("__thread char big[1 << 16]; char *use() { return big; }")
    assert not said("mkdir gcc && g++ -shared -fPIC -ftls-model=initial-exec a.cc -o gcc/liba.so")
    load = f"{sys.executable} -c 'import ctypes, sys; ctypes.CDLL(sys.argv[1])' "
    diagnosis = diagnose(said(load + "./gcc/liba.so"))
    assert (diagnosis["kind"], diagnosis["memory"]) == ("static_tls_exhausted", False)
    assert diagnose(said(load + "libnowhere.so"))["kind"] == "system_library_missing"

    for_no_machine = bytearray(Path("/bin/true").read_bytes())
    for_no_machine[18:20] = bytes(2)
    (tmp_path / "foreign").write_bytes(for_no_machine)
    assert diagnose(said("chmod +x foreign; ./foreign"))["kind"] == "wrong_architecture_binary"
