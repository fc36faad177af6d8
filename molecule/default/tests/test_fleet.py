"""What build.yml leaves on each host."""

import lab
import pytest
from support import miniature
from support.tasks import recap, run_playbook

HOMES = {"python27": "/home/builder", "python36": "/home/edgebuild", "current": "/home/builder"}


@pytest.fixture
def name(host):
    return lab.molecule_host(host).name


@pytest.fixture
def prefix(name):
    return f"{HOMES[name]}/.local/opt/miniature/current"


@pytest.fixture
def work(name):
    return f"{'/srv' if name == 'current' else HOMES[name]}/edgebuild/work/miniature"


def test_the_installed_library_multiplies(host, prefix):
    python = host.check_output("command -v python3 || command -v python2")
    assert host.check_output("cd %s && %s smoke_test.py", prefix, python) == "[[22, 28], [49, 64]]"


def test_an_ordinary_user_built_it_even_where_root_logs_in(host, name, prefix, work):
    user = HOMES[name].rpartition("/")[2]
    assert host.check_output("find %s/ %s -not -user %s", prefix, work, user) == ""


def test_configure_ran_once_in_two_runs(host, work):
    assert host.file(f"{work}/configure-runs").content_string == "ran\n"


def test_bazel_wrote_nothing_outside_build_dir(host, name):
    assert not host.file(f"{HOMES[name]}/.cache/bazel").exists


def test_hosts_that_differ_each_build_and_keep_their_work(tmp_path):
    # Where nothing is installed, since a host's own install would spare it the build.
    variables = miniature.variables(build_store=tmp_path, build_memory_limit="1 GB", artifacts_dir="~/elsewhere")
    result = run_playbook("build", [lab.molecule_host(each) for each in HOMES], "--check", "--forks=1", **variables)
    assert result.stdout.count("this host builds it") == 3, result.stdout
    assert [counts["changed"] for counts in recap(result.stdout).values()] == [1, 1, 1], "The install alone."


def test_no_process_is_left(host):
    assert not [process for process in host.process.filter() if process.comm == "java"]
