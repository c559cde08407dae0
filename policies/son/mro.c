/* Mobility robustness optimisation (TS 38.300, 15.5.2): A3, with each pair's offset moved by the
 * failures and ping-pongs that are charged to it, as the view `cell_pairs` charges them. */
#include "policies/classic/a3.h"

#include <string.h>

/* clang-format off */
#define PARAMS(X) \
    HO_A3_PARAMS(X, unset, 1, 160, 480) \
    X(NUMBER, step_db, 3, 0, 24, "How far a failure moves an offset") \
    X(NUMBER, ping_pong_step_db, 0.25, 0, 24, "How far a ping-pong lowers the offset of its first handover") \
    X(NUMBER, max_offset_db, 24, 0, 24, "The farthest from 0 that it moves an offset") \
    X(NUMBER, min_gap_db, 0.5, 0, 100, "The least sum of the leads that a handover and its return need, so that a UE at rest cannot bounce") \
    X(NUMBER, short_stay_ms, 5000, 0, HO_MAX_DELAY_MS, "A too-late failure this soon after a handover also lowers that handover's offset") \
    X(NUMBER, stop_s, unset, 0, 1e9, "When it stops adapting; unset, never")
/* clang-format on */
HO_PARAMS(PARAMS);

/* A UE that leaves a cell this close to Qout had to, even if it soon returns. */
enum { NEAR_QOUT_DB = 4 };

/* The handover that brought a UE to its cell. `source` is 0 if it came another way. */
struct arrival {
    int source;
    double complete_ms, source_sinr_db;
};

static void move(const params *p, struct ho_host *host, int cell, int neighbour, double by_db)
{
    if (by_db == 0 || ho_to_seconds(host->sim->queue.now) >= p->stop_s)
        return;

    double lead_db = fmax(host->execution_lead_db, p->offset_db + p->hysteresis_db);
    double db = fmin(fmax(host->offset_db(host, cell, neighbour) + by_db, -p->max_offset_db),
                     p->max_offset_db);
    double most_back_db = fmax(2 * lead_db - p->min_gap_db, 0) - db;

    if (host->offset_db(host, neighbour, cell) > most_back_db)
        host->set_offset(host, neighbour, cell, most_back_db);
    host->set_offset(host, cell, neighbour, db);
}

static void failure(void *self, struct ho_host *host, const struct ho_failure_record *f)
{
    const params *p = self;
    struct arrival *last = host->memory(host, f->ue);
    double stay_ms = f->t_ms - last->complete_ms;

    if (!strcmp(f->class, "too_late")) {
        if (last->source && last->source != f->cell && stay_ms >= 0 && stay_ms < p->short_stay_ms)
            move(p, host, last->source, f->cell, -p->step_db);
        move(p, host, f->cell, f->tried_cell, p->step_db);
    } else if (!strcmp(f->class, "too_early"))
        move(p, host, f->blamed_source, f->cell, -p->step_db);
    else if (!strcmp(f->class, "wrong_cell")) {
        move(p, host, f->blamed_source, f->cell, -p->step_db);
        move(p, host, f->blamed_source, f->tried_cell, p->step_db);
    }
    last->source = 0;
}

static void outcome(void *self, struct ho_host *host, const struct ho_handover_record *h)
{
    const params *p = self;

    if (strcmp(h->outcome, "success") != 0 || !strcmp(h->event, "recovery"))
        return;

    struct arrival *last = host->memory(host, h->ue);

    if (h->target == h->previous && h->stay_ms < ho_to_ms(host->ping_pong) &&
        !(last->source_sinr_db < host->qout_db + NEAR_QOUT_DB))
        move(p, host, h->previous, h->source, -p->ping_pong_step_db);
    *last = (struct arrival){ h->source, h->complete_ms, h->source_sinr_db };
}

HO_MODULE(ho_policy_model, policy_mro) = {
    { HO_NAMED("policy", "mro"),
      .doc = "A3 that learns an offset for each pair of cells from its failures and ping-pongs." },
    .ue_size = sizeof(struct arrival),
    .start = ho_a3_start,
    .triggers = ho_a3_triggers,
    .decide = ho_decide_strongest,
    .outcome = outcome,
    .failure = failure,
};
