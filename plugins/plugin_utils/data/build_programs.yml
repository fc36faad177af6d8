---
# What a builder is given where its own is missing or too old. The first release that fits counts.
# CMake 4 refuses projects that ask for less than 3.5, so it is only for a recipe that wants it.
cmake:
  - version: 3.31.10
    bin: cmake/data/bin
    sha256:
      aarch64: a4a5615f31f692c9b9aa8b365704e4b76172348af6fa40e16fea3f118bb01194
      armv7l: 91410816db3beefe2f6032d721f9978c98dc7646e9992c0325486597164fab81
      x86_64: 2f766bb46367e5e0559fa33184653754bce044583a06014dcaebf8e6dff8a1f1
  - version: 4.1.3
    bin: cmake/data/bin
    sha256:
      aarch64: 3893eb9c20d8a8bac3d951bbef9a4ce9d5495cd35a08b4e08d76215f5ead5897
      armv7l: fd633c4395b1522caedf0b64034d1a48ea0e483f19e9c2985d14ee7152b21593
      x86_64: 81f11b72bc59cbe547d9f283487ef0519bf68176edffcdfa1a4dc5a52f292369
ninja:
  - version: 1.11.1.4
    bin: ninja-1.11.1.4.data/scripts
    sha256:
      aarch64: d3090d4488fadf6047d0d7a1db0c9643a8d391f0d94729554dbb89b5bdc769d7
      armv7l: 055f386fb550c2c9d6157e45e20a84d29c47968876b9c5794ae2aec46f952306
      x86_64: 096487995473320de7f65d622c3f1d16c3ad174797602218ca8c967f51ec38a0
# Those are wheels, which need this glibc.
glibc: {aarch64: "2.17", armv7l: "2.31", x86_64: "2.17"}
ccache:
  version: 4.11.2
  url: https://github.com/ccache/ccache/releases/download/v4.11.2/ccache-4.11.2.tar.xz
  sha256: 319390f276123968cfa565acc3da0b1e18414374b40ff25274230e6860352125
