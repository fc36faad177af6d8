"""What goes into a board's copy, and how the copy follows the board."""

import io
import os
import tarfile

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.copies import apt_sources, base, selection
from ansible_collections.edgebuild.fleet.plugins.module_utils.copies.entries import FILE, FOLDER, LINK, Folders
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError

OF_A_NANO = """\
deb http://ports.ubuntu.com/ubuntu-ports/ bionic main restricted  # the usual\r
# deb http://ports.ubuntu.com/ubuntu-ports/ bionic-proposed main
deb-src http://ports.ubuntu.com/ubuntu-ports/ bionic main
deb https://repo.download.nvidia.com/jetson/t210 r32.7 main
deb [arch=arm64 signed-by=/usr/share/keyrings/mirror.gpg] http://mirror.example.org:3142/ubuntu-ports bionic universe
deb https://me:secret@example.org/debian stable main
deb https://example.org/secret/ubuntu bionic main
deb https://example.org/ubuntu?token=secret bionic main
deb file:///var/cuda-repo /
"""
IN_PARAGRAPHS = """\
Types: deb deb-src
URIs: http://deb.debian.org/debian
Suites: trixie trixie-updates
Components: main
Signed-By: /usr/share/keyrings/debian.gpg

Enabled: no
Types: deb
URIs: http://deb.debian.org/debian
Suites: sid
Components: main
"""


def test_only_public_apt_sources_are_kept():
    kept = apt_sources.as_list(apt_sources.public_sources([OF_A_NANO, IN_PARAGRAPHS]))
    assert kept.splitlines() == [
        "deb http://ports.ubuntu.com/ubuntu-ports/ bionic main restricted",
        "deb https://repo.download.nvidia.com/jetson/t210 r32.7 main",
        "deb [signed-by=/usr/share/keyrings/mirror.gpg] http://mirror.example.org:3142/ubuntu-ports bionic universe",
        "deb [signed-by=/usr/share/keyrings/debian.gpg] http://deb.debian.org/debian trixie main",
        "deb [signed-by=/usr/share/keyrings/debian.gpg] http://deb.debian.org/debian trixie-updates main",
    ]
    assert "] http://mirror.example.org:3142/ubuntu bionic" in apt_sources.for_x86(kept)
    assert apt_sources.for_x86(kept).startswith("deb http://archive.ubuntu.com/ubuntu bionic main restricted\n")


def test_people_and_passwords_are_left_out_of_the_accounts():
    passwd = "root:$6$hash:0:0:root:/root:/bin/bash\nada:x:1000:1000:Ada:/home/ada:/bin/sh\nnobody:x:65534:65534:::\n"
    kept = "".join(selection.system_accounts(passwd, "sudo:$6$hash:27:ada\nada:x:1000:\n"))
    assert [line.partition(":")[0] for line in kept.splitlines()] == ["root", "nobody", "sudo"]
    assert ("ada" in kept, "hash" in kept) == (False, False)


def parcel_of(path, **files):
    with tarfile.open(path, "w") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name.replace("_", "/"))
            member.size, member.mtime = len(text), 7
            archive.addfile(member, io.BytesIO(text))
    return str(path)


def test_a_copy_follows_its_listing_and_never_writes_through_a_link_or_into_a_layers_file(tmp_path):
    folders, outside = Folders(str(tmp_path / "copy")), tmp_path / "outside"
    os.makedirs(folders.incoming)
    outside.mkdir()
    first = {"/lib": [LINK, str(outside)], "/bin": [FOLDER], "/bin/sh": [FILE, 3, 7, True]}
    assert base.align(folders, first) == ["/bin/sh"]
    base.receive(folders, first, parcel_of(tmp_path / "parcel", bin_sh=b"old", lib_x=b"x"))
    assert (base.align(folders, first), bool(base.recorded(folders.base_record))) == ([], True)
    os.link(folders.base + "/bin/sh", layers := tmp_path / "in-a-layer")

    second = {"/lib": [FOLDER], "/lib/x": [FILE, 1, 7, False], "/bin": [FOLDER], "/bin/sh": [FILE, 5, 7, True]}
    assert (base.align(folders, second), base.recorded(folders.base_record)) == (["/bin/sh", "/lib/x"], "")
    base.receive(folders, second, parcel_of(tmp_path / "parcel", bin_sh=b"newer", lib_x=b"it has grown"))
    assert base.align(folders, second) == ["/lib/x"]
    assert (layers.read_text(), list(outside.iterdir())) == ("old", [])

    for name in ("/lib/x", "/../x"):
        with pytest.raises(FleetError, match="in none of its folders"):
            base.align(folders, {**first, name: [FILE, 1, 7, False]})
