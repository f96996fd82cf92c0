PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: run test bench paper

run: .venv/has-edgesim
	$(BIN)/edgesim run scenarios/makespan.yaml

test: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy edgesim policies
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses 2

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-edgesim: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[$*]"
	touch $@
