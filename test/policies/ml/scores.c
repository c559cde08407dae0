#include "policies/ml/scores.h"
#include "test/policies/ml/examples.h"

static struct ho_dataset labelled(struct ho_scope *scope, const char *labels)
{
    struct ho_dataset data = { scope, names, .width = 1 };

    for (; *labels; labels++)
        ho_dataset_add(&data, &(float){ 0 }, *labels - '0', 0);
    return data;
}

TEST(two_classes_are_scored_by_the_second)
{
    struct ho_knowledge k = { 0 };
    struct ho_dataset data = labelled(&k.scope, "1110000000");
    struct ho_predictions said = { &data, (float[10]){ 0.9F, 0.5F, 0.4F, 0.6F, 0.7F, 0.8F }, 1 };

    ho_know_confusion(&k, "c", &said, 0.5);
    ck_assert_double_eq(figure(&k, "c_confusion_1_as_0"), 1);
    ck_assert_double_eq(figure(&k, "c_confusion_0_as_1"), 3);
    ck_assert_double_eq(figure(&k, "c_accuracy"), 6.0 / 10);
    ck_assert_double_eq(figure(&k, "c_precision"), 2.0 / 5);
    ck_assert_double_eq(figure(&k, "c_recall"), 2.0 / 3);
    ck_assert_double_eq(figure(&k, "c_f1"), 0.5);
    ck_assert_double_nan(ho_confusion_of(&said, 1).precision);
    ho_scope_close(&k.scope);
}

TEST(more_classes_are_scored_by_their_mean)
{
    struct ho_scope scope = { 0 };
    struct ho_dataset data = labelled(&scope, "0012");
    const float rows[] = { 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0.6F, 0.4F }; /* 0, 1, 1, 1 */
    struct ho_predictions said = { &data, rows, 3 };
    struct ho_confusion c = ho_confusion_of(&said, NAN);

    ck_assert_double_eq(c.accuracy, 0.5);
    ck_assert_double_eq_tol(c.precision, (1 + 1.0 / 3 + 0) / 3, 1e-12);
    ck_assert_double_eq_tol(c.recall, (0.5 + 1 + 0) / 3, 1e-12);
    ck_assert_double_eq_tol(c.f1, (2.0 / 3 + 0.5 + 0) / 3, 1e-12);
    ck_assert_double_eq(ho_auc(&said, 2), 1);
    ho_scope_close(&scope);
}

TEST_EACH(auc_is_the_share_of_pairs_in_order, 4)
{
    enum { ROWS = 600 };
    struct ho_knowledge k = { 0 };
    struct ho_dataset data = examples(&k.scope, HO_BINARY, _i, ROWS);
    struct ho_rng rng = ho_rng(_i, "said", 0, 0);
    const struct ho_example *rows = data.rows.at;
    float said[ROWS], levels = (float[]){ 0.1F, 2, 20, 1e6F }[_i]; /* from all ties to none */
    double pairs = 0, in_order = 0, area = 0, x = 0, y = 0;

    for (int i = 0; i < ROWS; i++)
        said[i] = floorf(levels * (rows[i].label + 2 * (float)ho_uniform(&rng))) / (3 * levels);
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < ROWS; j++)
            if (rows[i].label > rows[j].label) {
                pairs++;
                in_order += said[i] == said[j] ? 0.5 : said[i] > said[j];
            }
    ho_know_roc(&k, "c", &(struct ho_predictions){ &data, said, 1 }, 1);
    ck_assert_double_eq_tol(figure(&k, "c_auc"), in_order / pairs, 1e-12);
    HO_EACH (point, k.figures)
        if (!strcmp(point->name, "c_roc")) {
            ck_assert(point->step >= x && point->value >= y);
            area += (point->step - x) * (point->value + y) / 2;
            x = point->step;
            y = point->value;
        }
    ck_assert(x == 1 && y == 1 && k.figures.count < 210);
    ck_assert_double_eq_tol(area, in_order / pairs, 0.002);
    ho_scope_close(&k.scope);
}

TEST(one_class_alone_has_no_auc)
{
    struct ho_scope scope = { 0 };
    struct ho_dataset data = labelled(&scope, "11");

    ck_assert_double_nan(ho_auc(&(struct ho_predictions){ &data, (float[]){ 0, 1 }, 1 }, 1));
    ho_scope_close(&scope);
}
