#include "core/lua/script.h"
#include "models/config/finite.h"
#include "models/network/lua_methods.h"
#include "models/network/network.h"
#include "models/network/topics.h"

HO_PARAMS_OF(struct ho_cell, HO_CELL_PARAMS);

static struct ho_carrier *only_carrier(struct ho_sim *sim, const struct ho_cell *cell)
{
    if (sim->scenario->layers.count > 1)
        ho_refuse(sim, cell, "there are several carriers, so a cell must name its own");
    return sim->scenario->layers.count ? &sim->scenario->layers.at[0]->carrier
                                       : ho_make_default(sim, "carrier", NULL);
}

static struct ho_antenna *usual_antenna(struct ho_sim *sim, bool sector)
{
    struct ho_antenna **antenna = &sim->scenario->default_antennas[sector];

    if (!*antenna)
        *antenna = ho_make_default(sim, "antenna", sector ? "sector" : "isotropic");
    return *antenna;
}

static void make(struct ho_sim *sim, void *self)
{
    params *cell = self;

    if (cell->object.id > HO_MAX_CELLS)
        ho_refuse(sim, cell, "more than the limit of %d cells", HO_MAX_CELLS);
    ho_check_numbers(sim, cell);
    ho_check_times(sim, cell, "cell.levels", &cell->levels);
    for (int r = 0; r < cell->levels.count; r++)
        if (cell->levels.at[2 * r + 1] > 100)
            ho_refuse(sim, cell, "cell.levels: row %d is above 100 dBm", r + 1);
    if (cell->map && (cell->levels.count || cell->pathloss || cell->antenna))
        ho_refuse(sim, cell,
                  "a map has the path loss and the antenna in it, so a cell with one takes no "
                  "levels, pathloss or antenna");
    if (!cell->carrier)
        cell->carrier = only_carrier(sim, cell);
    if (!cell->pathloss)
        cell->pathloss = cell->carrier->pathloss;
    if (!cell->shadowing && !cell->map)
        cell->shadowing = cell->carrier->shadowing;
    if (isnan(cell->extra_loss_db))
        cell->extra_loss_db = cell->carrier->extra_loss_db;
    if (!cell->antenna)
        cell->antenna = usual_antenna(sim, !isnan(cell->azimuth_deg) && !cell->map);
    HO_PUSH(&sim->scope, ho_layer_of(cell->carrier)->cells, cell);
    HO_PUSH(&sim->scope, sim->scenario->cells, cell);
}

void ho_cell_publish(struct ho_sim *sim, const struct ho_cell *cell)
{
    double if_placed = cell->levels.count ? NAN : 0;

    ho_publish(ho_outlet(&sim->bus, &ho_cell_topic),
               &(struct ho_cell_record){
                   .cell = cell->object.id,
                   .site = cell->site,
                   .rat = (const char *[]){ "lte", "nr", "mmwave" }[cell->carrier->rat],
                   .freq_mhz = cell->carrier->freq_mhz,
                   .x_m = cell->x_m + if_placed,
                   .y_m = cell->y_m + if_placed,
                   .z_m = cell->z_m + if_placed,
                   .azimuth_deg = cell->azimuth_deg,
                   .downtilt_deg = cell->downtilt_deg,
                   .power_dbm = cell->power_dbm + if_placed,
                   .cio_db = cell->cio_db,
                   .carrier = cell->carrier->object.id,
                   .channel = cell->channel,
                   .name = cell->name,
                   .carrier_offset_db = cell->carrier->offset_db,
                   .scg_only = cell->carrier->scg_only,
               });
}

HO_MODULE(ho_module, cell_module) = {
    HO_NAMED("cell", NULL),
    .doc = "A transmitter that UEs measure and are served by. Methods: `off()`, `on()`, "
           "`set_offset(neighbour, db)`, `offset(neighbour)`, `load()`, `served()`.",
    .role = HO_ENTITY,
    .make = make,
    .methods = ho_cell_methods,
};
