"""The steps that give a host Bazel and its JDK, from the variables of those two roles. Pure."""

from __future__ import annotations

import re
from dataclasses import replace

from ...module_utils.errors import FleetError
from ...module_utils.governor.task import read_memory_limit
from ...module_utils.versions import version_tuple
from .. import values
from ..inventory.settings import host_path, store_folder
from ..planning import steps
from ..planning.key import digest
from ..planning.model import File, Step
from ..planning.steps import Tools
from ..recipes.recipe_schema import Recipe, Variables
from ..records import Data
from .bazel_choice import choose_bazel
from .jdk_choice import choose_jdk
from .toolchain import Facts, with_compiler

_METHODS = {
    "binary": "{whose} binary",
    "bazelisk": "through Bazelisk",
    "bootstrap": "bootstrapped from source with JDK {jdk}",
    "existing": "the host's own",
}


def bazel_for(fitted: Recipe, board: Facts, variable: Variables) -> Data:
    method = variable("bazel_method") or "auto"
    own_bazel = variable("bazel_source") or variable("bazel_version")
    return choose_bazel(
        with_compiler(board, fitted["compiler"]),
        variable("bazel_version") or fitted["bazel_version"],
        fitted["bazel_method"] if method == "auto" and not own_bazel else method,
        variable("bazel_source"),
        variable("bazel_executable"),
        variable("bazel_bootstrap_heap"),
        memory_limit=_memory_limit(variable),
        jdk_version=variable("jdk_version"),
        jdk_source=variable("jdk_source"),
    )


def jdk_tools(board: Facts, survey: Facts, variable: Variables, bazel_version: object) -> Tools:
    choice = choose_jdk(board, variable("jdk_version"), bazel_version, variable("jdk_source"))
    source, folder = choice["source"], _folder("jdk", survey, variable)
    # An archive's folder is named by its checksum, so that another archive never overwrites a JDK in use.
    home = choice["home"] or f"{folder}/{choice['version']}-{source['sha256'][:12]}"
    files = (File(source["name"], source),) if source else ()
    options = {"home": home, "version": choice["version"], "packages": choice["packages"]}
    step = steps.step("jdk", "jdk", "JDK", files=[file.name for file in files], **options)
    return Tools((step,), files, home, packages=tuple(choice["packages"]), facts={"jdk_home": home})


def bazel_tools(choice: Data, board: Facts, survey: Facts, variable: Variables) -> Tools:
    version, method, build_dir = choice["version"], choice["method"], survey["folders"]["build_dir"]["path"]
    folder = f"{_folder('bazel', survey, variable)}/{version}"
    files = [File(source["name"], source) for source in (choice["source"], choice.get("binary")) if source]
    step = steps.step("bazel_install", "bazel", f"Bazel {version}", version=version, method=method, folder=folder)
    step.update(origin=choice["origin"], scratch=f"{build_dir}/tmp", environment={}, services={}, stored="")
    step["source"] = files[0].name if files else ""
    tools = Tools(program=f"{folder}/bin/bazel", neighbours=(f"{build_dir}/runs/bazel-{version}",))
    if method == "existing":
        executable = values.text(variable("bazel_executable"), "bazel_executable")
        step["executable"] = host_path(executable, survey) if "/" in executable else executable
    elif method == "bazelisk":
        step.update(_bazelisk(choice, folder, values.text(variable("build_mirror") or "", "build_mirror")))
    elif method == "bootstrap":
        jdk, stored = jdk_tools(board, survey, variable, version), _stored(choice, board, variable)
        # A bootstrapped Bazel has no JDK inside.
        step.update(environment={"JAVA_HOME": jdk.program}, stored=f"bazel-{version}-stored")
        step["bootstrap"] = _bootstrap(choice, build_dir, jdk.program, variable)
        files += [File(step["stored"], path=stored, replaces=step["source"])] if stored else []
        keepsakes = {tools.program: stored} if stored else {}
        tools = replace(tools, steps=jdk.steps, files=jdk.files, facts=jdk.facts, keepsakes=keepsakes)
    whose = "bazel_source's" if variable("bazel_source") else "the official"
    return replace(
        tools,
        steps=(*tools.steps, {**step, "files": [file.name for file in files], **_limit(method, variable)}),
        files=(*tools.files, *files),
        environment=step["environment"],
        # The builder's ~/.bazelrc is in no build key.
        startup_flags=("--nohome_rc",) * (version_tuple(version) >= (0, 19)),
        packages=tuple(choice["packages"]),
        disk_mb=choice["disk_mb"],
        memory_mb=choice["memory_mb"],
        line=f"Bazel {version}, {_METHODS[method].format(**choice, whose=whose)}",
        facts={**tools.facts, "bazel_path": tools.program, "bazel_environment": step["environment"]},
    )


