#include "models/input/log/readings.h"

#include "models/input/log/fields.h"

#define LEAST_SIMULATED_DBM (-400)

/* The reporting ranges of TS 38.133, 10.1, which hold those of LTE. Modems give SINRs beyond the
 * reported -23 to 40 dB, and no cell's RSRQ reaches 0 dB. */
static const struct {
    double min, max;
    const char *what, *remedy;
} ranges[] = {
    { -156, -30, "RSRP in dBm", "is it an RSRQ, in another unit, or are the columns shifted?" },
    { -43, -0.5, "RSRQ in dB", "convert it, or leave it unread with columns = { rsrq_db = \"\" }" },
    { -40, 50, "SINR in dB", "convert it, or leave it unread with columns = { sinr_db = \"\" }" },
};

/* Those that tools are known to write, and the ends of integer types. */
static bool is_usual_placeholder(double value)
{
    static const double usual[] = { 0, 1, 99, 127, 128, 164, 200, 255, 340, 999 };

    for (int i = 0; i < HO_COUNT(usual); i++)
        if (fabs(value) == usual[i])
            return true;
    return fabs(value) > 3000;
}

double ho_log_reading(struct ho_table *table, int column, enum ho_log_quantity reading,
                      bool may_be_simulated, struct ho_log_tally *tally)
{
    double value = ho_log_any_number(table, column);

    if (isnan(value))
        return NAN;
    if ((value >= ranges[reading].min && value <= ranges[reading].max) ||
        (may_be_simulated && value != floor(value) && value > LEAST_SIMULATED_DBM && value < 0)) {
        tally->values++;
        tally->least = fmin(tally->least, value);
        return value;
    }
    if (!tally->placeholders++)
        tally->first_line = table->line;
    if (!is_usual_placeholder(value) && value != tally->odd) {
        tally->odd_changes++;
        tally->odd_line = table->line;
        tally->odd = value;
    }
    return NAN;
}

bool ho_tally_has_levels(const struct ho_log_tally *tally)
{
    return tally->least <= ranges[HO_READING_RSRP].max;
}

void ho_tally_check(const struct ho_table *table, int column, enum ho_log_quantity reading,
                    const struct ho_log_tally *tally)
{
    /* Levels too weak to report are a weak cell's, if the column has others. */
    bool weak = reading == HO_READING_RSRP && tally->values && tally->odd > LEAST_SIMULATED_DBM &&
                tally->odd < ranges[reading].min;

    if (reading == HO_READING_RSRP && tally->values && !ho_tally_has_levels(tally))
        ho_raise(&table->sim->scope, HO_BAD_INPUT,
                 "%s: %.60s is never below %g, so it is no %s; %s", table->path,
                 table->headings.at[column].text, fmin(tally->least, tally->odd),
                 ranges[reading].what, ranges[reading].remedy);
    if (!weak && tally->odd_changes > (tally->values ? 2 + tally->values / 20 : 1))
        ho_raise(&table->sim->scope, HO_BAD_INPUT,
                 "%s:%d: %.60s is %g, and like others in its column no %s (%g to %g); %s",
                 table->path, tally->odd_line, table->headings.at[column].text, tally->odd,
                 ranges[reading].what, ranges[reading].min, ranges[reading].max,
                 ranges[reading].remedy);
}

/* RSRQ is RSRP over the power in a block's 12 subcarriers. The cell is taken to fill 4 of them, as
 * the reference signals of two ports do. Anything more that it sends counts as interference. */
double ho_sinr_db_of_rsrq(double rsrq_db)
{
    const double least_share = 0.01; /* an RSRQ cannot resolve an SINR above 20 dB */

    return -10 * log10(fmax((pow(10, -rsrq_db / 10) - 4) / 12, least_share));
}
