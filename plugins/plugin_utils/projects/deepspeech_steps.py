"""The steps that lay out a speech tree inside its TensorFlow, and link the client and the bindings. Pure."""

from __future__ import annotations

import posixpath
import shlex
from dataclasses import dataclass

from ...module_utils.cuda.record import LINK
from ...module_utils.cuda.unpack import library_folder
from ..engines.bazel import build_step
from ..engines.make import with_assignments
from ..planning import steps
from ..planning.key import pin_of
from ..planning.model import File, Step
from ..planning.steps import Site
from ..recipes.recipe_schema import Recipe
from ..records import Data
from ..tools.toolchain import cxx_beside
from . import deepspeech

TEST_DATA = [
    {"files": "../speech/data/alphabet.txt", "into": "data"},
    {"files": "../speech/data/smoke_test/LDC93S1.*", "into": "data/smoke_test"},
]
# Bazel and pip run git too, so every other use goes to the next git on PATH.
_GIT = """#!/bin/sh
if [ "$1" = describe ]; then
    [ "$(pwd -P)" = "$(cd {tensorflow} && pwd -P)" ] && exec echo {tensorflow_label}
    case $(pwd -P)/ in "$(cd {speech} && pwd -P)"/*) exec echo {speech_label} ;; esac
fi
exec "$(PATH={later_path}; command -v git || echo /usr/bin/git)" "$@"
"""


