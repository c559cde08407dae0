#include "policies/rate/streams.h"

#include <string.h>

#define PART "streams"
#define FORM "streams/1"

enum { CELLS = 8, WAYS = 4, HEADINGS = 8, MOST_STRETCHES = 1 << 21 };

struct ho_stretch {
    uint64_t key;
    double seconds;
    float reports, entries;
    int cells[CELLS];
    float mbps[CELLS], served[CELLS]; /* sums over the reports: of rate, and of 1 - outage */
    float worth_mbit[CELLS];          /* on entering it, less that of the best cell */
    int next[WAYS];                   /* from 1 */
    float went[WAYS];
};

static uint64_t key_of(const struct ho_streams *streams, struct ho_vector place_m,
                       struct ho_vector velocity_mps, double after_s)
{
    const double axes_m[] = { place_m.x + after_s * velocity_mps.x,
                              place_m.y + after_s * velocity_mps.y,
                              place_m.z + after_s * velocity_mps.z };
    float turns = ho_atan2_deg((float)velocity_mps.x, (float)velocity_mps.y) / 360 + 1;
    uint64_t key = (uint64_t)(turns * HEADINGS + 0.5F) % HEADINGS;

    for (int i = 0; i < 3; i++)
        key = key << 20 |
              ((uint64_t)(int64_t)floor(axes_m[i] / streams->bin_m + 0.5) & ((1 << 20) - 1));
    return key;
}

static int number_of(const struct ho_streams *streams, uint64_t key)
{
    return (int)ho_q_value(&streams->index, key, 0);
}

/* Learning. */

static void add_stretch(struct ho_streams *streams, struct ho_stretch stretch)
{
    HO_PUSH(streams->index.scope, streams->stretches, stretch);
    ho_q_update(&streams->index, stretch.key, 0, streams->stretches.count, 1);
}

/* The place of that id among a few, or else -1 less that of the lightest. */
static int place_of(const int *ids, const float *weights, int count, int id)
{
    int lightest = 0;

    for (int i = 0; i < count; i++) {
        if (ids[i] == id)
            return i;
        lightest = weights[i] < weights[lightest] ? i : lightest;
    }
    return -1 - lightest;
}

static void go_on(struct ho_stretch *from, int to)
{
    int way = place_of(from->next, from->went, WAYS, to);

    if (way < 0) {
        way = -1 - way;
        from->next[way] = to;
        from->went[way] = 0;
    }
    from->went[way]++;
}

static void add_cell(struct ho_stretch *stretch, int cell, float mbps, float served)
{
    int column = place_of(stretch->cells, stretch->served, CELLS, cell);

    if (column < 0) {
        column = -1 - column;
        if (stretch->served[column] >= served)
            return;
        stretch->cells[column] = cell;
        stretch->mbps[column] = stretch->served[column] = 0;
    }
    stretch->mbps[column] += mbps;
    stretch->served[column] += served;
}

/* A cell that the UE does not list, or that is `lost`, counts as giving nothing. */
static void visit(struct ho_streams *streams, struct ho_trail *trail, uint64_t key,
                  const struct ho_rates *rates, int lost, const struct ho_prices *prices,
                  float step_s)
{
    if (!number_of(streams, key) && streams->stretches.count < MOST_STRETCHES)
        add_stretch(streams, (struct ho_stretch){ .key = key });

    int number = number_of(streams, key), last = trail->stretch;

    trail->stretch = number;
    if (!number)
        return;

    struct ho_stretch *stretch = &streams->stretches.at[number - 1];

    if (last && last != number)
        go_on(&streams->stretches.at[last - 1], number);
    stretch->entries += (float)(last != number);
    stretch->reports++;
    stretch->seconds += step_s;
    for (int s = 0; s < HO_LANES; s++)
        if (s != lost && rates->mbps[s] > 0)
            add_cell(stretch, rates->cells[s], rates->mbps[s],
                     1 - ho_outage_chance(prices, rates->likely_db[s]));
}

