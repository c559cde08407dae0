#include "policies/ml/neural/fit.h"

#include "policies/ml/neural/matrix.h"
#include "policies/ml/neural/optimiser.h"

#include <assert.h>
#include <string.h>

/* A batch's chunks are dealt to this many piles. One thread sums a pile's gradients, and the piles
 * are summed in order, so the rounding is the same on any number of threads. */
enum { PILES = 8 };

struct pile {
    float *gradient;
    double loss;
};

/* Rows in the order in which they are next taken. */
struct deck {
    const struct ho_dataset *data;
    int *order;
    double mean_weight;
};

struct trainer {
    struct ho_neural *network;
    const struct ho_fitting *fitting;
    struct ho_classifier team;
    float *targets, *spares; /* for each worker: those of a chunk, and a gradient */
    struct pile piles[PILES];
    struct ho_descent optimiser;
    struct deck training, held_out;
};

struct ho_fitting ho_usual_fitting(void)
{
    return (struct ho_fitting){ .epochs = 16,
                                .batch = 64,
                                .patience = 3,
                                .rate = 0.01,
                                .momentum = 0.9,
                                .most_norm = 1,
                                .seed = 1,
                                .threads = 1 };
}

static struct deck deck_of(const struct ho_neural *network, const struct ho_dataset *data,
                           const char *part)
{
    int classes = network->whole.out.channels, rows = data->rows.count;
    struct deck deck = { data, ho_alloc(network->scope, rows * sizeof(int)), 0 };

    assert(!rows || data->width == ho_shape_size(network->whole.in));
    for (int i = 0; i < rows; i++) {
        float label = data->rows.at[i].label;

        if (!(label >= 0 && label < (float)classes && label == floorf(label)))
            ho_raise(network->scope, HO_BAD_INPUT,
                     "a row for the %s has the label %g, but its classes are 0 to %d", part, label,
                     classes - 1);
        deck.order[i] = i;
        deck.mean_weight += (double)data->rows.at[i].weight / rows;
    }
    return deck;
}

static void shuffle(struct deck *deck, struct ho_rng rng)
{
    for (int i = deck->data->rows.count - 1; i > 0; i--) {
        int other = (int)(ho_random_bits(&rng) % (uint64_t)(i + 1)), row = deck->order[other];

        deck->order[other] = deck->order[i];
        deck->order[i] = row;
    }
}

/* Some rows of a deck, which are taken together. */
struct batch {
    struct trainer *trainer;
    const struct deck *deck;
    int first, rows;
    bool learning;
};

/* Returns that chunk's share of the batch's mean loss. With noise, it leaves the gradient of that
 * share in `gradient`. */
static double take_chunk(const struct batch *batch, int chunk, int thread, struct ho_rng *noise,
                         float *gradient)
{
    const struct trainer *t = batch->trainer;
    const struct deck *deck = batch->deck;
    int classes = t->team.classes, count = ho_chunk_rows(batch->rows, chunk);
    struct ho_worker *worker = &t->team.workers[thread];
    struct ho_neural *network = &worker->network;
    float *targets = t->targets + thread * HO_CHUNK_ROWS * classes;

    memset(targets, 0, sizeof *targets * count * classes);
    for (int i = 0; i < count; i++) {
        int row = deck->order[batch->first + chunk * HO_CHUNK_ROWS + i];
        const struct ho_example *example = &deck->data->rows.at[row];

        ho_worker_take(worker, i, ho_dataset_row(deck->data, row));
        targets[i * classes + (int)example->label] =
            (float)(example->weight / deck->mean_weight * count / batch->rows);
    }
    network->gradient = gradient;
    if (noise)
        return ho_neural_gradient(network, worker->in, count, ho_cross_entropy, targets, noise);
    return ho_cross_entropy(ho_neural_predict(network, worker->in, count), targets, count, classes,
                            network->out_gradient);
}

static void take_pile(void *context, int p, int thread)
{
    const struct batch *batch = context;
    struct trainer *t = batch->trainer;
    int weights = t->network->weight_count;
    struct pile *pile = &t->piles[p];
    float *spare = t->spares + (size_t)thread * weights;
    struct ho_rng noise = ho_rng(t->fitting->seed, "dropout", (int)t->optimiser.steps, p);

    pile->loss = 0;
    for (int chunk = p; chunk < ho_chunks(batch->rows); chunk += PILES) {
        pile->loss += take_chunk(batch, chunk, thread, batch->learning ? &noise : NULL,
                                 chunk == p ? pile->gradient : spare);
        if (batch->learning && chunk > p)
            ho_add(pile->gradient, spare, weights, pile->gradient);
    }
}

