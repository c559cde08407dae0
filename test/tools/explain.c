/* `hosim explain` on scripted levels. Unless a case says otherwise A is at -80 dBm, and B must
 * lead by over 3 dB for 160 ms. */
#include "test/tools/explain.h"

#define RISES "B = steps(-100, 1, -75), "
#define PACKETS                                                                                   \
    "error_free = true, ue = { traffic = traffic.cbr { bytes = 100, interval_ms = 1, rlc = 'um' " \
    "} }, "
#define LEGS                                                                         \
    "preparation_ms = 50, request_ms = 10, acknowledge_ms = 15, execution_ms = 40, " \
    "preamble_ms = 20, "
#define KIND(kind) "setting { " RISES "handover = { " LEGS "kind = " kind " } }"
#define WITH(trigger)                                      \
    "setting { policy = policy.none {}, B = steps(-90) } " \
    "at(0.5, function() phone:configure(2, { hysteresis_db = 1, " trigger " }) end)"
#define WEAK_LINK "link_failure = { lose_signalling = true }, "

static const struct {
    const char *scenario;
    double at_s;
    const char *says[3];
} cases[] = {
    /* Each kind of handover. */
    { KIND("'basic', response_ms = 12, report_delay_ms = 5"),
      1.3,
      { "(basic, a3): success 1 s a3 condition holds 1.16 s +160 ms report is sent "
        "1.165 s +5 ms policy decides 1.175 s +10 ms request reaches the target "
        "1.19 s +15 ms acknowledgement reaches the source 1.215 s +25 ms command reaches the UE "
        "1.215 s +0 ms UE leaves the source; data stops 1.235 s +20 ms preamble reaches the target "
        "1.247 s +12 ms random access response reaches the UE "
        "1.255 s +8 ms handover is complete; the target serves "
        "in all 255 ms of which 40 ms without service" } },
    { KIND("'rachless'"),
      1.3,
      { "1.23 s +20 ms uplink grant reaches the UE 1.25 s +20 ms handover is complete" } },
    { KIND("'daps', complete_ms = 2"),
      1.3,
      { "1.248 s +0 ms UE leaves the source; data stops",
        "in all 250 ms of which 2 ms without service" } },
    { KIND("'daps', complete_ms = 0"),
      1.3,
      { "UE leaves the source 1.25 s", "of which 0 ms without service" } },
    { KIND("'conditional', execute_ttt_ms = 100"),
      1.4,
      { "which keeps it as a candidate 1.22 s +10 ms execution condition holds "
        "1.32 s +100 ms candidate is chosen",
        "in all 360 ms" } },
    { KIND("'ltm'"), 1.4, { "1.224 s +4 ms cell switch command reaches the UE", "in all 264 ms" } },

    /* The other outcomes. */
    { "setting {} at(1, function() B:off() phone:handover(B) end)",
      1.5,
      { "(basic, script): rejected, because the target was off 1 s script decides",
        "rejection reaches the source" } },
    { "setting { " RISES "handover = { t304_ms = 200 } } at(1.211, function() B:off() end)",
      1.5,
      { "It has no cell: it is recovering from the failure at 1.41 s.",
        "T304 expires 1.66 s +250 ms service resumes on cell 1 in all 660 ms of which 450 ms",
        "back on cell 1 at 1.66 s, after 450 ms without service; no data for 450 ms. Class: too "
        "early." } },
    { "setting { B = steps(-100, 1, -60), handover = { kind = 'conditional', execute_offset_db = "
      "30 } }",
      2.2,
      { "(conditional, recovery): success", "T310 expires",
        "+0 ms UE selects the candidate to recover on" } },
    { "setting { " RISES
      "handover = { kind = 'daps', t304_ms = 200 } } at(1.211, function() B:off() end)",
      1.5,
      { "it kept its source", "T304 expires in all 410 ms" } },
    { "setting { " RISES "ue = { stop_s = 1.2 } }",
      1.3,
      { "It is absent: it left the run at 1.2 s.", "cancelled, because the UE left the run",
        "UE leaves the run in all 200 ms" } },
    { "setting { " RISES "duration_s = 1.2 }", 1.2, { "It is busy", "run ends in all 200 ms" } },

    /* The levels fall short. */
    { "setting { B = steps(-78.5) }",
      2,
      { "RSRP -80 dBm; best neighbour cell 2, -78.5 dBm.",
        "a lead for cell 2 over 3 dB (offset 2, hysteresis 1): it is 1.5, 1.5 dB short.",
        "No handover was attempted within 1 s." } },
    { "setting { B = steps(-77) }", 2, { "it is 3, and equal is not enough." } },
    { "setting { B = { levels = { { 0, -75 } }, cio_db = -4 }, A = { cio_db = 1 } }",
      2,
      { "over 8 dB (offset 2, hysteresis 1, cell and carrier offsets 5): it is 5, 3 dB short." } },
    { "setting { B = steps(-81), C = { levels = { { 0, -85 } }, cio_db = 6 } }",
      2,
      { "a lead for cell 3 over -3 dB", "it is -5, 2 dB short." } },
    { WITH("event = 'a2', threshold_dbm = -85"),
      2,
      { "Trigger 2 (a2) needs the serving cell under -86 dBm", "it is -80, 6 dB short." } },
    { WITH("event = 'a5', threshold_dbm = -70, threshold2_dbm = -88"),
      2,
      { "under -71 dBm (threshold -70, hysteresis 1): it is -80, which is enough.",
        "also needs cell 2 over -87 dBm (threshold -88, hysteresis 1): it is -90, 3 dB short." } },
    { WITH("event = 'b1', threshold_dbm = -100"), 2, { "(b1) has no neighbour to test." } },
    { WITH("event = 'a3', quantity = 'sinr'"), 2, { "Measured at 2 s: SINR " } },

    /* They suffice, but nothing follows. */
    { "setting { " RISES "}",
      1.1,
      { "it is 5, which is enough.",
        "for 100 ms of its time-to-trigger of 160 ms, which runs out at 1.16 s." } },
    { "setting { B = steps(-100, 1, -75, 1.12, -100) }",
      1.5,
      { "for only 120 ms of its time-to-trigger of 160 ms, which was cut short at 1.12 s." } },
    { "setting { " WEAK_LINK "B = steps(-100, 1, -60) }",
      1.5,
      { "The a3 report was lost on the weak link at 1.16 s", "the SINR is -20 dB" } },
    { "setting { " RISES "handover = { report_delay_ms = 30 } }",
      1.17,
      { "The a3 report of 1.16 s (strongest: cell 2, -75 dBm against -80) is on its way to the "
        "policy." } },
    { WITH("event = 'a4', threshold_dbm = -95"),
      4,
      { "Trigger 2 (a4) fired for cell 2 at 0.5 s.", "reached the policy, which chose to stay." } },
    { WITH("event = 'a4', threshold_dbm = -95"), 0.4, { "The policy has set no trigger" } },
    { KIND("'conditional', execute_offset_db = 8"),
      3,
      { "Cell 2 has been a prepared candidate since 1.21 s.",
        "execution condition (a3) needs a lead for cell 2 over 8 dB", "it is 5, 3 dB short." } },
    { "setting { " RISES "measurement = { s_measure_dbm = -90 } }",
      2,
      { "s-Measure has turned the neighbours off, until the serving RSRP is under -90 dBm.",
        "Cell 2 is 5 dB stronger, at -75 dBm, but it is not measured." } },

    /* The UE is not free. */
    { "setting { " RISES "} at(1.18, function() phone:handover(C) end)",
      1.19,
      { "It is busy with a handover from cell 1 to cell 2.",
        "A handover to cell 3 was refused at 1.18 s, because the UE was busy" } },
    { "setting { ue = { start_s = 2 } }", 1, { "It is absent: it joins the run at 2 s." } },
    { "setting { " WEAK_LINK "B = steps(-100, 1, -60) }",
      2.2,
      { "it is recovering", "back on cell 2",
        "after 250 ms without service; no data for 1450 ms. Class: too late." } },

    /* A packet takes 5 ms, so those sent from 1.206 s wait; the path switches at 1.251 s. */
    { "setting { " RISES PACKETS "duration_s = 2 }",
      1.3,
      { "first packet arrives", "45 forwarded, 0 dropped; the first arrived 41 ms later" } },
    { "setting { " RISES PACKETS "duration_s = 2, handover = { forwarding = false } }",
      1.3,
      { "0 forwarded, 45 dropped; the next arrived at 1.256",
        "flow 1, 45 packets from 1207 to 1251: dropped (handover)" } },
};

