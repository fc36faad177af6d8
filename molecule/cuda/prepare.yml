---
- name: Give the host a default toolkit, behind /etc/alternatives
  hosts: all
  gather_facts: false
  become: true
  tasks:
    - name: Get the toolkits
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, lab.toolkits]
      delegate_to: localhost
      become: false
      changed_when: false
      register: toolkits

    - name: Unpack the older one
      ansible.builtin.unarchive:
        src: "{{ toolkits.stdout_lines[0] }}"
        dest: /usr/local

    - name: Make it the default
      ansible.builtin.command: update-alternatives --install /usr/local/cuda cuda /usr/local/cuda-12.0 120
      changed_when: true

    - name: Write a kernel
      ansible.builtin.copy:
        content: "__global__ void twice(float *x) { x[threadIdx.x] *= 2; }\n"
        dest: /srv/kernel.cu
        mode: "0644"
