"""The steps that put files where later steps look for them."""

from __future__ import absolute_import, division, print_function

import os
import shutil

from .. import programs
from ..files import file_sha256, make_dirs, read_text, write_atomically
from ..layout import ledger_of

MYPY = False
if MYPY:
    from .job import Job, Step  # noqa: F401


def place(job, step):
    # type: (Job, Step) -> bool
    """`texts`, `copies` and `links` each go by their paths. A text may hold a password."""
    for folder, name in map(os.path.split, step["claims"]):
        ledger_of(folder).claim([name])
    texts = {path: text for path, text in step["texts"].items() if read_text(path) != text}
    copies = {path: job.file(name) for path, name in step["copies"].items()}
    copies = {path: file for path, file in copies.items() if not _is_copy(path, file)}
    links = {path: text for path, text in step["links"].items() if not _is_link(path, text)}
    for path in list(texts) + list(copies):
        make_dirs(os.path.dirname(path))
    for path, text in texts.items():
        write_atomically(path, text, 0o600)
    for path, file in copies.items():
        shutil.copyfile(file, path)
    for path, text in links.items():
        if os.path.islink(path):
            os.unlink(path)
        os.symlink(text, path)
    return bool(texts or copies or links)


def has_mirror(step):
    # type: (Step) -> bool
    return os.path.exists(step["mark"])


def unpack_mirror(job, step):
    # type: (Job, Step) -> bool
    (name,) = step["files"]
    programs.run(["tar", "-xzf", job.file(name), "--no-same-owner"], "Cannot unpack the mirror", folder=step["dest"])
    job.discard(name)
    return True


def has_profile(step):
    # type: (Step) -> bool
    return os.path.exists(step["dest"])


def take_profile(job, step):
    # type: (Job, Step) -> bool
    """What another host has learnt about this build's memory, if one has."""
    for name in filter(job.has_file, step["files"]):
        shutil.copyfile(job.file(name), job.supervisor.state.profile)
        job.discard(name)
    return False


def _is_copy(path, original):
    # type: (str, str) -> bool
    return os.path.isfile(path) and file_sha256(path) == file_sha256(original)


def _is_link(path, text):
    # type: (str, str) -> bool
    return os.path.islink(path) and os.readlink(path) == text
