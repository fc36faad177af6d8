"""The memory that is left to a container or a service, from the files as Linux writes them."""

import pytest

from plugins.module_utils.governor import cgroups
from plugins.module_utils.governor.procfs import HostMemory

HOST = HostMemory(total_mb=8000, available_mb=7000, swap_free_mb=4000, swap_in_use=False)
MB = 2**20
TWO = "30 24 0:26 {root} /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
ONE = "35 26 0:31 {root} /sys/fs/cgroup/memory rw,nosuid - cgroup cgroup rw,memory\n"
CPU = "36 26 0:32 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"


def left(own, mounts, files):
    texts = {"/proc/self/cgroup": own, "/proc/self/mountinfo": mounts}
    texts.update({f"/sys/fs/cgroup/{name}": f"{value}\n" for name, value in files.items()})

    def read(path):
        return texts.get(path, "")

    host = HOST
    for folder in cgroups.limited_groups(read):
        host = cgroups.within(host, folder, read)
    return host[:3]


def test_a_slice_above_the_service_binds_it_and_its_page_cache_counts_as_free():
    files = {
        "a.slice/memory.max": 2000 * MB,
        "a.slice/memory.current": 900 * MB,
        "a.slice/memory.stat": f"anon {300 * MB}\nshmem {100 * MB}\ninactive_file {400 * MB}\nactive_file {100 * MB}",
        "a.slice/b.service/memory.max": "max",
        "a.slice/b.service/memory.swap.max": 500 * MB,
        "a.slice/b.service/memory.swap.current": 100 * MB,
    }
    assert left("0::/a.slice/b.service\n", TWO.format(root="/"), files) == (2000, 1600, 400)


def test_a_container_with_its_own_namespace_and_a_soft_limit():
    files = {"memory.max": "max", "memory.high": 1000 * MB, "memory.current": 100 * MB, "memory.swap.max": 0}
    assert left("0::/\n", TWO.format(root="/"), files) == (1000, 900, 0)


@pytest.mark.parametrize(("root", "folder"), [("/docker/3fa9", "memory"), ("/", "memory/docker/3fa9")])
def test_version_1_counts_swap_together_with_ram(root, folder):
    files = {
        "memory.limit_in_bytes": 1000 * MB,
        "memory.usage_in_bytes": 300 * MB,
        "memory.memsw.limit_in_bytes": 1500 * MB,
        "memory.memsw.usage_in_bytes": 400 * MB,
        "memory.stat": f"inactive_file 0\ntotal_inactive_file {200 * MB}",
    }
    own = "5:cpu,cpuacct:/other\n4:memory:/docker/3fa9\n0::/\n"
    found = left(own, CPU + ONE.format(root=root), {f"{folder}/{name}": value for name, value in files.items()})
    assert found == (1000, 900, 400)


@pytest.mark.parametrize("none", [9223372036854771712, 8796093018112, 18446744073709551615])
def test_no_limit_leaves_the_hosts_figures(none):
    files = {"memory/memory.limit_in_bytes": none, "memory/memory.usage_in_bytes": 7900 * MB}
    assert left("4:memory:/\n", ONE.format(root="/"), files) == left("", "", {}) == HOST[:3]
