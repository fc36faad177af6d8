"""The code of release 0.2.0, from git's history."""

import subprocess

import lab
import pytest
from lab.cache import call

COMMIT = "12248bd"


def release():
    def unpack(folder):
        call("git", "-C", lab.REPOSITORY, "archive", f"--output={folder}/release.tar", COMMIT)
        call("tar", "-xf", "release.tar", cwd=folder)

    if subprocess.run(["git", "-C", lab.REPOSITORY, "cat-file", "-e", COMMIT], capture_output=True).returncode:
        pytest.skip(f"This clone lacks commit {COMMIT}. Run `git fetch --unshallow`.")
    return lab.cached(f"release-{COMMIT}", unpack)
