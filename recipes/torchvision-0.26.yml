---
description: torchvision 0.26.0, with the PyTorch that it was released for
extends: bases/torchvision.yml
release: "0.26.0"
needs: [pytorch-2.11]
source:
  name: torchvision-0.26.0.tar.gz
  url: https://github.com/pytorch/vision/archive/v0.26.0.tar.gz
  sha256: fb95b6b78b3801c4d4d6332f7a5a0b6c624588e1b39e0d6fa145227b0c749403
requires: {bits: 64, cuda: ">=12.6"}
python_versions: ">=3.10,<=3.14"
python_packages: [setuptools<77, wheel, numpy, packaging, pillow]
environment: {BUILD_VERSION: "0.26.0"}
