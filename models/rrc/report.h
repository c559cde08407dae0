/* Measurement reports, as the UE writes them (TS 38.331, 5.5.5). */
#pragma once

#include "models/rrc/meas_id.h"

/* Returns false if the report did not get through, and so is still owed. */
bool ho_report_send(struct ho_meas_id *meas, enum ho_reason reason);

void ho_report_publish(const struct ho_ran *ran, const struct ho_report *report);
