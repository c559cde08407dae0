#include "models/input/mixture.h"

/* Enough to see movers take turns. */
enum { MOST_VALUES = 200000, MOST_CELLS = 2000000 };
enum { JITTER_M = 20 }; /* of a receiver that stands still */

/* Over the rows whose value comes back after another: the ways to them from the row above, and
 * from the last row with that value. */
struct ho_parting {
    int returns;
    double mixed_way, parted_way;
    bool repeats_a_time;
};

static double between(struct ho_vector a, struct ho_vector b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

void ho_mixture_add(struct ho_mixture *m, const struct ho_sheet *sheet, double t_s,
                    struct ho_vector at)
{
    struct ho_scope *scope = &sheet->table->sim->scope;
    int width = sheet->table->headings.count;
    struct ho_sighting now = { m->previous.row + 1, t_s, at };
    double step = m->columns ? between(m->previous.at, at) : 0;

    if (m->last_seen.count > MOST_VALUES || now.row > MOST_CELLS / width)
        return;
    if (!m->columns)
        m->columns = ho_alloc(scope, (size_t)width * sizeof *m->columns);
    for (int column = 0; column < width; column++) {
        const char *text =
            ho_sheet_reads(sheet, column) ? NULL : ho_table_text(sheet->table, column);

        if (!text)
            continue;

        int value = ho_name_table_enrol(scope, &m->values, (struct ho_tagged_name){ text, column });
        struct ho_parting *parting = &m->columns[column];

        if (value == m->last_seen.count) {
            HO_PUSH(scope, m->last_seen, now);
            continue;
        }

        struct ho_sighting *last = &m->last_seen.at[value];

        parting->repeats_a_time |= last->t_s == t_s;
        if (last->row != m->previous.row) {
            parting->returns++;
            parting->mixed_way += step;
            parting->parted_way += between(last->at, at);
        }
        *last = now;
    }
    m->way += step;
    m->shared_times += step > 0 && t_s == m->previous.t_s;
    m->previous = now;
}

/* Either the column takes most of the zigzag out of the path, or it says who is where at each of
 * the times that several rows share. */
int ho_mixture_column(const struct ho_mixture *m, const struct ho_table *table)
{
    for (int column = 0; m->columns && column < table->headings.count; column++) {
        const struct ho_parting *c = &m->columns[column];

        if (c->mixed_way > m->way / 4 &&
            ((c->parted_way < c->mixed_way / 4 && c->mixed_way > JITTER_M * c->returns) ||
             (!c->repeats_a_time && 2 * c->returns >= m->previous.row &&
              4 * m->shared_times >= m->previous.row)))
            return column;
    }
    return HO_NO_COLUMN;
}
