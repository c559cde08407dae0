#include "policies/ml/kmeans.h"

#include "core/base/random.h"

#include <string.h>

/* For each cluster, as floats: its centre, then its shares. */
#define FORM "clusters/1"

/* Lloyd's steps end when no more than one row in SETTLED changes its cluster. */
enum { MOST_STEPS = 100, SETTLED = 1000 };

/* Far beyond any row that was fitted, yet its square is finite. */
#define FARTHEST 1e15F

/* A block has one feature after another for HO_LANES clusters, so they are measured together. */
static float *coordinate(const struct ho_kmeans *k, int cluster, int feature)
{
    return &k->centres[((size_t)(cluster / HO_LANES) * k->width + feature) * HO_LANES +
                       cluster % HO_LANES];
}

static struct ho_kmeans allocate(struct ho_scope *scope, int width, int classes, int clusters)
{
    size_t room = (size_t)clusters + HO_LANES;

    return (struct ho_kmeans){ width,
                               classes,
                               clusters,
                               ho_alloc(scope, width * sizeof(struct ho_feature)),
                               ho_alloc(scope, room * width * sizeof(float)),
                               ho_alloc(scope, room * classes * sizeof(float)) };
}

/* A feature that never varies keeps a scale of 1. */
static struct ho_feature scaling_of(const struct ho_dataset *data, int feature)
{
    double mean = 0, squares = 0;
    int known = 0;

    for (int row = 0; row < data->rows.count; row++) {
        double value = ho_dataset_row(data, row)[feature], step = value - mean;

        if (!isnan(value)) {
            mean += step / ++known;
            squares += step * (value - mean);
        }
    }
    return (struct ho_feature){ .offset = mean, .scale = squares > 0 ? sqrt(squares / known) : 1 };
}

static void standardise(const struct ho_kmeans *k, const float *features, float *point)
{
    for (int i = 0; i < k->width; i++) {
        float value = (float)((features[i] - k->features[i].offset) / k->features[i].scale);

        point[i] = isfinite(features[i]) ? ho_maxf(ho_minf(value, FARTHEST), -FARTHEST) : 0;
    }
}

/* Ties go to the first. */
HO_VECTOR static int nearest(const struct ho_kmeans *k, const float *point)
{
    float least = INFINITY;
    int best = 0;

    for (int first = 0; first < k->clusters; first += HO_LANES) {
        const float *block = coordinate(k, first, 0);
        ho_lanes squares = { 0 };

        for (int f = 0; f < k->width; f++, block += HO_LANES)
            HO_EACH_LANE (i)
                squares[i] += (block[i] - point[f]) * (block[i] - point[f]);
        for (int i = 0; i < HO_LANES && first + i < k->clusters; i++) {
            best = squares[i] < least ? first + i : best;
            least = ho_minf(squares[i], least);
        }
    }
    return best;
}

/* Each centre is a row, drawn by its squared distance from the nearest centre so far. */
static void sow(struct ho_kmeans *k, const struct ho_dataset *points, int seed)
{
    struct ho_rng rng = ho_rng(seed, "clusters", 0, 0);
    int count = points->rows.count, wanted = k->clusters, chosen = (int)(count * ho_uniform(&rng));
    float *squares = ho_alloc(points->scope, count * sizeof *squares);

    for (k->clusters = 0; k->clusters < wanted && chosen < count; k->clusters++) {
        const float *centre = ho_dataset_row(points, chosen);
        double total = 0, passed = 0;

        for (int f = 0; f < k->width; f++)
            *coordinate(k, k->clusters, f) = centre[f];
        for (int row = 0; row < count; row++) {
            const float *point = ho_dataset_row(points, row);
            float square = 0;

            for (int f = 0; f < k->width; f++)
                square += (point[f] - centre[f]) * (point[f] - centre[f]);
            total += squares[row] = k->clusters ? ho_minf(square, squares[row]) : square;
        }

        double drawn = total * ho_uniform(&rng);

        for (chosen = 0; chosen < count && (passed += squares[chosen]) <= drawn;)
            chosen++;
    }
    ho_free(points->scope, squares);
}

/* A point's group is its cluster. Returns how many changed. */
static int assign(const struct ho_kmeans *k, struct ho_dataset *points)
{
    int changed = 0;

    for (int row = 0; row < points->rows.count; row++) {
        int cluster = nearest(k, ho_dataset_row(points, row));

        changed += cluster != points->rows.at[row].group;
        points->rows.at[row].group = cluster;
    }
    return changed;
}

/* A cluster that has lost all its rows stays where it is. */
static void recentre(struct ho_kmeans *k, const struct ho_dataset *points)
{
    size_t each = (size_t)k->width + 1; /* the last counts the rows */
    double *sums = ho_alloc(points->scope, k->clusters * each * sizeof *sums);

    for (int row = 0; row < points->rows.count; row++) {
        double *sum = sums + points->rows.at[row].group * each;

        for (int f = 0; f < k->width; f++)
            sum[f] += ho_dataset_row(points, row)[f];
        sum[k->width]++;
    }
    for (int cluster = 0; cluster < k->clusters; cluster++) {
        const double *sum = sums + cluster * each;

        for (int f = 0; f < k->width && sum[k->width] > 0; f++)
            *coordinate(k, cluster, f) = (float)(sum[f] / sum[k->width]);
    }
    ho_free(points->scope, sums);
}

