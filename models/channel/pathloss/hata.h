/* What Okumura-Hata shares with its extension by COST 231. */
#pragma once

#include "models/channel/pathloss/pathloss.h"

#define HO_HATA_GEOMETRY \
    .ground_m = { 1000, 2e4F }, .ue_height_m = { 1, 10 }, .cell_height_m = { 30, 200 }

enum ho_city { HO_MEDIUM_CITY, HO_LARGE_CITY };

/* Adds the terms for heights and distance to those for frequency and environment. Extrapolated,
 * they would fall below the loss of free space, so that is the floor. */
void ho_hata_loss(struct ho_path *path, enum ho_city city, float base_db);
