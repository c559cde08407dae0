/* Dynamic programming, forwards. With R(c, t) the data that cell c could have given by time t, the
 * best history that is in c at t is worth R(c, t) + bonus(c), and only an arrival changes a bonus.
 * Most cells give nothing most of the time. Those sleep, and take their best arrival on waking.
 * R counts the price of time without data as a reward for time with it, so those cells stay at 0.
 */
#include "policies/rate/optimum.h"

#include "policies/rate/link_outlook.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Far below any price, but above rounding, so that a tie never moves. */
#define LEAST_GAIN_MBIT 1e-7

/* On top of a handover's price, so that a link failure is the last resort. */
#define FAILURE_MBIT 1e4

/* Over the air a message may need HARQ's retransmissions, so its link must last this much longer.
 */
#define HARQ_MS 20

/* Margins over Qout, for HARQ and for a link that may be weaker than it looks. A message with less
 * has a price, by the square of the shortfall in dB. */
#define HARQ_DB 3
#define DOUBT_DB 9
#define RISK_MBIT 5

enum { NONE = -1 };

/* A history's last departure. It need not name its target, so one serves for all. */
struct departure {
    ho_time decided;
    int source, before; /* its cell from 0, and the departure that led there or NONE */
    double worth;       /* of the history, price paid */
    int only, back; /* the one target that it is for, and the one that is a ping-pong; or NONE */
    bool failed;    /* it is a link failure */
    double mbit;    /* the history's data */
};

/* Handovers from one layer to another, decided `phase` after a sample. */
struct way {
    int from, to;
    ho_time phase;
    struct ho_latency latency;
    HO_LIST(struct departure) flying;
    int landed;
    ho_time slack;  /* by which it may be late */
    double safe_db; /* the margin from which its messages run no risk */
};

struct layer {
    int first;          /* its first cell, which never sleeps, so there is always a source */
    HO_LIST(int) awake; /* in no order */
    double worth;       /* of the best arrival so far */
    int arrival;        /* in `kept`; NONE if links fail, since a sleeping cell then takes none */
    ho_time arrived;
};

struct search {
    struct search *next; /* that runs in step with it, or NULL */
    struct ho_scope *scope;
    struct ho_host *host;
    struct ho_truth *truth;
    struct ho_problem problem;
    struct ho_schedule schedule;

    HO_LIST(struct layer) layers;
    HO_LIST(struct way) ways; /* by phase */
    HO_LIST(struct departure) kept;
    int needed; /* of those, when the rest were last dropped */
    double *bonus;
    struct stay {
        int previous; /* or NONE */
        ho_time since;
        double mbit; /* as `bonus`, for data alone */
    } * stays;
    int *last;           /* by cell, in `kept` */
    int64_t *busy_until; /* by cell: the sample from which R is the same in all rows; 0 if asleep */

    double *totals; /* R at the latest `rows` samples, in a ring; in each row the data alone follows
                       R */
    int rows;
    int64_t filled; /* the last sample whose total is known */

    /* Only if links fail. */
    struct ho_link_outlook outlook;
    struct departure lost; /* the best history that has no cell; `only` is the one it has found */
    ho_time recovered;     /* when it will be there */
};

static double *row_of(const struct search *s, int64_t sample)
{
    return s->totals + sample % s->rows * 2 * s->host->cell_count;
}

/* `arrival` is where the departure is kept, or will be. `data_mbit` is the cell's by then. */
static void arrive(struct search *s, int c, double bonus, const struct departure *departure,
                   int arrival, ho_time t, double data_mbit)
{
    if (bonus > s->bonus[c] + LEAST_GAIN_MBIT) {
        s->bonus[c] = bonus;
        s->last[c] = arrival;
        s->stays[c] = (struct stay){ departure->failed ? NONE : departure->source, t,
                                     departure->mbit - data_mbit };
        if (s->problem.links_fail)
            ho_outlook_join(&s->outlook, c, t);
    }
}

static double worth_in(const struct search *s, const struct departure *departure, int c)
{
    return departure->worth - (c == departure->back ? s->problem.ping_pong_mbit : 0);
}

static void wake(struct search *s, int c)
{
    if (!s->busy_until[c]) {
        struct layer *layer = &s->layers.at[ho_truth_layer(s->truth, c + 1)];

        HO_PUSH(s->scope, layer->awake, c);
        if (s->problem.links_fail)
            ho_outlook_clear(&s->outlook, c);
        if (layer->arrival != NONE) {
            const struct departure *best = &s->kept.at[layer->arrival];

            arrive(s, c, worth_in(s, best, c) - s->totals[c], best, layer->arrival, layer->arrived,
                   s->totals[s->host->cell_count + c]);
        }
    }
    s->busy_until[c] = s->filled + s->rows;
}

