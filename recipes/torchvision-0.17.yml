---
description: torchvision 0.17.2, with the PyTorch that it was released for
extends: bases/torchvision.yml
release: "0.17.2"
needs: [pytorch-2.2]
source:
  name: torchvision-0.17.2.tar.gz
  url: https://github.com/pytorch/vision/archive/v0.17.2.tar.gz
  sha256: 0f9304acd77aafb7cfaf3fd5e318b2986ecc73547394b971d710eacd59f3e78e
requires: {bits: 64, cuda: ">=11.4,<12.4"}
python_versions: ">=3.8,<=3.12"
python_packages: [setuptools<70, wheel, numpy<2, packaging, pillow]
environment: {BUILD_VERSION: "0.17.2"}
