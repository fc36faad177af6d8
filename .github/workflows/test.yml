---
name: Test
"on": [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # The lab makes hosts from namespaces and overlays, which need root, and a disk that is no overlay itself.
    container:
      image: debian:12
      options: --privileged
      volumes: [lab:/var/tmp/edgebuild-lab]
    steps:
      - name: Install what the tests cannot install for themselves
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends bzip2 ca-certificates curl g++ git make npm python3-venv
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # Some tests run the code of an earlier release.
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory "$PWD" && make test