TEST_EACH(it_gives_the_reason_and_the_numbers, HO_COUNT(cases))
{
    story("%s", cases[_i].scenario);

    const char *text = squeezed(cases[_i].at_s);

    for (int i = 0; i < HO_COUNT(cases[_i].says) && cases[_i].says[i]; i++)
        assert_contains(text, cases[_i].says[i]);
}

TEST_EACH(each_level_says_what_it_can, 3)
{
    run_at(levels[_i], "setting { " RISES PACKETS "duration_s = 2 }");

    const char *text = squeezed(1.3);

    assert_contains(text, "1.16 s +160 ms report is sent");
    assert_contains(text,
                    _i == 2 ? "45 forwarded, 0 dropped" : "45 kept for the next cell, 0 dropped");
    ck_assert_int_eq(!!strstr(text, "--trace events"), _i == 0);
    ck_assert_int_eq(!!strstr(text, "preamble"), _i >= 1);
    ck_assert_int_eq(!!strstr(text, "flow 1"), _i == 2);
}

#define DARK "A = steps(-80, 1, -150), B = steps(-160), C = steps(-160), "
#define LTM_LOST           \
    "setting { " WEAK_LINK \
    "B = steps(-100, 0.5, -82, 1, -60), a3 = { offset_db = -4 }, handover = { kind = 'ltm' } }"
