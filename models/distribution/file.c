#include "core/table.h"
#include "models/distribution/distribution.h"

/* clang-format off */
#define PARAMS(X) \
    X(PATH, path, required, "A CSV file with a header row") \
    X(TEXT, column, unset, "The heading of the delays, in milliseconds; may be left out if there is only one")
/* clang-format on */

struct measured {
    HO_MEMBERS(PARAMS)
    HO_LIST(double) delays_ms;
};
HO_PARAMS_OF(struct measured, PARAMS);

static bool is_header(const struct ho_table *table, const void *column)
{
    return column && ho_table_find(table, column) != HO_NO_COLUMN;
}

static int only_column(const struct ho_table *table)
{
    if (table->headings.count > 1)
        ho_table_refuse(table, "say which column holds the delays: column = one of %s",
                        ho_table_headings(table));
    return 0;
}

/* Without a heading to look for, the header is the first row that is not empty. */
static bool is_filled(const struct ho_table *table, const void *unused)
{
    return table->headings.count > 0;
}

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;
    struct ho_table *table =
        ho_table_open(sim, p->path, p->column ? is_header : is_filled, p->column);
    int column = p->column ? ho_table_require(table, p->column) : only_column(table);
    int missing = 0;

    while (ho_table_next(table)) {
        double delay_ms = ho_table_number(table, column, 0, HO_MAX_DELAY_MS);

        if (isnan(delay_ms))
            missing++;
        else
            HO_PUSH(&sim->scope, p->delays_ms, delay_ms);
    }
    if (!p->delays_ms.count)
        ho_refuse(sim, p, "there is no delay in %s", p->path);
    if (missing)
        ho_note(sim,
                ho_format(&sim->scope, "%s: skipped %d of %d rows, which have no %s", p->path,
                          missing, missing + p->delays_ms.count, table->headings.at[column].text));
}

static double draw(const void *self, struct ho_rng *rng)
{
    const params *p = self;
    int count = p->delays_ms.count;

    return p->delays_ms.at[(int)ho_between(rng, 0, count) % count];
}

HO_MODULE(ho_distribution_model, distribution_file) = {
    { HO_NAMED("distribution", "file"),
      .doc = "One of the measured delays in a CSV file, all equally likely.", .make = make },
    .draw = draw,
};