static void add_sample(struct search *s)
{
    ho_time interval = s->truth->sample_interval;
    int lane = ho_truth_at(s->truth, s->problem.ue, s->filled * interval);
    const double *before = row_of(s, s->filled);
    double *after = row_of(s, s->filled + 1);

    for (int i = 0; i < s->truth->usable_count; i++)
        wake(s, s->truth->usable[i] - 1);
    HO_EACH (layer, s->layers) {
        int count = 0;

        HO_EACH (c, layer->awake) {
            double mbps = s->truth->rate_mbps[*c][lane];

            after[*c] = before[*c] + (mbps > 0 ? mbps + s->problem.no_data_mbit_per_s : 0) *
                                         ho_to_seconds(interval);
            after[s->host->cell_count + *c] =
                before[s->host->cell_count + *c] + mbps * ho_to_seconds(interval);
            if (s->problem.links_fail)
                ho_outlook_add(&s->outlook, *c, s->filled, lane);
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

    /* By whole blocks, so that two searches that are in step need the same one. */
    for (; s->filled <= sample || s->filled % HO_LANES; s->filled++)
        add_sample(s);
    return (struct totals){ row_of(s, sample), row_of(s, sample + 1),
                            (double)(t % interval) / (double)interval };
}

static double total(struct totals totals, int c)
{
    return totals.before[c] + totals.share * (totals.after[c] - totals.before[c]);
}

static double data_mbit(const struct search *s, struct totals totals, int c)
{
    return total(totals, s->host->cell_count + c);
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
    ho_time slack = latency.by_air ? ho_ms(HARQ_MS) : 0;
    double safe_db = HARQ_DB * latency.by_air + DOUBT_DB * ho_truth_may_err(s->truth);
    ho_time phases[] = { 0, (interval - latency.preparation % interval) % interval,
                         (interval - whole % interval) % interval };

    for (int i = 0; i < HO_COUNT(phases); i++)
        if (!i || (phases[i] && phases[i] != phases[i - 1]))
            HO_PUSH(
                s->scope, s->ways,
                (struct way){ from, to, phases[i], latency, .slack = slack, .safe_db = safe_db });
    s->rows = (int)ho_later(s->rows, (whole + slack) / interval + 4 + HO_LANES);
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

    s->bonus = ho_alloc(s->scope, cells * sizeof *s->bonus);
    s->last = ho_alloc(s->scope, cells * sizeof *s->last);
    s->stays = ho_alloc(s->scope, cells * sizeof *s->stays);
    s->busy_until = ho_alloc(s->scope, cells * sizeof *s->busy_until);
    for (int c = 0; c < cells; c++) {
        int layer = ho_truth_layer(s->truth, c + 1);

        while (s->layers.count <= layer)
            HO_PUSH(s->scope, s->layers,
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
    s->totals = ho_alloc(s->scope, (size_t)s->rows * 2 * cells * sizeof *s->totals);
    s->lost = (struct departure){ .before = NONE, .worth = -INFINITY };
    if (s->problem.links_fail)
        s->outlook = ho_outlook_open(s->scope, s->truth, cells, 2 * s->rows);
}

/* The price of sending a message with that margin. */
static double risk_mbit(const struct way *way, float margin_db)
{
    double short_db = margin_db < way->safe_db ? way->safe_db - margin_db : 0;

    return margin_db >= 0 ? RISK_MBIT * short_db * short_db : INFINITY;
}

static double command_risk_mbit(const struct search *s, const struct way *way, int c,
                                ho_time decided)
{
    ho_time heard = decided + way->latency.command;

    if (!s->problem.links_fail)
        return 0;
    if (s->outlook.cells[c].expiry <= heard + way->slack)
        return INFINITY;
    return risk_mbit(way, ho_outlook_margins(&s->outlook, c, ho_later(heard - way->slack, decided),
                                             heard + way->slack)
                              .command_db);
}

static double access_risk_mbit(const struct search *s, const struct way *way, int c,
                               ho_time decided)
{
    ho_time arrived = decided + way->latency.preparation + way->latency.interruption;

    if (!s->problem.links_fail)
        return 0;
    return risk_mbit(
        way, ho_outlook_margins(&s->outlook, c, decided + way->latency.access, arrived + way->slack)
                 .access_db);
}

/* The best departure at `t` to that cell, or with NONE to a cell that no history has just left. */
static struct departure best_departure(struct search *s, const struct way *way, ho_time t,
                                       int target)
{
    struct totals totals = totals_at(s, t + way->latency.preparation);
    ho_time arrived = t + way->latency.preparation + way->latency.interruption;
    struct departure best = { .worth = -INFINITY, .back = NONE };
    double most = -INFINITY;

    HO_EACH (c, s->layers.at[way->from].awake) {
        double worth = total(totals, *c) + s->bonus[*c] - s->problem.price_mbit;

        if (worth < most || worth == -INFINITY || *c == target)
            continue;

        bool is_short = s->problem.ping_pong_mbit > 0 &&
                        arrived - s->stays[*c].since < s->truth->ping_pong + way->slack;
        struct departure own = { t,           *c,
                                 s->last[*c], worth - command_risk_mbit(s, way, *c, t),
                                 target,      is_short ? s->stays[*c].previous : NONE,
                                 false,       data_mbit(s, totals, *c) + s->stays[*c].mbit };

        worth = target == NONE ? own.worth : worth_in(s, &own, target);
        if (worth > most || (worth == most && *c < best.source)) {
            best = own;
            most = worth;
        }
    }
    return best;
}

/* Only the best source need leave: a target that is itself the best does better to stay. But the
 * cell that it came from may be better reached from another. */
static void depart(struct search *s, struct way *way, ho_time t)
{
    totals_at(s, t + way->latency.preparation + way->slack);

    struct departure best = best_departure(s, way, t, NONE);

    if (best.worth == -INFINITY)
        return;
    HO_PUSH(s->scope, way->flying, best);
    if (best.back == NONE)
        return;

    struct departure other = best_departure(s, way, t, best.back);

    if (other.source != best.source)
        HO_PUSH(s->scope, way->flying, other);
}

static void land(struct search *s, struct way *way, ho_time until)
{
    ho_time whole = way->latency.preparation + way->latency.interruption;
    struct layer *layer = &s->layers.at[way->to];

    for (; way->landed < way->flying.count && way->flying.at[way->landed].decided + whole <= until;
         way->landed++) {
        const struct departure *departure = &way->flying.at[way->landed];
        ho_time t = departure->decided + whole;
        bool used = !s->problem.links_fail && departure->only == NONE &&
                    departure->worth > layer->worth + LEAST_GAIN_MBIT;

        totals_at(s, t + way->slack);

        struct totals totals = totals_at(s, t);

        if (used) {
            layer->worth = departure->worth;
            layer->arrival = s->kept.count;
            layer->arrived = t;
        }
        HO_EACH (c, layer->awake) {
            double bonus = worth_in(s, departure, *c) - total(totals, *c);

            if (bonus <= s->bonus[*c] || *c == departure->source ||
                (departure->only != NONE && *c != departure->only))
                continue;
            arrive(s, *c, bonus - access_risk_mbit(s, way, *c, departure->decided), departure,
                   s->kept.count, t, data_mbit(s, totals, *c));
            used |= s->last[*c] == s->kept.count;
        }
        if (used)
            HO_PUSH(s->scope, s->kept, *departure);
    }
    if (way->landed && 2 * way->landed >= way->flying.count) {
        way->flying.count -= way->landed;
        memmove(way->flying.at, way->flying.at + way->landed,
                way->flying.count * sizeof *way->flying.at);
        way->landed = 0;
    }
}

/* The cell that a UE without one would select: here the one with the best link, or NONE. */
static int select_cell(const struct search *s, ho_time t)
{
    int best = NONE;
    float best_db = 0;

    HO_EACH (layer, s->layers)
        HO_EACH (c, layer->awake) {
            float margin_db = ho_outlook_margins(&s->outlook, *c, t, t).access_db;

            if (margin_db >= best_db && !s->host->cell(s->host, *c + 1).scg_only) {
                best = *c;
                best_db = margin_db;
            }
        }
    return best;
}

/* Ends the stays whose T310 has expired by the sample at `t`, and re-establishes the best. */
static void monitor(struct search *s, ho_time t)
{
    struct totals totals = totals_at(s, t);
    struct departure *lost = &s->lost;

    HO_EACH (layer, s->layers)
        HO_EACH (c, layer->awake)
            if (s->bonus[*c] > -INFINITY &&
                ho_outlook_fails(&s->outlook, *c, t / s->truth->sample_interval)) {
                double worth =
                    total(totals, *c) + s->bonus[*c] - s->problem.price_mbit - FAILURE_MBIT;

                if (worth > lost->worth)
                    *lost = (struct departure){
                        t,    *c,   s->last[*c], worth,
                        NONE, NONE, true,        data_mbit(s, totals, *c) + s->stays[*c].mbit
                    };
                s->bonus[*c] = -INFINITY;
                s->last[*c] = NONE;
            }
    if (lost->worth == -INFINITY)
        return;
    if (lost->only == NONE) {
        lost->only = select_cell(s, t);
        s->recovered = t + ho_ms(fmax(s->truth->link_failure->reestablish_ms.ms, 0));
    } else if (t >= s->recovered) {
        int c = lost->only;

        lost->only = NONE;
        if (s->busy_until[c] && ho_outlook_margins(&s->outlook, c, t, t).access_db >= 0) {
            arrive(s, c, lost->worth - total(totals, c), lost, s->kept.count, t,
                   data_mbit(s, totals, c));
            HO_PUSH(s->scope, s->kept, *lost);
            lost->worth = -INFINITY;
        }
    }
}

/* Calls `visit` on the last departure of each history that may yet prove the best. */
static void each_history(struct search *s, int *places, void (*visit)(int *places, int *last))
{
    for (int c = 0; c < s->host->cell_count; c++)
        visit(places, &s->last[c]);
    visit(places, &s->lost.before);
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
    int *places = ho_alloc(s->scope, s->kept.count * sizeof *places);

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
    ho_free(s->scope, places);
}

static void trace_back(struct search *s, ho_time end)
{
    struct totals totals = totals_at(s, end);
    int cell = 0;

    for (int c = 1; c < s->host->cell_count; c++)
        if (total(totals, c) + s->bonus[c] > total(totals, cell) + s->bonus[cell])
            cell = c;
    if (s->problem.last_cell)
        cell = s->problem.last_cell - 1;

    int at = s->last[cell];

    double worth = total(totals, cell) + s->bonus[cell];

    s->schedule.mbit = worth > -INFINITY ? data_mbit(s, totals, cell) + s->stays[cell].mbit : worth;
    if (!s->problem.last_cell && s->lost.worth > worth) {
        s->schedule.mbit = s->lost.mbit;
        s->schedule.changes = 1;
        cell = s->lost.source;
        at = s->lost.before;
    }
    for (; at != NONE; at = s->kept.at[at].before) {
        const struct departure *departure = &s->kept.at[at];

        if (!departure->failed)
            HO_PUSH(&s->host->sim->scope, s->schedule.moves,
                    (struct ho_move){ departure->decided, departure->source + 1, cell + 1 });
        s->schedule.changes++;
        cell = departure->source;
    }
}

static void begin(struct search *s, ho_time now)
{
    int start = s->problem.cell - 1;

    lay_out(s);
    assert(s->layers.at);
    s->filled = now / s->truth->sample_interval;
    wake(s, start);
    HO_EACH (layer, s->layers)
        if (layer->first >= 0)
            wake(s, layer->first);

    struct totals totals = totals_at(s, now);

    arrive(s, start, -total(totals, start),
           &(struct departure){ .source = s->problem.previous - 1 }, NONE, now,
           data_mbit(s, totals, start));
}

static void step(struct search *s, ho_time sampled, ho_time now)
{
    ho_time end = s->problem.end;

    HO_EACH (way, s->ways) {
        ho_time t = ho_later(sampled + way->phase, now);

        HO_EACH (other, s->ways)
            land(s, other, ho_earlier(t, end));
        if (s->problem.links_fail && way == s->ways.at)
            monitor(s, t);
        if (t + way->latency.preparation + way->latency.interruption < end)
            depart(s, way, t);
        if (s->kept.count > 2 * s->needed + 4 * s->host->cell_count)
            drop_dead_ends(s);
    }
}

static void search(void *argument)
{
    struct search *first = argument;
    ho_time now = first->host->sim->queue.now, interval = first->truth->sample_interval;

    for (struct search *s = first; s; s = s->next)
        begin(s, now);
    for (ho_time sampled = now - now % interval; sampled < first->problem.end; sampled += interval)
        for (struct search *s = first; s; s = s->next)
            step(s, sampled, now);
    for (struct search *s = first; s; s = s->next) {
        HO_EACH (way, s->ways)
            land(s, way, s->problem.end);
        trace_back(s, s->problem.end);
    }
}

static void close_scope(void *scope)
{
    ho_scope_close(scope);
}

struct ho_schedule ho_optimum(struct ho_host *host, struct ho_truth *truth,
                              const struct ho_problem *problem, struct ho_schedule *plain)
{
    struct ho_scope *scope = ho_alloc(&host->sim->scope, sizeof *scope);
    struct search priced = { .scope = scope, .host = host, .truth = truth, .problem = *problem },
                  other = priced;

    other.problem.no_data_mbit_per_s = other.problem.ping_pong_mbit = 0;
    other.problem.links_fail = false;
    if (plain &&
        (problem->no_data_mbit_per_s > 0 || problem->ping_pong_mbit > 0 || problem->links_fail))
        priced.next = &other;

    /* A model in Lua raises its errors in the run's scope, past this function. */
    ho_defer(&host->sim->scope, close_scope, scope);
    if (!ho_try(scope, search, &priced))
        ho_pass_on(&host->sim->scope, &scope->error);
    ho_scope_close(scope);
    if (plain)
        *plain = priced.next ? other.schedule : priced.schedule;
    return priced.schedule;
}
