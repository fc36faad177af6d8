"""The commands in remedies, run as they are printed."""

import os
import re
import subprocess
import sys
import time

import lab
import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning import cuda, host_checks
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.tools.interpreters import choose_interpreter, probe_script

CONTROLLER = (sys.executable, sys.version_info[:2])


def remedy_of(decide, *arguments):
    with pytest.raises(FleetError) as refusal:
        decide(*arguments)
    return refusal.value.remedy


def command_in(text):
    return re.search("`(.*?)`", text)[1]


@pytest.mark.slow
def test_the_clock_is_set_right():
    with lab.hosts(lab.Spec("vm", kind="guest")) as (vm,):

        def problems():
            return list(host_checks._wrong_clock(int(vm.run("date +%s").stdout) - int(time.time())))

        for wrong in ("2001-01-01", "+3 days"):
            vm.run(f"date --set='{wrong}'", root=True)
            [(cause, remedy)] = problems()
            vm.run(command_in(remedy))
            assert problems() == []


def test_the_user_joins_the_gpus_groups():
    devices = [{"path": "/dev/gpu", "may_open": False, "group": group} for group in ("video", "audio")]
    survey = {"user": {"name": "builder", "exists": True}, "gpu_devices": devices}
    with lab.hosts(lab.Spec("board")) as (board,):
        board.run(command_in(remedy_of(cuda.check_gpu_access, survey)))
        assert {"video", "audio"} <= set(board.run("id -Gn builder").stdout.split())


@pytest.mark.slow
def test_a_host_without_python_gets_one():
    with lab.hosts(lab.Spec("bare", python="none")) as (bare,):

        def choose():
            return choose_interpreter(bare.run(probe_script("")).stdout, "", (2, 16), CONTROLLER)

        bare.run(command_in(remedy_of(choose)), input="y\n")
        assert choose() == "/usr/bin/python3"


@pytest.mark.slow
def test_the_controller_gets_an_ansible_that_reaches_an_old_board(tmp_path):
    remedy = remedy_of(choose_interpreter, "found 3.6 /usr/bin/python3", "", (2, 19), CONTROLLER)
    script = f"{remedy.partition(': ')[2]} && command -v ansible-playbook && ansible-playbook --version"
    output = subprocess.check_output(script, shell=True, text=True, env={**os.environ, "HOME": str(tmp_path)})
    assert f"{tmp_path}/.venvs/ansible-2.16/bin/ansible-playbook\nansible-playbook [core 2.16." in output
