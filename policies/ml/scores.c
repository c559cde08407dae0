#include "policies/ml/scores.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#define ROC_SPACING 0.01

static const float *said_of(const struct ho_predictions *predictions, int row)
{
    return predictions->probabilities + (size_t)row * (size_t)predictions->outputs;
}

static int predicted_class(const struct ho_predictions *predictions, int row, double threshold)
{
    const float *said = said_of(predictions, row);
    int best = 0;

    if (predictions->outputs == 1)
        return *said >= threshold;
    for (int i = 1; i < predictions->outputs; i++)
        best = said[i] > said[best] ? i : best;
    return best;
}

static void score(struct ho_confusion *c, int rows)
{
    double right = 0, scored = 0;

    for (int label = 0; label < c->classes; label++) {
        double hits = c->counts[label * c->classes + label], actual = 0, predicted = 0;

        for (int other = 0; other < c->classes; other++) {
            actual += c->counts[label * c->classes + other];
            predicted += c->counts[other * c->classes + label];
        }
        right += hits;
        if (c->classes == 2 ? label != 1 : actual == 0)
            continue;
        c->precision += c->classes == 2 || predicted > 0 ? hits / predicted : 0;
        c->recall += hits / actual;
        c->f1 += 2 * hits / (actual + predicted);
        scored++;
    }
    c->accuracy = right / rows;
    c->precision /= scored;
    c->recall /= scored;
    c->f1 /= scored;
}

struct ho_confusion ho_confusion_of(const struct ho_predictions *predictions, double threshold)
{
    const struct ho_dataset *data = predictions->data;
    int classes = predictions->outputs == 1 ? 2 : predictions->outputs;
    struct ho_confusion confusion = {
        classes, .counts = ho_alloc(data->scope, (size_t)classes * classes * sizeof(int))
    };

    for (int row = 0; row < data->rows.count; row++) {
        int truth = (int)data->rows.at[row].label;

        assert(truth >= 0 && truth < classes);
        confusion.counts[truth * classes + predicted_class(predictions, row, threshold)]++;
    }
    score(&confusion, data->rows.count);
    return confusion;
}

struct ranked {
    float probability;
    bool positive;
};

static int likelier_first(const void *first, const void *second)
{
    const struct ranked *a = first, *b = second;

    return (a->probability < b->probability) - (a->probability > b->probability);
}

/* Lowers the threshold past each probability in turn, and returns the area. Given `knowledge`, it
 * stores the curve there. */
static double trace_roc(const struct ho_predictions *predictions, int label,
                        struct ho_knowledge *knowledge, const char *name)
{
    const struct ho_dataset *data = predictions->data;
    int count = data->rows.count, positives = ho_dataset_count(data, label);
    double hits = 0, alarms = 0, area = 0, drawn = -1;

    if (!positives || positives == count)
        return NAN;

    struct ranked *rows = ho_alloc(data->scope, count * sizeof *rows);

    for (int i = 0; i < count; i++)
        rows[i] = (struct ranked){ said_of(predictions, i)[predictions->outputs > 1 ? label : 0],
                                   data->rows.at[i].label == (float)label };
    qsort(rows, (size_t)count, sizeof *rows, likelier_first);
    for (int i = 0;;) {
        double x = alarms / (count - positives), y = hits / positives;
        double hits_before = hits, alarms_before = alarms;

        if (knowledge && (x + y >= drawn + ROC_SPACING || i == count)) {
            ho_know_figure(knowledge, name, x, y);
            drawn = x + y;
        }
        if (i == count)
            break;
        do
            *(rows[i].positive ? &hits : &alarms) += 1;
        while (++i < count && rows[i].probability == rows[i - 1].probability);
        area += (alarms - alarms_before) * (hits + hits_before) / 2;
    }
    ho_free(data->scope, rows);
    return area / positives / (count - positives);
}

double ho_auc(const struct ho_predictions *predictions, int label)
{
    return trace_roc(predictions, label, NULL, NULL);
}

double ho_forest_auc(const struct ho_forest *forest, const struct ho_dataset *rows)
{
    float *said = ho_forest_predict_all(forest, rows);
    double auc = ho_auc(&(struct ho_predictions){ rows, said, 1 }, 1);

    ho_free(rows->scope, said);
    return auc;
}

static void know_score(struct ho_knowledge *knowledge, const char *name, const char *what,
                       double value)
{
    ho_know_figure(knowledge, ho_format(&knowledge->scope, "%s_%s", name, what), NAN, value);
}

void ho_know_confusion(struct ho_knowledge *knowledge, const char *name,
                       const struct ho_predictions *predictions, double threshold)
{
    struct ho_confusion c = ho_confusion_of(predictions, threshold);

    know_score(knowledge, name, "accuracy", c.accuracy);
    know_score(knowledge, name, "precision", c.precision);
    know_score(knowledge, name, "recall", c.recall);
    know_score(knowledge, name, "f1", c.f1);
    for (int i = 0; i < c.classes * c.classes; i++)
        know_score(knowledge, name,
                   ho_format(&knowledge->scope, "confusion_%d_as_%d", i / c.classes, i % c.classes),
                   c.counts[i]);
    ho_free(predictions->data->scope, c.counts);
}

void ho_know_roc(struct ho_knowledge *knowledge, const char *name,
                 const struct ho_predictions *predictions, int label)
{
    const char *curve = ho_format(&knowledge->scope, "%s_roc", name);

    know_score(knowledge, name, "auc", trace_roc(predictions, label, knowledge, curve));
}