def _bazelisk(choice: Data, folder: str, mirror: str) -> Data:
    pinned = choice["binary"] and {name: choice["binary"][name] for name in ("name", "sha256")}
    exports = {"USE_BAZEL_VERSION": choice["version"], "BAZELISK_HOME": f"{folder}/bazelisk"}
    exports["BAZELISK_VERIFY_SHA256"] = pinned["sha256"] if pinned else ""
    services = {"bazelisk_mirror": mirror} if mirror.startswith(("http://", "https://")) else {}
    return {"pinned": pinned, "exports": exports, "services": services}


def _bootstrap(choice: Data, build_dir: str, jdk_home: str, variable: Variables) -> Step:
    plan, version = choice["bootstrap"], choice["version"]
    work = f"{build_dir}/tmp/bazel-{version}"
    if re.search(r"[^A-Za-z0-9/._+@-]", work):
        raise FleetError(
            f"Bazel's compile.sh cannot work in {work}, since it does not quote its paths.",
            "Set build_dir to a path of ASCII letters, digits and ._+@- only.",
        )
    flags = plan["flags"] + values.words(variable("bazel_bootstrap_flags") or [], "bazel_bootstrap_flags")
    environment = {**plan["environment"], "JAVA_HOME": jdk_home, "TMPDIR": f"{work}/tmp"}
    environment["EXTRA_BAZEL_ARGS"] = " ".join(flags)
    environment.update(values.variables(variable("bazel_bootstrap_environment") or {}, "bazel_bootstrap_environment"))
    # Its scripts call `python`, which newer systems lack.
    argv = ["bash", "-c", 'PATH="$PATH:$0" exec bash ./compile.sh', f"{work}/bin"]
    options = {"creates": ["output/bazel"], "inputs": [choice["origin"], plan["fixups"]], "fixups": plan["fixups"]}
    options.update(work=work, own_job=f"{build_dir}/runs/bazel-{version}")
    return steps.command("bootstrap", f"Bazel {version}'s bootstrap", argv, f"{work}/source", environment, **options)


def _stored(choice: Data, board: Facts, variable: Variables) -> str:
    """Its place on the controller. In the store, it serves every host whose system is the same."""
    system = [board["architecture"], board["glibc"], board.get("distribution")]
    name = f"{choice['version']}-{digest([choice['origin'], choice['jdk'], system])[:16]}"
    given = variable("bazel_stored")
    return str(store_folder(variable) / "bazel" / name) if given is None else values.text(given, "bazel_stored")


def _limit(method: str, variable: Variables) -> Data:
    limit = _memory_limit(variable) if method == "bootstrap" else None
    return {"memory_limit_mb": read_memory_limit(limit, "bazel_memory_limit")} if limit else {}


def _memory_limit(variable: Variables) -> object:
    return variable("bazel_memory_limit") or variable("build_memory_limit")


def _folder(tool: str, survey: Facts, variable: Variables) -> str:
    given = values.text(variable(f"{tool}_dir") or "", f"{tool}_dir")
    return host_path(given, survey) if given else f"{survey['folders']['build_dir']['path']}/tools/{tool}"
