/* Dynamic programming, forwards. With R(c, t) the data that cell c could have given by time t, the
 * best history that is in c at t is worth R(c, t) + bonus(c), and only an arrival changes a bonus.
 * Most cells give nothing most of the time. Those sleep, and take their best arrival on waking. */
#include "policies/rate/optimum.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Far below any price, but above rounding, so that a tie never moves. */
#define LEAST_GAIN_MBIT 1e-7

/* A history's last departure. It does not name its target, so one serves for all. */
struct departure {
    ho_time decided;
    int source, before; /* its cell from 0, and the departure that led there or -1 */
    double worth;       /* of the history, price paid */
};

/* Handovers from one layer to another, decided `phase` after a sample. */
struct way {
    int from, to;
    ho_time phase;
    struct ho_latency latency;
    HO_LIST(struct departure) flying;
    int landed;
};

struct layer {
    int first;          /* its first cell, which never sleeps, so there is always a source */
    HO_LIST(int) awake; /* in no order */
    double worth;       /* of the best arrival so far */
    int arrival;        /* in `kept` */
};

struct search {
    struct ho_scope scope;
    struct ho_host *host;
    struct ho_truth *truth;
    int ue, cell;
    double price_mbit;
    struct ho_schedule schedule;

    HO_LIST(struct layer) layers;
    HO_LIST(struct way) ways; /* by phase */
    HO_LIST(struct departure) kept;
    int needed; /* of those, when the rest were last dropped */
    double *bonus;
    int *last;           /* by cell, in `kept` */
    int64_t *busy_until; /* by cell: the sample from which R is the same in all rows; 0 if asleep */

    double *totals; /* R at the latest `rows` samples, in a ring */
    int rows;
    int64_t filled; /* the last sample whose total is known */
};

static double *row_of(const struct search *s, int64_t sample)
{
    return s->totals + sample % s->rows * s->host->cell_count;
}

static void arrive(struct search *s, int c, double bonus, int arrival)
{
    if (bonus > s->bonus[c] + LEAST_GAIN_MBIT) {
        s->bonus[c] = bonus;
        s->last[c] = arrival;
    }
}

static void wake(struct search *s, int c)
{
    if (!s->busy_until[c]) {
        struct layer *layer = &s->layers.at[ho_truth_layer(s->truth, c + 1)];

        HO_PUSH(&s->scope, layer->awake, c);
        arrive(s, c, layer->worth - s->totals[c], layer->arrival);
    }
    s->busy_until[c] = s->filled + s->rows;
}

static void add_sample(struct search *s)
{
    ho_time interval = s->truth->sample_interval;
    int lane = ho_truth_at(s->truth, s->ue, s->filled * interval);
    const double *before = row_of(s, s->filled);
    double *after = row_of(s, s->filled + 1);

    for (int i = 0; i < s->truth->usable_count; i++)
        wake(s, s->truth->usable[i] - 1);
    HO_EACH (layer, s->layers) {
        int count = 0;

        HO_EACH (c, layer->awake) {
            after[*c] = before[*c] + s->truth->rate_mbps[*c][lane] * ho_to_seconds(interval);
            if (s->filled < s->busy_until[*c] || *c == layer->first ||
                after[*c] + s->bonus[*c] > layer->worth + LEAST_GAIN_MBIT)
                layer->awake.at[count++] = *c;
            else
                s->busy_until[*c] = 0;
        }
        layer->awake.count = count;
    }
}

/* R at one time. */
struct totals {
    const double *before, *after;
    double share;
};

static struct totals totals_at(struct search *s, ho_time t)
{
    ho_time interval = s->truth->sample_interval;
    int64_t sample = t / interval;

    for (; s->filled <= sample; s->filled++)
        add_sample(s);
    return (struct totals){ row_of(s, sample), row_of(s, sample + 1),
                            (double)(t % interval) / (double)interval };
}

static double total(struct totals totals, int c)
{
    return totals.before[c] + totals.share * (totals.after[c] - totals.before[c]);
}

