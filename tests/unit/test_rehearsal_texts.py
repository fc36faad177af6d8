"""What the rehearsal reads out of commands and sources, and what its bug report leaves out."""

import base64
import re
import shlex

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.credentials import Secrets, evident_secrets
from ansible_collections.edgebuild.fleet.plugins.module_utils.rehearsal.headers import always_included
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.wants import needs_a_shell, wants_of
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.report.anonymity import anonymous


@pytest.mark.parametrize(
    ("script", "sure", "unsure"),
    [
        ("strip app && zip -r 'a b.zip' app", ["strip", "zip"], []),
        ("cd dist && zip a.zip app && ./pack", ["zip"], []),
        ("strip app; zip a.zip app", [], ["strip", "zip"]),
        ("pigz < app | tee app.gz", [], ["pigz", "tee"]),
        ("pigz app || gzip app", [], []),
        ("pip install auditwheel && auditwheel repair a.whl", [], []),
        ("python -m pip install auditwheel && auditwheel repair a.whl", [], []),
        (". ./env.sh && pack", [], []),
        ("PATH=tools pack", [], []),
        ("gcc -o packer packer.c && ./packer", ["gcc"], []),
        ("if command -v upx; then upx app; fi", [], []),
        ("cat <<END\nno command\nEND", [], []),
        ("find . -exec strip {} \\; -print", [], []),
        ("$PACKER app", [], []),
        ("echo 'unfinished", [], []),
        ("echo '&&' nothing", [], []),
    ],
)
def test_a_program_is_sure_only_where_the_command_fails_without_it(script, sure, unsure):
    programs = [want for want in wants_of(["sh", "-c", script])[1:] if want.kind == "program"]
    assert [want.name for want in programs if want.is_sure] == sure
    assert [want.name for want in programs if not want.is_sure] == unsure


@pytest.mark.parametrize(
    ("command", "is_refused"),
    [
        ("mkdir -p out && cp app out", True),
        ("./version > out/version", True),
        ("TOKEN=abc gh release upload", True),
        ("cut -d | list.txt", False),
        ("find . -exec strip {} ; -print", False),
        ("make dist NAME=app", False),
    ],
)
def test_a_command_that_only_a_shell_could_run_is_told_from_others(command, is_refused):
    assert needs_a_shell(command.split()) == is_refused


@pytest.mark.parametrize(
    ("secret", "echo"),
    [
        ("correct horse battery staple", "refused correct horse\n  battery staple for"),
        ("Tr0ub'4dor\\&3xyzzy", repr({"SIGN_PASSWORD": "Tr0ub'4dor\\&3xyzzy"})),
        ("Tr0ub'4dor-3xyzzy", "+ sign " + shlex.quote("Tr0ub'4dor-3xyzzy")),
        ("abcdef1234567", "Basic " + base64.b64encode(b"abcdef1234567\n").decode()),
    ],
)
def test_a_password_is_masked_also_where_a_tool_wraps_quotes_or_encodes_it(secret, echo):
    shown = Secrets(evident_secrets(f"SIGN_PASSWORD={secret}")).hide(echo)
    assert not re.search("correct|horse|battery|staple|Tr0ub|4dor|xyzzy|YWJjZGVm", shown)


def test_a_header_under_a_condition_is_not_asked_for():
    text = '#include <zlib.h>\n#ifdef _WIN32\n# include <windows.h>\n#else\n#endif\n  #  include "a/b.h"\n'
    assert list(always_included(text)) == ["zlib.h", "a/b.h"]


KNOWN = {"alice": "USER", "/home/alice/edgebuild": "BUILD_DIR", "nano-1": "board-1", "pi": "USER"}


@pytest.mark.parametrize(
    ("text", "private"),
    [
        ("ssh: connect to host 192.0.2.11 port 22: No route to host", ["192.0.2"]),
        ("Failed to connect to 2001:db8::7, port 443", ["db8"]),
        ("alice@nano-1: Permission denied", ["alice", "nano-1"]),
        ("fatal: unable to access 'https://bob:hunter22@git.acme.de/bob/x.git/'", ["bob", "hunter22", "acme"]),
        ("git@forge.acme.de:robots/arm.git: Permission denied", ["acme", "robots"]),
        ("Could not resolve host: artifactory", ["artifactory"]),
        ("HTTPSConnectionPool(host='index.acme.de', port=443): Max retries", ["acme"]),
        ("https://github.com/a/b.zip?token=abcdef123456 returned 404", ["abcdef"]),
        ("cannot read /home/carol/keys and /media/dave/stick", ["carol", "dave"]),
        ("/tmp/pip-of-alice/x and /var/tmp/_bazel_alice", ["alice"]),
        ("Author: Erin <erin@example.org>, link 00:04:4b:e6:2a:11", ["erin@", "4b:e6"]),
        ("export API_TOKEN=abcdef123456", ["abcdef"]),
        ("> Authorization: Bearer abc123.def456", ["abc123"]),
        ("remote: ghp_A1b2C3d4E5f6G7h8i9 has expired", ["A1b2"]),
        ("nas.local is not mounted", ["nas"]),
    ],
)
def test_a_bug_report_loses_what_is_private(text, private):
    assert not [word for word in private if word in anonymous(text, KNOWN)]


@pytest.mark.parametrize(
    "text",
    [
        "Error downloading https://github.com/google/re2/archive/2020-01-01.tar.gz: 404",
        "opencv_contrib-4.14.0.94.tar.gz needs numpy==1.16.6 and pip, at 0:12:34",
        "CMake 3.31.10 (supplied), Ninja 1.11.1.4 (supplied)",
        "core/io.cc:12:3: error: 'std::vector' in absl::base::add has no member",
        "no such package '@rules_cc//cc': libcudnn.so.9.10.2",
    ],
)
def test_and_keeps_what_a_maintainer_needs(text):
    assert anonymous(text, KNOWN) == text


def test_a_script_that_mentions_a_password_does_not_garble_the_log():
    script = "connect(password=given)\n# Each of the files is sent in turn.\n"
    assert Secrets(evident_secrets(script)).hide("24 of the 24 symbols") == "24 of the 24 symbols"
