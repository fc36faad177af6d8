---
argument_specs:
  main:
    short_description: Install the JDK that a Bazel needs, beside the system's default Java
    options:
      jdk_version:
        description: The JDK's major version, such as 8 or 11. It overrides `jdk_bazel_version`.
        type: raw
        default: ""
      jdk_bazel_version:
        description: Install a JDK that can bootstrap this version of Bazel.
        type: raw
        default: ""
      jdk_source:
        description: >-
          A tar archive of the JDK, as a source of the `download` action: `sha256`, and `url` or `path`.
          It replaces the distribution's package and the shipped pin.
        type: dict
        default: {}
      jdk_dir:
        description: Where archives are unpacked. By default `tools/jdk` in `build_dir`.
        type: str
      jdk_user:
        description: The user who unpacks and owns an archive. By default `build_user`, or else the login user.
        type: str
