PYTHON ?= python$(shell cat .python-version)
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: install repro test lint peers bench docs authors versus versus-prompted

install: .venv/installed

repro: install
	.venv/bin/dvc repro

test: install
	.venv/bin/pytest -n 2 --dist loadgroup

lint: install
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

# The peers' exporters need an older torch and transformers, and so an environment of their own.
PEERS = data/peers
peers: install
	.venv/bin/uv venv --quiet --clear --python .venv/bin/python $(PEERS)/venv
	.venv/bin/uv pip install --python $(PEERS)/venv/bin/python \
		'sentence-transformers[onnx]' optimum-intel nncf openvino-genai 'torch==2.9.*'
	$(PEERS)/venv/bin/optimum-cli export openvino \
		--model "$$(.venv/bin/python -c 'from ecqa.prompting.settings import DEFAULT; print(DEFAULT.model.partition("@")[0])')" \
		--task text-generation-with-past --weight-format int8 $(PEERS)/openvino

BENCHMARKS ?= bm25 bm25s ranker finetune decode score prompted
bench: install
	for name in $(BENCHMARKS); do .venv/bin/python -m benchmarks.$$name --json $(OPTIONS) || exit 1; done

# Rewrite the result tables from metrics/.
docs: install
	.venv/bin/python -m ecqa.report.docs

# Rescore the authors' published outputs in OUTPUTS, whose questions are in the data folder DATA.
SYSTEMS ?= bm25-air-silver dense-air-silver xgp xgf-i xgf-ii
authors: install
	mkdir -p metrics/authors
	for system in $(SYSTEMS); do \
		scores=$$(.venv/bin/ecqa score "$(OUTPUTS)/$$system.jsonl" --questions "$(DATA)" \
			$(addprefix --metric ,$(METRICS)) --json) || exit 1; \
		printf '%s\n' "$$scores" > metrics/authors/$$system.json; \
	done

# Test our best systems against those outputs and the echoes, on shared rows and the authors' references.
# Each takes hours, and so has a target of its own, such as versus-xgp-linked.
OURS ?= data/cpu/predictions
versus: versus-xgf-linked versus-xgp-linked versus-silver-joint
versus-xgf-linked versus-xgf-prompted: THEIRS = xgf-i
versus-xgp-linked versus-xgp-prompted: THEIRS = xgp
versus-silver-joint: THEIRS = dense-air-silver
versus-xgf-linked versus-xgp-linked: OTHERS = --controls

# The same for the committed outputs of the prompted systems, which are also set against the linked ones.
versus-prompted: versus-xgp-prompted versus-xgf-prompted
versus-xgp-prompted versus-xgf-prompted: OURS = metrics/cpu/outputs
versus-xgp-prompted: OTHERS = "$(OURS)/xgp-linked.parquet" --controls
versus-xgf-prompted: OTHERS = "$(OUTPUTS)/xgf-ii.jsonl" "$(OURS)/xgf-linked.parquet" --controls

versus-%: install
	mkdir -p metrics/versus
	scores=$$(.venv/bin/ecqa score "$(OURS)/$*.parquet" "$(OUTPUTS)/$(THEIRS).jsonl" $(OTHERS) \
		--references "$(OUTPUTS)/$(THEIRS).jsonl" --questions "$(DATA)" --shared-rows --json) && \
	printf '%s\n' "$$scores" > metrics/versus/$*.json

.venv/pyvenv.cfg: .python-version
	$(PYTHON) -m venv --clear .venv

.venv/installed: pyproject.toml .venv/pyvenv.cfg
	.venv/bin/python -m pip install --quiet uv
	.venv/bin/uv pip install --python .venv/bin/python --compile-bytecode --editable '.[dev]'
	touch $@
