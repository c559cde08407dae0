/* An MSI (Planet) pattern: lines of "KEY value", and two cuts, HORIZONTAL and VERTICAL, each of
 * lines "angle loss". Horizontal angles run clockwise, and vertical ones down from the horizon. */
#include "models/channel/antenna/antenna.h"
#include "models/input/lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* clang-format off */
#define PARAMS(X) X(PATH, path, required, "An MSI (Planet) file")
/* clang-format on */

#define DIPOLE_DBI 2.15
enum { STEPS_PER_DEG = 2, STEPS = 360 * STEPS_PER_DEG, MAX_POINTS = 3600 };
enum { HORIZONTAL, VERTICAL, CUTS };

struct pattern {
    HO_MEMBERS(PARAMS)
    float gain_dbi, floor_db;
    float loss_db[CUTS][STEPS + 2]; /* from -180 degrees to a step past 180 */
};
HO_PARAMS_OF(struct pattern, PARAMS);

static const char *const cut_names[CUTS] = { "HORIZONTAL", "VERTICAL" };

struct point {
    double deg, db;
};

/* No number here reaches the thousands, so a comma is a decimal mark. */
static bool next_line(struct ho_lines *lines)
{
    if (!ho_lines_next(lines))
        return false;
    HO_EACH (word, lines->words)
        for (char *comma = *word; (comma = strchr(comma, ','));)
            *comma = '.';
    return true;
}

static float read_gain_dbi(const struct ho_lines *lines)
{
    const char *text = ho_lines_word(lines, 1);
    char *end = NULL;
    double gain = strtod(text, &end);
    const char *unit = *end ? end : ho_lines_word(lines, 2);

    if (end == text || !(gain >= -50 && gain <= 80) ||
        (*unit && strcasecmp(unit, "dBd") != 0 && strcasecmp(unit, "dBi") != 0))
        HO_LINES_REFUSE(lines,
                        "GAIN must be a number from -50 to 80 and dBd or dBi, not \"%.30s %.30s\"",
                        text, ho_lines_word(lines, 2));
    if (!*unit)
        ho_note(lines->sim,
                ho_format(&lines->sim->scope,
                          "%s: GAIN has no unit, which in this format means dBd", lines->path));
    return (float)(gain + (strcasecmp(unit, "dBi") ? DIPOLE_DBI : 0));
}

/* `points` has room for one more, which closes the circle. */
static void resample(struct point *points, int count, float loss_db[STEPS + 2])
{
    double least_db = INFINITY, most_db = -INFINITY;

    for (int i = 0; i < count; i++) {
        least_db = fmin(least_db, points[i].db);
        most_db = fmax(most_db, points[i].db);
    }

    /* Some makers write gains, not losses. GAIN is that of the peak either way. */
    double peak_db = -least_db > most_db ? most_db : least_db;

    points[count] = (struct point){ points[0].deg + 360, points[0].db };
    for (int step = 0, i = 0; step < STEPS + 2; step++) {
        double deg = points[0].deg + fmod((double)step / STEPS_PER_DEG + 540 - points[0].deg, 360);

        for (i = deg < points[i].deg ? 0 : i; i + 1 < count && points[i + 1].deg <= deg;)
            i++;

        double part = (deg - points[i].deg) / fmax(points[i + 1].deg - points[i].deg, 1e-9);

        loss_db[step] =
            (float)fabs(points[i].db + part * (points[i + 1].db - points[i].db) - peak_db);
    }
}

