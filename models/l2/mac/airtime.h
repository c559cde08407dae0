/* A cell's airtime, shared fairly (max-min) among its UEs. Each gets the share that it could claim
 * if it wanted all it could get, while the others take what their traffic needs, up to the same.
 * So an idle UE costs the others nothing, and full buffers split what is left equally. */
#pragma once

#include "models/config/cell.h"

void ho_share_prepare(struct ho_world *world);

/* After a UE has joined it. */
void ho_share_make_room(struct ho_cell *cell);

/* Shares every cell and updates its load. Its UEs' links must be settled. */
void ho_share_sample(struct ho_world *world);

/* Shares the cell again within this instant. */
void ho_share_soon(struct ho_cell *cell);

/* The same, after that share of its airtime has changed hands. Sharing takes time for every UE and
 * flow, so with many of either, small changes wait until they add up, or for the next sample. */
void ho_share_after(struct ho_cell *cell, float airtime, bool many_flows);
