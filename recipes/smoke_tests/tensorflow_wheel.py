"""Multiplies 1..6 as 2x3 by 1..6 as 3x2 with the installed wheel; for a CUDA build, on the GPU."""

import os
import sys

import tensorflow

EXPECTED = [[22, 28], [49, 64]]

device = "/gpu:0" if os.environ.get("EDGEBUILD_EXPECT_GPU") == "1" else "/cpu:0"
tf = getattr(getattr(tensorflow, "compat", None), "v1", tensorflow)
# A session without soft placement fails instead of falling back to the CPU.
with tf.Graph().as_default(), tf.device(device), tf.Session() as session:
    # Fed, since constants would be folded on the CPU.
    left, right = tf.placeholder(tf.float32, [2, 3]), tf.placeholder(tf.float32, [3, 2])
    feeds = {left: [[1, 2, 3], [4, 5, 6]], right: [[1, 2], [3, 4], [5, 6]]}
    product = session.run(tf.matmul(left, right), feeds).tolist()
if product != EXPECTED:
    sys.exit("The product on %s is %s, not %s." % (device, product, EXPECTED))
print("1..6 as 2x3 times 1..6 as 3x2 = %s on %s" % ([[int(value) for value in row] for row in product], device))
