# The library as other programs and plugins see it. With PKG_CONFIG_PATH=build/pkgconfig they can use
# it without installing it.

VERSION := $(shell sed -n 's/^.define HO_VERSION "\(.*\)"/\1/p' core/module/sim.h)
SONAME = libhosim.so.0

# Prints hosim.pc for headers in the first folder and libraries in the second.
pkg_config = sed 's|@INCLUDEDIR@|$(1)|; s|@LIBDIR@|$(2)|; s|@VERSION@|$(VERSION)|; \
    s|@PRIVATE_LIBS@|$(LIBS) -fopenmp|; s|@SANITIZE@|$(filter -fsanitize=% --coverage,$(CFLAGS))|' tools/library/hosim.pc.in

$(BUILD)/libhosim.a: $(LIBRARY)
	@rm -f $@
	@$(AR) rcs $@ $^

AS_LIBRARY = -Wl,-soname,$(SONAME),--version-script,$(BUILD)/gen/exports.map

$(BUILD)/$(SONAME): $(LIBRARY)
	@$(LINK) -shared $(AS_LIBRARY),-Bsymbolic-functions $^ $(LIBS) -o $@

$(BUILD)/libhosim.so: $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $@

# This also makes $(BUILD)/include and the list of exports.
$(BUILD)/gen/interface.c: $(call files,core models tools/library,*.h) tools/gen/headers.sh | needs-build
	@mkdir -p $(@D) && rm -rf $(BUILD)/include
	@tools/gen/headers.sh $(BUILD)

$(BUILD)/pkgconfig/hosim.pc: $(BUILD)/libhosim.so always
	@$(call generate,$(call pkg_config,$(abspath $(BUILD))/include,$(abspath $(BUILD))))
