---
# Besides those in the roles' argument specs.
of_playbooks:
  - build_after_install
  - build_batch
  - build_builder
  - build_cache_address
  - build_cache_host
  - build_cache_url
  - build_dir
  - build_download_cache
  - build_executor_url
  - build_lock
  - build_lock_update
  - build_memory_limit
  - build_mirror
  - build_no_proxy
  - build_proxy
  - build_recipe
  - build_reconnect_timeout
  - build_report_dir
  - build_store
  - build_together
  - build_user
  - build_wait
  - clean_keep
  - enroll_disk
  - enroll_overwrite
  - enroll_public_key
  - enroll_set_clock
  - power_fastest
  - rollback_names
  - rollback_to
# Each has a variable for every setting of a recipe, such as opencv_extra_flags.
of_families: [llama_cpp, onnxruntime, opencv, pytorch, torchvision]
set_by_roles:
  - artifacts_installed
  - bazel_environment
  - bazel_path
  - build_installed
  - cuda_lease
  - cuda_runtime
  - cuda_toolkit_path
  - jdk_home
  - preflight_host
  - preflight_plan
  - tensorflow_build
