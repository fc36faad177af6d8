---
- name: Put /usr/local/cuda back, unless a job still uses it
  edgebuild.fleet._root_if_needed:
    module: _cuda_link
    options: {state: restored}
  become: true
  become_user: root
  # After a build with the default toolkit, any swap is another build's, and this one may have no root.
  when: cuda_state == 'restored' or cuda_lease | default('') != '/usr/local/cuda' or __cuda_swap.needs_root | default(false)
