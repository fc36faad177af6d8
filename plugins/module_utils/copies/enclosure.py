"""Moves this process into a copy. It stays a native process, and all that it starts from then on is the board's.

bubblewrap builds the namespaces. They lie within an outer pair, which holds the private rule for emulation.
"""

from __future__ import absolute_import, division, print_function

import codecs
import ctypes
import json
import os
import re
import select
import struct
import subprocess
import sys
import traceback

from ansible.module_utils.common.text.converters import to_bytes, to_native

from ..errors import FleetError
from ..files import make_dirs
from ..paths import raw
from ..survey.build_programs import SYSTEM_PATH
from . import outfit
from .entries import Folders

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List  # noqa: F401

    from .entries import Copy  # noqa: F401

HOME = "/home/edgebuild"
TRUSTED = "/etc/ssl/certs/ca-certificates.crt"
_NEW_USER, _NEW_MOUNTS = 0x10000000, 0x00020000
_BINFMT = "/proc/sys/fs/binfmt_misc"
# All that the governor and a JVM need. The rest would tell of the machine's CPU and GPU.
_OF_SYS = ["/sys/fs/cgroup"] + ["/sys/devices/system/cpu/" + name for name in ("online", "possible", "present")]
_KEPT = re.compile(r"(?i)(TZ|.*_PROXY|(PIP|BAZELISK|EDGEBUILD)_.*)$")
_TRUST_VARIABLES = ("SSL_CERT_FILE", "PIP_CERT", "REQUESTS_CA_BUNDLE", "GIT_SSL_CAINFO")
# The numbers of chown and its relatives.
_CHOWNS = {"x86_64": (92, 93, 94, 260), "aarch64": (54, 55)}
_LIBC = ctypes.CDLL(None, use_errno=True)


def enter(copy, as_installer=False):
    # type: (Copy, bool) -> None
    """For good. An installer may write to the layer, and looks like root, but is the same user outside."""
    user, group = (0, 0) if as_installer else (os.getuid(), os.getgid())
    argv = [outfit.program(copy, "bwrap"), "--unshare-user", "--uid", str(user), "--gid", str(group)]
    argv += _mounts(Folders(copy["folder"]), as_installer) + ["/bin/sh", "-c", "echo $$; read -r line"]
    variables = {name: value for name, value in os.environ.items() if _KEPT.match(name)}
    variables.update(dict.fromkeys(_TRUST_VARIABLES, TRUSTED), PATH=SYSTEM_PATH, HOME=HOME, LANG="C.UTF-8")
    variables.update(outfit.variables(copy), USER="edgebuild", LOGNAME="edgebuild")
    unshare()
    if copy["emulates"] and has_private_binfmt():
        _write(_BINFMT + "/register", outfit.binfmt_rule(copy))
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)  # type: Dict[str, Any]
    holder = subprocess.Popen(argv, env=variables, close_fds=True, **pipes)
    pid = to_native(holder.stdout.readline()).strip() if holder.stdout else ""
    if not pid.isdigit():
        said = to_native(holder.communicate()[1]).strip()
        raise FleetError("The board's shell does not run in its copy: %s" % said, "Run clean.yml, and then this again.")
    _load_what_is_loaded_late()
    spaces = [os.open("/proc/%s/ns/%s" % (pid, name), os.O_RDONLY) for name in ("mnt", "user")]
    for descriptor in spaces:
        _checked(_LIBC.setns(descriptor, 0))
        os.close(descriptor)
    holder.communicate()
    os.environ.clear()
    os.environ.update(variables)
    sys.path[:], sys.executable = [], copy["board_python"]
    if as_installer:
        _let_chown_pass()


def within(copy, work, as_installer=False):
    # type: (Copy, Callable[[], Any], bool) -> Any
    """What `work` returns inside the copy, while this process stays outside."""

    def inside():
        # type: () -> Any
        enter(copy, as_installer)
        return work()

    return apart(inside)


