"""Which of a board's files go into its copy. Whatever is not named here stays on the board. Pure."""

from __future__ import absolute_import, division, print_function

import re

MYPY = False
if MYPY:
    from typing import List, Tuple  # noqa: F401

# Where the files of installed packages are taken from.
_PACKAGED = re.compile(
    r"/(usr|s?bin|lib(32|64)?|opt/(nvidia|cuda[^/]*))/"
    r"|/etc/(ld\.so\.conf(\.d/.*)?|(os|lsb)-release|debian_version|debconf\.conf|mime\.types|protocols|services)$"
    r"|/etc/(bazel/bazelrc|dpkg/origins/.*|python[\d.]*/(sitecustomize\.py|debian_config)|ssl/openssl\.cnf)$"
    r"|/etc/java-[^/]+/(?!management/|net\.properties)"
)
# Large, and of no use to a build.
_BULK = re.compile(
    r"(/usr)?/lib/(modules|firmware|libreoffice|chromium[^/]*|thunderbird|firefox|snapd|debug)/"
    r"|/usr/src/(linux-|nvidia/)|/usr/share/(doc|man|info|help|locale|icons|fonts|backgrounds|sounds)/"
    r"|/(opt/nvidia|usr/local/cuda[^/]*|opt/cuda[^/]*)/(nsight|libnsight|libnvvp|samples/|doc/)"
)
# Here people and installers also put things, so a file is taken for what it is.
SEARCHED = ["/usr/bin", "/usr/include", "/usr/lib", "/lib", "/etc/alternatives", "/etc/ld.so.conf.d", "/var/lib/dpkg"]
SEARCHED += ["/usr/local/" + name for name in ("bin", "include", "lib", "libexec", "share")]
# Nothing is taken from these, though a project may find things there.
ALSO_LOOKED_INTO = [
    "opt/*",
    "usr/local/*/include",
    "usr/local/*/lib",
    "usr/local/sbin/*",
    "opt/*/*.cmake",
    "opt/*/cmake/*.cmake",
]
ALSO_LOOKED_INTO += ["opt/*/*/cmake/*/*.cmake", "opt/*/*/*/cmake/*.cmake", "opt/*/*/*/cmake/*/*.cmake"]
_FOR_A_BUILD = re.compile(
    r".*/include/(.*/)?[^/.]+(\.[^/]*\.h|\.(h|hh|hpp|hxx|cuh|inc|inl|ipp|tcc|def))?$"
    r"|.*\.(so(\.[\d.]+)?|a|o|la|pc|cmake|m4|jsa)$|.*/(locale-archive|gconv-modules\.cache|python[\d.m]*-config)$"
    r"|/usr/local/share/cmake-[\d.]+/|/usr/local/lib/python[\d.]+/(?!(site|dist)-packages/)"
    r"|/etc/ld\.so\.conf\.d/"
    r"|/var/lib/dpkg/(status|arch|diversions|alternatives/[^/]+|info/(format|[^/]+\.(list|shlibs|symbols)))$"
)
# No package lists these.
MADE_ON_THE_BOARD = ["/etc/ld.so.cache", "/etc/nv_tegra_release", "/etc/os-release", "/etc/ssl/certs/java/cacerts"]
MADE_ON_THE_BOARD += ["/etc/dpkg/origins/default", "/usr/local/cuda"]
_PROGRAMS = re.compile(r"/usr(/local)?/(bin|libexec)/")
_FIRST_PERSON, _NOBODY = 1000, 65534


def is_packaged_part(path):
    # type: (str) -> bool
    return bool(_PACKAGED.match(path)) and not is_bulk(path)


def is_bulk(path):
    # type: (str) -> bool
    return bool(_BULK.match(path))


def is_for_a_build(path):
    # type: (str) -> bool
    """A header, a library or a description of one, by its name."""
    return bool(_FOR_A_BUILD.match(path))


def may_be_a_program(path):
    # type: (str) -> bool
    """Only a compiled one is taken. A script may hold a password."""
    return bool(_PROGRAMS.match(path))


def compiled_from(path):
    # type: (str) -> str
    """The Python file of a .pyc, or ""."""
    found = re.match(r"(.*?/)(?:__pycache__/)?([^/.]+)[^/]*\.pyc$", path)
    return "%s%s.py" % found.groups() if found else ""


def system_accounts(passwd, group):
    # type: (str, str) -> Tuple[str, str]
    """Those two files without people, members or passwords."""

    def of_the_system(text):
        # type: (str) -> List[Tuple[str, ...]]
        rows = re.findall(r"(?m)^([\w.-]+):[^:\n]*:(\d+):(\d*)", text)
        return [row for row in rows if not _FIRST_PERSON <= int(row[1]) != _NOBODY]

    return (
        "".join("%s:*:%s:%s::/nonexistent:/bin/sh\n" % row for row in of_the_system(passwd)),
        "".join("%s:*:%s:\n" % row[:2] for row in of_the_system(group)),
    )


def steady_cpuinfo(text):
    # type: (str) -> str
    """Without the board's serial number, and without what changes from minute to minute."""
    return re.sub(r"(?mi)^(serial|cpu mhz|bogomips)\s*:.*\n", "", text)
