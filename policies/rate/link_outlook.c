#include "policies/rate/link_outlook.h"

static int samples_in(const struct ho_truth *truth, ho_time window)
{
    return (int)ho_later(window / truth->sample_interval, 1);
}

struct ho_link_outlook ho_outlook_open(struct ho_scope *scope, const struct ho_truth *truth,
                                       int cell_count, int rows)
{
    struct ho_link_outlook outlook = { truth, 1,
                                       ho_alloc(scope, cell_count * sizeof *outlook.cells), scope };

    for (int c = 0; c < cell_count; c++) {
        struct ho_cell_outlook *cell = &outlook.cells[c];
        bool fr2 = ho_truth_is_fr2(truth, c + 1);

        cell->out_samples = samples_in(truth, truth->link_failure->out_window[fr2]);
        cell->in_samples = samples_in(truth, truth->link_failure->in_window[fr2]);
        while (outlook.rows <= rows + ho_later(cell->out_samples, cell->in_samples))
            outlook.rows *= 2;
    }
    return outlook;
}

static struct ho_link_sample *sample_of(const struct ho_link_outlook *outlook, int c,
                                        int64_t sample)
{
    return &outlook->cells[c].ring[sample & (outlook->rows - 1)];
}

void ho_outlook_clear(struct ho_link_outlook *outlook, int c)
{
    struct ho_cell_outlook *cell = &outlook->cells[c];

    if (!cell->ring)
        cell->ring = ho_alloc(outlook->scope, outlook->rows * sizeof *cell->ring);
    for (int i = 0; i < outlook->rows; i++)
        cell->ring[i] = (struct ho_link_sample){ { -INFINITY, -INFINITY }, 0 };
}

void ho_outlook_add(struct ho_link_outlook *outlook, int c, int64_t sample, int lane)
{
    struct ho_link_sample *own = sample_of(outlook, c, sample);

    own->margins = ho_truth_margins(outlook->truth, c + 1, lane);
    sample_of(outlook, c, sample + 1)->sinr_sum =
        own->sinr_sum + ho_from_db(outlook->truth->sinr_db[c][lane]);
}

struct ho_margins ho_outlook_margins(const struct ho_link_outlook *outlook, int c, ho_time from,
                                     ho_time to)
{
    ho_time interval = outlook->truth->sample_interval;
    struct ho_margins least = { INFINITY, INFINITY };

    for (int64_t sample = from / interval; sample * interval <= to; sample++) {
        struct ho_margins margins = sample_of(outlook, c, sample)->margins;

        least.command_db = ho_minf(least.command_db, margins.command_db);
        least.access_db = ho_minf(least.access_db, margins.access_db);
    }
    return least;
}

void ho_outlook_join(struct ho_link_outlook *outlook, int c, ho_time t)
{
    outlook->cells[c].joined = t;
    outlook->cells[c].expiry = HO_NEVER;
}

/* NaN until the UE has been in the cell for the whole window. */
static double mean_sinr(const struct ho_link_outlook *outlook, int c, int64_t sample, int window)
{
    int64_t first = sample + 1 - window;

    if (first < outlook->cells[c].joined / outlook->truth->sample_interval)
        return NAN;
    return (sample_of(outlook, c, sample + 1)->sinr_sum - sample_of(outlook, c, first)->sinr_sum) /
           window;
}

bool ho_outlook_fails(struct ho_link_outlook *outlook, int c, int64_t sample)
{
    const struct ho_link_failure *p = outlook->truth->link_failure;
    struct ho_cell_outlook *cell = &outlook->cells[c];
    ho_time t = sample * outlook->truth->sample_interval;

    if (cell->expiry <= t)
        return true;
    if (mean_sinr(outlook, c, sample, cell->out_samples) < p->qout)
        cell->expiry = ho_earlier(cell->expiry, t + ho_ms(p->t310_ms));
    else if (cell->expiry < HO_NEVER && mean_sinr(outlook, c, sample, cell->in_samples) > p->qin)
        cell->expiry = HO_NEVER;
    return false;
}
