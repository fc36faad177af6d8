"""Makes a virtual environment with the Python that runs this, of any version, and has its pip install or make wheels.

The argument is the environment's folder. The rest may hold a password, so it comes in variables, one word a line:

EDGEBUILD_PACKAGES    pip's requirements, where FOLDER/*.whl stands for the wheels there
EDGEBUILD_OFFLINE     if set, they are all wheels, pip's own among them
EDGEBUILD_WHEELHOUSE  if set, they are not installed: this folder gets a wheel of each, and of all that they require
EDGEBUILD_GATHERED    a folder of wheels for that, gathered earlier. An index is asked only if they are not enough
EDGEBUILD_REPAIRS     if set, the environment's own files and the given wheels are put in anew, and all else stays
EDGEBUILD_PINS        NAME==VERSION, for whichever of these pip comes to need
"""

from __future__ import absolute_import, division, print_function

import glob
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Tuple  # noqa: F401

# Every account can read a process's arguments, so pip takes its own from a private file. So does the pip that it
# starts for a package's build requirements, to which it hands the indexes' URLs.
_PIP = """
import os, runpy, subprocess, sys, tempfile
script, start = sys.argv[0], subprocess.Popen.__init__

def start_privately(process, args, *more, **options):
    if args[0] == sys.executable and args[2:3] == ["install"] and any("@" in word for word in args[3:]):
        with tempfile.NamedTemporaryFile(dir=os.path.dirname(script), delete=False) as words:
            words.write(getattr(os, "fsencode", str)("\\n".join(args[2:])))
        args = [sys.executable, script, words.name]
    start(process, args, *more, **options)

subprocess.Popen.__init__ = start_privately
with open(sys.argv[1], "rb") as words:
    sys.argv[1:] = map(getattr(os, "fsdecode", str), words.read().splitlines())
runpy.run_module("pip", run_name="__main__", alter_sys=True)
"""
_NO_SOLUTION = re.compile(
    r"ERROR: (Cannot install|Could not find a version|Package \S+ requires a different|Could not satisfy constraints)"
    r"|ResolutionImpossible"
)
_as_bytes = getattr(os, "fsencode", str)  # type: Any
_GIT_LOGIN = re.compile(r"git\+(https?://)([^/\s]+@)([^/\s]+)")


def name_of(requirement):
    # type: (str) -> str
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


def pins_in_the_way(pins, output):
    # type: (List[str], str) -> List[str]
    """Those that pip's complaint names, or else all. None, if it failed for a reason that pins cannot cause."""
    complaint = _NO_SOLUTION.search(output)
    if not complaint or "Retrying (Retry(total=0" in output:
        return []
    named = {name_of(word.rstrip(".")) for word in re.findall(r"[\w.-]+", output[complaint.start() :])} - {"pip"}
    return [pin for pin in pins if name_of(pin) in named] or pins


