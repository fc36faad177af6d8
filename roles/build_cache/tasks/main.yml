---
- name: Install nginx and cron
  ansible.builtin.include_tasks: packages.yml
  when: build_cache_state == 'present'

- name: Run nginx as the login user
  edgebuild.fleet._cache_server:
    state: "{{ build_cache_state }}"
    dir: "{{ build_cache_dir }}"
    size: "{{ build_cache_size }}"
    listen: "{{ build_cache_listen }}"
    port: "{{ build_cache_port }}"
    password: "{{ build_cache_password }}"
  become: false
  register: __build_cache_server

- name: Keep it running, and within its size
  ansible.builtin.cron:
    name: edgebuild.fleet cache
    job: "{{ __build_cache_server.upkeep | quote }}"
    state: "{{ build_cache_state }}"
  become: false
  when: not (ansible_check_mode and __build_cache_server is changed)
