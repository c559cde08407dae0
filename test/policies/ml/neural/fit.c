#include "policies/ml/neural/fit.h"

#include "test/harness.h"

enum { STEPS = 6, CHANNELS = 2, WIDTH = STEPS * CHANNELS };

static struct ho_knowledge knowledge;
static struct ho_scope *const scope = &knowledge.scope;
static struct ho_split split;
static struct ho_fitting fitting;
static struct ho_neural network;
static struct ho_fit fit;

/* The class says whether the first channel ended higher than it began. */
static struct ho_dataset examples(int seed, int count)
{
    struct ho_dataset data = { scope, .width = WIDTH };
    struct ho_rng rng = ho_rng(seed, "rows", 0, 0);

    for (int row = 0; row < count; row++) {
        float x[WIDTH];

        for (int i = 0; i < WIDTH; i++)
            x[i] = (float)ho_normal(&rng);
        ho_dataset_add(&data, x, x[WIDTH - CHANNELS] > x[0], row);
    }
    return data;
}

static void set_up(struct ho_layer body, int training, int held_out)
{
    network = ho_neural(scope, (struct ho_shape){ STEPS, CHANNELS },
                        HO_LAYERS(body, ho_flatten(), ho_dense(2)), 256);
    split = (struct ho_split){ examples(1, training), examples(2, held_out) };
    fitting = ho_usual_fitting();
}

static void train(void *unused)
{
    knowledge.figures.count = 0;
    fit = ho_neural_fit(&network, &fitting, &split, &knowledge, "net");
}

static float *classified(const struct ho_dataset *data)
{
    struct ho_classifier classifier = ho_classifier(&network, fitting.threads);
    float *probabilities = ho_floats(scope, data->rows.count, 2);

    ho_classify(&classifier, data->features, data->rows.count, probabilities);
    return probabilities;
}

static double held_out_loss(void)
{
    const float *p = classified(&split.held_out);
    double sum = 0;

    for (int i = 0; i < split.held_out.rows.count; i++)
        sum -= logf(p[2 * i + (int)split.held_out.rows.at[i].label]);
    return sum / split.held_out.rows.count;
}

TEST_EACH(each_kind_of_network_learns_to_compare_two_steps, 5)
{
    const struct ho_layer bodies[] = {
        ho_sequence(HO_LAYERS(ho_convolution(12, 2, 5), ho_tanh(), ho_dropout(0.1))),
        ho_rnn(12),
        ho_lstm(12),
        ho_gru(12),
        ho_bidirectional(HO_LAYERS(ho_rnn(6))),
    };

    set_up(ho_sequence(HO_LAYERS(bodies[_i], ho_last_step())), 600, 200);
    fitting.adam = true;
    fitting.batch = 24;
    train(NULL);
    ck_assert_double_lt(held_out_loss(), log(2) / 3);
}

TEST(overfitting_stops_it_and_the_best_epoch_is_kept)
{
    double least = INFINITY;

    set_up(ho_dense(8), 12, 301);
    fitting.epochs = 500;
    train(NULL);
    ck_assert_int_gt(fit.best_epoch, 1);
    ck_assert_int_eq(fit.epochs, fit.best_epoch + fitting.patience);
    ck_assert_int_eq(knowledge.figures.count, 2 * (intmax_t)fit.epochs);
    HO_EACH (figure, knowledge.figures)
        if (strcmp(figure->name, "net_held_out_loss") == 0)
            least = fmin(least, figure->value);
    ck_assert_double_eq(fit.loss, least);
    ck_assert_double_eq_tol(held_out_loss(), least, 1e-6);
}

/* With more chunks than piles, and a short last one. */
TEST_EACH(a_batch_in_chunks_takes_the_step_of_the_whole, 2)
{
    enum { ROWS = 203 };
    static float targets[ROWS][2];
    struct ho_rng start = ho_rng(1, "weights", 0, 0);
    double squares = 0;

    set_up(ho_gru(3), ROWS, 0);
    fitting =
        (struct ho_fitting){ 1,         256,         .rate = 1, .most_norm = _i ? 0.01 : INFINITY,
                             .seed = 1, .threads = 1 };
    train(NULL);

    const float *stepped = network.weights;

    for (int i = 0; i < ROWS; i++)
        targets[i][(int)split.training.rows.at[i].label] = 1;
    ho_neural_initialise(&network, &start);
    ck_assert_double_eq_tol(ho_neural_gradient(&network, split.training.features, ROWS,
                                               ho_cross_entropy, *targets, NULL),
                            fit.loss, 1e-6);
    for (int i = 0; i < network.weight_count; i++)
        squares += pow(network.gradient[i], 2);
    for (int i = 0; i < network.weight_count; i++)
        ck_assert_double_eq_tol(network.weights[i] - stepped[i],
                                network.gradient[i] * (_i ? 0.01 / sqrt(squares) : 1), 1e-6);
}

TEST(without_features_it_learns_the_weighted_share_of_each_class)
{
    set_up(ho_tanh(), 40, 0);
    for (int i = 0; i < 40; i++)
        split.training.rows.at[i] = (struct ho_example){ (float)(i % 2), i % 2 ? 3 : 1, i };
    for (int i = 0; i < 40 * WIDTH; i++)
        split.training.features[i] = NAN;
    fitting.epochs = 100;
    fitting.rate = 1;
    fitting.momentum = 0;
    train(NULL);
    ck_assert_double_eq_tol(classified(&split.training)[1], 0.75, 1e-3);
    ck_assert_double_eq_tol(fit.loss, -0.75 * log(0.75) - 0.25 * log(0.25), 1e-5);
}

TEST(the_seed_changes_the_answers_and_the_threads_do_not)
{
    enum { ROWS = 203 };
    const float *answers[4];

    set_up(ho_sequence(HO_LAYERS(ho_convolution(20, 3, 1), ho_dropout(0.5))), ROWS, ROWS);
    fitting.epochs = 2;
    fitting.batch = 150;
    for (int i = 0; i < 4; i++) {
        fitting.threads = 1 + i % 3;
        fitting.seed = 1 + i / 3;
        train(NULL);
        answers[i] = classified(&split.held_out);
    }
    ck_assert_mem_eq(answers[0], answers[1], sizeof(float[ROWS][2]));
    ck_assert_mem_eq(answers[0], answers[2], sizeof(float[ROWS][2]));
    ck_assert_mem_ne(answers[0], answers[3], sizeof(float[ROWS][2]));
}

static void assert_refused(const char *why)
{
    ck_assert(!ho_try(scope, train, NULL));
    ck_assert_int_eq(scope->error.status, HO_BAD_INPUT);
    assert_contains(scope->error.message, why);
}

TEST(no_rows_a_bad_label_and_divergence_are_refused)
{
    static const float labels[] = { -1, 0.5F, 2, NAN };

    set_up(ho_dense(4), 0, 10);
    assert_refused("no rows to train the net on");
    set_up(ho_dense(4), 200, 10);
    fitting.rate = 1e30;
    assert_refused("training the net diverged");
    for (int i = 0; i < HO_COUNT(labels); i++) {
        split.held_out.rows.at[9].label = labels[i];
        assert_refused(format("the label %g, but its classes are 0 to 1", labels[i]));
    }
}

TEST(a_fit_that_is_told_to_stop_ends_within_its_epoch)
{
    atomic_int stop = 1;

    set_up(ho_dense(4), 200, 10);
    fitting.stop = &stop;
    ck_assert(!ho_try(scope, train, NULL));
    assert_contains(scope->error.message, "interrupted");
    ck_assert_int_eq(knowledge.figures.count, 0);
}
