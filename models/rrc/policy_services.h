/* The functions of `struct ho_host`, which a policy calls. They check all that it gives them. */
#pragma once

#include "models/rrc/policy_host.h"

void ho_policy_offer_services(struct ho_policy_host *c);

/* Refuses a trigger that has a value missing or negative. NULL is allowed. */
void ho_policy_check_trigger(const struct ho_policy_host *c, const struct ho_trigger *trigger);
