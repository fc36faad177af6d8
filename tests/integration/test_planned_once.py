"""A run builds what it planned."""

import lab
from support import fleet, gate, hello, terminal


def test_a_recipe_that_is_saved_after_the_plan_counts_from_the_next_run(tmp_path):
    """The first of two recipes holds the run between the plan and the build of the second."""
    recipes = [hello.recipe(tmp_path, "first"), hello.recipe(tmp_path, "second")]
    with lab.hosts(hello.builder("board")) as (host,):
        with gate.closed(host), terminal.started("build", [host], build_recipe=recipes) as build:
            build.wait_until(lambda: gate.is_reached(host))
            hello.recipe(tmp_path, "second", source=hello.source("Goodbye"))
            gate.let_through(host)
            build.finish()
        assert hello.says(host, "second") == "Hello, world"
        assert {one["recipe"]["source"] for one in fleet.entries(host).values()} == {hello.source()["sha256"]}
        plan = terminal.run("plan", [host], build_recipe=recipes)
    assert [line.split(", ")[1] for line in plan.splitlines() if line.endswith(", for board")] == [
        "in the store",
        "built by board",
    ]
