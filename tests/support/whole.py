"""The shipped families on real source. Only the source, the optimisation level and system libraries are the lab's."""

import hashlib
import re
from contextlib import contextmanager
from dataclasses import dataclass, field

import lab
from lab import bazels, cuda_full, llama_cpp, onnxruntime, opencv, pytorch, tensorflow_framework, tflite

_ON_A_GPU = {"cuda": "yes", "compute_capability": "8.7"}
# Ninja would come to these only after hundreds of other compiles.
_FIRST_KERNELS = [
    f"modules/{module}/CMakeFiles/opencv_{module}.dir/src/cuda/{name}.cu.o"
    for module, names in {
        "core": "gpu_mat gpu_mat_nd",
        "cudaarithm": "absdiff_mat absdiff_scalar add_mat mul_spectrums",
    }.items()
    for name in names.split()
]


@dataclass(frozen=True)
class Case:
    family: str
    # One of the lab's modules.
    project: object
    memory_limit_mb: int
    settings: dict = field(default_factory=dict)
    # Where the build is too long to be finished here: a pattern for its objects, and how many of them will do.
    enough: tuple = ("", 0)

    @property
    def has_cuda(self):
        return "cuda" in self.settings

    def specs(self):
        """A host that only installs gets the libraries that it lacks from the playbook."""
        usual = {
            "suite": getattr(self.project, "SUITE", "bookworm"),
            "binds": [cuda_full.bind()] if self.has_cuda else [],
        }
        packages = ["g++", *getattr(self.project, "PACKAGES", [])]
        builder = lab.Spec("first", packages=packages, vars={"build_builder": "yes"}, **usual)
        return [builder] if self.enough[1] else [builder, lab.Spec("second", **usual)]

    def set_up(self, hosts):
        for host in hosts if self.has_cuda else ():
            host.run(cuda_full.SET_UP, root=True)

    def variables(self):
        path = self.project.source()
        settings = {
            "source": {"path": str(path), "sha256": hashlib.sha256(path.read_bytes()).hexdigest()},
            **self.settings,
        }
        own = {f"{self.family.replace('-', '_')}_{key}": value for key, value in settings.items()}
        # Swap can be had only in a guest, and this machine's memory is enough.
        return {**own, "build_recipe": self.family, "build_memory_limit": f"{self.memory_limit_mb}M"}


CASES = {
    "llama-cpp": Case("llama-cpp", llama_cpp, 2048, {"extra_flags": llama_cpp.LAB_FLAGS}),
    "llama-cpp-cuda": Case("llama-cpp", llama_cpp, 3400, {"extra_flags": llama_cpp.CUDA_LAB_FLAGS, **_ON_A_GPU}),
    "onnxruntime": Case("onnxruntime", onnxruntime, 4096, {"extra_flags": onnxruntime.LAB_FLAGS}),
    "opencv": Case("opencv", opencv, 3400, {"extra_flags": opencv.LAB_FLAGS}),
    "opencv-cuda": Case(
        "opencv",
        opencv,
        5120,
        {"extra_flags": opencv.LAB_FLAGS, "targets": _FIRST_KERNELS, **_ON_A_GPU},
        (r"\.cu\.o$", len(_FIRST_KERNELS)),
    ),
    "pytorch": Case("pytorch", pytorch, 6144, {"environment": pytorch.LAB_ENVIRONMENT}, (r"\.o$", 100)),
}


def tensorflow_host(name="first", **options):
    """For TensorFlow 2.14.1's own tree, with what it would download."""
    binds = [bazels.from_conda("6.5.0").parents[1], tflite.repositories(), *options.pop("binds", [])]
    return lab.Spec(name, **{"suite": "trixie", "packages": tflite.HOST_PACKAGES, "binds": binds, **options})


def tflite_variables():
    bazel = str(bazels.from_conda("6.5.0"))
    return {
        "build_recipe": "tflite-2.14",
        "build_memory_limit": "3G",
        "bazel_executable": bazel,
        **tflite.offline_variables(),
    }


@contextmanager
def framework_host():
    binds = [bazels.from_conda("6.5.0").parents[1], tflite.repositories(), tensorflow_framework.repositories()]
    with lab.hosts(lab.Spec("first", packages=["g++"], binds=binds)) as (host,):
        # Debian has JsonCpp's headers one folder deeper than TensorFlow looks for a system's.
        host.run("ln -s jsoncpp/json /usr/include/json", root=True)
        yield host


def framework_variables():
    variables = {"build_recipe": lab.REPOSITORY / "tests/real_tensorflow/framework.yml", "build_memory_limit": "3400M"}
    return {**variables, **tensorflow_framework.offline_variables(), "bazel_executable": bazels.from_conda("6.5.0")}


def objects_on(builder, pattern=r"\.o$"):
    """By Ninja's own log, once for each time that it was compiled."""
    work = builder.folder / "upper/home/builder/edgebuild/work"
    logs = [*work.glob("*/build/.ninja_log"), *work.glob("*/source/build/.ninja_log")]
    outputs = [line.split("\t")[3] for log in logs for line in log.read_text().splitlines() if line.count("\t") == 4]
    return [path for path in outputs if re.search(pattern, path) and not path.startswith("/")]
