#include "policies/rate/rates.h"

enum { MOST_MISSES = 5 };

float ho_rates_share(const struct ho_cell_facts *cell, bool serving)
{
    double users = fmax(cell->served + !serving, 1);

    return (float)fmax(1 - cell->load * (serving ? (users - 1) / users : 1), 1 / users);
}

static int find(const struct ho_rates *rates, int cell)
{
    for (int s = 0; s < HO_LANES; s++)
        if (rates->cells[s] == cell)
            return s;
    return -1;
}

/* A newcomer takes the worst slot of those that the report does not list. */
static int make_room(struct ho_rates *rates, const bool taken[HO_LANES], int cell, int filters)
{
    const float *slowest = rates->smooth_mbps[filters - 1];
    int worst = -1;

    for (int s = 0; s < HO_LANES; s++)
        if (!taken[s] && (worst < 0 || slowest[s] < slowest[worst]))
            worst = s;
    rates->cells[worst] = cell;
    for (int f = 0; f < filters; f++)
        rates->smooth_mbps[f][worst] = 0;
    return worst;
}

/* A good cell drops out of a full list when it fades for a moment. Taking that for no signal would
 * favour the serving cell, which is always reported, and so the adviser that chose it. */
static void guess_unlisted(struct ho_rates *rates, const struct ho_report *report)
{
    const double db_a_miss = 4;
    double last_db = report->neighbours[HO_MAX_NEIGHBOURS - 2].value[HO_SINR];

    for (int s = 0; s < HO_LANES; s++) {
        bool near =
            report->count == HO_MAX_NEIGHBOURS && rates->cells[s] && rates->misses[s] < MOST_MISSES;
        double guess_db = near ? last_db - db_a_miss * rates->misses[s] : -INFINITY;

        rates->likely_db[s] = rates->misses[s] ? (float)guess_db : rates->sinr_db[s];
    }
}

static bool is_among(const struct ho_secondary_reading *secondaries, int count, int cell)
{
    for (int i = 0; i < count; i++)
        if (secondaries[i].reading.cell == cell)
            return true;
    return false;
}

static float share_of(struct ho_host *host, int id, bool serves)
{
    struct ho_cell_facts cell = host->cell(host, id);

    return ho_rates_share(&cell, serves);
}

void ho_rates_update(struct ho_rates *rates, struct ho_host *host, const struct ho_report *report,
                     const struct ho_rating *rating, const double *filters_ms, int filters)
{
    bool first = !rates->cells[0], taken[HO_LANES] = { 0 };
    int slots[1 + HO_MAX_NEIGHBOURS];
    struct ho_secondary_reading secondaries[HO_MAX_SECONDARIES];
    int secondary_count = host->secondaries(host, report->ue, secondaries);
    float load_weight =
        isnan(rating->load_weight) ? host->is_greedy(host, report->ue) : (float)rating->load_weight;

    rates->step_s = first ? 0 : (float)ho_to_seconds(report->sent - rates->at);
    rates->at = report->sent;
    rates->weak_db = (float)(host->qout_db + rating->rescue_db);
    for (int s = 0; s < HO_LANES; s++) {
        rates->misses[s] += rates->misses[s] < MOST_MISSES;
        rates->sinr_db[s] = -INFINITY;
    }
    for (int i = 0; i <= report->count; i++)
        if ((slots[i] = find(rates, i ? report->neighbours[i - 1].cell : report->serving.cell)) >=
            0)
            taken[slots[i]] = true;
    for (int i = 0; i <= report->count; i++) {
        const struct ho_reading *reading = i ? &report->neighbours[i - 1] : &report->serving;
        int s = slots[i] >= 0 ? slots[i] : make_room(rates, taken, reading->cell, filters);
        bool serves = !i || is_among(secondaries, secondary_count, reading->cell);

        taken[s] = true;
        rates->misses[s] = 0;
        rates->sinr_db[s] = ho_maxf(reading->value[HO_SINR], -INFINITY);
        rates->share[s] =
            load_weight ? powf(share_of(host, reading->cell, serves), load_weight) : 1;
        rates->serving = i ? rates->serving : s;
        rates->clearest =
            i && rates->sinr_db[s] <= rates->sinr_db[rates->clearest] ? rates->clearest : s;
    }
    guess_unlisted(rates, report);
    host->rates_mbps(host, rates->cells, rates->likely_db, rates->mbps, HO_LANES);
    HO_EACH_LANE (s)
        rates->mbps[s] *= rates->share[s];
    for (int f = 0; f < filters; f++) {
        float weight = first || !(filters_ms[f] > 0)
                           ? 1
                           : 1 - expf(-1000 * rates->step_s / (float)filters_ms[f]);

        for (int s = 0; s < HO_LANES; s++) {
            float mbps =
                rates->smooth_mbps[f][s] + weight * (rates->mbps[s] - rates->smooth_mbps[f][s]);

            rates->smooth_mbps[f][s] = mbps > 1e-9F ? mbps : 0; /* subnormal numbers are slow */
        }
    }
}

int ho_rates_best(const struct ho_rates *rates, const ho_lanes values)
{
    int best = rates->clearest;

    for (int s = 0; s < HO_LANES; s++)
        if (rates->sinr_db[s] > rates->weak_db && values[s] > values[best])
            best = s;
    return best;
}

int ho_rates_follow(const struct ho_rates *rates, int from, int best, const ho_lanes values,
                    float margin, float rescue_lead_db)
{
    bool sinking = rates->likely_db[from] < rates->weak_db &&
                   rates->sinr_db[best] > rates->likely_db[from] + rescue_lead_db;

    return sinking || values[best] > values[from] + margin ? best : from;
}
