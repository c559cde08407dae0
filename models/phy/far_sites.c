/* A scan does not compute every mast either. Beyond a radius that holds three times the near ones,
 * it takes a share of them that falls with the square of distance, and weights each by the inverse.
 * So, while that is accurate, its cost grows only with the logarithm of the number of sites. */
#include "models/phy/far_sites.h"

#include "models/channel/pathloss/pathloss.h"
#include "models/channel/shadowing/shadowing.h"
#include "models/phy/phy.h"

#include <string.h>

enum {
    USUAL_EXACT_SITES = 100,
    NEAR_FOR_EACH_TRACKED = 2,
    WHOLE_FOR_EACH_NEAR = 3,
    LOS_FOR_EACH_WHOLE = 10, /* a rare line of sight can outweigh all nearer sites */
    LONGEST_STRIDE = 64
};

/* A scan plans for the UE to go this share of that radius. In a cluster of sites, it is the second
 * share of the radius that holds the near ones. */
#define TRAVEL_SHARE 0.125F
#define CLUSTER_TRAVEL_SHARE 0.3F
/* It sees the path at only 16 times, so it ends early if the UE goes this many times as far. */
#define LEEWAY 1.25F
/* It also ends once the carrier's mean activity has changed by this share. */
#define ACTIVITY_DRIFT 0.1F
/* The greatest standard error of interference plus noise, by an estimate that errs high. */
#define TOLERANCE 0.075F
/* And the greatest share of it that may be missed on average, which is 0.09 dB. */
#define BIAS_TOLERANCE 0.02F

/* Masts with the same models, in blocks of lanes. A stronger or taller one counts as nearer. */
struct ho_mast_class {
    int first, count;
    int whole; /* how many of them are never left to a sample */
    float *x_m, *y_m, *remoteness, *lot;
    const struct ho_wrap *wrap;
};

/* Over flat ground, a level grows with the square of the mast's height. */
static float strength_db(const struct ho_mast *mast)
{
    float dbm = -INFINITY;

    HO_EACH (emitter, mast->emitters)
        dbm = ho_maxf(dbm, emitter->peak_dbm);
    return dbm + 2 * ho_to_db(ho_maxf(mast->z_m, 10));
}

static void fill_class(struct ho_scope *scope, struct ho_mast_class *class, struct ho_mast **masts)
{
    const double golden_ratio = 0.6180339887498949; /* its multiples spread evenly */
    size_t size = (class->count + HO_LANES) * sizeof(float);
    float top_db = -INFINITY;

    class->x_m = ho_alloc_aligned(scope, size);
    class->y_m = ho_alloc_aligned(scope, size);
    class->remoteness = ho_alloc_aligned(scope, size);
    class->lot = ho_alloc_aligned(scope, size);
    for (int m = 0; m < class->count; m++)
        top_db = ho_maxf(top_db, strength_db(masts[m]));
    for (int m = 0; m < class->count; m++) {
        class->x_m[m] = masts[m]->x_m;
        class->y_m[m] = masts[m]->y_m;
        class->remoteness[m] = ho_from_db((top_db - strength_db(masts[m])) / 4);
        class->lot[m] = (float)fmod((m + 0.5) * golden_ratio, 1);
    }
}

static bool needs_every_site(const struct ho_pathloss_model *model)
{
    return !model->samplable;
}

static bool is_samplable(const struct ho_freq_layer *layer)
{
    HO_EACH (mast, layer->masts) {
        const struct ho_shadowing_model *shadowing =
            (*mast)->shadowing ? ho_module_of((*mast)->shadowing) : NULL;

        if (ho_pathloss_has((*mast)->pathloss, needs_every_site) ||
            (shadowing && !shadowing->samplable))
            return false;
    }
    return true;
}

static bool has_random_los(const struct ho_mast *mast)
{
    return ((const struct ho_pathloss_model *)ho_module_of(mast->pathloss))->states &&
           ((const struct ho_sighted *)mast->pathloss)->los == HO_LOS_RANDOM;
}

