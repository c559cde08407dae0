/* Scenarios about reports, as printf patterns. They measure every 10 ms without a filter or gaps,
 * and nobody is handed over; `watch { triggers, measurement = { ... } }` ends each. */
#pragma once

#include "test/stories/story.h"

#define watching(...)                                                                        \
    story("local function watch(t) local m = t.measurement or {}"                            \
          " m.sample_ms, m.period_ms, m.filter_k, m.gaps = 10, 10, 0, m.gaps or false"       \
          " measurement(m) link_failure { enabled = t.failures or false }"                   \
          " simulation { duration_s = t.duration_s or 5, policy = policy.lua {"              \
          " triggers = { table.unpack(t) }, decide = t.decide, connect = t.connect } } end " \
          "%s",                                                                              \
          format(__VA_ARGS__))

#define REPORTS "SELECT t_ms, reason FROM reports"
#define REPORT_TIMES "SELECT t_ms FROM reports"
