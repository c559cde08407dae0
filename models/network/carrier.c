#include "models/channel/freq_layer.h"
#include "models/phy/frame.h"
#include "models/phy/rate/mcs.h"

HO_PARAMS_OF(struct ho_carrier, HO_CARRIER_PARAMS);

#define THERMAL_NOISE_DBM_PER_HZ (-174)
#define FR2_FROM_MHZ 24250

/* Table 5.3.2-1 of TS 38.101-1 and of TS 38.101-2. At 60 kHz the two differ. */
static const struct {
    bool fr2;
    short subcarrier_khz, blocks_by_mhz[15][2];
} nr_bandwidths[] = {
    /* clang-format off */
    { false, 15, { { 3, 15 }, { 5, 25 }, { 7, 35 }, { 10, 52 }, { 15, 79 }, { 20, 106 }, { 25, 133 }, { 30, 160 },
                   { 35, 188 }, { 40, 216 }, { 45, 242 }, { 50, 270 } } },
    { false, 30, { { 5, 11 }, { 10, 24 }, { 15, 38 }, { 20, 51 }, { 25, 65 }, { 30, 78 }, { 35, 92 }, { 40, 106 },
                   { 45, 119 }, { 50, 133 }, { 60, 162 }, { 70, 189 }, { 80, 217 }, { 90, 245 }, { 100, 273 } } },
    { false, 60, { { 10, 11 }, { 15, 18 }, { 20, 24 }, { 25, 31 }, { 30, 38 }, { 35, 44 }, { 40, 51 }, { 45, 58 },
                   { 50, 65 }, { 60, 79 }, { 70, 93 }, { 80, 107 }, { 90, 121 }, { 100, 135 } } },
    { true,  60, { { 50, 66 }, { 100, 132 }, { 200, 264 } } },
    { true, 120, { { 50, 32 }, { 100, 66 }, { 200, 132 }, { 400, 264 } } },
    { true, 480, { { 400, 66 }, { 800, 124 }, { 1600, 248 } } },
    { true, 960, { { 400, 33 }, { 800, 62 }, { 1600, 124 }, { 2000, 148 } } },
    /* clang-format on */
};

static double usual_subcarrier_khz(const params *p)
{
    if (p->rat == HO_LTE)
        return 15;
    if (p->fr2)
        return 120;
    return p->freq_mhz >= 3000 || p->bandwidth_mhz > 50 ? 30 : 15;
}

static int usual_resource_blocks(const params *p)
{
    for (int i = 0; p->rat != HO_LTE && i < HO_COUNT(nr_bandwidths); i++) {
        const short(*row)[2] = nr_bandwidths[i].blocks_by_mhz;

        if (nr_bandwidths[i].subcarrier_khz != p->subcarrier_khz ||
            (p->subcarrier_khz == 60 && nr_bandwidths[i].fr2 != p->fr2))
            continue;
        for (int j = 0; j < HO_COUNT(nr_bandwidths[i].blocks_by_mhz); j++)
            if (row[j][0] == p->bandwidth_mhz)
                return row[j][1];
    }
    /* LTE fills nine tenths of each of its bandwidths but the least, which has 6 blocks. */
    double blocks = 0.9 * p->bandwidth_mhz * 1e3 / (12 * p->subcarrier_khz);

    return (int)fmax(1, p->bandwidth_mhz == 1.4 ? blocks - 0.5 : round(blocks));
}

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    if (p->object.id > HO_MAX_CARRIERS)
        ho_refuse(sim, p, "more than the limit of %d carriers", HO_MAX_CARRIERS);
    if (isnan(p->freq_mhz))
        p->freq_mhz = p->rat == HO_MMWAVE ? 28000 : 2000;
    if (isnan(p->bandwidth_mhz))
        p->bandwidth_mhz = p->rat == HO_MMWAVE ? 100 : 10;
    p->fr2 = p->rat == HO_MMWAVE || (p->rat == HO_NR && p->freq_mhz >= FR2_FROM_MHZ);
    if (isnan(p->subcarrier_khz))
        p->subcarrier_khz = usual_subcarrier_khz(p);
    if (p->resource_blocks < 0)
        p->resource_blocks = usual_resource_blocks(p);

    bool wideband = p->rsrp == HO_RSRP_WIDEBAND;
    double noise_hz = wideband ? p->bandwidth_mhz * 1e6 : p->subcarrier_khz * 1e3;

    p->log_freq_ghz = (float)log10(p->freq_mhz / 1e3);
    p->spread_db = wideband ? 0 : (float)(10 * log10(12.0 * p->resource_blocks));
    p->noise_mw = (float)(noise_hz * pow(10, (THERMAL_NOISE_DBM_PER_HZ + p->noise_figure_db) / 10));
    p->interference_scale = (float)pow(10, p->interference_db / 10);
    p->slot = ho_ms(15 / p->subcarrier_khz);
    if (p->duplex < 0)
        p->duplex =
            p->tdd_pattern || (p->rat != HO_LTE && p->freq_mhz >= 3000 && ho_is_mcs(p->rate))
                ? HO_TDD
                : HO_FDD;
    p->frame = ho_frame_make(sim, p);
    for (int direction = 0; direction < HO_DIRECTIONS; direction++)
        p->formats[direction] = ho_formats_make(sim, p, direction);
    HO_PUSH(&sim->scope, sim->scenario->layers, ho_layer_of(p));
}

HO_MODULE(ho_module, carrier_module) = {
    .kind = "carrier",
    .params = param_table,
    .size = sizeof(struct ho_freq_layer), /* which starts with the carrier */
    .doc = "A band, and how signals travel and carry data on it.",
    .role = HO_ENTITY,
    .make = make,
};
