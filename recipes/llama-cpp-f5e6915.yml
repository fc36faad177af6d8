---
description: llama.cpp at commit f5e6915, with its programs and libraries
family: llama-cpp
release: "1"
engine: cmake
source: {git: "https://github.com/ggml-org/llama.cpp.git", commit: f5e6915c28f10330885fcb9243a93ae98d3115ab}
cmake_version: ">=3.20"
# It needs C++17 and bfloat16 from nvcc, which JetPack 4's lacks.
requires: {cuda: ">=11.4"}
gcc_versions: ">=9"
packages: [g++]
disk: 1500M
memory: 1500M
flags:
  # The result is for every host of the group, whatever the builder's processor can do.
  - -DGGML_NATIVE=OFF
  - -DGGML_CCACHE=OFF
  - -DLLAMA_BUILD_TESTS=OFF
  - -DLLAMA_BUILD_EXAMPLES=OFF
  # The server's web page would be downloaded in the middle of the build.
  - -DLLAMA_USE_PREBUILT_UI=OFF
  - -DLLAMA_OPENSSL=OFF
cuda: auto
cuda_flags: [-DGGML_CUDA=ON, "-DCMAKE_CUDA_ARCHITECTURES={cuda_architectures}", -DGGML_CUDA_NCCL=OFF]
cuda_proof: [Including CUDA backend]
smoke_test: llama_cpp

variants:
  - when: {cuda: true}
    disk: 4G
    memory: 3G
  # A Jetson's GPU tells its processor: Xavier's, and then Orin's and Thor's.
  - when: {l4t: ">=35", compute_capability: "7.2"}
    flags: [-DGGML_CPU_ARM_ARCH=armv8.2-a+fp16]
  - when: {l4t: ">=35", compute_capability: ">=8.7"}
    flags: [-DGGML_CPU_ARM_ARCH=armv8.2-a+fp16+dotprod]
