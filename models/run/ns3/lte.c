/* A policy's triggers in LTE's own coding, and LTE's reports as a policy takes them. */
#include "models/rrc/policy_host.h"
#include "models/rrc/report.h"
#include "models/run/ns3/bridge.h"

/* ReportInterval (TS 36.331, 6.3.5). */
static const double intervals_ms[] = { 120,   240, 480,  640,  1024, 2048, 5120,
                                       10240, 6e4, 36e4, 72e4, 18e5, 36e5 };

/* TimeToTrigger and FilterCoefficient (6.3.5 and 6.3.6). ns-3's RRC sends others as 5120 and 4. */
static const double ttts_ms[] = { 0,   40,  64,  80,  100,  128,  160,  256,
                                  320, 480, 512, 640, 1024, 1280, 2560, 5120 };
static const double filter_ks[] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 13, 15, 17, 19 };

/* By how much the way to the cell may vary, for a report that follows another by the interval. */
enum { JITTER_MS = 10 };

#define FORBID(scenario, ...) \
    ho_require_own_network(scenario, ho_format(&(scenario)->sim->scope, __VA_ARGS__))

/* Rounding would quietly run another policy than the one asked for. */
static int steps(struct ho_scenario *scenario, const char *name, double value, double step,
                 double least, double most)
{
    if (value < least || value > most || fabs(remainder(value, step)) > 1e-9)
        FORBID(scenario,
               "has a trigger with %s = %g, and there it must be a multiple of %g from %g to %g",
               name, value, step, least, most);
    return (int)lround(value / step);
}

static int listed(struct ho_scenario *scenario, const char *what, double value,
                  const double *values, int count)
{
    const char *list = "";

    for (int i = 0; i < count; i++)
        if (fabs(value - values[i]) < 1e-9)
            return (int)values[i];
    for (int i = 0; i < count; i++)
        list = ho_format(&scenario->sim->scope, "%s%s%g", list, i ? ", " : "", values[i]);
    FORBID(scenario, "has %s = %g, and LTE has only %s", what, value, list);
    return 0;
}

/* Only RSRQ is rounded, since the simulator's bias takes it off the steps. */
static int threshold(struct ho_scenario *scenario, const struct ho_trigger *trigger, bool second)
{
    double bias_db = ho_ns3_of(scenario)->simulator.rsrq_bias_db;
    double db = second ? trigger->threshold2_db : trigger->threshold_db;

    if (trigger->quantity == HO_RSRP)
        return 141 + steps(scenario, second ? "threshold2_dbm" : "threshold_dbm",
                           second ? trigger->threshold2_dbm : trigger->threshold_dbm, 1, -141, -44);
    if (db + bias_db < -20 || db + bias_db > -3)
        FORBID(scenario, "has a threshold of %g dB on RSRQ, and there it must be from %.2f to %.2f",
               db, -20 - bias_db, -3 - bias_db);
    return 40 + (int)lround(2 * (db + bias_db));
}

static int interval(struct ho_scenario *scenario, const struct ho_trigger *trigger)
{
    bool periodic = trigger->event == HO_PERIODIC;

    if (trigger->report_amount == 1 || (!trigger->report_interval_ms && !periodic))
        return HO_COUNT(intervals_ms) - 1;
    if (!trigger->report_interval_ms)
        return 0; /* and only the first of each period is passed on */
    for (int i = 0; i < HO_COUNT(intervals_ms); i++)
        if (intervals_ms[i] == trigger->report_interval_ms)
            return i;
    FORBID(scenario,
           "has a trigger with report_interval_ms = %g, and LTE has only 120, 240, 480, 640, 1024, "
           "2048, 5120, 10240, and 1, 6, 12, 30 or 60 minutes",
           trigger->report_interval_ms);
    return 0;
}

