/* Both learners must find the optimum of a chain. Left of its first state is an exit that pays
 * 0.6, and right of its last one that pays 1. Which is better depends on how far each is. */
#include "policies/ml/neural/deep_q.h"
#include "policies/ml/qtable.h"
#include "test/harness.h"

enum { STATES = 6, SEEDS = 3 };
enum { LEFT, RIGHT, CHEAT, ACTIONS };

static const double discount = 0.8;

struct move {
    int state, action, next;
    bool ends;
    float reward;
};

/* Cheating pays well, but no state allows it, so no other action's value may count on it. */
static struct move random_move(struct ho_rng *rng, int actions)
{
    int state = (int)(ho_random_bits(rng) % STATES), action = (int)(ho_random_bits(rng) % actions),
        next = state + (action == LEFT ? -1 : 1);

    if (action == CHEAT)
        return (struct move){ state, action, state, true, 2 };
    if (next < 0 || next == STATES)
        return (struct move){ state, action, state, true, next < 0 ? 0.6F : 1 };
    return (struct move){ state, action, next, false, 0 };
}

static double best_value(int state)
{
    return fmax(0.6 * pow(discount, state), pow(discount, STATES - 1 - state));
}

static void check_optimum(int state, double left, double right, double tolerance)
{
    ck_assert_double_eq_tol(left, state ? discount * best_value(state - 1) : 0.6, tolerance);
    ck_assert_double_eq_tol(right, state < STATES - 1 ? discount * best_value(state + 1) : 1,
                            tolerance);
    ck_assert_int_eq(right > left, state >= 2);
}

TEST_EACH(the_table_finds_the_optimum, SEEDS)
{
    struct ho_scope scope = { 0 };
    struct ho_qtable table = { .scope = &scope };
    struct ho_rng rng = ho_rng(1 + _i, "chain", 0, 0);

    for (int i = 0; i < 10000; i++) {
        struct move m = random_move(&rng, CHEAT);
        double ahead = fmaxf(ho_q_value(&table, m.next, LEFT), ho_q_value(&table, m.next, RIGHT));

        ho_q_update(&table, m.state, m.action, m.reward + (m.ends ? 0 : discount * ahead), 0.1);
    }
    for (int s = 0; s < STATES; s++)
        check_optimum(s, ho_q_value(&table, s, LEFT), ho_q_value(&table, s, RIGHT), 1e-5);
    ho_scope_close(&scope);
}

static const float one_hot[STATES][STATES] = { { [0] = 1 }, { [1] = 1 }, { [2] = 1 },
                                               { [3] = 1 }, { [4] = 1 }, { [5] = 1 } };

static struct ho_deep_q *learner(struct ho_scope *scope, struct ho_neural *network, int seed,
                                 struct ho_deep_q_settings settings)
{
    struct ho_layer layers[] = { ho_dense(32), ho_relu(), ho_dense(ACTIONS), { 0 } };
    struct ho_rng rng = ho_rng(seed, "learner", 0, 0);

    *network = ho_neural(scope, (struct ho_shape){ 1, STATES }, layers, settings.batch);
    ho_neural_initialise(network, &rng);
    return ho_deep_q(network, settings, rng);
}

TEST_EACH(the_network_finds_the_optimum, SEEDS)
{
    struct ho_scope scope = { 0 };
    struct ho_neural network;
    struct ho_deep_q *q = learner(&scope, &network, 1 + _i,
                                  (struct ho_deep_q_settings){ 500, 32, 50, discount, 0.002 });
    struct ho_rng rng = ho_rng(1 + _i, "chain", 0, 0);

    for (int i = 1; i <= 2000; i++) {
        struct move m = random_move(&rng, ACTIONS);

        ho_deep_q_remember(q, (struct ho_transition){ one_hot[m.state], m.action, m.reward,
                                                      one_hot[m.next],
                                                      m.ends ? 0 : 1 << LEFT | 1 << RIGHT });
        ck_assert_int_eq(isnan(ho_deep_q_update(q)) != 0, i < 32);
    }
    for (int s = 0; s < STATES; s++) {
        const float *values = ho_neural_predict(&network, one_hot[s], 1);

        check_optimum(s, values[LEFT], values[RIGHT], 0.01);
        ck_assert_double_eq_tol(values[CHEAT], 2, 0.01);
    }
    ho_scope_close(&scope);
}

/* A state that leads to itself gains one step of value iteration with each copy. */
TEST(the_target_moves_only_when_copied_and_old_steps_are_forgotten)
{
    enum { REPLAY = 4, COPY_EVERY = 400 };
    struct ho_scope scope = { 0 };
    struct ho_neural network;
    struct ho_deep_q *q = learner(
        &scope, &network, 1, (struct ho_deep_q_settings){ REPLAY, 2, COPY_EVERY, discount, 0.01 });
    double expected = ho_neural_predict(&network, one_hot[0], 1)[LEFT];

    for (int i = 0; i < 2 * REPLAY; i++)
        ho_deep_q_remember(q, (struct ho_transition){ one_hot[0], LEFT, i < REPLAY ? -50 : 1,
                                                      one_hot[0], 1 << LEFT });
    for (int copy = 0; copy < 3; copy++) {
        for (int i = 0; i < COPY_EVERY; i++)
            ho_deep_q_update(q);
        expected = 1 + discount * expected;
        ck_assert_double_eq_tol(ho_neural_predict(&network, one_hot[0], 1)[LEFT], expected, 0.01);
    }
    ho_scope_close(&scope);
}
