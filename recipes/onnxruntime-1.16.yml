---
description: ONNX Runtime 1.16.3, for JetPack 5
extends: bases/onnxruntime-2023.yml
release: "1.16.3"
source: {git: "https://github.com/microsoft/onnxruntime.git", commit: 2ac381c55397dffff327cc6efecf6f95a70f90a1}
requires: {cuda: ">=11.4,<12", cudnn: ">=8.2,<9"}
gcc_versions: ">=9,<14"
python_versions: ">=3.8,<=3.11"