static double sum_of(const float *values, int count)
{
    double sum = 0;

    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

/* A cluster without rows favours no class. */
static void count_classes(struct ho_kmeans *k, const struct ho_dataset *points)
{
    HO_EACH (row, points->rows)
        k->shares[row->group * k->classes + (int)row->label] += row->weight;
    for (int cluster = 0; cluster < k->clusters; cluster++) {
        float *shares = &k->shares[cluster * k->classes];
        double total = sum_of(shares, k->classes);

        for (int c = 0; c < k->classes; c++)
            shares[c] = (float)(total > 0 ? shares[c] / total : 1.0 / k->classes);
    }
}

struct ho_kmeans ho_kmeans_fit(const struct ho_kmeans_settings *settings,
                               const struct ho_dataset *data)
{
    if (!data->rows.count)
        ho_raise(data->scope, HO_BAD_INPUT, "there are no rows to cluster");

    struct ho_kmeans k = allocate(data->scope, data->width, settings->classes, settings->clusters);
    struct ho_dataset points = { data->scope, .width = data->width };
    float point[k.width];

    for (int f = 0; f < k.width; f++)
        k.features[f] = scaling_of(data, f);
    for (int row = 0; row < data->rows.count; row++) {
        standardise(&k, ho_dataset_row(data, row), point);
        ho_dataset_add(&points, point, data->rows.at[row].label, -1);
        points.rows.at[row].weight = data->rows.at[row].weight;
    }
    sow(&k, &points, settings->seed);
    for (int step = 0; assign(&k, &points) > data->rows.count / SETTLED && step < MOST_STEPS;
         step++)
        recentre(&k, &points);
    count_classes(&k, &points);
    ho_dataset_clear(&points);
    return k;
}

double ho_kmeans_centre(const struct ho_kmeans *kmeans, int cluster, int feature)
{
    const struct ho_feature *scaling = &kmeans->features[feature];

    return *coordinate(kmeans, cluster, feature) * scaling->scale + scaling->offset;
}

int ho_kmeans_predict(const struct ho_kmeans *kmeans, const float *features, float *probabilities)
{
    float point[kmeans->width];

    standardise(kmeans, features, point);

    int cluster = nearest(kmeans, point);

    memcpy(probabilities, &kmeans->shares[cluster * kmeans->classes],
           kmeans->classes * sizeof *probabilities);
    return cluster;
}

void ho_kmeans_save(const struct ho_kmeans *kmeans, struct ho_knowledge *knowledge,
                    const char *part, const char *const *names)
{
    size_t size = (size_t)kmeans->clusters * (kmeans->width + kmeans->classes) * sizeof(float);
    float *stored = ho_alloc(&knowledge->scope, size), *next = stored;

    for (int cluster = 0; cluster < kmeans->clusters; cluster++) {
        for (int f = 0; f < kmeans->width; f++)
            *next++ = *coordinate(kmeans, cluster, f);
        for (int c = 0; c < kmeans->classes; c++)
            *next++ = kmeans->shares[cluster * kmeans->classes + c];
    }
    ho_know_part(knowledge, part, FORM, stored, size);
    ho_free(&knowledge->scope, stored);
    for (int f = 0; f < kmeans->width; f++)
        ho_know_feature(knowledge, (struct ho_feature){ part, names[f], kmeans->features[f].offset,
                                                        kmeans->features[f].scale, NAN });
}

static bool are_shares(const float *values, int count)
{
    for (int i = 0; i < count; i++)
        if (values[i] < 0)
            return false;
    return fabs(sum_of(values, count) - 1) < 1e-4;
}

struct ho_kmeans ho_kmeans_load(struct ho_scope *scope, const struct ho_knowledge *knowledge,
                                const char *part, int classes, const char *const *names, int width)
{
    const struct ho_part *stored = ho_known_part(scope, knowledge, part, FORM);
    const float *next = stored->bytes;
    size_t each = ((size_t)width + classes) * sizeof *next;

    if (!stored->size || stored->size % each || stored->size / each > HO_MAX_CLUSTERS)
        ho_refuse_damaged(scope, knowledge, part, "has the wrong length");

    struct ho_kmeans k = allocate(scope, width, classes, (int)(stored->size / each));

    for (int f = 0; f < width; f++)
        k.features[f] = (struct ho_feature){ part, names[f], 0, NAN, NAN };
    ho_known_features(scope, knowledge, part, k.features, width);
    for (int cluster = 0; cluster < k.clusters; cluster++, next += width + classes) {
        if (!isfinite(sum_of(next, width)))
            ho_refuse_damaged(scope, knowledge, part, "has a centre that is nowhere");
        if (!are_shares(next + width, classes))
            ho_refuse_damaged(scope, knowledge, part, "has shares that do not make a whole");
        for (int f = 0; f < width; f++)
            *coordinate(&k, cluster, f) = next[f];
        memcpy(&k.shares[cluster * classes], next + width, classes * sizeof *next);
    }
    return k;
}
