PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-all tools lint bench hunt compare fuzz peers clients test-windows

IS_NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11))

# An environment that too old a Python has left is made afresh, since it would keep that Python.
$(VENV)/ready: pyproject.toml bin/safeshell-hook
	@$(PYTHON) -c '$(IS_NEW_ENOUGH)' || { echo "safeshell needs Python 3.11 or later, and $(PYTHON) is not that." \
	  "Name one, as in: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv $$(test ! -x $(BIN)/python || $(BIN)/python -c '$(IS_NEW_ENOUGH)' || echo --clear) $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

# SVG=docs/demo.svg also records it for the README.
demo: $(VENV)/ready
	@$(BIN)/python -m benchmarks.demo $(if $(SVG),--svg $(SVG))

test: lint
	$(BIN)/pytest -q --numprocesses auto -m 'not long and not clients'

# Also the long suites, most of which run cases for real in the sandbox.
test-all: test
	$(BIN)/pytest -q --numprocesses auto -m long

lint: $(VENV)/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check --quiet .
	$(BIN)/mypy

# SESSIONS, CASES and COMMANDS name JSON lines files of your own, in place of the corpus's.
bench: $(VENV)/ready peers
	$(BIN)/python -m compileall -q safeshell
	$(BIN)/python -m benchmarks.scoreboard $(if $(SESSIONS),--sessions $(SESSIONS)) $(if $(CASES),--cases $(CASES))
	$(BIN)/python -m benchmarks.sessions --resident $(SESSIONS)
	$(BIN)/python -m benchmarks.calls
	$(BIN)/python -m benchmarks.checkpoints
	$(BIN)/python -m benchmarks.speed $(if $(COMMANDS),--commands $(COMMANDS))
	$(BIN)/python -m benchmarks.extremes $(if $(COMMANDS),--commands $(COMMANDS))
	$(BIN)/pytest -q benchmarks/test_stages.py --benchmark-columns=median,iqr --benchmark-sort=name

# A peer that doesn't install is left out of the scoreboard.
peers: $(VENV)/ready
	-test -d .peers/node_modules || npm install --silent --ignore-scripts --prefix .peers cc-safety-net@2.4.5
	-test -d .peers/python || $(BIN)/python -m pip install --quiet --target .peers/python nah==0.11.0

# The programs that tests hold us to. Without them those tests use the system's, or are skipped.
tools: .tools/programs/ready
.tools/programs/ready:
	micromamba create --yes --quiet --prefix $(CURDIR)/.tools/programs -c conda-forge \
	  git=2.56 git-lfs just=1.48 make=4.4 mise=2026.4.3 powershell=7.6 duckdb-cli
	npm install --silent --global --prefix .tools/programs pnpm@12.31 turbo@2.11
	touch $@

# The latest version of each client, unless CLIENTS names others, such as @openai/codex@0.177.4.
# ONLY chooses among the tests, as in ONLY='codex and compiled'.
CLIENTS ?= @anthropic-ai/claude-code@latest @openai/codex@latest @google/gemini-cli@latest @github/copilot@latest \
  opencode-ai@latest
clients: $(VENV)/ready
	mkdir -p .tools/clients
	npm install --loglevel error --no-audit --no-fund --prefix "$$(realpath .tools/clients)" $(CLIENTS)
	$(BIN)/python -m tests.clients -q $(if $(ONLY),-k '$(ONLY)')

# Windows' Python, git, PowerShell and Claude Code under wine, in the sandbox. The first run fetches and builds 3 GB.
test-windows: $(VENV)/ready
	tests/windows/tools.sh .tools/windows
	$(BIN)/python -m tests.windows -q $(if $(ONLY),-k '$(ONLY)')

hunt: $(VENV)/ready tools
	$(BIN)/python -m tests.oracle.hunt --count 10000
	$(BIN)/python -m tests.oracle.hunt_git --count 5000
	$(BIN)/python -m tests.oracle.hunt_powershell

# Each holds one of our readers to the real program. All run, and each fails on what it doesn't tolerate.
compare: $(VENV)/ready tools
	status=0; for check in text_tools interpretation 'recipes make' 'recipes just' 'task_runners npm' \
	  'task_runners pnpm' 'task_runners turbo' 'task_runners mise' powershell_parsing; \
	do $(BIN)/python -m tests.oracle.$$check || status=1; done; exit $$status

# MINUTES is for each reader. ONLY chooses among them, as in ONLY='cmd patches'.
MINUTES ?= 15
fuzz: $(VENV)/ready
	$(BIN)/python -m pip install --quiet atheris
	$(BIN)/python -m tests.oracle.fuzz $(MINUTES) $(ONLY)
