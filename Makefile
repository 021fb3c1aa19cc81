PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
TORCH := torch==2.13.0

.PHONY: demo test lint format install

demo: install
	$(BIN)/adagate train examples/support.csv -o support.adagate
	$(BIN)/adagate predict support.adagate examples/new-messages.csv

test: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.dev-tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(VENV)/.dev-tools
	$(BIN)/ruff format
	$(BIN)/ruff check --fix

install: $(VENV)/.adagate

# On Linux, PyPI's torch brings gigabytes of CUDA. Take a CPU build that pip already has, or else PyTorch's own.
$(VENV)/.torch:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet "pip>=25.1"
	$(BIN)/pip install --quiet --no-deps --no-index $(TORCH)+cpu 2>/dev/null \
		|| $(BIN)/pip install --no-deps --index-url https://download.pytorch.org/whl/cpu $(TORCH)
	touch $@

$(VENV)/.adagate: $(VENV)/.torch pyproject.toml
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev-tools: $(VENV)/.adagate
	$(BIN)/pip install --quiet --group dev
	touch $@
