#include "models/policy/truth.h"

#include "models/channel/replay/interference.h"
#include "models/config/finite.h"
#include "models/network/ue.h"
#include "models/phy/radio.h"
#include "models/phy/rate/rate.h"
#include "models/rrc/attempt.h"
#include "models/run/ns3/mirror.h"

#include <string.h>

struct lookout {
    struct ho_track track;
    struct ho_truth truth;
    struct ho_world *world;
    struct ho_leg leg;      /* after the block */
    ho_time looked;         /* when the rows were filled */
    struct ho_heard *heard; /* by carrier: the cells whose rows are worked out */
};

struct ho_truth *ho_truth_open(struct ho_host *host)
{
    struct ho_scope *scope = &host->sim->scope;
    struct ho_world *world = host->sim->world;
    struct lookout *lookout = ho_alloc_aligned(scope, sizeof *lookout);
    size_t size = host->cell_count * sizeof(ho_lanes);

    ho_guest_forbid(world, "reads the true channel");
    lookout->world = world;
    lookout->truth = (struct ho_truth){ world->sample_interval,
                                        world->warmup,
                                        world->end,
                                        ho_alloc_aligned(scope, size),
                                        ho_alloc_aligned(scope, size),
                                        ho_alloc_aligned(scope, size),
                                        ho_alloc(scope, host->cell_count * sizeof(int)),
                                        0 };
    lookout->heard = ho_alloc(scope, world->carriers.count * sizeof *lookout->heard);
    return &lookout->truth;
}

/* The others' power is the sum before a cell plus the sum after it. Taking the cell from the total
 * would lose the rest to rounding. */
HO_VECTOR static void work_out_channel(struct ho_truth *truth, const struct ho_carrier *carrier,
                                       const struct ho_interference *interference, const int *cells,
                                       int count)
{
    const struct lookout *lookout = HO_OWNER(truth, struct lookout, truth);
    const struct ho_rate_model *model = ho_module_of(carrier->rate);
    _Alignas(64) ho_lanes before_mw = { 0 }, after_mw = { 0 };
    _Alignas(64) struct ho_link_block block;

    for (int c = 0; c < count; c++) {
        int row = carrier->cells.at[cells[c]]->object.id - 1;
        float activity = ho_cell_activity(carrier->cells.at[cells[c]]);

        HO_EACH_LANE (i) {
            truth->sinr_db[row][i] = before_mw[i];
            before_mw[i] += activity * ho_from_db(truth->rsrp_dbm[row][i]);
        }
    }
    for (int c = count - 1; c >= 0; c--) {
        int row = carrier->cells.at[cells[c]]->object.id - 1;
        float activity = ho_cell_activity(carrier->cells.at[cells[c]]);

        HO_EACH_LANE (i) {
            float own_mw = ho_from_db(truth->rsrp_dbm[row][i]),
                  others_mw = truth->sinr_db[row][i] + after_mw[i];

            block.sinr[i] =
                own_mw / (interference->scale[i] * others_mw + interference->noise_mw[i]);
            block.sinr_db[i] = ho_to_db(block.sinr[i]);
            after_mw[i] += activity * own_mw;
        }
        model->rate(carrier->rate, carrier, &block);
        if (ho_has_plugins(lookout->world))
            ho_check_lanes(&lookout->track, carrier->rate, "a rate", block.mbps, INFINITY);
        HO_EACH_LANE (i) {
            truth->sinr_db[row][i] = block.sinr_db[i];
            truth->rate_mbps[row][i] = block.mbps[i];
        }
        truth->usable[truth->usable_count] = row + 1;
        truth->usable_count += ho_lanes_fold(block.mbps, ho_maxf) > 0;
    }
}

/* A long log has many cells, of which a UE hears few, so after the first look only those count. */
static void hear(struct lookout *lookout, const struct ho_carrier *carrier, struct ho_heard *heard)
{
    struct ho_world *world = lookout->world;
    struct ho_scratch *scratch = world->radio->scratch[0];
    ho_lanes *rsrp_dbm = lookout->truth.rsrp_dbm;

    if (heard->scope && world->replay && ho_replay_heard(carrier, &lookout->track, heard, rsrp_dbm))
        return;
    heard->scope = &world->sim->scope;
    heard->cells.count = 0;
    ho_link_budget(carrier, &carrier->whole, &lookout->track, scratch);
    for (int c = 0; c < carrier->cells.count; c++) {
        HO_PUSH(heard->scope, heard->cells, c);
        memcpy(rsrp_dbm[carrier->rows[c].id - 1], scratch->dbm[c], sizeof(ho_lanes));
    }
}