/* Reports fail to come just where the serving cell fails. Such a silence is filled in: with the
 * UE going on as it did, and the other cells as they were at the nearer end of it. */
void ho_streams_learn(struct ho_streams *streams, struct ho_trail *trail,
                      const struct ho_report *report, const struct ho_rates *before,
                      const struct ho_rates *rates, const struct ho_prices *prices, ho_time period)
{
    enum { LONGEST_SILENCE_S = 5 };
    float period_s = (float)ho_to_seconds(period);
    int missed = (int)(rates->step_s / period_s + 0.5F) - 1;

    if (rates->step_s > LONGEST_SILENCE_S)
        trail->stretch = 0;
    for (int i = 1; missed > 1 && trail->stretch && i <= missed; i++) {
        bool early = 2 * i <= missed;
        uint64_t key = early ? key_of(streams, trail->place_m, trail->velocity_mps, i * period_s)
                             : key_of(streams, report->position_m, report->velocity_mps,
                                      (i - 1 - missed) * period_s);

        visit(streams, trail, key, early ? before : rates, before->serving, prices, period_s);
    }
    visit(streams, trail, key_of(streams, report->position_m, report->velocity_mps, 0), rates, -1,
          prices, period_s);
    trail->place_m = report->position_m;
    trail->velocity_mps = report->velocity_mps;
}

/* Planning. */

static float outage_share(const struct ho_stretch *stretch, int column)
{
    return 1 - stretch->served[column] / stretch->reports;
}

static float expected_mbps(const struct ho_stretch *stretch, int column,
                           const struct ho_prices *prices)
{
    return stretch->mbps[column] / stretch->reports -
           prices->no_data_mbit_per_s * outage_share(stretch, column);
}

static int column_of(const struct ho_stretch *stretch, int cell)
{
    for (int column = 0; column < CELLS; column++)
        if (stretch->cells[column] == cell)
            return column;
    return -1;
}

static float worth_in(const struct ho_stretch *stretch, int cell, const struct ho_prices *prices)
{
    int column = column_of(stretch, cell);

    return column < 0 ? -ho_failure_mbit(prices) : stretch->worth_mbit[column];
}

/* Bellman's equation. At the end of the stretch the UE can be handed over if its cell still serves,
 * and else it can only fail. It is not yet known which way it will go on. */
static void improve(const struct ho_streams *streams, struct ho_stretch *stretch,
                    const struct ho_prices *prices)
{
    float onward_mbit[CELLS] = { 0 }, best_onward = -INFINITY, best = -INFINITY, went = 0;

    for (int way = 0; way < WAYS; way++)
        went += stretch->went[way];
    for (int c = 0; c < CELLS && stretch->cells[c]; c++) {
        for (int way = 0; way < WAYS && stretch->next[way]; way++)
            onward_mbit[c] +=
                stretch->went[way] / went *
                worth_in(&streams->stretches.at[stretch->next[way] - 1], stretch->cells[c], prices);
        best_onward = ho_maxf(best_onward, onward_mbit[c]);
    }
    for (int c = 0; c < CELLS && stretch->cells[c]; c++) {
        float loss = onward_mbit[c] - best_onward, outage = outage_share(stretch, c);

        stretch->worth_mbit[c] =
            expected_mbps(stretch, c, prices) * (float)stretch->seconds / stretch->entries +
            (1 - outage) * ho_maxf(loss, -prices->handover_mbit) +
            outage * ho_maxf(loss, -ho_failure_mbit(prices));
        best = ho_maxf(best, stretch->worth_mbit[c]);
    }
    for (int c = 0; c < CELLS && stretch->cells[c]; c++)
        stretch->worth_mbit[c] = ho_maxf(stretch->worth_mbit[c] - best, -ho_failure_mbit(prices));
}

