"""The recipe tflite-2.14 from fresh hosts, through TensorFlow's own configure and BUILD files."""

import lab
import pytest
from lab import bazels, tflite
from support.tasks import recap, run_playbook

PROGRAM = """
#include <stdio.h>
#include "tensorflow/lite/c/c_api.h"
int main(void) { return puts(TfLiteVersion()) < 0; }
"""


@pytest.mark.slow
def test_fresh_hosts_get_a_library_that_runs_add_bin(tmp_path):
    bazel = bazels.from_conda("6.5.0")
    specs = [
        lab.Spec(name, suite="trixie", binds=[bazel.parents[1], tflite.repositories()]) for name in ("first", "second")
    ]
    variables = {"build_recipe": "tflite-2.14", "build_memory_limit": "3G", "bazel_executable": bazel}
    variables.update(tflite.offline_variables())
    with lab.hosts(*specs) as hosts:
        first = run_playbook("build", hosts, **variables)
        (tmp_path / "first.log").write_text(first.stdout)
        assert first.returncode == 0, first.stdout[-8000:]
        for host in hosts:
            tested, usage = first.stdout.partition(f"Tested on {host.name}:\n")[2].splitlines()[:2]
            assert tested == "  add.bin gives 3, 9 for 1, 3"
            host.run("cat > main.c", input=PROGRAM)
            host.run(usage.partition("Use it with: ")[2])
            assert host.run("./a.out").stdout == "2.14.1\n"

        second = run_playbook("build", hosts, **variables)
        assert [(count["changed"], count["failed"]) for count in recap(second.stdout).values()] == [(0, 0)] * len(hosts)
