# Lint, benchmarks and papers.

C_FILES := $(call files,core models policies traces tools test,*.[ch])
CXX_FILES := $(call files,tools,*.cc)
SHELL_FILES := $(call files,tools test,*.sh) $(wildcard .ci/run)
PYTHON_FILES := $(call files,tools test,*.py)
RUFF ?= $(BUILD)/ruff/bin/ruff
PYTHON ?= $(BUILD)/python/bin/python
WITH_PACKAGE = PYTHONPATH="$(CURDIR)/tools/python" PYTHONDONTWRITEBYTECODE=1

.PHONY: lint lint-python test-python format bench

lint: lint-python lint-viewer $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES))) | needs-lint
	@clang-format --dry-run --Werror $(C_FILES) $(CXX_FILES)
	@luacheck --quiet $(call files,core scenarios test tools,*.lua)
	@shellcheck $(SHELL_FILES)

lint-python: $(filter $(BUILD)/%,$(RUFF) $(PYTHON))
	@$(RUFF) format --quiet --no-cache --diff $(PYTHON_FILES)
	@$(RUFF) check --quiet --no-cache $(PYTHON_FILES)
	@$(PYTHON) -m mypy --cache-dir $(BUILD)/mypy --no-error-summary $(PYTHON_FILES)

test-python: $(BUILD)/hosim $(filter $(BUILD)/%,$(PYTHON))
	@$(RUN_TESTS) $(WITH_PACKAGE) $(PYTHON) -m pytest -q -p no:cacheprovider test/python

# Debian 12 has no ruff. RUFF=ruff uses one that is installed.
$(BUILD)/ruff/bin/ruff:
	micromamba create -qy -p $(abspath $(BUILD))/ruff -c conda-forge ruff=0.16

# Nor has it Gymnasium. PYTHON=python3 uses one that has these.
$(BUILD)/python/bin/python:
	micromamba create -qy -p $(abspath $(BUILD))/python -c conda-forge python=3.11 gymnasium=1.2 \
	    numpy=2.4 orjson=3.12 pandas=3.0 pandas-stubs=3.0 pytest=9.1 mypy=2.3

# After the object, which is newer whenever a header has changed.
$(BUILD)/tidy/%.ok: $(BUILD)/obj/%.o .clang-tidy | needs-lint
	@mkdir -p $(@D)
	@clang-tidy --quiet $*.c -- $(LANGUAGE) >$@ 2>&1 || { cat $@; exit 1; }

format: | needs-lint
	@clang-format -i $(C_FILES) $(CXX_FILES)

NS3_LIBS = $(addprefix -lns3-,lte core network mobility internet applications propagation spectrum point-to-point)
YARDSTICKS := $(addprefix $(BUILD)/bench/,$(basename $(notdir $(call files,tools/bench,*.c*))))

$(BUILD)/bench/%: $(BUILD)/obj/tools/bench/%.o $(BUILD)/libhosim.a
	@mkdir -p $(@D)
	@$(LINK) $^ $(LIBS) $(shell pkg-config --libs xgboost) -o $@

$(BUILD)/bench/%: tools/bench/%.cc | needs-bench
	@mkdir -p $(@D)
	@echo "  CXX $<"
	@$(CXX) -std=c++17 -O2 -I. -Wall -Wextra -Werror $< $(NS3_LIBS) -o $@

# PART=NAME runs one table of doc/performance.md; features and slider run only when asked for.
bench: $(BUILD)/hosim $(if $(filter-out python features,$(or $(PART),all)),$(YARDSTICKS)) \
    $(if $(filter features,$(PART)),$(BUILD)/bench/embedded) \
    $(if $(filter python features,$(or $(PART),python)),$(filter $(BUILD)/%,$(PYTHON)))
	@$(WITH_PACKAGE) PYTHON=$(PYTHON) tools/bench/bench.sh $(BUILD) $(PART)

# `make paper-NAME` works out a paper's tables and figures, into build/papers/NAME.
paper-%: $(BUILD)/hosim $(BUILD)/bench/decide always
	@tools/papers/$*.sh $(BUILD)

# The studies of doc/leaderboard.md, doc/policies.md, doc/prediction.md and doc/son.md, likewise.
leaderboard foresight prediction son: $(BUILD)/hosim always
	@tools/papers/$@.sh $(BUILD)
