#include "policies/ml/dataset.h"

#include "core/base/random.h"

#include <stdlib.h>

int ho_dataset_add(struct ho_dataset *data, const float *features, float label, int group)
{
    int row = data->rows.count, room = data->rows.room;

    data->features =
        ho_make_room(data->scope, data->features, row, &room, data->width * sizeof *features);
    HO_PUSH(data->scope, data->rows, (struct ho_example){ label, 1, group });
    for (int i = 0; i < data->width; i++)
        data->features[(size_t)row * data->width + i] = isfinite(features[i]) ? features[i] : NAN;
    return row;
}

static struct ho_dataset empty_like(const struct ho_dataset *data)
{
    return (struct ho_dataset){ .scope = data->scope, .names = data->names, .width = data->width };
}

void ho_dataset_clear(struct ho_dataset *data)
{
    ho_free(data->scope, data->features);
    ho_free(data->scope, data->rows.at);
    *data = empty_like(data);
}

int ho_dataset_count(const struct ho_dataset *data, int label)
{
    int count = 0;

    HO_EACH (row, data->rows)
        count += row->label == (float)label;
    return count;
}

void ho_dataset_balance(struct ho_dataset *data, int classes)
{
    double most = 0;

    for (int label = 0; label < classes; label++)
        most = fmax(most, ho_dataset_count(data, label));
    for (int label = 0; label < classes; label++) {
        int count = ho_dataset_count(data, label);

        HO_EACH (row, data->rows)
            if (row->label == (float)label)
                row->weight = (float)(most / count);
    }
}

/* The rows of one group have the same draw, so a shuffle keeps them together. */
struct card {
    float pile;
    int row;
    uint64_t draw;
};

static int compare_cards(const void *first, const void *second)
{
    const struct card *a = first, *b = second;

    if (a->pile != b->pile)
        return a->pile < b->pile ? -1 : 1;
    return (a->draw > b->draw) - (a->draw < b->draw);
}

static struct card *shuffle(const struct ho_dataset *data, enum ho_dealing by, int seed)
{
    struct card *cards = ho_alloc(data->scope, data->rows.count * sizeof *cards);
    struct ho_rng rng = ho_rng(seed, "split", 0, 0);

    for (int i = 0; i < data->rows.count; i++) {
        const struct ho_example *row = &data->rows.at[i];

        rng.index = (uint64_t)(by == HO_BY_GROUP ? row->group : i);
        cards[i] = (struct card){ by == HO_BY_CLASS ? row->label : 0, i, ho_random_bits(&rng) };
    }
    qsort(cards, (size_t)data->rows.count, sizeof *cards, compare_cards);
    return cards;
}

static void copy_row(struct ho_dataset *to, const struct ho_dataset *from, int row)
{
    int copy = ho_dataset_add(to, ho_dataset_row(from, row), 0, 0);

    to->rows.at[copy] = from->rows.at[row];
}

/* Holds out `some` of every `all` cards, evenly spaced, after passing over `skip` turns. */
static struct ho_split deal(const struct ho_dataset *data, enum ho_dealing by, int seed, int some,
                            int all, int skip)
{
    struct ho_split split = { empty_like(data), empty_like(data) };
    struct card *cards = shuffle(data, by, seed);
    bool *held = ho_alloc(data->scope, data->rows.count * sizeof *held);
    int64_t turn = 0;

    for (int i = 0; i < data->rows.count; i++) {
        if (!i || cards[i].pile != cards[i - 1].pile)
            turn = skip + 1;
        else
            turn += cards[i].draw != cards[i - 1].draw;
        held[cards[i].row] = turn * some % all < some;
    }
    for (int i = 0; i < data->rows.count; i++)
        copy_row(held[i] ? &split.held_out : &split.training, data, i);
    ho_free(data->scope, held);
    ho_free(data->scope, cards);
    return split;
}

struct ho_split ho_dataset_split(const struct ho_dataset *data, enum ho_dealing by, int seed,
                                 double share)
{
    enum { MILLION = 1000000 };

    return deal(data, by, seed, (int)lround(share * MILLION), MILLION, 0);
}

struct ho_split ho_dataset_fold(const struct ho_dataset *data, enum ho_dealing by, int seed,
                                int fold, int folds)
{
    return deal(data, by, seed, 1, folds, fold);
}

struct ho_split ho_dataset_block(const struct ho_dataset *data, int fold, int folds)
{
    struct ho_split split = { empty_like(data), empty_like(data) };

    for (int i = 0; i < data->rows.count; i++) {
        bool held = (int64_t)i * folds / data->rows.count == fold;

        copy_row(held ? &split.held_out : &split.training, data, i);
    }
    return split;
}

void ho_split_clear(struct ho_split *split)
{
    ho_dataset_clear(&split->training);
    ho_dataset_clear(&split->held_out);
}
