---
description: ONNX Runtime 1.24.2, for JetPack 7
extends: bases/onnxruntime.yml
release: "1.24.2"
source: {git: "https://github.com/microsoft/onnxruntime.git", commit: 058787ceead760166e3c50a0a4cba8a833a6f53f}
# CUDA 13.2 would need an edit to one of its own headers.
requires: {cuda: ">=12.6,<13.2", cudnn: ">=9"}
gcc_versions: ">=11"
python_versions: ">=3.11,<=3.14"
