/* The data behind a page's figures, as JSON. Each file traces/report/figures/KIND/NAME.sql is a
 * data set:
 *
 *     -- What the rows are, in one line.
 *     -- Level: events            (optional: the level without which it is empty or poorer)
 *     SELECT ... WHERE run = :run;
 *     SELECT 'What was left out.' WHERE ...;     (optional; :rows is how many the first gave)
 *
 * KIND/plan.sql, if there is one, runs first and is no data set. It may make temporary tables, and
 * each column of a row that it gives becomes a parameter, beside :run, :ue and :from_ms. A set's
 * SQL is given with the values filled in, so that it runs as it stands. A trace with a run of
 * `logged` also gets the sets of the folder `replay`.
 *
 *     { "kind": "run", "source": "city.db", "sets": {
 *         "NAME": { "about": "...", "sql": "...", "columns": ["ue", ...], "rows": [[1, ...], ...],
 *                   "thinned": "..." or null, "more": a level or null } } }
 */
#pragma once

#include "traces/study/compare.h"

#include <jansson.h>

struct ho_figure_choice {
    const char *kind; /* `run`, `sweep` or `model` */
    int64_t run;      /* 0 unless the kind is `run` */
    int64_t ue;       /* where the detail starts if not all of it fits; 0 to leave that open */
    double from_ms;   /* likewise */

    struct ho_compare_options compared; /* a sweep's indicators; the rest is unset */
};

/* The result lasts until the scope closes. The run may still be under way. Of the trace this uses
 * only `db` and `path`, so they may be a model's. */
json_t *ho_figures(const struct ho_trace_reading *reading, struct ho_figure_choice choice);

/* Compact JSON without a "<", so that it is safe in a script element. It is in the scope. */
const char *ho_figures_text(struct ho_scope *scope, const json_t *data);

/* A new JSON string. JSON holds only UTF-8, and a name may be any bytes. */
json_t *ho_json_text(const char *text);

/* A new JSON number, or null if it is not finite. */
json_t *ho_json_number(double number);

/* Adds a sweep's sets: `settings`, whose columns end with the labels, and "indicator NAME" for each
 * indicator, with rows in the same order. It is `listed` if `hosim compare` would show it, and
 * `settings` has that command's `notes`. */
void ho_figures_of_sweep(const struct ho_trace_reading *reading,
                         const struct ho_compare_options *asked, json_t *sets);
