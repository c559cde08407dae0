/* Usage: network FILE THREADS
 * Trains the dense paper's TCN and asks it about batches of 400 rows. Prints the microseconds that
 * each takes for a row, and leaves the rows, labels, weights and answers in FILE for network.py. */
#include "policies/ml/neural/fit.h"
#include "tools/bench/cpu.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 16, CHANNELS = 22, UNITS = 64, CLASSES = 3, WIDTH = STEPS * CHANNELS };
enum { ROWS = 3200, BATCH = 400, TRIES = 15 };

static struct ho_scope scope;
static struct ho_split split = { .training = { &scope, .width = WIDTH } };
static float labels[ROWS], answers[ROWS][CLASSES];

/* CPU time ignores other work on the machine, but cannot show what a second thread gains. */
static double now_s(int threads)
{
    return threads == 1 ? cpu_seconds() : omp_get_wtime();
}

static void make_rows(void)
{
    struct ho_rng rng = ho_rng(1, "bench", 0, 0);

    for (int row = 0; row < ROWS; row++) {
        float x[WIDTH];

        for (int i = 0; i < WIDTH; i++)
            x[i] = (float)ho_normal(&rng);
        labels[row] = (float)((x[WIDTH - 1] > 0) + (x[WIDTH - CHANNELS - 1] > 1));
        ho_dataset_add(&split.training, x, labels[row], 0);
    }
}

#define BLOCK(dilation) \
    ho_residual(HO_LAYERS(ho_convolution(UNITS, 3, dilation), ho_relu(), ho_tanh()))

static void leave(const char *path, const struct ho_neural *network)
{
    FILE *file = fopen(path, "wb");

    if (!file || !fwrite(split.training.features, sizeof(float[ROWS][WIDTH]), 1, file) ||
        !fwrite(labels, sizeof labels, 1, file) || !fwrite(answers, sizeof answers, 1, file) ||
        !fwrite(network->weights, network->weight_count * sizeof(float), 1, file) || fclose(file))
        ho_raise(&scope, HO_FAILED, "cannot write %s", path);
}

static void race(void *argument)
{
    char **arguments = argument;
    struct ho_neural network =
        ho_neural(&scope, (struct ho_shape){ STEPS, CHANNELS },
                  HO_LAYERS(ho_dense(UNITS), BLOCK(1), BLOCK(2), BLOCK(4), ho_dropout(0.5),
                            ho_flatten(), ho_dense(CLASSES)),
                  1);
    struct ho_fitting fitting = ho_usual_fitting();
    double training_s = INFINITY, asking_s = INFINITY;

    fitting.epochs = 1;
    fitting.threads = (int)strtol(arguments[2], NULL, 10);
    make_rows();
    for (int turn = 0; turn < TRIES; turn++) {
        double start_s = now_s(fitting.threads);

        ho_neural_fit(&network, &fitting, &split, NULL, "tcn");
        training_s = fmin(training_s, now_s(fitting.threads) - start_s);
    }

    struct ho_classifier classifier = ho_classifier(&network, fitting.threads);

    for (int turn = 0; turn < TRIES; turn++)
        for (int row = 0; row < ROWS; row += BATCH) {
            double start_s = now_s(fitting.threads);

            ho_classify(&classifier, ho_dataset_row(&split.training, row), BATCH, answers[row]);
            asking_s = fmin(asking_s, now_s(fitting.threads) - start_s);
        }
    leave(arguments[1], &network);
    printf("%.2f %.2f\n", training_s * 1e6 / ROWS, asking_s * 1e6 / BATCH);
}

int main(int count, char **arguments)
{
    if (count != 3) {
        fputs("Usage: network FILE THREADS\n", stderr);
        return HO_BAD_INPUT;
    }
    if (!ho_try(&scope, race, arguments))
        fprintf(stderr, "%s\n", scope.error.message);
    return scope.error.status;
}
