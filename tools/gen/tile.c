/* Writes the shadowing tile as C, by giving each wave of the wanted spectrum a random phase.
 * Fixed amplitudes make the tile's own correlation exact, not just its expected value. */
#include "models/channel/shadowing/tile.h"
#include "core/base/random.h"

#include <complex.h>
#include <stdio.h>

enum { N = HO_TILE_SIDE };

static double complex grid[N * N];

static void transform_line(double complex *out, const double complex *in, ptrdiff_t n,
                           ptrdiff_t stride)
{
    if (n == 1) {
        *out = *in;
        return;
    }
    transform_line(out, in, n / 2, 2 * stride);
    transform_line(out + n / 2, in + stride, n / 2, 2 * stride);
    for (ptrdiff_t k = 0; k < n / 2; k++) {
        double complex odd = cexp(-2 * HO_PI * I * (double)k / (double)n) * out[k + n / 2];

        out[k + n / 2] = out[k] - odd;
        out[k] += odd;
    }
}

/* The Fourier transform of the rows, then of the columns. */
static void transform(void)
{
    double complex line[N];

    for (ptrdiff_t step = 1; step <= N; step *= N)
        for (ptrdiff_t i = 0; i < N; i++) {
            double complex *first = grid + i * (N / step);

            transform_line(line, first, N, step);
            for (ptrdiff_t k = 0; k < N; k++)
                first[k * step] = line[k];
        }
}

static int mirrored(int i)
{
    return (N - i) % N;
}

static uint32_t corner(int u, int v)
{
    double units = round(creal(grid[v % N * N + u % N]) / HO_TILE_UNIT);

    return (uint8_t)(int)fmax(-127, fmin(127, units));
}

int main(void)
{
    struct ho_rng rng = ho_rng(0, "tile", 0, 0);

    for (int v = 0; v < N; v++)
        for (int u = 0; u < N; u++)
            grid[v * N + u] =
                exp(-hypot(fmin(u, mirrored(u)), fmin(v, mirrored(v))) / HO_TILE_DECORRELATION);
    transform();
    for (int i = 0; i < N * N; i++) {
        int twin = mirrored(i / N) * N + mirrored(i % N); /* its conjugate, for a real field */

        if (twin < i)
            grid[i] = conj(grid[twin]);
        else if (twin == i)
            grid[i] = 0;
        else
            grid[i] = sqrt(fmax(creal(grid[i]), 0)) / N * cexp(2 * HO_PI * I * ho_uniform(&rng));
    }
    transform();
    puts("#include \"models/channel/shadowing/tile.h\"\nconst int32_t ho_tile[] = {");
    for (int v = 0; v < N; v++)
        for (int u = 0; u < N; u++)
            printf("%d,\n", (int32_t)(corner(u, v) | corner(u + 1, v) << 8 |
                                      corner(u, v + 1) << 16 | corner(u + 1, v + 1) << 24));
    return puts("};") < 0;
}
