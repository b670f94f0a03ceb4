PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint install

# make run ARGS="--port 8080"
run: .venv/.can-run
	@exec $(BIN)/abstrackr-plus serve $(ARGS)

# make test ARGS=tests/accounts
test: install
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings
	ABSTRACKR_SECRET_KEY=unused $(BIN)/mypy

install: .venv/.can-test

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv

.venv/.can-run: requirements.txt pyproject.toml | $(BIN)/pip
	@echo "Installing into .venv. The first time, this takes a few minutes."
	$(BIN)/pip install --quiet --constraint requirements.txt --editable .
	@touch $@

.venv/.can-test: .venv/.can-run
	$(BIN)/pip install --quiet --requirement requirements.txt
	@touch $@
