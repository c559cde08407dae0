/* SRB1, which carries RRC's messages in acknowledged mode, ahead of all data. */
#pragma once

#include "models/traffic/user_plane.h"

/* Its timer fires when it has arrived, or has been dropped with its bearer's RLC. */
struct ho_message {
    struct ho_timer timer;
    enum ho_direction direction;
    bool dropped;
};

void ho_srb_init(struct ho_user_plane *plane);

/* The UE must have its L2. */
void ho_srb_send(struct ho_user_plane *plane, enum ho_direction direction, int bytes,
                 struct ho_message *message);

/* Its bytes still go, but nothing comes of them. */
void ho_srb_forget(struct ho_user_plane *plane, const struct ho_message *message);
