import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.cuda import choice, record
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError

BOARD = {
    "cuda": "10.0",
    "cuda_link": {"kind": "link", "target": "cuda-10.0", "resolved": "/usr/local/cuda-10.0"},
    "cuda_toolkits": [
        {"path": "/opt/cuda", "version": "10.0"},
        {"path": "/usr/local/cuda-10.0", "version": "10.0"},
        {"path": "/usr/local/cuda-10.2", "version": "10.2"},
        {"path": "/usr/local/cuda-11.4", "version": "11.4"},
        {"path": "/usr/local/cuda-11.8", "version": "11.8"},
    ],
}
BARE = {"cuda": None, "cuda_link": {"kind": "absent", "target": None, "resolved": None}, "cuda_toolkits": []}


@pytest.mark.parametrize(
    ("version", "found"),
    [("", "10.0"), (None, "10.0"), (10.0, "10.0"), (" 10.2 ", "10.2"), ("10.2.89", "10.2"), (10, "10.0"), (11, "11.8")],
)
def test_the_default_wins_among_fitting_toolkits_and_then_the_newest(version, found):
    assert choice.find_toolkit(BOARD, version)["path"] == f"/usr/local/cuda-{found}"


@pytest.mark.parametrize(("board", "version"), [(BOARD, "10.1"), (BOARD, "1"), (BARE, ""), (BARE, "10.2")])
def test_no_other_toolkit_stands_in_for_a_missing_one(board, version):
    assert choice.find_toolkit(board, version) is None


@pytest.mark.parametrize("version", ["latest", True, "../7.0", "7,0", ["7.0"]])
def test_what_is_no_version_is_refused_by_the_variables_name(version):
    with pytest.raises(FleetError, match="cuda_version"):
        choice.find_toolkit(BOARD, version)


@pytest.mark.parametrize(
    ("cuda", "gcc"),
    [("6.5", 4), ("8.0", 5), ("9.1", 6), ("10", 7), ("10.2.89", 8), ("11.4", 11), ("12.6", 13), ("13.2", 15)]
    + [("14.0", None), ("", None), (None, None)],
)
def test_newest_gcc(cuda, gcc):
    assert choice.newest_gcc_for(cuda) == gcc


def test_the_record_keeps_any_path_and_each_toolkit_has_its_own_lease():
    toolkit = "/mnt/my disk/cüda=7"
    parsed = record.parse_record(record.format_record("absent", toolkit))
    assert parsed == {"format": "1", "original": "absent", "toolkit": toolkit, "lease": record.lease_for(toolkit)}
    assert parsed["lease"] != record.lease_for("/usr/local/cuda-7.0")