static const char *lack(const struct ho_trigger *trigger)
{
    if (trigger->event == HO_B1 || trigger->event == HO_B2 || ho_event_is_on_height(trigger->event))
        return ho_event_is_on_height(trigger->event) ? "events on height" : "other RATs";
    if (!ho_trigger_is_of_pcell(trigger))
        return "secondary cells";
    if (trigger->event != HO_PERIODIC && trigger->quantity == HO_SINR)
        return "events on SINR";
    if (trigger->carriers == HO_CARRIERS_OTHER)
        return "measurements of other carriers";
    if (trigger->report_on_leave)
        return "reports on leaving";
    if (trigger->report_amount > 1)
        return "a limit on repeated reports";
    if (trigger->triggering_cells > 1)
        return "a number of triggering cells";
    return trigger->unfiltered ? "unfiltered levels" : NULL;
}

static struct ho_lte_trigger encode(struct ho_scenario *scenario, const struct ho_trigger *trigger)
{
    if (lack(trigger))
        FORBID(scenario, "needs %s", lack(trigger));

    struct ho_lte_trigger lte = { .event = 4,
                                  .on_rsrq = trigger->quantity == HO_RSRQ,
                                  .interval = interval(scenario, trigger) };

    if (trigger->event == HO_PERIODIC) /* every neighbour is above the lowest threshold */
        return lte;
    lte.event = ho_event_name(trigger->event)[1] - '0';
    lte.a3_offset = steps(scenario, "offset_db", trigger->offset_db, 0.5, -15, 15);
    lte.hysteresis = steps(scenario, "hysteresis_db", trigger->hysteresis_db, 0.5, 0, 15);
    lte.ttt_ms =
        listed(scenario, "a trigger with ttt_ms", trigger->ttt_ms, ttts_ms, HO_COUNT(ttts_ms));
    lte.threshold1 = trigger->event != HO_A3 ? threshold(scenario, trigger, false) : 0;
    lte.threshold2 = trigger->event == HO_A5 ? threshold(scenario, trigger, true) : 0;
    return lte;
}

static void take_triggers(void *argument)
{
    struct ho_ns3 *bridge = argument;
    struct ho_scenario *scenario = bridge->run->sim.scenario;
    const struct ho_policy_model *model = ho_module_of(scenario->simulation->policy);

    listed(scenario, "cells with RsrpFilterCoefficient", bridge->simulator.rsrp_filter_k, filter_ks,
           HO_COUNT(filter_ks));
    listed(scenario, "cells with RsrqFilterCoefficient", bridge->simulator.rsrq_filter_k, filter_ks,
           HO_COUNT(filter_ks));
    if (model->triggers)
        bridge->trigger_count = model->triggers(scenario->simulation->policy, bridge->triggers);
    for (int i = 0; i < bridge->trigger_count; i++)
        bridge->lte_triggers[i] = encode(scenario, &bridge->triggers[i]);
}

bool ho_ns3_take_triggers(struct ho_ns3 *bridge)
{
    return ho_try(&bridge->run->sim.scope, take_triggers, bridge);
}

bool ho_ns3_trigger(const struct ho_ns3 *bridge, int number, struct ho_lte_trigger *trigger)
{
    if (number <= bridge->trigger_count)
        *trigger = bridge->lte_triggers[number - 1];
    return number <= bridge->trigger_count;
}

/* LTE reports no SINR, but with every cell sending, the standard's RSRQ is S / 12 (S + I + N). */
static double sinr_db(double rsrq_db)
{
    double share = fmin(12 * pow(10, rsrq_db / 10), 0.999);

    return 10 * log10(share / (1 - share));
}

