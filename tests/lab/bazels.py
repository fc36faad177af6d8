"""Real Bazel releases: the makers' own binaries from npm up to 2.1, and conda-forge's builds after that."""

import tarfile

from .cache import cached, call, conda_env


def official(version="0.24.1"):
    def fetch(folder):
        call("npm", "pack", f"@bazel/bazel-linux_x64@{version}", cwd=folder)
        with tarfile.open(next(folder.glob("*.tgz"))) as archive:
            (folder / "bazel").write_bytes(archive.extractfile(f"package/bazel-{version}-linux-x86_64").read())
        (folder / "bazel").chmod(0o755)

    return cached(f"bazel-binary-{version}", fetch) / "bazel"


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
