#include "policies/papers/dense/window.h"

#include "core/base/vector.h"

enum { NEAR_DB = 6, SETTLE_MS = 200, LONG_AGO_S = 10, WIDEST_MARGIN_DB = 40 };

const char *const ho_window_names[HO_WINDOW_FEATURES] = {
    "rsrp_dbm",         "rssi_dbm",       "cqi",   "best_db",    "second_db",    "rsrq_db",
    "best_rsrq_db",     "second_rsrq_db", "load",  "best_load",  "second_load",  "users",
    "best_users",       "second_users",   "small", "best_small", "second_small", "speed_mps",
    "since_handover_s", "embb",           "urllc", "mmtc",
};

/* The least that can be reported (TS 38.133, 10.1). */
static const struct ho_glimpse silence = { .rsrp_dbm = -156, .rsrq_db = -43, .sinr_db = -23 };

int ho_window_triggers(const void *self, struct ho_trigger triggers[HO_MAX_TRIGGERS])
{
    triggers[0] = (struct ho_trigger){ .event = HO_PERIODIC };
    return 1;
}

void ho_window_connect(void *self, struct ho_host *host, int ue, int cell)
{
    struct ho_history *history = host->memory(host, ue);

    history->joined = host->sim->queue.now - (history->joins++ ? 0 : ho_seconds(LONG_AGO_S));
}

static float within(float value, float least, float most)
{
    return value < most ? ho_maxf(value, least) : most;
}

static struct ho_glimpse glimpse(struct ho_host *host, const struct ho_reading *reading)
{
    return (struct ho_glimpse){
        .cell = reading->cell,
        .rsrp_dbm = ho_maxf(reading->value[HO_RSRP], silence.rsrp_dbm),
        .rsrq_db = ho_maxf(reading->value[HO_RSRQ], silence.rsrq_db),
        .sinr_db = ho_maxf(reading->value[HO_SINR], silence.sinr_db),
        .load = reading->load,
        .users = (float)host->cell(host, reading->cell).served,
    };
}

static struct ho_snapshot *moment_at(struct ho_history *history, int64_t index)
{
    return &history->moments[index % HO_WINDOW_STEPS];
}

bool ho_window_add(struct ho_host *host, const struct ho_report *report)
{
    struct ho_history *history = host->memory(host, report->ue);
    int64_t step = report->sent / ho_ms(HO_WINDOW_STEP_MS);
    ho_time since = report->sent - history->joined;

    if (report->event != HO_PERIODIC ||
        (history->added && step <= moment_at(history, history->added - 1)->step))
        return false;

    struct ho_snapshot *moment = moment_at(history, history->added++);

    moment->step = step;
    moment->speed_mps = (float)ho_length(report->velocity_mps);
    moment->since_handover_s = within((float)ho_to_seconds(since), 0, LONG_AGO_S);
    moment->count = 1 + report->count;
    for (int i = 0; i < moment->count; i++)
        moment->cells[i] = glimpse(host, i ? &report->neighbours[i - 1] : &report->serving);
    return report->count && since >= ho_ms(SETTLE_MS) &&
           moment->cells[HO_BEST].rsrp_dbm >= moment->cells[HO_SERVING].rsrp_dbm - NEAR_DB;
}

/* The moment that holds at each of the last `steps` steps. */
static void line_up(struct ho_history *history, int steps, const struct ho_snapshot **line)
{
    if (steps > 1) /* the loop would wait for each moment in turn */
        ho_prefetch(history->moments, sizeof history->moments);

    int64_t index = history->added - 1, step = moment_at(history, index)->step;

    /* This goes back at most one moment a step, so it stays within the ring. */
    for (int t = steps - 1; t >= 0; t--, step--) {
        index -= index > 0 && moment_at(history, index)->step > step;
        line[t] = moment_at(history, index);
    }
}

static struct ho_glimpse find(const struct ho_snapshot *moment, int cell, struct ho_glimpse next)
{
    for (int i = 0; i < moment->count; i++)
        if (moment->cells[i].cell == cell)
            return moment->cells[i];
    if (moment->count == HO_COUNT(moment->cells))
        next.rsrp_dbm = ho_minf(next.rsrp_dbm, moment->cells[moment->count - 1].rsrp_dbm);
    return next;
}

static void follow(const struct ho_snapshot *const *line, int steps, int cell,
                   struct ho_glimpse *track)
{
    struct ho_glimpse next = silence;

    for (int t = steps - 1; t >= 0; t--)
        next = track[t] = find(line[t], cell, next);
}

void ho_window_track(struct ho_host *host, int ue, int cell,
                     struct ho_glimpse track[HO_WINDOW_STEPS])
{
    const struct ho_snapshot *line[HO_WINDOW_STEPS];

    line_up(host->memory(host, ue), HO_WINDOW_STEPS, line);
    follow(line, HO_WINDOW_STEPS, cell, track);
}

/* The serving cell goes first, since the others' margins are over it. */
static void record_choice(struct ho_host *host, const struct ho_snapshot *const *line, int steps,
                          int choice, int cell, float *step)
{
    struct ho_glimpse track[HO_WINDOW_STEPS];
    bool small = false;

    if (cell) {
        struct ho_cell_facts facts = host->cell(host, cell);

        small = ho_is_small_cell(&facts);
    }
    follow(line, steps, cell, track);
    for (int t = 0; t < steps; t++, step += HO_WINDOW_FEATURES) {
        if (choice == HO_SERVING) {
            step[HO_F_RSRP] = track[t].rsrp_dbm;
            step[HO_F_RSSI] = track[t].rsrp_dbm - track[t].rsrq_db;
            step[HO_F_CQI] = (float)(int)within((track[t].sinr_db + 8) / 2, 0, 15);
        } else
            step[HO_F_BEST_MARGIN + choice - HO_BEST] =
                within(track[t].rsrp_dbm - step[HO_F_RSRP], -WIDEST_MARGIN_DB, WIDEST_MARGIN_DB);
        step[HO_F_RSRQ + choice] = track[t].rsrq_db;
        step[HO_F_LOAD + choice] = track[t].load;
        step[HO_F_USERS + choice] = track[t].users;
        step[HO_F_SMALL + choice] = small;
    }
}

void ho_window_record(struct ho_host *host, const struct ho_report *report, int steps,
                      float *record)
{
    const struct ho_snapshot *line[HO_WINDOW_STEPS];
    int class = host->traffic_class(host, report->ue);

    line_up(host->memory(host, report->ue), steps, line);
    for (int choice = 0; choice < HO_CHOICES; choice++)
        record_choice(host, line, steps, choice, ho_window_cell(report, choice), record);
    for (int t = 0; t < steps; t++, record += HO_WINDOW_FEATURES) {
        record[HO_F_SPEED] = line[t]->speed_mps;
        record[HO_F_SINCE_HANDOVER] = line[t]->since_handover_s;
        for (int c = 0; c < HO_TRAFFIC_CLASSES; c++)
            record[HO_F_CLASS + c] = c == class;
    }
}
