"""Things that are built once and shared by every test run on this machine."""

import fcntl
import hashlib
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

LAB = Path(os.environ.get("EDGEBUILD_LAB") or "/var/tmp/edgebuild-lab")


def call(*argv, **options):
    """Run a command on this machine and return its output, which a failure shows."""
    argv = [str(word) for word in argv]
    if "input" not in options:
        options["stdin"] = subprocess.DEVNULL
    done = subprocess.run(argv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, umask=0o022, **options)
    if done.returncode:
        raise RuntimeError(f"{argv} exited with {done.returncode}:\n{done.stdout[-6000:]}")
    return done.stdout


def digest(*values):
    return hashlib.sha256(repr(values).encode()).hexdigest()[:10]


def public_folder(path):
    """Ordinary users on a host read what is bound from the lab, whatever root's umask is."""
    for folder in (LAB, path):
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o755)
    return path


@contextmanager
def locked(name):
    with open(public_folder(LAB / "locks") / name, "w") as stream:
        fcntl.flock(stream, fcntl.LOCK_EX)
        yield


def cached(name, build):
    """The folder that build(folder) filled. Put a version into the name: it is the only key.

    The folder is built at its final path, so it may hold absolute paths. A marker beside it says that it is whole.
    """
    folder = public_folder(LAB / "cache") / name
    marker = folder.with_name(f"{name}.done")
    with locked(name):
        if not (marker.exists() and folder.exists()):
            marker.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            build(public_folder(folder))
            marker.touch()
    return folder


def require(*packages):
    with locked("apt"):
        states = subprocess.run(["dpkg-query", "-Wf", "${db:Status-Status}\n", *packages], capture_output=True)
        if states.stdout.split() == [b"installed"] * len(packages):
            return
        # One dead repository fails the update, yet the install may not need it.
        subprocess.run(["apt-get", "update"], capture_output=True)
        install = ["apt-get", "install", "--yes", "--no-install-recommends", "-o", "DPkg::Lock::Timeout=600"]
        call(*install, *packages, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"})


def conda_env(*packages):
    def build(folder):
        if not shutil.which("micromamba"):
            raise RuntimeError(f"The lab gets {packages} from conda-forge: put micromamba on PATH.")
        create = ["micromamba", "create", "--yes", "--root-prefix", LAB / "mamba", "--prefix", folder / "env"]
        with locked("mamba"):
            call(*create, "--override-channels", "--channel", "conda-forge", *packages)

    return cached("conda-" + re.sub(r"[^\w.]+", "-", " ".join(packages)), build) / "env"