/* A new level has half the weight, so at 2 s B's is -82 + 4 / 2 after the filter. */
#define LTM_FILTERED                                                                           \
    "setting { B = steps(-82, 2, -78), a3 = { offset_db = -4 }, handover = { kind = 'ltm' }, " \
    "measurement = { filter_k = 4, filter_period_ms = 10 } }"
#define APART(changes)                                                                            \
    "local home, b = carrier {}, steps(-90) b.carrier = carrier { freq_mhz = 2600 } setting { A " \
    "= { carrier = home }, B = b, C = { carrier = home }, " changes " } "                         \
    "measurement { gaps_open_dbm = 0 } "
#define A4(more) \
    "at(0, function() phone:configure(1, { event = 'a4', threshold_dbm = -95, " more " }) end)"
#define TWO_RISE                                                                        \
    "setting { policy = policy.none {}, B = steps(-85), C = steps(-120, 1, -90) } " A4( \
        "ttt_ms = 200")
#define A2 "at(0, function() phone:configure(2, { event = 'a2', threshold_dbm = -85 }) end)"
/* One packet a millisecond; T310 runs from 1.2 s to 2.2 s, and T311 for 500 ms more. */
#define IDLES "setting { " DARK PACKETS "duration_s = 3, link_failure = { t311_ms = 500 } }"

#define SILENT \
    "setting { " RISES "ue = { traffic = traffic.cbr { bytes = 100, interval_ms = 1000 } } }"

