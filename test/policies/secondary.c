/* Policies in C and Lua, and the bundled ones, among secondary cells. */
#include "test/policies/secondary.h"

static void run_plugin(const char *functions, const char *members)
{
    write_file("s.lua", THREE_CARRIERS "simulation { duration_s = 3 }");
    write_file("p.c", format("#include <hosim/policy.h>\n"
                             "#define PARAMS(X) X(FLAG, unused, false, \"Nothing\")\n"
                             "HO_PARAMS(PARAMS);\n%s\n"
                             "HO_MODULE(ho_policy_model, policy_mine) = {"
                             "  { HO_NAMED(\"policy\", \"mine\"), .doc = \"A test.\" },"
                             "  .decide = ho_decide_strongest, %s };",
                             functions, members));
    succeed("cc -shared -fPIC p.c $(pkg-config --cflags --libs hosim) -o p.so\n"
            "hosim run s.lua --plugin p.so --policy mine -o trace.db");
}

TEST(a_c_policy_acts_on_connecting_and_as_each_change_ends)
{
    run_plugin("static void join(void *self, struct ho_host *host, int ue, int cell) {"
               "  host->add_secondary(host, ue, 4);"
               "  host->add_secondary(host, ue, 6); }"
               "static void go_on(void *self, struct ho_host *host,"
               "                  const struct ho_secondary_change_record *change) {"
               "  struct ho_secondary_reading cells[HO_MAX_SECONDARIES];"
               "  for (int i = host->secondaries(host, change->ue, cells) - 1; i >= 0; i--) {"
               "    int cell = cells[i].reading.cell;"
               "    if (cell != change->target ||"
               "        (cells[i].role == HO_PSCELL) != host->cell(host, cell).scg_only) continue;"
               "    if (change->source) host->release_secondary(host, change->ue, cell);"
               "    else host->add_secondary(host, change->ue, cell - 1); } }",
               ".connect = join, .secondary_change = go_on");
    assert_added_changed_and_released();
    ck_assert_str_eq(rows("SELECT DISTINCT event FROM secondary_changes"), "policy");
}

TEST(a_lua_policy_sees_secondary_cells_and_chooses_them)
{
    play(THREE_CARRIERS
         "simulation { duration_s = 3, policy = policy.lua {"
         "  connect = function(u) u:add_secondary(4) u:add_secondary(6) end,"
         "  decide = function(r)"
         "    local pscell, scell = r.secondaries[1], r.secondaries[2]"
         "    if r.t_ms == 1000 then"
         "      assert(pscell.role == 'pscell' and pscell.cell.id == 6 and pscell.rsrp_dbm == -71)"
         "      assert(scell.role == 'mcg_scell' and scell.cell.id == 4 and scell.rsrp_dbm == -86)"
         "      r.ue:add_secondary(3) r.ue:add_secondary(5)"
         "    elseif r.t_ms == 2000 then"
         "      r.ue:release_secondary(pscell.cell) r.ue:release_secondary(scell.cell)"
         "    elseif r.t_ms == 0 or r.t_ms > 2500 then assert(#r.secondaries == 0) end"
         "  end } }");
    assert_added_changed_and_released();
}

/* Cell 5 leads by 1 dB, which is too little for the rules to change to it. */
TEST(a_policy_that_only_names_a_cell_gets_a_pscell_and_the_rules_do_the_rest)
{
    play(THREE_CARRIERS "simulation { duration_s = 3, policy = policy.lua {"
                        "  decide = function(r) return r.t_ms == 0 and 6 end } }");
    ck_assert_str_eq(SECONDARY_CHANGES("scg"), "scg_add||6|success");
    ck_assert_str_eq(SECONDARY_CHANGES("scell"), "scell_add||3|success");
}

/* LTE is poor, and cell 2 overtakes cell 1 at 2 s. The NR cells lead in turn by 2 dB, which is less
 * than the rules' offset. */
#define POOR_ANCHOR                                                                       \
    "lte, nr = carrier {}, carrier { rat = 'nr', freq_mhz = 3500, bandwidth_mhz = 100 } " \
    "ue { cell = cell { carrier = lte, levels = {{0, -108}, {2, -108}, {2, -112}} } } "   \
    "cell { carrier = lte, levels = {{0, -125}, {2, -125}, {2, -106}} } "                 \
    "cell { carrier = nr, levels = {{0, -80}} } "                                         \
    "cell { carrier = nr, levels = {{0, -82}, {3, -82}, {3, -78}} } "                     \
    "dual_connectivity { carriers = { nr } } "

static const char *const bundled[] = { "a3 {}",
                                       "a2a4 {}",
                                       "a2b2 {}",
                                       "strongest {}",
                                       "rate { lead_mbps = 1 }",
                                       "hindsight { price_mbit = 1 }",
                                       "gap_assisted {}",
                                       "gap_oracle {}" };

TEST_EACH(a_bundled_policy_moves_the_pcell_and_leaves_the_pscell_alone, HO_COUNT(bundled))
{
    play(POOR_ANCHOR "simulation { duration_s = 8, policy = policy.%s }", bundled[_i]);
    ck_assert_str_eq(rows("SELECT target, outcome FROM handovers"), "2|success");
    ck_assert_str_eq(rows("SELECT kind, target FROM secondary_changes"), "scg_add|3; scg_keep|3");
    ck_assert_str_eq(rows("SELECT kind FROM events WHERE kind LIKE 'gaps%%' AND t_ms > 4000"
                          " UNION ALL SELECT * FROM (SELECT kind FROM events"
                          " WHERE kind LIKE 'gaps%%' ORDER BY t_ms DESC LIMIT 1)"),
                     "gaps_stop");
}

/* Cell 2 gives less than twice the rate of cell 3, so would lose to it if it seemed shared. */
TEST(rate_does_not_count_a_ue_against_its_own_scell)
{
    play("low = carrier {} high = carrier { freq_mhz = 2600, rate = rate.shannon {}, "
         "interference_db = -100 }"
         "a = cell { carrier = low, levels = {{1, -80}, {1, -118}} }"
         "b = cell { carrier = high, levels = {{0, -105}} }"
         "cell { carrier = high, levels = {{0, -110}} }"
         "carrier_aggregation { carriers = { high } } ue { cell = a, traffic = traffic.full_buffer "
         "{}, secondary_cells = { b } }"
         "measurement { gaps = false } simulation { duration_s = 3, policy = policy.rate {} }");
    ck_assert_str_eq(rows("SELECT target FROM handovers"), "2");
}
