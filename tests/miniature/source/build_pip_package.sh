#!/bin/bash
# Like TensorFlow's: needs a bare `python` that has the package wheel, and only finds out here.
set -e
stage=$(mktemp -d)
mkdir "$stage/miniature"
cp bazel-bin/libminiature.so "$stage/miniature"
cd "$stage"
echo 'LIBRARY = __path__[0] + "/libminiature.so"' > miniature/__init__.py
echo 'from setuptools import setup
setup(name="miniature", version="1.0", packages=["miniature"], package_data={"": ["*.so"]})' > setup.py
python setup.py bdist_wheel --dist-dir "$1"
