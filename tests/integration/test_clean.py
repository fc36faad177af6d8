"""A real build in the user's home, and clean.yml after it. Rarer cases are in tests/unit/test_ownership.py."""

import lab
import pytest
from support import fleet, miniature

BEFORE = (
    "downloads/miniature.tar.gz downloads/bazel-0.24.1-linux-x86_64 bazel/install/notes tmp/bazel-notes/todo "
    "tools/saw runs/monday/journal.jsonl work/thesis/settings.json work/miniature/plan swapfile"
)
AFTER = "work/miniature/source/fix.patch work/miniature/output/table runs/miniature-build/remarks"
FIND = "find bazel downloads runs tmp tools work swapfile -name .edgebuild-made -prune -o ! -type d -print"
# The tree's own configure script writes this beside it, and no record of ours has it.
STRAY = "work/miniature/configure-runs"


def write(host, names):
    host.run(f"for name in {names}; do mkdir -p $(dirname $name); echo mine > $name; done")


@pytest.mark.slow
def test_clean_in_a_home_frees_the_build_and_keeps_and_lists_the_users_files(tmp_path):
    with lab.hosts(fleet.builder("home")) as (host,):
        settings = {"build_recipe": miniature.RECIPE, "build_dir": "~"}
        write(host, BEFORE)
        fleet.run("build", [host], **settings)
        write(host, AFTER)
        built = host.run(FIND).stdout
        predicted = fleet.run("clean", [host], "--check", **settings)
        assert host.run(FIND).stdout == built
        for output in (predicted, fleet.run("clean", [host], **settings)):
            deleted, _, left = output.partition('"deleted": [')[2].partition('"left": [')
            assert "/home/builder/work/miniature/output/..." in deleted
            assert '"/home/builder/work/thesis"' in left
            assert "/home/builder/swapfile stays" in left
        assert sorted(host.run(FIND).stdout.split()) == sorted(f"{BEFORE} {AFTER} {STRAY}".split())
        assert set(host.run(f"cat {BEFORE} {AFTER}").stdout.split()) == {"mine"}
        fleet.run("build", [host], **settings, build_store=tmp_path, artifacts_dir="~/.local/other")
        host.run("ls work/miniature/source/bazel-bin/libminiature.so work/miniature/source.kept-1/fix.patch")
