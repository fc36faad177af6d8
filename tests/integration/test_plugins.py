"""What holds for every plugin."""

import json

import lab
import pytest
from lab.cache import call

PLUGINS = lab.REPOSITORY / "plugins"


@pytest.mark.parametrize("python", ["2.7", "3.6"])
def test_board_code_compiles_on_old_pythons(python):
    files = [*PLUGINS.glob("module*/**/*.py"), *lab.REPOSITORY.glob("recipes/smoke_tests/*.py")]
    script = "import sys; print(len([compile(open(f, 'rb').read(), f, 'exec') for f in sys.argv[1:]]))"
    assert call(lab.conda_env(f"python={python}") / "bin/python", "-c", script, *files) == f"{len(files)}\n"


@pytest.mark.parametrize(("kind", "folder"), [("module", "modules"), ("filter", "filter")])
def test_ansible_doc_describes_each(kind, folder):
    names = {f"edgebuild.fleet.{path.stem}" for path in (PLUGINS / folder).glob("[!_]*.py")}
    documents = json.loads(call("ansible-doc", "--json", "--type", kind, *names, env=lab.environment()))
    assert {name for name, document in documents.items() if document["examples"].strip()} == names
