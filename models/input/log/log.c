#include "models/geometry/geo.h"
#include "models/input/log/rows.h"

static const char *heading(const struct ho_log_reader *r, int column)
{
    return r->table->headings.at[column].text;
}

static bool is_sinr_of(const struct ho_log *log, const struct ho_quality_read *quality, bool nr)
{
    return !quality->from_rsrq && nr == (quality->cell < 0 ? quality->cell == HO_ITS_PSCELL
                                                           : log->is_nr.at[quality->cell]);
}

/* An SINR of 0 in every row of a RAT is a phone's mark for none. */
static void drop_blank_sinr(const struct ho_log *log, struct ho_log_ue *ue, bool nr)
{
    int kept = 0;

    HO_EACH (quality, ue->qualities)
        if (is_sinr_of(log, quality, nr) && quality->sinr_db != 0)
            return;
    HO_EACH (quality, ue->qualities)
        if (!is_sinr_of(log, quality, nr))
            ue->qualities.at[kept++] = *quality;
    ue->qualities.count = kept;
}

static void check_column(const struct ho_log_reader *r, int column, enum ho_log_quantity reading)
{
    if (column != HO_NO_COLUMN)
        ho_tally_check(r->table, column, reading, &r->tallies[column]);
}

static bool is_no_cell(const struct ho_log_reader *r, const struct ho_level_columns *level)
{
    return level->doubtful && !ho_tally_has_levels(&r->tallies[level->dbm]);
}

static void check_columns(struct ho_log_reader *r)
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
static void drop_other_columns(struct ho_log_reader *r)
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
        else
            log->is_nr.at[next] = log->is_nr.at[c];
    }
    log->cells = cells;
    log->is_nr.count = cells.labels.count;
    HO_EACH (level, log->levels)
        if ((level->cell = numbers[level->cell]) >= 0)
            log->levels.at[kept++] = *level;
    log->levels.count = kept;
    HO_EACH (ue, log->ues) {
        HO_EACH (stay, ue->stays)
            stay->cell = numbers[stay->cell];
        HO_EACH (stay, ue->pscells)
            stay->cell = stay->cell < 0 ? -1 : numbers[stay->cell];
        HO_EACH (quality, ue->qualities)
            quality->cell = quality->cell < 0 ? quality->cell : numbers[quality->cell];
    }
}

/* A log of the serving cell alone seldom has two cells at one time, or a new one in each row. */
static void settle_shape(struct ho_log_reader *r)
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
    r->groups->seen.ues.count *= r->log->shape == HO_SERVING_ROWS;
}

static void read_rows(struct ho_log_reader *r, const struct ho_log_headings *headings,
                      struct ho_groups *groups)
{
    struct ho_sim *sim = headings->table->sim;
    struct ho_log *log = ho_alloc(&sim->scope, sizeof *log);
    const int *at = headings->at;

    if (r->log)
        ho_free(&sim->scope, r->log->levels.at);
    *r = (struct ho_log_reader){ sim, headings->table,  *headings,
                                 log, .groups = groups, .nr_carrier = NAN };
    if (groups->pscell_carriers.count)
        r->nr_carrier = groups->pscell_carriers.at[0];
    groups->headings = r->clock.headings = &r->headings;
    groups->seen = (struct ho_groups_tally){ 0 };
    r->tallies = ho_alloc(&sim->scope, r->table->headings.count * sizeof *r->tallies);
    r->words_line = ho_alloc(&sim->scope, r->table->headings.count * sizeof *r->words_line);
    log->has_carriers = headings->levels.at->carrier != HO_NO_COLUMN;
    log->carriers_in_mhz = log->has_carriers && headings->levels.at->carrier == at[HO_LOG_FREQ];
    log->co_channel = log->has_carriers && headings->levels.at->carrier != at[HO_LOG_BAND];
    HO_EACH (level, headings->levels)
        log->co_channel &= level->carrier != HO_NO_COLUMN;
    ho_log_enrol_columns(r);
    r->phones = ho_phones_open(&r->headings);
    ho_table_rewind(r->table);
    while (ho_table_next(r->table))
        ho_log_read_row(r);
    settle_shape(r);
}