def apart(work, each_second=lambda: None):
    # type: (Callable[[], Any], Callable[[], None]) -> Any
    """What `work` returns in a child process."""
    reading_end, writing_end = os.pipe()
    pid = os.fork()
    if not pid:
        try:
            with os.fdopen(writing_end, "wb") as stream:
                stream.write(to_bytes(json.dumps(_outcome(work))))
        finally:
            os._exit(0)
    os.close(writing_end)
    with os.fdopen(reading_end, "rb") as answers:
        while not select.select([answers], [], [], 1)[0]:
            each_second()
        answer = json.loads(to_native(answers.read()) or '{"error": ["The work in the copy was killed.", "", {}]}')
    os.waitpid(pid, 0)
    if "error" in answer:
        raise FleetError(answer["error"][0], answer["error"][1], **answer["error"][2])
    return answer["value"]


def unshare():
    # type: () -> None
    user, group = os.getuid(), os.getgid()
    _checked(_LIBC.unshare(_NEW_USER | _NEW_MOUNTS))
    for name, text in (("setgroups", "deny"), ("uid_map", "0 %d 1" % user), ("gid_map", "0 %d 1" % group)):
        _write("/proc/self/" + name, text)
    # Ubuntu 24.04 lets all that pass, and then grants nothing.
    _checked(_LIBC.unshare(_NEW_MOUNTS))


def has_private_binfmt():
    # type: () -> bool
    """After unshare(), this mounts one. Before Linux 6.7 that is refused."""
    return not _LIBC.mount(b"binfmt_misc", raw(_BINFMT), b"binfmt_misc", 0, None)


def _outcome(work):
    # type: (Callable[[], Any]) -> Dict[str, Any]
    try:
        return {"value": work()}
    except FleetError as error:
        return {"error": [error.cause, error.remedy, error.details]}
    except EnvironmentError as error:
        return {"error": ["Cannot work in the copy: %s." % error, "Check this machine's build_dir and its space.", {}]}
    except Exception:
        return {"error": ["The work in the copy failed: %s" % traceback.format_exc(), "", {}]}


def _mounts(folders, as_installer):
    # type: (Folders, bool) -> List[str]
    places = [(os.path.join(folders.scratch, "tmp"), path) for path in ("/tmp", "/var/tmp")]
    if as_installer:
        places += [(folders.apt + "/lists", "/var/lib/apt/lists"), (folders.apt + "/cache", "/var/cache/apt")]
    else:
        places += [(os.path.join(folders.scratch, "home"), HOME), (folders.build, folders.build)]
    argv = ["--bind", folders.layer, "/", "--dev", "/dev", "--bind", "/proc", "/proc"]
    argv += ["--ro-bind", folders.base + "/.edgebuild/cpuinfo", "/proc/cpuinfo"]
    argv += ["--tmpfs", "/proc/driver"] * os.path.isdir("/proc/driver")
    for path in filter(os.path.exists, _OF_SYS):
        argv += ["--ro-bind", path, path]
    for outside, inside in places:
        make_dirs(outside)
        argv += ["--bind", outside, inside]
    return argv + ["--remount-ro", "/"] * (not as_installer) + ["--chdir", "/"]


def _load_what_is_loaded_late():
    # type: () -> None
    """Inside there are only the board's libraries and Python. glibc needs libgcc to end a thread."""
    ctypes.CDLL("libgcc_s.so.1")
    for name in ("ascii", "cp437", "idna", "latin-1", "utf-8"):
        codecs.lookup(name)
    for name in ("gzip", "_strptime"):
        __import__(name)


def _let_chown_pass():
    # type: () -> None
    """There is only one user, so a package's chown would fail. A seccomp filter has it succeed and do nothing."""
    numbers = _CHOWNS.get(os.uname()[4], ())
    load_number, if_equal, answer, allow, succeed = 0x20, 0x15, 0x06, 0x7FFF0000, 0x00050000
    rules = [(load_number, 0, 0, 0)] + [(if_equal, len(numbers) - at, 0, one) for at, one in enumerate(numbers)]
    rules += [(answer, 0, 0, allow), (answer, 0, 0, succeed)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *rule) for rule in rules))
    set_seccomp, with_filter = 22, 2
    _checked(_LIBC.prctl(set_seccomp, with_filter, struct.pack("HP", len(rules), ctypes.addressof(code)), 0, 0))


def _write(path, text):
    # type: (str, str) -> None
    with open(path, "wb", 0) as stream:
        stream.write(raw(text))


def _checked(status):
    # type: (int) -> None
    if status:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
