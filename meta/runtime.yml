---
requires_ansible: ">=2.16.0"
plugin_routing:
  # For a module without an action, Ansible looks for one named by what stands before the first underscore, and warns.
  modules:
    _build_disk: &plain {action_plugin: ansible.builtin.normal}
    _cache_server: *plain
    _cuda_link: *plain
    _jobs: *plain
    _power_mode: *plain
    _tfjs_library: *plain
