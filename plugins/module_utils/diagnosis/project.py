"""What a project looks for and does not find: its own files and targets, programs and libraries."""

from __future__ import absolute_import, division, print_function

from .signs import LINKER, MISSING, Kind, Sign, cmake_misses, header_missing, not_run

_PROGRAMS = r"(?:git|pkgconfig|pkg-config|bison|flex|swig|perl|doxygen|pythoninterp|java|patch|m4|nasm|yasm)\b"
_NO_RULE = r"(?:no rule to make target|ninja: error: unknown target) "

KINDS = [
    Kind(
        "no_project_file",
        "The project's top file is not in this folder. Set the recipe's `subfolder` to where it is, or correct its "
        "`engine` or `source`.",
        [
            "does not appear to contain cmakelists.txt",
            "no targets specified and no makefile found",
            Sign("is not installable", line=r"setup\.py"),
            "does not appear to be a python project",
            Sign("can't open file", line=r"setup\.py"),
        ],
    ),
    Kind(
        "source_file_missing",
        "A file that the project expects is not in its source, often a submodule's. Give the recipe's `source` as a "
        "git repository, which brings its submodules, or turn that part off in its `extra_flags`.",
        [
            "does not contain a cmakelists.txt file",
            Sign("which is not an existing directory", line=r"add_subdirectory"),
            "cannot find source file",
            Sign("package directory", line=r"^error: .*does not exist"),
            Sign("could not find", line=r"include could not find (?:load|requested) file"),
            Sign("no rule to make target", line=r"target .(?!/usr/).*needed by"),
            Sign("missing and no known rule to make it", line=r"error: '(?!/usr/)"),
            Sign("git submodule update", line=r"did you run|please run|^cmake error"),
            header_missing(r"(?:\.\./)*(?:third_?party|3rdparty)/\S+"),
        ],
    ),
    Kind(
        "no_install_rule",
        "The project has no rule that installs it. Name the files to keep in the recipe's `artifacts`.",
        [Sign("target", line=_NO_RULE + r".install(?:/strip)?'(?!, needed)")],
    ),
    Kind(
        "unknown_target",
        "The project has no such target. Correct the recipe's `targets`, or turn on the option that makes it in its "
        "`extra_flags`.",
        [
            Sign("target", line=_NO_RULE + r"(?!.*needed by)"),
            Sign("no such target", line=r"^error: (?:skipping|no such target)"),
        ],
    ),
    Kind(
        "program_missing",
        "A program that the build runs is not installed. Add its package to the recipe's `packages`, or to its "
        "`python_packages` if it comes from PyPI.",
        [
            "unable to find a build program",
            Sign("could not find", line=r"\(find_program\)|could not find %s" % _PROGRAMS),
            Sign("configure", line=r"^configure: error: (?=.*\b%s).*(?:%s|required)" % (_PROGRAMS, MISSING)),
            Sign("must be installed", line=r"cmake must"),
            "ninja is required to",
            "can't find rust compiler",
            not_run(r"[\w+.-]+"),
        ],
    ),
    Kind(
        "system_library_missing",
        "A library or its headers are not installed, or are too old. Add its -dev package, which `apt-file search "
        "FILE` names, to the recipe's `packages`, or turn off what needs it in its `extra_flags`.",
        [
            Sign("cannot find -l", line=LINKER),
            Sign("unable to find library", line=LINKER),
            Sign("required package was not found", before="."),
            "required packages were not found",
            Sign("could not find a configuration file", line=r"for package"),
            Sign("configure", line=r"^configure: error: .*(?:%s|were not met|is required|missing)" % MISSING),
            Sign("not found", line=r"error: dependency \S+ not found"),
            Sign("needed by", line=r"(?:no rule to make target|ninja: error:) ./usr/"),
            # Build scripts probe for libraries, and go on without them.
            Sign("cannot open shared object file", line=r"^(?!.*ignored\.$)", weak=True),
            Sign("was not found in the pkg-config search path", weak=True),
            cmake_misses(r"\w"),
            header_missing(r"(?!tensorflow/|external/)\S+"),
        ],
    ),
]
