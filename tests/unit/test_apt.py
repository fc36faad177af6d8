"""Reading what dpkg and apt print. The jdk scenario runs them for real."""

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils import apt
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError

STATUS = """\
mawk\tarm64\tinstall ok installed\tawk
libz-dev\tall\thold ok installed\tzed (= 1.2), zlib-headers
libc6\tarmhf\tinstall ok installed\t
removed\tarm64\tdeinstall ok config-files\tleftover
broken\tarm64\tinstall reinstreq half-installed\t
"""


@pytest.mark.parametrize("name", ["mawk", "mawk:arm64", "awk", "libz-dev", "zed", "zlib-headers", "libc6:armhf"])
def test_counts_as_installed(name):
    assert name in apt.installed_names(STATUS, "arm64")


@pytest.mark.parametrize("name", ["libc6", "mawk:armhf", "removed", "leftover", "broken"])
def test_counts_as_missing(name):
    assert name not in apt.installed_names(STATUS, "arm64")


def test_names_as_people_type_them():
    assert apt.clean_names([" g++ zip", "zip, libc6:armhf", ""]) == ["g++", "zip", "libc6:armhf"]


@pytest.mark.parametrize("name", ["nvidia-l4t-core-", "--purge", "lib*", "./local.deb", "zip=3.0"])
def test_name_that_apt_would_read_as_an_order_is_refused(name):
    with pytest.raises(FleetError, match="not a package's name"):
        apt.clean_names([name])


@pytest.mark.parametrize(
    ("simulation", "cause"),
    [
        ("Inst nvidia-l4t-core [32.6.1] (32.7.1 L4T:stable [arm64])", "upgrade nvidia-l4t-core"),
        ("Remv nvidia-l4t-kernel [4.9.253]", "remove nvidia-l4t-kernel"),
        ("Remv python-is-python2 [2.7.17]", "remove python-is-python2"),
        ("Note, selecting 'python3.10' for regex 'python3.1'", "No package is called python3.1"),
    ],
)
def test_harmful_install_is_refused(simulation, cause):
    assert cause in apt.objection(f"Reading package lists...\n{simulation}\n").cause


def test_other_upgrades_and_new_board_packages_are_allowed():
    assert apt.objection("Inst libc6 [2.27-3] (2.27-4 Ubuntu [arm64])\nInst nvidia-l4t-camera (32.7.1 [arm64])") is None


def test_selections_with_spaces():
    selections = "java      auto     /usr/lib/jvm/8/bin/java\neditor    manual   /opt/my editor\nbroken    auto     \n"
    assert apt.parse_selections(selections) == {"java": "/usr/lib/jvm/8/bin/java", "editor": "/opt/my editor"}
