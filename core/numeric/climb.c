#include "core/numeric/climb.h"

#include <math.h>
#include <stdbool.h>

/* A ridge that runs across the axes could otherwise take very many small steps. */
enum { MOST_PASSES = 60 };

double ho_climb(ho_height *height, void *context, double *point, int dimensions, double least_step)
{
    double best = height(context, point), step = 0.25;

    for (int pass = 0; pass < MOST_PASSES && step >= least_step; pass++) {
        bool moved = false;

        for (int d = 0; d < dimensions; d++)
            for (int sign = -1; sign <= 1; sign += 2) {
                double before = point[d];

                point[d] = fmin(1, fmax(0, before + sign * step));

                double reached = point[d] == before ? best : height(context, point);

                if (reached > best) {
                    best = reached;
                    moved = true;
                    break;
                }
                point[d] = before;
            }
        step /= moved ? 1 : 2;
    }
    return best;
}
