PYTHON ?= $(shell command -v python3.11 || command -v python3)
CORES ?= all
UV_VERSION := 0.13.15
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
UV := .venv/bin/uv
COMPILE := $(UV) pip compile -q --universal --python-version 3.11 --no-header --no-annotate
MODEL_TESTS := tests/models/test_real_server.py
SLURM_TESTS := tests/pipeline/test_slurm.py
# Between them they use every dependency.
LOWEST_TESTS := tests/cli/test_commands.py tests/study/test_validation.py tests/logs \
	tests/cli/test_run.py::test_a_registered_study_runs_to_every_output tests/report/test_figures.py \
	tests/analysis/test_gates.py tests/cache tests/models/test_client.py \
	tests/models/test_embedder.py tests/tuning/test_search.py tests/worlds/crafter/test_crafter_game.py

.PHONY: run setup test test-integration test-lowest test-model test-slurm lint format bench lock

run: setup ## The default sweep
	.venv/bin/snakemake --cores $(CORES)

setup: .venv/installed ## A virtual environment, from the lock

.venv/installed: envs/requirements.lock pyproject.toml
	test -x $(UV) || ("$(PYTHON)" -m venv .venv && .venv/bin/python -m pip install -q uv==$(UV_VERSION))
	$(UV) pip install -q --python .venv --require-hashes -r envs/requirements.lock
	$(UV) pip install -q --python .venv --no-deps -e .
	touch $@

test: lint ## Lint, and the quick tests
	.venv/bin/pytest -n auto --dist loadgroup -m "not integration" --ignore $(MODEL_TESTS) --ignore $(SLURM_TESTS)

test-integration: setup ## The slow tests from end to end, and those that need a server
	.venv/bin/pytest -n auto --dist loadgroup -m integration

test-lowest: setup ## With the oldest release of each dependency that pyproject.toml allows
	$(UV) venv -q --clear --python .venv/bin/python .venv/lowest
	$(UV) pip install -q --python .venv/lowest --resolution lowest-direct -r pyproject.toml --extra models
	$(UV) pip install -q --python .venv/lowest --no-deps -e .
	$(UV) pip install -q --python .venv/lowest pytest pytest-xdist hypothesis openpyxl
	.venv/lowest/bin/pytest -n auto $(LOWEST_TESTS)

test-model: setup ## Against a real model. Needs llama-server, or micromamba, mamba or conda
	OVERWINTER_TEST_MODEL=1 .venv/bin/pytest $(MODEL_TESTS)

test-slurm: .venv/executors/installed ## On a one-node Slurm. Needs root, and what .ci/run installs
	PYTHONPATH="$(CURDIR)/.venv/executors" .ci/with-slurm .venv/bin/pytest $(SLURM_TESTS)

.venv/executors/installed: envs/executors.lock .venv/installed
	$(UV) pip install -q --python .venv --target $(@D) --no-deps --require-hashes -r $<
	touch $@

lint: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports
	.venv/bin/snakefmt --check Snakefile workflow
	.venv/bin/snakemake --lint --config quick=true

format: setup
	.venv/bin/ruff check --fix-only -q .
	.venv/bin/ruff format -q .
	.venv/bin/snakefmt Snakefile workflow

bench: setup ## Speed, as ratios within one run
	.venv/bin/python benchmarks/policies.py
	.venv/bin/python benchmarks/cases.py
	.venv/bin/python benchmarks/search.py
	.venv/bin/python benchmarks/live.py
	.venv/bin/python benchmarks/scale.py
	.venv/bin/python benchmarks/sweep.py
	.venv/bin/python benchmarks/regimes.py 100000
	.venv/bin/python benchmarks/advise.py
	.venv/bin/python benchmarks/release.py

lock: setup ## After a change to the dependencies in pyproject.toml
	$(COMPILE) pyproject.toml --extra models --extra langgraph --extra mem0 --extra postgres --extra mcp --group dev --generate-hashes -o envs/requirements.lock
	$(COMPILE) --group executors --no-deps --generate-hashes -o envs/executors.lock
	$(COMPILE) pyproject.toml --extra models -c envs/requirements.lock -o .venv/pins.txt
	sed '/- pip:$$/q' envs/overwinter.yaml > .venv/overwinter.yaml
	sed 's/^/      - /' .venv/pins.txt | cat .venv/overwinter.yaml - > envs/overwinter.yaml
