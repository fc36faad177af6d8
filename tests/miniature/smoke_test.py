"""Runs on the host, under Python 2.7 too."""

import ctypes
import os
import sys

if os.path.exists("lib"):
    path = os.path.abspath("lib/libminiature.so")
else:
    from miniature import LIBRARY as path

numbers, out = (ctypes.c_int * 6)(1, 2, 3, 4, 5, 6), (ctypes.c_int * 4)()
ctypes.CDLL(path).matmul(numbers, numbers, out, 2, 3, 2)
print([out[:2], out[2:]])
sys.exit(list(out) != [22, 28, 49, 64])
