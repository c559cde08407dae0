/* Sweeps, their shards, and the recipe for GNU parallel. */
#include "test/harness.h"

static const char road[] =
    "carrier { shadowing = shadowing.map { decorrelation_m = 10 } }\n"
    "cell { x_m = 0 } cell { x_m = 200 }\n"
    "ue { mobility = mobility.linear { x_m = 70, vx_mps = param('speed_mps', 20) },\n"
    "     traffic = traffic.cbr { bytes = 100, interval_ms = 100 } }\n"
    "simulation { duration_s = 3 }\n";

#define GRID \
    "road.lua policy.a3.hysteresis_db=0:4:1 policy.a3.ttt_ms=0,40,160,320,480 speed_mps=10:40:10"
#define SMALL "road.lua speed_mps=10,20,30 --policy a3,strongest --seeds 3"

static const char *on_road(const char *commands)
{
    write_file("road.lua", road);
    return succeed(commands);
}

TEST(options_mean_what_they_do_in_a_run_and_policies_add_up)
{
    on_road("hosim sweep road.lua --policy a3 --policy strongest --seed 5 -o trace.db");
    ck_assert_str_eq(rows("SELECT policy, seed FROM runs ORDER BY policy"), "a3|5; strongest|5");
}

/* All but the runs' numbers, which follow the order in which they began. */
static const char *summary_of(const char *trace)
{
    return on_road(format("hosim query %s 'SELECT * FROM summary WHERE seed <= 10' --csv | tail -n "
                          "+2 | cut -d, -f2- | sort",
                          trace));
}

static void assert_same(const char *trace, const char *expected)
{
    ck_assert_msg(!strcmp(summary_of(trace), expected), "%s has other rows", trace);
}

/* Starts a sweep, and sends it a signal once its trace meets an SQL condition on `runs`. */
static struct outcome cut_short(const char *signal, const char *sweep, const char *trace,
                                const char *condition)
{
    write_file("road.lua", road);
    return shell("hosim sweep %s -o %s & until hosim query %s \"SELECT %s FROM runs\" --csv 2>&1 |"
                 " grep -qx 1; do kill -0 $! || exit 99; sleep 0.01; done; kill -%s $!; wait $!",
                 sweep, trace, trace, condition, signal);
}

LONG_TEST(a_thousand_runs_are_the_same_however_they_are_done)
{
    assert_contains(on_road("hosim sweep " GRID " --seeds 10 --threads 1 -o trace.db"),
                    "1000 of 1000");
    ck_assert_str_eq(rows("SELECT count(DISTINCT setting), count(DISTINCT key) FROM runs"),
                     "100|1000");
    ck_assert_double_gt(number("SELECT count(DISTINCT mean_rate_mbps) FROM summary"),
                        4 * 10); /* speeds, seeds */

    const char *expected = summary_of("trace.db");

    on_road("hosim sweep " GRID " --seeds 10 --threads 2 -o two.db");
    assert_same("two.db", expected);

    for (int shard = 1; shard <= 4; shard++)
        assert_contains(
            on_road(format("hosim sweep " GRID " --seeds 10 --shard %d/4 -o %d.db", shard, shard)),
            "250 of 250");
    assert_contains(on_road("hosim merge 3.db 1.db 4.db 2.db -o merged.db"), "Added 1000 runs");
    assert_contains(on_road("hosim merge 2.db -o merged.db"), "Added 0 runs");
    assert_same("merged.db", expected);

    /* It has seeds to spare, so that it cannot end before the signal. */
    ck_assert_int_eq(cut_short("KILL", GRID " --seeds 500", "killed.db", "count(*) > 200").status,
                     137);
    assert_contains(on_road("hosim sweep " GRID " --seeds 10 -o killed.db"), "1000 of 1000");
    assert_same("killed.db", expected);
    assert_contains(on_road("hosim sweep " GRID " --seeds 10 -o killed.db"),
                    "0 new and 1000 there already");
}

TEST(a_sweep_s_run_is_the_one_that_run_makes)
{
    on_road("hosim sweep " SMALL " -o trace.db;"
            "hosim run road.lua speed_mps=30 --policy strongest --seed 2 -o one.db");
    assert_contains(summary_of("trace.db"), summary_of("one.db"));
    assert_contains(on_road("hosim sweep " SMALL " -o one.db"), "17 new and 1 there already");
}

static const char *const plans[][2] = {
    { "", "1" },
    { "speed_mps=0:1:0.1 --seeds 3", "33" },
    { "speed_mps=30:10:-10,5", "4" },
    { "speed_mps=10,10.0,20", "2" },
    { "policy.a3.ttt_ms=40,80,160 speed_mps=1,2 --policy a3,strongest", "8" },
    { "'handover.preparation_ms=distribution.uniform{min_ms=1,max_ms=2},50'", "2" },
    { "speed_mps=1,2,3 --seeds 3 --shard 2/2", "4" },
};

