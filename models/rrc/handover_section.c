/* The `handover` section, and the checks of its parameters. */
#include "models/distribution/distribution.h"
#include "models/rrc/handover.h"

#include <string.h>

HO_PARAMS_OF(struct ho_handover, HO_HANDOVER_PARAMS);

static void check_total(struct ho_sim *sim, const params *p, const char *name,
                        const struct ho_delay *total,
                        const struct ho_delay parts[HO_PHASE_MESSAGES])
{
    double sum_ms = 0;
    int set = 0, constant = 0;

    for (int i = 0; i < HO_PHASE_MESSAGES; i++) {
        set += ho_delay_is_set(&parts[i]);
        constant += !isnan(parts[i].ms);
        sum_ms += fmax(parts[i].ms, 0);
    }
    if (set == HO_PHASE_MESSAGES && ho_delay_is_set(total) &&
        !(constant == HO_PHASE_MESSAGES && ho_ms(sum_ms) == ho_ms(total->ms)))
        ho_refuse(sim, p, "handover.%s is not the sum of its parts, which are all given", name);
    if (sum_ms > total->ms + 1e-9)
        ho_refuse(sim, p, "handover.%s (%g) is less than the parts of it that are given (%g)", name,
                  total->ms, sum_ms);
}

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;
    bool no_response = p->kind == HO_RACHLESS || p->kind == HO_LTM;

    check_total(sim, p, "preparation_ms", &p->preparation_ms,
                (struct ho_delay[]){ p->request_ms, p->acknowledge_ms, p->command_ms });
    check_total(sim, p, "execution_ms", &p->execution_ms,
                (struct ho_delay[]){ p->preamble_ms,
                                     no_response ? (struct ho_delay){ 0 } : p->response_ms,
                                     p->complete_ms });
    if (p->condition &&
        (!ho_event_has_neighbours(p->condition->event) || !ho_trigger_is_of_pcell(p->condition)))
        ho_refuse(sim, p,
                  "handover.condition must be about the PCell's neighbours: a3, a4, a5, b1 or b2");
    p->execution = p->condition ? *p->condition
                                : (struct ho_trigger){ .event = HO_A3,
                                                       .offset_db = p->execute_offset_db,
                                                       .ttt_ms = p->execute_ttt_ms };
}

static const char *ignores(const void *self, const char *name)
{
    const params *p = self;
    bool of_a3 = ho_choice_find("execute_offset_db|execute_ttt_ms", name) >= 0;

    if (p->has_own_kinds)
        return NULL;
    if ((of_a3 ||
         ho_choice_find("max_candidates|condition|prepare_offset_db|recovery", name) >= 0) &&
        !ho_kind_has_candidates(p->kind))
        return "unless handover.kind is conditional or ltm";
    if (of_a3 && p->condition)
        return "while handover.condition is set";
    if (!strcmp(name, "processing_ms") && p->timing == HO_TIMING_BUDGET)
        return "while the timing is budget";
    if (ho_choice_find(
            "cell_switch_ms|apply_ms|synchronised_candidates|timing_advance_ms|conditional_ltm",
            name) >= 0 &&
        p->kind != HO_LTM)
        return "unless handover.kind is ltm";
    if (!strcmp(name, "response_ms") && p->kind == HO_RACHLESS) /* under LTM, a script's has one */
        return "while handover.kind is rachless";
    return NULL;
}

HO_MODULE(ho_module, handover_module) = {
    HO_NAMED("handover", NULL),
    .doc = "The handover procedure and its delays. Each delay is a number or a distribution.",
    .role = HO_SECTION,
    .make = make,
    .ignores = ignores,
};
