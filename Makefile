# Each target does its own set-up, inside .venv/ and .tools/. It needs Python 3.11 or later, and git.

PYTHON ?= python3
BIN := .venv/bin
# Gitea, act, actionlint and Ollama come from conda-forge. Without a conda, the tests that need them are skipped.
CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda)
TOOLS := gitea=1.25.5 act=0.2.87 actionlint=1.7.12 'ollama=0.24.0=cpu*'
PEERS := kingfisher-bin==2.14.0 detect-secrets==1.5.0
BENCHMARKS ?= detection public_secrets gate_speed capture recall reading_speed scale growth recheck matching
RUN := PATH="$(CURDIR)/$(BIN):$$PATH:$(CURDIR)/.tools/bin"
PYTEST := $(RUN) pytest --numprocesses auto --dist worksteal
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test test-all lint bench docs pins tools clean

demo: .venv/installed
	@$(BIN)/memtend demo

test: .venv/development
	$(PYTEST) -m "not heavy" $(ARGS)

test-all: test tools
	$(PYTEST) -m heavy $(ARGS)

lint: .venv/development
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

bench: .venv/development
	$(PIP) $(PEERS)
	@for name in $(BENCHMARKS); do echo "== $$name"; $(RUN) python -m tests.bench.$$name || exit 1; done

docs: .venv/development
	$(RUN) python -m tests.support.command_reference

# What the action installs. Run it after a change of dependencies; it needs uv.
pins:
	uv pip compile --quiet pyproject.toml --extra vectors --constraints .ci/requirements.txt --universal --python-version 3.11 \
		--no-header --no-annotate --output-file hooks/memtend/template/action/requirements.txt

tools: $(if $(CONDA),.tools/installed)

clean:
	rm -rf .venv .tools

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(PIP) --constraint .ci/requirements.txt --editable .
	@touch $@

.venv/development: .venv/installed .ci/requirements.txt
	$(PIP) --requirement .ci/requirements.txt
	@touch $@

.tools/installed: Makefile
	rm -rf .tools
	$(CONDA) create --yes --quiet --prefix "$(CURDIR)/.tools" --override-channels --channel conda-forge $(TOOLS)
	@touch $@
