#include "models/input/log/rows.h"

#include "models/geometry/geo.h"
#include "models/input/log/fields.h"

#include <stdio.h>
#include <string.h>

static void skip(struct ho_log_reader *r, enum ho_skip why)
{
    if (!r->account.skipped[why].count++)
        r->account.skipped[why].line = r->table->line;
}

/* Operators reuse identities, and so do the two RATs. */
static int cell_called(struct ho_log_reader *r, const char *name, double carrier, bool nr)
{
    char qualified[3 * sizeof(struct ho_phrase)];
    bool other_network = r->phones.network && r->headings.shape != HO_COLUMN_A_CELL;

    if (other_network || nr) {
        snprintf(qualified, sizeof qualified, "%s%s%s%s",
                 other_network ? r->phones.networks.at[r->phones.network].name : "",
                 other_network ? "/" : "", nr ? "NR " : "", name);
        name = qualified;
    }

    int cell = ho_name_table_enrol(&r->sim->scope, &r->log->cells,
                                   (struct ho_tagged_name){ name, carrier });

    if (cell == HO_MAX_CELLS)
        ho_table_refuse(r->table, "more than the limit of %d cells", HO_MAX_CELLS);
    if (cell == r->sightings.count) {
        HO_PUSH(&r->sim->scope, r->sightings, (struct ho_log_sighting){ 0 });
        HO_PUSH(&r->sim->scope, r->log->is_nr, nr);
    }
    return cell;
}

static int read_ue(struct ho_log_reader *r, ho_time t)
{
    struct ho_scope *scope = &r->sim->scope;
    int ue = ho_phones_read(&r->phones, &r->log->names);

    if (ue == HO_MAX_UES)
        ho_table_refuse(r->table, "more than the limit of %d UEs", HO_MAX_UES);
    if (!r->latest.at || ue == r->log->ues.count) {
        HO_PUSH(scope, r->log->ues, (struct ho_log_ue){ 0 });
        HO_PUSH(scope, r->latest, t);
    }
    if (t < r->latest.at[ue])
        ho_table_refuse(r->table, "the time goes back by %g s; sort the rows by time%s",
                        ho_to_seconds(r->latest.at[ue] - t),
                        *r->log->names.labels.at[ue].name ? "" : ", or name a column of UEs");
    r->latest.at[ue] = t;
    return ue;
}

static void read_position(struct ho_log_reader *r, struct ho_log_ue *ue, ho_time t)
{
    const int *at = r->headings.at;
    bool in_degrees = at[HO_LOG_X] == HO_NO_COLUMN || at[HO_LOG_LAT] != HO_NO_COLUMN;
    struct ho_log_fix fix = { .t_s = ho_to_seconds(t) };

    if (ue->fixes.count && ue->fixes.at[ue->fixes.count - 1].t_s == fix.t_s)
        return;

    double x = fix.at_m.x = in_degrees ? ho_log_degrees(r->table, at[HO_LOG_LON], "EW")
                                       : ho_log_number(r->table, at[HO_LOG_X], -HO_MAX_M, HO_MAX_M);
    double y = fix.at_m.y = in_degrees ? ho_log_degrees(r->table, at[HO_LOG_LAT], "NS")
                                       : ho_log_number(r->table, at[HO_LOG_Y], -HO_MAX_M, HO_MAX_M);

    if (in_degrees && at[HO_LOG_LAT] == HO_NO_COLUMN)
        r->has_position |= ho_log_position(r->table, at[HO_LOG_POSITION], &y, &x);
    if (isnan(x + y) || (in_degrees && x == 0 && y == 0)) /* a receiver without a fix gives 0, 0 */
        return;

    const char *fault = in_degrees ? ho_geo_project(r->sim, y, x, &fix.at_m) : NULL;

    if (fault)
        ho_table_refuse(r->table, "%s", fault);
    fix.at_m.z = ho_log_number(r->table, at[HO_LOG_Z], -1e5, 1e5);
    HO_PUSH(&r->sim->scope, ue->fixes, fix);
}