static int by_phase(const void *left, const void *right)
{
    const struct way *a = left, *b = right;

    if (a->phase != b->phase)
        return a->phase < b->phase ? -1 : 1;
    return a->from != b->from ? a->from - b->from : a->to - b->to;
}

static void add_ways(struct search *s, int from, int to)
{
    ho_time interval = s->truth->sample_interval;
    struct ho_latency latency =
        ho_truth_latency(s->truth, s->layers.at[from].first + 1, s->layers.at[to].first + 1);
    ho_time whole = latency.preparation + latency.interruption;
    ho_time phases[] = { 0, (interval - latency.preparation % interval) % interval,
                         (interval - whole % interval) % interval };

    for (int i = 0; i < HO_COUNT(phases); i++)
        if (!i || (phases[i] && phases[i] != phases[i - 1]))
            HO_PUSH(&s->scope, s->ways, (struct way){ from, to, phases[i], latency, .landed = 0 });
    s->rows = (int)ho_later(s->rows, whole / interval + 4);
}

/* No handover leads onto a carrier of the SCG. */
static bool has_way(const struct search *s, int from, int to)
{
    return s->layers.at[from].first >= 0 && s->layers.at[to].first >= 0 &&
           (from == to || !s->host->cell(s->host, s->layers.at[to].first + 1).scg_only);
}

static void lay_out(struct search *s)
{
    int cells = s->host->cell_count;

    s->bonus = ho_alloc(&s->scope, cells * sizeof *s->bonus);
    s->last = ho_alloc(&s->scope, cells * sizeof *s->last);
    s->busy_until = ho_alloc(&s->scope, cells * sizeof *s->busy_until);
    for (int c = 0; c < cells; c++) {
        int layer = ho_truth_layer(s->truth, c + 1);

        while (s->layers.count <= layer)
            HO_PUSH(&s->scope, s->layers,
                    (struct layer){ .first = -1, .worth = -INFINITY, .arrival = -1 });
        if (s->layers.at[layer].first < 0)
            s->layers.at[layer].first = c;
        s->bonus[c] = -INFINITY;
        s->last[c] = -1;
    }
    for (int from = 0; from < s->layers.count; from++)
        for (int to = 0; to < s->layers.count; to++)
            if (has_way(s, from, to))
                add_ways(s, from, to);
    qsort(s->ways.at, (size_t)s->ways.count, sizeof *s->ways.at, by_phase);
    s->totals = ho_alloc(&s->scope, (size_t)s->rows * cells * sizeof *s->totals);
}

/* Only the best source need leave: a target that is itself the best does better to stay. */
static void depart(struct search *s, struct way *way, ho_time t)
{
    struct totals totals = totals_at(s, t + way->latency.preparation);
    struct departure best = { .worth = -INFINITY };

    HO_EACH (c, s->layers.at[way->from].awake) {
        double worth = total(totals, *c) + s->bonus[*c] - s->price_mbit;

        if (worth > best.worth || (worth == best.worth && *c < best.source))
            best = (struct departure){ t, *c, s->last[*c], worth };
    }
    HO_PUSH(&s->scope, way->flying, best);
}

static void land(struct search *s, struct way *way, ho_time until)
{
    struct layer *layer = &s->layers.at[way->to];
    ho_time whole = way->latency.preparation + way->latency.interruption;

    for (; way->landed < way->flying.count && way->flying.at[way->landed].decided + whole <= until;
         way->landed++) {
        const struct departure *departure = &way->flying.at[way->landed];
        struct totals totals = totals_at(s, departure->decided + whole);
        bool used = departure->worth > layer->worth + LEAST_GAIN_MBIT;

        if (used) {
            layer->worth = departure->worth;
            layer->arrival = s->kept.count;
        }
        HO_EACH (c, layer->awake) {
            arrive(s, *c, departure->worth - total(totals, *c), s->kept.count);
            used |= s->last[*c] == s->kept.count;
        }
        if (used)
            HO_PUSH(&s->scope, s->kept, *departure);
    }
    if (way->landed && 2 * way->landed >= way->flying.count) {
        way->flying.count -= way->landed;
        memmove(way->flying.at, way->flying.at + way->landed,
                way->flying.count * sizeof *way->flying.at);
        way->landed = 0;
    }
}

