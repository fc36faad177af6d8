---
# What the releases of PyTorch have in common.
family: pytorch
engine: pip
cmake_version: ">=3.27,<4"
requires: {bits: 64}
packages: [g++, git, libopenblas-dev]
disk: 15G
memory: 6G
# Without --cmake, a second configure would print nothing.
configure_command: [python, setup.py, build, --cmake, --cmake-only]
flags: [--no-build-isolation]
# It generates code all over its tree.
generated: ["*"]
environment:
  PYTORCH_BUILD_NUMBER: "1"
  BLAS: OpenBLAS
  BUILD_IGNORE_SVE_UNAVAILABLE: "1"
  BUILD_TEST: "0"
  USE_CCACHE: "0"
  USE_CUDA: "0"
  USE_CUDNN: "0"
  USE_DISTRIBUTED: "0"
  USE_FBGEMM: "0"
  USE_ITT: "0"
  USE_KINETO: "0"
  USE_MAGMA: "0"
  USE_MKLDNN: "0"
  USE_NCCL: "0"
  USE_NNPACK: "0"
  USE_NUMA: "0"
  USE_PYTORCH_QNNPACK: "0"
  USE_QNNPACK: "0"
  USE_ROCM: "0"
  USE_XNNPACK: "0"
  USE_XPU: "0"
python_requirements: [filelock, fsspec, jinja2, networkx, sympy]
cuda: auto
cudnn: true
cuda_proof: ['USE_CUDA +: (ON|1)', 'USE_CUDNN +: (ON|1)', 'Added CUDA NVCC flags for:.*sm_']
smoke_test: torch_wheel

variants:
  - when: {cuda: true}
    disk: 25G
    memory: 10G
    environment:
      USE_CUDA: "1"
      USE_CUDNN: "1"
      TORCH_CUDA_ARCH_LIST: "{compute_capability}"
      USE_CUDSS: "0"
      USE_CUFILE: "0"
      USE_CUSPARSELT: "0"
      # One of those kernels takes more memory than most Jetsons have.
      USE_FLASH_ATTENTION: "0"
      USE_MEM_EFF_ATTENTION: "0"
