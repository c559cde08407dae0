#include "core/numeric/gaussian_process.h"

#include "core/base/vector.h"
#include "core/numeric/blas.h"
#include "core/numeric/climb.h"

#include <float.h>

#ifdef HO_LIBMVEC
HO_LIBMVEC double exp(double);
#endif

/* A log-normal prior, cut off at its bounds. A few points alone would often fit best with lengths
 * near 0, or as nothing but noise. */
struct prior {
    double least, median, most, log_sigma;
};

static const struct prior length_prior = { 0.02, 0.5, 20, 1.25 };
static const struct prior noise_prior = { 1e-8, 1e-3, 1, 4 };

/* Of `point` with each of the process's own from `first` on, into the same places of `out`. */
HO_VECTOR static void correlate(const struct ho_gp *gp, const struct ho_search_point *point,
                                int first, double *out)
{
    const struct ho_search_point *points = gp->points;
    int count = gp->count;

    for (int i = first; i < count; i++)
        out[i] = 0;
    for (int d = 0; d < gp->dimensions; d++) {
        double own = point->at[d], weight = 5 / pow(gp->length[d], 2);
        bool unordered = gp->unordered[d];

#pragma omp simd
        for (int i = first; i < count; i++) {
            double apart = own - points[i].at[d];

            out[i] += weight * (unordered && apart != 0 ? 1 : apart * apart);
        }
    }
#pragma omp simd
    for (int i = first; i < count; i++) {
        double r = sqrt(out[i]);

        out[i] = (1 + r + out[i] / 3) * exp(-r);
    }
}

/* Solves L x = b in place, for the factor or its transpose. OpenBLAS never shares this out. */
static void solve(const struct ho_gp *gp, enum CBLAS_TRANSPOSE transpose, double *b)
{
    gp->blas->cblas_dtrsv(CblasColMajor, CblasLower, transpose, CblasNonUnit, gp->count, gp->factor,
                          gp->count, b, 1);
}

static bool factorise(struct ho_gp *gp)
{
    int n = gp->count, failure = 0;

    for (int column = 0; column < n; column++) {
        gp->factor[column * n + column] = 1 + gp->noise;
        correlate(gp, &gp->points[column], column + 1, gp->factor + column * n);
    }

    int threads = ho_blas_begin();

    gp->blas->dpotrf_("L", &n, gp->factor, &n, &failure);
    ho_blas_end(threads);
    return !failure;
}

double ho_gp_condition(struct ho_scope *scope, struct ho_gp *gp)
{
    if (!gp->blas)
        gp->blas = ho_blas_load(scope);

    int n = gp->count;
    double ones[n], log_determinant = 0;

    if (!gp->factor) {
        gp->factor = ho_alloc(scope, n * n * sizeof *gp->factor);
        gp->weights = ho_alloc(scope, n * sizeof *gp->weights);
    }
    if (!factorise(gp))
        return -HUGE_VAL;
    for (int i = 0; i < n; i++) {
        ones[i] = 1;
        gp->weights[i] = gp->values[i] - gp->values[0]; /* so that equal values cancel exactly */
        log_determinant += 2 * log(gp->factor[i * n + i]);
    }
    solve(gp, CblasNoTrans, ones);
    solve(gp, CblasNoTrans, gp->weights);

    double shift = gp->blas->cblas_ddot(n, ones, 1, gp->weights, 1) /
                   gp->blas->cblas_ddot(n, ones, 1, ones, 1);

    gp->blas->cblas_daxpy(n, -shift, ones, 1, gp->weights, 1);
    gp->mean = gp->values[0] + shift;
    gp->variance = fmax(gp->blas->cblas_ddot(n, gp->weights, 1, gp->weights, 1) / n, sqrt(DBL_MIN));
    solve(gp, CblasTrans, gp->weights);
    return -(n * (log(2 * M_PI * gp->variance) + 1) + log_determinant) / 2;
}

struct fit {
    struct ho_scope *scope;
    struct ho_gp *gp;
};

/* `shares` say how far each length, and then the noise, is between its prior's bounds. */
static double log_posterior(void *context, const double *shares)
{
    const struct fit *fit = context;
    struct ho_gp *gp = fit->gp;
    double log_prior = 0;

    for (int d = 0; d <= gp->dimensions; d++) {
        const struct prior *prior = d < gp->dimensions ? &length_prior : &noise_prior;
        double value = prior->least * pow(prior->most / prior->least, shares[d]);

        *(d < gp->dimensions ? &gp->length[d] : &gp->noise) = value;
        log_prior -= pow(log(value / prior->median) / prior->log_sigma, 2) / 2;
    }
    return log_prior + ho_gp_condition(fit->scope, gp);
}

void ho_gp_fit(struct ho_scope *scope, struct ho_gp *gp)
{
    struct fit fit = { scope, gp };
    double shares[HO_MOST_DIMENSIONS + 1];

    for (int d = 0; d < HO_COUNT(shares); d++)
        shares[d] = d < gp->dimensions ? 0.5 : 0.75;
    ho_climb(log_posterior, &fit, shares, gp->dimensions + 1, 0.01);
    log_posterior(&fit, shares);
}

struct ho_belief ho_gp_predict(const struct ho_gp *gp, const struct ho_search_point *point)
{
    int n = gp->count;
    double correlations[n];

    correlate(gp, point, 0, correlations);

    double mean = gp->mean + gp->blas->cblas_ddot(n, correlations, 1, gp->weights, 1);

    solve(gp, CblasNoTrans, correlations);

    double unexplained = 1 - gp->blas->cblas_ddot(n, correlations, 1, correlations, 1);

    return (struct ho_belief){ mean, sqrt(gp->variance * fmax(unexplained, DBL_EPSILON)) };
}

double ho_chance_below(struct ho_belief belief, double bound)
{
    return erfc((belief.mean - bound) / belief.sigma / M_SQRT2) / 2;
}

double ho_expected_improvement(struct ho_belief belief, double best)
{
    double gain = best - belief.mean;
    double density = exp(-pow(gain / belief.sigma, 2) / 2) / sqrt(2 * M_PI);

    return fmax(0, gain * ho_chance_below(belief, best) + belief.sigma * density);
}