static const struct account accounts[] = {
    /* Lost messages. */
    { LTM_LOST,
      1.5,
      DETAILED,
      { "The L1 report for cell 2 was lost on the weak link at 1 s, and no repeat has got through: "
        "at 1.5 s the SINR is -20 dB." } },
    { LTM_LOST,
      2.3,
      DETAILED,
      { "Lost before that: the L1 report for cell 2 at 1 s", "!no repeat" } },
    { "setting { " WEAK_LINK "A = steps(-80, 1, -90), B = steps(-100, 1, -70) } " A2,
      1.5,
      DETAILED,
      { "The a2 report was lost on the weak link at 1 s",
        "The a3 report was lost on the weak link at 1.16 s" } },
    { "setting { " WEAK_LINK "B = steps(-100, 1, -75, 1.2, -60) }",
      1.5,
      DETAILED,
      { "It is busy", "T310 has run",
        "The handover command for cell 2 was lost on the weak link at 1.21 s" } },

    /* Which level, and of when. Twelve gaps give a result at 0.48 and 0.96 s. */
    { LTM_FILTERED,
      2,
      FULL,
      { "best neighbour cell 2, -80 dBm", "on L1 levels) needs a lead for cell 2 over 3 dB (offset "
                                          "3, hysteresis 0): it is 2, 1 dB short." } },
    { LTM_FILTERED, 2, EVENTS, { "(offset 3, hysteresis 0): that level needs --trace full." } },
    { APART(""),
      1.2,
      DETAILED,
      { "cell 2, -90 dBm (measured at 0.96 s, 240 ms ago).",
        "it is -10 (measured at 0.96 s, 240 ms ago), 13 dB short." } },
    { APART(""), 0.96, DETAILED, { "cell 2, -90 dBm.", "!ago" } },
    { APART("a3 = { carriers = 'all' }, measurement = { period_ms = 200 }"),
      1.3,
      DETAILED,
      { "(measured at 1 s, 300 ms ago)" } },
    { APART("measurement = { gaps = false }"), 1.2, DETAILED, { "cell 2, -90 dBm.", "!measured" } },
    { APART("policy = policy.none {}, C = { carrier = home, levels = { { 0, -85 } } }")
          A4("") "at(0, function() phone:configure(2, { event = 'a4', threshold_dbm = -95, "
                 "carriers = 'other' }) end)",
      0.5,
      FULL,
      { "best neighbour cell 3", "it is -90 (measured at 0.48 s, 20 ms ago), which is enough." } },

    /* The candidate is configured at 0.69 s, and first tested on the result of 0.96 s. */
    { APART("a3 = { offset_db = -12 }, handover = { kind = 'ltm' }"),
      0.9,
      DETAILED,
      { "awaits the first measurement of cell 2 as a candidate." } },
    { APART("a3 = { offset_db = -12 }, handover = { kind = 'ltm' }"),
      1,
      DETAILED,
      { "it is -10 (measured at 0.96 s, 40 ms ago), 13 dB short." } },

    /* The link's timers. */
    { "setting { " WEAK_LINK "B = steps(-100, 1, -60) }",
      1.7,
      DETAILED,
      { "T310 has run for 500 ms of its 1000 ms, since the SINR fell under -8 dB at 1.2 s; it "
        "expires at 2.2 s." } },
    { "setting { B = steps(-100, 1, -60), a3 = { ttt_ms = 320 }, link_failure = { lose_signalling "
      "= true, t312_ms = 100 } }",
      1.35,
      DETAILED,
      { "T312 has run for 30 ms of its 100 ms", "it expires at 1.42 s." } },
    { IDLES, 2.3, DETAILED, { "T311 has run for 100 ms of its 500 ms", "!T310 has run" } },
    { IDLES,
      2.9,
      DETAILED,
      { "it has been idle since 2.7 s.", "It went idle at 2.7 s.", "!recovering" } },

    /* Packets. Those sent from 0.996 s to 3 s wait in vain. */
    { IDLES, 2.9, DETAILED, { ": 0 forwarded, 2,005 dropped" } },
    { IDLES,
      2.9,
      SUMMARY,
      { "1,704 kept for the next cell, 2,005 dropped (a packet may be in both counts)",
        "!forwarded" } },
    /* Of the 45, sent from 1.206 s, those that are 21 ms old by 1.25 s are discarded. */
    { "setting { " RISES PACKETS "duration_s = 2 } downlink { discard_ms = 20 }",
      1.3,
      FULL,
      { ": 21 forwarded, 24 dropped", "24 packets from 1207 to 1230: dropped (discard)",
        "21 packets from 1231 to 1251: delivered" } },
    { SILENT,
      1.3,
      ANY,
      { "in all 250 ms", "none was waiting or sent meanwhile.", "!first packet" } },

    /* Without events, nothing tells when a DAPS access was given up. */
    { "setting { " RISES
      "handover = { kind = 'daps', t304_ms = 200 } } at(1.211, function() B:off() end)",
      1.5,
      SUMMARY,
      { "it kept its source", "!in all" } },

    /* Which cell. */
    { TWO_RISE,
      1.1,
      FULL,
      { "needs cell 3 over -95 dBm (threshold -95, hysteresis 0): it is -90, which is enough.",
        "has held for cell 3 for 100 ms" } },
    { TWO_RISE,
      1.1,
      EVENTS,
      { "needs cell 3 over -95 dBm (threshold -95, hysteresis 0): that level needs" } },
    { TWO_RISE,
      1.21,
      DETAILED,
      { "The a4 report of 1.2 s on the entry of cell 3 (strongest: cell 2, -85 dBm against -80) "
        "reached" } },
    { "setting { A = steps(-80, 1, -90), policy = policy.none {} } " A2,
      1.1,
      DETAILED,
      { "The a2 report of 1 s (serving cell 1, -90 dBm) reached the policy" } },
    { "setting { B = steps(-82, 1, -100), C = steps(-90), a3 = { offset_db = -4 }, handover = { "
      "kind = 'conditional' } }",
      2,
      FULL,
      { "best neighbour cell 3", "condition (a3) needs a lead for cell 2 over 3 dB (offset 3, "
                                 "hysteresis 0): it is -20, 23 dB short." } },

    /* A candidate occupies the UE only once it is chosen, here at 2 s; the switch command is lost.
     */
    { "setting { " WEAK_LINK "B = steps(-82, 2, -75, 2.01, -60), a3 = { offset_db = -4 }, handover "
      "= { kind = 'ltm', cell_switch_ms = 20 } }",
      0.5,
      ANY,
      { "The next begins at 2 s.", "!busy" } },
    /* LTE leaves the cell's offset out of B events. */
    { "local home, b = carrier {}, steps(-90) b.cio_db, b.carrier = 6, carrier { rat = 'nr', "
      "freq_mhz = 3500 } "
      "setting { A = { carrier = home }, B = b, C = { carrier = home }, policy = policy.none {} } "
      "at(0, function() phone:configure(1, { event = 'b1', threshold_dbm = -88 }) end)",
      0.96,
      DETAILED,
      { "needs cell 2 over -88 dBm (threshold -88, hysteresis 0): it is -90, 2 dB short." } },
    { APART("handover = { kind = 'conditional' }, policy = policy.lua { decide = function(report) "
            "return report.neighbours[1] end }") A4(""),
      0.535,
      DETAILED,
      { "as the policy's choice it needs no lead", "!needs a lead" } },
};

