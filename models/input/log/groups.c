#include "models/input/log/groups.h"

#include "models/input/log/fields.h"
#include "models/input/log/nr_headings.h"
#include "models/input/log/readings.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_NR_ARFCN 90000 /* band n31's; the EARFCNs of TS 36.101, 5.7.3 end below it */

enum { MISSED_STEPS = 3 };

bool ho_groups_marks_pscell(const struct ho_groups *groups)
{
    const struct ho_log_headings *h = groups->headings;
    struct ho_phrase named, own;

    if (!groups->apart)
        return false;

    enum ho_log_rat rat = ho_log_rat(h->table, h->at[HO_LOG_TECHNOLOGY]);

    if (h->shape == HO_ROW_A_CELL && h->at[HO_LOG_NR_RSRP] == HO_NO_COLUMN &&
        ho_log_identity(h->table, h->at[HO_LOG_NR_CELL], &named))
        return rat != HO_LOG_LTE && ho_log_identity(h->table, h->levels.at->cell, &own) &&
               !strcmp(named.text, own.text);
    return ho_log_is_pscell(h->table, h->at[HO_LOG_ROLE], rat == HO_LOG_NR) ||
           ho_log_is_pscell(h->table, h->at[HO_LOG_IS_SERVING], rat == HO_LOG_NR);
}

/* What the row says of its own cell. Beside a role, "5G NSA" is the phone's mode and no RAT. */
static enum ho_log_rat rat_of_row(const struct ho_groups *groups)
{
    const struct ho_log_headings *h = groups->headings;
    enum ho_log_rat rat = ho_log_rat(h->table, h->at[HO_LOG_TECHNOLOGY]);

    if (ho_groups_marks_pscell(groups) || (rat == HO_LOG_NSA && h->at[HO_LOG_ROLE] == HO_NO_COLUMN))
        return HO_LOG_NR;
    if (rat == HO_LOG_LTE || rat == HO_LOG_NR)
        return rat;

    enum ho_log_rat by_role = ho_log_rat(h->table, h->at[HO_LOG_ROLE]);

    if (by_role == HO_LOG_NO_RAT && ho_log_role(h->table, h->at[HO_LOG_ROLE]) == HO_ROLE_SERVING)
        return HO_LOG_LTE;
    return by_role;
}

static bool has_pscell_on(const struct ho_groups *groups, double carrier)
{
    HO_EACH (known, groups->pscell_carriers)
        if (*known == carrier)
            return true;
    return false;
}

/* The other fields of a level that will be skipped may hold anything. */
static bool has_cell(struct ho_table *table, const struct ho_level_columns *level)
{
    struct ho_phrase name;

    return ho_log_identity(table, level->cell, &name) &&
           !isnan(ho_log_reading(table, level->dbm, HO_READING_RSRP, true,
                                 &(struct ho_log_tally){ 0 }));
}

bool ho_groups_is_nr(struct ho_groups *groups, const struct ho_level_columns *level, bool own_is_nr)
{
    const struct ho_log_headings *h = groups->headings;
    bool own = level == h->levels.at, side_by_side = h->at[HO_LOG_NR_RSRP] != HO_NO_COLUMN;

    if (level->nr || !groups->apart || level->name || (own && side_by_side))
        return level->nr;

    enum ho_log_rat rat = own ? rat_of_row(groups) : ho_log_rat(h->table, level->technology);

    if (rat == HO_LOG_LTE || rat == HO_LOG_NR)
        return rat == HO_LOG_NR;
    if (ho_log_is_2g_or_3g(h->table, level->technology) || !has_cell(h->table, level))
        return false;

    double carrier = ho_log_carrier(h->table, level->carrier);

    if (level->second_cell && own_is_nr)
        return carrier >= LEAST_NR_ARFCN;
    if (!isnan(carrier)) {
        groups->seen.has_unsaid = true;
        return has_pscell_on(groups, carrier) ||
               (carrier >= LEAST_NR_ARFCN &&
                strstr(h->table->headings.at[level->carrier].key, "arfcn"));
    }
    if (own && !groups->seen.unsaid_line && h->shape == HO_ROW_A_CELL &&
        !ho_log_flag(h->table, h->at[HO_LOG_IS_SERVING]))
        groups->seen.unsaid_line = h->table->line;
    return !own && own_is_nr;
}

static struct ho_servings *servings_of(struct ho_groups *groups, int ue)
{
    while (groups->seen.ues.count <= ue)
        HO_PUSH(&groups->headings->table->sim->scope, groups->seen.ues, (struct ho_servings){ 0 });
    return &groups->seen.ues.at[ue];
}

