#include "traces/study/fit/places.h"

#include "models/channel/freq_layer.h"
#include "models/geometry/raster.h"
#include "models/input/log/headings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_FIX_GAP_S = 5, NAMES_SHOWN = 5, LEAST_PILE = 10, PILE_DB = 3 };
enum omission {
    NO_CELL,
    SEVERAL_CELLS,
    NO_POSITION,
    OUT_OF_RANGE,
    AT_FLOOR,
    OFF_TERRAIN,
    OMISSIONS
};

struct namesakes {
    HO_LIST(const struct ho_cell *) cells;
};

struct sample {
    int64_t key[4]; /* its cell and square */
    struct ho_place place;
};

static const char *label_of(struct ho_scope *scope, const struct ho_cell *cell)
{
    return cell->name ? cell->name : ho_format(scope, "%d", cell->object.id);
}

/* A log with a column for each cell keeps only the bare names of its headings. */
static int name_number(struct ho_scope *scope, struct ho_name_table *names,
                       const struct ho_log *log, const char *name)
{
    struct ho_phrase bare;

    if (log->shape == HO_COLUMN_A_CELL)
        ho_log_bare_name(bare.text, sizeof bare.text, name);
    return ho_name_table_enrol(
        scope, names,
        (struct ho_tagged_name){ log->shape == HO_COLUMN_A_CELL ? bare.text : name, 0 });
}

/* `hosim export --levels` writes the cells' numbers, whatever their names are. */
static bool is_exported(const char *path, const struct ho_log *log)
{
    static const char start[] = "t_ms,ue,cell,carrier,rsrp_dbm,";
    char line[sizeof start] = "";

    HO_EACH (label, log->cells.labels)
        if (label->name[strspn(label->name, "0123456789")])
            return false;

    FILE *file = fopen(path, "r");
    bool matches = file && fgets(line, sizeof line, file) && !strcmp(line, start);

    if (file)
        fclose(file);
    return matches;
}

/* For each of the log's cells, the scenario's that have its name; and its carrier, if any has. */
static struct namesakes *match_cells(struct ho_sim *sim, const struct ho_log *log, bool numbered)
{
    struct ho_scope *scope = &sim->scope;
    int count = log->cells.labels.count;
    struct ho_name_table names = { 0 };
    struct namesakes *by_name =
        ho_alloc(scope, (count + sim->scenario->cells.count) * sizeof *by_name);
    struct namesakes *matches = ho_alloc(scope, count * sizeof *matches);

    HO_EACH (cell, sim->scenario->cells) {
        const char *label =
            numbered ? ho_format(scope, "%d", (*cell)->object.id) : label_of(scope, *cell);
        struct namesakes *all = &by_name[name_number(scope, &names, log, label)];

        if (ho_layer_of((*cell)->carrier)->emitters[(*cell)->index] && !(*cell)->logged)
            HO_PUSH(scope, all->cells, *cell);
    }
    for (int c = 0; c < count; c++) {
        struct ho_tagged_name label = log->cells.labels.at[c];
        struct namesakes all = by_name[name_number(scope, &names, log, label.name)];

        HO_EACH (cell, all.cells)
            if (log->has_carriers &&
                label.tag == (log->carriers_in_mhz ? (*cell)->carrier->freq_mhz : (*cell)->channel))
                HO_PUSH(scope, matches[c].cells, *cell);
        if (!matches[c].cells.count)
            matches[c] = all;
    }
    return matches;
}

/* A network reuses its PCIs, so the nearest is meant. NULL if two are as near. */
static const struct ho_cell *nearest(const struct namesakes *match, struct ho_vector at_m)
{
    const struct ho_cell *best = NULL;
    double least_m = INFINITY;

    HO_EACH (cell, match->cells) {
        double ground_m = ho_ground_m(*cell, at_m);

        if (ground_m <= least_m)
            best = ground_m < least_m ? *cell : NULL;
        least_m = fmin(least_m, ground_m);
    }
    return best;
}

/* A level without a position of its own lies between the fixes around it, if those are close. */
static bool locate(const struct ho_log *log, const struct ho_level_read *level,
                   struct ho_vector *at_m)
{
    const struct ho_log_ue *ue = &log->ues.at[level->ue];
    const struct ho_log_fix *fixes = ue->fixes.at;
    double t_s = ho_to_seconds(level->t);
    int low = 0, high = ue->fixes.count;

    if (!high || t_s < fixes->t_s)
        return false;
    while (high - low > 1) {
        int middle = (low + high) / 2;

        *(fixes[middle].t_s <= t_s ? &low : &high) = middle;
    }
    *at_m = fixes[low].at_m;
    if (fixes[low].t_s == t_s)
        return true;
    if (log->untimed || high == ue->fixes.count ||
        fixes[high].t_s - fixes[low].t_s > LONGEST_FIX_GAP_S)
        return false;

    double share = (t_s - fixes[low].t_s) / (fixes[high].t_s - fixes[low].t_s);

    at_m->x += share * (fixes[high].at_m.x - at_m->x);
    at_m->y += share * (fixes[high].at_m.y - at_m->y);
    at_m->z += share * (fixes[high].at_m.z - at_m->z);
    return true;
}

/* A receiver reports all weaker signals as its lowest level, which for LTE and NR is at least that
 * of their reporting ranges (TS 36.133, 9.1.4; TS 38.133, 10.1.6). */
static double find_floor_dbm(const struct ho_log *log)
{
    float lowest = INFINITY;
    int at = 0, above = 0;

    HO_EACH (level, log->levels)
        lowest = fminf(lowest, level->dbm);
    HO_EACH (level, log->levels) {
        at += level->dbm == lowest;
        above += level->dbm > lowest && level->dbm <= lowest + PILE_DB;
    }
    return lowest == -140 || lowest == -156 || (at >= LEAST_PILE && at > above) ? lowest
                                                                                : -INFINITY;
}