TEST_EACH(count_gives_the_number_of_runs_and_writes_nothing, HO_COUNT(plans))
{
    ck_assert_str_eq(on_road(format("hosim sweep road.lua %s --count; ls", plans[_i][0])),
                     format("%s\nroad.lua\n", plans[_i][1]));
}

static const int shard_counts[] = { 2, 3, 5, 20 };

TEST_EACH(shards_hold_each_run_once, HO_COUNT(shard_counts))
{
    assert_contains(on_road(format("n=%d; for i in $(seq $n); do hosim sweep " SMALL
                                   " --shard $i/$n -o s$i.db; done; hosim merge s*.db -o trace.db",
                                   shard_counts[_i])),
                    "Added 18 runs to trace.db; it had 0 already");
}

#define LEARNED \
    "road.lua speed_mps=10,20 --policy qlearning,a3 policy.qlearning.episodes=1 --seeds 3"

/* A training serves only the neighbouring jobs of its setting. */
TEST(a_learned_setting_s_seeds_stay_together)
{
    const char *order =
        "SELECT speed FROM (SELECT run, value AS speed FROM overrides JOIN runs USING (run)"
        " WHERE policy = 'qlearning' AND name = 'speed_mps') ORDER BY run";

    on_road("hosim sweep " LEARNED " --threads 1 --shard 2/2 -o trace.db");
    ck_assert_str_eq(rows("%s", order), "20; 20; 20");
    on_road("rm trace.db; hosim sweep " LEARNED " --threads 1 -o trace.db");
    ck_assert_str_eq(rows("%s", order), "10; 10; 10; 20; 20; 20");
    on_road("for i in 1 2 3; do hosim sweep " LEARNED " --shard $i/3 -o $i.db; done;"
            "hosim merge ?.db -o merged.db");
    assert_same("merged.db", summary_of("trace.db"));
}

TEST(it_says_once_that_it_trains_and_only_if_it_does)
{
    const char *count = "hosim sweep " LEARNED " 2>&1 | grep 'first trains' | wc -l";

    write_file("road.lua", road);
    ck_assert_str_eq(shell("%s", count).out, "1\n");
    ck_assert_str_eq(shell("%s", count).out, "0\n");
}

static const char *const mistakes[][2] = {
    { "", "give a scenario" },
    { "absent.lua", "absent.lua" },
    { "road.lua speed_mps", "not NAME=VALUE" },
    { "road.lua sped_mps=1,2", "did you mean \"speed_mps\"?" },
    { "road.lua speed_mps=1,,2", "a value is missing" },
    { "road.lua speed_mps=1,fast", "speed_mps=fast" },
    { "road.lua 'handover.preparation_ms=50,distribution.uniform{max=2}'", "\"max_ms\"?" },
    { "road.lua speed_mps=1 speed_mps=2", "given twice" },
    { "road.lua speed_mps=5:1:1", "FIRST:LAST:STEP" },
    { "road.lua speed_mps=1:5:0", "FIRST:LAST:STEP" },
    { "road.lua policy.a3.ttt_ms=40,-1", "policy.a3.ttt_ms=-1" },
    { "road.lua policy.a3.ttt_ms=40,80 --policy strongest", "does not use policy.a3" },
    { "road.lua --policy a3,strongst", "did you mean \"strongest\"?" },
    { "road.lua simulation.seed=1,2", "--seeds" },
    { "road.lua --seeds 0", "--seeds must be" },
    { "road.lua --shard 0/4", "from 1 to 4" },
    { "road.lua --shard 4", "I/N" },
    { "road.lua speed_mps=1,2 --seeds 10000000", "more than the limit" },
    { "road.lua speed_mps=1:9999:1 cell.z_m=1:9999:1", "more than the limit" },
    { "road.lua -o road.lua", "not a hosim trace" },
};

TEST_EACH(a_bad_sweep_is_refused_before_it_writes, HO_COUNT(mistakes))
{
    write_file("road.lua", road);

    struct outcome outcome = shell("hosim sweep %s", mistakes[_i][0]);

    assert_contains(outcome.err, mistakes[_i][1]);
    ck_assert_int_eq(outcome.status, 2);
    ck_assert_str_eq(shell("cat *").out, road);
}

#define FAULTY                                                                           \
    "local fault = param('fault', 'none') cell {} ue {} simulation { duration_s = 2 }\n" \
    "if fault == 'early' then error('no start') end\n"                                   \
    "at(1, function() if fault == 'late' then error('no end') end end)\n"

