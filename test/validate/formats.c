/* Transport block sizes, and the SINR that each MCS needs. */
#include "test/validate/formats.h"

#include "models/phy/rate/block_size.h"
#include "test/validate/reference.h"
#include "test/validate/report.h"

/* The first three are reference channels of TS 38.101-4, A.3.2.1.1. All have 12 symbols. */
static const struct {
    int blocks, dmrs, table, mcs, layers, bits;
} channels[] = {
    { 6, 12, 1, 4, 1, 480 },
    { 52, 18, 1, 4, 1, 3904 },
    { 52, 12, 1, 19, 2, 42016 },
    { 273, 24, 2, 27, 4, 966896 },
};

static void check_channel(int i)
{
    const struct ho_formats *formats = downlink_formats(HO_NR, channels[i].table);
    const struct ho_format *f = &formats->by_mcs[channels[i].mcs];
    int blocks = channels[i].blocks, layers = channels[i].layers;

    ck_assert_int_eq(ho_nr_block_bits((144 - channels[i].dmrs) * blocks * layers,
                                      f->bits_per_symbol, f->code_rate),
                     channels[i].bits);
    if (channels[i].dmrs != 18) /* which no carrier has */
        ck_assert_int_eq(8 * ho_block_bytes(formats, channels[i].mcs, layers, blocks, 12),
                         channels[i].bits);
}

TEST(nr_blocks_have_the_standards_sizes)
{
    for (int i = 0; i < HO_COUNT(channels); i++)
        check_channel(i);
    report(0, "NR transport block sizes",
           format("%d from TS 38.101-4 and TS 38.214", (int)HO_COUNT(channels)), "equal", "0");
}

TEST(lte_blocks_have_the_standards_sizes)
{
    static const int widths[] = { 6, 25, 100 };
    const struct ho_formats *formats = downlink_formats(HO_LTE, 1);
    double least_db = INFINITY, most_db = -INFINITY, sum_db = 0;

    import_reference("user_plane/lte_mcs_sinr");
    ck_assert_double_eq(number("SELECT count(*) FROM reference"), HO_MOST_MCS);
    for (int row = 1; row <= HO_MOST_MCS; row++) {
        int mcs = (int)reference_value(row, "mcs");
        double db = formats->by_mcs[mcs].threshold_db - reference_value(row, "sinr_100_db");

        for (int i = 0; i < HO_COUNT(widths); i++)
            ck_assert_double_eq(8 * ho_block_bytes(formats, mcs, 1, widths[i], 12),
                                reference_value(row, format("block_bits_%d", widths[i])));
        least_db = fmin(least_db, db);
        most_db = fmax(most_db, db);
        sum_db += db;
    }
    report(1, "LTE transport block sizes",
           format("%d from ns-3", HO_MOST_MCS * (int)HO_COUNT(widths)), "equal", "0");
    report(3, "LTE SINR for 10% block errors, on 100 resource blocks", "ns-3's error model",
           format("%+.1f to %+.1f dB, mean %+.1f", least_db, most_db, sum_db / HO_MOST_MCS),
           "not checked");
}

TEST(nr_thresholds_lie_within_sionnas_brackets)
{
    int brackets = 0;

    import_reference("user_plane/nr_mcs_sinr");
    for (int row = 1; row <= number("SELECT count(*) FROM reference"); row++) {
        const struct ho_format *f = &downlink_formats(HO_NR, (int)reference_value(row, "\"table\""))
                                         ->by_mcs[(int)reference_value(row, "mcs")];

        ck_assert_double_eq(f->bits_per_symbol, reference_value(row, "bits_per_symbol"));
        ck_assert_double_eq(1024 * f->code_rate, reference_value(row, "rate_x1024"));
        if (reference_value(row, "sionna_above_db = ''"))
            continue;
        ck_assert_double_ge(f->threshold_db, reference_value(row, "sionna_above_db"));
        ck_assert_double_le(f->threshold_db, reference_value(row, "sionna_below_db"));
        brackets++;
    }
    ck_assert_int_gt(brackets, 0);
    report(2, "NR SINR for 10% block errors (fitted)",
           format("%d brackets from Sionna 1.2.1", brackets), "within all", "the bracket");
}
