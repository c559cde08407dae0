/* A temporal convolutional network (Bai, Kolter and Koltun), with an output for each lead. */
#include "policies/ml/neural/network.h"
#include "policies/ml/neural/optimiser.h"
#include "policies/prediction/inputs.h"

/* clang-format off */
#define PARAMS(X) \
    HO_LEARNED_PREDICTOR_PARAMS(X) \
    X(INTEGER, units, 16, 1, 256, "Channels of each convolution") \
    X(INTEGER, epochs, 8, 1, 10000, "Times that it draws as many examples as there are") \
    X(NUMBER, learning_rate, 0.005, 1e-9, 1, "Adam's, at the start; it falls evenly to 0")
/* clang-format on */

struct tcn_predictor {
    HO_MEMBERS(PARAMS)
    struct ho_neural *networks; /* one for each thread, with the same weights */
};

HO_PARAMS_OF(struct tcn_predictor, PARAMS);

enum { BATCH = 64, TAPS = 2 };
#define PART "network"

/* Dilations of 1, 2 and 4 let the last step see the whole history. */
static struct ho_neural make_network(const params *p, const struct ho_prediction_task *task,
                                     int most_rows)
{
    return ho_neural(&task->sim->scope, (struct ho_shape){ HO_HISTORY, HO_HISTORY_CHANNELS },
                     HO_LAYERS(ho_convolution(p->units, TAPS, 1), ho_relu(),
                               ho_residual(HO_LAYERS(ho_convolution(p->units, TAPS, 2), ho_relu())),
                               ho_residual(HO_LAYERS(ho_convolution(p->units, TAPS, 4), ho_relu())),
                               ho_last_step(), ho_dense(task->lead_count)),
                     most_rows);
}

static void train(void *self, const struct ho_prediction_task *task,
                  const struct ho_prediction_example *examples, int count,
                  struct ho_knowledge *knowledge)
{
    const params *p = self;
    struct ho_neural network = make_network(p, task, BATCH);
    struct ho_descent adam = ho_adam(network.scope, network.weight_count, p->learning_rate);
    struct ho_rng rng = ho_run_rng(task->sim, "predictor training", p->training_seed, 0);
    int batches = (count + BATCH - 1) / BATCH;
    float inputs[BATCH][HO_HISTORY_INPUTS], targets[BATCH * HO_MOST_LEADS];

    ho_neural_initialise(&network, &rng);
    for (int epoch = 0; epoch < p->epochs; epoch++) {
        double loss = 0;

        for (int batch = 0; batch < batches; batch++) {
            for (int row = 0; row < BATCH; row++) {
                const struct ho_prediction_example *example =
                    &examples[ho_random_bits(&rng) % (uint64_t)count];

                ho_history_inputs(&example->history, inputs[row]);
                for (int lead = 0; lead < task->lead_count; lead++)
                    targets[row * task->lead_count + lead] =
                        example->actual.dbm[lead] - ho_latest_dbm(&example->history);
            }
            loss += ho_neural_gradient(&network, *inputs, BATCH, ho_squared_error, targets, &rng);
            adam.rate =
                (float)(p->learning_rate * (1 - (epoch + (double)batch / batches) / p->epochs));
            ho_optimise(&adam, network.own_weights, network.gradient);
            ho_heed_stop(network.scope, task->sim->stop);
        }
        ho_know_figure(knowledge, PART "_training_loss", epoch + 1, loss / batches);
    }
    ho_neural_save(&network, knowledge, PART);
}

static void load(void *self, const struct ho_prediction_task *task,
                 const struct ho_knowledge *knowledge)
{
    params *p = self;

    p->networks = ho_alloc(&task->sim->scope, task->threads * sizeof *p->networks);
    for (int thread = 0; thread < task->threads; thread++) {
        p->networks[thread] = make_network(p, task, HO_MOST_HISTORIES);
        ho_neural_load(&p->networks[thread], knowledge, PART);
    }
}

static void predict(const void *self, const struct ho_prediction_task *task,
                    const struct ho_rsrp_history *histories, struct ho_forecast *forecasts,
                    int count, int thread)
{
    const params *p = self;
    _Alignas(64) float inputs[HO_MOST_HISTORIES][HO_HISTORY_INPUTS] = { 0 };

    for (int i = 0; i < count; i++)
        ho_history_inputs(&histories[i], inputs[i]);

    const float *change_db = ho_neural_predict(&p->networks[thread], *inputs, count);

    for (int i = 0; i < count; i++)
        for (int lead = 0; lead < task->lead_count; lead++)
            forecasts[i].dbm[lead] = ho_latest_dbm(&histories[i]) + *change_db++;
}

HO_MODULE(ho_predictor_model, predictor_tcn) = {
    { HO_NAMED("predictor", "tcn"),
      .doc = "A temporal convolutional network on a cell's last eight measurements, before and "
             "after the filter." },
    .predict = predict,
    .train = train,
    .load = load,
};