/* -1 before the first. */
static int serving_cell(const struct ho_log_ue *ue)
{
    return ue->stays.count ? ue->stays.at[ue->stays.count - 1].cell : -1;
}

static void serve(struct ho_log_reader *r, struct ho_log_ue *ue, ho_time t, int cell)
{
    if (!r->sightings.at[cell].first_served)
        r->sightings.at[cell].first_served = r->table->line;
    if (serving_cell(ue) != cell)
        HO_PUSH(&r->sim->scope, ue->stays, (struct ho_stay){ t, cell });
    ho_groups_add_lte(r->groups, (int)(ue - r->log->ues.at), t);
}

/* `sure` if the row shows that it serves beside an LTE cell. */
static void serve_nr(struct ho_log_reader *r, int ue, ho_time t, int cell, bool sure)
{
    if (!r->sightings.at[cell].first_served)
        r->sightings.at[cell].first_served = r->table->line;
    if (sure && !r->groups->seen.pscell_line)
        r->groups->seen.pscell_line = r->table->line;
    r->groups->seen.has_nr = true;
    ho_groups_add_nr(r->groups, ue, (struct ho_stay){ t, cell },
                     r->headings.shape == HO_COLUMN_A_CELL ? 0 : r->log->cells.labels.at[cell].tag);
}

/* A PSCell stays while the column names it, even without a level. */
static void keep_nr(struct ho_log_reader *r, int ue, ho_time t, int column)
{
    int last = ho_groups_last_nr(r->groups, ue);
    struct ho_phrase name;

    if (last >= 0 && ho_log_identity(r->table, column, &name) &&
        !strcmp(strstr(r->log->cells.labels.at[last].name, "NR ") + strlen("NR "), name.text))
        serve_nr(r, ue, t, last, false);
}

static void read_quality(struct ho_log_reader *r, const struct ho_level_columns *columns, int ue,
                         int cell, ho_time t)
{
    for (int q = HO_READING_RSRQ; q <= HO_READING_SINR; q++) {
        bool rsrq = q == HO_READING_RSRQ;
        int column = rsrq ? columns->rsrq : columns->sinr;
        double db = column == HO_NO_COLUMN
                        ? NAN
                        : ho_log_reading(r->table, column, q, false, &r->tallies[column]);

        if (!isnan(db))
            HO_PUSH(&r->sim->scope, r->log->ues.at[ue].qualities,
                    (struct ho_quality_read){ t, cell, (float)(rsrq ? ho_sinr_db_of_rsrq(db) : db),
                                              rsrq });
    }
}

/* A neighbour without a column for its carrier is on that of the serving cell of its RAT. NaN if
 * the row lacks it. */
static double read_carrier(struct ho_log_reader *r, const struct ho_level_columns *columns, bool nr)
{
    int column =
        (columns->carrier == HO_NO_COLUMN ? &r->headings.levels.at[columns->nr] : columns)->carrier;

    if (column == HO_NO_COLUMN)
        return 0;

    const char *key = r->table->headings.at[column].key;
    double carrier = ho_log_carrier(r->table, column);

    if (!nr)
        return carrier;
    if (columns->nr && column == r->headings.at[HO_LOG_NR_CARRIER])
        carrier = r->nr_carrier = isnan(carrier) ? r->nr_carrier : carrier;
    r->groups->seen.has_unsaid |= isnan(carrier);
    r->log->nr_carriers = strstr(key, "mhz")                               ? HO_NR_MHZ
                          : strstr(key, "arfcn") || strstr(key, "channel") ? HO_NR_ARFCN
                                                                           : HO_NR_UNKNOWN;
    return carrier;
}

