/* The units that headings name, as in "Height (ft)" and delay_us. */
#pragma once

#include "models/input/table.h"

struct ho_unit {
    const char *name, *base; /* the base is the one that hosim uses: "m", "deg", "ms"... */
    double scale, offset;
};

/* Ends with one that has no name. */
extern const struct ho_unit ho_units[];

/* The words of a heading, in lower case, each between spaces: " tx ant height m ". */
struct ho_phrase ho_words_of(const char *heading);

/* The unit of that base that the text names, the last if there are several, or NULL. */
const struct ho_unit *ho_unit_of(const char *text, const char *base);

/* A cell in the unit's base, which `min` and `max` are in too. NaN if it is missing, or is what
 * tools write for a missing number, such as -9999. */
double ho_measure(struct ho_table *table, int column, const struct ho_unit *unit, double min,
                  double max);
