"""The tables in recipes/pins, against the recipes; and the system packages that a board's Python lacks."""

import pytest
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.python_pins import FOLDER, pins_for, table_name
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.recipe_files import load_recipe, shipped_names
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support.boards import draft_for, steps_for
from support.pythons import fitted_by_python, requirements_of


def pins_of(steps):
    return dict(pin.split("==") for pin in steps["virtualenv"]["environment"]["EDGEBUILD_PINS"].split())


@pytest.mark.parametrize("name", shipped_names())
def test_every_requirement_has_a_pin_that_meets_it(name):
    """If not, run `make pins`."""
    for python, fitted in fitted_by_python(name).items():
        pins = dict(pin.split("==") for pin in pins_for(fitted, python))
        for text in requirements_of(fitted) + fitted["python_constraints"]:
            requirement = Requirement(text)
            pin = pins.get(canonicalize_name(requirement.name))
            if requirement.marker and not requirement.marker.evaluate({"python_version": python}):
                continue
            if pin or text not in fitted["python_constraints"]:
                assert pin, (python, text)
                assert requirement.specifier.contains(pin, prereleases=True), (python, text)


def test_every_table_has_a_recipe():
    names = {table_name(load_recipe(name, [])) for name in shipped_names() if fitted_by_python(name)}
    assert {path.name for path in FOLDER.iterdir()} == names


def test_a_recipe_that_extends_a_shipped_one_has_its_pins(tmp_path):
    (tmp_path / "mine.yml").write_text("extends: tensorflow-2.11\nextra_flags: [--copt=-O1]\n")
    pins = pins_of(steps_for("xavier@35.4.1", str(tmp_path / "mine.yml")))
    assert pins == pins_of(steps_for("xavier@35.4.1", "tensorflow"))


@pytest.mark.parametrize(
    ("board", "lacks"),
    [("nano@32.7.1", True), ("pi4@debian-10", True), ("pi5@debian-13", False), ("tx2@28.2.1", False)],
)
def test_distutils_comes_where_venv_does_not_bring_it(board, lacks):
    """Later systems have no such package."""
    draft, packing = draft_for(board, "tensorflow"), steps_for(board, "tensorflow", goal="mirror")["pack"]
    for packages in (draft.packages, draft.install_packages, packing["argv"]):
        assert ("python3-distutils" in packages) == lacks
