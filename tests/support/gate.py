"""Holds a build in the middle of a command, for as long as a test needs."""

from contextlib import contextmanager

# For a rule of make or Bazel.
WAIT = "while [ -e /tmp/gate-is-closed ]; do touch /tmp/gate-is-reached; sleep 0.2; done"
# For the miniature: the target //:gate, which waits once the library is linked.
_RULE = f'genrule(name = "gate", srcs = [":libminiature.so"], outs = ["passed"], local = 1, cmd = "{WAIT}; touch $@")'
FIXUP = {"name": "a gate", "files": ["BUILD"], "find": "sh_binary(", "replace": f"{_RULE}\n\nsh_binary ("}


@contextmanager
def closed(*hosts):
    for host in hosts:
        host.run("rm -f /tmp/gate-is-reached; touch /tmp/gate-is-closed")
    try:
        yield
    finally:
        let_through(*hosts)


def let_through(*hosts):
    for host in hosts:
        host.run("rm -f /tmp/gate-is-closed")


def is_reached(host):
    return host.run("test -e /tmp/gate-is-reached", check=False).returncode == 0
