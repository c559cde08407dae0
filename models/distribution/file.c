#include "models/distribution/distribution.h"
#include "models/input/units.h"

#include <string.h>

#define UNITS "ms|s|us|ns"

/* clang-format off */
#define PARAMS(X) \
    X(PATH, path, required, "A CSV file") \
    X(TEXT, column, unset, "The heading of the delays, or `\"column 3\"`; may be left out if there is only one, or one with a unit") \
    X(CHOICE, unit, unset, UNITS, "That of the delays; unset, the one that the file names, else milliseconds")
/* clang-format on */

struct measured {
    HO_MEMBERS(PARAMS)
    HO_LIST(double) delays_ms;
};
HO_PARAMS_OF(struct measured, PARAMS);

static bool is_header(const struct ho_table *table, const void *column)
{
    return ho_table_find(table, column) != HO_NO_COLUMN;
}

static int only_column(const struct ho_table *table)
{
    int column = 0, count = 0;

    for (int i = 0; i < table->headings.count; i++)
        if (ho_unit_of(table->headings.at[i].text, "ms")) {
            column = i;
            count++;
        }
    /* A column of when each was measured has a unit too. */
    if (table->headings.count > 1 &&
        (count != 1 || strstr(table->headings.at[column].key, "time") ||
         strstr(ho_words_of(table->headings.at[column].text).text, " t ")))
        ho_table_refuse(table, "say which column holds the delays: column = one of %s",
                        ho_table_headings(table));
    return column;
}

/* The row's own, if a column gives it. NULL if nothing does. */
static const struct ho_unit *unit_of(const struct ho_table *table, int unit_column,
                                     const struct ho_unit *usual)
{
    const char *text = ho_table_text(table, unit_column);
    const struct ho_unit *unit = text ? ho_unit_of(text, "ms") : usual;

    if (text && !unit)
        ho_table_refuse(table, "the unit must be ms, s, us or ns, not \"%.60s\"", text);
    return unit;
}

/* Few steps of a handover take under 1 ms, or over 5 s. */
static void question_unit(struct ho_sim *sim, const params *p, const char *heading)
{
    int brief = 0, lengthy = 0, zero = 0;

    HO_EACH (delay_ms, p->delays_ms) {
        zero += *delay_ms == 0;
        brief += *delay_ms > 0 && *delay_ms < 1;
        lengthy += *delay_ms > 5000;
    }
    if (2 * (brief > lengthy ? brief : lengthy) > p->delays_ms.count - zero)
        ho_refuse(sim, p,
                  "%s in %s has no unit, and as milliseconds most of it is %s; add unit = \"%s\" "
                  "or unit = \"ms\"",
                  heading, p->path, brief > lengthy ? "under 1 ms" : "over 5 s",
                  brief > lengthy ? "s" : "us");
    ho_note(sim, ho_format(&sim->scope, "%s: %s has no unit, and is read as milliseconds", p->path,
                           heading));
}

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;
    struct ho_table *table = ho_table_open(sim, p->path, p->column ? is_header : NULL, p->column);
    int column = p->column ? ho_table_require(table, p->column) : only_column(table);
    const char *heading = table->headings.at[column].text;
    const struct ho_unit *usual =
        ho_unit_of(p->unit < 0 ? heading : ho_choice_name(UNITS, p->unit).text, "ms");
    int unit_column =
        ho_table_find(table, ho_table_find(table, "unit") == HO_NO_COLUMN ? "units" : "unit");
    int missing = 0;
    bool assumed = false;

    if (usual)
        unit_column = HO_NO_COLUMN;
    while (ho_table_next(table)) {
        const struct ho_unit *unit = unit_of(table, unit_column, usual);
        double delay_ms = ho_measure(table, column, unit, 0, HO_MAX_DELAY_MS);

        assumed |= !unit && !isnan(delay_ms);
        if (isnan(delay_ms))
            missing++;
        else
            HO_PUSH(&sim->scope, p->delays_ms, delay_ms);
    }
    if (!p->delays_ms.count)
        ho_refuse(sim, p, "there is no delay in %s", p->path);
    if (assumed)
        question_unit(sim, p, heading);
    if (missing)
        ho_note(sim, ho_format(&sim->scope, "%s: skipped %d of %d rows, which have no %s", p->path,
                               missing, missing + p->delays_ms.count, heading));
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
