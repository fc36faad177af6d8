---
argument_specs:
  main:
    short_description: Build TensorFlow, or any Bazel or make project, inside the host's memory
    description: >-
      Each variable from `tensorflow_source` down is a recipe's key with a prefix. It replaces the recipe's value;
      without a recipe, the variables are the recipe. A list of words may also be one string, split as a shell would.
    options:
      tensorflow_recipe:
        description: A shipped recipe's name, a family such as `tensorflow`, or the path of a recipe file on the controller.
        type: str
        default: ""
      tensorflow_bazel:
        description: The full path of Bazel. The default is the one that the `bazel` role has provided.
        type: str
      tensorflow_dir:
        description: Holds the source and Bazel's output. The default is `build_dir`, or `~/edgebuild`.
        type: str
      tensorflow_user:
        description: Who builds. The default is `build_user`, or the login user.
        type: str
      tensorflow_memory_limit:
        description: A hard limit for Bazel's build, such as `3G`. The default is `build_memory_limit`, or none.
        type: raw
      tensorflow_cache_url:
        description: A remote cache for Bazel, by an `http`, `https`, `grpc` or `grpcs` URL. The default is `build_cache_url`.
        type: str
        no_log: true
      tensorflow_executor_url:
        description: A remote executor, by a `grpc` or `grpcs` URL. The default is `build_executor_url`.
        type: str
        no_log: true
      tensorflow_install:
        description: Whether to install and test the result, through the `artifacts` role.
        type: bool
        default: true
      tensorflow_source:
        description: "A folder, `{git: URL, ref: NAME}`, or a pinned source as for the `download` action."
        type: raw
      tensorflow_unpack:
        description: The folders to take from the archive, under their full names. By default, all.
        type: raw
      tensorflow_fixups:
        description: >-
          Names of shipped fix-ups, paths of fix-up files, or edits as for the `source_fixups` module,
          each with an optional `when` and `repository`.
        type: raw
      tensorflow_extra_fixups:
        description: Fix-ups to make after those, keeping the recipe's.
        type: raw
      tensorflow_packages:
        description: Debian or Ubuntu packages that the build needs.
        type: raw
      tensorflow_compiler:
        description: The path of the gcc to use. By default the system's, or the newest that CUDA and the recipe accept.
        type: str
      tensorflow_python:
        description: >-
          The Python to build for, by path or quoted version; Ansible may use another.
          By default `/usr/bin/python3`, or the newest that the recipe accepts.
        type: raw
      tensorflow_python_packages:
        description: Requirements for pip that the build needs.
        type: raw
      tensorflow_python_constraints:
        description: Bounds for whatever pip installs, even only to compile a package, such as `Cython<3`.
        type: raw
      tensorflow_python_downloads:
        description: Package files, as sources for the `download` action. If given, pip uses these and no index.
        type: raw
      tensorflow_python_requirements:
        description: What the finished wheel will require. These are gathered before the compile, and for a mirror.
        type: raw
      tensorflow_virtualenv:
        description: Whether to install the packages in a virtual environment (the default). If not, they must be there.
        type: raw
      tensorflow_cuda:
        description: Whether to build with CUDA, through the `cuda` role. `auto` means where the board has a GPU.
        type: raw
      tensorflow_cudnn:
        description: Whether a CUDA build that has no `configure` uses cuDNN. One that has always does.
        type: bool
      tensorflow_cudnn_version:
        description: The cuDNN to build with, such as `8.2`. By default, the board's.
        type: raw
      tensorflow_cudnn_path:
        description: The folder that holds that cuDNN's `include` and `lib64`. By default, where the board's is.
        type: str
      tensorflow_compute_capability:
        description: The GPUs to compile for, such as `5.3,6.2`. By default, the board's.
        type: raw
      tensorflow_configure:
        description: >-
          Answers for `./configure`, merged with the recipe's and with those for Python and CUDA; or false to skip it.
        type: raw
      tensorflow_configure_creates:
        description: The file that proves that `./configure` worked. The default is `.tf_configure.bazelrc`.
        type: str
      tensorflow_keep_answers:
        description: Whether Bazel and packaging get configure's answers too, as TensorFlow 0.11 to 1.0 need.
        type: raw
      tensorflow_environment:
        description: Variables for configure, Bazel and packaging, merged with the recipe's.
        type: raw
      tensorflow_startup_flags:
        description: Bazel's options before the command.
        type: raw
      tensorflow_flags:
        description: Options for `bazel build` or make. Here and in the environment, `{python_version}` stands for the build's.
        type: raw
      tensorflow_cuda_flags:
        description: Options that only a CUDA build adds to those.
        type: raw
      tensorflow_extra_flags:
        description: Options to add after those, keeping the recipe's.
        type: raw
      tensorflow_targets:
        description: What to build.
        type: raw
      tensorflow_package_command:
        description: Runs in the source tree after a build that changed something. `{source}` stands for that tree.
        type: raw
      tensorflow_artifacts:
        description: What to install, as for `artifacts_files`.
        type: raw
      tensorflow_smoke_test:
        description: A shipped test's name, a script on the controller, or a command. A wheel has `tensorflow_wheel` by default.
        type: raw
