/* What runs the procedure's table: an attempt's life, its one message on the way, and T304.
 * For the procedure's own files. */
#pragma once

#include "models/rrc/handover.h"

struct ho_attempt *ho_attempt_new(struct ho_rrc *rrc, struct ho_cell *target, enum ho_kind kind);

/* Takes the row that fits. An attempt that is then done is recycled. */
void ho_attempt_step(struct ho_attempt *a, enum ho_attempt_event event);

/* Records that it happens where the UE is now. */
void ho_attempt_locate(struct ho_attempt *a);

void ho_attempt_note(const struct ho_attempt *a, const char *kind, const char *detail);
void ho_attempt_send(struct ho_attempt *a, enum ho_attempt_event message, ho_time delay);

/* The same for a command or a completion that goes on the signalling bearer. */
void ho_attempt_signal(struct ho_attempt *a, enum ho_attempt_event message);

void ho_attempt_start_t304(struct ho_attempt *a);
void ho_attempt_stop_t304(struct ho_attempt *a);

/* These draw the delays of the next three messages, and say whether the air decides instead. Then
 * an execution has only its first, which is the UE's processing. */
void ho_plan_preparation(struct ho_attempt *attempt);
void ho_plan_execution(struct ho_attempt *attempt);
