/* Rows of a site list that share a sector: they get carriers or channels, or are one cell. */
#include "core/lua/script.h"
#include "models/channel/freq_layer.h"
#include "models/network/layout/sites/site_list.h"

#include <stdlib.h>
#include <string.h>

/* A new one is like the script's, if there is one. */
static struct ho_carrier *carrier_at(struct ho_sim *sim, double freq_mhz)
{
    HO_EACH (known, sim->scenario->layers)
        if (fabs((*known)->carrier.freq_mhz - freq_mhz) < 1e-6)
            return &(*known)->carrier;

    struct ho_carrier *made = NULL;

    HO_EACH (object, sim->objects)
        if (!made && (*object)->module == &ho_carrier_module)
            made = ho_object_copy(sim, *object);
    made = made ? made : ho_script_blank(sim, &ho_carrier_module);
    memset(&ho_layer_of(made)->cells, 0, sizeof ho_layer_of(made)->cells);
    made->freq_mhz = freq_mhz;
    return ho_object_add(sim, made);
}

/* 0 if they would jam each other. */
static int compare_cells(const struct ho_cell *a, const struct ho_cell *b)
{
    const double differences[] = {
        a->x_m - b->x_m,
        a->y_m - b->y_m,
        fmax(a->azimuth_deg, -1) - fmax(b->azimuth_deg, -1), /* -1 for none */
        (a->carrier ? a->carrier->object.id : 0) - (b->carrier ? b->carrier->object.id : 0),
        a->channel - b->channel,
    };

    for (int i = 0; i < HO_COUNT(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

static int by_line(const void *left, const void *right)
{
    return ((const struct ho_site_row *)left)->line - ((const struct ho_site_row *)right)->line;
}

static int by_cell(const void *left, const void *right)
{
    int order = compare_cells(((const struct ho_site_row *)left)->cell,
                              ((const struct ho_site_row *)right)->cell);

    return order ? order : by_line(left, right);
}

static void mark_repeats(struct ho_site_row *rows, int count)
{
    qsort(rows, (size_t)count, sizeof *rows, by_cell);
    for (int i = 1, first = 0; i < count; i++)
        if (compare_cells(rows[first].cell, rows[i].cell))
            first = i;
        else
            rows[i].repeated_line = rows[first].line;
    qsort(rows, (size_t)count, sizeof *rows, by_line);
}

/* Whether a sector has rows for several frequencies or operators, as in a list of licences. */
static bool lists_licences(struct ho_site_row *rows, int count)
{
    bool found = false;

    qsort(rows, (size_t)count, sizeof *rows, by_cell);
    for (int i = 1; i < count; i++)
        found |= !compare_cells(rows[i - 1].cell, rows[i].cell) &&
                 (rows[i - 1].carrier_mhz != rows[i].carrier_mhz ||
                  rows[i - 1].channel_offset != rows[i].channel_offset);
    qsort(rows, (size_t)count, sizeof *rows, by_line);
    return found;
}

void ho_site_list_part_frequencies(struct ho_site_list *s)
{
    s->merges_licences = s->p->repeats == SKIP && lists_licences(s->rows.at, s->rows.count);
    if (s->merges_licences)
        return;
    HO_EACH (row, s->rows) {
        row->cell->channel += row->channel_offset;
        if (row->carrier_mhz > 0)
            row->cell->carrier = carrier_at(s->sim, row->carrier_mhz);
    }
}

/* Returns how many of the offsets are for this cell. */
static int add_offsets(const struct ho_site_list *s, struct ho_cell *cell)
{
    int count = 0;

    HO_EACH (pair, s->p->offsets_db)
        if (pair->key.text ? cell->name && !strcmp(pair->key.text, cell->name)
                           : pair->key.number == cell->object.id) {
            cell->extra_loss_db += pair->value.number;
            count++;
        }
    return count;
}

void ho_site_list_add_cells(struct ho_site_list *s)
{
    int skipped = 0, offsets = 0;

    if (s->p->repeats != KEEP)
        mark_repeats(s->rows.at, s->rows.count);
    HO_EACH (row, s->rows) {
        s->table->line = row->line;
        if (row->repeated_line && s->p->repeats == REFUSE)
            ho_table_refuse(s->table,
                            "this row and line %d have the same place, azimuth and carrier, so "
                            "they would jam each other; add repeats = \"skip\" to keep the first, "
                            "or part them with `where` or `carriers`",
                            row->repeated_line);
        if (row->repeated_line)
            skipped++;
        else
            offsets += add_offsets(s, ho_object_add(s->sim, row->cell));
    }
    if (offsets < s->p->offsets_db.count)
        NOTE(s, "%d of offsets_db are for none of its cells", s->p->offsets_db.count - offsets);
    if (skipped)
        NOTE(s, "skipped %d of %d rows, which repeat a place, azimuth and carrier", skipped,
             s->rows.count);
}