/* Returns the cell, or -1 if the row has no level there. */
static int read_level(struct ho_log_reader *r, const struct ho_level_columns *columns, int index,
                      bool nr, int ue, ho_time t)
{
    if (ho_log_is_2g_or_3g(r->table, columns->technology)) {
        skip(r, HO_SKIP_OLD_NEIGHBOUR);
        return -1;
    }

    if (columns->doubtful && ho_log_is_words(r->table, columns->dbm)) {
        if (!r->words_line[columns->dbm])
            r->words_line[columns->dbm] = r->table->line;
        return -1;
    }

    struct ho_log_tally *tally = &r->tallies[columns->dbm];
    int cell = index, placeholders = tally->placeholders;
    double dbm = ho_log_reading(r->table, columns->dbm, HO_READING_RSRP,
                                r->headings.shape != HO_SERVING_ROWS, tally);

    if (!columns->name) {
        struct ho_phrase name;
        bool named = ho_log_identity(r->table, columns->cell, &name);

        if (!named || isnan(dbm)) {
            if ((named || !isnan(dbm)) && tally->placeholders == placeholders)
                skip(r, named ? HO_SKIP_NO_LEVEL : HO_SKIP_NO_IDENTITY);
            return -1;
        }

        double carrier = read_carrier(r, columns, nr);

        if (isnan(carrier)) {
            skip(r, HO_SKIP_NO_CARRIER);
            return -1;
        }
        cell = cell_called(r, name.text, carrier, nr);
    }
    if (isnan(dbm))
        return -1;

    struct ho_log_sighting *seen = &r->sightings.at[cell];

    if (seen->last_heard == r->table->line) { /* the serving level counts, or else the strongest */
        if (seen->as_neighbour && dbm > r->log->levels.at[seen->as_neighbour - 1].dbm)
            r->log->levels.at[seen->as_neighbour - 1].dbm = (float)dbm;
        skip(r, HO_SKIP_REPEATED);
        return -1;
    }
    r->clashes |= seen->last_heard && seen->t == t && seen->ue == ue;
    seen->last_heard = r->table->line;
    seen->t = t;
    seen->ue = ue;
    seen->as_neighbour = index > columns->nr ? r->log->levels.count + 1 : 0;
    HO_PUSH(&r->sim->scope, r->log->levels, (struct ho_level_read){ t, ue, cell, (float)dbm });
    read_quality(r, columns, ue, cell, t);
    return cell;
}

static bool is_marked(const struct ho_log_reader *r)
{
    return ho_log_flag(r->table, r->headings.at[HO_LOG_IS_SERVING]) ||
           ho_log_role(r->table, r->headings.at[HO_LOG_ROLE]) == HO_ROLE_SERVING;
}

/* A column that names the serving cell has no carrier, so the row that has its level gives that. */
static void read_serving(struct ho_log_reader *r, struct ho_log_ue *ue, ho_time t, int own)
{
    struct ho_phrase name, bare;

    if (own >= 0 && is_marked(r)) {
        r->marked_rows++;
        serve(r, ue, t, own);
    }
    if (!ho_log_identity(r->table, r->headings.at[HO_LOG_SERVING], &name))
        return;
    if (r->headings.shape == HO_COLUMN_A_CELL) {
        ho_log_bare_name(bare.text, sizeof bare.text, name.text);
        serve(r, ue, t, cell_called(r, bare.text, 0, false));
    } else if (!r->log->has_carriers)
        serve(r, ue, t, cell_called(r, name.text, 0, false));
    else if (own >= 0 && ho_log_identity(r->table, r->headings.levels.at->cell, &bare) &&
             !strcmp(bare.text, name.text)) {
        const struct ho_tagged_name *labels = r->log->cells.labels.at;
        int last = serving_cell(ue);

        if (last >= 0 && last != own && !strcmp(labels[last].name, labels[own].name))
            ho_table_refuse(r->table,
                            "the serving cell %s is on two carriers; mark its rows in a column "
                            "is_serving instead",
                            name.text);
        serve(r, ue, t, own);
    }
}