void ho_far_review(const struct ho_radio *radio, struct ho_freq_layer *layer)
{
    double sum = 0, squares = 0, count = layer->cells.count;

    if (!layer->near_count || layer->carrier.interference != HO_INTERFERENCE_LOAD)
        return;
    for (int r = 0; r < layer->cells.count; r++) {
        double activity = radio->activity[layer->rows[r].id];

        sum += activity;
        squares += activity * activity;
    }
    layer->mean_activity = (float)(sum / count);
    layer->activity_variance = (float)fmax((squares - sum * sum / count) / count, 0);
}

void ho_far_prepare(struct ho_radio *radio, struct ho_freq_layer *layer)
{
    struct ho_scope *scope = &radio->scenario->sim->scope;
    struct ho_mast **masts = layer->masts.at;
    int radiated = 0;

    if (layer->carrier.exact_sites < 0)
        layer->carrier.exact_sites = is_samplable(layer) ? USUAL_EXACT_SITES : HO_MAX_CELLS;
    HO_EACH (mast, layer->masts)
        radiated += (*mast)->emitters.count;

    /* With frequency reuse, only one mast in so many interferes. */
    double reuse = fmax((double)layer->channel_ends.count * layer->masts.count / radiated, 1);
    /* Fades come and go between a scan's 16 times, so less of the sum may be left to it. */
    double near = NEAR_FOR_EACH_TRACKED * layer->tracked_count * reuse *
                  (layer->carrier.fading.count ? 2 : 1);

    if (layer->masts.count <= layer->carrier.exact_sites ||
        layer->masts.count <= WHOLE_FOR_EACH_NEAR * near || radiated < layer->cells.count)
        return;
    layer->near_count = (int)near;
    radio->scans = true;
    for (int m = 0; m < layer->masts.count; m++) {
        if (!m || !ho_masts_alike(masts[m - 1], masts[m]) || masts[m - 1]->wrap != masts[m]->wrap)
            HO_PUSH(scope, layer->classes,
                    (struct ho_mast_class){ .first = m, .wrap = masts[m]->wrap });
        layer->classes.at[layer->classes.count - 1].count++;
    }
    HO_EACH (class, layer->classes) {
        class->whole = WHOLE_FOR_EACH_NEAR * layer->near_count *
                       (has_random_los(masts[class->first]) ? LOS_FOR_EACH_WHOLE : 1);
        fill_class(scope, class, masts + class->first);
    }
    ho_far_review(radio, layer);
}

/* The values end with a block of infinities. */
HO_INLINE int count_below(const float *values, int count, float threshold)
{
    _Alignas(64) ho_lanes counts = { 0 };

    for (int first = 0; first < count; first += HO_LANES) {
        HO_EACH_LANE (i)
            counts[i] += values[first + i] >= threshold ? 0 : 1;
    }
    return (int)ho_lanes_fold(counts, ho_addf);
}

/* The greatest threshold that at most `most` of the values are below. They are not negative, so it
 * can be found bit by bit. The array must have room for one more block. */
HO_INLINE float threshold_for(float *values, int count, int most)
{
    union ho_float_bits threshold = { 0 };

    HO_EACH_LANE (i)
        values[count + i] = INFINITY;
    if (count <= most)
        return INFINITY;
    for (int bit = 1 << 30, below = 0; bit && below != most; bit >>= 1) {
        union ho_float_bits tried = { .bits = threshold.bits | bit };

        below = count_below(values, count, tried.value);
        threshold = below <= most ? tried : threshold;
    }
    return threshold.value;
}

