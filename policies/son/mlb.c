/* Mobility load balancing (TS 38.300, 15.5.1): A3, with the border between two cells moved a step
 * at a time into the more crowded one. */
#include "policies/classic/a3.h"

/* clang-format off */
#define PARAMS(X) \
    HO_A3_PARAMS(X, unset, 1, 160, 480) \
    X(NUMBER, period_ms, 1000, 1, HO_MAX_DELAY_MS, "How often UEs report their neighbours, and borders move") \
    X(NUMBER, step_db, 0.5, 0.01, 24, "How far a border moves at a time") \
    X(NUMBER, max_offset_db, unset, 0, 24, "The farthest that it moves; unset, 10, or 6 with candidates, whose use the network cannot refuse") \
    X(NUMBER, high_load, 0.7, 0, 1, "A cell sheds UEs from this load up; below half of it in both cells, their border moves back") \
    X(NUMBER, imbalance, 1.3, 1, 100, "It sheds them only to a cell where a UE would get this many times the airtime") \
    X(NUMBER, min_sinr_db, -4, -100, 100, "For load's sake no UE is sent to a cell whose SINR is below this, or kept on one 2 dB below it")
/* clang-format on */

enum { A3 = 1, SURVEY, POOR_LINK }; /* the triggers */
enum { PERIODS_TO_REGAIN_A_STEP = 100, RESCUE_MARGIN_DB = 2, FAILURE_DB = 3 };

/* Of a cell with a neighbour of a higher id. Their two offsets move oppositely, which keeps the
 * hysteresis between them. */
struct border {
    int neighbour;
    int way; /* of the last period's step: 1 if the cell shed UEs, -1 if the neighbour did */
    double shift_db; /* added to the cell's offset for the neighbour, and taken from the reverse */
    double most_db[2]; /* that the shift may be, downwards and upwards */
};

struct crowd {
    double load;
    int ues;
};

struct cell {
    HO_LIST(struct border) borders;
    struct crowd expected; /* as the period began, and with the UEs sent for load's sake since */
};

struct mlb {
    HO_MEMBERS(PARAMS)
    struct cell *cells; /* by id */
};
HO_PARAMS_OF(struct mlb, PARAMS);

static void start(void *self, struct ho_host *host)
{
    params *p = self;

    ho_a3_start(self, host);
    if (isnan(p->max_offset_db))
        p->max_offset_db = host->has_candidates ? 6 : 10;
    p->cells = ho_alloc(&host->sim->scope, (host->cell_count + 1) * sizeof *p->cells);
    host->set_timer(host, ho_ms(p->period_ms), 0);
}

static int triggers(const void *self, struct ho_trigger out[HO_MAX_TRIGGERS])
{
    const params *p = self;

    ho_a3_triggers(self, out);
    out[SURVEY - 1] = (struct ho_trigger){ .event = HO_PERIODIC,
                                           .quantity = p->quantity,
                                           .report_interval_ms = p->period_ms,
                                           .carriers = p->carriers };
    out[POOR_LINK - 1] = (struct ho_trigger){ .event = HO_A2,
                                              .quantity = HO_SINR,
                                              .threshold_db = p->min_sinr_db - RESCUE_MARGIN_DB,
                                              .report_interval_ms = p->report_interval_ms,
                                              .carriers = p->carriers };
    return POOR_LINK;
}

static struct border *find_border(const params *p, int a, int b)
{
    HO_EACH (border, p->cells[a < b ? a : b].borders)
        if (border->neighbour == (a < b ? b : a))
            return border;
    return NULL;
}

/* How much of the offset that `from` gives `to` is this policy's. */
static double push_db(const params *p, int from, int to)
{
    const struct border *border = find_border(p, from, to);

    return border ? (from < to ? border->shift_db : -border->shift_db) : 0;
}

/* The airtime that a UE can claim: what is idle, or an equal share if that is more. */
static double share(struct crowd crowd)
{
    return fmax(1 - crowd.load, 1 / fmax(crowd.ues, 1));
}

/* With one UE more or less of those that `from` has. */
static struct crowd with(struct crowd crowd, int ues, struct crowd from)
{
    return (struct crowd){ crowd.load + ues * from.load / fmax(from.ues, 1), crowd.ues + ues };
}

static bool gains(struct crowd from, struct crowd to, double factor)
{
    return share(with(to, 1, from)) > factor * share(from);
}

static bool should_shed(const params *p, struct crowd from, struct crowd to)
{
    return from.load >= p->high_load && gains(from, to, p->imbalance);
}

/* From now on the border stays that far short of where it is. */
static void hold_back(struct border *border, double by_db)
{
    border->most_db[border->shift_db > 0] = fmax(fabs(border->shift_db) - by_db, 0);
}

/* So that a limit which creeps back does not move the border in every period. */
static double whole_steps_db(const params *p, double db)
{
    return db < p->max_offset_db ? p->step_db * floor(db / p->step_db + 1e-9) : db;
}