/* A column such as "type" may hold anything, so only its words show that it marks serving rows. */
static void notice_roles(struct ho_log_reader *r)
{
    if (r->headings.shape != HO_SHAPE_UNSAID ||
        (ho_log_role(r->table, r->headings.at[HO_LOG_ROLE]) == HO_ROLE_UNMARKED &&
         !ho_groups_marks_pscell(r->groups)))
        return;
    r->headings.shape = HO_ROW_A_CELL;
    HO_EACH (ue, r->log->ues)
        ue->stays.count = 0;
    r->groups->seen.ues.count = 0;
}

/* The columns SINR and RSRQ are of the row's own cell. If it has none they are the serving cell's,
 * as in Nemo's logs, where one instant spans several rows. */
static void read_own_quality(struct ho_log_reader *r, int ue, int own, bool nr, ho_time t)
{
    const int *at = r->headings.at;
    struct ho_level_columns columns = { .rsrq = at[HO_LOG_RSRQ], .sinr = at[HO_LOG_SINR] };

    if (r->headings.shape == HO_COLUMN_A_CELL ||
        (!ho_table_text(r->table, at[HO_LOG_CELL]) && !ho_table_text(r->table, at[HO_LOG_RSRP])))
        read_quality(r, &columns, ue, nr ? HO_ITS_PSCELL : HO_ITS_PCELL, t);
    else if (own >= 0)
        read_quality(r, &columns, ue, own, t);
}

/* The cells in a row that may serve, or -1. */
struct row {
    ho_time t;
    int ue;
    int own, nr; /* the row's own cell is in one or the other */
    float own_dbm;
    bool is_nr;     /* the row is of an NR cell */
    bool has_level; /* of a cell that can be the PCell */
};

/* Android's loggers have columns for the figures of NR, but one for the identities of both RATs. */
static struct ho_level_columns columns_of_nr_row(struct ho_log_reader *r)
{
    const struct ho_log_headings *h = &r->headings;
    struct ho_level_columns columns = *h->levels.at;
    struct ho_phrase any;

    if (h->nr_rows_dbm != HO_NO_COLUMN && isnan(ho_log_any_number(r->table, columns.dbm))) {
        columns.dbm = h->nr_rows_dbm;
        columns.sinr = h->nr_rows_sinr;
        r->account.read_nr_rows_dbm = true;
    }
    if (h->nr_rows_carrier != HO_NO_COLUMN && !ho_log_identity(r->table, columns.carrier, &any))
        columns.carrier = h->nr_rows_carrier;
    return columns;
}

static bool same_text(const struct ho_log_reader *r, int one, int other)
{
    const char *a = ho_table_text(r->table, one), *b = ho_table_text(r->table, other);

    return a && b && !strcmp(a, b);
}

/* In standalone, some loggers fill the usual columns and those of NR alike. */
static bool repeats_own(const struct ho_log_reader *r, const struct ho_level_columns *columns)
{
    return columns->nr && same_text(r, columns->cell, r->headings.levels.at->cell) &&
           same_text(r, columns->dbm, r->headings.levels.at->dbm);
}

static void read_levels(struct ho_log_reader *r, struct row *row)
{
    HO_EACH (level, r->headings.levels) {
        int index = (int)(level - r->headings.levels.at);
        bool nr = ho_groups_is_nr(r->groups, level, row->is_nr), apart = nr && r->groups->apart;
        struct ho_level_columns columns = nr && !index ? columns_of_nr_row(r) : *level;
        int cell = repeats_own(r, level) ? -1 : read_level(r, &columns, index, nr, row->ue, row->t);

        row->is_nr |= nr && !index;
        if (cell < 0)
            continue;
        row->has_level |= !apart;
        r->groups->seen.has_nr |= nr;
        r->account.nr_levels += apart;
        if (index > level->nr && !(level->second_cell && row->is_nr && !nr))
            continue;
        if (apart)
            row->nr = cell;
        else if (row->own < 0) {
            row->own = cell;
            row->own_dbm = r->log->levels.at[r->log->levels.count - 1].dbm;
        }
    }
}

