---
# What the releases of torchvision have in common. Its install has torch too.
family: torchvision
engine: pip
cmake_version: ">=3.20"
packages: [g++, libjpeg-dev, libpng-dev]
disk: 4G
memory: 4G
# This prints its settings, and compiles nothing.
configure_command: [python, setup.py, --version]
flags: [--no-build-isolation]
environment:
  TORCHVISION_USE_FFMPEG: "0"
  TORCHVISION_USE_NVJPEG: "0"
  TORCHVISION_USE_VIDEO_CODEC: "0"
  TORCHVISION_USE_WEBP: "0"
cuda: auto
cuda_proof: ['FORCE_CUDA(:| =) True']
smoke_test: torchvision_wheel

variants:
  - when: {cuda: true}
    environment: {FORCE_CUDA: "1", TORCH_CUDA_ARCH_LIST: "{compute_capability}"}
