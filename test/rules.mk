# The tests, and the checks against outside values, which are Check suites too.

VALIDATION := $(call files,test/validate,*.c)
THREADED := $(call files,test/threads,*.c)
TESTS := $(filter-out $(VALIDATION) $(THREADED) test/ns3/%,$(call files,test,*.c))
SANITIZE = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# Tests run side by side, so a thread that spins while it waits only holds up another.
RUN_TESTS = OMP_WAIT_POLICY=passive \
    PATH="$(abspath $(BUILD)):$$PATH" SOURCE="$(CURDIR)" PKG_CONFIG_PATH="$(abspath $(BUILD))/pkgconfig"

.PHONY: test test-plain test-sanitized test-threads coverage validate

$(BUILD)/tests: $(call objects,$(TESTS)) $(BUILD)/libhosim.a
$(BUILD)/validation: $(call objects,$(VALIDATION) test/harness.c) $(BUILD)/libhosim.a
$(BUILD)/races: $(call objects,$(THREADED) test/harness.c) $(BUILD)/libhosim.a
$(call objects,$(TESTS) $(VALIDATION) $(THREADED)): | needs-test
$(BUILD)/tests $(BUILD)/validation $(BUILD)/races:
	@echo "  LD  $@"
	@$(LINK) $^ $(LIBS) $(shell pkg-config --libs check xgboost) -o $@

test: test-plain $(if $(SUITE),,test-browser)

test-plain: $(BUILD)/tests $(BUILD)/hosim $(BUILD)/pkgconfig/hosim.pc
	@$(RUN_TESTS) $(BUILD)/tests $(SUITE)

test-sanitized: | needs-build needs-test
	@$(MAKE) test-plain BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g $(SANITIZE)'

# Clang, since only its OpenMP tells the sanitizer how threads meet, through Archer. The clock stands
# still, so that core/base/parallel.c never rests its threads. Clang 14 cannot cope with a kernel that
# scatters addresses widely, so that is turned off where it may be. The list of exports is left out,
# since it would hide the sanitizer's malloc from the shared libraries.
test-threads: | needs-build needs-test needs-threads
	@$(MAKE) $(BUILD)/threads/races $(BUILD)/threads/hosim BUILD=$(BUILD)/threads CC=clang \
	    AS_LIBRARY=-Wl,-soname,$(SONAME) \
	    CFLAGS='-O1 -g1 -fsanitize=thread -Domp_get_wtime=omp_get_wtick'
	@$(RUN_TESTS) PATH="$(abspath $(BUILD))/threads:$$PATH" \
	    OMP_TOOL=disabled OMP_TOOL_LIBRARIES="$$(clang -print-resource-dir)/../../libarcher.so" \
	    TSAN_OPTIONS='halt_on_error=1 ignore_noninstrumented_modules=1' \
	    $$(setarch -R true 2>/dev/null && echo setarch -R) $(BUILD)/threads/races

COVERED = core models policies traces

coverage: | needs-build needs-test needs-coverage
	@mkdir -p $(BUILD)/coverage && find $(BUILD)/coverage -name '*.gcda' -delete
	@$(MAKE) test-plain BUILD=$(BUILD)/coverage CFLAGS='-O1 --coverage'
	@test/coverage.sh $(BUILD)/coverage $(COVERED)

# Each file of rows, from test/validate/report.h, is a table of doc/validation.md.
validate: $(BUILD)/validation $(BUILD)/hosim
	@test -d "$(REFERENCE)/reference" -a -d "$(REFERENCE)/data" || \
	    { echo "Give REFERENCE=DIR, a folder that holds reference/ and data/." >&2; exit 2; }
	@rm -rf $(BUILD)/rows && mkdir $(BUILD)/rows
	@$(RUN_TESTS) REFERENCE="$(abspath $(REFERENCE))" ROWS="$(abspath $(BUILD))/rows" $(BUILD)/validation $(SUITE)
	@for table in $$(ls $(BUILD)/rows); do \
	    { printf 'Check\tReference\thosim\tTolerance\n'; sort -sn $(BUILD)/rows/$$table | cut -f2-; } | \
	        tools/gen/figures.sh validation.md $${table%.c} || exit; \
	done
