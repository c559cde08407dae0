#include "models/geometry/geo.h"
#include "models/input/log/account.h"
#include "models/input/log/clock.h"
#include "models/input/log/fields.h"
#include "models/input/log/phones.h"
#include "models/input/log/readings.h"

#include <stdio.h>
#include <string.h>

struct sighting {
    int first_served, last_heard; /* lines of the file, or 0 */
    int as_neighbour;             /* that last level's number, from 1, if it was a neighbour's */
    int ue;                       /* that had it, */
    ho_time t;                    /* and when */
};

struct reader {
    struct ho_sim *sim;
    struct ho_table *table;
    struct ho_log_headings headings;
    struct ho_log *log;

    struct ho_log_clock clock;
    HO_LIST(struct sighting) sightings; /* by cell */
    HO_LIST(ho_time) latest;            /* by UE */
    struct ho_log_tally *tallies;       /* by column */
    int *words_line;                    /* by column: the first with words in a doubtful one */
    struct ho_phones phones;
    bool clashes; /* this row with another of its time */
    bool has_position;
    int marked_rows, shared_instants;
    struct ho_log_account account;
};

static const char *heading(const struct reader *r, int column)
{
    return r->table->headings.at[column].text;
}

static void skip(struct reader *r, enum ho_skip why)
{
    if (!r->account.skipped[why].count++)
        r->account.skipped[why].line = r->table->line;
}

static int cell_called(struct reader *r, const char *name, double carrier)
{
    char qualified[2 * sizeof(struct ho_phrase)];

    if (r->phones.network &&
        r->headings.shape != HO_COLUMN_A_CELL) { /* operators reuse identities */
        snprintf(qualified, sizeof qualified, "%s/%s",
                 r->phones.networks.at[r->phones.network].name, name);
        name = qualified;
    }

    int cell = ho_name_table_enrol(&r->sim->scope, &r->log->cells,
                                   (struct ho_tagged_name){ name, carrier });

    if (cell == HO_MAX_CELLS)
        ho_table_refuse(r->table, "more than the limit of %d cells", HO_MAX_CELLS);
    if (cell == r->sightings.count)
        HO_PUSH(&r->sim->scope, r->sightings, (struct sighting){ 0 });
    return cell;
}

static int read_ue(struct reader *r, ho_time t)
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

static void read_position(struct reader *r, struct ho_log_ue *ue, ho_time t)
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

static void serve(struct reader *r, struct ho_log_ue *ue, ho_time t, int cell)
{
    if (!r->sightings.at[cell].first_served)
        r->sightings.at[cell].first_served = r->table->line;
    if (serving_cell(ue) != cell)
        HO_PUSH(&r->sim->scope, ue->stays, (struct ho_stay){ t, cell });
}

/* `cell` is -1 for the serving one. */
static void read_quality(struct reader *r, const struct ho_level_columns *columns, int ue, int cell,
                         ho_time t)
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

/* An SINR of 0 in every row is a phone's mark for none. */
static void drop_blank_sinr(struct ho_log_ue *ue)
{
    int kept = 0;

    HO_EACH (quality, ue->qualities)
        if (!quality->from_rsrq && quality->sinr_db != 0)
            return;
    HO_EACH (quality, ue->qualities)
        if (quality->from_rsrq)
            ue->qualities.at[kept++] = *quality;
    ue->qualities.count = kept;
}

/* Returns the cell, or -1 if the row has no level there. */
static int read_level(struct reader *r, int index, int ue, ho_time t)
{
    const struct ho_level_columns *columns = &r->headings.levels.at[index];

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

        int column = (columns->carrier == HO_NO_COLUMN ? r->headings.levels.at : columns)->carrier;
        double carrier = column == HO_NO_COLUMN ? 0 : ho_log_carrier(r->table, column);

        if (isnan(carrier)) {
            skip(r, HO_SKIP_NO_CARRIER);
            return -1;
        }
        cell = cell_called(r, name.text, carrier);
    }
    if (isnan(dbm))
        return -1;

    struct sighting *seen = &r->sightings.at[cell];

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
    seen->as_neighbour = index ? r->log->levels.count + 1 : 0;
    HO_PUSH(&r->sim->scope, r->log->levels, (struct ho_level_read){ t, ue, cell, (float)dbm });
    read_quality(r, columns, ue, cell, t);
    return cell;
}

