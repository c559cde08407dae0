# Installing and packaging. doc/install.md has the layout.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
# The installed program and hosim.pc name the rest by relative paths, so the tree can be moved.
# Set it to nothing for a distribution's package, whose folders the system searches anyway.
RELOCATABLE ?= yes

# Not every shell expands the ~ of PREFIX=~/.local.
$(foreach place,PREFIX LIBDIR DESTDIR,$(eval override $(place) := $$(patsubst ~/%,$$(HOME)/%,$$($(place)))))

.PHONY: install uninstall dist deb test-package

all: $(BUILD)/hosim.1

# The program finds its bundled scenarios from its own place, in a build as when installed.
$(BUILD)/hosim: | $(BUILD)/share/hosim/scenarios
$(BUILD)/share/hosim/scenarios:
	@mkdir -p $(@D)
	@ln -srfn scenarios $@

$(BUILD)/hosim.1: $(BUILD)/hosim tools/package/man.sh
	@tools/package/man.sh $< >$@

# The starters are linted as plugins are built.
STARTERS := $(basename $(wildcard tools/starters/*.c))
$(STARTERS:%=$(BUILD)/obj/%.o) $(STARTERS:%=$(BUILD)/tidy/%.ok): private INCLUDES += -isystem $(BUILD)/include
$(STARTERS:%=$(BUILD)/obj/%.o): $(BUILD)/gen/interface.c

# A LIBDIR that is not absolute is under PREFIX.
libdir = $(if $(filter /%,$(firstword $(LIBDIR))),,$(PREFIX)/)$(LIBDIR)
TO_PREFIX = $(DESTDIR)$(PREFIX)
TO_LIBDIR = $(DESTDIR)$(libdir)
MANUAL = README.md $(call files,doc,*.md) $(call files,doc,*.svg)
BUNDLED = $(call files,scenarios,*.*)
CLUSTER = $(notdir $(wildcard tools/cluster/*.sh))

# The way from the first folder to the second.
way = $(shell realpath -ms --relative-to='$(1)' '$(2)')

# Copies the files, which are under the first folder, to the same places under the second.
copy = for file in $(3); do install -Dm644 $(1)/$$file '$(2)'/$$file || exit; done

ifdef RELOCATABLE
PC_INCLUDEDIR = $${pcfiledir}/$(call way,$(libdir)/pkgconfig,$(PREFIX)/include)
PC_LIBDIR = $${pcfiledir}/..
else
PC_INCLUDEDIR = $(PREFIX)/include
PC_LIBDIR = $(libdir)
WITHOUT_RPATH = | sed 's/ -Wl,-rpath,$${libdir}//'
endif

install: all
	@install -d '$(TO_PREFIX)/bin' '$(TO_LIBDIR)/pkgconfig'
	@install -m644 $(BUILD)/$(SONAME) $(BUILD)/libhosim.a '$(TO_LIBDIR)'
	@ln -sf $(SONAME) '$(TO_LIBDIR)/libhosim.so'
	@$(call pkg_config,$(PC_INCLUDEDIR),$(PC_LIBDIR)) $(WITHOUT_RPATH) | \
	    install -m644 /dev/stdin '$(TO_LIBDIR)/pkgconfig/hosim.pc'
	@install $(BUILD)/hosim '$(TO_PREFIX)/bin'
	@rm -rf '$(TO_PREFIX)/include/hosim'
	@$(call copy,$(BUILD),$(TO_PREFIX),$$(cd $(BUILD) && find include -name '*.h'))
	@$(call copy,.,$(TO_PREFIX)/share/hosim,$(BUNDLED))
	@$(call copy,.,$(TO_PREFIX)/share/doc/hosim,$(MANUAL))
	@install -Dm755 $(CLUSTER:%=tools/cluster/%) -t '$(TO_PREFIX)/share/hosim/cluster'
	@install -Dm644 $(BUILD)/hosim.1 -t '$(TO_PREFIX)/share/man/man1'
	@echo 'Installed $(TO_PREFIX)/bin/hosim.'

# Scenarios and notes that others have put beside ours stay.
uninstall:
	@cd '$(TO_LIBDIR)' && rm -f $(SONAME) libhosim.so libhosim.a pkgconfig/hosim.pc libhosim-ns3.so pkgconfig/hosim-ns3.pc
	@cd '$(TO_PREFIX)' && rm -rf include/hosim && rm -f bin/hosim share/man/man1/hosim.1 \
	    $(BUNDLED:%=share/hosim/%) $(CLUSTER:%=share/hosim/cluster/%) $(MANUAL:%=share/doc/hosim/%)
	@cd '$(TO_PREFIX)' && for folder in share/hosim share/doc/hosim; do \
	    [ ! -d $$folder ] || find $$folder -type d -empty -delete; done

dist:
	@test -e .git || { echo "make dist needs a git checkout." >&2; exit 2; }
	@mkdir -p $(BUILD)
	git archive --prefix=hosim-$(VERSION)/ -o $(BUILD)/hosim-$(VERSION).tar.gz HEAD

# Its objects are its own, since Debian's compiler flags differ.
deb: | needs-build needs-deb
	@tools/package/deb.sh $(VERSION) $(BUILD)/deb $(BUILD)/deb/build

test-package: all ns3 | needs-deb
	@test/package.sh $(VERSION) $(BUILD)
