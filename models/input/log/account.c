#include "models/input/log/account.h"

static const char *serving_summary(struct ho_scope *scope, const struct ho_log *log,
                                   const struct ho_log_account *account)
{
    bool *served = ho_alloc(scope, (size_t)log->cells.labels.count);
    int cells = 0, changes = 0;

    HO_EACH (ue, log->ues)
        HO_EACH (stay, ue->stays) {
            cells += !served[stay->cell];
            changes += stay > ue->stays.at;
            served[stay->cell] = true;
        }
    if (!cells)
        return "it names no serving cell";

    const char *counts = ho_format(scope, "%d serving cell%s and %d change%s", cells,
                                   cells == 1 ? "" : "s", changes, changes == 1 ? "" : "s");

    if (log->shape != HO_SERVING_ROWS)
        return counts;
    return ho_format(scope, "%s in %d rows, at a mean of %.2f dBm", counts, account->own_rows,
                     account->own_dbm_sum / account->own_rows);
}

static const char *pscell_summary(struct ho_scope *scope, const struct ho_log *log,
                                  const struct ho_log_headings *headings)
{
    const struct ho_heading *names = headings->table->headings.at;
    const int *at = headings->at;
    int added = 0, changed = 0, released = 0;

    HO_EACH (ue, log->ues)
        HO_EACH (stay, ue->pscells) {
            if (stay->cell < 0)
                released++;
            else if (stay > ue->pscells.at && stay[-1].cell >= 0)
                changed++;
            else
                added += !ue->instants.count || stay->from > ue->instants.at[0];
        }
    return ho_format(scope,
                     "it is non-standalone, so its NR cells%s are PSCells: %d added, %d changed "
                     "and %d released",
                     at[HO_LOG_NR_RSRP] == HO_NO_COLUMN
                         ? ""
                         : ho_format(scope, " (%s, %s)", names[at[HO_LOG_NR_CELL]].text,
                                     names[at[HO_LOG_NR_RSRP]].text),
                     added, changed, released);
}

static const char *shape_summary(struct ho_scope *scope, const struct ho_log *log,
                                 const struct ho_log_headings *headings)
{
    const struct ho_level_columns *own = headings->levels.at;
    const struct ho_heading *names = headings->table->headings.at;

    if (log->shape == HO_COLUMN_A_CELL)
        return "a column for each cell";
    return ho_format(scope, "%s (%s, %s%s%s) and %d neighbour columns",
                     log->shape == HO_ROW_A_CELL ? "a row for each cell" : "the serving cell",
                     names[own->cell].text, names[own->dbm].text, log->has_carriers ? ", " : "",
                     log->has_carriers ? names[own->carrier].text : "",
                     headings->levels.count - 1 - (headings->at[HO_LOG_NR_RSRP] != HO_NO_COLUMN));
}

static double span_s(const struct ho_log *log)
{
    ho_time first = HO_NEVER, last = 0;

    HO_EACH (level, log->levels) {
        first = ho_earlier(first, level->t);
        last = ho_later(last, level->t);
    }
    return ho_to_seconds(last - first);
}

static void note(const struct ho_table *table, const char *text)
{
    ho_note(table->sim, ho_format(&table->sim->scope, "%s: %s", table->path, text));
}

void ho_log_tell(const struct ho_log *log, const struct ho_log_headings *headings,
                 const struct ho_log_account *account)
{
    static const char *const reasons[] = { "rows without a time",
                                           "levels without an identity",
                                           "levels without a carrier",
                                           "cells without a level",
                                           "levels that no UE can report, as marks for none",
                                           "levels of a cell that its row already has",
                                           "rows of 2G or 3G, whose levels are no RSRP",
                                           "neighbours of 2G or 3G, whose levels are no RSRP" };
    const struct ho_table *table = headings->table;
    struct ho_scope *scope = &table->sim->scope;
    bool unread = headings->nr_rows_dbm != HO_NO_COLUMN && !account->read_nr_rows_dbm &&
                  log->shape != HO_COLUMN_A_CELL;
    int ues = 0;

    HO_EACH (ue, log->ues)
        ues += ue->instants.count > 0;
    for (int i = 0; i < headings->levels.count; i++)
        unread &= headings->levels.at[i].dbm != headings->nr_rows_dbm;
    if (unread)
        note(table,
             ho_format(scope, "skipped the column %.60s, since none says which cell it is of",
                       table->headings.at[headings->nr_rows_dbm].text));
    note(table, ho_format(scope, "read %d rows as %s", account->rows,
                          shape_summary(scope, log, headings)));
    if (!headings->for_places)
        note(table, ho_format(scope, "%d levels of %d cells over %.0f s, for %d UE%s; %s",
                              log->levels.count, log->cells.labels.count, span_s(log), ues,
                              ues == 1 ? "" : "s", serving_summary(scope, log, account)));
    if (log->non_standalone)
        note(table, pscell_summary(scope, log, headings));
    if (account->lone_pscell_line)
        note(table, ho_format(scope,
                              "line %d has a PSCell, but no LTE cell serves beside it, so all "
                              "its cells are one group",
                              account->lone_pscell_line));
    for (int why = 0; why < HO_SKIPS; why++)
        if (account->skipped[why].count)
            note(table,
                 ho_format(scope, "skipped %d %s, the first on line %d",
                           account->skipped[why].count, reasons[why], account->skipped[why].line));
    if (account->skipped[HO_SKIP_REPEATED].count && !log->has_carriers)
        note(table, "a cell listed twice may be on two carriers, but no column gives them");
    if (log->serving_only && !headings->for_places)
        note(table,
             ho_format(scope,
                       "no %sneighbour has a level, so only the logged handovers can be replayed",
                       log->non_standalone ? "LTE " : ""));
}
