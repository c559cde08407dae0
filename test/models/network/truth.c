#include "models/policy/truth.h"
#include "models/rrc/policy_host.h"
#include "test/harness.h"

static const char *const channels[] = {
    "shadowing = shadowing.map {}, pathloss = pathloss.uma {}",
    "shadowing = shadowing.independent {}, fading = fading.rayleigh {}, interference_db = -6",
};

struct check {
    struct ho_truth *truth;
    int samples;
};

static void compare(void *context, const void *record)
{
    struct check *check = context;
    const struct ho_sample_record *sample = record;

    if (!sample->cell)
        return;

    int lane = ho_truth_at(check->truth, sample->ue, ho_ms(sample->t_ms)), row = sample->cell - 1;

    ck_assert_double_eq(check->truth->rsrp_dbm[row][lane], sample->rsrp_dbm);
    ck_assert_double_eq_tol(check->truth->sinr_db[row][lane], sample->sinr_db, 1e-3);
    ck_assert_double_eq_tol(check->truth->rate_mbps[row][lane], sample->rate_mbps, 1e-2);
    check->samples++;
}

static struct ho_run *open_city(const char *channel)
{
    struct ho_error error = { 0 };
    struct ho_run *run = ho_run_open(
        &(struct ho_run_options){
            .path = "test.lua",
            .text = format(
                "local c = carrier { %s }\n"
                "for i = 0, 29 do cell { carrier = c, x_m = i %% 6 * 200, y_m = i // 6 * 200, "
                "channel = i %% 2 } end\n"
                "placement.uniform { count = 3, mobility = mobility.random_waypoint { speed_mps = "
                "60 } }\n"
                "measurement { sample_ms = 100, period_ms = 100 } simulation { duration_s = 30 }",
                channel) },
        &error);

    ck_assert_msg(run, "%s", error.message);
    return run;
}

/* One run is asked ahead, before it starts, or as it goes; its samples must then say the same. */
TEST_EACH(the_truth_is_what_the_run_then_samples, 2 * HO_COUNT(channels))
{
    struct ho_run *run = open_city(channels[_i / 2]), *twin = open_city(channels[_i / 2]);
    struct check check = {
        ho_truth_open(ho_policy_interface(_i % 2 ? &run->network.ran : &twin->network.ran)), 0
    };

    ck_assert(ho_run_until(twin, 0));
    ck_assert(ho_run_listen(run, &ho_sample_topic, compare, &check) && ho_run_until(run, HO_NEVER));
    ck_assert_int_gt(check.samples, 600);
    ho_run_close(run);
    ho_run_close(twin);
}