void ho_groups_add_lte(struct ho_groups *groups, int ue, ho_time t)
{
    if (!groups->apart)
        return;

    struct ho_servings *s = servings_of(groups, ue);

    if (!s->lte.count || s->lte.at[s->lte.count - 1] != t)
        HO_PUSH(&groups->headings->table->sim->scope, s->lte, t);
}

/* Of several NR serving cells at one time all but one are SCells. The PSCell is taken to be the one
 * that it was before, or else the first. */
void ho_groups_add_nr(struct ho_groups *groups, int ue, struct ho_stay stay, double carrier)
{
    struct ho_scope *scope = &groups->headings->table->sim->scope;
    struct ho_servings *s = servings_of(groups, ue);
    struct ho_stay *last = s->nr.count ? &s->nr.at[s->nr.count - 1] : NULL;

    if (!last || last->from != stay.from)
        HO_PUSH(scope, s->nr, stay);
    else if (last > s->nr.at && last[-1].cell == stay.cell)
        *last = stay;
    if (carrier && !has_pscell_on(groups, carrier) &&
        groups->pscell_carriers.count < HO_MAX_CARRIERS) {
        HO_PUSH(scope, groups->pscell_carriers, carrier);
        groups->seen.learnt_late |= groups->seen.has_unsaid;
    }
}

int ho_groups_last_nr(const struct ho_groups *groups, int ue)
{
    const struct ho_servings *s = ue < groups->seen.ues.count ? &groups->seen.ues.at[ue] : NULL;

    return s && s->nr.count ? s->nr.at[s->nr.count - 1].cell : -1;
}

/* Moves `*index` on to the first LTE time from `t` on, and returns that, or HO_NEVER. */
static ho_time lte_from(const struct ho_servings *s, int *index, ho_time t)
{
    while (*index < s->lte.count && s->lte.at[*index] < t)
        ++*index;
    return *index < s->lte.count ? s->lte.at[*index] : HO_NEVER;
}

static int count_shared_times(const struct ho_servings *s)
{
    int shared = 0, index = 0;

    HO_EACH (nr, s->nr)
        shared += lte_from(s, &index, nr->from) == nr->from;
    return shared;
}

/* Whether rows of LTE and of NR follow each other faster than handovers between the two could. */
static bool take_turns(const struct ho_servings *s)
{
    enum { LEAST_TURNS = 5, LONGEST_TURN_S = 3 };
    int turns = 0, index = 0, before = -1;
    ho_time since = 0;

    HO_EACH (nr, s->nr) {
        lte_from(s, &index, nr->from);
        if (index == before)
            continue;
        turns =
            index == before + 1 || nr->from - since <= ho_seconds(LONGEST_TURN_S) ? turns + 1 : 1;
        before = index;
        since = nr->from;
        if (turns == LEAST_TURNS)
            return true;
    }
    return false;
}

/* A log that is written faster than its clock ticks has both RATs at the time of a handover from
 * one to the other, so one shared time shows nothing. */
bool ho_groups_are_two(const struct ho_groups *groups)
{
    HO_EACH (s, groups->seen.ues) {
        int shared = count_shared_times(s);

        if (s->lte.count && s->nr.count &&
            (groups->seen.pscell_line || (shared > 1 && shared > s->nr.count / 2) ||
             (take_turns(s) && !groups->seen.names_anchor)))
            return true;
    }
    return false;
}

static int by_length(const void *left, const void *right)
{
    ho_time a = *(const ho_time *)left, b = *(const ho_time *)right;

    return (a > b) - (a < b);
}

/* Of items that each start with a time; 0 if there are under two. */
static ho_time median_step(struct ho_scope *scope, const void *items, int count, size_t size)
{
    if (count < 2)
        return 0;

    ho_time *steps = ho_alloc(scope, count * sizeof *steps);
    const char *item = items;

    for (int i = 0; i + 1 < count; i++, item += size)
        steps[i] = *(const ho_time *)(item + size) - *(const ho_time *)item;
    qsort(steps, (size_t)count - 1, sizeof *steps, by_length);

    ho_time median = steps[(count - 2) / 2];

    ho_free(scope, steps);
    return median;
}

/* Where both cells are logged together, the first time without the PSCell is its release. Where
 * each has its own times, it must be missing for several of them while the PCell's rows go on. */
