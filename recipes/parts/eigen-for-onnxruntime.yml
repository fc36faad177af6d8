---
description: Eigen's headers, at the commit that ONNX Runtime 1.16 and 1.17 ask for
engine: cmake
source: {git: "https://gitlab.com/libeigen/eigen.git", commit: e7248b26a1ed53fa030c5c459f7ea095dfd276ac}
cmake_version: ">=3.20,<4"
flags: [-DBUILD_TESTING=OFF, -DEIGEN_BUILD_DOC=OFF]
smoke_test: test -f include/eigen3/unsupported/Eigen/CXX11/Tensor
