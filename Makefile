PYTHON ?= python3
BIN := .venv/bin
BUILT := .venv/built
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo test lint spark-test conformance quality bench bench-forests fuzz wheel other-compilers install-check man build clean

demo: build  ## run the main job on the sample data
	cd sample_data && ../$(BIN)/c45py -f hypothyroid -b 10

test: build
	$(BIN)/python -m pytest

lint: build
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/cython-lint csrc/*/*.pyx csrc/*/*.pxd

spark-test: build  ## run the exported SQL in Spark; needs Java 17 or later
	$(BIN)/python -m pip install --quiet --group spark
	SQL_ENGINES=spark $(BIN)/python -m pytest -k spark

conformance: build  ## compare models with C5.0's; needs micromamba
	$(BIN)/python benchmarks/conformance.py
	$(BIN)/python benchmarks/round_trip.py

quality: build  ## measure probabilities beside the peers'; ONLY=calibrate picks rows
	$(BIN)/python -m pip install --quiet --group peers
	$(BIN)/python benchmarks/quality.py $(ONLY)

CATBOOST_ENV := build/catboost
bench-forests: build  ## the forest beside LightGBM, XGBoost and CatBoost; ONLY=adult picks data
	$(BIN)/python -m pip install --quiet --group peers
	python3.14 -m venv $(CATBOOST_ENV)  # it has no later build
	$(CATBOOST_ENV)/bin/python -m pip install --quiet --group catboost
	$(BIN)/python benchmarks/forests.py $(CATBOOST_ENV)/bin/python $(ONLY)

bench: build  ## time c45py beside C5.0 and scikit-learn; ONLY=python or ONLY="census -b" picks jobs
	$(BIN)/python -m compileall -q c45py
	status=0; \
	$(if $(filter python,$(ONLY)),,$(BIN)/python benchmarks/bench.py $(ONLY) || status=1;) \
	$(if $(filter-out python,$(ONLY)),,$(BIN)/python benchmarks/bench_python.py || status=1;) \
	exit $$status

FUZZ_ENV := build/fuzz/venv
READER ?= names cases table costs model
SECONDS ?= 600
fuzz: $(FUZZ_ENV)/installed  ## fuzz each reader under the sanitizers; READER=names SECONDS=60 for less
	set -e; for reader in $(READER); do \
	    PATH="$(CURDIR)/$(FUZZ_ENV)/bin:$$PATH" fuzz/run $$reader $(SECONDS); done

# atheris has no build for the project's Python. The project is not installed here, only imported.
$(FUZZ_ENV)/installed: pyproject.toml fuzz/.python-version
	cd fuzz && python$$(cat .python-version) -m venv --clear ../$(FUZZ_ENV)
	$(FUZZ_ENV)/bin/python -m pip install --quiet --group fuzz
	touch $@

wheel: build  ## build the sdist, and from it a manylinux wheel, in dist/
	$(BIN)/python -m pip install --quiet --group wheel
	rm -rf dist
	$(BIN)/python -m build --quiet
	$(BIN)/auditwheel repair --wheel-dir dist dist/*-linux_*.whl
	rm dist/*-linux_*.whl

other-compilers: build  ## test a build by clang, and compile for aarch64
	PYTHON=$(CURDIR)/$(BIN)/python sh tests/other_compilers.sh

install-check: wheel  ## install the wheel with no compiler, and from git, and run outside the checkout
	PYTHON=$(BIN)/python sh tests/install_check.sh

man: build  ## regenerate the man page from the option definitions
	$(BIN)/python -m c45py.cli.manpage > man/c45py.1

build: $(BUILT)

.venv/installed: pyproject.toml setup.py
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ $(BUILT)

$(BUILT): $(wildcard csrc/*/*) | .venv/installed
	test -f $@ -a -z "$$(find csrc -newer $@)" || $(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

clean:
	rm -rf .venv build dist *.egg-info c45py/_kernels sample_data/*.tree sample_data/*.rules
