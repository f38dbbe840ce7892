# The front door: `make help` lists the targets and docs/setup.md describes them. CMake does the building.

# Only the command line sets BUILD, because conda's compilers export a variable of that name.
BUILD = build
FROM = results/local/full
RESULTS = results/h100
PYTHON ?= python3
JOBS ?= $(shell nproc)
export PYTHON

# An active conda environment supplies libraries to the set-up check and to CMake alike.
ifdef CONDA_PREFIX
export CMAKE_PREFIX_PATH := $(CONDA_PREFIX)$(if $(CMAKE_PREFIX_PATH),:$(CMAKE_PREFIX_PATH))
endif

QUICK_RUN := results/local/quick-$(shell date +%Y%m%d-%H%M%S)
TALLY = "$(BUILD)/tally"
REPORT = .venv/bin/tally-report build

# $(call switch,VALUE) is empty when VALUE is unset or 0.
switch = $(filter-out 0,$(1))
problem_flag = $(if $(PROBLEM),--problem "$(PROBLEM)")

.DEFAULT_GOAL := quick
.NOTPARALLEL:
.PHONY: quick test build full publish figures datasets bundle lint format clean help
.PHONY: packages venv lint-tools configure optional-datasets

quick: packages venv optional-datasets build ## The default: set up, build, run the quick matrix, draw figures
	$(TALLY) bench --matrix quick --out $(QUICK_RUN) $(problem_flag)
	$(REPORT) $(QUICK_RUN) --out $(QUICK_RUN)/figures --sources variants

test: packages venv optional-datasets configure ## Set up, build everything, run all tests
	cmake --build "$(BUILD)" --parallel $(JOBS)
	ctest --test-dir "$(BUILD)" --output-on-failure --no-tests=error

build: configure ## Build the program; install nothing, run nothing
	cmake --build "$(BUILD)" --parallel $(JOBS) --target tally

full: packages optional-datasets build ## Run the full matrix [PROBLEM=p] [CPU_ONLY=1] [RESUME=1] [OVERWRITE=1]
	$(strip $(if $(call switch,$(CPU_ONLY)),CUDA_VISIBLE_DEVICES=) \
	  $(TALLY) bench --matrix full --out results/local/full $(problem_flag) \
	  $(if $(call switch,$(CPU_ONLY)),,--require-gpu) \
	  $(if $(call switch,$(RESUME)),--resume) \
	  $(if $(call switch,$(OVERWRITE)),--overwrite))

publish: ## Copy a full run into results/<machine> [FROM=results/local/full] [MACHINE=name] [PROBLEM=p]
	@$(PYTHON) scripts/publish.py "$(FROM)" $(problem_flag) $(if $(MACHINE),--machine "$(MACHINE)")

figures: venv ## Draw stored results into figures/ [RESULTS=results/h100]
	$(REPORT) $(RESULTS) --out figures --sources variants

datasets: ## Fetch the real data into datasets/cache
	@$(PYTHON) datasets/fetch.py

bundle: packages datasets build ## Pack the program, matrices and real data into dist/
	@scripts/bundle.sh "$(BUILD)" dist

lint: packages venv lint-tools configure ## Check format, static analysis and types of all code
	.venv/bin/ruff format --check
	.venv/bin/ruff check
	.venv/bin/mypy
	shellcheck --external-sources scripts/*.sh .ci/run
	.venv/bin/python scripts/lint_cpp.py --build "$(BUILD)" --jobs $(JOBS)

format: venv lint-tools ## Format all C++, CUDA and Python in place
	.venv/bin/python scripts/lint_cpp.py --reformat
	.venv/bin/ruff check --select I --fix
	.venv/bin/ruff format

clean: ## Delete the build, the bundle and figures/; keep results, real data and .venv
	@scripts/clean.sh "$(BUILD)"

help: ## List the targets
	@sed -n 's/^\([a-z]*\):.*## /\1|/p' Makefile | while IFS='|' read -r target text; do \
	  printf '  make %-9s %s\n' "$$target" "$$text"; done
	@echo 'Also: BUILD=dir JOBS=n PYTHON=program CMAKE_FLAGS="-D...". See docs/setup.md.'

packages:
	@scripts/setup-packages.sh python build $(if $(filter test,$(MAKECMDGOALS)),test)

venv:
	@scripts/setup-packages.sh python
	@scripts/setup-venv.sh

lint-tools:
	@scripts/setup-lint.sh

configure:
	@scripts/configure.sh "$(BUILD)" $(CMAKE_FLAGS)

optional-datasets:
	@$(PYTHON) datasets/fetch.py || echo 'warning: cells that need the missing real data will be skipped' >&2
