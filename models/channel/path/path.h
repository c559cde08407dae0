/* What channel models work on. A block holds HO_LANES consecutive samples of one UE, one a lane:
 * received power is a pure function of UE, cell and time, so it can be computed ahead. Positions
 * are relative to the first cell, which keeps floats precise wherever the map's origin lies. */
#pragma once

#include "models/config/cell.h"

struct ho_path;

/* What all tracks of a run share. */
struct ho_sampling {
    ho_time interval; /* between samples */
    int seed, map_seed;
    double origin_x_m, origin_y_m;
    bool consolidates; /* a cell's quality is a mean over its beams, by the next two */
    int beams_to_average;
    double beam_threshold_dbm;
    bool has_panels;                           /* any UE */
    const struct ho_penetration *penetrations; /* by UE; NULL if all are outdoors */
    const struct ho_scenario *scenario;
};

/* Where a UE is during a block. */
struct ho_track {
    _Alignas(64) ho_lanes x_m;
    ho_lanes y_m, z_m;   /* the latter above the ground */
    ho_lanes terrain_m;  /* the ground's own height; 0 without terrain */
    ho_lanes odometer_m; /* since the first lane */
    double first_odometer_m;
    int64_t first_sample;
    const struct ho_sampling *sampling;
    const struct ho_penetration *penetration; /* NULL outdoors */
    float top_m;                              /* the greatest height */
    int ue;
    int stride;           /* samples from one lane to the next: 1, but for a scan of far sites */
    int panels;           /* the UE's */
    ho_lanes heading_deg; /* only if it has any */
};

static inline int64_t ho_lane_sample(const struct ho_track *track, int lane)
{
    return track->first_sample + lane * track->stride;
}

static inline ho_time ho_lane_time(const struct ho_track *track, int lane)
{
    return ho_lane_sample(track, lane) * track->sampling->interval;
}

/* A main lobe that is a parabola in dB, down to a floor (TR 36.814, A.2.1.1; TR 38.901, 7.3). */
struct ho_lobe {
    float floor_db, sidelobe_db, db_per_deg2, vertical_db_per_deg2;
};

/* A cell's antenna, mounted and ready for the link budget. */
struct ho_emitter {
    void (*radiate)(const struct ho_emitter *, const struct ho_path *, ho_lanes, ho_lanes);
    const void *antenna;
    int row;        /* the cell's index */
    float peak_dbm; /* RSRP before any loss */
    float azimuth_deg, downtilt_deg;
    struct ho_lobe lobe;
};

/* How far a random field is correlated, with a line of sight and without. */
struct ho_decorrelation {
    float los_m, nlos_m;
};

/* The cells of one carrier at one point that have the same path loss and shadowing. */
struct ho_mast {
    float x_m, y_m, z_m, terrain_m;
    int site;
    const struct ho_carrier *carrier;
    const struct ho_pathloss *pathloss;
    const struct ho_shadowing *shadowing;
    const struct ho_wrap *wrap;
    bool needs_bearing, needs_elevation;
    struct ho_random_field *fields[2];  /* random fields, for shadowing and line of sight */
    const struct ho_horizons *horizons; /* only under pathloss.buildings */
    HO_LIST(struct ho_emitter) emitters;
};

/* How far the UE is above the mast's antenna in that lane, with the terrain under both. */
HO_INLINE float ho_above_mast_m(const struct ho_track *track, int lane, const struct ho_mast *mast)
{
    return track->z_m[lane] - mast->z_m + (track->terrain_m[lane] - mast->terrain_m);
}

/* Whether they can be computed together. */
static inline bool ho_masts_alike(const struct ho_mast *a, const struct ho_mast *b)
{
    return a->pathloss == b->pathloss && a->shadowing == b->shadowing;
}

enum { HO_PATHS_AT_ONCE = 20 };

/* From a mast to a UE, during a block. */
struct ho_path {
    _Alignas(64) ho_lanes ground_m;
    ho_lanes log_distance;  /* to base 10, of the distance in three dimensions, or of 1 m if less */
    ho_lanes bearing_deg;   /* of the UE, clockwise from north; only if an antenna needs it */
    ho_lanes elevation_deg; /* of the UE, above the mast's horizon; likewise */

    ho_lanes loss_db;
    ho_lanes sigma_db; /* of shadowing, as the path loss model would have it */
    ho_lanes los; /* 1 in sight; 0 out of it, or if the model does not say; between in transition */
    ho_lanes los_sigma_db, nlos_sigma_db; /* of each state; only in TR 38.901's soft state */

    const struct ho_mast *mast;
    const struct ho_track *track;
};
