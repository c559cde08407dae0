#include "models/phy/uplink.h"

HO_PARAMS_OF(struct ho_uplink, HO_UPLINK_PARAMS);

/* Thermal noise in 180 kHz. */
#define BLOCK_NOISE_DBM (-121.447F)

float ho_uplink_noise_dbm(const struct ho_uplink *uplink, const struct ho_carrier *carrier)
{
    return BLOCK_NOISE_DBM + ho_to_db((float)carrier->subcarrier_khz / 15) +
           (float)uplink->noise_figure_db;
}

void ho_uplink_prepare(const struct ho_uplink *uplink, struct ho_freq_layer *layer)
{
    layer->uplink_target_dbm =
        (float)uplink->p0_dbm + ho_to_db((float)layer->carrier.subcarrier_khz / 15);
    layer->uplink_noise_mw = ho_from_db(ho_uplink_noise_dbm(uplink, &layer->carrier));
    layer->uplink_antennas_db = ho_to_db((float)uplink->receive_antennas);
}

struct ho_uplink_budget ho_uplink_budget(const struct ho_uplink *uplink, const struct ho_phy *phy,
                                         int index, float most_dbm)
{
    const struct ho_cell *cell = phy->tracked.cells[index];
    float loss_db = ho_minf(ho_coupling_loss_db(cell, ho_tracked_dbm(phy)[index]), 1000);
    const struct ho_freq_layer *layer = ho_layer_of(cell->carrier);

    for (const struct ho_link *link = phy->links; link; link = link->next)
        loss_db += link->cell == cell ? link->beam_loss_db : 0;

    return (struct ho_uplink_budget){
        .loss_db = loss_db,
        .power_dbm = ho_minf(layer->uplink_target_dbm + (float)uplink->alpha * loss_db, most_dbm),
        .noise_mw = layer->uplink_noise_mw,
        .antennas_db = layer->uplink_antennas_db,
    };
}

HO_MODULE(ho_module, uplink_module) = {
    HO_NAMED("uplink", NULL),
    .doc = "The way of a packet from the UE to the core network. A cell with scripted or logged "
           "levels has the same SINR both ways.",
    .role = HO_SECTION,
};
