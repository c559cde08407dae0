#include "test/harness.h"
#include "tools/library/hosim.h"

#include <pthread.h>

/* Cell 2 leads by 2 dB for each second after the fifth: by over 3 dB from the tick of 6.6 s. */
#define SCRIPT                                                                                     \
    "cell { levels = {{0, -80}} }\n"                                                               \
    "cell { levels = {{0, -90}, {10, -70}} } ue {}\n"                                              \
    "measurement { sample_ms = 200, period_ms = 200, filter_k = 0 }\n"                             \
    "simulation { duration_s = 10, policy = policy.a3 { offset_db = 3, hysteresis_db = 0, ttt_ms " \
    "= 100 } }"

struct heard {
    struct ho_simulator *simulator;
    const char *field;
    int count;
    double value;
};

static void hear(void *context, const struct ho_row *row)
{
    struct heard *heard = context;

    heard->count++;
    heard->value = ho_row_number(row, heard->field);
    if (heard->simulator)
        ho_finish(heard->simulator);
}

static struct ho_simulator *open_script(const char *trace, const char *setting)
{
    return ho_open(&(struct ho_options){ .scenario = "s.lua",
                                         .script = SCRIPT,
                                         .settings = (const char *[]){ setting, NULL },
                                         .trace = trace });
}

static void assert_fails(struct ho_simulator *simulator, const char *why)
{
    ck_assert(!ho_finish(simulator));
    assert_contains(ho_last_error(simulator), why);
    ck_assert(isnan(ho_result(simulator, "handovers")));
    ho_close(simulator);
}

TEST(it_steps_listens_and_gives_results_without_a_file)
{
    struct ho_simulator *simulator = open_script(NULL, "policy.a3.ttt_ms=40");
    struct heard heard = { .field = "t_ms" };

    ck_assert(ho_on(simulator, "report", hear, &heard) && ho_advance(simulator, 6.639));
    ck_assert_int_eq(heard.count, 0);
    ck_assert(ho_advance(simulator, 6.64) && ho_advance(simulator, -1));
    ck_assert_double_eq(heard.value, 6640);
    ck_assert_double_eq(ho_time_s(simulator), 6.64);
    ck_assert(ho_finish(simulator) && ho_finish(simulator));
    ck_assert_double_eq(ho_time_s(simulator), ho_duration_s(simulator));
    ck_assert_double_eq(ho_result(simulator, "handovers / 4"), 0.25);
    ho_close(simulator);
    ck_assert_str_eq(shell("ls").out, "");
}

TEST(its_run_is_the_programs)
{
    struct ho_simulator *simulator = open_script("trace.db", NULL);

    ck_assert(ho_finish(simulator));
    ho_close(simulator);
    write_file("s.lua", SCRIPT);
    assert_contains(shell("hosim run s.lua -o trace.db").out, "already run 1");
}

TEST_EACH(an_unfinished_run_never_passes_for_complete, 2)
{
    struct ho_simulator *simulator = open_script("trace.db", NULL);
    struct heard heard = { .field = "ue" };

    ck_assert(ho_on(simulator, "ue", hear, &heard) && (!_i || ho_advance(simulator, 8)));
    ho_close(simulator);
    ck_assert_int_eq(heard.count, 0);
    ck_assert_str_eq(rows("SELECT status, reached_s FROM runs"),
                     _i ? "interrupted|8" : "interrupted|0");
}

TEST(mistakes_are_named_and_stick)
{
    struct ho_simulator *s = NULL;
    struct heard heard = { .field = "tms" };

    assert_fails(NULL, "out of memory");
    assert_fails(ho_open(&(struct ho_options){ 0 }), "no scenario");
    assert_fails(ho_open(&(struct ho_options){ .scenario = "absent.lua" }),
                 "absent.lua: No such file");
    assert_fails(ho_open(&(struct ho_options){ "s.lua", SCRIPT, .level = "all" }), "not \"all\"");
    assert_fails(open_script(NULL, "ttt"), "not NAME=VALUE");
    assert_fails(open_script(NULL, "policy.a3.tt_ms=1"), "did you mean \"policy.a3.ttt_ms\"");
    assert_fails(open_script("absent/trace.db", NULL), "absent/trace.db");
    ho_on(s = open_script(NULL, NULL), "handovers", hear, &heard);
    assert_fails(s, "did you mean \"handover\"");
    ho_result(s = open_script(NULL, NULL), "handovers");
    assert_fails(s, "call ho_finish first");
    ho_on(s = open_script("trace.db", NULL), "sample", hear, &heard);
    assert_fails(s, "a sample has no field \"tms\"");
    ck_assert_int_eq(heard.count, 1);
    ck_assert_str_eq(rows("SELECT status FROM runs"), "failed");
    heard = (struct heard){ open_script(NULL, NULL), .field = "t_ms" };
    ho_on(heard.simulator, "report", hear, &heard);
    assert_fails(heard.simulator, "a listener cannot");
}

static void *simulate(void *setting)
{
    struct ho_simulator *simulator = open_script("trace.db", setting);
    bool done = ho_finish(simulator);

    ho_close(simulator);
    return done ? setting : NULL;
}

TEST(simulators_run_on_threads_into_one_trace)
{
    pthread_t threads[4];
    void *done = NULL;

    for (int i = 0; i < HO_COUNT(threads); i++)
        pthread_create(&threads[i], NULL, simulate, (void *)format("policy.a3.ttt_ms=%d", 10 * i));
    for (int i = 0; i < HO_COUNT(threads); i++)
        ck_assert(!pthread_join(threads[i], &done) && done);
    ck_assert_str_eq(rows("SELECT report_ms FROM handovers ORDER BY 1"), "6600; 6610; 6620; 6630");
}

/* The lead passes the offset and hysteresis at the tick of 6.6 s, and the report waits for the
 * timer. */
TEST(it_sweeps_and_tunes)
{
    struct ho_options options = { "s.lua", SCRIPT,
                                  (const char *[]){ "policy.a3.ttt_ms=40,20", NULL },
                                  .trace = "trace.db" };
    struct ho_simulator *study = ho_sweep(&options, 2);

    ck_assert_ptr_null(ho_last_error(study));
    ho_close(study);
    ck_assert_str_eq(rows("SELECT report_ms FROM handovers ORDER BY 1"), "6620; 6620; 6640; 6640");
    study = ho_tune(&options, "(SELECT report_ms FROM handovers h WHERE h.run = summary.run)", 0);
    ck_assert_pstr_eq(ho_last_error(study), NULL);
    ck_assert_str_eq(ho_best(study), "policy.a3.ttt_ms=20\n");
    ho_close(study);
}

TEST(it_replays_a_log)
{
    write_file("log.csv", "t_s,cell,rsrp_dbm\n0,1,-80\n0,2,-90\n1,1,-80\n1,2,-90\n");

    struct ho_simulator *study =
        ho_replay_log(&(struct ho_options){ "log.csv", .policy = "a3,a2a4", .trace = "trace.db" });

    ck_assert_pstr_eq(ho_last_error(study), NULL);
    ho_close(study);
    ck_assert_str_eq(rows("SELECT policy FROM runs"), "a3; a2a4");
}
