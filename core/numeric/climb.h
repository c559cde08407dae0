/* Compass search: the local maximum of a cheap function over the unit cube, without gradients. */
#pragma once

typedef double ho_height(void *context, const double *point);

/* Moves `point` uphill, in steps that halve from 1/4 until they are below `least_step`. Returns the
 * height that it reached. */
double ho_climb(ho_height *height, void *context, double *point, int dimensions, double least_step);
