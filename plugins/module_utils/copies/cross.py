"""Puts native x86-64 programs in place of the slowest ones in an emulated layer. It runs inside that layer.

They are the cross tools of the board's own distribution. gcc's driver stays the board's, and so decides every option.
A tool is replaced only where it gives the same output as the board's for a sample.
"""

from __future__ import absolute_import, division, print_function

import os
import re

from .. import programs
from ..errors import FleetError
from ..files import expand, file_sha256, make_dirs, read_text, remove_tree, write_atomically
from . import apt_sources

MYPY = False
if MYPY:
    from typing import Callable, Dict, List  # noqa: F401

TOOLS = "/.edgebuild/cross"
_STATE = "/var/cache/apt/x86"
# A wrapper runs the board's own program for whatever would need a library or a folder of the cross tool's.
_WRAPPER = """#!{tools}/busybox sh
{script}
unset LD_PRELOAD
exec {loader} --library-path {libraries} {native} "$@"
"""
_FOR_A_COMPILER = """c='{c}' cxx='{cxx}'
for word; do
    case $word in
    -nostdinc) c= cxx= ;;
    -nostdinc++) cxx=${{cxx:+$c}} ;;
    -isysroot | -fplugin* | -v | --help* | --version) exec "$0.emulated" "$@" ;;
    esac
done
[ -z "$c" ] || export C_INCLUDE_PATH="${{C_INCLUDE_PATH:+$C_INCLUDE_PATH:}}$c"
[ -z "$c" ] || export CPLUS_INCLUDE_PATH="${{CPLUS_INCLUDE_PATH:+$CPLUS_INCLUDE_PATH:}}$cxx"
"""
# gcc names its plugin for link-time optimisation, also in a temporary file of options. A cross linker would not look
# for the libraries' own needs in LD_LIBRARY_PATH.
_FOR_A_LINKER = r"""for word in "$@" ${{LD_LIBRARY_PATH:+"-rpath-link=$LD_LIBRARY_PATH"}}; do
    [ -n "$begun" ] || {{ begun=yes; set --; }}
    case $word in
    /usr/lib*/gcc/*/liblto_plugin.so) word={tools}${{word%/gcc/*}}/gcc-cross/${{word#*/gcc/}} ;;
    @*) ! {tools}/busybox grep -qs '^/usr/lib.*/liblto_plugin.so$' "${{word#@}}" ||
        {tools}/busybox sed -ri 's,^(/usr/lib\w*/gcc)(/.*/liblto_plugin.so)$,{tools}\1-cross\2,' "${{word#@}}" ;;
    esac
    set -- "$@" "$word"
done
case "$*" in *LLVMgold*) exec {emulated} "$@" ;; esac
"""
_SAMPLES = {
    "c": '#include <math.h>\n#include <stdio.h>\nint main(int n, char **v) { return printf("%f", sqrt(n) / 3); }\n',
    "c++": "#include <map>\nint main(int n, char **) { std::map<int, long> m; m[n] = n / 3; return m.at(1); }\n",
}


def is_there(layer):
    # type: (str) -> bool
    return os.path.exists(layer + TOOLS + "/busybox")


def install():
    # type: () -> List[str]
    """Gives a warning for whatever stays emulated."""
    found = [path for name in ("cc1", "cc1plus") for path in expand("/usr", "lib*/gcc/*/*/" + name)]
    compilers = [path for path in found if os.path.realpath(path) == path]
    if not compilers:
        return []
    try:
        _fetch(compilers)
    except FleetError as error:
        remove_tree(TOOLS)
        return ["Everything is emulated, which is about 7 times as slow. %s" % error.cause]
    os.chdir("/tmp")
    target = compilers[0].split("/")[-3]
    replaced = _replace_binutils(target)
    replaced.update((path, _replace_compiler(path)) for path in compilers)
    kept = [path for path in sorted(replaced) if not replaced[path]]
    return ["No cross tool gives the same output as %s, which stays emulated." % ", ".join(kept)] * bool(kept)


