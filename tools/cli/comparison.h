/* Lays a comparison out: rounded in text and Markdown, and in full in CSV and JSON. */
#pragma once

#include "tools/cli/table.h"
#include "traces/study/compare.h"

void print_comparison(const struct ho_trace_reading *reading,
                      const struct ho_comparison *comparison,
                      const struct ho_compare_options *options, enum format format);
