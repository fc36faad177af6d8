"""Runs TensorFlow's add.bin, which triples its input, with the installed C library."""

import ctypes
import os
import sys

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

os.chdir(os.path.dirname(os.path.abspath(__file__)))
library = ctypes.CDLL("lib/libtensorflowlite_c.so")


def create(name, *arguments):
    # type: (str, *Any) -> ctypes.c_void_p
    function = library["TfLite" + name]
    function.restype = ctypes.c_void_p
    return ctypes.c_void_p(function(*arguments) or sys.exit("TfLite%s returned nothing." % name))


def call(name, *arguments):
    # type: (str, *Any) -> None
    if library["TfLite" + name](*arguments):
        sys.exit("TfLite%s failed." % name)


given, result = (ctypes.c_float * 2)(1, 3), (ctypes.c_float * 2)()
size = ctypes.c_size_t(ctypes.sizeof(given))
interpreter = create("InterpreterCreate", create("ModelCreateFromFile", b"share/add.bin"), None)
call("InterpreterResizeInputTensor", interpreter, 0, (ctypes.c_int * 1)(2), 1)
call("InterpreterAllocateTensors", interpreter)
call("TensorCopyFromBuffer", create("InterpreterGetInputTensor", interpreter, 0), given, size)
call("InterpreterInvoke", interpreter)
call("TensorCopyToBuffer", create("InterpreterGetOutputTensor", interpreter, 0), result, size)
if list(result) != [3, 9]:
    sys.exit("add.bin gives %s for 1, 3, not 3, 9." % list(result))
print("add.bin gives %g, %g for 1, 3" % tuple(result))
