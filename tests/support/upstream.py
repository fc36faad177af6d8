"""Upstream's own files, out of the packages that carry them, and shipped fix-ups to make on them."""

import tarfile
import zipfile
from fnmatch import fnmatch

import lab
from ansible_collections.edgebuild.fleet.plugins.module_utils.fixups import FIXUP_SPEC, plan_edits, write_edits
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.downloads.download_cache import DownloadCache
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.downloads.sources import parse_source
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.inputs import recipe_for_host

_PYPI = "https://files.pythonhosted.org/packages"


def download(source):
    return DownloadCache(str(lab.cached("upstream-files", lambda _: None))).fetch(parse_source(source))[0]


def wheel_0_12():
    """From the very URL that the recipe gives to Bazel."""
    settings = recipe_for_host("tensorflow-0.12", {}.get)["environment"]
    return download({"url": settings["EIGEN_WHEEL"], "sha256": settings["EIGEN_WHEEL_SHA256"]})


def sdist(path, sha256):
    return download({"url": f"{_PYPI}/{path}", "sha256": sha256})


def unpack(archive, below, dest, *patterns):
    """The files under the folder whose path ends in `below`; of those, the ones that match a pattern."""

    def write(name, read):
        relative = name.partition(below + "/")[2]
        if relative and not relative.endswith("/") and any(fnmatch(relative, pattern) for pattern in patterns or ["*"]):
            (dest / relative).parent.mkdir(parents=True, exist_ok=True)
            (dest / relative).write_bytes(read())

    if zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as opened:
            for name in opened.namelist():
                write(name, lambda name=name: opened.read(name))
    else:
        with tarfile.open(archive) as opened:
            for member in filter(tarfile.TarInfo.isfile, opened):
                write(member.name, opened.extractfile(member).read)
    return dest


def shipped(name):
    """A shipped fix-up's edits, whatever their conditions."""
    edits = recipe_for_host("", {"tensorflow_fixups": [name]}.get)["fixups"]
    return [{key: value for key, value in edit.items() if key != "when"} for edit in edits]


def apply_twice(root, edits, only="*"):
    """The files that the first time changed; the second must change none. `only` picks among the edits' files."""
    defaults = {key: spec.get("default") for key, spec in FIXUP_SPEC.items()}
    edits = [{**defaults, **edit, "files": [file for file in edit["files"] if fnmatch(file, only)]} for edit in edits]
    changed = plan_edits(str(root), edits)
    write_edits(changed)
    assert plan_edits(str(root), edits) == {}
    return sorted(path.removeprefix(f"{root}/") for path in changed)