static void review_border(const params *p, struct ho_host *host, int cell, struct border *border)
{
    int neighbour = border->neighbour;
    struct crowd own = p->cells[cell].expected, other = p->cells[neighbour].expected;
    int way = should_shed(p, own, other) - should_shed(p, other, own);
    double db = border->shift_db + way * p->step_db;

    for (int i = 0; i < 2; i++)
        border->most_db[i] =
            fmin(border->most_db[i] + p->step_db / PERIODS_TO_REGAIN_A_STEP, p->max_offset_db);
    /* One step has turned the imbalance round, so a herd has crossed. */
    if (way * border->way < 0 && way * border->shift_db < 0)
        hold_back(border, 2 * p->step_db);
    border->way = way;
    if (fmax(own.load, other.load) < p->high_load / 2)
        db -= copysign(fmin(p->step_db, fabs(db)), db);

    double by_db = fmin(fmax(db, -whole_steps_db(p, border->most_db[0])),
                        whole_steps_db(p, border->most_db[1])) -
                   border->shift_db;

    if (by_db == 0)
        return;
    border->shift_db += by_db;
    host->set_offset(host, cell, neighbour, host->offset_db(host, cell, neighbour) + by_db);
    host->set_offset(host, neighbour, cell, host->offset_db(host, neighbour, cell) - by_db);
}

static void review(void *self, struct ho_host *host, int tag)
{
    params *p = self;

    for (int id = 1; id <= host->cell_count; id++) {
        struct ho_cell_facts facts = host->cell(host, id);

        p->cells[id].expected = (struct crowd){ facts.load, facts.served };
    }
    for (int id = 1; id <= host->cell_count; id++)
        HO_EACH (border, p->cells[id].borders)
            review_border(p, host, id, border);
    host->set_timer(host, ho_ms(p->period_ms), 0);
}

static void learn_borders(params *p, struct ho_host *host, const struct ho_report *report)
{
    int own = report->serving.cell;

    for (int i = 0; i < report->count; i++) {
        int other = report->neighbours[i].cell;

        if (report->neighbours[i].value[p->quantity] >
                report->serving.value[p->quantity] - p->max_offset_db &&
            !find_border(p, own, other))
            HO_PUSH(&host->sim->scope, p->cells[own < other ? own : other].borders,
                    (struct border){ .neighbour = own < other ? other : own,
                                     .most_db = { p->max_offset_db, p->max_offset_db } });
    }
}

/* Whether A3 would hold without this policy's offsets. Without an `offset_db`, a decision only
 * prepares a candidate, which is always worth it. */
static bool leads_anyway(const params *p, struct ho_host *host, const struct ho_reading *serving,
                         const struct ho_reading *other)
{
    double lead_db = other->value[p->quantity] - serving->value[p->quantity] +
                     host->offset_db(host, serving->cell, other->cell) -
                     push_db(p, serving->cell, other->cell);

    return !(lead_db <= p->offset_db + p->hysteresis_db);
}

/* An offset cannot part UEs that stand together, so they are counted as they go. */
static bool admit(params *p, const struct ho_reading *serving, const struct ho_reading *other)
{
    struct crowd *from = &p->cells[serving->cell].expected, *to = &p->cells[other->cell].expected;

    if (other->value[HO_SINR] < p->min_sinr_db || !gains(*from, *to, 1))
        return false;
    *to = with(*to, 1, *from);
    *from = with(*from, -1, *from);
    return true;
}

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    params *p = self;
    const struct ho_reading *serving = &report->serving;

    if (report->trigger == SURVEY) {
        learn_borders(p, host, report);
        return HO_STAY;
    }
    for (int i = 0; i < report->count; i++) {
        const struct ho_reading *other = &report->neighbours[i];
        double db = push_db(p, serving->cell, other->cell);

        if (report->trigger == POOR_LINK
                ? db < 0 && leads_anyway(p, host, serving, other)
                : db <= 0 || leads_anyway(p, host, serving, other) || admit(p, serving, other))
            return other->cell;
    }
    return HO_STAY;
}

/* The UE may have been kept from the cell that it then tried, or pushed into the one that failed.
 */
static void failure(void *self, struct ho_host *host, const struct ho_failure_record *f)
{
    const params *p = self;

    if (f->tried_cell && push_db(p, f->cell, f->tried_cell) < 0)
        hold_back(find_border(p, f->cell, f->tried_cell), FAILURE_DB);
    if (f->blamed_source && push_db(p, f->blamed_source, f->cell) > 0)
        hold_back(find_border(p, f->blamed_source, f->cell), FAILURE_DB);
}

HO_MODULE(ho_policy_model, policy_mlb) = {
    { HO_NAMED("policy", "mlb"),
      .doc = "A3 that moves UEs from crowded cells to their neighbours, by the offsets of pairs." },
    .start = start,
    .triggers = triggers,
    .decide = decide,
    .failure = failure,
    .timer = review,
};
