# Fuzzing. Only the readers are built with coverage and sanitizers; the rest is the usual library.

PARSER ?= $(notdir $(wildcard tools/fuzz/seeds/*))
SECONDS ?= 600
FUZZED := core/base/scope.c tools/fuzz/fuzz.c $(call files,models/input models/channel/radio_map,*.c) \
    $(call files,models,file.c) models/network/replay.c models/network/buildings.c
FUZZ_CC = clang -O1 -g -fsanitize=fuzzer,float-cast-overflow $(SANITIZE)

.PHONY: fuzz

# After the usual object, which is newer whenever a header has changed.
$(BUILD)/fuzz/obj/%.o: $(BUILD)/obj/%.o | needs-fuzz
	@mkdir -p $(@D)
	@echo "  CC  $*.c, to fuzz"
	@$(FUZZ_CC) $(filter-out -fopenmp,$(LANGUAGE)) -c $*.c -o $@

$(BUILD)/fuzz/fuzzer: $(FUZZED:%.c=$(BUILD)/fuzz/obj/%.o) $(BUILD)/libhosim.a
	@$(FUZZ_CC) $^ $(LIBS) -lgomp -o $@

fuzz: $(addprefix fuzz-,$(PARSER))

# The corpus, the log and any finding stay in the parser's folder.
fuzz-%: $(BUILD)/fuzz/fuzzer always
	@mkdir -p $(BUILD)/fuzz/$*/corpus
	@cd $(BUILD)/fuzz/$* && PARSER=$* ../fuzzer -max_total_time=$(SECONDS) -timeout=20 \
	    corpus $(CURDIR)/tools/fuzz/seeds/$* 2>log || { tail -n 60 log; exit 1; }
	@echo "$*: no finding. $$(tail -n 1 $(BUILD)/fuzz/$*/log)"
