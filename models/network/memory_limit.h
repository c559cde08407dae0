/* The limit on UEs times what each one tracks. */
#pragma once

#include "models/network/world.h"

/* Refuses a prepared world whose UEs would need too much memory at its busiest. */
void ho_check_crowd(struct ho_world *world);
