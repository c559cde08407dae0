/* Labels a decision by looking ahead, which only training may do. */
#pragma once

#include "policies/papers/dense/window.h"

struct ho_truth;

struct ho_teacher {
    struct ho_truth *truth;
    ho_time from; /* the end of the run's warm-up */
};

/* It lasts as long as the run. */
struct ho_teacher ho_teacher_open(struct ho_host *host);

/* The choice with the highest mean true SINR over the next second, in dB, less 3 dB at full load,
 * and with 2 dB for staying. Ties go to the first. */
int ho_teacher_choice(const struct ho_teacher *teacher, struct ho_host *host,
                      const struct ho_report *report);
