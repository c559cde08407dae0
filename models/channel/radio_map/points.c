/* A radio map in a table: a row for each point, and perhaps for each cell. */
#include "models/channel/radio_map/gridding.h"
#include "models/input/filter.h"
#include "models/input/name_table.h"
#include "models/input/sheet.h"
#include "models/input/text.h"

/* clang-format off */
enum { LEVEL = HO_PLACE_QUANTITIES, NAME = LEVEL + HO_MAP_UNITS, QUANTITIES };
enum { LEVELS = HO_PLACE_GROUP + 1 };

static const struct ho_column_rule quantities[QUANTITIES + 1] = {
    HO_PLACES("|x", "|y"),
    [LEVEL + HO_RSRP_DBM] = { "rsrp_dbm", "rsrp|ss_rsrp|ss_rsrp_dbm|lte_rsrp|nr_rsrp", LEVELS, -1e39, 1e39 },
    [LEVEL + HO_RSS_DBM]  = { "rss_dbm", "rx_power_dbm|received_power_dbm", LEVELS, -1e39, 1e39 },
    [LEVEL + HO_RSS_W]    = { "rss_w", "rx_power_w|received_power_w", LEVELS, -1e39, 1e39 },
    [LEVEL + HO_GAIN_DB]  = { "path_gain_db", "gain_db|channel_gain_db", LEVELS, -1e39, 1e39 },
    [LEVEL + HO_GAIN]     = { "path_gain", "", LEVELS, -1e39, 1e39 },
    [LEVEL + HO_LOSS_DB]  = { "path_loss_db", "path_loss|loss_db|pl_db|coupling_loss_db", LEVELS, -1e39, 1e39 },
    [NAME]                = { "name", "cell_name|cell|cell_id|pci|transmitter|tx|tx_id" },
};
/* clang-format on */

struct reader {
    struct ho_sim *sim;
    struct ho_radio_map *map;
    struct ho_sheet sheet;
    int level_column, rows, skipped;
    struct ho_name_table names;
    HO_LIST(struct points { HO_LIST(struct ho_map_point) list; }) cells;
};

/* `values` chooses among the columns, or says what a column with a vague heading holds. */
static void find_level(struct reader *s)
{
    struct ho_sheet *sheet = &s->sheet;
    struct ho_radio_map *map = s->map;
    const char *vague = "value|level|level_dbm|signal|signal_dbm|dbm|db|rss|power_dbm|z";

    map->unit = map->values;
    for (int unit = 0; map->unit < 0 && unit < HO_MAP_UNITS; unit++)
        if (ho_sheet_has(sheet, LEVEL + unit))
            map->unit = unit;
    s->level_column = map->unit < 0 ? HO_NO_COLUMN : sheet->column[LEVEL + map->unit];
    if (s->level_column == HO_NO_COLUMN && map->unit == HO_GAIN_DB)
        s->level_column = sheet->column[LEVEL + HO_GAIN];
    for (int i = 0; map->unit >= 0 && s->level_column < 0 && *ho_choice_name(vague, i).text; i++)
        s->level_column = ho_table_find(sheet->table, ho_choice_name(vague, i).text);
    if (s->level_column == HO_NO_COLUMN)
        ho_table_refuse(sheet->table,
                        "no heading says that it holds %s; add columns = { %s = \"its heading\" }, "
                        "or likewise another of " HO_MAP_VALUES ", from %s",
                        map->unit < 0 ? "a level in a known unit"
                                      : quantities[LEVEL + map->unit].name,
                        quantities[LEVEL + (map->unit < 0 ? 0 : map->unit)].name,
                        ho_table_headings(sheet->table));
}

static float level_db(struct reader *s)
{
    struct ho_table *table = s->sheet.table;
    const struct ho_unit *unit = s->sheet.unit[LEVEL + s->map->unit];
    const char *text = ho_table_text(table, s->level_column);
    bool endless = text && ho_choice_find("-inf|inf|-Inf|Inf|-Infinity|Infinity", text) >= 0;
    double value = endless ? NAN : ho_measure(table, s->level_column, unit, -1e39, 1e39);
    float db = 0;
    const char *fault = ho_radio_map_level(s->sim, s->map->unit, value, &db);

    if (fault)
        ho_table_refuse(table, "%s", fault);
    return db;
}

static void read_row(struct reader *s)
{
    struct ho_scope *scope = &s->sim->scope;
    struct ho_vector at = ho_sheet_position(&s->sheet);
    const char *name =
        ho_sheet_has(&s->sheet, NAME) ? ho_table_text(s->sheet.table, s->sheet.column[NAME]) : "";

    s->rows++;
    /* A receiver with no fix writes latitude and longitude 0. */
    if (!name || isnan(at.x + at.y) || (s->sheet.in_degrees && at.x == 0 && at.y == 0)) {
        s->skipped++;
        return;
    }

    struct ho_map_point point = { at.x, at.y, level_db(s) };
    char *outline = ho_text_outline(scope, name);
    int cell = ho_name_table_enrol(scope, &s->names, (struct ho_tagged_name){ outline, 0 });

    ho_free(scope, outline);
    if (cell == s->cells.count)
        HO_PUSH(scope, s->cells, (struct points){ 0 });
    HO_PUSH(scope, s->cells.at[cell].list, point);
}

static void add_grids(struct reader *s)
{
    struct ho_radio_map *map = s->map;
    double reach_m = 0;

    for (int i = 0; i < s->cells.count; i++) {
        struct points *points = &s->cells.at[i];

        if (ho_radio_map_wants(s->sim, map, i, s->cells.count)) {
            reach_m = fmax(
                reach_m, ho_radio_map_add_points(s->sim, map, points->list.at, points->list.count));
            if (s->cells.count > 1)
                map->grids.at[map->grids.count - 1].name = s->names.labels.at[i].name;
        }
        ho_free(&s->sim->scope, points->list.at);
    }
    if (reach_m > 0 && isnan(map->reach_m))
        ho_note(s->sim, ho_format(&s->sim->scope,
                                  "%s: its points are on no grid, so a level is the mean of those "
                                  "within %s%.0f m; reach_m can set that",
                                  map->path, map->grids.count > 1 ? "at most " : "", reach_m));
}

void ho_radio_map_read_points(struct ho_sim *sim, struct ho_radio_map *map)
{
    struct reader s = { .sim = sim, .map = map, .sheet.columns = { quantities, &map->columns } };

    ho_columns_check(sim, map, &s.sheet.columns);
    s.sheet.crs = map->crs;
    s.sheet.keeps_x_and_y = true;
    ho_sheet_open(&s.sheet, sim, map->path, "");
    map->in_degrees = s.sheet.in_degrees;
    find_level(&s);

    struct ho_filter filter = ho_filter(s.sheet.table, map, &map->where);

    while (ho_sheet_next(&s.sheet))
        if (ho_filter_passes(&filter))
            read_row(&s);
    if (!s.cells.count)
        ho_refuse(sim, map, "%s has no row %s", map->path,
                  s.rows             ? "with a position"
                  : map->where.count ? "that meets `where`"
                                     : "under its header");
    if (s.skipped)
        ho_note(sim,
                ho_format(&sim->scope, "%s: skipped %d of %d rows, which lack a position or cell",
                          map->path, s.skipped, s.rows));
    add_grids(&s);
}
