/* What one UE's link to each cell would bear over the latest samples of a look ahead: whether a
 * handover's messages would pass, and when T310 would expire. N310, N311 and T312 are left out. */
#pragma once

#include "models/policy/truth.h"

struct ho_link_outlook {
    const struct ho_truth *truth;
    int rows;
    struct ho_cell_outlook {
        struct ho_link_sample {
            struct ho_margins margins;
            double sinr_sum; /* linear, of the samples before */
        } * ring;
        int out_samples, in_samples; /* the windows of radio link monitoring */
        ho_time joined, expiry;      /* of T310, or HO_NEVER */
    } * cells;                       /* from 0, as below */
    struct ho_scope *scope;
};

/* Questions may be about `rows` samples before the last that was added. */
struct ho_link_outlook ho_outlook_open(struct ho_scope *scope, const struct ho_truth *truth,
                                       int cell_count, int rows);

/* Takes the cell to have had no signal until now. It comes before a cell's first sample. */
void ho_outlook_clear(struct ho_link_outlook *outlook, int c);
void ho_outlook_add(struct ho_link_outlook *outlook, int c, int64_t sample, int lane);

/* The least from one time to another, both included. */
struct ho_margins ho_outlook_margins(const struct ho_link_outlook *outlook, int c, ho_time from,
                                     ho_time to);

/* Monitoring starts afresh when the UE joins a cell, and then needs every sample in turn. */
void ho_outlook_join(struct ho_link_outlook *outlook, int c, ho_time t);
bool ho_outlook_fails(struct ho_link_outlook *outlook, int c, int64_t sample);
