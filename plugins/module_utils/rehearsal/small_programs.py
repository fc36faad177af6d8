"""The step that builds a small program with the recipe's compiler and flags, and with CUDA a kernel.

A project may choose other tools or add flags of its own, so only its real actions can refuse a compiler.
"""

from __future__ import absolute_import, division, print_function

import os
import re

from ..errors import FleetError
from .trial import Trial

MYPY = False
if MYPY:
    from ..jobs.job import Job, Step  # noqa: F401

GPU_UNUSABLE = "gpu_unusable"
_PROGRAMS = {
    "C++": (
        "small.cc",
        "#include <cstdio>\n#include <string>\nint main() { return std::puts(std::string().c_str()) < 0; }\n",
    ),
    "C": ("small.c", '#include <stdio.h>\nint main(void) { return puts("") < 0; }\n'),
}
_KERNEL = r"""
#include <cstdio>
#ifdef WITH_CUDNN
#include <cudnn.h>
#endif
__global__ void twice(int *number) { *number *= 2; }
#define TRY(call) if (cudaError_t error = (call)) { std::printf("CUDA: %s\n", cudaGetErrorString(error)); return 3; }
int main() {
    int number = 21, *there;
    TRY(cudaMalloc(&there, sizeof number))
    TRY(cudaMemcpy(there, &number, sizeof number, cudaMemcpyHostToDevice))
    twice<<<1, 1>>>(there);
    TRY(cudaGetLastError())
    TRY(cudaMemcpy(&number, there, sizeof number, cudaMemcpyDeviceToHost))
#ifdef WITH_CUDNN
    if (cudnnGetVersion() / 100 != CUDNN_VERSION / 100) {
        std::printf("cuDNN's library is %d, and its header %d\n", int(cudnnGetVersion()), int(CUDNN_VERSION));
        return 4;
    }
#endif
    return number != 42;
}
"""
_CUDA_ERROR = 3
_MAY_PASS = re.compile(r"out of memory|busy")
_PATIENCE_S = "120"


def try_compiler(job, step):
    # type: (Job, Step) -> None
    trial, findings = Trial(job.supervisor, step["environment"]), job.findings
    for compiler in step["compilers"]:
        argv, language, flags = compiler["argv"], compiler["language"], compiler["flags"]
        source, name = trial.write(*_PROGRAMS[language]), " ".join(argv)
        what = "a small %s program%s" % (language, ", with %d of the recipe's flags" % len(flags) * bool(flags))
        if language == "C++" and trial.ask(argv + ["--version"]).status:
            findings.untried("A small C++ program, since %s does not run." % name)
            continue
        error = trial.run(argv + [source, "-o", source + ".out"] + flags)
        if error:
            findings.found(error.because("%s could not build %s." % (name, what)), is_sure=False)
        else:
            findings.proved("%s compiles and links %s." % (name, what))


def try_cuda(job, step):
    # type: (Job, Step) -> None
    trial, findings, cuda = Trial(job.supervisor, step["environment"]), job.findings, step["cuda"]
    source, what = trial.write("kernel.cu", _KERNEL), "a kernel for compute capability %s" % cuda["capability"]
    what += " that uses cuDNN" * bool(cuda["cudnn_folders"])
    argv = [cuda["nvcc"], source, "-o", source + ".out"] + ["-ccbin", cuda["compiler"]] * bool(cuda["compiler"])
    argv += ["-gencode=arch=compute_{0},code=sm_{0}".format(number) for number in cuda["architectures"]]
    folders = [folder for folder in cuda["cudnn_folders"] if os.path.isdir(folder)]
    argv += [flag + folder for folder in folders for flag in ("-I", "-L", "-Xlinker=-rpath,")]
    error = trial.run(argv + ["-DWITH_CUDNN", "-lcudnn"] * bool(cuda["cudnn_folders"]))
    if error:
        return findings.found(error.because("nvcc could not build %s." % what), is_sure=False)
    findings.proved("nvcc compiles and links %s." % what)
    if cuda["why_not_run"]:
        return findings.untried("Running that kernel, since %s." % cuda["why_not_run"])
    error = trial.run(["timeout", _PATIENCE_S, source + ".out"])
    if not error:
        return findings.proved("That kernel runs on this host's GPU.")
    is_sure = cuda["is_tested"] and error.status == _CUDA_ERROR and not _MAY_PASS.search(error.said)
    return findings.found(_gpu_unusable(error.said.strip() or "exit status %d" % error.status), is_sure)


def _gpu_unusable(said):
    # type: (str) -> FleetError
    remedy = (
        "Set cuda_version to a toolkit that this driver supports, and check that the user who builds is in the group "
        "video and that `compute_capability` is the GPU's."
    )
    diagnosis = {"kind": GPU_UNUSABLE, "memory": False, "evidence": said.splitlines()[-3:], "remedy": remedy}
    return FleetError("A small kernel does not run on this host's GPU.", remedy, diagnosis=diagnosis)
