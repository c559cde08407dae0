/* The limit on UEs times what each one tracks. */
#pragma once

#include "models/network/network.h"

/* Refuses a prepared scenario whose UEs would need too much memory at its busiest. */
void ho_check_memory(struct ho_network *network);
