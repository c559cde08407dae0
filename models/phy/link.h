/* The serving link: its SINR and rate, which hold from one sample or change to the next. */
#pragma once

#include "models/config/cell.h"

struct ho_link_totals {
    ho_time connected, heard, outage, gaps, no_data;
    double sinr_db_ns, mbps_ns; /* integrals over time */
};

struct ho_link_block {
    ho_lanes sinr, sinr_db, mbps;
};

struct ho_link {
    struct ho_cell *cell; /* NULL during a handover's execution and after a failure */
    struct ho_link_block *block;
    float sinr, sinr_db;
    int beam;         /* 0 unless the carrier has beams */
    float alone_mbps; /* with the cell to itself */
    float mbps;       /* with the share that it can claim */
    float demand;     /* share of the cell's airtime that its traffic needs */
    bool paused;      /* by a measurement gap */
    bool lost;        /* without a cell through a failure, not a handover */
    ho_time settled;
    ho_time no_data; /* since data last could pass with T310 not running, or the UE joined */
    struct ho_link_totals totals;
    int slot, served_index;
    int64_t epoch; /* counts changes of cell, so that late messages can be told apart */
};

/* Brings the totals and the packets up to now. Call it before anything changes the rate. */
void ho_link_settle(struct ho_ue *ue);

void ho_link_join(struct ho_ue *ue, struct ho_cell *cell);
void ho_link_leave(struct ho_ue *ue);

/* Computes the link over the current block. Safe in ho_in_parallel. */
void ho_link_compute(struct ho_ue *ue);

/* Computes what a new sample needs. Returns whether the link is quiet: without packets or
 * beams. This is safe in ho_in_parallel, and then so is ho_link_sample. */
bool ho_link_prepare_sample(struct ho_ue *ue);

/* Moves to the current lane: at a sample, or between two when the block has changed. */
void ho_link_sample(struct ho_ue *ue);
void ho_link_update(struct ho_ue *ue);

void ho_link_publish(struct ho_ue *ue);

/* What any cell would give the UE now; minus infinity without a signal. */
float ho_link_sinr_db(struct ho_ue *ue, const struct ho_cell *cell);
float ho_link_snr_db(struct ho_ue *ue, const struct ho_cell *cell);
