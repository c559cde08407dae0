#include "core/numeric/optimiser.h"

#include "core/base/random.h"
#include "core/numeric/climb.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum {
    DESIGNS = 50,
    CLIMBS = 8,
    CANDIDATES_A_CLIMB = 128,
    MOST_OPENING = 2 * HO_MOST_DIMENSIONS + 4
};

static double warp(const struct ho_dimension *dimension, double value)
{
    return dimension->logarithmic ? log(value) : value;
}

double ho_dimension_value(const struct ho_dimension *dimension, double share)
{
    double low = dimension->low, high = dimension->high;
    double value =
        dimension->logarithmic ? low * pow(high / low, share) : low + share * (high - low);
    double range = dimension->logarithmic ? value * log(high / low) : high - low;
    double step = dimension->whole ? 1 : pow(10, floor(log10(range / 1000) + 1e-9));

    if (share <= 0 || share >= 1)
        return share <= 0 ? low : high;
    return fmin(high, fmax(low, round(value / step) * step)) + 0; /* never -0 */
}

static double share_of(const struct ho_dimension *dimension, double value)
{
    double low = warp(dimension, dimension->low);

    return (warp(dimension, value) - low) / (warp(dimension, dimension->high) - low);
}

/* The nearest place that can be tried. The first and last whole numbers would get half as much of
 * the cube as the others, so their dimension is first stretched by half a step at each end. */
static struct ho_search_point snap(const struct ho_optimiser *optimiser, const double *shares)
{
    struct ho_search_point place = { 0 };

    for (int d = 0; d < optimiser->dimension_count; d++) {
        const struct ho_dimension *dimension = &optimiser->dimensions[d];
        double margin = dimension->whole ? 0.5 : 0;
        double first = share_of(dimension, dimension->low - margin);
        double last = share_of(dimension, dimension->high + margin);

        place.at[d] =
            share_of(dimension, ho_dimension_value(dimension, first + shares[d] * (last - first)));
    }
    return place;
}

static double squared_distance(const struct ho_optimiser *optimiser,
                               const struct ho_search_point *a, const struct ho_search_point *b)
{
    double sum = 0;

    for (int d = 0; d < optimiser->dimension_count; d++)
        sum += pow(a->at[d] - b->at[d], 2);
    return sum;
}

/* The squared distance to the nearest trial. */
static double clearance(const struct ho_optimiser *optimiser, const struct ho_search_point *place)
{
    double least = HO_MOST_DIMENSIONS;

    HO_EACH (trial, optimiser->trials) {
        double own = squared_distance(optimiser, place, &trial->place);

        least = own < least ? own : least;
    }
    return least;
}

int ho_optimiser_opening(const struct ho_optimiser *optimiser)
{
    return 2 * optimiser->dimension_count + 4;
}

/* A point of the Latin hypercube, among some random ones, whose nearest two are furthest apart. */
static struct ho_search_point opening_place(const struct ho_optimiser *optimiser, int index)
{
    struct ho_rng rng = ho_rng(optimiser->seed, "opening", 0, 0);
    struct ho_search_point design[MOST_OPENING] = { 0 }, chosen = { 0 };
    int count = ho_optimiser_opening(optimiser);
    double widest = -1;

    for (int attempt = 0; attempt < DESIGNS; attempt++) {
        double nearest = HUGE_VAL;

        for (int d = 0; d < optimiser->dimension_count; d++)
            for (int i = 0; i < count; i++) {
                int other = (int)(ho_random_bits(&rng) % (unsigned)(i + 1));

                design[i].at[d] = design[other].at[d];
                design[other].at[d] = (i + ho_uniform(&rng)) / count;
            }
        for (int i = 0; i < count; i++)
            for (int j = 0; j < i; j++)
                nearest = fmin(nearest, squared_distance(optimiser, &design[i], &design[j]));
        if (nearest > widest) {
            widest = nearest;
            chosen = design[index];
        }
    }
    return snap(optimiser, chosen.at);
}

struct search {
    const struct ho_optimiser *optimiser;
    struct ho_search_point *places;
    struct ho_gp models[1 + HO_MOST_CONSTRAINTS]; /* one that has nothing to learn has no points */
    double best; /* the least cost that is believed of a sound trial; infinite without one */
    struct ho_search_point leader; /* that trial */
};

/* A failure counts as the worst that was seen, which keeps the search away from it. */
static void fit_model(struct search *search, int outcome)
{
    const struct ho_optimiser *optimiser = search->optimiser;
    struct ho_gp *model = &search->models[outcome];
    double *values = ho_alloc(optimiser->scope, optimiser->told * sizeof *values);
    double worst = -HUGE_VAL, least = HUGE_VAL;

    for (int i = 0; i < optimiser->told; i++) {
        values[i] = optimiser->trials.at[i].outcomes[outcome];
        worst = fmax(worst, values[i]);
        least = fmin(least, values[i]);
    }
    for (int i = 0; i < optimiser->told; i++)
        values[i] = isnan(values[i]) ? worst : values[i];
    *model = (struct ho_gp){ .dimensions = optimiser->dimension_count,
                             .count = least < worst ? optimiser->told : 0,
                             .points = search->places,
                             .values = values };
    for (int d = 0; d < model->dimensions; d++)
        model->unordered[d] = optimiser->dimensions[d].unordered;
    if (model->count)
        ho_gp_fit(optimiser->scope, model);
}

