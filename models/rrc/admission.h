/* Admission control: a cell takes UEs up to its `max_ues`, counting those that are on their way. */
#pragma once

#include "models/rrc/ran.h"

struct ho_cell_context {
    int admitted, served;
};

static inline struct ho_cell_context *ho_cell_context(const struct ho_ran *ran,
                                                      const struct ho_cell *cell)
{
    return &ran->cells[cell->object.id - 1];
}

static inline bool ho_cell_has_room(const struct ho_ran *ran, const struct ho_cell *cell)
{
    return cell->max_ues < 0 || ho_cell_context(ran, cell)->admitted < cell->max_ues;
}

static inline void ho_reserve_place(struct ho_ran *ran, const struct ho_cell *cell)
{
    ho_cell_context(ran, cell)->admitted++;
}

static inline void ho_release_place(struct ho_ran *ran, const struct ho_cell *cell)
{
    ho_cell_context(ran, cell)->admitted--;
}
