---
argument_specs:
  main:
    short_description: Build DeepSpeech or Coqui STT, with the client and the Python binding
    description: Each variable from `deepspeech_model` down replaces a value of the recipe.
    options:
      deepspeech_recipe:
        description: A shipped recipe's name, or the path of a recipe file on the controller. It gives every other default.
        type: str
        default: deepspeech-0.9
      deepspeech_bazel:
        description: The full path of Bazel. The default is the one that the `bazel` role has provided.
        type: str
      deepspeech_dir:
        description: Holds the sources and Bazel's output. The default is `build_dir`, or `~/edgebuild`.
        type: str
      deepspeech_user:
        description: Who builds. The default is `build_user`, or the login user.
        type: str
      deepspeech_memory_limit:
        description: A hard limit for Bazel and make, such as `3G`. The default is `build_memory_limit`, or none.
        type: raw
      deepspeech_install:
        description: Whether to install and test the result, through the `artifacts` role.
        type: bool
        default: true
      deepspeech_model:
        description: An English speech model on the controller, for the smoke test. Without it, inference is untested.
        type: str
      deepspeech_alphabet:
        description: The alphabet of a 2018 model, on the controller. By default, the source tree's.
        type: str
      deepspeech_source:
        description: The pinned speech tree, as for the `download` action.
        type: raw
      deepspeech_fixups:
        description: Edits to the speech tree.
        type: raw
      deepspeech_describe:
        description: What `git describe --long` prints for the speech tree, up to `-g`, such as `v0.9.3-0`.
        type: str
      deepspeech_tensorflow_describe:
        description: The same for the fork.
        type: str
      deepspeech_tensorflow_source:
        description: The pinned fork of TensorFlow.
        type: raw
      deepspeech_tensorflow_unpack:
        description: The folders to take from the fork's archive. By default, all.
        type: raw
      deepspeech_tensorflow_fixups:
        description: Edits to the fork.
        type: raw
      deepspeech_tensorflow_extra_fixups:
        description: Edits to the fork after those, keeping the recipe's.
        type: raw
      deepspeech_library:
        description: The file in `bazel-bin/native_client` that the client and the binding link to.
        type: str
      deepspeech_exports:
        description: The symbols that it must export, as for the `library_exports` module.
        type: raw
      deepspeech_client:
        description: The client's make target, which is also the name of the Python module.
        type: str
      deepspeech_bindings:
        description: The folder in `native_client` where `make bindings` makes the wheel.
        type: str
      deepspeech_decoder:
        description: The folder in `native_client` that makes the decoder's wheel, the Bazel target of its op library, or false.
        type: raw
      deepspeech_decoder_flags:
        description: Options for `bazel build` of that target.
        type: raw
      deepspeech_gpu_project:
        description: The wheel's name in a CUDA build. A recipe without one cannot use CUDA.
        type: str
      deepspeech_swig:
        description: The full path of SWIG. By default it is PyPI's 4.0.2 where the decoder's wheel is built, and otherwise the system's.
        type: str
      deepspeech_make_variables:
        description: Variables for make's command line. An `EXTRA_` one adds to the role's; any other replaces it.
        type: raw
      deepspeech_artifacts:
        description: What to install besides the library, the client, the wheel and the decoder.
        type: raw
      deepspeech_compiler: {type: raw, description: "Like `tensorflow_compiler`, which is its default."}
      deepspeech_python: {type: raw, description: "Like `tensorflow_python`, which is its default."}
      deepspeech_compute_capability: {type: raw, description: "Like `tensorflow_compute_capability`, which is its default."}
      deepspeech_cudnn: {type: bool, description: "Like `tensorflow_cudnn`."}
      deepspeech_cudnn_version: {type: raw, description: "Like `tensorflow_cudnn_version`, which is its default."}
      deepspeech_cudnn_path: {type: raw, description: "Like `tensorflow_cudnn_path`, which is its default."}
      deepspeech_cuda: {type: raw, description: "Like `tensorflow_cuda`."}
      deepspeech_packages: {type: raw, description: "Like `tensorflow_packages`."}
      deepspeech_python_packages: {type: raw, description: "Like `tensorflow_python_packages`."}
      deepspeech_python_constraints: {type: raw, description: "Like `tensorflow_python_constraints`."}
      deepspeech_python_downloads: {type: raw, description: "Like `tensorflow_python_downloads`."}
      deepspeech_keep_answers: {type: raw, description: "Like `tensorflow_keep_answers`."}
      deepspeech_python_requirements:
        description: What the finished wheels will require, besides those packages. They are gathered before the compile.
        type: raw
      deepspeech_virtualenv: {type: raw, description: "Like `tensorflow_virtualenv`."}
      deepspeech_configure: {type: raw, description: "Like `tensorflow_configure`."}
      deepspeech_configure_creates: {type: raw, description: "Like `tensorflow_configure_creates`."}
      deepspeech_environment: {type: raw, description: "Like `tensorflow_environment`."}
      deepspeech_startup_flags: {type: raw, description: "Like `tensorflow_startup_flags`."}
      deepspeech_flags: {type: raw, description: "Like `tensorflow_flags`."}
      deepspeech_cuda_flags: {type: raw, description: "Like `tensorflow_cuda_flags`."}
      deepspeech_extra_flags: {type: raw, description: "Like `tensorflow_extra_flags`."}
      deepspeech_targets: {type: raw, description: "Like `tensorflow_targets`."}
      deepspeech_smoke_test: {type: raw, description: "Like `tensorflow_smoke_test`."}
