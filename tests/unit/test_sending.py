"""Which compiles travel to a helper."""

from types import SimpleNamespace

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.governor.launcher import sending
from ansible_collections.edgebuild.fleet.plugins.module_utils.together.pact import compiler_to_send


@pytest.mark.parametrize(
    ("command", "compiler"),
    [
        ("/work/bin/maybe-ccache /usr/bin/c++ -O3 -MD -MT a.o -MF a.o.d -o a.o -c ../a.cpp", "c++"),
        ("/usr/bin/aarch64-linux-gnu-gcc-8 -march=armv8-a -c a.c", "aarch64-linux-gnu-gcc-8"),
        ("/usr/bin/gcc -march=native -c a.c", ""),
        ("/usr/bin/gcc a.c -o a", ""),
        ("/usr/bin/gcc -c a.c b.c", ""),
        ("/usr/bin/gcc -c a.S", ""),
        ("/usr/bin/gcc --coverage -c a.c", ""),
        ("/usr/bin/g++ -x c++-header -c a.cxx", ""),
        ("/home/me/bin/gcc -c a.c", ""),
        ("/usr/local/cuda/bin/nvcc -c a.cpp", ""),
    ],
)
def test_only_a_plain_compile_by_the_systems_compiler_travels(command, compiler):
    assert compiler_to_send(command.split()) == compiler


class Helper:
    def __init__(self, room):
        self.room, self.compilers = room, ["gcc"]


def waiting(count):
    return [SimpleNamespace(compiler="gcc", waiter=SimpleNamespace(since=at)) for at in range(count)]


def test_a_helper_gets_one_in_hand_only_while_there_is_plenty():
    helpers = [Helper(4), Helper(1), Helper(0)]
    for count, expected in ((50, [5, 2, 0]), (7, [4, 1, 0])):
        takers = [helper for _, helper in sending.to_send(waiting(count), [], helpers)]
        assert list(map(takers.count, helpers)) == expected


def test_a_slow_helper_keeps_its_compile_only_while_the_builder_can_afford_to_wait():
    away = [SimpleNamespace(helper=Helper(2))]
    assert [len(sending.to_take_back(away, idle_s, 200)) for idle_s in (0, 150, 250)] == [0, 0, 1]


def test_an_idle_builder_can_have_back_what_a_helper_has_not_begun():
    helper = Helper(2)
    away = [SimpleNamespace(helper=helper, began_at=at) for at in range(3)]
    assert (sending.in_hand(away), sending.in_hand(away[:2])) == (away[2:], [])
