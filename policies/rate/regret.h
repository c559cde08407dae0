/* Teaches the cost-to-go of the best handovers. A cell's label is what being in it a period later
 * loses against the best cell, in hindsight over the true channel: from 0 to -1 prices. */
#pragma once

#include "policies/ml/dataset.h"
#include "policies/rate/features.h"

/* For one training run, whose rows go to `rows`. */
struct ho_regret *ho_regret_open(struct ho_host *host, struct ho_dataset *rows);

/* Adds rows for some of the reports of some UEs. */
void ho_regret_watch(struct ho_regret *regret, int ue, const struct ho_rates *rates,
                     const struct ho_outlook *outlook);

/* Labels them, once the run is over. */
void ho_regret_label(const struct ho_regret *regret, float price_mbit);
