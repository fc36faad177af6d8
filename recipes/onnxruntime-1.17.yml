---
description: ONNX Runtime 1.17.3, for JetPack 6.0
extends: bases/onnxruntime-2023.yml
release: "1.17.3"
source: {git: "https://github.com/microsoft/onnxruntime.git", commit: 56b660f36940a919295e6f1e18ad3a9a93a10bf7}
requires: {cuda: ">=12,<12.4", cudnn: ">=8.9,<9"}
gcc_versions: ">=10,<14"
python_versions: ">=3.8,<=3.12"
