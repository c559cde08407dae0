/* Angles that are written as more than a plain number. */
#pragma once

#include <stdbool.h>

/* 50.1 N, N50.1 or 50°06'00"N. `sides` is "NS" or "EW". NaN for all else, plain numbers included.
 */
double ho_degrees_read(const char *text, const char *sides);

/* Two such angles or plain numbers, in brackets or not, or WKT's POINT (longitude latitude). */
bool ho_degrees_read_pair(const char *text, bool lon_first, double *lat_deg, double *lon_deg);

/* NE or north-east, clockwise from north. NaN for all else. */
double ho_compass_deg(const char *text);
