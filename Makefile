# The front door: `make help` lists the targets and docs/setup.md describes them. CMake does the building.

# Only the command line sets these, because conda, modules and WSL export variables of the same names.
BUILD = build
BASE =
NAME =
MPI =
FROM = results/local/full
RESULTS = results/h100
# Every published machine, unless RESULTS is given.
MACHINES = $(RESULTS) $(if $(filter file,$(origin RESULTS)),\
  $(filter-out $(RESULTS) results/local,$(patsubst %/,%,$(sort $(dir $(wildcard results/*/*.json))))))
PREFIX = $(HOME)/.local
PYTHON ?= python3
JOBS ?= $(shell nproc)
export PYTHON
# The one that runs Python variants.
ifneq ($(origin PYTHON),file)
export TALLY_PYTHON ?= $(shell $(PYTHON) -c 'import numpy, sys; print(sys.executable)' 2>/dev/null)
endif

# An active conda environment supplies libraries to the set-up check and to CMake alike.
ifdef CONDA_PREFIX
export CMAKE_PREFIX_PATH := $(CONDA_PREFIX)$(if $(CMAKE_PREFIX_PATH),:$(CMAKE_PREFIX_PATH))
endif

TALLY = "$(BUILD)/tally"
REPORT = .venv/bin/tally-report build

# $(call switch,VALUE) is empty when VALUE is unset or 0.
switch = $(filter-out 0,$(1))
if_affected = $(PYTHON) scripts/affected.py $@ "$(BASE)"
base_flag = $(if $(BASE),--base "$(BASE)")
problem_flag = $(if $(PROBLEM),--problem "$(PROBLEM)")

.DEFAULT_GOAL := quick
.NOTPARALLEL:
.PHONY: quick test check build full publish figures paper datasets bundle lint format clean help
.PHONY: front-page new-variant install package installable sanitize fuzz portable compare reproduce peers profiles
.PHONY: packages venv browser lint-tools configure optional-datasets instrumented

# The first run should fit on two screens, so its build shows only progress, warnings and errors.
briefly =
quick: briefly = @scripts/briefly.sh
quick: packages venv optional-datasets build ## The default: set up, build, run the quick matrix, write the report
	@run=$$(scripts/new-folder.sh results/local/quick) && trap 'rmdir --ignore-fail-on-non-empty $$run' EXIT && \
	  $(TALLY) bench --matrix quick --out $$run --brief $(problem_flag) && \
	  echo 'Drawing the report' >&2 && $(REPORT) $$run --out $$run/figures --sources variants --quiet

test: packages venv browser optional-datasets configure ## Set up, build everything, run all tests
	cmake --build "$(BUILD)" --parallel $(JOBS)
	$(if_affected) ctest --test-dir "$(BUILD)" --output-on-failure --no-tests=error --parallel $(JOBS)

check: ## Run every test and every check of CI on everything
	.ci/run --all

build: configure ## Build tally, the library, and tally-mpi if MPI is there; install nothing, run nothing
	$(briefly) cmake --build "$(BUILD)" --parallel $(JOBS) --target installable

# Through the environment, so that the shell does not read what was typed.
new-variant: export problem = $(PROBLEM)
new-variant: export name = $(NAME)
new-variant: export backend = $(BACKEND)
new-variant: ## Write a variant of your own to start from: PROBLEM=p NAME=n BACKEND=cpu|cuda|numpy|triton
	@scripts/new-variant.sh "$$problem" "$$name" "$$backend"

full: packages venv optional-datasets build ## Run the full matrix [PROBLEM=p] [CPU_ONLY=1] [RESUME=1] [OVERWRITE=1]
	$(strip $(if $(call switch,$(CPU_ONLY)),CUDA_VISIBLE_DEVICES=) \
	  $(TALLY) bench --matrix full --out results/local/full $(problem_flag) \
	  $(if $(call switch,$(CPU_ONLY)),,--require-gpu) \
	  $(if $(call switch,$(RESUME)),--resume) \
	  $(if $(call switch,$(OVERWRITE)),--overwrite))

peers: packages venv optional-datasets build ## Time the champions beside PyTorch, NumPy, grep and the other peers [PROBLEM=p] [CPU_ONLY=1] [COMPILED=1] [RESUME=1] [OVERWRITE=1]
	$(strip $(if $(call switch,$(CPU_ONLY)),CUDA_VISIBLE_DEVICES=) \
	  $(TALLY) bench --matrix peers --out results/local/peers $(problem_flag) \
	  $(if $(call switch,$(COMPILED)),,--variant '!*_compiled') \
	  $(if $(call switch,$(RESUME)),--resume) \
	  $(if $(call switch,$(OVERWRITE)),--overwrite))

profiles: packages venv optional-datasets build ## Say what limits each GPU variant, into results/local/full [PROBLEM=p]
	$(strip $(TALLY) profile --matrix profiles --out results/local/full --overwrite $(problem_flag))

reproduce: packages venv optional-datasets build ## Rerun the published headline cells in ten minutes, and say what holds here [RESULTS=results/h100] [PROBLEM=p]
	.venv/bin/python scripts/reproduce.py "$(RESULTS)" --tally $(TALLY) $(problem_flag) \
	  --out "$$(scripts/new-folder.sh results/local/reproduce)"

publish: ## Copy a full run into results/<machine> [FROM=results/local/full] [MACHINE=name] [PROBLEM=p]
	@$(PYTHON) scripts/publish.py "$(FROM)" $(problem_flag) $(if $(MACHINE),--machine "$(MACHINE)")

front-page: venv ## Rewrite the README's figure and table, and the problems' profiles, from results/h100
	.venv/bin/python scripts/front_page.py

figures: venv ## Write the figures, tables and report of stored results into figures/ [RESULTS=dir; default: every machine]
	$(REPORT) $(strip $(MACHINES)) --out figures --sources variants

paper: venv ## Write the paper of stored results into paper/build/, installing TeX if it is missing [RESULTS=results/h100]
	@scripts/setup-packages.sh tex
	scripts/paper.sh "$(RESULTS)" paper/build $(filter-out $(RESULTS),$(MACHINES))

datasets: ## Fetch the real data into datasets/cache
	@$(PYTHON) datasets/fetch.py

bundle: packages datasets build ## Pack the program, matrices and real data into dist/ [MPI=1]
	@scripts/bundle.sh "$(BUILD)" dist $(if $(call switch,$(MPI)),--mpi)

install: installable ## Install the program, the library and the headers [PREFIX=~/.local]
	cmake --install "$(BUILD)" --prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

package: installable ## Write a .tar.gz, and on Debian and Ubuntu .deb files, into build/packages/
	cpack --config "$(BUILD)/CPackConfig.cmake" -B "$(abspath $(BUILD))/packages"

compare: packages venv optional-datasets build ## Time tally solve against wc, grep, ripgrep, Counter and pandas
	.venv/bin/python scripts/compare_commands.py --tally $(TALLY)

sanitize: packages venv optional-datasets ## Run the CPU tests under ASan and UBSan
	@$(if_affected) scripts/sanitize.sh $(JOBS)

fuzz: packages ## Fuzz every parser under ASan and UBSan [FUZZ_SECONDS=n for each; default: a short fixed run]
	@$(if_affected) scripts/fuzz.sh $(FUZZ_SECONDS)

portable: ## Compile all CUDA code with CUDA 12 and 13, for sm_75 to sm_120 [ARCHITECTURES=all|"86 89"]
	@$(PYTHON) scripts/portable.py --jobs $(JOBS) $(base_flag) $(if $(ARCHITECTURES),--architectures "$(ARCHITECTURES)")

lint: packages venv lint-tools configure ## Check format, static analysis and types of all code
	.venv/bin/ruff format --check
	.venv/bin/ruff check
	.venv/bin/mypy
	shellcheck --external-sources scripts/*.sh scripts/slurm/*.sbatch cmake/tests/*.sh .ci/run
	.venv/bin/python scripts/lint_cpp.py --build "$(BUILD)" --jobs $(JOBS) $(base_flag)

format: venv lint-tools ## Format all C++, CUDA and Python in place
	.venv/bin/python scripts/lint_cpp.py --reformat
	.venv/bin/ruff check --select I --fix
	.venv/bin/ruff format

clean: ## Delete the build, the bundle, figures/ and the built paper; keep results, real data and .venv
	@scripts/clean.sh "$(BUILD)"

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | while IFS='|' read -r target text; do \
	  printf '  make %-11s %s\n' "$$target" "$$text"; done
	@echo 'Also: BASE=commit BUILD=dir JOBS=n PYTHON=program CMAKE_FLAGS="-D...". See docs/setup.md.'

packages:
	@scripts/setup-packages.sh python build $(if $(filter test sanitize,$(MAKECMDGOALS)),test) \
	  $(if $(filter test package,$(MAKECMDGOALS)),package) $(if $(filter test,$(MAKECMDGOALS)),readers)

installable: packages optional-datasets build

instrumented:
	@$(PYTHON) scripts/affected.py sanitize "$(BASE)" scripts/sanitize.sh $(JOBS) --build-only

venv:
	@scripts/setup-packages.sh python
	@scripts/setup-venv.sh

browser: venv
	@scripts/setup-browser.sh

lint-tools:
	@scripts/setup-lint.sh

configure:
	@$(briefly) scripts/configure.sh "$(BUILD)" $(CMAKE_FLAGS)

optional-datasets:
	@$(PYTHON) datasets/fetch.py || echo 'warning: cells that need the missing real data will be skipped' >&2