/* A column that names the serving cell has no carrier, so the row that has its level gives that. */
static void read_serving(struct reader *r, struct ho_log_ue *ue, ho_time t, int own)
{
    struct ho_phrase name, bare;

    if (own >= 0 && (ho_log_flag(r->table, r->headings.at[HO_LOG_IS_SERVING]) ||
                     ho_log_role(r->table, r->headings.at[HO_LOG_ROLE]) == HO_ROLE_SERVING)) {
        r->marked_rows++;
        serve(r, ue, t, own);
    }
    if (!ho_log_identity(r->table, r->headings.at[HO_LOG_SERVING], &name))
        return;
    if (r->headings.shape == HO_COLUMN_A_CELL) {
        ho_log_bare_name(bare.text, sizeof bare.text, name.text);
        serve(r, ue, t, cell_called(r, bare.text, 0));
    } else if (!r->log->has_carriers)
        serve(r, ue, t, cell_called(r, name.text, 0));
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
static void notice_roles(struct reader *r)
{
    if (r->headings.shape != HO_SHAPE_UNSAID ||
        ho_log_role(r->table, r->headings.at[HO_LOG_ROLE]) == HO_ROLE_UNMARKED)
        return;
    r->headings.shape = HO_ROW_A_CELL;
    HO_EACH (ue, r->log->ues)
        ue->stays.count = 0;
}

/* The columns SINR and RSRQ are of the row's own cell. If it has none they are the serving cell's,
 * as in Nemo's logs, where one instant spans several rows. */
static void read_own_quality(struct reader *r, int ue, int own, ho_time t)
{
    const int *at = r->headings.at;
    struct ho_level_columns columns = { .rsrq = at[HO_LOG_RSRQ], .sinr = at[HO_LOG_SINR] };

    if (r->headings.shape == HO_COLUMN_A_CELL ||
        (!ho_table_text(r->table, at[HO_LOG_CELL]) && !ho_table_text(r->table, at[HO_LOG_RSRP])))
        read_quality(r, &columns, ue, -1, t);
    else if (own >= 0)
        read_quality(r, &columns, ue, own, t);
}

static void read_row(struct reader *r)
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

    int index = read_ue(r, t), before = r->log->levels.count, own = read_level(r, 0, index, t);
    struct ho_log_ue *ue = &r->log->ues.at[index];
    bool new_instant = !ue->instants.count || ue->instants.at[ue->instants.count - 1] != t;

    for (int i = 1; i < r->headings.levels.count; i++)
        read_level(r, i, index, t);
    read_own_quality(r, index, own, t);
    read_position(r, ue, t);
    if (new_instant && r->log->levels.count > before)
        HO_PUSH(&r->sim->scope, ue->instants, t);
    r->clashes |=
        r->headings.shape == HO_SERVING_ROWS && !new_instant && own >= 0 && own != serving_cell(ue);
    if (r->log->levels.count > before)
        ho_phones_add_row(&r->phones, new_instant, r->clashes);
    if (r->headings.shape == HO_ROW_A_CELL || r->headings.shape == HO_COLUMN_A_CELL)
        read_serving(r, ue, t, own);
    else if (own >= 0) {
        r->shared_instants +=
            !new_instant && ue->stays.count && ue->stays.at[ue->stays.count - 1].cell != own;
        r->account.own_rows++;
        r->account.own_dbm_sum += r->log->levels.at[before].dbm;
        serve(r, ue, t, own);
    }
}

static void check_column(const struct reader *r, int column, enum ho_log_quantity reading)
{
    if (column != HO_NO_COLUMN)
        ho_tally_check(r->table, column, reading, &r->tallies[column]);
}

static bool is_no_cell(const struct reader *r, const struct ho_level_columns *level)
{
    return level->doubtful && !ho_tally_has_levels(&r->tallies[level->dbm]);
}

static void check_columns(struct reader *r)
{
    HO_EACH (level, r->headings.levels) {
        const struct ho_log_tally *tally = &r->tallies[level->dbm];

        if (is_no_cell(r, level))
            continue;
        if (r->words_line[level->dbm])
            ho_raise(&r->sim->scope, HO_BAD_INPUT,
                     "%s:%d: %.60s must be a number, as in other rows", r->table->path,
                     r->words_line[level->dbm], heading(r, level->dbm));
        check_column(r, level->dbm, HO_READING_RSRP);
        check_column(r, level->rsrq, HO_READING_RSRQ);
        check_column(r, level->sinr, HO_READING_SINR);
        if (!r->account.skipped[HO_SKIP_PLACEHOLDER].count ||
            (tally->placeholders &&
             tally->first_line < r->account.skipped[HO_SKIP_PLACEHOLDER].line))
            r->account.skipped[HO_SKIP_PLACEHOLDER].line = tally->first_line;
        r->account.skipped[HO_SKIP_PLACEHOLDER].count += tally->placeholders;
    }
    check_column(r, r->headings.at[HO_LOG_RSRQ], HO_READING_RSRQ);
    check_column(r, r->headings.at[HO_LOG_SINR], HO_READING_SINR);
}

