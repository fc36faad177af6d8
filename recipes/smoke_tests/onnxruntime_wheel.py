"""Runs a convolution and a matrix product with the installed wheel; for a CUDA build, on the GPU."""

import json
import os
import shutil
import sys
import tempfile

import numpy  # type: ignore[import-not-found, unused-ignore]
import onnxruntime  # type: ignore[import-not-found, import-untyped, unused-ignore]

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

PROVIDER = "CUDAExecutionProvider" if os.environ.get("EDGEBUILD_EXPECT_GPU") == "1" else "CPUExecutionProvider"

# Small whole numbers, which are exact even where an Orin rounds its factors to ten bits.
INPUTS = {
    "image": numpy.arange(12, dtype="float32").reshape(1, 1, 3, 4),
    "kernel": numpy.array([[[[1, 2], [3, -4]]]], "float32"),
    "matrix": numpy.array([[1, 2], [-3, 4], [1, -1]], "float32"),
}
NODES = [
    ("Conv", ["image", "kernel"], "filtered"),  # [[-6, -4, -2], [2, 4, 6]]
    ("MatMul", ["filtered", "matrix"], "product"),  # [[4, -26], [-4, 14]]
    # The libraries of CUDA can do the first two. This one needs a kernel that was compiled for this GPU.
    ("Abs", ["product"], "result"),
]
EXPECTED = numpy.array([[[[4, 26], [4, 14]]]], "float32")


def varint(number):
    # type: (int) -> bytes
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def field(number, *values):
    # type: (int, *Any) -> bytes
    """A field in protobuf's wire format, once for each value. The numbers are those of onnx.proto."""
    encoded = b""
    for value in values:
        if isinstance(value, int):
            encoded += varint(number * 8) + varint(value)
        else:
            content = value.encode() if isinstance(value, str) else value
            encoded += varint(number * 8 + 2) + varint(len(content)) + content
    return encoded


def float_tensor(name, like):
    # type: (str, Any) -> bytes
    shape = field(1, *[field(1, size) for size in like.shape])
    return field(1, name) + field(2, field(1, field(1, 1) + field(2, shape)))


def model():
    # type: () -> bytes
    nodes = [field(1, *inputs) + field(2, output) + field(3, kind) + field(4, kind) for kind, inputs, output in NODES]
    graph = field(1, *nodes) + field(2, "smoke_test")
    graph += field(11, *[float_tensor(name, value) for name, value in INPUTS.items()])
    graph += field(12, float_tensor("result", EXPECTED))
    # IR version 7 and operator set 13, which every release since 1.6 reads.
    return field(1, 7) + field(7, graph) + field(8, field(2, 13))


def run(scratch):
    # type: (str) -> Any
    """The model's result, and the provider of each node that ran."""
    options = onnxruntime.SessionOptions()
    # A provider that loads may still leave nodes to the CPU, and only the profile tells.
    options.enable_profiling = True
    options.profile_file_prefix = os.path.join(scratch, "profile")
    session = onnxruntime.InferenceSession(model(), options, providers=[PROVIDER])
    session.disable_fallback()
    (result,) = session.run(None, INPUTS)
    with open(session.end_profiling()) as stream:
        details = [event.get("args", {}) for event in json.load(stream)]
    return result, {detail["provider"] for detail in details if detail.get("provider")}


if PROVIDER not in onnxruntime.get_available_providers():
    sys.exit("This ONNX Runtime has no %s, only %s." % (PROVIDER, ", ".join(onnxruntime.get_available_providers())))

folder = tempfile.mkdtemp()
try:
    values, providers = run(folder)
finally:
    shutil.rmtree(folder)

if providers != {PROVIDER}:
    sys.exit("The model was to run on %s alone, and ran on %s." % (PROVIDER, ", ".join(sorted(providers)) or "nothing"))
if values.shape != EXPECTED.shape or not numpy.allclose(values, EXPECTED, rtol=0, atol=1e-3):
    sys.exit("Wrong on %s.\nGot %s\nnot %s" % (PROVIDER, values.tolist(), EXPECTED.tolist()))
print("ONNX Runtime %s: Conv, MatMul and Abs = [[4, 26], [4, 14]] on %s" % (onnxruntime.__version__, PROVIDER))
