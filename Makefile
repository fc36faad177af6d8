# Needs Python 3.10 to 3.12 with venv. Each target installs the rest by itself.
PYTHON ?= python3
DEMO_DIR ?= $(CURDIR)/.demo

TOOLS := .venv/installed
RUNTIME := .venv-demo/installed
SANITY_DIR := .sanity/ansible_collections/edgebuild/fleet
export PATH := $(CURDIR)/.venv/bin:$(PATH)
# Ansible starts three times as slowly without its bytecode.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: bench bench-build-on bench-fleet bench-nvcc bench-quiet bench-rehearsal bench-short bench-transfer demo pins real-tensorflow sanity simulate snapshot test test-slow whole-builds lint pytest docs clean

demo: $(RUNTIME)
	ANSIBLE_REMOTE_TMP="$(DEMO_DIR)/tmp" \
	.venv-demo/bin/ansible-playbook build.yml -i inventories/local.ini \
	  -e '{"build_dir": "$(DEMO_DIR)/build", "artifacts_dir": "$(DEMO_DIR)/installed", "build_store": "$(DEMO_DIR)/store"}'

test: lint pytest

lint: $(TOOLS)
	ruff check .
	ruff format --check .
	mypy
	ansible-lint

pytest: $(TOOLS)
	pytest --numprocesses 2 --dist loadgroup --durations 10

test-slow: $(TOOLS)
	pytest -m slow --numprocesses 2 --dist loadgroup --durations 10

# ansible-test wants the built collection, in a git folder with the collection's name. Internal plugins have no
# documentation, and only a file with a class needs __metaclass__.
sanity: $(TOOLS)
	rm -rf .sanity
	ansible-galaxy collection build --output-path .sanity
	mkdir -p $(SANITY_DIR)
	tar -xzf .sanity/*.tar.gz -C $(SANITY_DIR)
	cd $(SANITY_DIR) && git init --quiet && ansible-test sanity $(SANITY_TESTS) \
	  --skip-test action-plugin-docs --skip-test metaclass-boilerplate $$(printf -- '--exclude %s ' plugins/modules/_*) \
	  --python $$(python -c 'import sysconfig; print(sysconfig.get_python_version())')

bench: $(TOOLS)
	PYTHONPATH=tests python -m benchmarks.bench

bench-short: $(TOOLS)
	PYTHONPATH=tests python -m benchmarks.bench --short

bench-nvcc: $(TOOLS)
	PYTHONPATH=collections:tests python -m benchmarks.nvcc

bench-build-on: $(TOOLS)
	PYTHONPATH=collections:tests python -m benchmarks.build_on $(PARTS)

bench-fleet: $(TOOLS)
	PYTHONPATH=collections:tests python -m benchmarks.together
	PYTHONPATH=collections:tests python -m benchmarks.shares
	python -m benchmarks.projection
	PYTHONPATH=tests python -m benchmarks.scale

bench-quiet: $(TOOLS)
	PYTHONPATH=tests python -m benchmarks.quiet $(CHECKOUT)

bench-rehearsal: $(TOOLS)
	PYTHONPATH=collections:tests python -m benchmarks.rehearsal $(PARTS)

bench-transfer: $(TOOLS)
	PYTHONPATH=tests python -m benchmarks.transfer

real-tensorflow: $(TOOLS)
	PYTHONPATH=tests python -m benchmarks.real_tensorflow

whole-builds: $(TOOLS)
	PYTHONPATH=collections:tests python -m benchmarks.whole_builds $(CASES)

pins: $(TOOLS)
	PYTHONPATH=collections:tests python tools/pin_python.py $(RECIPES)

snapshot: $(TOOLS)
	PYTHONPATH=collections:tests python -m support.snapshot

simulate: $(TOOLS)
	python -m benchmarks.simulate

docs: $(TOOLS)
	python tools/role_docs.py
	PYTHONPATH=collections python tools/recipe_schema.py

clean:
	chmod -R u+w .demo 2>/dev/null || true
	rm -rf .bench .demo .sanity .venv .venv-demo

$(TOOLS): requirements.txt requirements-dev.txt
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet -r requirements-dev.txt
	touch $@

$(RUNTIME): requirements.txt
	$(PYTHON) -m venv .venv-demo
	.venv-demo/bin/pip install --quiet -r requirements.txt
	touch $@
