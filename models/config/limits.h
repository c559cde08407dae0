/* Limits, well above any study. */
#pragma once

enum { HO_MAX_CELLS = 100000, HO_MAX_UES = 1000000, HO_MAX_CARRIERS = 256 };
#define HO_MAX_S 1e7
#define HO_MAX_M 1e8
#define HO_MAX_DELAY_MS 3.6e6
