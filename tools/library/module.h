/* What every plugin includes. With it, each HO_MODULE and HO_TOPIC of the shared library is found
 * when hosim loads it. doc/plugins.md has examples. */
#pragma once

#include "core/module/plugin.h"
#include "core/module/sim.h"

/* clang-format off */

/* The linker gathers these entries into a list, and names its two ends. A descriptor is hidden, so
 * that a built-in one with the same symbol cannot take its place. */
#undef HO_ENROL
#define HO_ENROL(list, type, symbol) \
    extern const struct type symbol __attribute__((visibility("hidden"))); \
    __attribute__((used, section(#list))) static const struct ho_enrolment symbol##_entry = { &symbol, #type };

#define HO_LIST_END __attribute__((weak, visibility("hidden")))
extern const struct ho_enrolment __start_ho_modules[] HO_LIST_END, __stop_ho_modules[] HO_LIST_END;
extern const struct ho_enrolment __start_ho_topics[] HO_LIST_END, __stop_ho_topics[] HO_LIST_END;

/* Weak, so that a plugin may have several files. */
__attribute__((weak, visibility("default"))) const struct ho_plugin_contents ho_plugin = {
    "@INTERFACE@", ho_interface, { __start_ho_modules, __stop_ho_modules }, { __start_ho_topics, __stop_ho_topics }
};
/* clang-format on */
