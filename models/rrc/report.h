/* Measurement reports, as the UE writes them (TS 38.331, 5.5.5). */
#pragma once

#include "models/rrc/meas_id.h"

/* Returns false if the report did not get through, and so is still owed. */
bool ho_report_send(struct ho_meas_id *meas, enum ho_reason reason);

void ho_report_publish(const struct ho_ran *ran, const struct ho_report *report);

/* What a report would say of the tracked cell of that index. */
void ho_read_cell(const struct ho_rrc *rrc, int index, struct ho_reading *reading);

/* The strongest neighbour that could be the PCell and is measured above Qout, or NULL. */
struct ho_cell *ho_best_measured_pcell(const struct ho_rrc *rrc);

/* When the report's condition first held: for that cell, or else for the serving cell. */
ho_time ho_report_entered(const struct ho_report *report, int cell);

/* Of one that does not go on a signalling bearer. */
ho_time ho_report_delay(struct ho_rrc *rrc);
