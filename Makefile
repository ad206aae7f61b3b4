# The first Python on PATH that is new enough.
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null \
	&& echo $$python && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --quiet --disable-pip-version-check --editable
# Where Python may not write bytecode, every process would compile all of Rota again.
COMPILE := $(BIN)/python -m compileall -q console agents scheduling
# One more than the CPUs, since many tests wait for real processes.
SIDE_BY_SIDE = --dist=worksteal --numprocesses=$(shell $(PYTHON) -c 'import os; print(os.cpu_count() + 1)')

.PHONY: run test test-all faults bench bench-wide lint

# Options go in ARGS: make run ARGS="--port 8080"
run: .venv/installed
	@$(COMPILE)
	@exec $(BIN)/rota serve $(ARGS)

test: SHORT := --short
test test-all: lint
	@sh .ci/system-packages
	@$(COMPILE)
	$(BIN)/pytest $(SIDE_BY_SIDE) $(SHORT)
	$(BIN)/pytest $(SIDE_BY_SIDE) $(SHORT) --database=postgresql

# The peers get an environment of their own: their libraries and Rota's do not fit in one.
bench: .venv/installed .venv-bench/installed
	@$(COMPILE)
	.venv-bench/bin/python benchmarks/peers/compare.py $(ARGS)

bench-wide: .venv/installed-for-tests
	$(BIN)/python -m benchmarks.wide $(ARGS)

.venv-bench/installed: benchmarks/peers/requirements.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet --quiet --requirement $<
	@touch $@

# The fault suite at its full size. `make test` has its short form.
faults: .venv/installed-for-tests
	@sh .ci/system-packages
	@$(COMPILE)
	$(BIN)/pytest --timeout=0 tests/faults --full -rP
	$(BIN)/pytest --timeout=0 tests/faults --full -rP --database=postgresql

lint: .venv/installed-for-tests
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# pip comes last, so a set-up that failed half way is tried again.
$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Rota needs Python 3.11 or newer on PATH." >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	@echo "Installing Rota and its libraries into .venv"
	@$(INSTALL) .
	@touch $@

.venv/installed-for-tests: pyproject.toml | $(BIN)/pip
	@echo "Installing Rota and its test tools into .venv"
	@$(INSTALL) '.[test]'
	@touch $@ .venv/installed