static void look(struct lookout *lookout, const struct ho_ue *ue, int64_t first_sample)
{
    struct ho_world *world = lookout->world;

    if (lookout->track.ue != ue->object.id || first_sample <= lookout->track.first_sample)
        lookout->leg = ue->view.legs ? ue->view.legs->before : ue->leg;
    lookout->looked = ho_now(world);
    ho_track_fill(&lookout->track, world, ue->object.id, &lookout->leg, first_sample, 1);
    lookout->truth.usable_count = 0;
    HO_EACH (carrier, world->carriers) {
        struct ho_heard *heard = &lookout->heard[carrier - world->carriers.at];
        struct ho_interference interference;
        int next = 0;

        hear(lookout, *carrier, heard);
        ho_replay_interference(*carrier, &lookout->track, &interference);
        HO_EACH (end, (*carrier)->group_ends) {
            int first = next;

            while (next < heard->cells.count && heard->cells.at[next] < *end)
                next++;
            work_out_channel(&lookout->truth, *carrier, &interference, heard->cells.at + first,
                             next - first);
        }
    }
}

int ho_truth_at(struct ho_truth *truth, int ue, ho_time t)
{
    struct lookout *lookout = HO_OWNER(truth, struct lookout, truth);
    int64_t sample = t / truth->sample_interval, first_sample = sample - sample % HO_LANES;

    /* Blocks start where the run's own do, so the values are the very same. */
    if (lookout->track.ue != ue || lookout->track.first_sample != first_sample ||
        lookout->looked != ho_now(lookout->world))
        look(lookout, lookout->world->ues.at[ue - 1], first_sample);
    return (int)(sample - first_sample);
}

float ho_truth_best_dbm(struct ho_truth *truth, int ue, ho_time t, enum ho_rat rat)
{
    int lane = ho_truth_at(truth, ue, t);
    float best_dbm = -INFINITY;

    HO_EACH (cell, HO_OWNER(truth, struct lookout, truth)->world->cells)
        if ((*cell)->carrier->rat == (int)rat)
            best_dbm = ho_maxf(best_dbm, truth->rsrp_dbm[(*cell)->object.id - 1][lane]);
    return best_dbm;
}

static struct ho_world *world_of(const struct ho_truth *truth)
{
    return HO_OWNER(truth, struct lookout, truth)->world;
}

ho_time ho_truth_arrival(const struct ho_truth *truth, int ue)
{
    return ho_seconds(world_of(truth)->ues.at[ue - 1]->start_s);
}

ho_time ho_truth_departure(const struct ho_truth *truth, int ue)
{
    return ho_earlier(ho_seconds(world_of(truth)->ues.at[ue - 1]->stop_s), truth->end);
}

int ho_truth_layer(const struct ho_truth *truth, int cell)
{
    return ho_cell_by_id(world_of(truth), cell)->carrier->object.id - 1;
}

struct ho_latency ho_truth_latency(const struct ho_truth *truth, int source, int target)
{
    struct ho_world *world = world_of(truth);
    enum ho_kind kind = world->handover->kind;
    struct ho_attempt rehearsal = { .ue = &(struct ho_ue){ .world = world },
                                    .source = ho_cell_by_id(world, source),
                                    .target = ho_cell_by_id(world, target),
                                    .kind = ho_kind_has_candidates(kind) ? HO_BASIC : kind };
    const ho_time *legs = rehearsal.delays;

    ho_plan_preparation(&rehearsal);

    ho_time preparation = legs[0] + legs[1] + legs[2];

    ho_plan_execution(&rehearsal);

    ho_time access = legs[0] + legs[1];

    return kind == HO_DAPS ? (struct ho_latency){ preparation + access, legs[2] }
                           : (struct ho_latency){ preparation, access + legs[2] };
}

void ho_truth_order(struct ho_truth *truth, int ue, int target)
{
    struct ho_world *world = world_of(truth);

    ho_handover_order(world->ues.at[ue - 1], ho_cell_by_id(world, target), NULL);
}

bool ho_truth_is_whole(const struct ho_truth *truth)
{
    const struct ho_world *world = world_of(truth);

    HO_EACH (carrier, world->carriers)
        if ((*carrier)->interference == HO_INTERFERENCE_LOAD)
            return false;
    return !world->radio->switches && !world->radio->scans &&
           !ho_kind_has_candidates(world->handover->kind);
}
