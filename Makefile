PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: run test bench paper studies models

run: .venv/has-edgesim
	$(BIN)/edgesim run scenarios/makespan.yaml

test: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy edgesim policies
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses 2

bench: .venv/has-all .venv/has-bench
	$(BIN)/python -m benchmarks

paper: .venv/has-edgesim
	$(BIN)/python -m benchmarks.studies.paper

studies: .venv/has-edgesim
	$(BIN)/python -m benchmarks.studies.agents
	$(BIN)/python -m benchmarks.studies.federation

models: .venv/has-edgesim
	$(BIN)/edgesim train shipped --policy hdqn --out outputs/models/hdqn
	$(BIN)/edgesim train shipped --policy hfl-dqn --out outputs/models/hfl-dqn
	$(BIN)/edgesim train shipped --policy pair-dqn --set training.batch_size=128 --out outputs/models/pair-dqn
	for policy in hdqn hfl-dqn pair-dqn; do \
		cp outputs/models/$$policy/model.json outputs/models/$$policy/weights.npz policies/dqn/models/$$policy; \
	done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-edgesim: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[$*]"
	touch $@
