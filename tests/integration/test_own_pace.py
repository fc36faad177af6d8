"""A group that is done does not wait for those that still build."""

import lab
from support import gate, hello, terminal


def test_with_one_fork_a_finished_group_is_installed_while_two_others_build(tmp_path):
    specs = [hello.builder(name, vars={"hello_flags": f"WHOM={name}"}) for name in ("nano", "tx2", "orin")]
    with lab.hosts(*specs) as hosts:
        nano, tx2, orin = hosts
        with (
            gate.closed(nano, tx2, orin),
            terminal.started("build", hosts, "--forks=1", build_recipe=hello.recipe(tmp_path)) as build,
        ):
            build.wait_until(lambda: all(f"[{host.name}] make: " in build.output for host in hosts))
            gate.let_through(orin)
            build.wait_until(lambda: hello.says(orin) == "Hello, orin")
            assert [(gate.is_reached(host), hello.says(host)) for host in (nano, tx2)] == [(True, "")] * 2
            gate.let_through(nano, tx2)
            build.finish()
        assert [hello.says(host) for host in hosts] == ["Hello, nano", "Hello, tx2", "Hello, orin"]
        assert [hello.makes(host) for host in hosts] == [1, 1, 1]
