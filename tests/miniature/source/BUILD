cc_binary(
    name = "libminiature.so",
    srcs = ["matmul.cc"],
    linkshared = True,
)

sh_binary(
    name = "build_pip_package",
    srcs = ["build_pip_package.sh"],
    data = [":libminiature.so"],
)

genrule(
    name = "nvcc_version",
    outs = ["nvcc_version.txt"],
    cmd = "$$CUDA_TOOLKIT_PATH/bin/nvcc --version > $@",
)
