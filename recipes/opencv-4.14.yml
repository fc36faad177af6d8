---
description: OpenCV 4.14.0 with contrib, as libraries and as Python's cv2
family: opencv
release: "4.14.0"
engine: cmake
# This archive of OpenCV's own holds both trees, unchanged.
source:
  url: "https://files.pythonhosted.org/packages/47/36/cc620b8809235d50f3713b1b592fcd2f117e41322a10fb37e6d332b8e7b8/\
    opencv_contrib_python_headless-4.14.0.94.tar.gz"
  sha256: 6cd98a20010c80bf9e6a9cff6189dd2c10bd111fb0aa4d5c6361389514a0ff6c
subfolder: opencv
cmake_version: ">=3.20,<4"
requires: {cuda: ">=10.2", cudnn: ">=7.5"}
python_versions: ">=3.6"
packages: >-
  g++ pkg-config libavcodec-dev libavformat-dev libavutil-dev libswscale-dev libgstreamer1.0-dev
  libgstreamer-plugins-base1.0-dev libgtk-3-dev libjpeg-dev libpng-dev libtiff-dev libwebp-dev zlib1g-dev
disk: 4G
memory: 3G
python_packages: [numpy, wheel]
flags:
  - -DOPENCV_EXTRA_MODULES_PATH={source}/opencv_contrib/modules
  - -DPYTHON3_EXECUTABLE={python}
  - -DOPENCV_PYTHON3_INSTALL_PATH=lib/python
  - -DOPENCV_LIB_INSTALL_PATH=lib
  - -DOPENCV_GENERATE_PKGCONFIG=ON
  # From lib/python/cv2/python-3.x.
  - -DCMAKE_INSTALL_RPATH=$ORIGIN/../../..
  - -DBUILD_TESTS=OFF
  - -DBUILD_PERF_TESTS=OFF
  - -DBUILD_JAVA=OFF
  - -DBUILD_opencv_apps=OFF
  - -DBUILD_opencv_python2=OFF
  # These download something, and are silently left out where that fails.
  - -DWITH_ADE=OFF
  - -DWITH_IPP=OFF
  - -DWITH_KLEIDICV=OFF
  - -DBUILD_opencv_face=OFF
  - -DBUILD_opencv_wechat_qrcode=OFF
  - -DBUILD_opencv_xfeatures2d=OFF
  # These would depend on what the builder happens to have installed.
  - -DWITH_1394=OFF
  - -DWITH_AVIF=OFF
  - -DWITH_EIGEN=OFF
  - -DWITH_ITT=OFF
  - -DWITH_JASPER=OFF
  - -DWITH_LAPACK=OFF
  - -DWITH_OPENCL=OFF
  - -DWITH_OPENEXR=OFF
  - -DWITH_OPENJPEG=OFF
  - -DWITH_TESSERACT=OFF
  - -DWITH_VA=OFF
  - -DWITH_VA_INTEL=OFF
  - -DWITH_VTK=OFF
  - -DBUILD_opencv_freetype=OFF
  - -DBUILD_opencv_hdf=OFF
  - -DBUILD_opencv_ovis=OFF
  - -DBUILD_opencv_sfm=OFF
cuda: auto
cudnn: true
cuda_flags:
  - -DWITH_CUDA=ON
  - -DWITH_CUDNN=ON
  - -DOPENCV_DNN_CUDA=ON
  - -DCUDA_ARCH_BIN={compute_capability}
  - -DCUDA_ARCH_PTX=
  # These need NVIDIA's video and optical flow kits.
  - -DWITH_NVCUVID=OFF
  - -DWITH_NVCUVENC=OFF
  - -DBUILD_opencv_cudacodec=OFF
  - -DBUILD_opencv_cudaoptflow=OFF
cuda_proof: ['NVIDIA CUDA: +YES', 'cuDNN: +YES', 'To be built:.* cudafilters ']

# This wheel only puts lib/python on the path of the install's virtual environment, beside the right numpy.
fixups:
  - name: cv2's wheel
    files: [cv2-wheel/cv2.pth]
    content: "../../../../lib/python\n"
  - name: cv2's wheel
    files: [cv2-wheel/opencv_contrib_python-4.14.0.dist-info/METADATA]
    content: "Metadata-Version: 2.1\nName: opencv-contrib-python\nVersion: 4.14.0\nRequires-Dist: numpy\n"
  - name: cv2's wheel
    files: [cv2-wheel/opencv_contrib_python-4.14.0.dist-info/WHEEL]
    content: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
package_command: [sh, -c, "mkdir -p dist && python -m wheel pack --dest-dir dist {source}/cv2-wheel"]
artifacts: [{files: edgebuild-installed/**}, {files: dist/*.whl}]
smoke_test: opencv

variants:
  - when: {cuda: true}
    disk: 8G
    memory: 5G
  - when: {cuda: ">=11"}
    cuda_flags: [-DENABLE_CUDA_FIRST_CLASS_LANGUAGE=ON]