static void read_cut(struct ho_lines *lines, const char *name, float loss_db[STEPS + 2])
{
    int count = (int)ho_lines_number(lines, 1, "the count of points", 1, MAX_POINTS);
    struct point *points = ho_alloc(&lines->sim->scope, ((size_t)count + 1) * sizeof *points);

    for (int i = 0; i < count; i++) {
        if (!next_line(lines) || isalpha((unsigned char)*ho_lines_word(lines, 0)))
            HO_LINES_REFUSE(lines, "%s ends after %d of its %d points", name, i, count);
        if (lines->words.count != 2)
            HO_LINES_REFUSE(lines, "a point is an angle and a loss, but this line has %d words",
                            lines->words.count);
        points[i].deg = ho_lines_number(lines, 0, "the angle", -180, 360);
        points[i].db = ho_lines_number(lines, 1, "the loss", -1000, 1000);
        if (i && (points[i].deg <= points[i - 1].deg || points[i].deg > points[0].deg + 360))
            HO_LINES_REFUSE(lines, "angles must rise, within one turn, but %g follows %g",
                            points[i].deg, points[i - 1].deg);
    }
    resample(points, count, loss_db);
    ho_free(&lines->sim->scope, points);
}

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;
    struct ho_lines lines = ho_lines_open(sim, p->path, "an MSI file", " \t;");
    bool has_gain = false, has_cut[CUTS] = { false };

    while (next_line(&lines)) {
        int cut = ho_lines_is(&lines, 0, cut_names[VERTICAL]) ? VERTICAL : HORIZONTAL;
        bool is_gain = ho_lines_is(&lines, 0, "GAIN"),
             is_cut = ho_lines_is(&lines, 0, cut_names[cut]);

        if ((is_gain && has_gain) || (is_cut && has_cut[cut]))
            HO_LINES_REFUSE(&lines, "a second %s; keep one pattern to a file",
                            ho_lines_word(&lines, 0));
        if ((has_cut[HORIZONTAL] || has_cut[VERTICAL]) &&
            isdigit((unsigned char)*ho_lines_word(&lines, 0)))
            HO_LINES_REFUSE(&lines, "the point at %.30s is more than its cut announced",
                            ho_lines_word(&lines, 0));
        if (is_gain)
            p->gain_dbi = read_gain_dbi(&lines);
        if (is_cut)
            read_cut(&lines, cut_names[cut], p->loss_db[cut]);
        has_gain |= is_gain;
        has_cut[cut] |= is_cut;
    }
    if (!has_gain || !has_cut[HORIZONTAL] || !has_cut[VERTICAL])
        HO_LINES_REFUSE(&lines, "the file ends with no %s",
                        has_gain ? cut_names[has_cut[HORIZONTAL]] : "GAIN");
    for (int step = 0; step < STEPS; step++)
        p->floor_db =
            fmaxf(p->floor_db, fmaxf(p->loss_db[HORIZONTAL][step], p->loss_db[VERTICAL][step]));
}

static void mount(const void *self, const struct ho_cell *cell, struct ho_emitter *emitter,
                  struct ho_mast *mast)
{
    emitter->peak_dbm += ((const params *)self)->gain_dbi;
    mast->needs_bearing = mast->needs_elevation = true;
}

/* The loads have a loop of their own, or they would keep the rest from being vectorised. */
HO_INLINE void look_up(const float *cut_db, const ho_lanes angle_deg, float *restrict loss_db)
{
    _Alignas(64) ho_lanes at;
    _Alignas(64) int step[HO_LANES];
    _Alignas(64) float ends_db[HO_LANES][2];

    HO_EACH_LANE (i) {
        at[i] = ho_minf(ho_maxf((angle_deg[i] + 180) * STEPS_PER_DEG, 0), STEPS);
        step[i] = (int)at[i];
    }
    for (int i = 0; i < HO_LANES; i++)
        memcpy(ends_db[i], cut_db + step[i], sizeof *ends_db);
    HO_EACH_LANE (i)
        loss_db[i] = ends_db[i][0] + (at[i] - (float)step[i]) * (ends_db[i][1] - ends_db[i][0]);
}

/* The cuts add up, to no more than the deepest loss in either. The cell's tilt is mechanical: it
 * lowers the front and raises the back. */
HO_VECTOR static void radiate(const struct ho_emitter *emitter, const struct ho_path *path,
                              ho_lanes dbm, ho_lanes beam)
{
    const params *p = emitter->antenna;
    _Alignas(64) ho_lanes off_axis_deg, below_deg, across_db, down_db;

    HO_EACH_LANE (i) {
        off_axis_deg[i] = ho_fold_deg(path->bearing_deg[i] - emitter->azimuth_deg);
        below_deg[i] = -path->elevation_deg[i] -
                       emitter->downtilt_deg * cosf(off_axis_deg[i] * (1 / HO_DEG_PER_RAD));
    }
    look_up(p->loss_db[HORIZONTAL], off_axis_deg, across_db);
    look_up(p->loss_db[VERTICAL], below_deg, down_db);
    HO_EACH_LANE (i)
        dbm[i] =
            emitter->peak_dbm - path->loss_db[i] - ho_minf(across_db[i] + down_db[i], p->floor_db);
}

HO_MODULE(ho_antenna_model, antenna_file) = {
    { HO_NAMED("antenna", "file"),
      .doc =
          "A maker's pattern, from an MSI (Planet) file. The cell's `downtilt_deg` is mechanical, "
          "on top of the tilt in the pattern.",
      .make = make },
    .mount = mount,
    .radiate = radiate,
};
