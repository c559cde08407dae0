#include "models/rrc/pair_offsets.h"

#include "core/lua/script.h"
#include "models/input/table.h"
#include "models/rrc/topics.h"

#include <string.h>

/* clang-format off */
#define PARAMS(X) \
    X(PATH, path, unset, "A CSV file with the columns `cell`, `neighbour` and `offset_db`, as the query `last_offsets` gives")
/* clang-format on */
HO_PARAMS(PARAMS);

HO_MODULE(ho_module, offsets_module) = {
    HO_NAMED("offsets", NULL),
    .doc = "The offsets that cells give their neighbours at the start, under any policy.",
    .role = HO_SECTION,
};

/* Where that neighbour is, or would go. */
static int place_of(const struct ho_cell_offsets *own, int neighbour)
{
    int low = 0;

    for (int high = own->pairs.count; low < high;) {
        int middle = (low + high) / 2;

        if (own->pairs.at[middle].neighbour < neighbour)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_at(const struct ho_cell_offsets *own, int place, int neighbour)
{
    return place < own->pairs.count && own->pairs.at[place].neighbour == neighbour;
}

double ho_pair_offset_find(const struct ho_cell_offsets *own, int neighbour)
{
    int place = place_of(own, neighbour);

    return is_at(own, place, neighbour) ? own->pairs.at[place].db : 0;
}

static void publish(struct ho_sim *sim, int cell, struct ho_pair_offset pair)
{
    ho_publish(
        ho_outlet(&sim->bus, &ho_offset_topic),
        &(struct ho_offset_record){ ho_to_ms(sim->queue.now), cell, pair.neighbour, pair.db });
}

bool ho_pair_offset_set(ho_pair_offsets *offsets, struct ho_sim *sim, const void *who, int cell,
                        int neighbour, double db)
{
    if (cell == neighbour)
        ho_refuse(sim, who, "set_offset: cell %d cannot be its own neighbour", cell);
    if (!(fabs(db) <= HO_MOST_OFFSET_DB))
        ho_refuse(sim, who, "set_offset: an offset is from -%d to %d dB, not %g", HO_MOST_OFFSET_DB,
                  HO_MOST_OFFSET_DB, db);
    if (sim->started)
        ho_require_own_network(sim->scenario, "sets offsets for pairs of cells");
    while (offsets->count < cell)
        HO_PUSH(&sim->scope, *offsets, (struct ho_cell_offsets){ 0 });

    struct ho_cell_offsets *own = &offsets->at[cell - 1];
    struct ho_pair_offset pair = { neighbour, db };
    int place = place_of(own, neighbour);
    bool is_new = !is_at(own, place, neighbour),
         changes = db != ho_pair_offset_find(own, neighbour);

    if (is_new) {
        HO_PUSH(&sim->scope, own->pairs, pair);
        memmove(own->pairs.at + place + 1, own->pairs.at + place,
                (size_t)(own->pairs.count - 1 - place) * sizeof pair);
    }
    own->pairs.at[place] = pair;
    own->most_db = 0;
    HO_EACH (each, own->pairs)
        own->most_db = each->db > own->most_db ? each->db : own->most_db;
    if (changes && sim->started)
        publish(sim, cell, pair);
    return is_new;
}

static bool is_header(const struct ho_table *table, const void *context)
{
    return ho_table_find(table, "offset_db") != HO_NO_COLUMN;
}

static int read_cell(struct ho_table *table, int column)
{
    int count = table->sim->scenario->cells.count;
    double id = ho_table_number(table, column, -INFINITY, INFINITY);

    if (!(id >= 1 && id <= count && id == floor(id)))
        ho_table_refuse(table, "%s must be the number of a cell, from 1 to %d",
                        table->headings.at[column].text, count);
    return (int)id;
}

void ho_pair_offsets_read(ho_pair_offsets *offsets, struct ho_sim *sim)
{
    const params *p = ho_script_section(sim, &ho_offsets_module);
    ho_pair_offsets seen = { 0 };

    if (!p->path)
        return;

    struct ho_table *table = ho_table_open(sim, p->path, is_header, NULL);
    int cells = ho_table_require(table, "cell"), neighbours = ho_table_require(table, "neighbour"),
        values = ho_table_require(table, "offset_db");

    while (ho_table_next(table)) {
        int cell = read_cell(table, cells), neighbour = read_cell(table, neighbours);
        double db = ho_table_number(table, values, -HO_MOST_OFFSET_DB, HO_MOST_OFFSET_DB);

        if (isnan(db))
            ho_table_refuse(table, "offset_db is missing");
        if (cell == neighbour)
            ho_table_refuse(table, "cell %d cannot be its own neighbour", cell);
        if (!ho_pair_offset_set(&seen, sim, p, cell, neighbour, db))
            ho_table_refuse(table, "cell %d has an offset for cell %d already", cell, neighbour);
        ho_pair_offset_set(offsets, sim, p, cell, neighbour, db);
    }
}

void ho_pair_offsets_start(const ho_pair_offsets *offsets, struct ho_sim *sim)
{
    if (offsets->count)
        ho_require_own_network(sim->scenario, "comes with offsets for pairs of cells");
    /* By index, since a listener may set more. */
    for (int c = 0; c < offsets->count; c++)
        for (int i = 0; i < offsets->at[c].pairs.count; i++)
            if (offsets->at[c].pairs.at[i].db != 0)
                publish(sim, c + 1, offsets->at[c].pairs.at[i]);
}
