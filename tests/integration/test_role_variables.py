"""tensorflow_dir and packages_mirror hold in every playbook."""

import re
import shutil

import lab
import pytest
from lab import toolkits
from lab.cache import call
from support import gate, hello, miniature, terminal
from support.waiting import wait_until

GATED = {"tensorflow_extra_fixups": [gate.FIXUP], "tensorflow_targets": "//:libminiature.so //:gate"}


@pytest.mark.slow
def test_tensorflow_dir_holds_for_plan_status_stop_and_clean():
    with lab.hosts(hello.builder("board", tmpfs=["/mnt/small:size=20m,mode=777"])) as (host,):

        def run(playbook, **more):
            settings = miniature.variables(
                build_recipe=miniature.RECIPE, **{**GATED, "tensorflow_dir": "~/ssd", **more}
            )
            return terminal.run(playbook, [host], **settings).partition("\nFLEET ")[2]

        refusal = run("plan", tensorflow_dir="/mnt/small/work", expect=2)
        assert "/mnt/small/work" in refusal
        assert "tensorflow_dir" in refusal
        with gate.closed(host):
            run("build", build_wait="no")
            wait_until(lambda: gate.is_reached(host))
            assert re.search(r"miniature-build: [\d:]+ \|", run("status"))
            run("stop")
            assert host.run("pgrep -u builder -x java", check=False).stdout == ""
        assert host.run("find . -name matmul.cc -type f").stdout == "./ssd/work/miniature/source/matmul.cc\n"
        run("clean")
        # The project's own configure script wrote that one, outside its tree.
        assert host.run("find ssd edgebuild -type f", check=False).stdout == "ssd/work/miniature/configure-runs\n"


def mirror_with(name, folder):
    """A packages.tar as mirror.yml makes it, of one package that no other source has."""
    (folder / name).mkdir(parents=True)
    (folder / "pool").mkdir()
    toolkits.pack(folder / name, deb := folder / f"pool/{name}_1_all.deb", "true")
    sha256 = call("sha256sum", deb).split()[0]
    fields = f"Filename: ./{deb.name}\nSize: {deb.stat().st_size}\nSHA256: {sha256}\n"
    (folder / "pool/Packages").write_text(call("dpkg-deb", "--field", deb) + fields)
    return shutil.make_archive(folder / "packages", "tar", folder / "pool")


def test_a_host_without_a_network_gets_its_packages_from_packages_mirror(tmp_path):
    recipe = hello.recipe(tmp_path, packages=["gcc", "make", "libhello-dev"])
    with lab.hosts(hello.builder("board", offline=True)) as (host,):
        mirror = mirror_with("libhello-dev", tmp_path / "mirror")
        terminal.run("build", [host], "--tags=prepare", build_recipe=recipe, packages_mirror=mirror)
        assert "install ok installed" in host.run("dpkg --status libhello-dev").stdout