HO_INLINE void measure_class(const struct ho_mast_class *class, const struct ho_track *track,
                             float *restrict distances_m)
{
    float x_m = track->x_m[0], y_m = track->y_m[0];

    for (int first = 0; first < class->count; first += HO_LANES) {
        _Alignas(64) ho_lanes dx, dy;

        HO_EACH_LANE (i) {
            dx[i] = x_m - class->x_m[first + i];
            dy[i] = y_m - class->y_m[first + i];
        }
        if (class->wrap)
            ho_wrap_around(class->wrap, dx, dy);
        HO_EACH_LANE (i)
            distances_m[first + i] =
                sqrtf(dx[i] * dx[i] + dy[i] * dy[i]) * class->remoteness[first + i];
    }
}

/* How far the track gets from where the scan starts. */
HO_INLINE float travel_m(const struct ho_scan *scan, const struct ho_track *track)
{
    _Alignas(64) ho_lanes away_m2;

    HO_EACH_LANE (i) {
        float dx = track->x_m[i] - scan->x_m, dy = track->y_m[i] - scan->y_m,
              dz = track->z_m[i] - scan->z_m;

        away_m2[i] = dx * dx + dy * dy + dz * dz;
    }
    return sqrtf(ho_lanes_fold(away_m2, ho_maxf));
}

/* Returns how far a scan may plan to go. Leaves each mast's distance in `keys`, and its class's
 * radius in `weights`. */
HO_INLINE float measure_masts(const struct ho_freq_layer *layer, const struct ho_track *track,
                              struct ho_scratch *scratch)
{
    int count = layer->masts.count, near = layer->near_count, whole = WHOLE_FOR_EACH_NEAR * near;

    HO_EACH (class, layer->classes) {
        float *distances_m = scratch->keys + class->first;

        measure_class(class, track, distances_m);
        scratch->weights[class->first] = threshold_for(distances_m, class->count, class->whole);
    }

    float whole_m = layer->classes.count > 1 || layer->classes.at->whole != whole
                        ? threshold_for(scratch->keys, count, whole)
                        : scratch->weights[0];

    if (count_below(scratch->keys, count, TRAVEL_SHARE / CLUSTER_TRAVEL_SHARE * whole_m) > near)
        return CLUSTER_TRAVEL_SHARE * threshold_for(scratch->keys, count, near);
    return TRAVEL_SHARE * whole_m;
}

/* Lays the scan's track, with as long a stride as keeps it within `most_m`. */
HO_INLINE void plan(const struct ho_phy *phy, float most_m, struct ho_scan *scan,
                    struct ho_track *ahead)
{
    const struct ho_track *block = phy->tracked.track;

    scan->first_sample = block->first_sample;
    scan->switches = phy->radio->switches;
    scan->x_m = block->x_m[0];
    scan->y_m = block->y_m[0];
    scan->z_m = block->z_m[0];

    float block_m = travel_m(scan, block), stride = ho_minf(most_m / block_m, LONGEST_STRIDE);

    scan->reach_m = LEEWAY * ho_maxf(most_m, block_m);
    for (;;) {
        struct ho_leg leg = phy->tracked.legs->before;

        scan->stride = (int)ho_maxf(stride, 1);
        ho_track_fill(ahead, &phy->radio->sampling, phy->ue, &leg, scan->first_sample,
                      scan->stride);
        if (scan->stride == 1 || travel_m(scan, ahead) <= most_m)
            return;
        stride = (float)scan->stride * ho_minf(most_m / travel_m(scan, ahead), 0.9F);
    }
}

/* Lists the masts that the scan computes, and overwrites `weights` with theirs; 0 if pinned. */
HO_INLINE int draw_masts(const struct ho_freq_layer *layer, float slack_m,
                         struct ho_scratch *scratch)
{
    float *keys = scratch->keys;
    int count = 0;