/* Calls `visit` on the last departure of each history that may yet prove the best. */
static void each_history(struct search *s, int *places, void (*visit)(int *places, int *last))
{
    for (int c = 0; c < s->host->cell_count; c++)
        visit(places, &s->last[c]);
    HO_EACH (layer, s->layers)
        visit(places, &layer->arrival);
    HO_EACH (way, s->ways)
        for (int i = way->landed; i < way->flying.count; i++)
            visit(places, &way->flying.at[i].before);
}

static void mark(int *places, int *departure)
{
    if (*departure >= 0)
        places[*departure] = 1;
}

static void renumber(int *places, int *departure)
{
    if (*departure >= 0)
        *departure = places[*departure];
}

/* Histories soon merge, so what is left is little more than the handovers that will be made. */
static void drop_dead_ends(struct search *s)
{
    int *places = ho_alloc(&s->scope, s->kept.count * sizeof *places);

    each_history(s, places, mark);
    for (int i = s->kept.count - 1; i >= 0; i--)
        if (places[i])
            mark(places, &s->kept.at[i].before);
    s->needed = 0;
    for (int i = 0; i < s->kept.count; i++)
        if (places[i]) {
            renumber(places, &s->kept.at[i].before);
            s->kept.at[places[i] = s->needed++] = s->kept.at[i];
        }
    s->kept.count = s->needed;
    each_history(s, places, renumber);
    ho_free(&s->scope, places);
}

static void trace_back(struct search *s, ho_time end)
{
    struct totals totals = totals_at(s, end);
    int cell = 0;

    for (int c = 1; c < s->host->cell_count; c++)
        if (total(totals, c) + s->bonus[c] > total(totals, cell) + s->bonus[cell])
            cell = c;
    s->schedule.mbit = total(totals, cell) + s->bonus[cell];
    for (int at = s->last[cell]; at >= 0; at = s->kept.at[at].before) {
        HO_PUSH(&s->host->sim->scope, s->schedule.moves,
                (struct ho_move){ s->kept.at[at].decided, cell + 1 });
        s->schedule.mbit += s->price_mbit;
        cell = s->kept.at[at].source;
    }
}

static void search(void *argument)
{
    struct search *s = argument;
    ho_time now = s->host->sim->queue.now, end = ho_truth_departure(s->truth, s->ue);
    ho_time interval = s->truth->sample_interval;

    lay_out(s);
    assert(s->layers.at);
    s->filled = now / interval;
    wake(s, s->cell - 1);
    HO_EACH (layer, s->layers)
        if (layer->first >= 0)
            wake(s, layer->first);
    s->bonus[s->cell - 1] = -total(totals_at(s, now), s->cell - 1);
    for (ho_time sampled = now - now % interval; sampled < end; sampled += interval)
        HO_EACH (way, s->ways) {
            ho_time t = ho_later(sampled + way->phase, now);

            HO_EACH (other, s->ways)
                land(s, other, ho_earlier(t, end));
            if (t + way->latency.preparation + way->latency.interruption < end)
                depart(s, way, t);
            if (s->kept.count > 2 * s->needed + 4 * s->host->cell_count)
                drop_dead_ends(s);
        }
    HO_EACH (way, s->ways)
        land(s, way, end);
    trace_back(s, end);
}

static void close_search(void *search)
{
    ho_scope_close(&((struct search *)search)->scope);
}

struct ho_schedule ho_optimum(struct ho_host *host, struct ho_truth *truth, int ue, int cell,
                              double price_mbit)
{
    struct ho_scope *scope = &host->sim->scope;
    struct search *s = ho_alloc(scope, sizeof *s);

    /* A model in Lua raises its errors in the run's scope, past this function. */
    ho_defer(scope, close_search, s);
    *s = (struct search){
        .host = host, .truth = truth, .ue = ue, .cell = cell, .price_mbit = price_mbit
    };
    if (!ho_try(&s->scope, search, s))
        ho_pass_on(scope, &s->scope.error);
    close_search(s);
    return s->schedule;
}
