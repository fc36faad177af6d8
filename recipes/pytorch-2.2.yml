---
description: PyTorch 2.2.2, for JetPack 5 and 6.0
extends: bases/pytorch.yml
release: "2.2.2"
source: {git: "https://github.com/pytorch/pytorch.git", commit: 39901f229520a5256505ec24782f716ee7ddc843}
companions: [torchvision-0.17]
# JetPack 4 would need edits to the kernels, and its gcc gives wrong results with NEON.
requires: {cuda: ">=11.4,<12.4", cudnn: ">=8.4,<9"}
gcc_versions: ">=9,<13"
python_versions: ">=3.8,<=3.12"
python_packages: [setuptools<70, wheel, numpy<2, astunparse, packaging, pyyaml, requests, typing-extensions]
environment: {PYTORCH_BUILD_VERSION: "2.2.2"}