@dataclass(frozen=True)
class Speech:
    recipe: Recipe
    site: Site
    architecture: str

    @property
    def settings(self) -> Data:
        return dict(self.recipe["speech"])

    @property
    def tree(self) -> str:
        return f"{self.site.work}/speech"

    @property
    def files(self) -> list[File]:
        return [File(f"speech-{self.settings['source']['name']}", self.settings["source"])]

    @property
    def commands(self) -> dict[str, str]:
        """The Makefiles point SWIG_LIB into their own download; without it, a SWIG finds its own library."""
        swig = self.settings["swig"] or f"{self.site.virtualenv}/bin/swig"
        return {"git": self._git(), "swig": f'#!/bin/sh\nunset SWIG_LIB\nexec {shlex.quote(swig)} "$@"\n'}

    def sources(self) -> list[Step]:
        """make does not notice other settings, so each gets a new speech tree. A fork may bring a link of its own."""
        fixups, links = self.settings["fixups"], {f"{self.site.source}/native_client": "../speech/native_client"}
        of_make = [self.site.environment, self.settings["make_variables"], self.commands, self.site.builder.toolchain]
        of_python = [self.recipe[key] for key in ("python", "python_packages", "python_constraints")]
        identifier = steps.tree_id(self.settings["source"], fixups, of_make, of_python)
        unpack = steps.tree("speech", self.files[0].name, self.tree, identifier, fixups)
        return [unpack, steps.place("speech-link", "unpacking", links=links)]

    def before_the_compile(self) -> list[Step]:
        """The decoder's wheel needs nothing of TensorFlow's, and tries the SWIG that the binding will need too."""
        folder = self.settings["decoder"]
        if not folder or deepspeech.decoder_is_target(self.settings):
            return []
        decoder = self._make("decoder", folder, ["bindings"], "dist/*.whl", self._wheel)
        stands_on = ["speech", "speech-link", "virtualenv", "unvisited"]
        return [{**decoder, "after": ["speech"], "writes_into": self.tree, "stands_on": stands_on, "is_aside": True}]

    def linking(self) -> list[Step]:
        """Variables go on make's command line: the Makefiles ignore most of them in the environment."""
        settings, site, is_cuda = self.settings, self.site, self.recipe["cuda"]
        # Upstream links SoX statically, or from a build of its own.
        sox = {"SOX_CFLAGS": "", "SOX_LDFLAGS": "-lsox"}
        cuda = _cuda_libraries(self.architecture) if is_cuda else {}
        project = {"SETUP_FLAGS": f"--project_name {settings['gpu_project']}"} if is_cuda else {}
        client, finds_library = settings["client"], r"-Wl,-rpath,\$$ORIGIN/../lib"
        linking = {**cuda, "EXTRA_LDFLAGS": f"{cuda.get('EXTRA_LDFLAGS', '')} {finds_library}".strip()}
        library = f"{site.source}/bazel-bin/native_client/{settings['library']}"
        found = [
            steps.step("exports", "exports", "checking", library=library, symbols=settings["exports"]),
            # Its rule does not depend on the library.
            self._make("client", ".", ["--always-make", client], client, sox | linking),
            # Without the clean, the wheel would keep the library of an earlier build.
            self._make(
                "bindings",
                settings["bindings"],
                ["bindings-clean", "bindings"],
                "dist/*.whl",
                self._wheel | cuda | project,
            ),
        ]
        if deepspeech.decoder_is_target(settings):
            # In an output folder of its own: otherwise it and the library would undo each other's work on every run.
            apart = ["--platform_suffix=decoder", f"--symlink_prefix={deepspeech.DECODER_LINKS}"]
            flags = [*settings["decoder_flags"], *apart]
            found.append(build_step("decoder", self.recipe, site, targets=[settings["decoder"]], flags=flags))
        return found

    @property
    def _wheel(self) -> Data:
        """With a bin/swig in SWIG_ROOT, no x86-64 SWIG is downloaded. /usr would put its python first on PATH."""
        return {"SWIG_ROOT": self.site.work, "PYTHON_PLATFORM_NAME": f"--plat-name linux_{self.architecture}"}

    def _make(self, name: str, folder: str, goals: list[str], creates: str, variables: Data) -> Step:
        site, gcc = self.site, self.site.environment.get("CC")
        shared = {"TARGET": "host", "TFDIR": site.source, **({"CC": gcc, "CXX": cxx_beside(gcc)} if gcc else {})}
        ours, given = {**shared, **variables}, self.settings["make_variables"]
        argv = ["make", *goals, *(f"{name}={value}" for name, value in ours.items() if name not in given)]
        environment = with_assignments(site.environment, _assignments(ours, given))
        chdir = posixpath.normpath(f"{self.tree}/native_client/{folder}")
        limit_mb = site.builder.memory_limit_mb
        options = {"creates": [creates], "after": ["speech", "compile"], "memory_limit_mb": limit_mb}
        return steps.command(name, f"make ({name})", argv, chdir, environment, **options)

    def _git(self) -> str:
        """Upstream stamps its versions with `git describe`, which fails without history. The pins answer instead."""
        settings, site = self.settings, self.site
        words = {
            "tensorflow": site.source,
            "tensorflow_label": f"{settings['tensorflow_describe'] or 'untagged'}-g{pin_of(self.recipe['source'])[:7]}",
            "speech": self.tree,
            "speech_label": f"{settings['describe'] or 'untagged'}-g{pin_of(settings['source'])[:7]}",
            "later_path": ":".join(part for part in site.environment["PATH"].split(":") if part != f"{site.work}/bin"),
        }
        return _GIT.format(**{name: shlex.quote(word) for name, word in words.items()})


def _assignments(variables: Data, given: Data) -> list[str]:
    """A user's EXTRA_ variable adds to ours, which the link needs. Any other replaces."""
    added = {name: f"{variables[name]} {given[name]}" for name in given if name in variables and "EXTRA_" in name}
    return [f"{name}={value}" for name, value in {**given, **added}.items()]


def _cuda_libraries(architecture: str) -> dict[str, str]:
    """The stub stands in for the driver's library in the link, and is on no path at run time."""
    folder = f"{LINK}/{library_folder(architecture)}"
    # setup.py cuts the first at -L and the second at -l, so the two must stay apart.
    return {"EXTRA_LDFLAGS": f"-L{folder} -L{folder}/stubs", "EXTRA_LIBS": "-lcudart -lcuda"}
