/* Link adaptation: the format of a transport block, from a delayed CQI or the uplink's budget, and
 * an outer loop. */
#include "models/l2/mac/slot.h"

/* Those of MCS 0, which signalling has under any rate model. */
enum { LEAST_BLOCK_BYTES = 3 };

static float uplink_sinr_db(const struct ho_mac_cell *cell, struct ho_phy *phy, int index,
                            float most_dbm, int blocks, float interference_mw)
{
    if (cell->config->levels.count)
        return ho_sinr_db_with(phy, index, phy->radio->activity);

    struct ho_uplink_budget budget = ho_uplink_budget(cell->mac->uplink, phy, index, most_dbm);

    return ho_uplink_sinr_db(&budget,
                             blocks ? ho_uplink_power_dbm(&budget, most_dbm, blocks) : most_dbm,
                             interference_mw);
}

float ho_link_uplink_sinr_db(const struct ho_mac_link *link, int blocks, float interference_mw)
{
    return uplink_sinr_db(link->cell, link->phy, ho_link_index(link), link->most_dbm, blocks,
                          interference_mw);
}

float ho_mac_uplink_sinr_db(const struct ho_mac_cell *cell, struct ho_phy *phy,
                            const struct ho_ue *ue)
{
    return uplink_sinr_db(cell, phy, phy->links->index, (float)ue->power_dbm, 1,
                          cell->mean_interference_mw);
}

/* The UE reports the number of layers that gives it most. */
HO_INLINE void renew_cqi(struct ho_mac_link *link, const struct ho_formats *formats, ho_time start)
{
    const struct ho_mcs *p = formats->settings;
    const struct ho_carrier *carrier = link->carrier;
    ho_time arrived = start - (start + link->offset * carrier->slot) % p->cqi_period;
    float sinr_db = link->claim ? ho_link_past_sinr_db(link->claim->link, arrived - p->cqi_delay)
                                : ho_downlink_sinr_db(link),
          best_mbps = 0;
    int antennas = ho_antennas_for(link->phy, link->cell->config);

    link->next_cqi = arrived + p->cqi_period;
    link->layers = 0;
    for (int layers = 1; layers <= carrier->layers && layers <= antennas; layers++) {
        float layer_db = sinr_db - ho_layer_loss_db(layers, antennas),
              mbps = (float)layers * formats->mbps[ho_sinr_bin(layer_db)];

        if (mbps > best_mbps) {
            best_mbps = mbps;
            link->layers = layers;
            link->cqi_db = layer_db;
        }
    }
}

HO_INLINE void set_format(struct ho_grant *grant, enum ho_direction direction, float sinr_db,
                          int symbols)
{
    const struct ho_mac_link *link = grant->link;
    const struct ho_carrier *carrier = link->carrier;
    const struct ho_formats *formats = carrier->formats[direction];

    if (formats) {
        grant->mcs = formats->mcs[ho_sinr_bin(sinr_db + link->ways[direction].outer_loop_db)];
        grant->block_bytes = formats->by_mcs[grant->mcs].block_bytes * (float)grant->layers;
    } else {
        float mbps = direction == HO_DOWNLINK && link->claim ? link->claim->link->alone_mbps
                                                             : ho_rate_mbps(carrier, sinr_db, 1);

        grant->block_bytes = mbps / carrier->frame->share[HO_DOWNLINK] * (float)carrier->slot /
                             8e3F / (float)carrier->resource_blocks;

        const struct ho_logical_channel *first = *ho_link_channels(link, direction);

        if (first && first->priority == HO_SIGNALLING_PRIORITY && first->bytes &&
            ho_control_error_rate(sinr_db) < 0.5F)
            grant->block_bytes = ho_maxf(grant->block_bytes, LEAST_BLOCK_BYTES);
    }
    grant->block_bytes *= (float)symbols * (1.0F / HO_DATA_SYMBOLS);
}

/* Beyond some width a UE is at full power, and each further block thins it. */
static void set_uplink_format(struct ho_grant *grant, int symbols)
{
    const struct ho_mac_link *link = grant->link;
    const struct ho_uplink *uplink = link->cell->mac->uplink;

    if (link->cell->config->levels.count) {
        set_format(grant, HO_UPLINK, ho_downlink_sinr_db(link), symbols);
        return;
    }

    float most_dbm = link->most_dbm;
    struct ho_uplink_budget budget =
        ho_uplink_budget(uplink, link->phy, ho_link_index(link), most_dbm);
    float sinr_db = ho_uplink_sinr_db(&budget, budget.power_dbm, link->cell->mean_interference_mw);
    float dense_blocks = ho_from_db(ho_minf(most_dbm - budget.power_dbm, 60));

    set_format(grant, HO_UPLINK, sinr_db, symbols);
    if (dense_blocks >= (float)grant->most_blocks)
        return;
    if ((float)grant->most_bytes > dense_blocks * grant->block_bytes)
        dense_blocks *= ho_from_db(ho_minf(ho_maxf(sinr_db - (float)uplink->least_sinr_db, 0), 60));
    grant->most_blocks = (int)ho_minf(ho_maxf(dense_blocks, 1), (float)grant->most_blocks);
    set_format(grant, HO_UPLINK,
               sinr_db - budget.power_dbm +
                   ho_uplink_power_dbm(&budget, most_dbm, grant->most_blocks),
               symbols);
}

HO_VECTOR bool ho_choose_format(struct ho_grant *grant, enum ho_direction direction, ho_time start,
                                int symbols)
{
    struct ho_mac_link *link = grant->link;
    const struct ho_carrier *carrier = link->carrier;
    const struct ho_formats *formats = carrier->formats[direction];

    grant->most_blocks = carrier->resource_blocks;
    grant->layers = 1;
    if (direction == HO_UPLINK)
        set_uplink_format(grant, symbols);
    else if (formats) {
        if (start >= link->next_cqi)
            renew_cqi(link, formats, start);
        grant->layers = link->layers;
        set_format(grant, direction, link->cqi_db, symbols);
    } else
        set_format(grant, direction, ho_downlink_sinr_db(link), symbols);
    return grant->block_bytes * (float)grant->most_blocks >= 1;
}

int ho_grant_bytes(const struct ho_grant *grant, enum ho_direction direction, int blocks,
                   int symbols)
{
    const struct ho_formats *formats = grant->link->carrier->formats[direction];

    return formats ? ho_block_bytes(formats, grant->mcs, grant->layers, blocks, symbols)
                   : (int)ho_minf(grant->block_bytes * (float)blocks + 1e-3F, 1e9F);
}
