---
- name: bootstrap | Refuse a path that compile.sh would split
  ansible.builtin.fail:
    msg: >-
      Bazel's compile.sh cannot work in {{ __bazel_work_dir }}, since it does not quote its paths.
      Set build_dir to a path of ASCII letters, digits and ._+@- only.
  when: __bazel_work_dir is search('[^A-Za-z0-9/._+@-]')

# These two only ask, in check mode: a predicted change is their answer.
- name: bootstrap | Look for a running bootstrap
  edgebuild.fleet.governed_command:
    state_dir: "{{ __bazel_state_dir }}"
    state: stopped
  check_mode: true
  register: __bazel_running

- name: bootstrap | Look for one that finished unwatched
  edgebuild.fleet.governed_command: &job
    label: "Bazel {{ __bazel_choice.version }}'s bootstrap"
    # Its scripts call `python`, which newer systems lack.
    argv: [bash, -c, 'PATH="$PATH:$0" exec bash ./compile.sh', "{{ __bazel_work_dir }}/bin"]
    chdir: "{{ __bazel_work_dir }}/source"
    environment: >-
      {{ __bazel_choice.bootstrap.environment | combine(__bazel_job_environment, bazel_bootstrap_environment) }}
    # compile.sh needs no network, and puts its whole environment on a command line.
    proxy: {}
    creates: [output/bazel]
    inputs: ["{{ __bazel_choice.origin }}", "{{ __bazel_choice.bootstrap.fixups }}"]
    state_dir: "{{ __bazel_state_dir }}"
    memory_limit: "{{ bazel_memory_limit }}"
  check_mode: true
  register: __bazel_unfinished

- name: bootstrap | Lay out a fresh source tree
  ansible.builtin.include_tasks: source.yml
  when: __bazel_unfinished.changed and not __bazel_running.changed

- name: bootstrap | Start compiling Bazel
  edgebuild.fleet.governed_command:
    <<: *job
    state: started
  register: __bazel_started

- name: bootstrap | Wait for the compile
  edgebuild.fleet.governed_command:
    <<: *job
    run_id: "{{ __bazel_started.run_id }}"

- name: bootstrap | Offer the result
  ansible.builtin.set_fact:
    __bazel_candidate:
      binary: "{{ __bazel_work_dir }}/source/output/bazel"
      leftovers: "{{ __bazel_work_folders + [__bazel_copy.dest | default(__bazel_download)] }}"
