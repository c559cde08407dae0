#include "models/policy/trigger.h"

HO_PARAMS_OF(struct ho_trigger, HO_TRIGGER_PARAMS);

const char *ho_event_name(enum ho_event event)
{
    return (const char *[]){
        "periodic", "a1", "a2", "a3", "a4", "a5", "b1", "b2", "h1", "h2", "a6"
    }[event];
}

double ho_trigger_threshold(const struct ho_trigger *trigger)
{
    if (trigger->event == HO_PERIODIC || ho_event_is_on_lead(trigger->event))
        return NAN;
    if (ho_event_is_on_height(trigger->event))
        return trigger->threshold_m;
    return trigger->quantity == HO_RSRP ? trigger->threshold_dbm : trigger->threshold_db;
}

double ho_trigger_threshold2(const struct ho_trigger *trigger)
{
    if (trigger->event != HO_A5 && trigger->event != HO_B2)
        return NAN;
    return trigger->quantity == HO_RSRP ? trigger->threshold2_dbm : trigger->threshold2_db;
}

bool ho_trigger_covers(const struct ho_trigger *trigger, const struct ho_carrier *home,
                       const struct ho_carrier *carrier)
{
    enum ho_event event = trigger->event;
    bool inter_rat = event == HO_B1 || event == HO_B2;

    if (event != HO_PERIODIC && !ho_event_has_neighbours(event))
        return false;
    if (inter_rat && carrier->rat == home->rat)
        return false;
    if (carrier->scg_only && carrier != home ? !(trigger->scg_carriers || trigger->carrier ||
                                                 inter_rat || !ho_trigger_is_of_pcell(trigger))
                                             : trigger->scg_carriers == HO_SCG_CARRIERS_ONLY)
        return false;
    if (carrier->scell_only && trigger->scg_carriers == HO_SCG_CARRIERS_ONLY)
        return false;
    if (trigger->carrier && trigger->carrier != carrier)
        return false;
    return trigger->carriers == HO_CARRIERS_ALL || trigger->carriers == HO_CARRIERS_NEEDED ||
           (trigger->carriers == HO_CARRIERS_SERVING) == (carrier == home);
}

static void check_threshold(struct ho_sim *sim, const params *p, const char *name, double value,
                            bool needed)
{
    if (needed == !isnan(value))
        return;
    ho_refuse(sim, p, "event %s on %s %s %s", ho_event_name(p->event),
              ho_event_is_on_height(p->event) ? "height"
                                              : ho_choice_name("RSRP|RSRQ|SINR", p->quantity).text,
              needed ? "needs" : "has no use for", name);
}

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;
    bool height = ho_event_is_on_height(p->event), power = p->quantity == HO_RSRP;
    bool one = !height && p->event != HO_PERIODIC && !ho_event_is_on_lead(p->event);
    bool two = p->event == HO_A5 || p->event == HO_B2;

    check_threshold(sim, p, "threshold_m", p->threshold_m, height);
    check_threshold(sim, p, "threshold_dbm", p->threshold_dbm, one && power);
    check_threshold(sim, p, "threshold_db", p->threshold_db, one && !power);
    check_threshold(sim, p, "threshold2_dbm", p->threshold2_dbm, two && power);
    check_threshold(sim, p, "threshold2_db", p->threshold2_db, two && !power);
    check_threshold(sim, p, "offset_db", p->offset_db && !ho_event_is_on_lead(p->event) ? 0 : NAN,
                    false);
    check_threshold(sim, p, height ? "hysteresis_db" : "hysteresis_m",
                    (height ? p->hysteresis_db : p->hysteresis_m) ? 0 : NAN, false);
    if ((p->event == HO_A6 || p->serving == HO_OF_SCELL) && !p->carrier)
        ho_refuse(sim, p, "a trigger about an SCell needs that SCell's `carrier`");
    if (p->report_interval_ms > 0 && p->report_interval_ms < 0.1)
        ho_refuse(sim, p, "trigger.report_interval_ms must be 0, or at least 0.1");
}

HO_MODULE(ho_module, trigger_module) = {
    HO_NAMED("trigger", NULL),
    .doc = "A measurement configuration: when a UE reports. A plain table will do wherever one is "
           "wanted.",
    .make = make,
};
