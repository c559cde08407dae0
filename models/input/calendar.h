/* Dates and clock times as loggers and spreadsheets spell them. */
#pragma once

#include "core/base/clock.h"

#include <stdbool.h>

/* What earlier rows have shown. All zeros before the first. */
struct ho_calendar {
    bool started, dated;
    int date[3];   /* the last row's year, and its other two numbers as they were written */
    int days;      /* since the first row */
    ho_time clock; /* the last row's time of day */
};

/* Sets `t`, which counts from the first row's midnight. Returns NULL, or what is wrong. */
const char *ho_calendar_read(struct ho_calendar *calendar, const char *text, ho_time *t);
