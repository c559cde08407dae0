/* The one message that a handover, or a change of secondary cell, has on its way. It takes either a
 * fixed delay or the signalling bearer. */
#pragma once

#include "models/traffic/signalling_bearer.h"

struct ho_rrc;

/* The procedure sets `transit.timer.fire`, which is called when the message is due. */
struct ho_procedure_message {
    struct ho_message transit;
    int event; /* what its arrival is, in the procedure's table */
    bool on_srb, lost;
};

void ho_message_send(struct ho_procedure_message *message, struct ho_rrc *rrc, int event,
                     ho_time delay);

/* If it is dropped with the link, it is never due: the link's loss ends the procedure. */
void ho_message_signal(struct ho_procedure_message *message, struct ho_rrc *rrc, int event,
                       enum ho_direction direction, int bytes);

/* Repeats one with a fixed delay that did not get through, as RLC and random access would. Returns
 * whether this was its first loss. */
bool ho_message_retry(struct ho_procedure_message *message, struct ho_rrc *rrc);

/* Nothing comes of it. */
void ho_message_withdraw(struct ho_procedure_message *message);
