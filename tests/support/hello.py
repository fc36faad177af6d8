"""A C project for `engine: make`, which builds in a second."""

import hashlib
import json
import tarfile

import lab
from lab.cache import digest

from . import gate

_MAKEFILE = f"""\
WHOM = world
hello: hello.c
	echo ran >> /tmp/make-runs
	{gate.WAIT}
	$(CC) -DWHOM='"$(WHOM)"' -o $@ $<
"""
_PROGRAM = '#include <stdio.h>\nint main(void) { puts("%s, " WHOM); }\n'
_SMOKE_TEST = 'import subprocess\nsubprocess.check_call(["bin/hello"])\n'


def builder(name, **options):
    return lab.Spec(name, packages=["g++", "make"], **options)


def archive(files):
    """A pinned source that holds these texts."""

    def build(folder):
        (folder / "source").mkdir()
        for name, text in files.items():
            (folder / "source" / name).write_text(text)
        with tarfile.open(folder / "source.tar.gz", "w:gz") as packed:
            packed.add(folder / "source", "source")

    path = lab.cached(f"source-{digest(files)}", build) / "source.tar.gz"
    return {"path": str(path), "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}


def source(greeting="Hello"):
    return archive({"Makefile": _MAKEFILE, "hello.c": _PROGRAM % greeting})


def recipe(folder, name="hello", **keys):
    """Writes the manual's example, with these keys changed, and returns its path."""
    (folder / "check_hello.py").write_text(_SMOKE_TEST)
    usual = {
        "source": source(),
        "engine": "make",
        "family": "hello",
        "packages": ["gcc", "libc6-dev"],
        "artifacts": [{"files": "hello", "into": "bin"}],
        "smoke_test": "check_hello.py",
    }
    (folder / f"{name}.yml").write_text(json.dumps({**usual, **keys}))
    return folder / f"{name}.yml"


def says(host, name="hello"):
    """Nothing, where it is not installed."""
    return host.run(f".local/opt/{name}/current/bin/hello", check=False).stdout.strip()


def makes(host):
    """How often the host has begun to compile it."""
    return host.run("cat /tmp/make-runs", check=False).stdout.count("ran")


def forget(host):
    """Makes a shared host, and its store, as good as new."""
    host.run("rm -rf edgebuild .local/opt /tmp/make-runs")
    lab.cache.call("rm", "-rf", host.variables()["build_store"])