class Environment:
    def __init__(self, folder, scratch):
        # type: (str, str) -> None
        self.folder, self.python, self._scratch = folder, os.path.join(folder, "bin/python"), scratch
        self._pins = os.environ.get("EDGEBUILD_PINS", "").split()

    def empty(self):
        # type: () -> None
        for name in set(os.listdir(self.folder)) - {".edgebuild"}:
            _remove(os.path.join(self.folder, name))

    def create(self, offline):
        # type: (bool) -> None
        if sys.version_info[0] > 2:
            _check([sys.executable, "-m", "venv"] + ["--without-pip"] * offline + [self.folder], {})
        else:
            _check(["virtualenv", "--python", sys.executable, self.folder], {"VIRTUALENV_NO_DOWNLOAD": "1" * offline})

    def install_wheels(self, wheels):
        # type: (List[str]) -> None
        """pip runs from its own wheel, so the host's Python needs none."""
        pips = [wheel for wheel in wheels if os.path.basename(wheel).startswith("pip-")]
        if not pips:
            sys.exit("ERROR: An offline install needs pip's own wheel among the packages.")
        options = ["--isolated", "install", "--no-index", "--no-deps", "--force-reinstall"]
        _check([self.python, pips[-1] + "/pip"] + options + wheels, {})

    def renew_tools(self, more):
        # type: (List[str]) -> None
        """The pip of an old board does not know today's wheel tags, and would compile every package."""
        pinned = [pin for pin in self._pins if name_of(pin) == "pip"]
        # Where an index does not say which Python a release needs, an old pip takes the newest and gives up.
        for wanted in pinned + ["pip>=20.3"] * (sys.version_info >= (3, 6)) + ["pip>=20.3,<21"]:
            # An old pip takes a constraint in place of the requirement, and finds that it meets it already.
            if self._pip(["install", wanted], {"PIP_CONSTRAINT": os.devnull})[0] == 0:
                break
        else:
            print("Going on with the old pip.")
        tools = {"setuptools", "wheel"} & set(map(name_of, self._pins))
        # An older one fetches a setup.py's requirements past pip and its constraints. Forcing PEP 517 is no way out:
        # h5py 2.10 does not tell it that it needs Cython.
        if "setuptools" not in tools and os.environ.get("PIP_CONSTRAINT"):
            self._pip(["install", "setuptools>=42"], {})
        self.resolve(["install", "pip"] + more + sorted(tools))

    def succeeds(self, words):
        # type: (List[str]) -> bool
        return self._pip(*self._without_git_logins(words))[0] == 0

    def resolve(self, words):
        # type: (List[str]) -> None
        """A pin gives way to what the user or a lock file asks for, and to what a mirror has."""
        exact = {name_of(word) for word in words if "==" in word.partition(";")[0]}
        pins = [pin for pin in self._pins if name_of(pin) not in exact]
        words, for_git = self._without_git_logins(words)
        while True:
            code, output = self._pip(words, dict(for_git, **self._constrained_to(pins)))
            if code == 0:
                return
            dropped = pins_in_the_way(pins, output)
            if not dropped:
                sys.exit(code)
            print("Trying again without the recipe's pins %s." % " ".join(dropped))
            pins = [pin for pin in pins if pin not in dropped]

    def _constrained_to(self, pins):
        # type: (List[str]) -> Dict[str, str]
        """As variables, they also reach the pip that installs a package's own build requirements."""
        # pip splits the variable at blanks.
        url = "file://" + self._write("pins.txt", pins).replace("%", "%25").replace(" ", "%20")
        files = " ".join(os.environ.get("PIP_CONSTRAINT", "").split() + [url] * bool(pins))
        return {"PIP_CONSTRAINT": files, "PIP_BUILD_CONSTRAINT": os.environ.get("PIP_BUILD_CONSTRAINT", files)}

    def _without_git_logins(self, words):
        # type: (List[str]) -> Tuple[List[str], Dict[str, str]]
        """pip would put them on git's command line."""
        logins = [login for word in words for login in _GIT_LOGIN.findall(word)]
        if not logins:
            return words, {}
        # A token may stand alone, and git's store wants a password.
        urls = [scheme + (login if ":" in login else login[:-1] + ":@") + host for scheme, login, host in logins]
        helper = "'credential.helper=store --file=\"$EDGEBUILD_GIT_LOGINS\"'"
        variables = {"EDGEBUILD_GIT_LOGINS": self._write("git-logins", urls), "GIT_CONFIG_PARAMETERS": helper}
        return [_GIT_LOGIN.sub(r"git+\1\3", word) for word in words], variables

    def _write(self, name, lines):
        # type: (str, List[str]) -> str
        with open(os.path.join(self._scratch, name), "wb") as stream:
            stream.writelines(_as_bytes(line + "\n") for line in lines)
        return stream.name

    def _pip(self, words, variables):
        # type: (List[str], Dict[str, str]) -> Tuple[int, str]
        # Without this, pip compiles the newest release even where the one before has a wheel.
        binary = os.environ.get("PIP_PREFER_BINARY", "1")
        argv = [self.python, "-u", self._write("run_pip.py", [_PIP]), self._write("words", words)]
        return _run(argv, dict(variables, PIP_PREFER_BINARY=binary))


