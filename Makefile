PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: install repro test lint docs authors

install: .venv/installed

repro: install
	.venv/bin/dvc repro

test: install
	.venv/bin/pytest

lint: install
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

# Rewrite the result tables from metrics/.
docs: install
	.venv/bin/python -m ecqa.report.docs

# Rescore the authors' published outputs in OUTPUTS, whose questions are in the data folder DATA.
authors: install
	mkdir -p metrics/authors
	.venv/bin/ecqa score $(foreach name,bm25-air-silver dense-air-silver xgp,"$(OUTPUTS)/$(name).jsonl") \
		--questions "$(DATA)" --json > metrics/authors/properties.json
	.venv/bin/ecqa score $(foreach name,xgf-i xgf-ii,"$(OUTPUTS)/$(name).jsonl") \
		--questions "$(DATA)" --json > metrics/authors/free-flow.json

.venv/installed: pyproject.toml
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet uv
	.venv/bin/uv pip install --python .venv/bin/python --compile-bytecode --editable '.[dev]'
	touch $@
