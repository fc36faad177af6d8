"""A Cortex-A57 guest with Debian 12 and its Bazel."""

import lab
from lab import bazel_source

BAZEL = {"bazel_version": bazel_source.VERSION, "bazel_executable": "/usr/bin/bazel-4"}
# Emulation makes the JVM's optimising compiler dear.
_JVM_FLAGS = ["-XX:TieredStopAtLevel=1"]
# Debian's Bazel does not know its own version.
_LABEL = f"""
import zipfile
with zipfile.ZipFile("/usr/share/bazel/A-server.jar", "a") as jar:
    jar.writestr("build-data.properties", "build.label={bazel_source.VERSION}")
"""


def spec(**options):
    packages = ["bazel-bootstrap", "python3-venv"]
    return lab.Spec("arm", kind="guest", architecture="aarch64", packages=packages, memory_mb=1536, **options)


def set_bazel_up(host):
    """Gives the paths of what no package has brought."""
    host.run("python3", root=True, input=_LABEL)
    lines, paths = [f"startup --host_jvm_args={flag}" for flag in _JVM_FLAGS], ["/etc/bazel.bazelrc"]
    for flag in bazel_source.offline_flags():
        name, _, folder = flag.removeprefix("--override_repository=").partition("=")
        paths.append(f"/opt/bazel/{name}")
        host.run("mkdir -p /opt/bazel", root=True)
        host.put(folder, paths[-1], root=True)
        lines.append(f"build --override_repository={name}={paths[-1]}")
    host.run("cat > /etc/bazel.bazelrc", root=True, input="\n".join(lines) + "\n")
    return paths
