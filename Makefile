# Each target does its own set-up, inside .venv/, .tools/ and .real-agents/. It needs Python 3.11 or later, and git.

PYTHON ?= python3
BIN := .venv/bin
# Gitea, act, actionlint and Ollama come from conda-forge. Without a conda, the tests that need them are skipped.
CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda)
TOOLS := gitea=1.25.5 act=0.2.87 actionlint=1.7.12 'ollama=0.24.0=cpu*'
# The agents need Node 20. If this machine has none, that too comes from conda-forge.
AGENTS := @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0
HAS_NODE = $(shell node -e 'process.exit(+(parseInt(process.versions.node) < 20))' 2>/dev/null && command -v npm)
CONDA_CREATE = $(CONDA) create --yes --quiet --override-channels --channel conda-forge
PEERS := kingfisher-bin==2.14.0 detect-secrets==1.5.0
BENCHMARKS ?= detection public_secrets gate_speed capture recall reading_speed scale growth recheck matching
RUN := PATH="$(CURDIR)/$(BIN):$(CURDIR)/.real-agents/node/bin:$$PATH:$(CURDIR)/.tools/bin"
PYTEST := $(RUN) pytest --numprocesses auto --dist worksteal
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test test-all lint bench docs pins tools agents clean

demo: .venv/installed
	@$(BIN)/memtend demo

test: .venv/development
	$(PYTEST) -m "not heavy" $(ARGS)

test-all: test tools agents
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

# They are run only in a network namespace, which takes Linux.
agents: $(if $(and $(filter Linux,$(shell uname)),$(HAS_NODE)$(CONDA)),.real-agents/installed)

clean:
	rm -rf .venv .tools .real-agents

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(PIP) --constraint .ci/requirements.txt --editable .
	@touch $@

.venv/development: .venv/installed .ci/requirements.txt
	$(PIP) --requirement .ci/requirements.txt
	@touch $@

.tools/installed: Makefile
	rm -rf .tools
	$(CONDA_CREATE) --prefix "$(CURDIR)/.tools" $(TOOLS)
	@touch $@

.real-agents/installed: Makefile
	rm -rf .real-agents && mkdir .real-agents
	$(if $(HAS_NODE),,$(CONDA_CREATE) --prefix "$(CURDIR)/.real-agents/node" nodejs=22)
	$(RUN) npm install --prefix .real-agents --ignore-scripts --no-audit --no-fund --loglevel error $(AGENTS)
	$(RUN) node .real-agents/node_modules/@anthropic-ai/claude-code/install.cjs
	@touch $@
