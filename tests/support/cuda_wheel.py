"""The miniature as a CUDA wheel, on a board whose default toolkit is another. Real nvcc; no GPU."""

import tempfile
from contextlib import contextmanager

import lab
from lab import toolkits
from lab.wheels import published_wheel

from . import fleet, gate, jetson_tools, miniature, package_index

DEFAULT, WANTED = f"cuda-{toolkits.NEW}", f"/usr/local/cuda-{toolkits.OLD}"
# All that pip on the board can see.
INDEX = "/tmp/index"
_TOOLS = ("pip==24.0", "setuptools==75.8.0", "wheel==0.45.1")
_REQUIRE = {
    "name": "require it",
    "files": ["build_pip_package.sh"],
    "find": 'version="1.0", p',
    "replace": 'version="1.0", install_requires=["needed"], p',
}


@contextmanager
def board():
    binds = [f"{toolkits.toolkit(version)}:/usr/local/cuda-{version}" for version in (toolkits.OLD, toolkits.NEW)]
    with lab.hosts(fleet.builder("board", binds=binds)) as (host,), tempfile.TemporaryDirectory() as scratch:
        host.run(f"ln -s {DEFAULT} /usr/local/cuda", root=True)
        # Stands in for cuDNN, of which only the version is read.
        host.run("echo '#define CUDNN_MAJOR 8' > /usr/include/cudnn_version.h", root=True)
        jetson_tools.install(host, [("MAXN", 4, -1), ("5W", 2, 918000)], current=1)
        host.run("cat > /etc/pip.conf", root=True, input=f"[global]\nno-index = true\nfind-links = {INDEX}\n")
        host.run(f"mkdir {INDEX}")
        tools = [published_wheel(tool, "3.11", "any") for tool in _TOOLS]
        for wheel in (*tools, package_index.wheel(scratch, "needed", "1.0")):
            host.put(wheel, INDEX)
        yield host


def variables(**overrides):
    return miniature.variables(
        build_recipe=miniature.WHEEL_RECIPE,
        cuda_version=toolkits.OLD,
        power_fastest="yes",
        tensorflow_cuda="yes",
        tensorflow_compute_capability="5.3",
        tensorflow_targets="//:build_pip_package //:nvcc_version //:gate",
        tensorflow_extra_fixups=[gate.FIXUP, _REQUIRE],
        tensorflow_python_requirements=["needed"],
        **overrides,
    )


def state(host):
    """The CUDA link, the power mode and the clocks."""
    return [host.run("readlink /usr/local/cuda").stdout.strip(), *jetson_tools.state(host)]
