/* What cells do at the end of a slot: serve it, and hear the preambles in it. No cell changes
 * another's state there, so the cells of a large network run on threads, in lock-step. */
#pragma once

#include "core/event/lockstep.h"

struct ho_mac;
struct ho_mac_cell;

struct ho_slot_timer {
    struct ho_timer timer; /* to be set for HO_PHASE_SLOT */
    struct ho_mac_cell *cell;
    void (*run)(struct ho_slot_timer *);
};

struct ho_slot_timer ho_slot_timer(struct ho_mac_cell *cell, void (*run)(struct ho_slot_timer *));