TEST_EACH(it_says_what_holds_and_nothing_else, HO_COUNT(accounts))
{
    check_account(&accounts[_i]);
}

/* The source is 100 m away and the target `target_m`. The script asks for the handover at 0.5 s. */
#define BY_AIR(target_m, more)                                                              \
    "carrier { rate = rate.shannon {}, pathloss = pathloss.log_distance { exponent = 4 } }" \
    "a, b = cell { x_m = 100 }, cell { x_m = " #target_m ", channel = 1 }"                  \
    "u = ue { cell = a, traffic = traffic.cbr { direction = 'uplink', budget_ms = 30 } }"   \
    "simulation { duration_s = 3, policy = 'none' } at(0.5, function() u:handover(b) end) " more

static const struct {
    const char *scenario;
    double at_s;
    const char *says[3];
} by_air[] = {
    { BY_AIR(-100, "handover { processing_ms = 21 }"),
      0.541,
      { "The command for cell 2 has been on the signalling bearer since 0.54 s; it arrives at",
        "+21 ms UE has processed the command, and waits for a random access occasion",
        "Flow 1 (uplink): nothing was delivered for" } },
    { BY_AIR(-100, "random_access { detection_db = 100 }"),
      1,
      { "preamble 1 is not heard", "likewise", "T304 expires" } },
    { BY_AIR(-100, "at(0.53, function() a:off() end) link_failure { t310_ms = 2000 }"),
      1.2,
      { "since 0.54 s, and never arrives.", "failed before the command came",
        "Random access gave up at" } },
};

TEST_EACH(it_tells_of_signalling_over_the_air, HO_COUNT(by_air))
{
    play("%s", by_air[_i].scenario);

    const char *text = squeezed(by_air[_i].at_s);

    for (int i = 0; i < HO_COUNT(by_air[_i].says); i++)
        assert_contains(text, by_air[_i].says[i]);
}

