/* TR 38.901's planar array (7.3): an element's pattern times the factors of a column and a row. */
#include "models/channel/antenna/antenna.h"
#include "models/channel/antenna/array_factor.h"

/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, gain_dbi, 8, -50, 80, "Of one element, at its peak") \
    X(NUMBER, beamwidth_deg, 65, 0.1, 360, "Of one element, between the 3 dB points") \
    X(NUMBER, vertical_beamwidth_deg, 65, 0.1, 180, "The same in elevation") \
    X(NUMBER, max_attenuation_db, 30, 0, 200, "How far an element's gain can fall below its peak; 0 makes it isotropic") \
    X(NUMBER, sidelobe_db, 30, 0, 200, "How far elevation alone can lower it") \
    X(INTEGER, rows, 8, 1, 32, "Elements in a column") \
    X(INTEGER, columns, 8, 1, 32, "Elements in a row") \
    X(NUMBER, vertical_spacing, 0.5, 0.1, 10, "Between rows, in wavelengths") \
    X(NUMBER, horizontal_spacing, 0.5, 0.1, 10, "Between columns, in wavelengths") \
    X(INTEGER, beam_rows, unset, 1, 32, "Rows in the grid of beams; unset, as `rows`. A single one points along the cell's downtilt") \
    X(INTEGER, beam_columns, unset, 1, 32, "Columns in it; unset, as `columns`") \
    X(NUMBER, span_deg, 120, 1, 180, "The azimuths that the grid covers") \
    X(NUMBER, vertical_span_deg, unset, 1, 180, "The elevations, around the downtilt; unset, 120, or less where wide spacing would repeat a beam")
/* clang-format on */
HO_PARAMS(PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    p->beam_rows = p->beam_rows > 0 ? p->beam_rows : p->rows;
    p->beam_columns = p->beam_columns > 0 ? p->beam_columns : p->columns;
    if (isnan(p->vertical_span_deg))
        p->vertical_span_deg = fmin(120, 360 / M_PI * asin(fmin(0.5 / p->vertical_spacing, 1)));
}

struct grid {
    struct ho_element_row column, row;
};

/* The downtilt is electrical: it steers the beams, and not the elements. */
HO_INLINE struct grid grid_of(const struct ho_emitter *emitter)
{
    const params *p = emitter->antenna;

    return (struct grid){
        ho_element_row(p->rows, p->vertical_spacing, p->beam_rows,
                       ho_sin_deg(emitter->downtilt_deg),
                       ho_sin_deg((float)p->vertical_span_deg / 2)),
        ho_element_row(p->columns, p->horizontal_spacing, p->beam_columns, 0,
                       ho_sin_deg((float)p->span_deg / 2)),
    };
}

/* As the sines below and to the right of broadside. */
struct direction {
    float down, right;
};

HO_INLINE struct direction direction_of(const struct ho_emitter *emitter, float bearing_deg,
                                        float elevation_deg)
{
    return (struct direction){ ho_sin_deg(-elevation_deg),
                               ho_sin_pi(0.5F - fabsf(elevation_deg) * (1.0F / 180)) *
                                   ho_sin_deg(ho_fold_deg(bearing_deg - emitter->azimuth_deg)) };
}

HO_INLINE float factor(const struct grid *grid, float row, float column, struct direction to)
{
    return ho_array_factor(&grid->column, row, to.down) *
           ho_array_factor(&grid->row, column, to.right);
}

HO_VECTOR static void radiate(const struct ho_emitter *emitter, const struct ho_path *restrict path,
                              float *restrict dbm, float *restrict beam)
{
    const struct grid grid = grid_of(emitter);
    const struct ho_emitter own = *emitter;

    HO_EACH_LANE (i) {
        float bearing_deg = path->bearing_deg[i], elevation_deg = path->elevation_deg[i];
        struct direction to = direction_of(&own, bearing_deg, elevation_deg);
        float row = ho_nearest_beam(&grid.column, to.down),
              column = ho_nearest_beam(&grid.row, to.right);

        dbm[i] = own.peak_dbm - path->loss_db[i] + ho_to_db(factor(&grid, row, column, to)) -
                 ho_lobe_loss_db(&own, ho_fold_deg(bearing_deg - own.azimuth_deg),
                                 elevation_deg - own.downtilt_deg);
        beam[i] = row * (grid.row.last_beam + 1) + column + 1;
    }
}

