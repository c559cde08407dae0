/* Every use of threads, for `make test-threads`. ThreadSanitizer ends a process at its first race.
 */
#include "test/harness.h"
#include "tools/library/hosim.h"

#include <pthread.h>

#define RUN(scenario) "hosim run \"$SOURCE/scenarios/" scenario "\" --threads 3 -o trace.db "
#define STUDY " --threads 3 -o trace.db "
#define SMALL_NETWORK(name)                                                           \
    "--policy " name " policy." name ".units=8 policy." name ".epochs=1 policy." name \
    ".episodes=2 policy." name ".records=600 "

static const char road[] =
    "carrier { shadowing = shadowing.map {} }\n"
    "for i = 0, 2 do cell { x_m = 200 * i } end\n"
    "for i = 1, param('users', 4) do\n"
    "  ue { mobility = mobility.linear { x_m = i % 90, y_m = 40, vx_mps = 20 + i % 7 } }\n"
    "end\n"
    "placement.file { path = 'car.xml' }\n"
    "simulation { duration_s = 10 }";

static const char car[] = "<fcd-export>"
                          "<timestep time='0'><vehicle id='a' x='0' y='40'/></timestep>"
                          "<timestep time='10'><vehicle id='a' x='400' y='40'/></timestep>"
                          "</fcd-export>";

/* A pass goes on threads from 500 UEs, and the sharing of cells from 5,000. */
static const char crowd[] =
    "local low = carrier { pathloss = pathloss.uma {}, shadowing = shadowing.map {},\n"
    "  fading = fading.rician {} }\n"
    "local high = carrier { freq_mhz = 28000, pathloss = pathloss.umi {},\n"
    "  shadowing = shadowing.independent {}, fading = fading.blockage {} }\n"
    "layout.hex { carrier = low, sites = 7, wrap = true }\n"
    "local small = cell { carrier = high, x_m = 100, antenna = antenna.beams {} }\n"
    "for _, traffic in ipairs { traffic.voice {}, traffic.fluid { rate_mbps = 1 },\n"
    "    traffic.full_buffer {} } do\n"
    "  placement.uniform { count = 200, area = area.disc { radius_m = 600 }, traffic = traffic,\n"
    "    mobility = mobility.random_waypoint { speed_mps = 30 } }\n"
    "end\n"
    "at(0.5, function() small:off() end) at(1, function() small:on() end)\n"
    "measurement { sample_ms = 40, period_ms = 40 }\n"
    "simulation { duration_s = 2 }";

static const struct {
    const char *command;
    int runs;
} cases[] = {
    /* Passes over UEs and cells. */
    { RUN("tr38744.lua") "ues=600 simulation.duration_s=3 prediction.predictor=tcn "
                         "predictor.tcn.examples=500 predictor.tcn.episodes=1 --trace summary",
      1 },
    { RUN("bench/metropolis.lua") "sites=150 ues=6000 simulation.duration_s=1 --trace summary", 1 },
    /* Slots in lock-step. */
    { RUN("bench/metropolis.lua") "sites=100 ues=3000 calls=true simulation.duration_s=1 "
                                  "carrier.interference=load --trace slots",
      1 },
    { "for kind in rachless conditional ltm; do " RUN(
          "bench/metropolis.lua") "sites=30 ues=1500 calls=true speed_kmh=120 "
                                  "simulation.duration_s=2 handover.kind=$kind || exit; done",
      3 },
    { "echo 'for _, way in ipairs { \"uplink\", \"downlink\" } do placement.uniform { count = 200,"
      " area = area.disc { radius_m = 200 }, traffic = traffic.tcp { direction = way } } end'"
      " >>crowd.lua; hosim run crowd.lua simulation.duration_s=1" STUDY,
      1 },
    { RUN("papers/dense.lua") "simulation.duration_s=6", 1 },
    { "hosim run crowd.lua --trace full" STUDY, 1 },
    /* A network's training, and its answers to many reports at once. */
    { "hosim run road.lua users=200 " SMALL_NETWORK("gru") STUDY, 1 },
    { "hosim run road.lua users=200 " SMALL_NETWORK("ohmdlnn") STUDY, 1 },
    /* Runs side by side: each with a thread that writes, past the early index, with some that
     * fail, with a shared model, and in a search. */
    { "hosim sweep road.lua users=200 --seeds 4 --trace full" STUDY, 4 },
    { "hosim sweep road.lua users=0 simulation.duration_s=1 --seeds 210" STUDY, 210 },
    { "echo 'assert(param(\"ok\", true))' >>road.lua;"
      "! hosim sweep road.lua ok=true,false --seeds 4" STUDY
      "2>err && ! grep -A99 Sanitizer err >&2",
      4 },
    { "hosim sweep road.lua --policy prqf,dqn,tree,foresight policy.prqf.episodes=3 "
      "policy.dqn.episodes=3 policy.tree.episodes=3 policy.tree.records=100 "
      "policy.foresight.episodes=3 --seeds 4" STUDY,
      16 },
    { "hosim sweep road.lua users=10 --seeds 4 " SMALL_NETWORK("gru") STUDY, 4 },
    { "hosim tune road.lua policy.a3.offset_db=0:6 --maximise mean_rate_mbps --trials 8 --seeds 2 "
      "--fresh-seeds 2" STUDY,
      16 },
};

static void write_files(void)
{
    write_file("road.lua", road);
    write_file("car.xml", car);
    write_file("crowd.lua", crowd);
}

TEST_EACH(a_command_has_no_race, HO_COUNT(cases))
{
    write_files();

    /* Archer does not survive a fork, so the tests themselves run without it. */
    struct outcome outcome = shell("unset OMP_TOOL; %s", cases[_i].command);

    ck_assert_msg(!outcome.status, "%s\n%.3000s", cases[_i].command, outcome.err);
    ck_assert_double_ge(number("SELECT count(*) FROM runs WHERE status = 'complete'"),
                        cases[_i].runs);
}

struct simulation {
    pthread_t thread;
    const char *seed;
    struct ho_simulator *simulator;
    double rate_mbps;
};

static void *simulate(void *argument)
{
    struct simulation *s = argument;

    s->simulator =
        ho_open(&(struct ho_options){ .scenario = "road.lua",
                                      .settings = (const char *[]){ s->seed, "users=200", NULL },
                                      .trace = "trace.db",
                                      .level = "full" });
    ho_finish(s->simulator);
    s->rate_mbps = ho_result(s->simulator, "mean_rate_mbps");
    return NULL;
}

TEST(simulators_on_threads_have_no_race)
{
    struct simulation all[] = { { .seed = "simulation.seed=1" },
                                { .seed = "simulation.seed=2" },
                                { .seed = "simulation.seed=3" } };

    write_files();
    for (int i = 0; i < HO_COUNT(all); i++)
        ck_assert(!pthread_create(&all[i].thread, NULL, simulate, &all[i]));
    for (int i = 0; i < HO_COUNT(all); i++)
        ck_assert(!pthread_join(all[i].thread, NULL));
    for (int i = 0; i < HO_COUNT(all); i++) {
        ck_assert_pstr_eq(ho_last_error(all[i].simulator), NULL);
        ck_assert_double_gt(all[i].rate_mbps, 0);
        ho_close(all[i].simulator);
    }
}