def _run(argv, variables):
    # type: (List[str], Dict[str, str]) -> Tuple[int, str]
    sys.stdout.flush()
    environment = dict(os.environ, **variables)
    process = subprocess.Popen(argv, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    lines = []
    for line in iter(process.stdout.readline, b""):  # type: ignore[union-attr]
        os.write(1, line)
        lines.append(line)
    return process.wait(), b"".join(lines).decode("utf-8", "replace")


def _check(argv, variables):
    # type: (List[str], Dict[str, str]) -> None
    code = _run(argv, variables)[0]
    if code:
        sys.exit(code)


def _remove(path):
    # type: (str) -> None
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.remove(path)


def _claim(folder):
    # type: (str) -> None
    mark = os.path.join(folder, ".edgebuild")
    if not os.path.isdir(folder):
        os.makedirs(folder)
    if os.listdir(folder) and not os.path.exists(mark):
        sys.exit("ERROR: %s holds files that this collection did not put there." % folder)
    open(mark, "a").close()


def _take_stamp(path):
    # type: (str) -> Optional[bytes]
    """What the environment was made for, if it was finished. From now on it is not."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as stream:
        stamp = stream.read()
    os.remove(path)
    return stamp


def provide(environment, packages, offline, wheelhouse):
    # type: (Environment, List[str], bool, str) -> None
    _claim(environment.folder)
    stamp_path = os.path.join(environment.folder, "installed.txt")
    request = repr([sys.executable, [] if wheelhouse else packages]).encode("utf-8")
    stamp, old = b"request " + hashlib.sha256(request).hexdigest().encode("ascii"), _take_stamp(stamp_path)
    # Users add packages of their own, which an upgrade of the collection must not cost them. 0.2.0's stamp is a list.
    is_same = old is not None and (old == stamp or not old.startswith(b"request "))
    has_this_python = os.path.isdir(os.path.join(environment.folder, "lib/python%d.%d" % sys.version_info[:2]))
    repairs = bool(os.environ.get("EDGEBUILD_REPAIRS"))
    if not (is_same and has_this_python and (repairs or os.path.exists(environment.python))):
        environment.empty()
    if repairs or not os.path.exists(environment.python):
        environment.create(offline)

    if offline:
        environment.install_wheels(packages)
    elif wheelhouse:
        for wheel in glob.glob(os.path.join(wheelhouse, "*.whl")):
            os.remove(wheel)
        words, gathered = ["wheel", "--wheel-dir", wheelhouse] + packages, os.environ.get("EDGEBUILD_GATHERED")
        words += ["--find-links", gathered] if gathered else []
        if not (gathered and environment.succeeds(words + ["--no-index"])):
            environment.renew_tools(["wheel"])
            environment.resolve(words)
    else:
        environment.renew_tools([])
        environment.resolve(["install"] + (packages or ["pip"]))
        if repairs:
            wheels = [word for word in packages if word.endswith(".whl")]
            environment.resolve(["install", "--force-reinstall", "--no-deps"] + wheels)
    with open(stamp_path, "wb") as stream:
        stream.write(stamp)


def main():
    # type: () -> None
    given = os.environ.pop("EDGEBUILD_PACKAGES").splitlines()
    packages = [one for word in given for one in (sorted(glob.glob(word)) if word.endswith("/*.whl") else [word])]
    offline, wheelhouse = bool(os.environ.get("EDGEBUILD_OFFLINE")), os.environ.get("EDGEBUILD_WHEELHOUSE", "")
    scratch = tempfile.mkdtemp()
    try:
        provide(Environment(os.path.abspath(sys.argv[1]), scratch), packages, offline, wheelhouse)
    finally:
        shutil.rmtree(scratch)


if __name__ == "__main__":
    main()