/* Stretches are numbered as UEs first came to them, so going backwards settles most at once. */
void ho_streams_solve(struct ho_streams *streams, const struct ho_prices *prices)
{
    enum { SWEEPS = 12 };

    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int i = streams->stretches.count - 1; i >= 0; i--)
            improve(streams, &streams->stretches.at[i], prices);
}

HO_VECTOR bool ho_streams_read(const struct ho_streams *streams, const struct ho_report *report,
                               const struct ho_rates *rates, const ho_lanes earned_mbps,
                               const struct ho_prices *prices, ho_lanes worth_mbit,
                               ho_lanes surprise_mbps)
{
    int here = number_of(streams, key_of(streams, report->position_m, report->velocity_mps, 0));

    if (!here)
        return false;

    int soon = number_of(
        streams, key_of(streams, report->position_m, report->velocity_mps, HO_REPORT_LAG_S));
    const struct ho_stretch *now = &streams->stretches.at[here - 1],
                            *then = &streams->stretches.at[(soon ? soon : here) - 1];

    HO_EACH_LANE (s) {
        worth_mbit[s] = -ho_failure_mbit(prices);
        surprise_mbps[s] = 0;
    }
    for (int c = 0; c < CELLS; c++) {
        int now_cell = now->cells[c], then_cell = then->cells[c];
        float usual_mbps = expected_mbps(now, c, prices), worth = then->worth_mbit[c];

        HO_EACH_LANE (s) {
            float surprise = earned_mbps[s] - usual_mbps;

            worth_mbit[s] = rates->cells[s] == then_cell ? worth : worth_mbit[s];
            surprise_mbps[s] = rates->cells[s] == now_cell ? surprise : surprise_mbps[s];
        }
    }
    return true;
}

/* Storage. */

static struct ho_feature bin_feature(const struct ho_streams *streams)
{
    return (struct ho_feature){ PART, "place_m", 0, streams->bin_m, NAN };
}

void ho_streams_save(const struct ho_streams *streams, struct ho_knowledge *knowledge)
{
    if (!streams->stretches.count)
        return;
    ho_know_feature(knowledge, bin_feature(streams));
    ho_know_part(knowledge, PART, FORM, streams->stretches.at,
                 streams->stretches.count * sizeof(struct ho_stretch));
    ho_know_figure(knowledge, PART ".stretches", NAN, streams->stretches.count);
}

static bool is_sound(const struct ho_stretch *stretch, size_t count)
{
    bool sound = stretch->reports >= 1 && stretch->entries >= 1 && isfinite(stretch->seconds);

    for (int way = 0; way < WAYS; way++)
        sound &= (size_t)stretch->next[way] <= count;
    for (int c = 0; c < CELLS; c++)
        sound &= isfinite(stretch->mbps[c] + stretch->served[c] + stretch->worth_mbit[c]);
    return sound;
}

void ho_streams_load(struct ho_streams *streams, const struct ho_knowledge *knowledge)
{
    struct ho_scope *scope = streams->index.scope;
    bool has_any = false;

    HO_EACH (part, knowledge->parts)
        has_any |= !strcmp(part->name, PART);
    if (!has_any)
        return;

    const struct ho_part *part = ho_known_part(scope, knowledge, PART, FORM);
    const struct ho_stretch *stored = part->bytes;
    size_t count = part->size / sizeof *stored;
    struct ho_feature feature = bin_feature(streams);

    ho_known_features(scope, knowledge, PART, &feature, 1);
    if (part->size % sizeof *stored || count > MOST_STRETCHES)
        ho_refuse_damaged(scope, knowledge, PART, "is of the wrong size");
    for (size_t i = 0; i < count; i++) {
        if (!is_sound(&stored[i], count))
            ho_refuse_damaged(scope, knowledge, PART, "has a stretch that no UE could have given");
        add_stretch(streams, stored[i]);
    }
}