TEST(a_failed_run_is_recorded_once_and_the_others_go_on)
{
    write_file("f.lua", FAULTY);
    for (int round = 0; round < 2; round++) {
        struct outcome outcome =
            shell("hosim sweep f.lua fault=early,late,none --seeds 2 -o trace.db");

        ck_assert_int_eq(outcome.status, 1);
        assert_contains(outcome.out, "2 of 6 runs are complete");
        assert_contains(outcome.err, "4 of the runs failed");
        ck_assert_str_eq(
            rows("SELECT overrides, status, count(*), error FROM runs GROUP BY 1"),
            "fault=early|failed|2|f.lua:2: no start; fault=late|failed|2|f.lua:3: no end; "
            "fault=none|complete|2|");
    }
    assert_contains(on_road("hosim merge trace.db trace.db -o copy.db"),
                    "Added 6 runs to copy.db; it had 6");
}

TEST(an_interrupted_sweep_says_so_and_passes_no_run_for_complete)
{
    struct outcome outcome = cut_short("TERM", "road.lua simulation.duration_s=1,1e7 --threads 1",
                                       "trace.db", "count(*) = 2");

    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "the same command will do the rest");
    ck_assert_str_eq(rows("SELECT status FROM runs ORDER BY run"), "complete; interrupted");
}

TEST(the_shard_of_a_killed_sweep_merges_as_it_lies)
{
    cut_short("KILL", "road.lua simulation.duration_s=1,1e7 --threads 1", "shard.db",
              "count(*) = 2");
    assert_contains(shell("hosim merge shard.db -o trace.db").err,
                    "1 of its runs are not complete");
    ck_assert_str_eq(rows("SELECT status, ues FROM summary ORDER BY run"), "complete|1; running|0");
}

TEST(merging_copies_every_table_and_keeps_the_best_copy)
{
    static const char counts[] =
        "for t in $(sqlite3 %s \"SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY 1\");"
        " do sqlite3 %s \"SELECT '$t', count(*) FROM $t\"; done";

    on_road("hosim sweep " SMALL " -o brief.db; hosim sweep " SMALL " --trace full -o full.db;"
            "cp full.db cut.db; sqlite3 cut.db \"UPDATE runs SET status = 'interrupted'\";"
            "cp full.db before.db; hosim merge cut.db brief.db full.db brief.db cut.db -o trace.db;"
            "cmp full.db before.db");
    ck_assert_str_eq(on_road(format(counts, "trace.db", "trace.db")),
                     on_road(format(counts, "full.db", "full.db")));
    assert_same("trace.db", summary_of("full.db"));
}

/* As `hosim merge *.db -o trace.db` does the second time. */
TEST(a_trace_may_be_among_its_own_inputs)
{
    on_road("hosim sweep " SMALL " --shard 1/2 -o trace.db; hosim sweep " SMALL
            " --shard 2/2 -o z.db");
    assert_contains(on_road("hosim merge *.db -o trace.db"), "Added 9 runs");
    ck_assert_double_eq(number("SELECT count(*) FROM summary WHERE ues = 1"), 18);
}

static const char *const bad_merges[][2] = {
    { "a.db", "-o" },
    { "a.db absent.db -o new.db", "absent.db: No such file" },
    { "a.db road.lua -o new.db", "road.lua: not a hosim trace" },
    { "a.db -o road.lua", "left as it is" },
};

TEST_EACH(a_bad_merge_changes_nothing, HO_COUNT(bad_merges))
{
    on_road("hosim sweep road.lua -o a.db");

    const char *before = shell("cksum *").out;
    struct outcome outcome = shell("hosim merge %s", bad_merges[_i][0]);

    assert_contains(outcome.err, bad_merges[_i][1]);
    ck_assert_int_eq(outcome.status, 2);
    ck_assert_str_eq(shell("cksum *").out, before);
}

#define PARALLEL "HOME=$PWD \"$SOURCE/tools/cluster/parallel.sh\" --jobs=2 "
#define AWKWARD                                                                          \
    SMALL " 'handover.preparation_ms=distribution.uniform { min_ms = 1, max_ms = 90 }' " \
          "'cell.antenna=antenna.sector {}'"

TEST(the_recipe_for_gnu_parallel_gives_the_same_runs)
{
    on_road("hosim sweep " AWKWARD " -o trace.db");
    assert_contains(on_road(PARALLEL "4 'my study.db' " AWKWARD), "Added 18 runs");
    assert_same("'my study.db'", summary_of("trace.db"));
}

TEST(that_recipe_takes_a_bundled_scenario_and_needs_its_trace)
{
    ck_assert_int_eq(shell(PARALLEL "2 highway --seeds 2").status, 2);
    assert_contains(succeed(PARALLEL "2 trace.db highway simulation.duration_s=1 --seeds 2"),
                    "Added 2 runs");
}

