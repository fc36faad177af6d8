---
# What the releases of ONNX Runtime have in common.
family: onnxruntime
engine: cmake
subfolder: cmake
cmake_version: ">=3.28,<4"
requires: {bits: 64}
packages: [g++, git, patch, ca-certificates]
disk: 8G
memory: 4G
python_packages: [numpy, packaging, setuptools, wheel]
python_requirements: [flatbuffers, protobuf, sympy]
flags:
  - --compile-no-warning-as-error
  - -Donnxruntime_ENABLE_PYTHON=ON
  - -Donnxruntime_BUILD_UNIT_TESTS=OFF
  - -DPython_EXECUTABLE={python}
  # It would take whichever protobuf or Abseil happens to be installed.
  - -DFETCHCONTENT_TRY_FIND_PACKAGE_MODE=NEVER
cuda: auto
cudnn: true
cuda_flags:
  - -Donnxruntime_USE_CUDA=ON
  - -DCMAKE_CUDA_ARCHITECTURES={cuda_architectures}
  - -Donnxruntime_CUDA_HOME=/usr/local/cuda
  - -Donnxruntime_CUDNN_HOME={cudnn_path}
  - -Donnxruntime_NVCC_THREADS=1
  # One of those kernels takes more memory than most Jetsons have.
  - -Donnxruntime_USE_FLASH_ATTENTION=OFF
cuda_proof: [The CUDA compiler identification is NVIDIA]
package_command: [python, "{source}/setup.py", bdist_wheel]
artifacts: [{files: dist/*.whl}]
smoke_test: onnxruntime_wheel

variants:
  - when: {cuda: true}
    disk: 15G
    memory: 8G
    package_command: [--wheel_name_suffix=gpu]
  - when: {cuda: true, l4t: ">=35"}
    packages: [libnvinfer-dev, libnvinfer-plugin-dev, libnvonnxparsers-dev]
    cuda_flags:
      - -Donnxruntime_USE_TENSORRT=ON
      - -Donnxruntime_TENSORRT_HOME=/usr
      - -Donnxruntime_USE_TENSORRT_BUILTIN_PARSER=ON
    cuda_proof: ['Find TensorRT libs at /\S*libnvinfer\.so']