    for (int p = 0; p < scratch->pinned_count; p++)
        keys[layer->rows[scratch->pinned[p]].mast] = -1;
    HO_EACH (class, layer->classes) {
        float whole_m = ho_maxf(scratch->weights[class->first] + slack_m, 1);

        for (int m = 0; m < class->count; m++) {
            float key = keys[class->first + m], weight = key / whole_m * key / whole_m;

            if (weight * class->lot[m] > 1)
                continue;
            scratch->masts[count] = class->first + m;
            keys[count++] = key < 0 ? 0 : ho_maxf(weight, 1);
        }
    }
    memcpy(scratch->weights, keys, count * sizeof *keys);
    return count;
}

static struct ho_selection select_masts(const struct ho_freq_layer *layer, const int *masts,
                                        int count, struct ho_scratch *scratch)
{
    struct ho_selection selection = { masts, scratch->rows, count, 0 };

    for (int m = 0; m < count; m++)
        HO_EACH (emitter, layer->masts.at[masts[m]]->emitters)
            scratch->rows[selection.row_count++] = emitter->row;
    return selection;
}

/* How far the mast's best cell is behind the strongest, plus 1 dB. */
HO_INLINE void find_lag(const struct ho_mast *mast, const ho_lanes top_dbm,
                        const struct ho_scratch *scratch, float *restrict lag_db)
{
    const float silent_db = 1e6F;

    HO_EACH_LANE (i)
        lag_db[i] = silent_db;
    HO_EACH (emitter, mast->emitters) {
        HO_EACH_LANE (i)
            lag_db[i] = ho_minf(1 + top_dbm[i] - scratch->levels.dbm[emitter->row][i], lag_db[i]);
    }
}

/* A mast's key is the least that it lags, at any time of the scan. */
HO_INLINE void rank_masts(const struct ho_freq_layer *layer, const struct ho_selection *drawn,
                          const ho_lanes top_dbm, struct ho_scratch *scratch)
{
    for (int m = 0; m < drawn->mast_count; m++) {
        _Alignas(64) ho_lanes lag_db;

        find_lag(layer->masts.at[drawn->masts[m]], top_dbm, scratch, lag_db);
        scratch->keys[m] = scratch->weights[m] > 0 ? ho_lanes_fold(lag_db, ho_minf) : 0;
    }
}

HO_INLINE bool is_near(float key, float threshold, int *ties)
{
    return key < threshold || (key == threshold && (*ties)-- > 0);
}

/* The interference on the strongest cell at each time of a scan. */
struct interference {
    _Alignas(64) ho_lanes top_dbm, channel; /* that cell's */
    ho_lanes power, variance, missed;       /* with noise, which is the unit */
};

HO_INLINE void find_strongest(const struct ho_freq_layer *layer, const struct ho_selection *drawn,
                              const struct ho_scratch *scratch, struct interference *restrict seen)
{
    HO_EACH_LANE (i) {
        seen->top_dbm[i] = HO_SILENT_DBM;
        seen->channel[i] = 0;
    }
    for (int r = 0; r < drawn->row_count; r++) {
        const float *dbm = scratch->levels.dbm[drawn->rows[r]];
        float channel = (float)layer->rows[drawn->rows[r]].channel;

        HO_EACH_LANE (i) {
            float before = seen->channel[i];

            seen->channel[i] = dbm[i] > seen->top_dbm[i] ? channel : before;
            seen->top_dbm[i] = ho_maxf(dbm[i], seen->top_dbm[i]);
        }
    }
}

/* A mast that is near for its level at one time alone might have peaked between two, unseen. Such
 * peaks are about as common as those that were seen (Good and Turing). */
HO_INLINE void count_lone_peak(const ho_lanes lag_db, const ho_lanes power, float threshold,
                               struct interference *restrict seen)
{
    _Alignas(64) ho_lanes peaks;

    HO_EACH_LANE (i)
        peaks[i] = lag_db[i] < threshold ? 1 : 0;
    if (ho_lanes_fold(peaks, ho_addf) != 1)
        return;
    for (int i = 1; i < HO_LANES - 1; i++) {
        float excess = peaks[i] * (power[i] - (power[i - 1] + power[i + 1]) / 2);

        seen->missed[i] += excess;
        seen->variance[i] += excess * excess;
    }
}

