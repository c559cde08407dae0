/* Gives a policy reports of the test's own making, in a run that never starts. The UE is on cell 1
 * at -80 dBm. Each cell is 10 MHz wide. */
#pragma once

#include "models/rrc/policy_host.h"
#include "policies/papers/dense/window.h"
#include "test/harness.h"

struct desk {
    struct ho_run *run;
    struct ho_host *host;
    void *policy;
    const struct ho_policy_model *model;
};

static inline struct desk open_desk(const char *policy)
{
    struct ho_error error = { 0 };

    write_file("desk.lua",
               format("carrier { bandwidth_mhz = 10, rate = rate.shannon { attenuation = 1 } }\n"
                      "cell {} cell {} cell {} ue { receive_antennas = 1 }\n"
                      "simulation { duration_s = 1, policy = policy.%s }",
                      policy));

    struct desk desk = { .run =
                             ho_run_open(&(struct ho_run_options){ .path = "desk.lua" }, &error) };

    ck_assert_msg(desk.run, "%s", error.message);
    desk.host = ho_policy_interface(&desk.run->network.ran);
    desk.policy = desk.run->sim.scenario->simulation->policy;
    desk.model = ho_module_of(desk.policy);
    ho_window_connect(desk.policy, desk.host, 1, 1);
    return desk;
}

/* Cell 2 is the only neighbour. */
static inline struct ho_report report_at(int step, float margin_db, float sinr_db, float load)
{
    return (struct ho_report){
        .sent = step * ho_ms(HO_WINDOW_STEP_MS),
        .ue = 1,
        .event = HO_PERIODIC,
        .serving = { 1, { [HO_RSRP] = -80, [HO_SINR] = sinr_db } },
        .count = 1,
        .neighbours = { { 2, { [HO_RSRP] = -80 + margin_db }, load } },
    };
}
