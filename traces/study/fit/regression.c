#include "traces/study/fit/regression.h"

#include "core/base/vector.h"
#include "core/numeric/statistics.h"

enum { LOSS = HO_FIT_TERMS, COLUMNS };
enum { MOST_ANCHORS = 1000, BINS = 80, LEAST_PAIRS = 50 };

struct mean {
    double of[COLUMNS];
    int count;
};

static double column_of(const struct ho_place *place, int column)
{
    return column == LOSS ? place->loss_db : place->term_db[column];
}

static void add_to_mean(struct mean *mean, const struct ho_place *place)
{
    mean->count++;
    for (int c = 0; c < COLUMNS; c++)
        mean->of[c] += (column_of(place, c) - mean->of[c]) / mean->count;
}

static double unexplained_db(const struct mean *mean, const double *factor)
{
    return mean->of[LOSS] - factor[HO_EXPONENT] * mean->of[HO_EXPONENT] -
           factor[HO_WEIGHT] * mean->of[HO_WEIGHT];
}

/* The best factor of one term for a given one of the other. */
static double best_factor(const struct ho_regression *r, double sums[COLUMNS][COLUMNS], int term,
                          double other)
{
    double best = sums[term][term] > 0
                      ? (sums[term][LOSS] - other * sums[term][!term]) / sums[term][term]
                      : 0;

    return fmin(fmax(best, r->min[term]), r->max[term]);
}

/* Taking each cell's means out first leaves two unknowns, however many offsets there are. */
struct ho_solution ho_regress(const struct ho_regression *r, int without_fold)
{
    enum { ROUNDS = 10000 };
    struct mean *means = ho_alloc(r->scope, (r->cells + 1) * sizeof *means), all = { 0 },
                none = { 0 };
    struct ho_solution solution = { .offset_db =
                                        ho_alloc(r->scope, (r->cells + 1) * sizeof(double)) };
    double sums[COLUMNS][COLUMNS] = { 0 }, *factor = solution.factor;

    HO_EACH (place, r->places)
        if (place->fold != without_fold) {
            add_to_mean(&means[place->cell->object.id], place);
            add_to_mean(&all, place);
        }
    HO_EACH (place, r->places) {
        const struct mean *mean = r->has_offsets     ? &means[place->cell->object.id]
                                  : r->has_intercept ? &all
                                                     : &none;

        for (int a = 0; place->fold != without_fold && a < COLUMNS; a++)
            for (int b = 0; b < COLUMNS; b++)
                sums[a][b] +=
                    (column_of(place, a) - mean->of[a]) * (column_of(place, b) - mean->of[b]);
    }
    /* Coordinate descent keeps to the bounds, and bears a term that never varies. */
    for (int round = 0; round < ROUNDS; round++)
        for (int term = 0; term < HO_FIT_TERMS; term++)
            factor[term] = best_factor(r, sums, term, factor[!term]);
    for (int term = 0; term < HO_FIT_TERMS; term++)
        solution.spread_db[term] = sqrt(sums[term][term] / all.count);
    solution.intercept_db = r->has_intercept ? unexplained_db(&all, factor) : 0;
    for (int id = 1; r->has_offsets && id <= r->cells; id++)
        if (means[id].count)
            solution.offset_db[id] = unexplained_db(&means[id], factor) - solution.intercept_db;
    ho_free(r->scope, means);
    return solution;
}

double ho_residual_db(const struct ho_solution *solution, const struct ho_place *place)
{
    double db =
        place->loss_db - solution->intercept_db - solution->offset_db[place->cell->object.id];

    for (int term = 0; term < HO_FIT_TERMS; term++)
        db -= solution->factor[term] * place->term_db[term];
    return db;
}

struct ho_held_out ho_hold_out(const struct ho_regression *r, int folds)
{
    struct ho_tally *errors = ho_alloc(r->scope, (r->cells + 1) * sizeof *errors);
    double squares = 0, levelled = 0;
    int used = 0;

    for (int fold = 0; fold < folds; fold++) {
        struct ho_solution solution = ho_regress(r, fold);
        bool any = false;

        HO_EACH (place, r->places)
            if (place->fold == fold) {
                double error_db = ho_residual_db(&solution, place);

                ho_tally_add(&errors[place->cell->object.id], error_db);
                squares += error_db * error_db;
                any = true;
            }
        used += any;
        ho_free(r->scope, solution.offset_db);
    }
    for (int id = 1; id <= r->cells; id++)
        levelled += errors[id].squared_deviations;
    if (used < 2)
        return (struct ho_held_out){ NAN, NAN, used };
    return (struct ho_held_out){ sqrt(squares / r->places.count), sqrt(levelled / r->places.count),
                                 used };
}

/* Pairs of places at about one distance. */
struct bin {
    double pairs, distance_m, products, squares;
};

/* Pairs `a` with up to HO_LANES others. */
HO_VECTOR static void pair_with(const struct ho_place *a, const struct ho_place *others, int count,
                                struct bin *bins)
{
    ho_lanes apart_m = { 0 };
    int indices[HO_LANES];

    for (int i = 0; i < count; i++)
        apart_m[i] =
            (float)(pow(a->at_m.x - others[i].at_m.x, 2) + pow(a->at_m.y - others[i].at_m.y, 2) +
                    pow(a->at_m.z - others[i].at_m.z, 2));
    HO_EACH_LANE (i) {
        apart_m[i] = sqrtf(apart_m[i]);

        /* Four bins to an octave: the index is the exponent of the fourth power. */
        float square = (1 + apart_m[i]) * (1 + apart_m[i]);
        int index = ((union ho_float_bits){ square * square }.bits >> 23) - 127;

        indices[i] = index < BINS ? index : BINS - 1;
    }
    for (int i = 0; i < count; i++) {
        struct bin *bin = &bins[indices[i]];
        double own_db = a->residual_db, other_db = others[i].residual_db;

        bin->pairs++;
        bin->distance_m += apart_m[i];
        bin->products += 2 * own_db * other_db;
        bin->squares += own_db * own_db + other_db * other_db;
    }
}

/* A large cell pairs only some of its places with the rest, so that the work stays linear. */
static void pair_up(const struct ho_place *places, int count, struct bin *bins)
{
    for (int i = 0; i < count; i += 1 + count / MOST_ANCHORS)
        for (int j = i + 1; j < count; j += HO_LANES)
            pair_with(&places[i], &places[j], count - j < HO_LANES ? count - j : HO_LANES, bins);
}

double ho_decorrelation_m(struct ho_places places, double *closest_m)
{
    struct bin bins[BINS] = { 0 }, sum = { 0 };
    double last_m = 0, last = 1;

    for (int first = 0, end = 0; first < places.count; first = end) {
        while (end < places.count && places.at[end].cell == places.at[first].cell)
            end++;
        pair_up(places.at + first, end - first, bins);
    }
    *closest_m = NAN;
    for (const struct bin *bin = bins; bin < bins + BINS; bin++) {
        sum = (struct bin){ sum.pairs + bin->pairs, sum.distance_m + bin->distance_m,
                            sum.products + bin->products, sum.squares + bin->squares };
        if (sum.pairs < LEAST_PAIRS)
            continue;

        double apart_m = sum.distance_m / sum.pairs, correlation = sum.products / sum.squares;

        *closest_m = fmin(*closest_m, apart_m);
        if (correlation < exp(-1))
            return last_m + (apart_m - last_m) * (last - exp(-1)) / (last - correlation);
        last_m = apart_m;
        last = correlation;
        sum = (struct bin){ 0 };
    }
    return NAN;
}
