/* The times of a log's rows, as times of the run. */
#pragma once

#include "models/input/calendar.h"
#include "models/input/log/headings.h"

/* All zeros before the first row, but for `headings`. */
struct ho_log_clock {
    const struct ho_log_headings *headings;
    struct ho_calendar calendar;
    bool started;
    double origin, per_second; /* of numeric times; the second is 0 for dates */
    ho_time first;             /* of dates */
};

/* The current row's, or HO_NEVER if it has none. */
ho_time ho_log_time(struct ho_log_clock *clock);
