---
- name: Install a second toolkit and compile with it through /usr/local/cuda
  hosts: all
  gather_facts: false
  vars:
    repository: "{{ lookup('ansible.builtin.pipe', ansible_playbook_python ~ ' -m lab.toolkits').splitlines()[1] }}"
  tasks:
    - name: Checksum the repository
      ansible.builtin.stat:
        path: "{{ repository }}"
        checksum_algorithm: sha256
      delegate_to: localhost
      register: deb

    - name: Install the toolkit and swap
      ansible.builtin.include_role:
        name: edgebuild.fleet.cuda
      vars:
        cuda_state: swapped
        cuda_version: "12.4"
        cuda_toolkit_source: {path: "{{ deb.stat.path }}", sha256: "{{ deb.stat.checksum }}"}

    - name: Compile
      edgebuild.fleet.governed_command:
        argv: [/usr/local/cuda/bin/nvcc, --ptx, /srv/kernel.cu, -o, /home/builder/kernel.ptx]
        creates: [/home/builder/kernel.ptx]
        state_dir: /home/builder/runs/kernel
        lease: "{{ cuda_lease }}"

    - name: Restore
      ansible.builtin.include_role:
        name: edgebuild.fleet.cuda
        tasks_from: restore
