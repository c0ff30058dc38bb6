PYTHON ?= python3
BIN := .venv/bin
BIOME := .venv/node_modules/.bin/biome
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

# The tests start hundreds of processes, each of which would compile every library again.
unexport PYTHONDONTWRITEBYTECODE

LOWEST ?= $(or $(TMPDIR),/tmp)/sensetally-lowest

.PHONY: demo test lowest wheel wordnet chromium firefox-esr strace qemu-user

demo: .venv/installed wordnet
	$(BIN)/python examples/python_reference.py demo/python-reference
	$(BIN)/sensetally learn demo/python-reference -o demo/tally
	$(BIN)/sensetally show demo/tally
	$(BIN)/sensetally show demo/tally string.n field.n
	$(BIN)/sensetally report demo/tally --novel 0 -o demo/report.html

test: .venv/tested $(BIOME) wordnet chromium firefox-esr strace
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIOME) ci --error-on-warnings
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# Tests the lowest versions that pyproject.toml allows, in an environment of their own.
lowest: .venv/installed wordnet chromium firefox-esr strace qemu-user
	$(BIN)/pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable ".[test]"
	$(LOWEST)/bin/pytest

wheel: .venv/installed
	$(BIN)/pip wheel --no-deps --wheel-dir dist .

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

# pip takes minutes over PyTorch.
.venv/tested: .venv/installed
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --editable ".[test]"
	touch $@

# Formats and lints the JavaScript and CSS. It needs npm.
$(BIOME): | .venv/installed
	npm install --silent --no-save --no-package-lock --prefix .venv @biomejs/biome@2.6.13

# The tests that need one of these are skipped without it.
chromium firefox-esr strace qemu-user:
	@if ! command -v $(subst -user,-x86_64,$@) >/dev/null && command -v apt-get >/dev/null; then \
		$(SUDO) apt-get update -qq; \
		$(SUDO) apt-get install -qq -y --no-install-recommends $@ || true; \
	fi

# Without apt, or without the right to use it, sensetally downloads WordNet on first use.
wordnet:
	@if [ ! -e /usr/share/wordnet/index.sense ] && command -v apt-get >/dev/null; then \
		$(SUDO) apt-get update -qq; \
		$(SUDO) apt-get install -qq -y wordnet-base wordnet-sense-index || true; \
	fi
