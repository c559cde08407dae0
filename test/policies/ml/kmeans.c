#include "policies/ml/kmeans.h"

#include "test/policies/ml/examples.h"

static struct ho_kmeans fit(const struct ho_dataset *data, int clusters, int seed)
{
    return ho_kmeans_fit(&(struct ho_kmeans_settings){ CLASSES, clusters, seed }, data);
}

/* Two heaps, about 1 and 101.5. The second feature never varies. */
TEST_EACH(two_heaps_give_their_means_and_shares, 5)
{
    static const float places[] = { 0, 1, 2, 100, 101, 102, 103 },
                       labels[] = { 0, 0, 1, 2, 2, 2, 1 };
    struct ho_scope scope = { 0 };
    struct ho_dataset data = { &scope, names, .width = 2 };
    float said[CLASSES];

    for (int i = 0; i < HO_COUNT(places); i++)
        ho_dataset_add(&data, (float[]){ places[i], 7 }, labels[i], 0);

    struct ho_kmeans k = fit(&data, 2, _i);
    int low = ho_kmeans_predict(&k, (float[]){ 51, 7 }, said);

    ck_assert_double_eq_tol(ho_kmeans_centre(&k, low, 0), 1, 1e-4);
    ck_assert_double_eq_tol(ho_kmeans_centre(&k, !low, 0), 101.5, 1e-4);
    ck_assert(said[0] == 2 / 3.0F && said[1] == 1 / 3.0F && said[2] == 0);
    ck_assert_int_eq(ho_kmeans_predict(&k, (float[]){ 51.5F, 7 }, said), !low);
    ck_assert(said[0] == 0 && said[1] == 0.25F && said[2] == 0.75F);
    ck_assert_int_eq(ho_kmeans_predict(&k, (float[]){ NAN, 7 }, said), !low); /* as at 58.4 */

    k = fit(&data, 64, _i);
    ck_assert_int_eq(k.clusters, HO_COUNT(places));
    ho_scope_close(&scope);
}

static double known(const struct ho_kmeans *k, const float *row, int f)
{
    return isnan(row[f]) ? k->features[f].offset : row[f];
}

static double distance(const struct ho_kmeans *k, const float *row, int cluster)
{
    double sum = 0;

    for (int f = 0; f < WIDTH; f++)
        sum += pow((known(k, row, f) - ho_kmeans_centre(k, cluster, f)) / k->features[f].scale, 2);
    return sum;
}

TEST_EACH(rows_are_in_the_nearest_cluster_whose_centre_is_their_mean, 4)
{
    enum { MOST = 40 };
    struct ho_knowledge model = { .source = "m" };
    struct ho_dataset data = examples(&model.scope, HO_MULTICLASS, _i, 500);
    struct ho_kmeans fitted = fit(&data, (int[]){ 1, 16, 17, MOST }[_i], _i);
    double sums[MOST][WIDTH] = { 0 }, votes[MOST][CLASSES] = { 0 }, rows[MOST] = { 0 };
    float said[CLASSES];

    ho_kmeans_save(&fitted, &model, "k", names);

    struct ho_kmeans k = ho_kmeans_load(&model.scope, &model, "k", CLASSES, names, WIDTH);

    for (int row = 0; row < data.rows.count; row++) {
        const float *x = ho_dataset_row(&data, row);
        int own = ho_kmeans_predict(&k, x, said);

        for (int other = 0; other < k.clusters; other++)
            ck_assert_double_le(distance(&k, x, own), distance(&k, x, other) + 1e-5);
        for (int f = 0; f < WIDTH; f++)
            sums[own][f] += known(&k, x, f);
        votes[own][(int)data.rows.at[row].label]++;
        rows[own]++;
    }
    for (int i = 0; i < k.clusters; i++) {
        for (int f = 0; f < WIDTH; f++)
            ck_assert_double_eq_tol(ho_kmeans_centre(&k, i, f), sums[i][f] / rows[i], 1e-5);
        for (int c = 0; c < CLASSES; c++)
            ck_assert_double_eq_tol(k.shares[i * CLASSES + c], votes[i][c] / rows[i], 1e-6);
    }
    ho_scope_close(&model.scope);
}

TEST(the_seed_decides_the_clusters_and_units_do_not)
{
    struct ho_scope scope = { 0 };
    struct ho_dataset data = examples(&scope, HO_MULTICLASS, 1, 200);
    struct ho_kmeans first = fit(&data, 8, 1), other = fit(&data, 8, 2);

    for (int row = 0; row < data.rows.count; row++)
        data.features[row * WIDTH + 1] *= 1024;

    struct ho_kmeans again = fit(&data, 8, 1);

    ck_assert_mem_eq(first.shares, again.shares, sizeof(float[8][CLASSES]));
    ck_assert_mem_ne(first.shares, other.shares, sizeof(float[8][CLASSES]));
    ho_scope_close(&scope);
}

static void use_clusters(void *argument)
{
    struct ho_knowledge *model = argument;
    struct ho_kmeans k = ho_kmeans_load(&model->scope, model, "k", CLASSES, names, WIDTH);
    float said[CLASSES];

    ho_kmeans_predict(&k, (float[WIDTH]){ 1, 3e38F, NAN }, said);
    ck_assert_float_eq_tol(said[0] + said[1] + said[2], 1, 1e-3);
}

TEST(damaged_clusters_are_refused_or_harmless)
{
    enum { TRIES = 1000 };
    struct ho_scope scope = { 0 };
    struct ho_dataset data = examples(&scope, HO_MULTICLASS, 1, 40);
    struct ho_kmeans k = fit(&data, 5, 1);
    struct ho_rng rng = ho_rng(1, "damage", 0, 0);
    int refused = 0;

    for (int try = 0; try < TRIES; try++) {
        struct ho_knowledge model = { .source = "m" };

        ho_kmeans_save(&k, &model, "k", names);

        size_t at = ho_random_bits(&rng) % model.parts.at->size;

        if (try % 4)
            ((unsigned char *)model.parts.at->bytes)[at] ^= ho_random_bits(&rng);
        else
            model.parts.at->size = at;
        if (!ho_try(&model.scope, use_clusters, &model)) {
            assert_contains(model.scope.error.message, "m: the model is damaged: its k ");
            refused++;
        }
        ho_scope_close(&model.scope);
    }
    ck_assert(refused > TRIES / 4 && refused < TRIES);
    ho_scope_close(&scope);
}
