/* A place or a velocity: east, north and up. */
#pragma once

#include <math.h>

struct ho_vector {
    double x, y, z;
};

static inline double ho_length(struct ho_vector v)
{
    return sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
}