/* Only all the rows show whether NR serves beside LTE, or in its place. They are read as two groups
 * if they may be, and again if they prove to be one. */
static void read_groups(struct ho_log_reader *r, const struct ho_log_headings *h,
                        struct ho_groups *groups)
{
    groups->apart =
        !h->one_group &&
        (h->at[HO_LOG_NR_CELL] != HO_NO_COLUMN || h->at[HO_LOG_TECHNOLOGY] != HO_NO_COLUMN ||
         h->at[HO_LOG_ROLE] != HO_NO_COLUMN || h->at[HO_LOG_IS_SERVING] != HO_NO_COLUMN);
    h->table->keeps_text = true;
    read_rows(r, h, groups);
    if (groups->seen.learnt_late)
        read_rows(r, h, groups);
    if (ho_groups_are_two(groups))
        ho_groups_finish(groups, r->log);
    else if (groups->apart && groups->seen.has_nr) {
        int line = groups->seen.pscell_line;

        groups->apart = false;
        read_rows(r, h, groups);
        r->account.lone_pscell_line = line;
    }
    h->table->keeps_text = false;
    ho_table_next(h->table);
}

static struct ho_log *read_log(struct ho_sim *sim, const char *path, const struct ho_map *columns,
                               enum ho_log_shape shape, bool for_places)
{
    struct ho_log_headings headings = ho_log_open(sim, path, columns, shape, for_places);
    struct ho_groups groups = { 0 };
    struct ho_log_reader r = { 0 };
    const int *at = headings.at;

    read_groups(&r, &headings, &groups);

    struct ho_log *log = r.log;

    check_columns(&r);
    HO_EACH (ue, log->ues)
        for (int nr = 0; nr < 2; nr++)
            drop_blank_sinr(log, ue, nr);
    HO_EACH (seen, r.sightings)
        if (seen->first_served && !seen->last_heard)
            ho_raise(&sim->scope, HO_BAD_INPUT,
                     "%s:%d: the serving cell \"%s\" has no level anywhere; if that column marks "
                     "rows, name it with columns = { is_serving = \"HEADING\" }",
                     path, seen->first_served, log->cells.labels.at[seen - r.sightings.at].name);
    if (r.headings.shape == HO_COLUMN_A_CELL)
        drop_other_columns(&r);
    if (!log->levels.count)
        ho_raise(&sim->scope, HO_BAD_INPUT, "%s: no row has %sa cell and a level%s", path,
                 headings.untimed ? "" : "a time, ",
                 r.account.skipped[HO_SKIP_OLD_ROW].count
                     ? ", but for those of 2G or 3G, which have no RSRP"
                     : " in dBm, from -156 to -30");
    if (r.has_position || at[HO_LOG_LAT] != HO_NO_COLUMN || at[HO_LOG_X] != HO_NO_COLUMN)
        ho_geo_declare(sim, path, r.has_position || at[HO_LOG_LAT] != HO_NO_COLUMN);

    int serving_rows = log->shape == HO_SERVING_ROWS ? r.account.own_rows : r.marked_rows;

    if (shape == HO_SHAPE_UNSAID && !for_places)
        ho_phones_check(&r.phones, log, serving_rows);
    ho_phones_name(&r.phones, &log->names);
    log->serving_only = log->levels.count - r.account.nr_levels == serving_rows;
    log->untimed = headings.untimed;
    ho_log_tell(log, &r.headings, &r.account);
    return log;
}

struct ho_log *ho_log_read(struct ho_sim *sim, const char *path, const struct ho_map *columns,
                           enum ho_log_shape shape)
{
    return read_log(sim, path, columns, shape, false);
}

struct ho_log *ho_log_read_places(struct ho_sim *sim, const char *path,
                                  const struct ho_map *columns)
{
    return read_log(sim, path, columns, HO_SHAPE_UNSAID, true);
}
