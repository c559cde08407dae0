/* A cell: a transmitter that UEs measure and are served by. */
#pragma once

#include "models/config/carrier.h"

/* clang-format off */
#define HO_CELL_PARAMS(X) \
    X(OBJECT, carrier, unset, carrier, "Its carrier; may be left out if there is at most one") \
    X(NUMBER, x_m, 0, -HO_MAX_M, HO_MAX_M, "East; for a layout, of its first site or its origin") \
    X(NUMBER, y_m, 0, -HO_MAX_M, HO_MAX_M, "North; for a layout, of its first site or its origin") \
    X(NUMBER, z_m, 25, 0, 1e5, "Antenna height") \
    X(NUMBER, power_dbm, 46, -100, 100, "Transmit power over the whole band") \
    X(OBJECT, antenna, unset, antenna, "Unset, `antenna.sector` if it has an azimuth, else `antenna.isotropic`") \
    X(NUMBER, azimuth_deg, unset, -360, 360, "Where it points, clockwise from north") \
    X(NUMBER, downtilt_deg, unset, -90, 90, "How far it points below the horizon") \
    X(OBJECT, pathloss, unset, pathloss, "Unset, its carrier's") \
    X(OBJECT, shadowing, unset, shadowing, "Unset, its carrier's") \
    X(NUMBER, extra_loss_db, unset, -100, 200, "Unset, its carrier's") \
    X(INTEGER, channel, 0, 0, 1e6, "Only cells on one carrier and channel interfere") \
    X(NUMBER, cio_db, 0, -100, 100, "Cell individual offset, added to it in measurement events") \
    X(INTEGER, max_ues, unset, 0, HO_MAX_UES, "Most UEs that it admits") \
    X(ROWS, levels, unset, "t_s, rsrp_dbm", "A scripted signal in place of geometry, the same for every UE: linear between points, held beyond the ends") \
    X(OBJECT, map, unset, radio_map, "Its levels by position, in place of its antenna and of its carrier's path loss and shadowing") \
    X(TEXT, name, unset, "A label for the trace")
/* clang-format on */

struct ho_cell {
    HO_MEMBERS(HO_CELL_PARAMS)
    const struct ho_wrap *wrap; /* set by a layout that repeats over the plane */
    bool off;
    bool logged; /* its levels come from a replay */
    int site;
    int index; /* among its carrier's cells */
};

/* A layout repeats at every whole combination of two vectors. */
struct ho_wrap {
    float ax_m, ay_m, bx_m, by_m;
};

static inline int ho_cell_id(const struct ho_cell *cell)
{
    return cell ? cell->object.id : 0;
}

/* What a measurement event adds to its level: Ocn and Ofn. */
static inline double ho_cell_offset_db(const struct ho_cell *cell)
{
    return cell->cio_db + cell->carrier->offset_db;
}
