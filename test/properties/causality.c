/* No policy knows the future: a channel that changes after some time changes nothing before it. */
#include "models/policy/policy.h"
#include "test/harness.h"

/* Four LTE cells and a mmWave one wander at random. After `fork_s` they wander another way. */
static const char script[] =
    "local fork_s = param('fork_s', 99)\n"
    "local lte = carrier {}\n"
    "local mmwave = carrier { rat = 'mmwave', freq_mhz = 28000, bandwidth_mhz = 20 }\n"
    "for c = 1, 5 do\n"
    "  local levels = {}\n"
    "  for t = 0, 40 do\n"
    "    local dbm, other_dbm = math.random(-122, -92), math.random(-122, -92)\n"
    "    levels[#levels + 1] = { t, t > fork_s and other_dbm or dbm }\n"
    "    if t == fork_s then levels[#levels + 1] = { t + 0.001, other_dbm } end\n"
    "  end\n"
    "  cell { carrier = c == 5 and mmwave or lte, x_m = 100 * c, channel = c % 2, levels = levels "
    "}\n"
    "end\n"
    "for u = 1, 4 do ue { files_route = true, mobility = mobility.linear { y_m = 50 * u, vx_mps = "
    "15 } } end\n"
    "measurement { sample_ms = 100, period_ms = 100, filter_k = 0, error_db = 1 }\n"
    "simulation { duration_s = 40, policies = {\n"
    "  policy.hindsight { price_mbit = 1, no_data_mbit_per_s = 0 },\n"
    "  policy.lua { decide = function(report) return (report.neighbours[1] or {}).cell end },\n"
    "  policy.partially_blind { train_s = 5, retrain_s = 5, rounds = 3, retry_ms = 200 },\n"
    "} }";

/* A little training is enough. Each policy takes those that it has. */
static const char *const economies[][2] = {
    { "episodes", "3" }, { "map_episodes", "2" }, { "q_episodes", "2" }, { "rounds", "10" },
    { "epochs", "1" },   { "units", "4" },        { "records", "1500" }, { "batch", "8" },
};

/* Returns the arguments that use the model. A low threshold lets even a poor one move. */
static const char *train(const struct ho_module *policy)
{
    const char *settings = "", *name = policy->name;

    for (int i = 0; i < HO_COUNT(economies); i++)
        if (ho_param_find(policy, economies[i][0]))
            settings =
                format("%s policy.%s.%s=%s", settings, name, economies[i][0], economies[i][1]);
    succeed(format("hosim train s.lua --policy %s %s -o %s.model", name, settings, name));
    settings = format("policy.%s.model=%s.model", name, name);
    return ho_param_find(policy, "threshold") ? format("%s policy.%s.threshold=0.2", settings, name)
                                              : settings;
}

/* Of the latest run with that fork: what it had asked of the UEs and decided by `until_s`. */
static const char *decisions(int fork_s, int until_s)
{
    return rows(
        "WITH this AS (SELECT max(run) FROM overrides WHERE name = 'fork_s' AND value = %d)"
        " SELECT decision_ms, ue, target FROM handovers WHERE run IN this AND decision_ms <= %d000"
        " UNION ALL SELECT t_ms, ue, kind FROM events WHERE run IN this AND t_ms <= %d000"
        " ORDER BY 1, 2, 3",
        fork_s, until_s, until_s);
}

/* Returns whether any fork showed before its time. */
static bool sees_ahead(const struct ho_policy_model *policy)
{
    const char *name = policy->module.name;
    bool seen = false;

    write_file("s.lua", script);
    succeed(format("rm -f trace.db; hosim sweep s.lua --policy %s %s fork_s=15,20,25,30,35,99 "
                   "--trace events -o trace.db",
                   name, policy->train ? train(&policy->module) : ""));
    for (int fork_s = 15; fork_s <= 35; fork_s += 5)
        seen |= strcmp(decisions(fork_s, fork_s), decisions(99, fork_s)) != 0;
    if (strcmp(name, "none") != 0) {
        ck_assert_msg(number("SELECT min(attempts) FROM summary") > 0, "%s never decided", name);
        ck_assert_msg(strcmp(decisions(15, 40), decisions(99, 40)) != 0, "%s ignored the fork",
                      name);
    }
    return seen;
}

enum { PARTS = 4 };

/* The bounds do see ahead, which shows that this test can tell. */
LONG_TEST_EACH(only_a_bound_decides_by_what_is_to_come, PARTS)
{
    int count = 0;

    for (const struct ho_module *const *module = ho_builtin_registry.modules; *module; module++) {
        const struct ho_policy_model *policy = (const void *)*module;

        /* `logged` decides nothing: it needs a log to follow. `remote` needs a program. */
        if (!strcmp((*module)->kind, "policy") && strcmp((*module)->name, "logged") != 0 &&
            !policy->is_outside && count++ % PARTS == _i)
            ck_assert_msg(sees_ahead(policy) == policy->is_bound, "%s", (*module)->name);
    }
    ck_assert_int_gt(count, 25);
}
