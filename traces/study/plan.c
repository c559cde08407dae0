/* Finds a study's settings without trying the whole product of its axes. The script is loaded with
 * the first value of each, and then with every combination of the axes that it read. If one of
 * those reads another set of axes, that set is spanned in turn. */
#include "core/base/file.h"
#include "models/run/run_key.h"
#include "traces/study/study.h"

#include <stdlib.h>
#include <string.h>

enum { SCRIPT_LIMIT_BYTES = 64 << 20 };

struct candidate {
    struct ho_variant variant; /* until it has loaded, it is taken to read every axis */
    int policy, *choices;      /* places in the lists */
    bool loaded;
    uint64_t setting;
};

struct plan {
    struct ho_study *study;
    HO_LIST(struct candidate) trials;
    HO_LIST(struct candidate) spanned; /* for the policy in hand, one for each set of axes */
    struct ho_error failure;           /* the first */
};

/* The index counts through the axes that `example` read, the last fastest. */
static void add_trial(struct plan *plan, int policy, const struct candidate *example, int index)
{
    struct ho_study *study = plan->study;
    int axes = study->axes.count;
    struct candidate trial = {
        .variant = { .policy =
                         study->policies.values.count ? study->policies.values.at[policy] : NULL,
                     .overrides = ho_alloc(&study->scope, axes * sizeof(struct ho_override)),
                     .override_count = axes },
        .policy = policy,
        .choices = ho_alloc(&study->scope, axes * sizeof(int)),
    };

    for (int a = axes - 1; a >= 0; a--) {
        const struct ho_axis *axis = &study->axes.at[a];
        int count = example && example->variant.overrides[a].read ? axis->values.count : 1;

        trial.choices[a] = index % count;
        trial.variant.overrides[a] = (struct ho_override){ .name = axis->name,
                                                           .value = axis->values.at[index % count],
                                                           .read = true };
        index /= count;
    }
    HO_PUSH(&study->scope, plan->trials, trial);
}

static void check_size(struct ho_study *study, double settings)
{
    if (settings > HO_MOST_RUNS)
        ho_raise(&study->scope, HO_BAD_INPUT, "%.0f settings are more than the limit of %d",
                 settings, HO_MOST_RUNS);
    if (settings * study->seeds > HO_MOST_RUNS)
        ho_raise(&study->scope, HO_BAD_INPUT, "%.0f runs are more than the limit of %d",
                 settings * study->seeds, HO_MOST_RUNS);
}

static double span_size(const struct ho_study *study, const struct candidate *trial)
{
    double product = 1;

    for (int a = 0; a < study->axes.count; a++)
        product *= trial->variant.overrides[a].read ? study->axes.at[a].values.count : 1;
    return product;
}

static bool is_spanned(const struct plan *plan, const struct candidate *trial)
{
    HO_EACH (known, plan->spanned) {
        bool within = true;

        for (int a = 0; a < trial->variant.override_count; a++)
            within &= known->variant.overrides[a].read || !trial->variant.overrides[a].read;
        if (within)
            return true;
    }
    return false;
}

static void try_out(const struct ho_study *study, struct candidate *trial, struct ho_error *error)
{
    struct ho_run *run = ho_batch_open(
        &study->batch, &(struct ho_job){ .variant = &trial->variant, .seed = study->seed }, error);

    if (!run)
        return;
    trial->loaded = true;
    trial->setting = run->setting;
    trial->variant.learns = run->untaught;
    for (int i = 0; i < trial->variant.override_count; i++)
        trial->variant.overrides[i].read = run->sim.overrides.at[i].read;
    ho_run_close(run);
}

static void try_from(struct plan *plan, int first)
{
    struct ho_study *study = plan->study;
    struct candidate *trials = plan->trials.at + first;
    struct ho_error worst = { 0 };
    int count = plan->trials.count - first, worst_rank = 2 * count;

#pragma omp parallel for num_threads(study->batch.threads) schedule(dynamic)
    for (int i = 0; i < count; i++) {
        struct ho_error error = { 0 };

        if (!*study->batch.stop)
            try_out(study, &trials[i], &error);

        int rank = error.of_argument ? i : count + i;

#pragma omp critical
        if (error.status != HO_OK && rank < worst_rank) {
            worst = error;
            worst_rank = rank;
        }
    }
    if (*study->batch.stop)
        ho_raise(&study->scope, HO_FAILED, "interrupted before the first run");
    if (worst_rank < count)
        ho_pass_on(&study->scope, &worst);
    if (plan->failure.status == HO_OK)
        plan->failure = worst;
}

