"""One build over SSH, good and then failing, with another made-up secret in each place that takes one."""

import base64
import hashlib
import json
import shutil
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import lab
import pytest
from ansible.parsing.vault import VaultLib, VaultSecret
from lab import bazels
from lab.wheels import published_wheel
from support import fleet, miniature
from support.leaks import ProcessWatch, files_with

SITE = "outside.invalid"
# As the host's syslog, which gets Ansible's and sudo's records.
SYSLOG = """
import socket
listener = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
listener.bind("/dev/log")
while True:
    open("/var/log/syslog", "ab").write(listener.recv(1 << 20) + b"\\n")
"""
ASK_AND_TELL = 'bazel --batch --bazelrc=/dev/null version && echo "answer $LICENCE"'
# Like real tools, these echo what they were given.
FIXUPS = [
    {"name": "tell", "files": ["configure"], "find": "command -v bazel", "replace": ASK_AND_TELL},
    {"name": "tell", "files": ["build_pip_package.sh"], "find": "set -e", "replace": 'set -e; echo "$@ $FEED"'},
    {
        "name": "use",
        "files": ["BUILD"],
        "find": "cc_binary(",
        "replace": 'genrule(name = "broken", outs = ["b"], cmd = "echo refused $$GRANT $$FEED; false")\ncc_binary(',
    },
]


def secret(place):
    return f"zq7-{place}-4x"


class Proxy(SimpleHTTPRequestHandler):
    """Answers for every host with its own files, to those who know its password."""

    def do_GET(self):  # noqa: N802
        if base64.b64encode(f"me:{secret('proxy')}".encode()).decode() != self.headers["Proxy-Authorization"][6:]:
            return self.send_error(407)
        self.path = urlsplit(self.path).path
        return super().do_GET()


@pytest.fixture
def proxy(tmp_path):
    (tmp_path / "web").mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Proxy, directory=tmp_path / "web")) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://me:{secret('proxy')}@127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def host():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        variables = {"build_cache_port": probe.getsockname()[1], "build_cache_listen": "127.0.0.1"}
    packages = [*fleet.TOOLS, "nginx-light", "cron", "acl"]
    with lab.hosts(lab.Spec("board", packages=packages, vars=variables)) as (board,):
        board.run("cat > /root/syslog.txt", root=True, input=SYSLOG)
        board.run("umask 0; setsid python3 /root/syslog.txt < /dev/null > /dev/null 2>&1 &", root=True)
        yield board


@pytest.mark.slow
def test_no_secret_is_written_or_shown(tmp_path, host, proxy):
    wheel = Path(shutil.copy(published_wheel("six==1.16.0", "3.11", "any"), tmp_path / "web")).name
    shutil.copy(miniature.source()["path"], tmp_path / "web")
    bazel, kept = bazels.official(), tmp_path / "kept"
    kept.mkdir()
    vaulted = VaultLib().encrypt(secret("flag"), VaultSecret(b"open")).decode()
    (tmp_path / "vault-password").write_text("open")

    def build(password, *arguments, **more):
        variables = {
            "build_recipe": miniature.WHEEL_RECIPE,
            "build_store": kept / "store",
            "build_lock": kept / "fleet.lock",
            "build_download_cache": tmp_path / "downloads",
            "build_proxy": proxy,
            "build_no_proxy": "127.0.0.1,.org",
            "build_cache_host": "board",
            "build_user": "worker",
            "bazel_source": {"path": bazel, "sha256": hashlib.sha256(bazel.read_bytes()).hexdigest()},
            "tensorflow_source": {
                "url": f"http://me:{secret('source')}@{SITE}/miniature.tar.gz",
                "sha256": miniature.source()["sha256"],
            },
            "tensorflow_extra_fixups": FIXUPS,
            "tensorflow_python_packages": ["setuptools", "wheel", f"six @ http://me:{secret(password)}@{SITE}/{wheel}"],
            "tensorflow_package_command": [
                "bazel-bin/build_pip_package",
                "{source}/dist",
                f"http://me:{secret('command')}@x",
            ],
            "tensorflow_environment": {"FEED": f"https://{SITE}/?token={secret('environment')}"},
            "tensorflow_configure": {"LICENCE": secret("answer")},
            "tensorflow_extra_flags": ["--action_env=GRANT={{ vaulted }}", "--action_env=FEED", "--announce_rc"],
            "vaulted": {"__ansible_vault": vaulted},
            **more,
        }
        (tmp_path / "variables.json").write_text(json.dumps(variables, default=str))
        options = ["-e", f"@{tmp_path}/variables.json", f"--vault-password-file={tmp_path}/vault-password", "--diff"]
        result = lab.playbook(lab.REPOSITORY / "build.yml", [host], *options, *arguments)
        with (kept / "screen").open("a") as screen:
            screen.write(result.stdout)
        return result

    host.run("useradd --create-home worker", root=True)
    with ProcessWatch("zq7-") as watch:
        good = build("pip", "-vvv")
        assert good.returncode == 0, good.stdout.partition("PLAY RECAP")[2]
        again = build("changed", "-v")
        failing = {"tensorflow_targets": ["//:broken"], "tensorflow_configure": {"LICENCE": secret("other")}}
        drifted = build("pip", "-v", **failing)
        failed = build("pip", "-vvv", build_lock_update="yes", **failing)

    assert again.returncode == 0, again.stdout.partition("PLAY RECAP")[2]
    assert "this host has it" in again.stdout
    assert "differs from the lock file: configure (LICENCE <digest" in drifted.stdout
    assert "refused ******** https://outside.invalid/" in failed.stdout.partition("FLEET *")[2]
    assert miniature.source()["sha256"] in (kept / "fleet.lock").read_text()
    assert wheel in (kept / "fleet.lock").read_text()
    assert "COMMAND=" in host.run("cat /var/log/syslog", root=True).stdout

    password = (kept / "store/cache-password").read_text().strip()
    (kept / "store/cache-password").unlink()
    pattern = f"zq7-[a-z]*|{password}"
    (kept / "search").write_text(
        host.run("grep -rsoEaf - /home /var/log /tmp", root=True, input=pattern, check=False).stdout
    )
    # A command's own arguments cannot be hidden.
    processes = [line for line in watch.seen if "build_pip_package" not in line]
    (kept / "processes").write_text("\n".join(processes))
    assert files_with(pattern, kept) == []
