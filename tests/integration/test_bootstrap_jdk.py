"""The bootstrap's flags, given to real releases of Bazel with no network: its tools must run on the host's JDK."""

import subprocess

import lab
import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.versions import version_tuple
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.tools.bazel_bootstrap import plan_bootstrap
from lab import bazels
from support.boards import BOARDS

# Bazel would download these rule sets. Only the names that it loads are needed.
STAND_INS = {
    "rules_cc/cc/defs.bzl": "".join(
        f"def {rule}(**_): pass\n" for rule in ("cc_binary", "cc_library", "cc_toolchain", "cc_toolchain_suite")
    ),
    "rules_cc/cc/BUILD": "",
    "rules_cc/WORKSPACE": "",
    "rules_java/java/defs.bzl": "".join(
        f"def {rule}(**options): native.{rule}(**options)\n"
        for rule in ("java_binary", "java_import", "java_runtime", "java_toolchain")
    ),
    "rules_java/java/BUILD": "",
    "rules_java/WORKSPACE": "",
}
WORKSPACE = {
    "WORKSPACE": "",
    "BUILD": 'genrule(name = "a", outs = ["b"], cmd = "", tools = ["@bazel_tools//tools/jdk:current_java_runtime"])',
}


@pytest.mark.slow
@pytest.mark.parametrize("version", ["4.2.2", "5.4.1", "6.5.0"])
def test_no_jdk_is_downloaded(tmp_path, version):
    lab.require("iproute2")
    for name, text in {**STAND_INS, **{f"workspace/{name}": text for name, text in WORKSPACE.items()}}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    flags = plan_bootstrap(BOARDS["xavier@35.4.1"].board, version_tuple(version), None, None)["flags"]
    flags += [f"--override_repository={name}={tmp_path / name}" for name in ("rules_cc", "rules_java")]
    offline = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    bazel = [bazels.from_conda(version), "--batch", f"--output_user_root={tmp_path}/bazel"]
    argv = [*offline, *bazel, "cquery", *flags, "kind(java_runtime, deps(//:a))"]
    done = subprocess.run(argv, cwd=tmp_path / "workspace", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    assert "@local_jdk//:jdk" in done.stdout
