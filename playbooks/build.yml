---
- name: Build, install and test on every host
  hosts: all
  gather_facts: false
  tasks:
    - name: Survey and plan
      ansible.builtin.import_tasks: tasks/plan.yml

    - name: Fetch on the controller, before any host changes
      edgebuild.fleet.download:
        source: "{{ item }}"
      loop: "{{ preflight_plan.downloads }}"
      loop_control:
        label: "{{ item.name }}"
      changed_when: false

    - name: Prepare
      ansible.builtin.import_tasks: tasks/prepare.yml

    # By position: Ansible would run hosts whose loop items differ one after the other.
    - name: Build and install each recipe
      ansible.builtin.include_tasks: tasks/recipe.yml
      loop: "{{ range(preflight_plan.builds | length) | list }}"
      loop_control:
        loop_var: __position

    - name: Report
      ansible.builtin.import_tasks: tasks/report.yml
