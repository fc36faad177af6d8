---
# The archive of Eigen that these releases download has been repacked, and fails its checksum.
extends: onnxruntime.yml
needs: [../parts/eigen-for-onnxruntime.yml]
python_packages: [numpy<2, packaging, setuptools, wheel]
python_requirements: [coloredlogs, flatbuffers, protobuf, sympy]
variants:
  - when: {}
    flags: [-Donnxruntime_USE_PREINSTALLED_EIGEN=ON, "-Deigen_SOURCE_PATH={needs}/include/eigen3"]
