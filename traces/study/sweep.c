#include "traces/study/study.h"

#include <string.h>

static struct ho_job job_of(const struct ho_study *study, const struct ho_variant *variant,
                            int64_t seed)
{
    return (struct ho_job){ .variant = variant,
                            .seed = study->seeds ? study->seed + (int)seed : -1 };
}

struct ho_job *ho_sweep_plan(struct ho_study *study, int shard, int shards)
{
    HO_EACH (axis, study->axes)
        if (!strcmp(axis->name, HO_SEED_NAME))
            ho_raise(&study->scope, HO_BAD_INPUT,
                     "choose a sweep's seeds with --seeds and --first-seed");
    ho_study_plan(study);

    int64_t seeds = study->seeds ? study->seeds : 1, total = study->variants.count * seeds;
    HO_LIST(const struct ho_variant *) plain = { 0 }, learned = { 0 };

    HO_EACH (variant, study->variants)
        if (variant->learns)
            HO_PUSH(&study->scope, learned, variant);
        else
            HO_PUSH(&study->scope, plain, variant);

    struct ho_job *jobs = ho_alloc(&study->scope, (size_t)total * sizeof *jobs);
    int64_t stride = plain.count % shards ? plain.count : 1, learned_runs = learned.count * seeds;

    /* Seed by seed, so that a sweep which is cut short has whole pairs to compare. Each seed starts
     * at another shard, so that no shard gets all of a slow setting. */
    for (int64_t seed = 0; seed < seeds; seed++)
        for (int i = 0; i < plain.count; i++)
            if ((i + seed * stride) % shards == shard - 1)
                jobs[study->planned++] = job_of(study, plain.at[i], seed);

    /* Setting by setting, in one stretch for each shard, since only neighbours share a training. */
    for (int64_t i = 0; i < learned_runs; i++)
        if (i * shards / learned_runs == shard - 1)
            jobs[study->planned++] = job_of(study, learned.at[i / seeds], i % seeds);
    return jobs;
}
