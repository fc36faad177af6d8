"""Checks a matrix product, a convolution and nms with the installed wheels; for a CUDA build, on the GPU."""

import os
import sys

import torch  # type: ignore[import-not-found, unused-ignore]
import torchvision  # type: ignore[import-not-found, unused-ignore]

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

DEVICE = "cuda" if os.environ.get("EDGEBUILD_EXPECT_GPU") == "1" else "cpu"


def tensor(values):
    # type: (Any) -> Any
    return torch.tensor(values, dtype=torch.float32, device=DEVICE)


def check(label, result, expected):
    # type: (str, Any, Any) -> None
    # Fast convolution algorithms round even small whole numbers.
    if result.shape != tensor(expected).shape or not torch.allclose(result, tensor(expected), rtol=0, atol=0.05):
        sys.exit("Wrong on %s: %s.\nGot %s\nnot %s" % (DEVICE, label, result.tolist(), expected))
    print("%s = %s on %s" % (label, expected, DEVICE))


if DEVICE == "cuda" and not torch.cuda.is_available():
    sys.exit("PyTorch finds no GPU." if torch.version.cuda else "This PyTorch was built without CUDA.")
if DEVICE == "cuda" and not torch.backends.cudnn.is_available():
    sys.exit("This PyTorch was built without cuDNN.")

product = torch.matmul(tensor([[1, 2, 3], [4, 5, 6]]), tensor([[1, 2], [3, 4], [5, 6]]))
check("1..6 as 2x3 times 1..6 as 3x2", product, [[22, 28], [49, 64]])

# The first window gives 1*1 + 2*2 + 5*3 + 6*4. A step right adds the kernel's sum, 10, and a step down four times that.
image, kernel = tensor(range(1, 13)).view(1, 1, 3, 4), tensor(range(1, 5)).view(1, 1, 2, 2)
convolved = torch.nn.functional.conv2d(image, kernel)[0, 0]
check("1..12 as 3x4 convolved with 1..4 as 2x2", convolved, [[44, 54, 64], [84, 94, 104]])

# Boxes 0 and 1 share 81 of their 119 square units, so only the better one stays. Boxes 1 and 3 share 4 of 196.
boxes = tensor([[0, 0, 10, 10], [1, 1, 11, 11], [30, 30, 40, 40], [9, 9, 19, 19]])
kept = torchvision.ops.nms(boxes, tensor([0.8, 0.9, 0.3, 0.5]), 0.5)
check("the boxes that nms keeps", kept.float(), [1, 3, 2])
