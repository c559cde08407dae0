#include "policies/papers/dense/teacher.h"

#include "models/policy/truth.h"

enum { STEPS_AHEAD = 10, FULL_LOAD_DB = 3, STAYING_DB = 2, NO_SIGNAL_DB = -50 };

struct ho_teacher ho_teacher_open(struct ho_host *host)
{
    struct ho_truth *truth = ho_truth_open(host);

    return (struct ho_teacher){ truth, truth->warmup };
}

int ho_teacher_choice(const struct ho_teacher *teacher, struct ho_host *host,
                      const struct ho_report *report)
{
    int count = report->count < HO_CHOICES ? 1 + report->count : HO_CHOICES, best = HO_SERVING;
    double scores_db[HO_CHOICES] = { STAYING_DB };

    for (int step = 1; step <= STEPS_AHEAD; step++) {
        int lane = ho_truth_at(teacher->truth, report->ue,
                               host->sim->queue.now + step * ho_ms(HO_WINDOW_STEP_MS));

        for (int c = 0; c < count; c++) {
            float sinr_db = teacher->truth->sinr_db[ho_window_cell(report, c) - 1][lane];

            scores_db[c] += fmaxf(sinr_db, NO_SIGNAL_DB) / STEPS_AHEAD;
        }
    }
    for (int c = 0; c < count; c++) {
        scores_db[c] -= FULL_LOAD_DB * host->cell(host, ho_window_cell(report, c)).load;
        best = scores_db[c] > scores_db[best] ? c : best;
    }
    return best;
}
