---
- name: "Survey: read each host"
  edgebuild.fleet._survey:
  become: false
  register: __stages_survey
  tags: [survey]

- name: Plan once, then only carry out
  when: ansible_run_tags | list != ['survey']
  block:
    - name: "Plan: work out what each host needs"
      edgebuild.fleet._plan_host:
        playbook: "{{ __fleet_run }}"
        survey: "{{ __stages_survey.survey }}"
      become: true
      become_user: root
      register: __stages_host
      # The result holds the user's flags and URLs, which -v would print.
      no_log: true
      tags: [plan]

    - name: "Plan: form the groups"
      edgebuild.fleet._plan:
        playbook: "{{ __fleet_run }}"
      run_once: true # noqa: run-once[task]
      register: __stages_plan
      tags: [plan]

    - name: Prepare, build, collect and install, each group at its own pace
      ansible.builtin.import_tasks: turn.yml

    # The table and the report come from the callback `summary`, which also runs when every host has failed.
    - name: "Report: write the lock file, if there is one"
      edgebuild.fleet._lock:
        plan: "{{ __stages_plan.plan }}"
        last: "{{ __stages_turn }}"
      run_once: true # noqa: run-once[task]
