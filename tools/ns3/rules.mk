# hosim's policies inside ns-3. Nothing else depends on this, since ns-3 is GPL-2.0-only.

NS3_CXX = $(CXX) -std=c++17 -O1 -I. -Wall -Wextra -Werror $(CXXFLAGS) $(LDFLAGS)
NS3_TESTS := $(call files,test/ns3,*.c)

.PHONY: ns3 test-ns3 ns3-agreement

ns3: $(BUILD)/libhosim-ns3.so $(BUILD)/pkgconfig/hosim-ns3.pc $(BUILD)/hosim

$(BUILD)/libhosim-ns3.so: tools/ns3/bridge.cc traces/study/ns3.h models/run/ns3/ns3.h $(BUILD)/libhosim.so | needs-ns3
	@echo "  CXX $<"
	@$(NS3_CXX) -fPIC -shared $< -L$(BUILD) -Wl,-rpath,'$$ORIGIN' -lhosim $(NS3_LIBS) -o $@

# A program names the algorithm only in a string, so the linker must be told to keep the library.
$(BUILD)/pkgconfig/hosim-ns3.pc: always
	@$(call generate,sed -e 's|@LIBDIR@|$(abspath $(BUILD))|' -e 's|@NS3_LIBS@|$(NS3_LIBS)|' tools/ns3/hosim-ns3.pc.in)

$(BUILD)/ns3/network.o: tools/ns3/network.cc | needs-ns3
	@mkdir -p $(@D)
	@echo "  CXX $<"
	@$(NS3_CXX) -c $< -o $@

$(BUILD)/ns3/network: $(BUILD)/ns3/network.o | ns3
	@$(NS3_CXX) $< $$(pkg-config --libs $(BUILD)/pkgconfig/hosim-ns3.pc) -o $@

$(call objects,$(NS3_TESTS)): | needs-test
$(BUILD)/ns3/tests: $(call objects,$(NS3_TESTS) test/harness.c) $(BUILD)/libhosim.a
	@mkdir -p $(@D)
	@$(LINK) $^ $(LIBS) $(shell pkg-config --libs check) -o $@

# With REFERENCE it also checks the outside rows.
test-ns3: ns3 $(BUILD)/pkgconfig/hosim.pc $(BUILD)/ns3/tests $(BUILD)/ns3/network
	@$(RUN_TESTS) $(BUILD)/ns3/tests test/ns3/bridge
	@$(if $(REFERENCE),$(RUN_TESTS) REFERENCE="$(abspath $(REFERENCE))" $(BUILD)/ns3/tests test/ns3/reference)

ns3-agreement: $(BUILD)/hosim $(BUILD)/ns3/network
	@tools/ns3/agreement.sh $(BUILD) $(BUILD)/ns3/agreement $(or $(DURATION),60) $(or $(SEED),1)