static void read_pscell(struct ho_log_reader *r, const struct row *row)
{
    const struct ho_log_headings *h = &r->headings;
    bool marked = row->is_nr && ho_groups_marks_pscell(r->groups);
    int pcell = serving_cell(&r->log->ues.at[row->ue]);
    struct ho_phrase name, bare;

    if (h->shape == HO_COLUMN_A_CELL) {
        if (!ho_log_identity(r->table, h->at[HO_LOG_NR_CELL], &name))
            return;
        ho_log_bare_name(bare.text, sizeof bare.text, name.text);
        serve_nr(r, row->ue, row->t, cell_called(r, bare.text, 0, false), true);
    } else if (row->is_nr && h->shape == HO_ROW_A_CELL && !marked && !is_marked(r))
        return;
    else if (row->nr >= 0)
        serve_nr(r, row->ue, row->t, row->nr, marked || row->own >= 0);
    else
        keep_nr(r, row->ue, row->t, row->is_nr ? h->levels.at->cell : h->at[HO_LOG_NR_CELL]);
    if (row->is_nr && row->nr >= 0 && pcell >= 0 &&
        !ho_log_is_physical(&r->table->headings.at[h->levels.at->cell]))
        r->groups->seen.names_anchor |= ho_log_identity(r->table, h->levels.at->cell, &name) &&
                                        !strcmp(name.text, r->log->cells.labels.at[pcell].name);
    if (h->at[HO_LOG_NR_RSRP] != HO_NO_COLUMN && !ho_table_text(r->table, h->at[HO_LOG_NR_RSRP]))
        read_quality(r, &h->levels.at[1], row->ue, HO_ITS_PSCELL, row->t);
}

void ho_log_read_row(struct ho_log_reader *r)
{
    ho_time t = ho_log_time(&r->clock);

    r->account.rows++;
    if (t == HO_NEVER) {
        skip(r, HO_SKIP_NO_TIME);
        return;
    }
    if (ho_log_is_2g_or_3g(r->table, r->headings.at[HO_LOG_TECHNOLOGY])) {
        skip(r, HO_SKIP_OLD_ROW);
        return;
    }
    notice_roles(r);
    ho_log_check_unit(r->table, r->headings.at[HO_LOG_UNIT]);
    r->clashes = false;

    struct row row = { t, read_ue(r, t), .own = -1, .nr = -1 };
    struct ho_log_ue *ue = &r->log->ues.at[row.ue];
    bool new_instant = !ue->instants.count || ue->instants.at[ue->instants.count - 1] != t;

    read_levels(r, &row);
    read_own_quality(r, row.ue, row.is_nr ? row.nr : row.own, row.is_nr, t);
    read_position(r, ue, t);
    if (new_instant && row.has_level)
        HO_PUSH(&r->sim->scope, ue->instants, t);
    r->clashes |= r->headings.shape == HO_SERVING_ROWS && !new_instant && row.own >= 0 &&
                  row.own != serving_cell(ue);
    if (row.has_level)
        ho_phones_add_row(&r->phones, new_instant, r->clashes);
    if (r->groups->apart)
        read_pscell(r, &row);
    if (r->headings.shape == HO_ROW_A_CELL || r->headings.shape == HO_COLUMN_A_CELL)
        read_serving(r, ue, t, row.own);
    else if (row.own >= 0) {
        r->shared_instants += !new_instant && ue->stays.count && serving_cell(ue) != row.own;
        r->account.own_rows++;
        r->account.own_dbm_sum += row.own_dbm;
        serve(r, ue, t, row.own);
    }
}

void ho_log_enrol_columns(struct ho_log_reader *r)
{
    const struct ho_log_headings *headings = &r->headings;

    /* A heading may be there twice, and prove to be no cell's. */
    for (int i = 0; headings->levels.at->name && i < headings->levels.count; i++)
        if (cell_called(r, headings->levels.at[i].name, 0, false) != i)
            cell_called(r, headings->levels.at[i].name, i, false);
}
