---
- name: source | Download the speech tree
  edgebuild.fleet.download:
    source: "{{ __deepspeech_speech.source }}"
    dest: "{{ __deepspeech_speech.archive }}"
    own: true
  register: __deepspeech_archive

- name: source | Unpack the speech tree
  edgebuild.fleet.source_tree:
    archive: "{{ __deepspeech_archive.dest }}"
    dest: "{{ __deepspeech_speech.source_dir }}"
    id: "{{ __deepspeech_speech.source_id }}"
  register: __deepspeech_tree

- name: source | Make the speech tree's fix-ups
  edgebuild.fleet.source_fixups:
    root: "{{ __deepspeech_speech.source_dir }}"
    fixups: "{{ __deepspeech_speech.fixups }}"
  when: __deepspeech_speech.fixups | length > 0 and not (ansible_check_mode and __deepspeech_tree is changed)

# A fork may come with a link of its own, to a place that is not there.
- name: source | Link native_client into TensorFlow
  ansible.builtin.file:
    path: "{{ __deepspeech_job.source_dir }}/native_client"
    src: ../speech/native_client
    state: link
    force: true
    follow: false
  when: not (ansible_check_mode and __deepspeech_tree is changed)

- name: source | Claim the speech model's folders
  edgebuild.fleet._own_path:
    path: "{{ item | dirname }}"
    state: claimed
  loop: "{{ __deepspeech_speech.uploads | map(attribute='dest') | list }}"

- name: source | Copy the speech model
  ansible.builtin.copy:
    src: "{{ item.src }}"
    dest: "{{ item.dest | dirname }}/"
    mode: "0644"
  loop: "{{ __deepspeech_speech.uploads }}"
  loop_control:
    label: "{{ item.src }}"
