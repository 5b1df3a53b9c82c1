PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
OUT ?= build/demo

.PHONY: demo test lint bench

demo: $(VENV)/installed
	$(BIN)/bayesproof derive "theta ~ Beta(a, b)" "k ~ Binomial(n, theta)"
	@echo "This note has planted mistakes, so the check must exit with 1."
	$(BIN)/bayesproof check examples/mistakes.md; test $$? -eq 1
	$(BIN)/bayesproof handout examples/coin.toml --out $(OUT)

test: $(VENV)/installed-test
	$(BIN)/pytest -n auto $(PYTEST_FLAGS)

lint: $(VENV)/installed-test $(VENV)/installed-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-cache
	$(BIN)/pyright --pythonpath $(BIN)/python

bench: $(VENV)/installed-bench
	$(BIN)/python benchmarks/run.py $(BENCH_FLAGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
