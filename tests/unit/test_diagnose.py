"""The logs are written from the tools' fixed messages, except where a test provokes a real tool."""

import itertools
import resource
import subprocess
import sys
import textwrap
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
CMAKE = "CMake Error at CMakeLists.txt:3 (message):\n  "
CONFIGURED = "-- Build files have been written to: /b\n"
OPTIONAL_DOWNLOAD = 'CMake Warning at OpenCVDownload.cmake:1 (message):\n  ADE: Download failed: 6;"No host"\n'
NO_GIT = "/bin/sh: 1: git: not found\n"

LOGS = {
    "compiler_oom": [
        COMPILE + KILLED,
        "{standard input}:9: Error: unknown pseudo-op: `.'\ngcc: internal compiler error: Killed (program cc1plus)",
        "clang: error: unable to execute command: Killed\nclang: error: clang frontend command failed due to signal",
        "      a.c:1:1: warning: unused\n      " + KILLED,
        COMPILE + "bash: fork: Cannot allocate memory",
        "Killed\nmake[1]: *** [Makefile:9: big.cu.o] Error 137",
        NO_GIT + OPTIONAL_DOWNLOAD + "FAILED: [code=137] k.cu.o\nnvcc -c k.cu",
        "Killed\nCMake Error at a_generated_k.cu.o.cmake:2 (message):\n  Error generating file\n  /b/k.cu.o",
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
        "FAILED: lib/liba.so.1\nc++ -shared a.o\nKilled",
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
        "WARNING: Retrying (Retry(total=0)) after connection broken by 'X'\nERROR: No matching distribution found",
        CMAKE + 'file DOWNLOAD HASH mismatch\n    for file: [a.tgz]\n    status: [6;"Could not resolve"]',
        OPTIONAL_DOWNLOAD + CONFIGURED + "a.cpp:6:2: fatal error: boostdesc_bgm.i: No such file or directory",
        OPTIONAL_DOWNLOAD,
        "fatal: remote error: upload-pack: not our ref 1a2b",
    ],
    "checksum_mismatch": [
        FETCH + "Checksum was 1a but wanted 2b",
        "ERROR: THESE PACKAGES DO NOT MATCH THE HASHES FROM THE REQUIREMENTS FILE.",
        "-- SHA1 hash of\n    /b/a.zip\n  does not match expected value\n" + CMAKE + "Each download failed!",
    ],
    "cuda_too_old": [
        CMAKE + "This project requires CUDA 12.1 or above.",
        CMAKE + 'Target "a" requires the language dialect "CUDA17" (with compiler\n  extensions)',
        "k.cu:1:10: fatal error: cuda_bf16.h: No such file or directory",
    ],
    "cuda_not_found": [
        CMAKE + "No CMAKE_CUDA_COMPILER could be found.",
        CMAKE + "CUDA Toolkit not found",
        "CMake Error: The following variables are used in this project, but they are set to NOTFOUND.\n"
        "Please set them or make sure they are set and tested correctly in the CMake files:\nCUDA_nppi_LIBRARY",
        "OSError: CUDA_HOME environment variable is not set.",
        "Could not find any libcudart.so.11* in any subdirectory:",
        "Invalid path to CUDA 8.0 toolkit. /usr/local/cuda/lib64/libcudart.so.8.0 cannot be found",
        "a.cc:1:10: fatal error: cuda_runtime.h: No such file or directory",
    ],
    "cudnn_not_found": [
        CMAKE + "Could NOT find CUDNN (missing: CUDNN_LIBRARY)",
        "Could not find any cudnn.h matching version '' in any subdirectory:",
        "Cuda Configuration Error: Cannot find cudnn.h under /usr/lib",
        "a.cc:1:10: fatal error: 'cudnn.h' file not found",
    ],
    "gcc_too_new_for_cuda": [
        "host_config.h:1:2: error: #error -- unsupported GNU version! gcc 4.9 and up",
        "/usr/include/c++/11/bits/std_function.h:4:1: error: parameter packs not expanded with '...':",
    ],
    "nvcc_internal_error": [
        'a.h(7): internal error: assertion failed at: "decl_inits.c", line 1',
        "nvcc error   : 'cudafe++' died due to signal 11 (Invalid memory reference)",
    ],
    "unsupported_gpu_arch": [
        "ValueError: Unknown CUDA arch (8.7) or GPU not supported",
        "nvcc fatal   : Unsupported gpu architecture 'compute_87'",
        "ptxas fatal   : Value 'sm_30' is not defined for option 'gpu-name'",
    ],
    "python_package_unavailable": [
        "WARNING: Retrying (Retry(total=4)) after connection broken by 'X'\nERROR: No matching distribution found",
        "ERROR: Cannot install a and b because these package versions have conflicting dependencies.",
    ],
    "python_module_missing": [
        CMAKE + "Could NOT find Python3 (missing: Python3_NumPy_INCLUDE_DIRS NumPy)",
        "ModuleNotFoundError: No module named 'packaging'",
        "error: invalid command 'bdist_wheel'",
    ],
    "python_headers_missing": [
        "a.c:1:10: fatal error: 'Python.h' file not found",
        CMAKE + "Could NOT find Python3 (missing: Python3_INCLUDE_DIRS\n  Development)",
    ],
    "numpy_too_new": [
        "a.cc:6:3: error: no matching function for call to 'f'\na.cc:2:1: note: no known conversion to "
        "'PyUFuncGenericFunction'",
        "AttributeError: module 'numpy' has no attribute 'object'.",
    ],
    "x86_flag_on_arm": [
        "a.c:1:10: fatal error: immintrin.h: No such file or directory",
        "gcc: error: unrecognized command-line option ‘-msse4.2’",
        "clang: error: unsupported option '-mavx2' for target 'aarch64-unknown-linux-gnu'",
    ],
    "toolchain_cpu_unknown": [
        "ERROR: /w/BUILD:1:1: cc_toolchain_suite '//:t' does not contain a toolchain for cpu 'arm'"
    ],
    "compiler_missing": [
        CMAKE + "No CMAKE_CXX_COMPILER could be found.",
        "configure: error: no acceptable C compiler found in $PATH",
        "gcc: fatal error: cannot execute 'cc1plus': execvp: No such file or directory",
        "      error: command 'aarch64-linux-gnu-gcc' failed: No such file or directory",
    ],
    "compiler_too_new": [
        SYNTAX + "a.h:1:1: note: 'uint8_t' is defined in header; did you forget to '#include <cstdint>'?"
    ],
    "flag_unknown": [
        "gcc: error: unrecognized command-line option '-fnope'",
        "no such option: --nope",
        "nvcc fatal   : A single input file is required for a non-link phase",
    ],
    "cmake_too_new": [CMAKE + "Compatibility with CMake < 3.5 has been removed from\n  CMake."],
    "no_project_file": ["python3: can't open file 'setup.py': [Errno 2] No such file or directory"],
    "no_install_rule": ["make: *** No rule to make target `install'.  Stop."],
    "unknown_target": ["ninja: error: unknown target 'instal', did you mean 'install'?"],
    "source_file_missing": [
        "a.cc:1:10: fatal error: third_party/b/b.h: No such file or directory",
        "error: package directory 'a' does not exist",
    ],
    "program_missing": [
        CMAKE + "Could NOT find Git (missing: GIT_EXECUTABLE)",
        "configure: error: bison is required",
        "./build.sh: line 3: cmake: command not found",
    ],
    "link_failed": ["/usr/bin/ld: a.o: something new\ncollect2: error: ld returned 1 exit status"],
    "configure_failed": [
        CMAKE + "In-source builds are not allowed.\n" + CMAKE + "Cannot find source file:\n    a.c",
        CMAKE + "Two targets have one name.\n" + CONFIGURED,
        "configure: error: choose one back end",
    ],
    "toolchain_too_old": [
        CMAKE + "GCC version must be at least 9",
        "a.cc:1:10: fatal error: filesystem: No such file or directory",
        "a.c:1:2: error: implicit declaration of function 'vld1q_s8_x4' [-Werror=implicit-function-declaration]",
        COMPILE + "Assembler messages:\nError: unknown architectural extension `i8mm'",
        "cc1: error: invalid feature modifier in '-march=armv8.2-a+bf16'",
    ],
    "cmake_too_old": [
        "  CMake 3.26 or higher is required.  You are running version 3.16.3",
        CMAKE + 'install TARGETS given no RUNTIME DESTINATION for executable target "a".',
        CMAKE + 'Object library target "a" may not link to anything.',
    ],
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
        "configure: error: zlib library not found",
        "make[2]: *** No rule to make target '/usr/lib/libGL.so', needed by 'a'.  Stop.",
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
        NO_GIT + OPTIONAL_DOWNLOAD + "ImportError: No module named numpy\n" + CONFIGURED + SYNTAX,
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
        "-- Could NOT find JPEG (missing: JPEG_LIBRARY)\n" + CONFIGURED,
        "CMake Warning at a.cmake:1 (message):\n  Could not find cuDNN: No space left on device\n" + CONFIGURED,
        "_configtest.c:1:10: fatal error: xlocale.h: No such file or directory",
        "FileNotFoundError: [Errno 2] No such file or directory: 'README.md'",
        "ERROR: ld.so: object 'a.so' from LD_PRELOAD cannot be preloaded (cannot open shared object file): ignored.",
        "make: *** [Makefile:3: check] Error 137",
        "nvcc fatal   : new\nCMake Error at a_generated_k.cu.o.cmake:2 (message):\n  Error generating",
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


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_a_remedy_holds_for_any_recipe_and_engine(kind):
    assert "tensorflow" not in (kind.remedy + kind.for_bazel).lower()
    only_bazels = kind.name.startswith(("bazel_", "bootstrap_")) or kind.name == "toolchain_cpu_unknown"
    assert only_bazels or "bazel" not in kind.remedy.lower()


def test_only_bazels_log_gets_bazels_flags():
    assert "--per_file_copt" in diagnose(COMPILE + KILLED)["remedy"]
    assert "--per_file_copt" not in diagnose("FAILED: big.o\n" + KILLED)["remedy"]


def test_the_program_that_stopped_the_build_is_named_and_not_one_that_was_only_tried():
    for failure in (
        "make: swig: No such file or directory\nmake: *** [a] Error 127",
        "FAILED: a\nsh: 1: swig: not found",
    ):
        assert "swig" in "".join(diagnose(NO_GIT + failure)["evidence"][:2])


def test_cmakes_message_is_shown_whole_from_within_pips_output():
    log = textwrap.indent(CMAKE + "Choose one\n  back end.\n\nCall Stack (most recent call first):", " " * 6)
    assert diagnose(log)["evidence"] == ["CMake Error at CMakeLists.txt:3 (message): Choose one back end."]


def test_pips_boilerplate_is_no_evidence():
    log = ["  error: subprocess-exited-with-error", "    ValueError: new", "  ERROR: Failed building wheel for a"]
    assert diagnose(log)["evidence"] == ["ValueError: new"]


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
