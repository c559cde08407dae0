/* The headings of a log that has an NR serving cell's columns beside an LTE one's. */
#pragma once

#include "models/input/log/headings.h"

/* Whether a heading or a field says NR, as "5G KPI PCell RF Band" and "NR5G-NSA" do. */
bool ho_log_says_nr(const char *text);

/* Sets the columns of both cells that the script does not name. If the log has no such pair, the
 * columns of NR are left unset, and a serving cell of NR is found as any other. */
void ho_log_find_nr(struct ho_log_headings *h);
