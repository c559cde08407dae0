/* The cells of a log, and their carriers. */
#include "core/lua/script.h"
#include "models/network/replay.h"
#include "models/network/replay_builder.h"

/* NaN if the log does not tell. An NR-ARFCN's is from TS 38.104, table 5.4.2.1-1. */
static double nr_freq_mhz(const struct ho_log *log, double value)
{
    if (log->nr_carriers == HO_NR_ARFCN)
        value = value < 600000    ? 0.005 * value
                : value < 2016667 ? 3000 + 0.015 * (value - 600000)
                                  : 24250.08 + 0.06 * (value - 2016667);
    return log->nr_carriers != HO_NR_UNKNOWN && value >= 400 && value <= 1e5 ? value : NAN;
}

/* A log gives no bandwidth, so it is the usual one at that frequency. */
static struct ho_carrier *default_nr_carrier(const struct builder *b, double value)
{
    struct ho_carrier *carrier = ho_script_blank(b->sim, &ho_carrier_module);
    double freq_mhz = nr_freq_mhz(b->log, value);

    carrier->rat = HO_NR;
    carrier->freq_mhz = isnan(freq_mhz) ? 3500 : freq_mhz;
    if (isnan(carrier->bandwidth_mhz) && carrier->freq_mhz >= 3000)
        carrier->bandwidth_mhz = 100;
    HO_PUSH(&b->sim->scope, b->sim->objects, &carrier->object);
    return ho_object_add(b->sim, carrier);
}

static struct ho_carrier *default_lte_carrier(const struct builder *b, double value)
{
    struct ho_carrier *carrier = ho_script_default(b->sim, &ho_carrier_module);

    HO_PUSH(&b->sim->scope, b->sim->objects, &carrier->object);
    if (b->log->carriers_in_mhz)
        carrier->freq_mhz = value;
    return carrier;
}

/* A band's number may stand for one carrier of each RAT, so an NR cell takes no LTE carrier. */
static struct ho_carrier *carrier_for(const struct builder *b, int cell)
{
    const struct ho_tagged_name *labels = b->log->cells.labels.at;
    double value = labels[cell].tag;
    bool is_nr = b->log->is_nr.at[cell];

    HO_EACH (pair, b->p->carriers)
        if (!pair->key.text && pair->key.number == value && pair->object &&
            pair->object->module == &ho_carrier_module &&
            (!is_nr || ((struct ho_carrier *)pair->object)->rat != HO_LTE))
            return (struct ho_carrier *)pair->object;
    if (is_nr && b->p->nr_carrier)
        return b->p->nr_carrier;
    if (b->p->carriers.count && (!is_nr || value))
        ho_refuse(b->sim, b->p, "carriers needs a carrier %sfor %.15g, which %s has",
                  is_nr ? "with rat = \"nr\" " : "", value, b->p->path);
    for (int earlier = cell - 1; earlier >= 0; earlier--)
        if (b->log->is_nr.at[earlier] == is_nr && labels[earlier].tag == value)
            return b->replay->cells[earlier]->carrier;
    return is_nr ? default_nr_carrier(b, value) : default_lte_carrier(b, value);
}

/* That of the cells for which the log names none. NULL leaves them the scenario's only carrier,
 * which cannot be once NR has one too. */
static struct ho_carrier *common_carrier(const struct builder *b)
{
    bool has_nr = false, has_other = false;

    HO_EACH (is_nr, b->log->is_nr)
        *(*is_nr ? &has_nr : &has_other) = true;
    if (b->p->nr_carrier && (!has_nr || b->p->nr_carrier == b->p->carrier))
        ho_refuse(b->sim, b->p, "%s has %s", b->p->path,
                  has_nr ? "two RATs, so carrier and nr_carrier must differ"
                         : "no NR cells beside LTE ones, so leave out nr_carrier");
    if (b->p->nr_carrier && b->p->nr_carrier->rat == HO_LTE)
        ho_refuse(b->sim, b->p, "nr_carrier needs rat = \"nr\"");
    if (b->p->carrier || b->log->has_carriers || !has_nr || !has_other)
        return b->p->carrier;
    for (int id = 1; id <= b->sim->scenario->layers.count; id++) {
        struct ho_carrier *carrier = ho_object_by_id(b->sim, &ho_carrier_module, id);

        if (carrier->rat == HO_LTE && carrier != b->p->nr_carrier)
            return carrier;
    }
    return ho_make_default(b->sim, "carrier", NULL);
}

void ho_replay_add_cells(const struct builder *b)
{
    struct ho_carrier *common = common_carrier(b);
    struct ho_scope *scope = &b->sim->scope;
    int count = b->log->cells.labels.count;
    double *silence = ho_alloc(scope, 2 * sizeof *silence);

    if (b->log->has_carriers ? b->p->carrier != NULL : b->p->carriers.count)
        ho_refuse(b->sim, b->p, "%s has %s column of carriers, so give %s", b->p->path,
                  b->log->has_carriers ? "a" : "no",
                  b->log->has_carriers ? "carriers, not carrier" : "carrier, not carriers");
    silence[1] = -INFINITY;
    b->replay->cells = ho_alloc(scope, count * sizeof(struct ho_cell *));
    for (int i = 0; i < count; i++) {
        const struct ho_tagged_name *label = &b->log->cells.labels.at[i];
        struct ho_cell pattern = {
            .object = { .module = &ho_cell_module, .where = b->p->object.where },
            .carrier = b->log->is_nr.at[i] || b->log->has_carriers ? carrier_for(b, i) : common,
            .azimuth_deg = NAN,
            .downtilt_deg = NAN,
            .max_ues = -1,
            .levels = { silence, 1, 2 }, /* like a scripted cell, it has no place */
            .name = (b->log->is_nr.at[i] ? label->tag != 0 : b->log->has_carriers)
                        ? ho_format(scope, "%s@%.15g", label->name, label->tag)
                        : label->name,
            .logged = true,
        };

        b->replay->cells[i] = ho_object_add(b->sim, ho_object_copy(b->sim, &pattern));
    }
}

void ho_replay_set_scg_carriers(const struct ho_scenario *scenario, struct ho_dual_connectivity *p)
{
    const struct ho_replay *replay = scenario->replay;
    HO_LIST(void *) carriers = { 0 };

    if (!replay || !replay->log->non_standalone)
        return;
    for (int i = 0; i < p->carriers.count; i++)
        HO_PUSH(&scenario->sim->scope, carriers, p->carriers.at[i]);
    for (int cell = 0; cell < replay->log->is_nr.count; cell++) {
        bool wanted = replay->log->is_nr.at[cell];

        HO_EACH (carrier, carriers)
            wanted &= *carrier != replay->cells[cell]->carrier;
        if (wanted)
            HO_PUSH(&scenario->sim->scope, carriers, replay->cells[cell]->carrier);
    }
    p->carriers = (struct ho_objects){ carriers.at, carriers.count };
}