static int count_beams(const void *self)
{
    const params *p = self;

    return p->beam_rows * p->beam_columns;
}

HO_INLINE float row_of(const struct grid *grid, float beam)
{
    return floorf((beam - 0.5F) / (grid->row.last_beam + 1));
}

HO_INLINE float column_of(const struct grid *grid, float beam)
{
    return beam - 1 - row_of(grid, beam) * (grid->row.last_beam + 1);
}

HO_VECTOR static void beam_gain(const struct ho_emitter *emitter, const ho_lanes bearing_deg,
                                const ho_lanes elevation_deg, const ho_lanes beam,
                                float *restrict gain)
{
    const struct grid grid = grid_of(emitter);

    HO_EACH_LANE (i)
        gain[i] = factor(&grid, row_of(&grid, beam[i]), column_of(&grid, beam[i]),
                         direction_of(emitter, bearing_deg[i], elevation_deg[i]));
}

/* TS 38.331, 5.5.3.3, among the best beam and the eight around it. */
HO_VECTOR static void consolidate(const struct ho_emitter *emitter, const struct ho_path *path,
                                  const ho_lanes dbm, const ho_lanes beam, ho_lanes blend_db)
{
    enum { NEAR = 9, BEST = 4 };
    const struct ho_sampling *sampling = path->track->sampling;
    const struct grid grid = grid_of(emitter);
    _Alignas(64) ho_lanes sorted[NEAR] = { 0 }, best = { 0 }, gain, sum = { 0 }, count = { 0 };

    for (int n = 0; n < NEAR; n++) {
        int down = n / 3 - 1, right = n % 3 - 1;

        HO_EACH_LANE (i) {
            float row = row_of(&grid, beam[i]) + (float)down,
                  column = column_of(&grid, beam[i]) + (float)right;
            bool exists = (row >= 0) & (row <= grid.column.last_beam) & (column >= 0) &
                          (column <= grid.row.last_beam);

            gain[i] = (float)exists *
                      factor(&grid, row, column,
                             direction_of(emitter, path->bearing_deg[i], path->elevation_deg[i]));
            best[i] = n == BEST ? gain[i] : best[i];
        }
        for (int place = 0; place <= n; place++) {
            HO_EACH_LANE (i) {
                float held = sorted[place][i];

                sorted[place][i] = ho_maxf(held, gain[i]);
                gain[i] = ho_minf(held, gain[i]);
            }
        }
    }
    for (int n = 0; n < sampling->beams_to_average && n < NEAR; n++) {
        HO_EACH_LANE (i) {
            float ratio = sorted[n][i] / best[i];
            bool counts =
                (n == 0) |
                ((ratio > 0) & (dbm[i] + ho_to_db(ratio) > (float)sampling->beam_threshold_dbm));

            sum[i] += (float)counts * ratio;
            count[i] += (float)counts;
        }
    }
    HO_EACH_LANE (i)
        blend_db[i] = ho_to_db(sum[i] / count[i]);
}

HO_MODULE(ho_antenna_model, antenna_array) = {
    { HO_NAMED("antenna", "array"),
      .doc = "TR 38.901's planar array, with a grid of beams that are numbered clockwise, row by "
             "row from the top.",
      .make = make },
    .mount = ho_lobe_mount,
    .radiate = radiate,
    .has_beams = true,
    .consolidate = consolidate,
    .count_beams = count_beams,
    .beam_gain = beam_gain,
};
