---
- name: "Prepare: fetch the sources and tools on the controller"
  edgebuild.fleet._fetch:
    job: "{{ __stages_job }}"
    needs: "{{ __stages_needs }}"
    into_mirror: "{{ __fleet_run == 'mirror' }}"