/* The mean loss of those rows. When learning, it leaves the gradient in the first pile. */
static double take(struct trainer *t, const struct deck *deck, int first, int rows, bool learning)
{
    int chunks = ho_chunks(rows), piles = chunks < PILES ? chunks : PILES,
        weights = t->network->weight_count;
    double loss = 0;

    ho_in_parallel(&t->team.threads, piles, t->team.chunk_ns * (chunks / piles), take_pile,
                   &(struct batch){ t, deck, first, rows, learning });
    for (int p = 0; p < piles; p++) {
        loss += t->piles[p].loss;
        if (learning && p)
            ho_add(t->piles[0].gradient, t->piles[p].gradient, weights, t->piles[0].gradient);
    }
    return loss;
}

/* Returns the mean of the losses that the rows had as they were taken. */
static double train_epoch(struct trainer *t, int epoch)
{
    int count = t->training.data->rows.count, batch = t->fitting->batch;
    double loss = 0;

    shuffle(&t->training, ho_rng(t->fitting->seed, "batches", epoch, 0));
    for (int first = 0; first < count; first += batch) {
        int rows = count - first < batch ? count - first : batch;

        ho_heed_stop(t->network->scope, t->fitting->stop);
        loss += take(t, &t->training, first, rows, true) * rows / count;
        ho_clip(t->piles[0].gradient, t->network->weight_count, t->fitting->most_norm);
        ho_optimise(&t->optimiser, t->network->own_weights, t->piles[0].gradient);
    }
    return loss;
}

static struct trainer trainer_of(struct ho_neural *network, const struct ho_fitting *fitting,
                                 const struct ho_split *split, const char *part)
{
    struct ho_scope *scope = network->scope;
    int weights = network->weight_count, threads = fitting->threads;
    struct trainer t = {
        network,
        fitting,
        .team = ho_classifier(network, threads),
        .targets = ho_floats(scope, threads * HO_CHUNK_ROWS, network->whole.out.channels),
        .spares = ho_floats(scope, threads, weights),
        .optimiser = fitting->adam ? ho_adam(scope, weights, fitting->rate)
                                   : ho_sgd(scope, weights, fitting->rate, fitting->momentum),
        .training = deck_of(network, &split->training, part),
        .held_out = deck_of(network, &split->held_out, part),
    };

    if (!(t.training.mean_weight > 0))
        ho_raise(scope, HO_BAD_INPUT, "there are no rows to train the %s on", part);
    for (int p = 0; p < PILES; p++)
        t.piles[p].gradient = ho_floats(scope, 1, weights);
    return t;
}

static void record(const struct trainer *t, struct ho_knowledge *knowledge, const char *part,
                   const char *rows, int epoch, double loss)
{
    if (knowledge)
        ho_know_figure(knowledge, ho_format(t->network->scope, "%s_%s_loss", part, rows), epoch,
                       loss);
}

struct ho_fit ho_neural_fit(struct ho_neural *network, const struct ho_fitting *fitting,
                            const struct ho_split *split, struct ho_knowledge *knowledge,
                            const char *part)
{
    struct ho_rng start = ho_rng(fitting->seed, "weights", 0, 0);

    assert(fitting->epochs > 0 && fitting->batch > 0);
    ho_neural_initialise(network, &start);

    struct trainer t = trainer_of(network, fitting, split, part);
    struct ho_fit fit = { .loss = INFINITY };
    size_t size = network->weight_count * sizeof(float);
    float *best = ho_alloc(network->scope, size);

    do {
        double loss = train_epoch(&t, ++fit.epochs);

        if (!isfinite(loss))
            break;
        record(&t, knowledge, part, "training", fit.epochs, loss);
        if (t.held_out.mean_weight > 0) {
            loss = take(&t, &t.held_out, 0, split->held_out.rows.count, false);
            record(&t, knowledge, part, "held_out", fit.epochs, loss);
        }
        if (loss < fit.loss) {
            fit = (struct ho_fit){ fit.epochs, fit.epochs, loss };
            memcpy(best, network->weights, size);
        }
    } while (fit.epochs < fitting->epochs &&
             (!fitting->patience || fit.epochs - fit.best_epoch < fitting->patience));
    if (!fit.best_epoch)
        ho_raise(network->scope, HO_BAD_INPUT,
                 "training the %s diverged; try a lower learning_rate", part);
    memcpy(network->own_weights, best, size);
    ho_free(network->scope, best);
    return fit;
}