/* Only now is it known which columns held remarks or other figures, and are no cells. */
static void drop_other_columns(struct reader *r)
{
    struct ho_scope *scope = &r->sim->scope;
    struct ho_log *log = r->log;
    struct ho_name_table cells = { 0 };
    int *numbers = ho_alloc(scope, log->cells.labels.count * sizeof *numbers), kept = 0;

    for (int c = 0; c < log->cells.labels.count; c++) {
        bool other = c < r->headings.levels.count && is_no_cell(r, &r->headings.levels.at[c]) &&
                     r->sightings.at && !r->sightings.at[c].first_served;
        struct ho_tagged_name label = { log->cells.labels.at[c].name, 0 };
        int next = cells.labels.count;

        numbers[c] = other ? -1 : ho_name_table_enrol(scope, &cells, label);
        if (!other && numbers[c] != next)
            ho_raise(scope, HO_BAD_INPUT, "%s: two columns are for the cell \"%s\"", r->table->path,
                     label.name);
        if (other)
            ho_log_skip_column(r->table, r->headings.levels.at[c].dbm);
    }
    log->cells = cells;
    HO_EACH (level, log->levels)
        if ((level->cell = numbers[level->cell]) >= 0)
            log->levels.at[kept++] = *level;
    log->levels.count = kept;
    HO_EACH (ue, log->ues) {
        HO_EACH (stay, ue->stays)
            stay->cell = numbers[stay->cell];
        HO_EACH (quality, ue->qualities)
            quality->cell = quality->cell < 0 ? -1 : numbers[quality->cell];
    }
}

/* A log of the serving cell alone seldom has two cells at one time, or a new one in each row. */
static void settle_shape(struct reader *r)
{
    int changes = 0;

    r->log->shape = r->headings.shape;
    if (r->log->shape != HO_SHAPE_UNSAID)
        return;
    HO_EACH (ue, r->log->ues)
        changes += ue->stays.count - (ue->stays.count > 0);
    r->log->shape =
        r->shared_instants > r->account.own_rows / 20 || changes > r->account.own_rows / 2
            ? HO_ROW_A_CELL
            : HO_SERVING_ROWS;
    HO_EACH (ue, r->log->ues)
        ue->stays.count *= r->log->shape == HO_SERVING_ROWS;
}

struct ho_log *ho_log_read(struct ho_sim *sim, const char *path, const struct ho_map *columns,
                           enum ho_log_shape shape)
{
    struct ho_log *log = ho_alloc(&sim->scope, sizeof *log);
    struct reader r = { .sim = sim,
                        .headings = ho_log_open(sim, path, columns, shape),
                        .log = log };
    const int *at = r.headings.at;

    r.table = r.headings.table;
    r.tallies = ho_alloc(&sim->scope, r.table->headings.count * sizeof *r.tallies);
    r.words_line = ho_alloc(&sim->scope, r.table->headings.count * sizeof *r.words_line);
    log->has_carriers = r.headings.levels.at->carrier != HO_NO_COLUMN;
    log->carriers_in_mhz = log->has_carriers && r.headings.levels.at->carrier == at[HO_LOG_FREQ];
    log->co_channel = log->has_carriers && r.headings.levels.at->carrier != at[HO_LOG_BAND];
    HO_EACH (level, r.headings.levels)
        log->co_channel &= level->carrier != HO_NO_COLUMN;
    /* A heading may be there twice, and prove to be no cell's. */
    for (int i = 0; r.headings.levels.at->name && i < r.headings.levels.count; i++)
        if (cell_called(&r, r.headings.levels.at[i].name, 0) != i)
            cell_called(&r, r.headings.levels.at[i].name, i);
    r.clock.headings = &r.headings;
    r.phones = ho_phones_open(&r.headings);
    while (ho_table_next(r.table))
        read_row(&r);
    check_columns(&r);
    HO_EACH (ue, log->ues)
        drop_blank_sinr(ue);
    HO_EACH (seen, r.sightings)
        if (seen->first_served && !seen->last_heard)
            ho_raise(&sim->scope, HO_BAD_INPUT,
                     "%s:%d: the serving cell \"%s\" has no level anywhere; if that column marks "
                     "rows, name it with columns = { is_serving = \"HEADING\" }",
                     path, seen->first_served, log->cells.labels.at[seen - r.sightings.at].name);
    if (r.headings.shape == HO_COLUMN_A_CELL)
        drop_other_columns(&r);
    if (!log->levels.count)
        ho_raise(&sim->scope, HO_BAD_INPUT, "%s: no row has a time, a cell and a level%s", path,
                 r.account.skipped[HO_SKIP_OLD_ROW].count
                     ? ", but for those of 2G or 3G, which have no RSRP"
                     : " in dBm, from -156 to -30");
    if (r.has_position || at[HO_LOG_LAT] != HO_NO_COLUMN || at[HO_LOG_X] != HO_NO_COLUMN)
        ho_geo_declare(sim, path, r.has_position || at[HO_LOG_LAT] != HO_NO_COLUMN);
    settle_shape(&r);

    int serving_rows = log->shape == HO_SERVING_ROWS ? r.account.own_rows : r.marked_rows;

    if (shape == HO_SHAPE_UNSAID)
        ho_phones_check(&r.phones, log, serving_rows);
    ho_phones_name(&r.phones, &log->names);
    log->serving_only = log->levels.count == serving_rows;
    ho_log_tell(log, &r.headings, &r.account);
    return log;
}
