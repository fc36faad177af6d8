---
- name: restore | See whether /usr/local/cuda is swapped
  edgebuild.fleet._cuda_link:
    state: restored
  check_mode: true
  become: false
  register: __cuda_link

- name: restore | Put /usr/local/cuda back, unless a job still uses it
  edgebuild.fleet._cuda_link:
    state: restored
  become: true
  become_user: root
  vars:
    # Then any swap is another build's, and this one may have no root.
    __cuda_kept_default: >-
      {{ cuda_lease | default('') == '/usr/local/cuda' and __cuda_swap | default({'skipped': true}) is skipped }}
  when:
    - __cuda_link.needs_root and not ansible_check_mode
    - cuda_state == 'restored' or not __cuda_kept_default | bool
