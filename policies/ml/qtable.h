/* Tabular Q-learning (Watkins and Dayan), for any states and actions. A pair that has never been
 * updated takes no memory, and has the value 0. */
#pragma once

#include "models/policy/trained_model.h"

#include <stdint.h>

/* All zeros, with a scope, is an empty table. */
struct ho_qtable {
    struct ho_scope *scope;
    struct ho_qentry {
        uint64_t state;
        uint32_t action; /* plus 1; 0 in an empty place */
        float value;
    } * entries;
    size_t count, room;
};

float ho_q_value(const struct ho_qtable *table, uint64_t state, int action);

/* Moves the pair's value the share `rate` of the way to `target`. */
void ho_q_update(struct ho_qtable *table, uint64_t state, int action, double target, double rate);

/* Copies up to `most` of the state's entries, and returns how many. */
int ho_q_list(const struct ho_qtable *table, uint64_t state, struct ho_qentry *entries, int most);

void ho_q_save(const struct ho_qtable *table, struct ho_knowledge *knowledge, const char *part);
void ho_q_load(struct ho_qtable *table, const struct ho_knowledge *knowledge, const char *part);