TEST(that_recipe_merges_what_there_is_and_fails_if_a_run_did)
{
    write_file("f.lua", FAULTY);
    ck_assert_int_eq(shell(PARALLEL "2 trace.db f.lua falt=late").status, 2);
    ck_assert_int_eq(shell(PARALLEL "2 trace.db f.lua fault=late,none").status, 1);
    ck_assert_str_eq(rows("SELECT status FROM runs ORDER BY 1"), "complete; failed");
}

TEST(a_note_whose_example_differs_between_runs_is_printed_once)
{
    write_file("s.lua", "carrier { pathloss = pathloss.uma {} } cell { z_m = 25 }\n"
                        "ue { x_m = param('x', 1) } simulation { duration_s = 1 }");
    ck_assert_str_eq(shell("hosim sweep s.lua x=2,3,4 -o trace.db").err,
                     "hosim: note: pathloss.uma ran outside its range: it holds for a ground "
                     "distance of 10 to 5000 m\n");
    ck_assert_double_eq(number("SELECT count(DISTINCT text) FROM notes"), 3);
}

/* The stand-ins run each task at once, and refuse an index as Slurm does. */
TEST(slurm_shards_keep_to_the_array_size_and_to_the_nodes_disk)
{
    write_file("scontrol", "#!/bin/sh\necho 'MaxArraySize            = 3'\n");
    write_file("sbatch", "#!/bin/bash\ntasks=1\n"
                         "while [[ $1 == --* ]]; do\n"
                         "    [[ $1 != --array=* ]] || tasks=${1##*-}; echo \"$1\" >>asked; shift\n"
                         "done\n((tasks < 3)) || exit 1\n"
                         "for i in $(seq $tasks); do SLURM_ARRAY_TASK_ID=$i \"$@\" >&2; done\n"
                         "grep -c job-name asked\n");

    const char *submit = "chmod +x sbatch scontrol; mkdir -p node; PATH=$PWD:$PATH TMPDIR=$PWD/node"
                         " $SOURCE/tools/cluster/slurm.sh 5 trace.db " SMALL;

    on_road(submit);
    ck_assert_str_eq(succeed("grep -e array -e dependency asked | xargs"),
                     "--array=1-2 --array=1-2 --array=1-1 --dependency=afterany:1:2:3\n");
    ck_assert_str_eq(rows("SELECT count(*), count(DISTINCT key) FROM runs"), "18|18");
    assert_contains(succeed("cat trace.db.shards/5-of-5.log"), "/node/");
    ck_assert_str_eq(succeed("ls node"), "");
    on_road(submit);
    assert_contains(succeed("cat trace.db.shards/5-of-5.log"), " 0 new");
}

/* The whole product would be 2 * 10^7 settings, which is over the limit. */
TEST(lists_that_no_run_reads_together_add_up)
{
    write_file("s.lua", "cell {} ue {}");
    ck_assert_str_eq(succeed("hosim sweep s.lua --policy a3,a2a4,rss,rate --count"
                             " policy.a3.ttt_ms=1:50:1 policy.a2a4.ttt_ms=1:50:1"
                             " policy.rss.ttt_ms=1:50:1 policy.rate.filter_ms=1:40:1"),
                     "190\n");
}

TEST(a_list_is_found_that_only_a_later_value_of_another_reads)
{
    write_file("s.lua", "cell {} ue {} if param('mode', 0) == 2 then\n"
                        "  if param('a', 0) == 3 then param('b', 0) end\n"
                        "else param('c', 0) end");
    /* 4 of b where mode = 2 and a = 3, the other 2 of a, and 5 of c for each of 2 modes. */
    ck_assert_str_eq(succeed("hosim sweep s.lua b=1:4:1 a=1:3:1 c=1:5:1 mode=1:3:1 --count"),
                     "16\n");
}

TEST(a_run_depends_on_the_files_that_only_its_training_read)
{
    const char *sweep = "hosim sweep ./s.lua --seeds 2 -o trace.db";

    write_file(
        "s.lua",
        "cell {} cell { x_m = 400 } local y_m = include(param('route', 0) .. '.lua')\n"
        "for i = 1, 20 do ue { mobility = mobility.linear { y_m = y_m + i, vx_mps = 20 } } end\n"
        "simulation { duration_s = 20,\n"
        "  policy = policy.tree { vary = { route = { 1, 2 } }, episodes = 2 } }");
    succeed("for i in 0 1 2; do echo return $i >$i.lua; done");
    assert_contains(succeed(sweep), "2 new");
    ck_assert_str_eq(rows("SELECT path FROM inputs WHERE run = 1 ORDER BY 1"),
                     "0.lua; 1.lua; 2.lua");
    assert_contains(succeed(sweep), "0 new");
    write_file("2.lua", "return 50");
    assert_contains(succeed(sweep), "2 new");
    assert_contains(succeed(sweep), "0 new");
    ck_assert_str_eq(rows("SELECT count(DISTINCT key) FROM runs"), "4");
}
