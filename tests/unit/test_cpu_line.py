"""A refusal's line for a CPU build, fed back."""

import re

import pytest
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.recipe_files import families
from support.boards import draft_for


def offer(board, recipe):
    """The recipe that is promised and the line's variables, or None."""
    remedies = " ".join(problem.remedy for problem in draft_for(board, recipe).problems)
    found = re.search(r"To build (\S+) for the CPU, add `(\w+)=(\w+)`", remedies)
    return found and (found[1], {found[2]: found[3]})


@pytest.mark.parametrize(
    ("board", "recipe"),
    [
        ("thor@39.2", "tensorflow"),
        ("orin@39.2", "tensorflow"),
        ("xavier@35.4.1", "deepspeech"),
        ("thor@39.2", "onnxruntime"),
    ],
)
def test_the_line_gets_the_build_that_it_promises(board, recipe):
    promised, line = offer(board, recipe)
    draft = draft_for(board, recipe, **line)
    assert (draft.problems, [(build.identity.name, build.cuda) for build in draft.builds]) == ([], [(promised, None)])


@pytest.mark.parametrize("family", families())
def test_no_line_is_given_that_would_not_help(family):
    for board in ("tk1@21.5", "tx2@28.1", "orin@36.2.0", "thor@39.2", "pi3@debian-10"):
        if given := offer(board, family):
            assert draft_for(board, family, **given[1]).problems == [], board


def test_a_named_recipe_gets_the_line_only_where_cuda_is_all_that_is_wrong():
    def remedy(board):
        return " ".join(problem.remedy for problem in draft_for(board, "tensorflow-2.17").problems)

    assert "`tensorflow_cuda=false`" in remedy("thor@39.2")
    assert "for the CPU" not in remedy("nano@32.7.1")
