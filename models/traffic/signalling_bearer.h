/* Signalling radio bearers, which carry RRC's messages in acknowledged mode, ahead of all data:
 * SRB1 in the MCG, and SRB3 in the SCG. */
#pragma once

#include "models/traffic/user_plane.h"

/* Its timer fires when it has arrived. If it is dropped with its bearer's RLC instead, `dropped` is
 * called at once, from within PDCP, so that may only record the loss. It is optional. */
struct ho_message {
    struct ho_timer timer;
    struct ho_pdcp *pdcp;
    enum ho_direction direction;
    void (*dropped)(struct ho_message *message);
};

void ho_srb_init(struct ho_user_plane *plane, struct ho_radio_bearer *srb);

void ho_srb_send(struct ho_user_plane *plane, enum ho_group group, enum ho_direction direction,
                 int bytes, struct ho_message *message);

/* Its bytes still go, but nothing comes of them. */
void ho_srb_forget(const struct ho_message *message);
