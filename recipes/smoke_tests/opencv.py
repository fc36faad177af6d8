"""Filters an image and hashes one with the cv2 under the current folder; for a CUDA build, filters on the GPU too."""

import os
import sys

import cv2  # type: ignore[import-not-found, unused-ignore]
import numpy  # type: ignore[import-not-found, unused-ignore]

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

# Neither is symmetric, so that mixed-up axes show.
KERNEL = numpy.array([[1, 2, 3], [4, 5, 6], [7, 8, 9]], "float32")
IMAGE = numpy.zeros((5, 6), "uint8")
IMAGE[2, 2], IMAGE[2, 3] = 1, 10
FILTERED = [[0] * 6, [0, 9, 98, 87, 70, 0], [0, 6, 65, 54, 40, 0], [0, 3, 32, 21, 10, 0], [0] * 6]


def check(label, result, expected):
    # type: (str, Any, Any) -> None
    if result.tolist() != expected:
        sys.exit("Wrong: %s.\nGot %s\nnot %s" % (label, result.tolist(), expected))
    print("OpenCV %s: %s" % (cv2.__version__, label))


def filtered_on_gpu():
    # type: () -> Any
    """The functions of cv2.cuda have no code for the CPU to fall back on."""
    if not hasattr(getattr(cv2, "cuda", None), "createLinearFilter"):
        sys.exit("This OpenCV was built without CUDA's filters.")
    try:
        if cv2.cuda.getCudaEnabledDeviceCount() < 1:
            sys.exit("OpenCV finds no GPU that it can use.")
        image = cv2.cuda_GpuMat()
        image.upload(IMAGE)
        return cv2.cuda.createLinearFilter(cv2.CV_8UC1, cv2.CV_8UC1, KERNEL).apply(image).download()
    except cv2.error as error:
        sys.exit("OpenCV cannot compute on the GPU: %s" % error)


# JetPack comes with a cv2 of its own.
if not os.path.realpath(cv2.__file__).startswith(os.path.join(os.path.realpath("."), "")):
    sys.exit("Python imported %s, not the cv2 under %s." % (cv2.__file__, os.getcwd()))

check("a 3x3 filter on the CPU", cv2.filter2D(IMAGE, -1, KERNEL), FILTERED)

if not hasattr(getattr(cv2, "img_hash", None), "averageHash"):
    sys.exit("This OpenCV was built without contrib's img_hash.")
# The hash has a byte for each row, and in it a bit for each pixel that is brighter than the mean.
triangle = numpy.tri(8, dtype="uint8") * 200
check("contrib's average hash", cv2.img_hash.averageHash(triangle), [[1, 3, 7, 15, 31, 63, 127, 255]])

if os.environ.get("EDGEBUILD_EXPECT_GPU") == "1":
    check("a 3x3 filter on the GPU", filtered_on_gpu(), FILTERED)