/* By the model, not by the least cost that was seen, which owes some of its lead to noise. */
static void find_leader(struct search *search)
{
    const struct ho_optimiser *optimiser = search->optimiser;

    for (int i = 0; search->models[0].count && i < optimiser->told; i++) {
        const struct ho_trial *trial = &optimiser->trials.at[i];
        double cost = ho_gp_predict(&search->models[0], &trial->place).mean;
        bool sound = !isnan(trial->outcomes[0]);

        for (int c = 1; c <= optimiser->constraint_count; c++)
            sound &= trial->outcomes[c] <= 0;
        if (sound && cost < search->best) {
            search->best = cost;
            search->leader = trial->place;
        }
    }
}

/* Expected improvement, times the chance of meeting the constraints. Until a trial has met them it
 * is that chance, where the space is emptiest. It is below 0 for a place that was tried. */
static double promise(void *context, const double *shares)
{
    const struct search *search = context;
    struct ho_search_point place = snap(search->optimiser, shares);
    double room = clearance(search->optimiser, &place);

    if (room == 0)
        return -1;

    double gain =
        isinf(search->best)
            ? sqrt(room)
            : ho_expected_improvement(ho_gp_predict(&search->models[0], &place), search->best);

    for (int c = 1; c <= search->optimiser->constraint_count; c++)
        if (search->models[c].count)
            gain *= ho_chance_below(ho_gp_predict(&search->models[c], &place), 0);
    return gain;
}

/* Each climb starts from the best of some random points; the first, from the leader. */
static bool find_most_promising(struct search *search, struct ho_search_point *place)
{
    const struct ho_optimiser *optimiser = search->optimiser;
    struct ho_rng rng = ho_rng(optimiser->seed, "candidates", optimiser->trials.count, 0);
    double most = -1;

    for (int climb = 0; climb <= CLIMBS; climb++) {
        struct ho_search_point start = search->leader, candidate = { 0 };
        double height = -1;

        for (int i = 0; climb && i < CANDIDATES_A_CLIMB; i++) {
            for (int d = 0; d < optimiser->dimension_count; d++)
                candidate.at[d] = ho_uniform(&rng);

            double own = promise(search, candidate.at);

            if (own > height) {
                height = own;
                start = candidate;
            }
        }
        height = ho_climb(promise, search, start.at, optimiser->dimension_count, 0.001);
        if (height > most) {
            most = height;
            *place = snap(optimiser, start.at);
        }
    }
    return most >= 0;
}

static bool search_by_models(const struct ho_optimiser *optimiser, struct ho_search_point *place)
{
    struct ho_scope *scope = optimiser->scope;
    struct search search = { .optimiser = optimiser,
                             .places = ho_alloc(scope, optimiser->told * sizeof *search.places),
                             .best = HUGE_VAL };

    for (int i = 0; i < optimiser->told; i++)
        search.places[i] = optimiser->trials.at[i].place;
    for (int outcome = 0; outcome <= optimiser->constraint_count; outcome++)
        fit_model(&search, outcome);
    find_leader(&search);

    bool found = find_most_promising(&search, place);

    for (int outcome = 0; outcome <= optimiser->constraint_count; outcome++) {
        ho_free(scope, search.models[outcome].factor);
        ho_free(scope, search.models[outcome].weights);
        ho_free(scope, (double *)search.models[outcome].values);
    }
    ho_free(scope, search.places);
    return found;
}

bool ho_optimiser_ask(struct ho_optimiser *optimiser, struct ho_search_point *point)
{
    struct ho_trial trial = { 0 };
    bool opening = optimiser->trials.count < ho_optimiser_opening(optimiser);

    if (opening) {
        trial.place = opening_place(optimiser, optimiser->trials.count);
        /* Among few whole numbers the design may repeat itself. */
        if (clearance(optimiser, &trial.place) == 0 &&
            !find_most_promising(&(struct search){ .optimiser = optimiser, .best = HUGE_VAL },
                                 &trial.place))
            return false;
    } else if (!search_by_models(optimiser, &trial.place))
        return false;
    HO_PUSH(optimiser->scope, optimiser->trials, trial);
    for (int d = 0; d < optimiser->dimension_count; d++)
        point->at[d] = ho_dimension_value(&optimiser->dimensions[d], trial.place.at[d]);
    return true;
}

void ho_optimiser_tell(struct ho_optimiser *optimiser, const double *outcomes)
{
    assert(optimiser->told < optimiser->trials.count);
    memcpy(optimiser->trials.at[optimiser->told++].outcomes, outcomes,
           (1 + optimiser->constraint_count) * sizeof *outcomes);
}