def _fetch(compilers):
    # type: (List[str]) -> None
    for folder in ("lists/partial", "archives/partial"):
        make_dirs(os.path.join(_STATE, folder))
    write_atomically(_STATE + "/sources.list", apt_sources.for_x86(read_text("/etc/apt/sources.list") or ""))
    settings = ["Dir::Etc::SourceList=%s/sources.list", "Dir::State::Lists=%s/lists", "Dir::Cache=%s"]
    apt = ["apt-get", "-oAPT::Architecture=amd64", "-oAPT::Architectures=amd64", "-oDir::State::status=/dev/null"]
    apt += ["-o" + setting % _STATE for setting in settings]
    names = ["busybox-static"] + ["g++-{1}-{0}".format(*path.split("/")[-3:]) for path in compilers]
    fetching = apt + ["install", "--yes", "--download-only", "--no-install-recommends"] + sorted(set(names))
    if programs.attempt(fetching).status:
        programs.attempt(apt + ["update"])
        programs.attempt(apt + ["clean"])
        programs.run(fetching, "The cross compiler could not be fetched")
    make_dirs(TOOLS)
    # The others hold headers and libraries for ARM, where the board's own must be used.
    for archive in expand(_STATE, "archives/*_amd64.deb"):
        programs.run(["dpkg-deb", "--extract", archive, TOOLS])
    os.rename((expand(TOOLS, "bin/busybox") + expand(TOOLS, "usr/bin/busybox"))[0], TOOLS + "/busybox")


def _replace_compiler(path):
    # type: (str) -> bool
    target, version, name = path.split("/")[-3:]
    driver, language = "/usr/bin/%s-gcc-%s" % (target, version), "c++" if name == "cc1plus" else "c"

    def folders(language):
        # type: (str) -> str
        said = programs.attempt([driver, "-x", language, "-E", "-v", "-"]).errors
        listed = said.partition("#include <...> search starts here:")[2].partition("End of search list")[0]
        return ":".join(listed.split())

    def sample():
        # type: () -> str
        argv = [driver, "-x", language, "-O2", "-S", "-", "-o", "-"]
        code = programs.run(argv, answer=_SAMPLES[language] + "const char *version = __VERSION__;\n")
        return re.sub(r"\.ident\s.*", "", code)

    native = TOOLS + path.replace("/gcc/", "/gcc-cross/")
    return _replace(path, native, _FOR_A_COMPILER.format(c=folders("c"), cxx=folders(language)), sample)


def _replace_binutils(target):
    # type: (str) -> Dict[str, bool]
    def sample(*flags):
        # type: (*str) -> Callable[[], str]
        def output():
            # type: () -> str
            programs.run(["gcc", "sample.s", "-o", "sample", "-lm"] + list(flags))
            return file_sha256("sample")

        return output

    replaced = {}
    programs.attempt(["gcc", "-x", "c", "-O2", "-S", "-", "-o", "sample.s"], answer=_SAMPLES["c"])
    write_atomically("options", "-rpath /here\n")
    for name, flags in (("as", ["-c"]), ("ld.bfd", ["-Wl,@options"]), ("ld.gold", ["-fuse-ld=gold"])):
        path = "/usr/bin/%s-%s" % (target, name)
        script = _FOR_A_LINKER.format(tools=TOOLS, emulated=path + ".emulated") * (name != "as")
        if os.path.exists(path):
            replaced[path] = _replace(path, TOOLS + path, script, sample(*flags))
    return replaced


def _replace(path, native, script, sample):
    # type: (str, str, str, Callable[[], str]) -> bool
    libraries = expand(TOOLS, "lib/x86_64-linux-gnu") + expand(TOOLS, "usr/lib/x86_64-linux-gnu")
    loader = [one for folder in libraries for one in expand(folder, "ld-linux-x86-64.so.2")][0]
    words = {"tools": TOOLS, "loader": loader, "libraries": ":".join(libraries), "native": native, "script": script}
    try:
        expected = sample()
    except FleetError:
        return False
    os.rename(path, path + ".emulated")
    write_atomically(path, _WRAPPER.format(**words), 0o755)
    try:
        if sample() == expected:
            return True
    except FleetError:
        pass
    os.rename(path + ".emulated", path)
    return False