/* The filter of TS 36.331, 5.5.3.2, which starts afresh while the UE has no cell. */
void ho_ns3_measure(struct ho_ns3 *bridge, int ue, int cell, double rsrp_dbm, double rsrq_db)
{
    const struct ho_ns3_simulator *simulator = &bridge->simulator;
    bool power = bridge->triggers[0].quantity == HO_RSRP;
    double weight = pow(2, -(power ? simulator->rsrp_filter_k : simulator->rsrq_filter_k) / 4.0);
    double value = power ? rsrp_dbm : rsrq_db - simulator->rsrq_bias_db;
    double *level = &bridge->ues[ue - 1].levels[cell - 1];
    bool filters = ho_pcell(ho_rrc_of(&bridge->run->sim, ue)) && isfinite(*level);

    *level = filters ? *level + weight * (value - *level) : value;
}

void ho_ns3_add_levels(const struct ho_rrc *rrc, struct ho_sample_record *sample)
{
    const double *levels = ho_ns3_ue(rrc)->levels;

    sample->level = sample->cell ? levels[sample->cell - 1] : NAN;
    sample->neighbour_level = -INFINITY;
    for (int cell = 1; sample->cell && cell <= rrc->ran->scenario->cells.count; cell++)
        if (cell != sample->cell && levels[cell - 1] > sample->neighbour_level) {
            sample->neighbour = cell;
            sample->neighbour_level = levels[cell - 1];
        }
    if (ho_ns3_of(rrc->ran->scenario)->triggers[0].quantity == HO_SINR) {
        sample->level = isnan(sample->level) ? NAN : sinr_db(sample->level);
        sample->neighbour_level = sinr_db(sample->neighbour_level);
    }
}

/* A level is the foot of its range, and SINR is taken from the middle of RSRQ's. */
static struct ho_reading decode(const struct ho_scenario *scenario,
                                const struct ho_lte_reading *lte)
{
    double rsrq_db = (lte->rsrq - 40) / 2.0 - ho_ns3_of(scenario)->simulator.rsrq_bias_db;

    return (struct ho_reading){
        .cell = lte->cell,
        .value = { (float)(lte->rsrp - 141), (float)rsrq_db, (float)sinr_db(rsrq_db + 0.25) },
        .load = ho_network_of(scenario->sim)->mac.cells[lte->cell - 1].airtime.load,
        .entered = HO_NEVER,
    };
}

struct delivery {
    struct ho_scenario *scenario;
    const struct ho_lte_report *report;
};

static void deliver(void *argument)
{
    const struct ho_lte_report *lte = ((struct delivery *)argument)->report;
    struct ho_scenario *scenario = ((struct delivery *)argument)->scenario;
    struct ho_rrc *rrc = ho_rrc_of(scenario->sim, lte->ue);
    const struct ho_trigger *trigger = &ho_ns3_of(scenario)->triggers[lte->trigger - 1];
    ho_time now = ho_now(scenario), *last = &ho_ns3_ue(rrc)->reported[lte->trigger - 1];
    bool periodic = trigger->event == HO_PERIODIC;

    if (ho_cell_id(ho_pcell(rrc)) != lte->cells[0].cell ||
        (periodic && *last && *last / scenario->period == now / scenario->period))
        return;

    bool repeats = *last && (periodic ||
                             fabs(ho_to_ms(now - *last) - trigger->report_interval_ms) < JITTER_MS);
    struct ho_report report = {
        .sent = *last = now,
        .ue = lte->ue,
        .trigger = lte->trigger,
        .event = trigger->event,
        .reason = repeats ? HO_REPEAT : HO_ENTER,
        .position_m = ho_rrc_position(rrc),
        .serving = decode(scenario, &lte->cells[0]),
        .count = lte->count - 1,
    };

    report.velocity_mps = rrc->leg->velocity_mps;
    for (int i = 0; i < report.count; i++)
        report.neighbours[i] = decode(scenario, &lte->cells[1 + i]);
    ho_policy_post_report(rrc, HO_MCG, &report);
}

bool ho_ns3_report(struct ho_ns3 *bridge, int64_t now, const struct ho_lte_report *report)
{
    return ho_ns3_do(bridge, now, deliver, &(struct delivery){ bridge->run->sim.scenario, report });
}
