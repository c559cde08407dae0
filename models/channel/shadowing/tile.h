/* A square of a Gaussian field with exponential correlation, which repeats like a tile. The build
 * computes it (tools/gen/tile.c). Each map is the tile shifted and turned at random, so maps cost
 * neither memory nor set-up, however large the area and however many the sites. */
#pragma once

#include <stdint.h>

enum { HO_TILE_BITS = 9, HO_TILE_SIDE = 1 << HO_TILE_BITS };

/* Grid steps in which the correlation of grid points falls to 1/e. */
#define HO_TILE_DECORRELATION 8.0

/* Interpolation smooths the field. Reading this many steps to a decorrelation distance makes up
 * for it: the correlation at that distance is 1/e again. */
#define HO_TILE_STEPS 8.5F

/* Grid values are whole multiples of this. */
#define HO_TILE_UNIT (1.0F / 28)

/* A square's four corners, a signed byte each, so that one load gets them all: from the lowest
 * byte, (u, v), (u + 1, v), (u, v + 1) and (u + 1, v + 1). */
extern const int32_t ho_tile[HO_TILE_SIDE * HO_TILE_SIDE];
