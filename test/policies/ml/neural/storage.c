#include "policies/ml/neural/network.h"
#include "test/harness.h"

enum { INPUTS = 8, UNITS = 64, ROWS = 128, OUTPUTS = 2, PLAN = 0, WEIGHTS = 1 };

static struct ho_knowledge knowledge = { .source = "m.db" };
static struct ho_scope *const scope = &knowledge.scope;

static struct ho_neural network_of(int units)
{
    struct ho_layer layers[] = { ho_dense(units), ho_relu(),         ho_dense(units),
                                 ho_relu(),       ho_dense(OUTPUTS), { 0 } };

    return ho_neural(scope, (struct ho_shape){ 1, INPUTS }, layers, ROWS);
}

static struct ho_neural fresh(void)
{
    struct ho_neural network = network_of(UNITS);
    struct ho_rng rng = ho_rng(1, "start", 0, 0);

    ho_neural_initialise(&network, &rng);
    return network;
}

static void save(void *network)
{
    ho_neural_save(network, &knowledge, "net");
}

static void load(void *network)
{
    ho_neural_load(network, &knowledge, "net");
}

static const char *refused(void (*job)(void *), struct ho_neural network)
{
    ck_assert(!ho_try(scope, job, &network));
    ck_assert_int_eq(scope->error.status, HO_BAD_INPUT);
    return scope->error.message;
}

TEST(threads_share_the_stored_weights_and_get_the_same_bits)
{
    struct ho_neural original = fresh(), loaded[] = { network_of(UNITS), network_of(UNITS) };
    const float *in = original.weights, *expected = ho_neural_predict(&original, in, ROWS);
    int differences = 0;

    save(&original);
    for (int i = 0; i < 2; i++) {
        load(&loaded[i]);
        ck_assert_ptr_eq(loaded[i].weights, knowledge.parts.at[WEIGHTS].bytes);
    }
#pragma omp parallel for num_threads(2) reduction(+ : differences)
    for (int i = 0; i < 2; i++)
        for (int again = 0; again < 200; again++) {
            const float *out = ho_neural_predict(&loaded[i], in, ROWS);

            for (int k = 0; k < ROWS * OUTPUTS; k++)
                differences += out[k] != expected[k];
        }
    ck_assert_int_eq(differences, 0);
}

TEST(weights_of_the_wrong_size_are_refused)
{
    struct ho_neural original = fresh();
    size_t size = (9 * 64 + 65 * 64 + 65 * 2) * sizeof(float),
           wrong[] = { 0, size - 4, size - 1, size + 1 };

    save(&original);
    for (int i = 0; i < HO_COUNT(wrong); i++) {
        knowledge.parts.at[WEIGHTS].size = wrong[i];
        ck_assert_str_eq(
            refused(load, network_of(UNITS)),
            format("m.db: the model is damaged: its net has %zu bytes, not %zu", wrong[i], size));
    }
}

TEST_EACH(a_weight_that_is_not_finite_is_neither_loaded_nor_saved, 3)
{
    struct ho_neural original = fresh();

    save(&original);
    original.own_weights[_i * (original.weight_count - 1) / 2] =
        (float[]){ NAN, INFINITY, -INFINITY }[_i];
    knowledge.parts.at[WEIGHTS].bytes = original.weights;
    assert_contains(refused(load, network_of(UNITS)), "its net has a weight that is not a finite");
    assert_contains(refused(save, original), "training the net diverged");
}

TEST(other_layers_another_form_and_a_missing_part_are_refused)
{
    struct ho_neural original = fresh();

    save(&original);
    ck_assert_str_eq(refused(load, network_of(32)),
                     "m.db: the model was made for other layers: its net is \"1x8: dense 64, relu, "
                     "dense 64, relu, dense 2\", but the policy's is \"1x8: dense 32, relu, "
                     "dense 32, relu, dense 2\"");
    knowledge.parts.at[PLAN].form = "layers/2";
    assert_contains(refused(load, network_of(UNITS)), "has the form layers/2");
    knowledge.parts.count = 1;
    assert_contains(refused(load, network_of(UNITS)), "its net is missing");
}