/* Keeps the `count` strongest masts as the near ones, and sums the others. A mast that stands for w
 * adds w (w - 1) times its power squared to the variance (Horvitz and Thompson). A load that is
 * held for the whole scan may come to be like any other cell's. */
HO_INLINE void split(const struct ho_phy *phy, const struct ho_freq_layer *layer,
                     const struct ho_selection *drawn, int count, struct ho_scan *scan,
                     struct ho_scratch *scratch, struct interference *restrict seen)
{
    float threshold = threshold_for(scratch->keys, drawn->mast_count, count);
    float per_noise = layer->carrier.interference_scale / layer->carrier.noise_mw;
    int ties = count - count_below(scratch->keys, drawn->mast_count, threshold);

    scan->near_count = 0;
    memset(scan->far_mw, 0, layer->channel_ends.count * sizeof(ho_lanes));
    HO_EACH_LANE (i) {
        seen->power[i] = 1;
        seen->variance[i] = seen->missed[i] = 0;
    }
    for (int m = 0; m < drawn->mast_count; m++) {
        bool near = is_near(scratch->keys[m], threshold, &ties);
        float weight = near ? 1 : scratch->weights[m];
        float unsure = near || scan->stride == 1 ? 0 : weight * weight * layer->activity_variance;
        _Alignas(64) ho_lanes active = { 0 }, full = { 0 };

        HO_EACH (emitter, layer->masts.at[drawn->masts[m]]->emitters) {
            const struct ho_row_facts *row = &layer->rows[emitter->row];
            const float *dbm = scratch->levels.dbm[emitter->row];
            float activity = phy->radio->activity[row->id], far = near ? 0 : weight * activity;
            float *sum_mw = scan->far_mw[row->channel], channel = (float)row->channel;

            HO_EACH_LANE (i) {
                float mw = ho_from_db(dbm[i]);
                float felt = mw * per_noise *
                             (float)((seen->channel[i] == channel) & (dbm[i] < seen->top_dbm[i]));

                sum_mw[i] += far * mw;
                active[i] += activity * felt;
                full[i] += felt;
            }
        }
        if (near)
            scan->near[scan->near_count++] = drawn->masts[m];
        if (near && scan->stride > 1) {
            _Alignas(64) ho_lanes lag_db;

            find_lag(layer->masts.at[drawn->masts[m]], seen->top_dbm, scratch, lag_db);
            count_lone_peak(lag_db, active, threshold, seen);
        }
        HO_EACH_LANE (i) {
            seen->power[i] += weight * active[i];
            seen->variance[i] +=
                weight * (weight - 1) * active[i] * active[i] + unsure * full[i] * full[i];
        }
    }
}

/* Interpolation between two times errs about as much as interpolation across one of them does. */
HO_INLINE bool is_accurate(const struct ho_freq_layer *layer, const struct ho_scan *scan,
                           const struct interference *seen)
{
    float per_noise = layer->carrier.interference_scale / layer->carrier.noise_mw, sum = 0,
          bias = 0;

    for (int i = 0; i < HO_LANES; i++) {
        const float *far_mw = scan->far_mw[(int)seen->channel[i]];
        int at = i < 1 ? 1 : i > HO_LANES - 2 ? HO_LANES - 2 : i;
        float miss =
            scan->stride > 1 ? per_noise * (far_mw[at] - (far_mw[at - 1] + far_mw[at + 1]) / 2) : 0;

        sum += (seen->variance[i] + miss * miss) / (seen->power[i] * seen->power[i]);
        bias += seen->missed[i] / seen->power[i];
    }
    return sum <= HO_LANES * TOLERANCE * TOLERANCE && bias <= HO_LANES * BIAS_TOLERANCE;
}

