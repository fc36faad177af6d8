"""A real Bazel to bootstrap without the internet: Debian's source package, packed as a dist.zip.

Debian leaves out the bundled libraries and generated files, so the bootstrap takes them from the host's packages.
"""

import hashlib
import shutil

from .cache import cached, call, require
from .debian import download
from .spec import Spec

VERSION = "4.2.3"
_PACKAGE = "bazel-bootstrap"
_SUITE = "bookworm"
# One takes the version out of the result, the other moves it from output/bazel to where Debian's packaging wants it.
_UNWANTED_PATCHES = ("exclude_build_data.patch", "package_before_making_self-extracting.patch")
_PACKAGING_ONLY = ("architecture-", "debhelper", "dh-", "fonts-", "jdupes", "libjs-", "default-jdk")


def _build(folder):
    require("dpkg-dev", "zip", "patch")
    download(folder, _SUITE, [_PACKAGE])
    (description,) = folder.glob(f"{_PACKAGE}_{VERSION}*.dsc")
    tree = folder / "tree"
    call("dpkg-source", "--extract", "--no-check", description, tree)
    for patch in _UNWANTED_PATCHES:
        call("patch", "--reverse", "--strip=1", "--input", tree / "debian/patches" / patch, cwd=tree)
    shutil.rmtree(tree / ".pc")
    call("zip", "--quiet", "--recurse-paths", "--symlinks", folder / "dist.zip", ".", cwd=tree)


def _folder():
    return cached(f"bazel-source-{VERSION}", _build)


def host_spec(name):
    """A host with the libraries that Debian builds Bazel against."""
    (description,) = _folder().glob("*.dsc")
    (line,) = (line for line in description.read_text().splitlines() if line.startswith("Build-Depends:"))
    needed = [dependency.split()[0] for dependency in line.partition(":")[2].split(",")]
    packages = [package for package in needed if not package.startswith(_PACKAGING_ONLY)]
    return Spec(name, suite=_SUITE, packages=[*packages, "g++", "openjdk-17-jdk-headless"], binds=[_folder()])


def offline_flags():
    """Debian's stand-ins for the rule sets that Bazel would download."""
    folders = {path.name: path for path in sorted((_folder() / "tree/mock_repos").iterdir())}
    folders["io_bazel_skydoc"] = folders.pop("bazel_skydoc")
    folders["com_google_protobuf"] = _folder() / "tree/tools/distributions/debian/protobuf"
    return [f"--override_repository={name}={path}" for name, path in folders.items()]


def role_variables():
    archive = _folder() / "dist.zip"
    return {
        "bazel_version": VERSION,
        "bazel_source": {"path": str(archive), "sha256": hashlib.sha256(archive.read_bytes()).hexdigest()},
        # Debian patched this release to work with the only JDK of the suite.
        "jdk_version": 17,
        "bazel_bootstrap_environment": {
            "JAVA_VERSION": "17",
            "PROTOC": "/usr/bin/protoc",
            "GRPC_JAVA_PLUGIN": "/usr/bin/grpc_java_plugin",
        },
        "bazel_bootstrap_flags": [
            "--define=distribution=debian",
            # These only save time. Debian turned off the workers of Bazel's own script: a JVM for each library.
            "--strategy=Javac=worker",
            "--worker_quit_after_build",
            "--worker_max_instances=1",
            "--compilation_mode=fastbuild",
            "--distinct_host_configuration=false",
            "--action_env=JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1",
            *offline_flags(),
        ],
    }
