/* Makes room in a run for the packets of real programs. */
#pragma once

#include "models/run/run.h"
#include "models/traffic/emulated.h"

struct ho_emulation {
    struct ho_run *run; /* open, and not yet started */
    int ue;             /* 0 for the first that has `traffic.emulated`, or else the first */

    struct ho_emulated *flows[HO_DIRECTIONS];
    ho_time start, end; /* between which the UE can carry both, after the warm-up */
};

/* Gives the UE a flow of its own in each direction. False after an error, which the run holds. */
bool ho_emulation_open(struct ho_emulation *emulation);