/* Tries the cheapest way first: the usual near masts, and then more of them. */
HO_INLINE bool try_masts(const struct ho_phy *phy, const struct ho_freq_layer *layer, int count,
                         struct ho_scan *scan, struct ho_scratch *scratch)
{
    struct ho_selection drawn = select_masts(layer, scratch->masts, count, scratch);
    struct interference seen;

    ho_link_budget(layer, &drawn, &scratch->track, &scratch->levels);
    find_strongest(layer, &drawn, scratch, &seen);
    rank_masts(layer, &drawn, seen.top_dbm, scratch);
    for (int times = 1; times <= HO_WIDE_FOR_EACH_NEAR; times++) {
        split(phy, layer, &drawn, times * layer->near_count, scan, scratch, &seen);
        if (is_accurate(layer, scan, &seen))
            return true;
    }
    return false;
}

/* A sample of the masts, or else all of them, or else the exact sum while the scan lasts. */
HO_VECTOR static void rescan(const struct ho_phy *phy, const struct ho_freq_layer *layer,
                             struct ho_scan *scan, struct ho_scratch *scratch)
{
    plan(phy, measure_masts(layer, phy->tracked.track, scratch), scan, &scratch->track);
    scan->mean_activity = layer->mean_activity;

    int count = draw_masts(layer, travel_m(scan, &scratch->track), scratch);

    while (!try_masts(phy, layer, count, scan, scratch)) {
        if (count == layer->masts.count) {
            scan->near_count = 0;
            return;
        }
        for (count = 0; count < layer->masts.count; count++) {
            scratch->masts[count] = count;
            scratch->weights[count] = 1;
        }
        for (int p = 0; p < scratch->pinned_count; p++)
            scratch->weights[layer->rows[scratch->pinned[p]].mast] = 0;
    }
}

HO_VECTOR static bool holds(const struct ho_phy *phy, const struct ho_freq_layer *layer,
                            const struct ho_scan *scan)
{
    const struct ho_cell *wanted = phy->tracked.wanted;
    bool found = !wanted || wanted->carrier != &layer->carrier || !scan->near_count;

    for (int m = 0; !found && m < scan->near_count; m++)
        found = scan->near[m] == layer->rows[wanted->index].mast;
    return found && scan->switches == phy->radio->switches &&
           fabsf(layer->mean_activity - scan->mean_activity) <=
               ACTIVITY_DRIFT * scan->mean_activity &&
           phy->tracked.track->first_sample <
               scan->first_sample + (int64_t)scan->stride * HO_LANES &&
           travel_m(scan, phy->tracked.track) <= scan->reach_m;
}

struct ho_selection ho_far_select(struct ho_phy *phy, const struct ho_freq_layer *layer,
                                  struct ho_scan *scan, struct ho_scratch *scratch)
{
    if (!holds(phy, layer, scan)) {
        ho_list_pinned(phy, layer, scratch);
        rescan(phy, layer, scan, scratch);
    }
    return scan->near_count ? select_masts(layer, scan->near, scan->near_count, scratch)
                            : layer->whole;
}

HO_VECTOR void ho_far_add(const struct ho_radio *radio, const struct ho_freq_layer *layer,
                          const struct ho_scan *scan, ho_lanes *untracked_mw)
{
    float since = (float)(radio->block_first - scan->first_sample);
    float per_sample = 1 / (float)scan->stride;

    for (int g = 0; g < layer->channel_ends.count; g++) {
        const float *restrict far_mw = scan->far_mw[g];
        float *restrict sum_mw = untracked_mw[g];

        HO_EACH_LANE (i) {
            float at = ho_minf((since + (float)i) * per_sample, HO_LANES - 1);
            int before = (int)ho_minf(at, HO_LANES - 2);

            sum_mw[i] +=
                far_mw[before] + (far_mw[before + 1] - far_mw[before]) * (at - (float)before);
        }
    }
}
