"""Real Bazel releases: the makers' own binaries from npm up to 2.1, and conda-forge's builds after that."""

import re
import tarfile

from .cache import cached, call, conda_env


def official(version="0.24.1"):
    def fetch(folder):
        call("npm", "pack", f"@bazel/bazel-linux_x64@{version}", cwd=folder)
        with tarfile.open(next(folder.glob("*.tgz"))) as archive:
            (folder / "bazel").write_bytes(archive.extractfile(f"package/bazel-{version}-linux-x86_64").read())
        (folder / "bazel").chmod(0o755)

    return cached(f"bazel-binary-{version}", fetch) / "bazel"


def release(version):
    """The official binary before Bazel 3, and conda-forge's from then on."""
    return official(version) if version < "3" else from_conda(version)


def without_registry(version):
    """Flags that put an empty module in place of each that Bazel 9 would download before it builds anything."""
    (manifest,) = conda_env(f"bazel={version}").glob("share/bazel/install/*/embedded_tools/MODULE.bazel")
    names = re.findall(r'bazel_dep\(name = "([^"]+)"(?!.*repo_name = None)', manifest.read_text())

    def write(folder):
        for name in names:
            (folder / name).mkdir()
            (folder / name / "MODULE.bazel").write_text(f'module(name = "{name}")\n')

    folder = cached(f"bazel-empty-modules-{version}", write)
    return [f"--override_module={name}={folder / name}" for name in names] + ["--incompatible_autoload_externally="]


def from_conda(version):
    """A launcher in the bin folder of the conda prefix, which a host must bind."""
    prefix = conda_env(f"bazel={version}")

    def write(_):
        # Only the install base that came with the package has programs that find conda's libraries.
        (install_base,) = (path for path in (prefix / "share/bazel/install").iterdir() if path.is_dir())
        # Bazel takes a file for tampered with unless its date is about ten years ahead.
        call("find", install_base, "-type", "f", "-exec", "touch", "--date=+10 years", "{}", "+")
        (prefix / "bin/launch-bazel").write_text(f"""#!/bin/sh
export JAVA_HOME={prefix}/lib/jvm
[ "$*" = --version ] && exec {prefix}/bin/bazel-real --version
exec {prefix}/bin/bazel-real --install_base={install_base} "$@"
""")
        (prefix / "bin/launch-bazel").chmod(0o755)

    cached(f"bazel-launcher-{version}", write)
    return prefix / "bin/launch-bazel"
