#include "models/phy/rate/mcs.h"

#include "models/phy/rate/block_size.h"

HO_PARAMS_OF(struct ho_mcs, HO_MCS_PARAMS);

/* Data resource elements in a block: NR's 12 symbols less DMRS, and LTE's by direction. */
enum {
    NR_DMRS = 12,
    NR_ELEMENTS = 12 * 12 - NR_DMRS,
    LTE_DOWNLINK_ELEMENTS = 120,
    LTE_UPLINK_ELEMENTS = 144
};

/* TS 38.214, tables 5.1.3.1-1 and -2: { bits a symbol, 1024 times the code rate }. */
/* clang-format off */
static const float nr_tables[2][HO_MOST_MCS][2] = {
    { { 2, 120 }, { 2, 157 }, { 2, 193 }, { 2, 251 }, { 2, 308 }, { 2, 379 }, { 2, 449 }, { 2, 526 }, { 2, 602 }, { 2, 679 },
      { 4, 340 }, { 4, 378 }, { 4, 434 }, { 4, 490 }, { 4, 553 }, { 4, 616 }, { 4, 658 }, { 6, 438 }, { 6, 466 }, { 6, 517 },
      { 6, 567 }, { 6, 616 }, { 6, 666 }, { 6, 719 }, { 6, 772 }, { 6, 822 }, { 6, 873 }, { 6, 910 }, { 6, 948 } },
    { { 2, 120 }, { 2, 193 }, { 2, 308 }, { 2, 449 }, { 2, 602 }, { 4, 378 }, { 4, 434 }, { 4, 490 }, { 4, 553 }, { 4, 616 },
      { 4, 658 }, { 6, 466 }, { 6, 517 }, { 6, 567 }, { 6, 616 }, { 6, 666 }, { 6, 719 }, { 6, 772 }, { 6, 822 }, { 6, 873 },
      { 8, 682.5F }, { 8, 711 }, { 8, 754 }, { 8, 797 }, { 8, 841 }, { 8, 885 }, { 8, 916.5F }, { 8, 948 } },
};
/* clang-format on */

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    p->cqi_period = ho_ms(p->cqi_period_ms);
    p->cqi_delay = ho_ms(p->cqi_delay_ms);
    p->steps_db[0] = (float)-p->step_db;
    p->steps_db[1] = (float)(p->step_db * p->target_bler / (1 - p->target_bler));
}

int ho_block_bytes(const struct ho_formats *formats, int mcs, int layers, int resource_blocks,
                   int symbols)
{
    const struct ho_format *format = &formats->by_mcs[mcs];

    if (formats->lte) /* a special subframe counts for three quarters: TS 36.213, 7.1.7 */
        return layers * ho_lte_block_bytes(format->size_index, symbols < 12 && resource_blocks > 1
                                                                   ? resource_blocks * 3 / 4
                                                                   : resource_blocks);
    return ho_nr_block_bits((12 * symbols - (layers > 2 ? 2 : 1) * NR_DMRS) * resource_blocks *
                                layers,
                            format->bits_per_symbol, format->code_rate) /
           8;
}

/* The threshold is Shannon's, with a gap that is fitted to Sionna's link-level curves for NR. */
static struct ho_format format_of(const struct ho_carrier *carrier, enum ho_direction direction,
                                  int table, int mcs)
{
    struct ho_format format = { .bits_per_symbol = (uint8_t)nr_tables[table][mcs][0],
                                .code_rate = nr_tables[table][mcs][1] / 1024 };
    float elements = NR_ELEMENTS, efficiency = (float)format.bits_per_symbol * format.code_rate;

    if (carrier->rat == HO_LTE) { /* TS 36.213, tables 7.1.7.1-1 and 8.6.1-1 */
        format.size_index = (uint8_t)(direction == HO_DOWNLINK ? mcs - (mcs > 9) - (mcs > 16)
                                                               : mcs - (mcs > 10) - (mcs > 20));
        elements = direction == HO_DOWNLINK ? LTE_DOWNLINK_ELEMENTS : LTE_UPLINK_ELEMENTS;
        efficiency = (float)ho_lte_block_bytes(format.size_index, 100) * 8 / 100 / elements;
    }
    format.block_bytes = efficiency * elements / 8;
    format.threshold_db = ho_to_db(exp2f(efficiency) - 1) + 1.3F + 0.19F * efficiency +
                          (float)((const params *)carrier->rate)->loss_db;
    return format;
}

/* The share of its transmissions that deliver a block, with Chase combining. */
static float harq_efficiency(const params *p, float sinr_db, float threshold_db)
{
    float unsent = 1, transmissions = 0;

    for (int n = 1; n <= p->max_transmissions && unsent > 1e-6F; n++) {
        transmissions += unsent;
        unsent *= ho_block_error_rate(sinr_db + ho_to_db((float)n), threshold_db);
    }
    return (1 - unsent) / transmissions;
}

