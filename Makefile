# make            the hosim program and libhosim, in build/
# make setup      install the Debian and npm packages for FOR: any of build, test, lint, bench, fuzz, deb, ns3, threads, coverage
# make demo       run a scenario and print what each handover costs
# make test       the Check suites and the browser's tests; SUITE=NAME runs one suite
# make test-sanitized   the suites under ASan and UBSan
# make test-threads  the threaded parts under ThreadSanitizer; `make coverage` counts the lines that tests run
# make validate   compare with outside values, from the folder REFERENCE
# make fuzz       fuzz each file reader for SECONDS; PARSER=NAME fuzzes one
# make bench      time hosim beside ns-3
# make ns3        hosim's policies as a library for ns-3; also test-ns3 and ns3-agreement
# make paper-uav  work out a paper's tables and figures; also paper-blind and paper-dense
# make lint       check the format and run the linters; `make format` mends the format
# make doc        renew the pages of the manual that come from the code
# make install    to PREFIX and LIBDIR, under DESTDIR; `make uninstall` removes it
# make deb        the Debian packages; `make dist` the source tarball; `make test-package` tries installing

BUILD ?= build
FOR ?= build $(if $(filter demo install deb,$(MAKECMDGOALS)),,test) $(filter test lint bench fuzz deb ns3 coverage,$(MAKECMDGOALS)) \
    $(if $(filter test-threads,$(MAKECMDGOALS)),threads)
CFLAGS ?= -O2 -g
ifeq ($(origin CC),default)
CC = gcc
endif
export CC
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc) --no-print-directory
endif

# Evaluated late, so that `make setup demo` finds what setup has just installed.
LIBRARIES = sqlite3 lua5.4 libxml-2.0 jansson icu-uc libevent_core
INCLUDES = -I. $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) xgboost))
LIBS = $(shell pkg-config --libs $(LIBRARIES)) -lcsv -lm
# xgboost and OpenBLAS are loaded when a run needs them. It must be OpenBLAS's OpenMP build: the pthread
# build starts threads as it loads, and the serial one has no locks.
BLAS_PATH = /usr/lib/$(shell $(CC) -print-multiarch)/openblas-openmp/libopenblas.so.0

WARNINGS = -Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -Wno-unused-parameter
# Clang also warns of members that are left to be zero, and of a loop that it cannot vectorise.
WARNINGS += $(if $(findstring clang,$(CC)),-Wno-missing-field-initializers -Wno-pass-failed)
# These let loops vectorise. Unlike -ffast-math they leave NaN and infinity their meaning.
MATHS = -fopenmp -fno-math-errno -fno-trapping-math -ffp-contract=fast
LANGUAGE = -std=c11 -D_DEFAULT_SOURCE -DHO_BLAS_PATH='"$(BLAS_PATH)"' $(INCLUDES) $(MATHS)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -fPIC -fno-semantic-interposition -MMD -MP $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(MATHS) $(CFLAGS) $(LDFLAGS)

files = $(sort $(shell find $(1) -name '$(2)'))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

SOURCES := $(call files,core models policies traces tools/library,*.c)
ASSETS := $(call files,core,*.lua) $(call files,traces,*.sql) scenarios/replay.lua $(call files,tools/starters,*.*)
GENERATED := $(BUILD)/gen/registry.o $(BUILD)/gen/assets.o $(BUILD)/gen/tile.o $(BUILD)/gen/interface.o
LIBRARY := $(call objects,$(SOURCES)) $(GENERATED)
PROGRAM := $(call objects,$(call files,tools/cli tools/viewer/server,*.c)) $(BUILD)/gen/viewer.o

.PHONY: all setup demo clean always
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/hosim $(BUILD)/libhosim.a $(BUILD)/pkgconfig/hosim.pc

setup:
	@tools/packages.sh install $(FOR) $(if $(filter test lint,$(FOR)),browser)
	@$(if $(filter test lint browser,$(FOR)),$(NPM_INSTALL))

needs-%: always | $(filter setup,$(MAKECMDGOALS))
	@tools/packages.sh check $*

$(BUILD)/obj/%.o: %.c Makefile | needs-build
	@mkdir -p $(@D)
	@echo "  CC  $<"
	@$(COMPILE) -c $< -o $@

$(BUILD)/gen/%.o: $(BUILD)/gen/%.c | needs-build
	@$(COMPILE) -c $< -o $@

# Written only when they change, which a file that is added or removed also does.
generate = mkdir -p $(@D) && $(1) >$@.new && { cmp -s $@.new $@ && rm $@.new || mv $@.new $@; }

$(BUILD)/gen/registry.c: always
	@$(call generate,tools/gen/registry.sh $(SOURCES))

$(BUILD)/gen/assets.c: always
	@$(call generate,tools/gen/assets.sh $(ASSETS))

$(BUILD)/gen/tile.c: $(call objects,tools/gen/tile.c core/base/random.c)
	@mkdir -p $(@D)
	@$(LINK) $^ -lm -o $(@:.c=)
	@$(@:.c=) >$@

# The program has the library in it, under the library's name, which is how a plugin finds it.
$(BUILD)/hosim: $(PROGRAM) $(LIBRARY)
	@echo "  LD  $@"
	@$(LINK) -rdynamic $(AS_LIBRARY) $^ $(LIBS) $(shell pkg-config --libs libevent_extra) -o $@

demo: $(BUILD)/hosim
	@rm -f $(BUILD)/demo.db
	$(BUILD)/hosim run commute --query impacts -o $(BUILD)/demo.db

clean:
	rm -rf $(BUILD)

include tools/library/rules.mk test/rules.mk tools/rules.mk tools/viewer/rules.mk tools/fuzz/rules.mk
include doc/rules.mk tools/package/rules.mk tools/ns3/rules.mk
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
