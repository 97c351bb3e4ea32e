# Each target sets up what it needs. The flags of margin-lab and Streamlit go in FLAGS:
#     make run FLAGS="--classroom --server.port 8600"
PYTHON ?= python3
VENV ?= .venv
WORKERS ?= 2

BIN := $(VENV)/bin
RUNTIME := $(VENV)/.runtime-installed
DEVELOPMENT := $(VENV)/.development-installed
SCRIPT_TOOLS := node_modules/.installed
BENCHMARKS := $(filter-out _%,$(sort $(basename $(notdir $(wildcard benchmarks/*.py)))))
COMPILE := $(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 \
	--no-header --no-annotate --quiet

.PHONY: run test lint wheels bench screenshots image image-check requirements

run: $(RUNTIME)
	$(BIN)/python -m margin_lab $(FLAGS)

# Kernels and bytecode are compiled once, and not by each of the processes that the tests start.
# pytest also runs the script's unit tests, which need Node.js, and axe-core, which npm installs.
# Without npm, those tests are skipped.
test: export PYTHONDONTWRITEBYTECODE :=
test: $(DEVELOPMENT) $(if $(shell command -v npm),$(SCRIPT_TOOLS))
	$(BIN)/python -m core.kernels
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
		$(BIN)/python -m pytest -n $(WORKERS) --dist worksteal $(FLAGS)

lint: $(DEVELOPMENT) $(SCRIPT_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/hadolint Dockerfile
	npm run --silent lint

# Fails if any supported system would need a compiler.
wheels: $(DEVELOPMENT)
	$(BIN)/python -m harness.wheels

bench: $(DEVELOPMENT)
	@failed=0; for name in $(BENCHMARKS); do \
		printf '\npython -m benchmarks.%s\n' $$name; \
		$(BIN)/python -m benchmarks.$$name || failed=1; \
	done; exit $$failed

screenshots: $(DEVELOPMENT)
	$(BIN)/python -m harness.screenshots

# These two need buildah, and no Docker engine. The check needs root, for its namespaces.
image:
	buildah build --format docker --tag margin-lab $(FLAGS) .

image-check: $(DEVELOPMENT)
	unshare --net --mount --pid --fork --kill-child --mount-proc $(BIN)/python -m harness.image

# The pins stay as they are unless FLAGS=--upgrade.
requirements: | $(DEVELOPMENT)
	$(COMPILE) $(FLAGS) --output-file requirements.txt
	$(COMPILE) $(FLAGS) --extra dev --constraint requirements.txt --output-file requirements-dev.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
	"Margin Lab needs Python 3.11 or newer. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(RUNTIME): requirements.txt | $(BIN)/pip
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

$(DEVELOPMENT): requirements.txt requirements-dev.txt | $(BIN)/pip
	$(BIN)/python -m pip install -r requirements.txt -r requirements-dev.txt
	touch $@ $(RUNTIME)

$(SCRIPT_TOOLS): package.json package-lock.json
	@command -v npm >/dev/null || { echo "Checking the script needs Node.js 18 or newer, with npm."; exit 1; }
	npm ci --ignore-scripts
	touch $@