/* The packet of 1.206 s is ready as the UE leaves, and has the first slot after 40 ms. */
TEST(it_tells_where_the_time_of_a_late_packet_went)
{
    story("setting { " RISES "error_free = true, duration_s = 2, ue = { traffic = traffic.cbr {"
          " bytes = 100, start_s = 0.006, interval_ms = 100, budget_ms = 20 } } }");
    assert_contains(
        squeezed(1.22),
        "Flow 1 (downlink), packet 13, on its way at 1.22 s: sent at 1.206 s, it took 45 ms, "
        "25 ms over its budget. 1 ms in the core network, 3 ms of processing, "
        "40 ms of interruption, 1 ms in the queue and on the air");
    assert_contains(squeezed(1.35), "packet 13, the slowest within 1 s");

    /* Of 20 packets, the others take 5 ms. They arrive at 1.111 s and 1.251 s around the handover.
     */
    assert_contains(
        squeezed(1.22),
        "Flow 1 (downlink): nothing was delivered for 140 ms, until 1.251 s; 0 dropped.");
    ck_assert_str_eq(shell("hosim query trace.db delay_parts --csv | tail -n +2").out,
                     "1,cbr,downlink,all,20,7.0,1.0,3.0,2.0,0.0,1.0,0.0,0.0,0.0\n"
                     "1,cbr,downlink,slowest,1,45.0,1.0,3.0,40.0,0.0,1.0,0.0,0.0,0.0\n");
    assert_contains(shell("hosim query trace.db slowest_packets --csv | sed -n 2p").out,
                    "1,1,downlink,13,1206.0,45.0,");
    ck_assert_str_eq(shell("hosim query trace.db stall --csv | tail -n +2").out,
                     "1,cbr,downlink,handover,basic,1,0,140.0,140.0,140.0,140.0,140.0,0\n");
}

TEST(another_run_can_be_chosen)
{
    story("setting { B = steps(-79) }");
    story("setting { B = steps(-78) }");

    const char *first = shell("hosim explain trace.db --ue 1 --at 1 --run 1").out;
    const char *latest = explained(1, 1);

    assert_contains(first, "2 dB short");
    assert_contains(latest, "1 dB short");
}

static const char *const kinds[] = { "basic", "rachless", "conditional", "daps", "ltm" };

TEST_EACH(in_a_rough_network_every_account_adds_up_and_ends_as_the_trace_says, HO_COUNT(kinds))
{
    play("layout.hex { sites = 7, carrier = carrier { pathloss = pathloss.log_distance { exponent "
         "= 3.76, loss_at_1m_db = 15.3 }, shadowing = shadowing.map { sigma_db = 8 } } } "
         "placement.uniform { count = 4, mobility = mobility.random_direction { speed_mps = 40 } } "
         "handover { kind = '%s', preparation_ms = distribution.exponential { mean_ms = 50 } } "
         "simulation { duration_s = 40 }",
         kinds[_i]);
    ck_assert_double_ge(number("SELECT count(*) FROM handovers WHERE outcome = 'success'"), 6);
    for (int i = 0; i < 6; i++) {
        const char *row = format("FROM handovers WHERE outcome = 'success' LIMIT 1 OFFSET %d", i);
        const char *text = explained((int)number("SELECT ue %s", row),
                                     number("SELECT execute_ms / 1000 + 1e-6 %s", row));
        double sum_ms = 0;

        for (const char *part = text; (part = strstr(part, " +")); part++)
            sum_ms += strtod(part, NULL);
        assert_contains(text, "): success");
        ck_assert_double_eq_tol(sum_ms, strtod(strstr(text, "in all") + 6, NULL), 1e-6);
        ck_assert_double_eq_tol(sum_ms,
                                number("SELECT complete_ms - "
                                       "iif(event = 'recovery', decision_ms, entered_ms) %s",
                                       row),
                                0.0011);
    }
}

static const struct {
    const char *arguments, *message;
} mistakes[] = {
    { "trace.db --ue 2 --at 1", "run 1 has no UE 2; it has 1" },
    { "trace.db --ue 0 --at 1", "--ue must be a whole number" },
    { "trace.db --ue car --at 1", "--ue must be a whole number" },
    { "trace.db --ue 1 --at 1200", "--at 1200 is after the end of run 1, at 5 s" },
    { "trace.db --ue 1 --at -1", "--at must be a number from 0" },
    { "trace.db --ue 1 --at nan", "--at must be a number from 0" },
    { "trace.db --ue 1 --at 1,5", "--at must be a number from 0" },
    { "trace.db --ue 1", "give a trace, --ue and --at" },
    { "trace.db --ue 1 --at 1 --run 2", "has no run 2" },
    { "none.db --ue 1 --at 1", "none.db" },
};

TEST_EACH(a_bad_question_is_refused, HO_COUNT(mistakes))
{
    story("setting {}");

    struct outcome outcome = shell("hosim explain %s", mistakes[_i].arguments);

    ck_assert_int_eq(outcome.status, 2);
    ck_assert_str_eq(outcome.out, "");
    assert_contains(outcome.err, mistakes[_i].message);
}
