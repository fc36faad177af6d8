"""Small projects in folders: a program that prints a word of its own library, a header and a second file."""

import json

from lab.cache import call

_C = {
    "word.h": '#define WORD "one"\n',
    "word.c": '#include "word.h"\nconst char *word(void) { return WORD; }\n',
    "other.c": "int other(void) { return 1; }\n",
    "main.c": "#include <stdio.h>\nconst char *word(void);\nint main(void) { return puts(word()) < 0; }\n",
}
CMAKE = {
    **_C,
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.16)
project(app C)
set(CMAKE_INSTALL_RPATH "${CMAKE_INSTALL_PREFIX}/lib")
option(LOUD "" OFF)
add_library(word SHARED word.c other.c)
add_executable(app main.c)
target_link_libraries(app word)
install(TARGETS app word)
install(FILES word.h DESTINATION include)
if(LOUD)
  configure_file(word.h made/share/word.h COPYONLY)
endif()
install(DIRECTORY ${CMAKE_BINARY_DIR}/made/ DESTINATION . OPTIONAL)
""",
}
# As in many a Makefile, no rule knows of the header.
MAKE = {
    **_C,
    "Makefile": """CC = gcc
PREFIX = /usr/local
app: main.o libword.so
\t$(CC) -o $@ main.o -L. -lword
libword.so: word.o other.o
\t$(CC) -shared -o $@ $^
%.o: %.c
\t$(CC) -fPIC -c $<
install: app
\tinstall -D app $(DESTDIR)$(PREFIX)/bin/app
\tinstall -D libword.so $(DESTDIR)$(PREFIX)/lib/libword.so
\tinstall -D word.h $(DESTDIR)/etc/word.h
\tln -s $(PREFIX)/bin/app $(DESTDIR)$(PREFIX)/bin/alias
""",
}
PIP = {
    **_C,
    "module.c": """#include <Python.h>
const char *word(void);
static struct PyModuleDef about = {PyModuleDef_HEAD_INIT, "word"};
PyMODINIT_FUNC PyInit_word(void) {
    PyObject *module = PyModule_Create(&about);
    PyModule_AddStringConstant(module, "word", word());
    return module;
}
""",
    "setup.py": "from setuptools import Extension, setup\n"
    'setup(name="word", version="1", py_modules=[], '
    'ext_modules=[Extension("word", ["module.c", "word.c", "other.c"])])\n',
}
# In front of the real compiler proper, which a cache hit never starts.
COUNT_COMPILES = """
real=$(gcc -print-prog-name=cc1) && mv $real $real.real && install -m 666 /dev/null /var/tmp/compiled
printf '#!/bin/sh\\n[ "$1" = -E ] || echo "$@" >> /var/tmp/compiled\\nexec $0.real "$@"\\n' > $real && chmod 755 $real
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def recipe(folder, name, engine, files, **keys):
    """Writes the project, and its recipe beside it."""
    write(folder / name, files)
    (folder / f"{name}.yml").write_text(json.dumps({"source": name, "engine": engine, **keys}))
    return folder / f"{name}.yml"


def compiled(host):
    """Which of the projects' files it has compiled since the last call."""
    words = host.run("cat /var/tmp/compiled; : > /var/tmp/compiled").stdout.split()
    return {word.rpartition("/")[2] for word in words}.intersection(["word.c", "other.c", "main.c", "module.c"])


def git(folder, *words):
    settings = ["-c", "user.name=lab", "-c", "user.email=lab@example.org", "-c", "protocol.file.allow=always"]
    return call("git", *settings, *words, cwd=folder).strip()


def commit(folder, files):
    write(folder, files)
    git(folder, "init", "--quiet", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message=A change")
    return git(folder, "rev-parse", "HEAD")
