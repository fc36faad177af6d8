---
# The first and last release of each distribution that packages openjdk-N-jdk-headless.
packaged:
  ubuntu:
    8: ["16.04", "24.04"]
    11: ["18.04", "24.04"]
    17: ["18.04", "24.04"]
    21: ["20.04", "24.04"]
  debian: &debian
    8: ["9", "9"]
    11: ["10", "11"]
    17: ["11", "12"]
    21: ["13", "13"]
  raspbian: *debian

# Eclipse Temurin, with the checksums from its official container images. It has no JDK 21 for 32-bit ARM.
archives:
  8:
    release: https://github.com/adoptium/temurin8-binaries/releases/download/jdk8u442-b06
    name: OpenJDK8U-jdk_{}_linux_hotspot_8u442b06.tar.gz
    sha256:
      x64: 5b0a0145e7790552a9c8767b4680074c4628ec276e5bb278b61d85cf90facafa
      aarch64: 1d1662bd8ca7edc9281c723d9eebafea940e6a41464bdc43a83b564bc974c7e5
      arm: c555750ee41799d30553bd9744c1ab9b8e6b2a2ea83195619a11ef30cc4154f4
  11:
    release: https://github.com/adoptium/temurin11-binaries/releases/download/jdk-11.0.24%2B8
    name: OpenJDK11U-jdk_{}_linux_hotspot_11.0.24_8.tar.gz
    sha256:
      x64: 0e71a01563a5c7b9988a168b0c4ce720a6dff966b3c27bb29d1ded461ff71d0e
      aarch64: 04e21301fedc76841fb03929ac6cacfbbda30b5693acfd515a8f34d4a0cdeb28
      arm: 9d14a076d1440161ab4c9736644e8e9f4719eb8e9f44c03470640960c3cd5e00
  21:
    release: https://github.com/adoptium/temurin21-binaries/releases/download/jdk-21.0.12%2B8
    name: OpenJDK21U-jdk_{}_linux_hotspot_21.0.12_8.tar.gz
    sha256:
      x64: e4446ff06a276155697597cc0f1b15da004ff083f4964a35271ecee567177370
      aarch64: eba38e871b02d407897bfe017ea35352dfc1420ef6d2112425b0c67325ca509d