/* The trials so far are each policy's first. */
static void explore(struct plan *plan, int policy)
{
    int next = plan->trials.count;

    plan->spanned.count = 0;
    for (int i = policy; i < plan->trials.count; i = next++) {
        struct candidate example = plan->trials.at[i];
        int first = plan->trials.count;

        if (is_spanned(plan, &example))
            continue;

        double size = span_size(plan->study, &example);

        check_size(plan->study, size);
        HO_PUSH(&plan->study->scope, plan->spanned, example);
        for (int index = 1; index < size; index++)
            add_trial(plan, policy, &example, index);
        try_from(plan, first);
    }
}

static void refuse_unread(void *run)
{
    struct ho_sim *sim = &((struct ho_run *)run)->sim;

    ho_refuse_unread(sim, &sim->overrides.at[sim->overrides.count - 1]);
}

static void check_axis_is_read(struct ho_study *study, const struct candidate *trials, int count,
                               int axis)
{
    const struct candidate *example = NULL;

    for (const struct candidate *trial = trials; trial < trials + count; trial++) {
        if (trial->loaded && trial->variant.overrides[axis].read)
            return;
        example = example || !trial->loaded ? example : trial;
    }

    struct ho_error error = { 0 };
    struct ho_run *run =
        example
            ? ho_batch_open(&study->batch,
                            &(struct ho_job){ .variant = &example->variant, .seed = -1 }, &error)
            : NULL;

    if (run) {
        ho_run_entrust(&study->scope, run);
        run->sim.overrides.count = axis + 1;
        ho_try(&run->sim.scope, refuse_unread, run);
        error = *ho_run_error(run);
    }
    ho_pass_on(&study->scope, &error);
}

/* As in the product, where the policy varies slowest. */
static int by_place(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    int order = a->policy - b->policy;

    for (int i = 0; !order && i < a->variant.override_count; i++)
        order = a->choices[i] - b->choices[i];
    return order;
}

static int by_setting(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;

    return a->setting != b->setting ? (a->setting > b->setting) - (a->setting < b->setting)
                                    : by_place(a, b);
}

/* Returns how many are left. */
static int drop_repeats(struct candidate *trials, int count)
{
    int kept = 1;

    qsort(trials, (size_t)count, sizeof *trials, by_setting);
    for (int i = 1; i < count; i++)
        if (trials[i].loaded ? trials[i].setting != trials[kept - 1].setting
                             : by_place(&trials[i], &trials[kept - 1]) != 0)
            trials[kept++] = trials[i];
    qsort(trials, (size_t)kept, sizeof *trials, by_place);
    return kept;
}

void ho_study_plan(struct ho_study *study)
{
    struct plan plan = { .study = study };
    int policies = study->policies.values.count ? study->policies.values.count : 1;
    double expected = 0;
    bool loaded = false;

    /* Read once, so that an edit while the study runs cannot split it. */
    if (!study->batch.text)
        study->batch.text =
            ho_file_read(&study->scope, study->batch.path, SCRIPT_LIMIT_BYTES, NULL);
    for (int policy = 0; policy < policies; policy++)
        add_trial(&plan, policy, NULL, 0);
    try_from(&plan, 0);
    HO_EACH (trial, plan.trials)
        expected += span_size(study, trial);
    check_size(study, expected);
    for (int policy = 0; policy < policies; policy++)
        explore(&plan, policy);
    HO_EACH (trial, plan.trials)
        loaded |= trial->loaded;
    if (!loaded)
        ho_pass_on(&study->scope, &plan.failure);
    for (int axis = 0; axis < study->axes.count; axis++)
        check_axis_is_read(study, plan.trials.at, plan.trials.count, axis);
    plan.trials.count = drop_repeats(plan.trials.at, plan.trials.count);
    check_size(study, plan.trials.count);
    HO_EACH (trial, plan.trials)
        HO_PUSH(&study->scope, study->variants, trial->variant);
    ho_free(&study->scope, plan.trials.at);
}
