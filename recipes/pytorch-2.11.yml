---
description: PyTorch 2.11.0, for JetPack 6.1 and later
extends: bases/pytorch.yml
release: "2.11.0"
source: {git: "https://github.com/pytorch/pytorch.git", commit: 70d99e998b4955e0049d13a98d77ae1b14db1f45}
companions: [torchvision-0.26]
requires: {cuda: ">=12.6", cudnn: ">=9"}
gcc_versions: ">=11"
python_versions: ">=3.10,<=3.14"
python_packages: ["setuptools>=70.1,<77", wheel, numpy, packaging, pyyaml, requests, six, typing-extensions]
environment: {PYTORCH_BUILD_VERSION: "2.11.0"}
