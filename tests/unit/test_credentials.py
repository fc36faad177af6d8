"""What is masked, and passwords in the files of Bazel's server."""

import tracemalloc

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.credentials import Secrets, possible_secrets
from ansible_collections.edgebuild.fleet.plugins.module_utils.engines.bazel.server_logs import clear_server_logs


@pytest.mark.parametrize("path", ["services/T1/made-up-9", "made-up-9", "bot12:made-up-9/send", "a/made-up-9?b=c"])
def test_the_path_of_a_users_url_is_masked(path):
    url = f"https://hooks.example.org/{path}"
    shown = Secrets(possible_secrets(f"HOOK={url}")).hide(f"posting to {url} now")
    assert shown.startswith("posting to https://hooks.example.org/")
    assert "made-up" not in shown


def test_what_a_failed_action_printed_loses_its_secrets(tmp_path):
    output = tmp_path / "execroot/main/bazel-out/_tmp/action_outs/stderr-2"
    output.parent.mkdir(parents=True)
    output.write_text("refused made-up-9\n")
    clear_server_logs(str(tmp_path), Secrets(["made-up-9"]))
    assert output.read_text() == "refused ********\n"


def test_a_large_log_loses_its_passwords_and_nothing_else_in_little_memory(tmp_path):
    log, rest = tmp_path / "java.log.1", (b"\xff" + b"x" * 1000 + b"\n") * 8000
    log.write_bytes(b"[build, --remote_cache=http://fleet:hunter2@cache:80/a, --jobs=2]\n" + rest)
    (tmp_path / "java.log").symlink_to(log.name)

    tracemalloc.start()
    clear_server_logs(str(tmp_path), Secrets())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert (tmp_path / "java.log").read_bytes() == b"[build, --remote_cache=http://cache:80/a, --jobs=2]\n" + rest
    assert (tmp_path / "java.log").is_symlink()
    assert peak < 2**20
