#include "policies/rate/regret.h"

#include "models/policy/truth.h"

/* Neighbouring reports say much the same, so only some give rows. */
enum { MOST_STEPS = 60000, STEPS_A_ROW = 3 };

struct step {
    int cells[HO_LANES];
    int rows[HO_LANES]; /* from 1; 0 for none */
    ho_lanes gain_mbit;
};

struct ho_regret {
    struct ho_scope *scope; /* of the rows, since the run's closes before they are labelled */
    struct ho_truth *truth;
    struct ho_dataset *rows;
    float step_s;
    int stride, count; /* one UE in `stride` is scored */
    struct pupil {
        HO_LIST(struct step) steps;
    } pupils[];
};

struct ho_regret *ho_regret_open(struct ho_host *host, struct ho_dataset *rows)
{
    struct ho_truth *truth = ho_truth_open(host);
    int64_t steps = host->ue_count * (truth->end / host->period + 1);
    int stride = (int)ho_earlier(steps / MOST_STEPS + 1, host->ue_count + 1),
        count = host->ue_count / stride + 1;
    struct ho_regret *regret = ho_alloc(rows->scope, sizeof *regret + count * sizeof(struct pupil));

    *regret = (struct ho_regret){ rows->scope, truth, rows, (float)ho_to_seconds(host->period),
                                  stride,      count };
    return regret;
}

void ho_regret_watch(struct ho_regret *regret, int ue, const struct ho_rates *rates,
                     const struct ho_outlook *outlook)
{
    struct pupil *pupil = &regret->pupils[(ue - 1) / regret->stride];

    if ((ue - 1) % regret->stride || pupil->steps.count == MOST_STEPS)
        return;

    int lane = ho_truth_at(regret->truth, ue, rates->at);
    struct step step = { 0 };

    for (int s = 0; s < HO_LANES; s++) {
        if ((step.cells[s] = rates->cells[s]))
            step.gain_mbit[s] = regret->truth->rate_mbps[rates->cells[s] - 1][lane] *
                                rates->share[s] * regret->step_s;
        if (outlook->contends[s] && pupil->steps.count % STEPS_A_ROW == 0)
            step.rows[s] = 1 + ho_dataset_add(regret->rows, outlook->features[s], 0, ue);
    }
    HO_PUSH(regret->scope, pupil->steps, step);
}

static void label(const struct pupil *pupil, struct ho_dataset *rows, float price_mbit)
{
    ho_lanes worth_mbit = { 0 };

    for (int k = pupil->steps.count - 1; k >= 0; k--) {
        const struct step *step = &pupil->steps.at[k], *next = step + (k + 1 < pupil->steps.count);
        float best = ho_lanes_fold(worth_mbit, ho_maxf);

        for (int s = 0; s < HO_LANES; s++) {
            float loss = step->cells[s] == next->cells[s]
                             ? ho_minf(best - worth_mbit[s], price_mbit)
                             : price_mbit;

            if (step->rows[s])
                rows->rows.at[step->rows[s] - 1].label = -loss / price_mbit;
            worth_mbit[s] = step->gain_mbit[s] - loss;
        }
    }
}

void ho_regret_label(const struct ho_regret *regret, float price_mbit)
{
    for (int i = 0; i < regret->count; i++) {
        label(&regret->pupils[i], regret->rows, price_mbit);
        ho_free(regret->scope, regret->pupils[i].steps.at);
    }
}
