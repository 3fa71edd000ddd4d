PYTHON ?= python3
NEWEST ?= python3.14
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
export PATH := $(BIN):$(PATH)

.PHONY: lab test test-library test-newest test-lowest lint notebooks bench

lab: $(VENV)/lab.installed
	$(BIN)/diagkit lab work $(if $(JUPYTER),-- $(JUPYTER))

# Test workers share the cores, so each keeps to one thread.
TEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadscope

test: $(VENV)/test.installed
	$(TEST) --nbval --nbval-current-env $(PYTEST)

test-library: $(VENV)/test.installed
	PYTHONWARNDEFAULTENCODING=1 PYTHONWARNINGS=ignore::EncodingWarning \
	$(TEST) @tests/library.txt $(PYTEST)

test-newest:
	$(MAKE) test-library VENV=build/newest PYTHON=$(NEWEST)

test-lowest:
	$(MAKE) test-library VENV=build/lowest PINS="-c tests/lowest.txt"

lint: $(VENV)/lint.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

notebooks: $(VENV)/test.installed
	$(BIN)/python tools/refresh.py

bench: $(VENV)/test.installed $(VENV)/bench.installed
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/fitting.py
	$(BIN)/python benchmarks/sliders.py
	$(BIN)/python benchmarks/reading.py
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/analysis.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/%.installed: pyproject.toml tests/lowest.txt | $(BIN)/python
	$(BIN)/python -m pip install $(PINS) -e ".$(if $(filter lab,$*),,[$*])"
	touch $@
