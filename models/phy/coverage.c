#include "models/phy/coverage.h"

/* The lanes are points along a row, all at time 0, and belong to none of the scenario's UEs. */
static void lay_track(struct ho_track *track, const struct ho_sampling *sampling,
                      const struct ho_coverage *coverage, int row, int column)
{
    const struct ho_raster *grid = &coverage->grid;
    struct ho_leg leg = {
        .end_s = INFINITY,
        .from_m = { grid->x_m + column * grid->step_m, grid->y_m + row * grid->step_m,
                    coverage->height_m },
        .velocity_mps.x = grid->step_m / ho_to_seconds(sampling->interval),
    };

    ho_track_fill(track, sampling, 0, &leg, 0, 1);
    track->stride = 0;
}

HO_VECTOR static void find_best(const struct ho_radio *radio, const struct ho_freq_layer *layer,
                                int receive_antennas, ho_lanes *dbm, ho_lanes *restrict best)
{
    _Alignas(64) ho_lanes channel = { 0 }, antennas = { 0 }, others_mw = { 0 };
    float *cell = best[HO_COVERAGE_CELL], *best_dbm = best[HO_COVERAGE_RSRP_DBM];

    HO_EACH_LANE (i) {
        cell[i] = 0;
        best_dbm[i] = -INFINITY;
    }
    for (int r = 0; r < layer->cells.count; r++) {
        struct ho_row_facts facts = layer->rows[r];
        float combined = layer->cells.at[r]->levels.count ? 1 : (float)receive_antennas;

        HO_EACH_LANE (i) {
            bool better = dbm[r][i] > best_dbm[i];

            cell[i] = better ? (float)facts.id : cell[i];
            channel[i] = better ? (float)facts.channel : channel[i];
            antennas[i] = better ? combined : antennas[i];
            best_dbm[i] = better ? dbm[r][i] : best_dbm[i];
        }
    }
    for (int r = 0; r < layer->cells.count; r++) {
        struct ho_row_facts facts = layer->rows[r];
        float activity = radio->activity[facts.id];

        HO_EACH_LANE (i) {
            float mw = activity * ho_from_db(dbm[r][i]);

            others_mw[i] +=
                cell[i] != (float)facts.id && channel[i] == (float)facts.channel ? mw : 0;
        }
    }

    float scale = layer->carrier.interference_scale * layer->sweep_share;

    HO_EACH_LANE (i)
        best[HO_COVERAGE_SINR_DB][i] =
            best_dbm[i] + ho_to_db(antennas[i] / (scale * others_mw[i] + layer->carrier.noise_mw));
}

static bool is_off_terrain(const struct ho_scenario *scenario, const struct ho_raster *grid,
                           int row, int column)
{
    return scenario->terrain &&
           isnan(ho_raster_at(scenario->terrain, grid->x_m + column * grid->step_m,
                              grid->y_m + row * grid->step_m));
}

void ho_coverage_compute(const struct ho_radio *radio, struct ho_coverage *coverage)
{
    struct ho_scope *scope = &radio->scenario->sim->scope;
    struct ho_freq_layer layer = *ho_layer_of(coverage->carrier);
    struct ho_sampling sampling = radio->sampling;
    struct ho_levels *levels = &radio->scratch[0]->levels;
    int columns = coverage->grid.columns, rows = coverage->grid.rows;
    _Alignas(64) ho_lanes best[HO_COVERAGE_MAPS];
    struct ho_track track = { 0 };

    if (radio->scenario->replay)
        ho_raise(scope, HO_BAD_INPUT,
                 "a log has levels only along its path, so it gives no coverage");
    layer.carrier.fading.count = 0;
    sampling.has_panels = false;
    sampling.penetrations = NULL;
    for (int m = 0; m < HO_COVERAGE_MAPS; m++) {
        coverage->maps[m] = coverage->grid;
        coverage->maps[m].values = ho_alloc(scope, sizeof(float) * columns * rows);
    }
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column += HO_LANES) {
            lay_track(&track, &sampling, coverage, row, column);
            ho_link_budget(&layer, &layer.whole, &track, levels);
            find_best(radio, &layer, coverage->receive_antennas, levels->dbm, best);
            for (int i = 0; i < HO_LANES && column + i < columns; i++) {
                bool known = best[HO_COVERAGE_CELL][i] > 0 &&
                             !is_off_terrain(radio->scenario, &coverage->grid, row, column + i);

                for (int m = 0; m < HO_COVERAGE_MAPS; m++)
                    coverage->maps[m].values[(size_t)row * columns + column + i] =
                        known ? best[m][i] : NAN;
            }
        }
}
