---
description: ONNX Runtime 1.23.2, for JetPack 6.1 and 6.2
extends: bases/onnxruntime.yml
release: "1.23.2"
source: {git: "https://github.com/microsoft/onnxruntime.git", commit: a83fc4d58cb48eb68890dd689f94f28288cf2278}
requires: {cuda: ">=12.4,<13", cudnn: ">=9"}
gcc_versions: ">=11"
python_versions: ">=3.10,<=3.13"
python_requirements: [coloredlogs, flatbuffers, protobuf, sympy]
