# hosim's policies inside ns-3. Nothing else depends on this, since ns-3 is GPL-2.0-only.

NS3_CXX = $(CXX) -std=c++17 -O1 -I. -Wall -Wextra -Werror $(CPPFLAGS) $(CXXFLAGS) $(LDFLAGS)
NS3_TESTS := $(call files,test/ns3,*.c)

# Prints hosim-ns3.pc for a library in that folder. A program names the algorithm only in a string, so
# the linker must be told to keep the library.
ns3_pkg_config = sed 's|@LIBDIR@|$(1)|; s|@VERSION@|$(VERSION)|; s|@NS3_LIBS@|$(NS3_LIBS)|' tools/ns3/hosim-ns3.pc.in

.PHONY: ns3 install-ns3 test-ns3 ns3-agreement

ns3: $(BUILD)/libhosim-ns3.so $(BUILD)/pkgconfig/hosim-ns3.pc $(BUILD)/hosim

$(BUILD)/ns3/bridge.o: traces/study/ns3.h models/run/ns3/ns3.h
$(BUILD)/ns3/%.o: tools/ns3/%.cc | needs-ns3
	@mkdir -p $(@D)
	@echo "  CXX $<"
	@$(NS3_CXX) -fPIC -c $< -o $@

$(BUILD)/libhosim-ns3.so: $(BUILD)/ns3/bridge.o $(BUILD)/libhosim.so
	@$(NS3_CXX) -shared $< -L$(BUILD) -Wl,-rpath,'$$ORIGIN' -lhosim $(NS3_LIBS) -o $@

$(BUILD)/pkgconfig/hosim-ns3.pc: always
	@$(call generate,$(call ns3_pkg_config,$(abspath $(BUILD))))

install-ns3: install ns3
	@install -m644 $(BUILD)/libhosim-ns3.so '$(TO_LIBDIR)'
	@$(call ns3_pkg_config,$(PC_LIBDIR)) $(WITHOUT_RPATH) | install -m644 /dev/stdin '$(TO_LIBDIR)/pkgconfig/hosim-ns3.pc'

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