static const char *unmatched_names(struct ho_scope *scope, const struct ho_log *log,
                                   const struct namesakes *matches)
{
    const char *names = "";

    for (int c = 0, shown = 0; c < log->cells.labels.count && shown <= NAMES_SHOWN; c++)
        if (!matches[c].cells.count) {
            names = ho_format(scope, "%s%s%.40s", names, shown ? ", " : "",
                              shown < NAMES_SHOWN ? log->cells.labels.at[c].name : "...");
            shown++;
        }
    return names;
}

static int by_key(const void *left, const void *right)
{
    const struct sample *a = left, *b = right;

    for (int i = 0; i < HO_COUNT(a->key); i++)
        if (a->key[i] != b->key[i])
            return a->key[i] < b->key[i] ? -1 : 1;
    return 0;
}

/* Without this, a wait at a red light would weigh as much as a whole street. */
static struct ho_places average(struct ho_scope *scope, struct sample *samples, int count)
{
    struct ho_places places = { 0 };

    qsort(samples, (size_t)count, sizeof *samples, by_key);
    for (int i = 0; i < count; i++) {
        const struct ho_place *one = &samples[i].place;

        if (!i || by_key(&samples[i - 1], &samples[i]))
            HO_PUSH(scope, places, *one);

        struct ho_place *mean = &places.at[places.count - 1];

        mean->levels++;
        mean->dbm += (one->dbm - mean->dbm) / mean->levels;
        mean->at_m.x += (one->at_m.x - mean->at_m.x) / mean->levels;
        mean->at_m.y += (one->at_m.y - mean->at_m.y) / mean->levels;
        mean->at_m.z += (one->at_m.z - mean->at_m.z) / mean->levels;
    }
    return places;
}

struct ho_places ho_places_read(struct ho_sim *sim, const char *path, const char *sites,
                                const struct ho_fit_settings *settings)
{
    struct ho_scope *scope = &sim->scope;
    const struct ho_log *log = ho_log_read_places(sim, path, &settings->columns);
    bool numbered = is_exported(path, log);
    const struct namesakes *matches = match_cells(sim, log, numbered);
    double floor_dbm = isnan(settings->floor_dbm) ? find_floor_dbm(log) : settings->floor_dbm;
    struct sample *samples = ho_alloc(scope, log->levels.count * sizeof *samples);
    int count = 0, omitted[OMISSIONS] = { 0 };
    bool by_number = false;

    HO_EACH (level, log->levels) {
        struct ho_vector at = { 0 };
        bool placed = locate(log, level, &at);
        const struct ho_cell *cell = nearest(&matches[level->cell], at);
        double side = settings->square_m;

        at.z = isnan(at.z) ? settings->z_m : fmax(at.z, 0);
        if (!placed)
            omitted[NO_POSITION]++;
        else if (!cell)
            omitted[matches[level->cell].cells.count ? SEVERAL_CELLS : NO_CELL]++;
        else if (ho_ground_m(cell, at) < settings->min_distance_m ||
                 ho_ground_m(cell, at) > settings->max_distance_m)
            omitted[OUT_OF_RANGE]++;
        else if (level->dbm <= floor_dbm)
            omitted[AT_FLOOR]++;
        else
            samples[count++] =
                (struct sample){ { cell->object.id, llrint(floor(at.x / side)),
                                   llrint(floor(at.y / side)), llrint(floor(at.z / side)) },
                                 { cell, at, .dbm = level->dbm } };
        by_number |= cell && !cell->name && !numbered;
    }

    struct ho_places places = average(scope, samples, count);
    int kept = 0;

    HO_EACH (place, places) {
        if (sim->scenario->terrain)
            place->terrain_m = ho_raster_at(sim->scenario->terrain, place->at_m.x, place->at_m.y);
        if (isnan(place->terrain_m))
            omitted[OFF_TERRAIN] += place->levels;
        else
            places.at[kept++] = *place;
    }
    places.count = kept;

    const char *reasons[OMISSIONS] = {
        [NO_CELL] = ho_format(
            scope,
            "are of cells that %s lacks (%s); its cells have names such as \"%.40s\", and "
            "layout.file's columns = { name = \"HEADING\" } takes them from another column",
            sites, unmatched_names(scope, log, matches),
            label_of(scope, sim->scenario->cells.at[0])),
        [SEVERAL_CELLS] = ho_format(scope,
                                    "have a name that several cells of one site share in %s; give "
                                    "each its own, or both files a column of channels",
                                    sites),
        [NO_POSITION] = "have no position; fit.columns can name the columns that hold it",
        [OUT_OF_RANGE] = "are nearer than fit.min_distance_m, or farther than fit.max_distance_m",
        [OFF_TERRAIN] = "are where the terrain has no height",
        [AT_FLOOR] =
            ho_format(scope,
                      "are at the receiver's floor of %g dBm; where many are, the exponent comes "
                      "out too low, so stop short of there with fit.max_distance_m",
                      floor_dbm),
    };

    for (int why = 0; why < OMISSIONS; why++)
        if (omitted[why] == log->levels.count)
            ho_raise(scope, HO_BAD_INPUT, "%s: all its levels %s", path, reasons[why]);
        else if (omitted[why])
            ho_note(sim, ho_format(scope, "%s: left out %d of %d levels, which %s", path,
                                   omitted[why], log->levels.count, reasons[why]));
    if (by_number)
        ho_note(
            sim,
            ho_format(scope,
                      "%s: cells without a name are matched to the log's by their numbers, from 1",
                      sites));
    return places;
}
