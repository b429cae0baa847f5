PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench docs constraints

demo: .venv/installed
	$(BIN)/techtrend demo

test: .venv/installed
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python -m techtrend.storage.dictionary > docs/tables.md

bench: .venv/installed .venv-peers/installed build/released
	$(BIN)/python benchmarks/speed.py --peers .venv-peers/bin/python --released build/released $(PARTS)

build/released:
	mkdir -p $@
	git archive 3dd1d34 techtrend | tar --extract --directory $@

.venv-peers/installed: benchmarks/peers/requirements.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet --requirement $<
	touch $@

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

# Pins what is installed now. Run it after the tests pass on newer versions.
constraints:
	$(BIN)/pip list --format freeze --exclude-editable --exclude pip --exclude setuptools | sed 's/+cpu$$//' > constraints.txt
