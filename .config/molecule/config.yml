---
# Shared by every scenario. A scenario lists its platforms with the options of tests/lab/spec.py.
prerun: false
dependency:
  name: galaxy
  enabled: false
driver:
  name: default
ansible:
  cfg:
    defaults:
      host_key_checking: true
      timeout: 60
      callback_result_format: yaml
    connection:
      pipelining: true
  env:
    ANSIBLE_COLLECTIONS_PATH: ${MOLECULE_PROJECT_DIRECTORY}/collections
    EDGEBUILD_LAB: ${EDGEBUILD_LAB:-/var/tmp/edgebuild-lab}
    EDGEBUILD_LAB_GROUP: ${MOLECULE_SCENARIO_DIRECTORY}
    # Ansible's paramiko plugin reads no known_hosts but that of the home folder.
    HOME: ${EDGEBUILD_LAB:-/var/tmp/edgebuild-lab}/home
    # Without cached bytecode, each start of Ansible takes seconds longer.
    PYTHONDONTWRITEBYTECODE: ""
    PYTHONPATH: ${MOLECULE_PROJECT_DIRECTORY}/tests
  playbooks:
    create: ${MOLECULE_PROJECT_DIRECTORY}/molecule/shared/create.yml
    destroy: ${MOLECULE_PROJECT_DIRECTORY}/molecule/shared/destroy.yml
verifier:
  name: testinfra
scenario:
  create_sequence: [create, prepare]
  converge_sequence: [create, prepare, converge]
  destroy_sequence: [destroy]
  test_sequence: [destroy, create, prepare, converge, idempotence, verify, destroy]