/* The outer loop settles where it mixes two neighbouring schemes so that the target share fails. */
static float long_run_bytes(const struct ho_formats *formats, const int *bytes, int mcs, int last,
                            float sinr_db)
{
    const params *p = formats->settings;
    int next = mcs;

    while (next < last && bytes[next] <= bytes[mcs])
        next++;

    float own_db = formats->by_mcs[mcs].threshold_db, next_db = formats->by_mcs[next].threshold_db;
    float low = ho_block_error_rate(sinr_db, own_db), high = ho_block_error_rate(sinr_db, next_db);
    float mix = p->step_db > 0 && high > low
                    ? ho_minf(ho_maxf(((float)p->target_bler - low) / (high - low), 0), 1)
                    : 0;
    float own = harq_efficiency(p, sinr_db, own_db),
          other = mix > 0 ? harq_efficiency(p, sinr_db, next_db) : 1;

    return own > 0 ? ((1 - mix) * (float)bytes[mcs] + mix * (float)bytes[next]) /
                         ((1 - mix) / own + mix / other)
                   : 0;
}

const struct ho_formats *ho_formats_make(struct ho_sim *sim, const struct ho_carrier *carrier,
                                         enum ho_direction direction)
{
    if (!ho_is_mcs(carrier->rate))
        return NULL;

    const params *p = (const params *)carrier->rate;
    struct ho_formats *formats = ho_alloc(&sim->scope, sizeof *formats);
    int table = direction == HO_DOWNLINK && carrier->rat != HO_LTE &&
                (p->modulation < 0 ? !carrier->fr2 : p->modulation);
    int count = HO_MOST_MCS - table, mcs = p->mcs < 0 ? 0 : p->mcs,
        last = p->mcs < 0 ? count - 1 : mcs, bytes[HO_MOST_MCS];
    float margin_db = 0.075F * ho_to_db((float)((1 / p->target_bler - 1) / 9));

    if (mcs >= count || (p->modulation > 0 && carrier->rat == HO_LTE))
        ho_refuse(sim, p,
                  mcs >= count ? "rate.mcs.mcs can be at most 27 with 256qam"
                               : "rate.mcs.modulation can only be 64qam in LTE");
    *formats = (struct ho_formats){ p, .lte = carrier->rat == HO_LTE };
    for (int m = 0; m < count; m++) {
        formats->by_mcs[m] = format_of(carrier, direction, table, m);
        bytes[m] = ho_block_bytes(formats, m, 1, carrier->resource_blocks, 12);
    }
    for (int bin = 0; bin < HO_SINR_BINS; bin++) {
        float sinr_db = HO_LEAST_SINR_DB + (float)bin / HO_BINS_PER_DB,
              missed = ho_control_error_rate(sinr_db);

        while (mcs < last && formats->by_mcs[mcs + 1].threshold_db + margin_db <= sinr_db)
            mcs++;
        formats->mcs[bin] = (uint8_t)mcs;
        if (missed < 0.5F) /* below that, a UE reports that it is out of range */
            formats->mbps[bin] =
                (1 - missed) *
                long_run_bytes(formats, bytes, mcs, last, sinr_db + 0.5F / HO_BINS_PER_DB) * 8e3F /
                (float)carrier->slot;
    }
    return formats;
}

HO_VECTOR static void rate(const void *self, const struct ho_carrier *carrier,
                           struct ho_link_block *block)
{
    const float *mbps = carrier->formats[HO_DOWNLINK]->mbps;
    _Alignas(64) ho_lanes best = { 0 };

    for (int layers = 1; layers == 1 || (layers <= carrier->layers && layers <= block->antennas);
         layers++) {
        float loss_db = ho_layer_loss_db(layers, block->antennas);
        float gain = (float)layers *
                     (layers > 2 && carrier->rat != HO_LTE ? 1 - (float)NR_DMRS / NR_ELEMENTS : 1);

        HO_EACH_LANE (i)
            best[i] = ho_maxf(best[i], gain * mbps[ho_sinr_bin(block->sinr_db[i] - loss_db)]);
    }
    HO_EACH_LANE (i)
        block->mbps[i] = best[i];
}

HO_MODULE(ho_rate_model, rate_mcs) = {
    { HO_NAMED("rate", "mcs"),
      .doc = "The standard's MCS and transport block sizes, with link adaptation, block errors and "
             "HARQ. The other rate models send without errors.",
      .make = make },
    .rate = rate,
};

bool ho_is_mcs(const struct ho_rate *rate)
{
    return ho_module_of(rate) == &ho_rate_mcs;
}
