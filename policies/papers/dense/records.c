#include "policies/papers/dense/records.h"

#include "policies/papers/dense/teacher.h"

#include <string.h>

/* The agent of one training run. It keeps an even sample of the run's decisions. */
struct gatherer {
    struct ho_object object;
    double ttt_ms;
    struct ho_dataset *records;
    int first_row, quota;
    int users_before, users; /* of the earlier runs, and with this one's */
    uint64_t seen;
    struct ho_teacher teacher;
    struct ho_rng rng;
};

struct ho_dataset ho_records_none(struct ho_sim *sim)
{
    const char **names = ho_alloc(&sim->scope, HO_WINDOW_WIDTH * sizeof *names);

    for (int i = 0; i < HO_WINDOW_WIDTH; i++)
        names[i] = ho_format(&sim->scope, "%s_%d", ho_window_names[i % HO_WINDOW_FEATURES],
                             1 + i / HO_WINDOW_FEATURES);
    return (struct ho_dataset){ &sim->scope, names, .width = HO_WINDOW_WIDTH };
}

static void start(void *self, struct ho_host *host)
{
    struct gatherer *g = self;

    g->users = g->users_before + host->ue_count;
    g->teacher = ho_teacher_open(host);
    g->rng = ho_run_rng(host->sim, "records", 0, 0);
}

static int triggers(const void *self, struct ho_trigger out[HO_MAX_TRIGGERS])
{
    enum { MARGIN_DB = 3 };
    int count = ho_window_triggers(self, out);

    out[count] = (struct ho_trigger){ .event = HO_A3,
                                      .offset_db = MARGIN_DB,
                                      .ttt_ms = ((const struct gatherer *)self)->ttt_ms,
                                      .report_interval_ms = HO_WINDOW_STEP_MS };
    return count + 1;
}

/* Vitter's algorithm R, so that few decisions are made into records, and labelled. */
static void sample(struct gatherer *g, struct ho_host *host, const struct ho_report *report)
{
    uint64_t quota = (uint64_t)g->quota, seen = g->seen++;
    uint64_t place = seen < quota ? seen : ho_random_bits(&g->rng) % g->seen;
    float record[HO_WINDOW_WIDTH];

    if (place >= quota)
        return;
    ho_window_record(host, report, HO_WINDOW_STEPS, record);

    struct ho_example example = { (float)ho_teacher_choice(&g->teacher, host, report), 1,
                                  g->users_before + report->ue };
    size_t row = (size_t)g->first_row + place;

    if (seen < quota)
        ho_dataset_add(g->records, record, 0, 0);
    memcpy(g->records->features + row * HO_WINDOW_WIDTH, record, sizeof record);
    g->records->rows.at[row] = example;
}

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    struct gatherer *g = self;

    if (report->event == HO_A3)
        return ho_decide_strongest(self, host, report);
    if (ho_window_add(host, report) && report->sent >= g->teacher.from)
        sample(g, host, report);
    return HO_STAY;
}

/* Gives each name in `vary` its value for that run. Returns the length of the longest list. */
static int choose_settings(const struct ho_recorded *p, struct ho_sim *sim, int run,
                           struct ho_episode *episode)
{
    const struct ho_pair *pairs = p->vary.at;
    struct ho_override *overrides = ho_alloc(&sim->scope, p->vary.count * sizeof *overrides);
    int longest = 1;

    episode->overrides = overrides;
    for (int first = 0, end = 0; first < p->vary.count; first = end) {
        const char *name = pairs[first].key.text;

        if (!name || pairs[first].object)
            ho_refuse(sim, p, "vary takes names and their values, as { users = {100, 900} }");
        while (end < p->vary.count && pairs[end].key.text && !strcmp(pairs[end].key.text, name))
            end++;

        struct ho_value value = pairs[first + run % (end - first)].value;

        overrides[episode->override_count++] = (struct ho_override){
            name, .value = value.text ? value.text : ho_format(&sim->scope, "%.15g", value.number)
        };
        longest = end - first > longest ? end - first : longest;
    }
    if (longest > p->episodes)
        ho_refuse(sim, p, "vary lists %d values, so episodes must be at least that, not %d",
                  longest, p->episodes);
    return longest;
}

struct ho_dataset ho_records_get(const void *self, struct ho_trainer *trainer)
{
    enum { SLOW_TTT_MS = 300 };
    const struct ho_recorded *p = self;
    struct ho_sim *sim = trainer->host->sim;

    if (p->records_file)
        return ho_records_read(sim, p->records_file);

    const struct ho_policy_model agent = {
        *p->object.module,    .ue_size = sizeof(struct ho_history), .start = start,
        .triggers = triggers, .connect = ho_window_connect,         .decide = decide
    };
    struct ho_dataset records = ho_records_none(sim);

    for (int run = 0, users = 0; run < p->episodes; run++) {
        struct gatherer g = { p->object, .records = &records, .first_row = records.rows.count,
                              .quota = (p->records + run) / p->episodes, .users_before = users };
        struct ho_episode episode = { &agent, &g, .duration_s = p->episode_s };
        int turn = choose_settings(p, sim, run, &episode);

        /* The two alternate, and each value of a list meets both in two turns. */
        g.ttt_ms = (run % turn + run / turn) % 2 * SLOW_TTT_MS;
        trainer->play(trainer, &episode);
        users = g.users;
    }
    return records;
}

void ho_records_keep_last_step(struct ho_dataset *records)
{
    struct ho_dataset last = { records->scope, ho_window_names, .width = HO_WINDOW_FEATURES };

    for (int row = 0; row < records->rows.count; row++)
        ho_dataset_add(&last, ho_dataset_row(records, row) + HO_WINDOW_WIDTH - HO_WINDOW_FEATURES,
                       records->rows.at[row].label, records->rows.at[row].group);
    ho_dataset_clear(records);
    *records = last;
}