static void find_pscells(struct ho_scope *scope, const struct ho_servings *s, struct ho_log_ue *ue)
{
    ho_time lte_step = median_step(scope, s->lte.at, s->lte.count, sizeof *s->lte.at);
    ho_time nr_step = median_step(scope, s->nr.at, s->nr.count, sizeof *s->nr.at);
    bool together =
        count_shared_times(s) >= s->nr.count - s->nr.count / 10 && 2 * nr_step <= 3 * lte_step;
    ho_time step = together ? 1 : ho_later(nr_step, 1);
    int serving = -1, missed = 0, proof = 0;

    HO_EACH (nr, s->nr) {
        ho_time next = nr + 1 < s->nr.at + s->nr.count ? nr[1].from : HO_NEVER;

        if (nr->cell != serving)
            HO_PUSH(scope, ue->pscells, *nr);
        serving = nr->cell;
        if (lte_from(s, &proof, nr->from + (together ? 1 : MISSED_STEPS) * step) < next) {
            serving = -1;
            HO_PUSH(scope, ue->pscells,
                    (struct ho_stay){ lte_from(s, &missed, nr->from + step), -1 });
        }
    }
}

/* The time in which NR cells go on serving after the LTE cell's rows have stopped. */
static ho_time standalone_time(struct ho_scope *scope, const struct ho_servings *s)
{
    ho_time patience =
        ho_later(MISSED_STEPS * median_step(scope, s->lte.at, s->lte.count, sizeof *s->lte.at),
                 ho_seconds(MISSED_STEPS));
    ho_time total = 0;
    int index = 0;

    for (int first = 0, end = 1; first < s->nr.count; end++) {
        if (end < s->nr.count && s->nr.at[end].from < lte_from(s, &index, s->nr.at[first].from))
            continue;
        if (s->nr.at[end - 1].from - s->nr.at[first].from > patience)
            total += s->nr.at[end - 1].from - s->nr.at[first].from;
        first = end;
    }
    return total;
}

/* A column for each cell: it is of NR if its heading says so, or if it is ever the PSCell. */
static void sort_columns(const struct ho_groups *groups, struct ho_log *log)
{
    const struct ho_log_headings *h = groups->headings;
    struct ho_scope *scope = &h->table->sim->scope;
    bool *is_pcell = ho_alloc(scope, (size_t)log->cells.labels.count), said = false;

    HO_EACH (ue, log->ues) {
        HO_EACH (stay, ue->stays)
            is_pcell[stay->cell] = true;
        HO_EACH (stay, ue->pscells)
            if (stay->cell >= 0)
                log->is_nr.at[stay->cell] = true;
    }
    HO_EACH (level, h->levels)
        if (ho_log_says_nr(h->table->headings.at[level->dbm].text))
            said = log->is_nr.at[level - h->levels.at] = true;
    HO_EACH (level, log->levels)
        if (is_pcell[level->cell] ? log->is_nr.at[level->cell]
                                  : !log->is_nr.at[level->cell] && !said)
            ho_raise(scope, HO_BAD_INPUT,
                     "%s: the cell \"%s\" may be of LTE or of NR; give each cell a column of its "
                     "own, with NR in the headings of NR cells alone",
                     h->table->path, log->cells.labels.at[level->cell].name);
}

void ho_groups_finish(const struct ho_groups *groups, struct ho_log *log)
{
    const struct ho_table *table = groups->headings->table;
    struct ho_scope *scope = &table->sim->scope;
    ho_time standalone = 0;

    if (groups->seen.unsaid_line)
        ho_raise(scope, HO_BAD_INPUT,
                 "%s:%d: the log has LTE and NR serving cells, but does not say which RAT this "
                 "cell is of; name a column with columns = { technology = \"HEADING\" }, or "
                 "carrier, or read one group with columns = { nr_cell = \"\" }",
                 table->path, groups->seen.unsaid_line);
    log->non_standalone = true;
    for (int ue = 0; ue < groups->seen.ues.count; ue++) {
        find_pscells(scope, &groups->seen.ues.at[ue], &log->ues.at[ue]);
        standalone += standalone_time(scope, &groups->seen.ues.at[ue]);
    }
    if (groups->headings->shape == HO_COLUMN_A_CELL)
        sort_columns(groups, log);
    if (standalone)
        ho_note(table->sim,
                ho_format(scope,
                          "%s: for %g s NR serves without LTE, as in standalone; that counts as a "
                          "gap in the log, so replay those rows as a file of their own",
                          table->path, ho_to_seconds(standalone)));
}
