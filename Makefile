# Every target does its own set-up, in .venv. Without make, see the pip commands in the README.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: install reproduce-tables publish-results league league-refresh test bench

install: $(VENV)/.installed

reproduce-tables: $(VENV)/.installed
	$(BIN)/rsbench reproduce

publish-results: reproduce-tables
	$(BIN)/python results/publish.py

league: $(VENV)/.installed
	$(BIN)/python -m rsbench.league

# Only the reducers whose results have changed in a sample, and any in ONLY="mrmr fsiar".
league-refresh: $(VENV)/.installed
	$(BIN)/python -m rsbench.league --refresh $(ONLY)

test: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n auto --dist loadfile

bench: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e .
	touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[dev]"
	touch $@ $(VENV)/.installed
