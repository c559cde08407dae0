#include "models/phy/rlm.h"

#include "models/phy/phy.h"

static const struct ho_radio *radio_of(const struct ho_rlm *rlm)
{
    return rlm->link->phy->radio;
}

static double mean_sinr(const struct ho_link *link, ho_time now, const ho_time windows[2])
{
    return ho_link_mean_sinr(link, now, windows[link->cell->carrier->fr2]);
}

/* Counts the indication of that time. Returns whether it starts or stops T310. */
static bool count(const struct ho_rlm *rlm, ho_time t, struct ho_sync_counts *counts)
{
    const struct ho_link_failure *p = radio_of(rlm)->link_failure;
    bool running = rlm->out_of_sync; /* each mean is taken only if it can matter */
    bool good = (running || counts->out) && mean_sinr(rlm->link, t, p->in_window) > p->qin;
    bool out = (!running || good || counts->in) && mean_sinr(rlm->link, t, p->out_window) < p->qout;
    bool in = good && !out;

    /* Between the thresholds nothing is indicated, so neither run is broken. */
    counts->out = in ? 0 : counts->out + out;
    counts->in = out ? 0 : counts->in + in;
    return running ? in && counts->in >= p->n311 : out && counts->out >= p->n310;
}

static ho_time first_indication(const struct ho_radio *radio)
{
    ho_time step = ho_ms(radio->link_failure->indication_ms);

    return ho_now(radio->scenario) + (step - ho_now(radio->scenario) % step) % step;
}

static void await(struct ho_rlm *rlm, ho_time t)
{
    if (t < ho_next_sample(radio_of(rlm)->scenario))
        ho_timer_at(&radio_of(rlm)->scenario->sim->queue, &rlm->indication, t, HO_PHASE_TIMER);
}

static void indicate(struct ho_timer *timer)
{
    struct ho_rlm *rlm = HO_OWNER(timer, struct ho_rlm, indication);

    await(rlm, ho_now(radio_of(rlm)->scenario) + ho_ms(radio_of(rlm)->link_failure->indication_ms));
    if (!count(rlm, ho_now(radio_of(rlm)->scenario), &rlm->counts))
        return;
    rlm->out_of_sync = !rlm->out_of_sync;
    radio_of(rlm)->up->sync(rlm, !rlm->out_of_sync);
}

/* Whether any indication can matter before the next sample. */
static bool is_at_risk(struct ho_rlm *rlm)
{
    const struct ho_radio *radio = radio_of(rlm);
    const struct ho_link_failure *p = radio->link_failure;
    int lane = ho_current_lane(radio->scenario);

    if (rlm->link->block->sinr_db[lane] < p->qout_db && p->enabled)
        rlm->bad_until =
            ho_next_sample(radio->scenario) + p->out_window[rlm->link->cell->carrier->fr2];
    return rlm->out_of_sync || rlm->counts.out || ho_now(radio->scenario) < rlm->bad_until;
}

bool ho_rlm_try_sample(struct ho_rlm *rlm)
{
    const struct ho_link_failure *p = radio_of(rlm)->link_failure;

    if (!is_at_risk(rlm))
        return true;
    if (p->in_window_ms == 0 || p->out_window_ms == 0) /* a cell that goes off would show at once */
        return false;

    struct ho_sync_counts counts = rlm->counts;

    for (ho_time t = first_indication(radio_of(rlm)); t < ho_next_sample(radio_of(rlm)->scenario);
         t += ho_ms(p->indication_ms))
        if (count(rlm, t, &counts))
            return false;
    rlm->counts = counts;
    return true;
}

void ho_rlm_sample(struct ho_rlm *rlm)
{
    if (!ho_rlm_try_sample(rlm))
        await(rlm, first_indication(radio_of(rlm)));
}

void ho_rlm_start(struct ho_rlm *rlm)
{
    rlm->out_of_sync = false;
    rlm->counts = (struct ho_sync_counts){ 0 };
    rlm->indication.fire = indicate;
    ho_rlm_sample(rlm);
}

void ho_rlm_stop(struct ho_rlm *rlm)
{
    ho_timer_stop(&rlm->indication);
}

void ho_rlm_means_db(const struct ho_link *link, double *out_db, double *in_db)
{
    const struct ho_link_failure *p = link->phy->radio->link_failure;
    ho_time now = ho_now(link->phy->radio->scenario);

    *out_db = link->cell ? 10 * log10(mean_sinr(link, now, p->out_window)) : NAN;
    *in_db = link->cell ? 10 * log10(mean_sinr(link, now, p->in_window)) : NAN;
}

bool ho_link_carries_signalling(const struct ho_link *link)
{
    const struct ho_link_failure *p = link->phy->radio->link_failure;

    return !p->enabled || !p->lose_signalling || link->sinr_db >= p->qout_db;
}

bool ho_access_succeeds(struct ho_phy *phy, const struct ho_cell *cell)
{
    const struct ho_link_failure *p = phy->radio->link_failure;

    if (!p->enabled || cell->off)
        return !cell->off;
    return (p->lose_signalling ? ho_cell_sinr_db : ho_cell_snr_db)(phy, cell) >= p->qout_db;
}
