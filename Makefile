PYTHON ?= $(shell command -v python3.11 || command -v python3)
CORES ?= all
UV_VERSION := 0.13.15
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
UV := .venv/bin/uv

.PHONY: run setup test lint format bench lock

run: setup ## The default sweep
	.venv/bin/snakemake --cores $(CORES)

setup: .venv/installed ## A virtual environment, from the lock

.venv/installed: envs/requirements.lock pyproject.toml
	test -x $(UV) || ("$(PYTHON)" -m venv .venv && .venv/bin/python -m pip install -q uv==$(UV_VERSION))
	$(UV) pip install -q --python .venv --require-hashes -r envs/requirements.lock
	$(UV) pip install -q --python .venv --no-deps -e .
	touch $@

test: lint ## Every check
	.venv/bin/pytest -n auto --dist loadgroup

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
	.venv/bin/python benchmarks/sweep.py
	.venv/bin/python benchmarks/regimes.py 100000

lock: setup ## After a change to the dependencies in pyproject.toml
	$(UV) pip compile -q pyproject.toml --group dev --universal --python-version 3.11 \
		--generate-hashes --no-header --no-annotate -o envs/requirements.lock
