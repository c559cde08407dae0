#include "core/base/parallel.h"

#include <math.h>
#include <omp.h>

enum { WORTH_THREADS_NS = 50000 };

/* On a busy machine a loop can wait milliseconds for a thread that has no core. Once threads have
 * lost more time than they lately saved, they rest for many times that loss. */
static void judge_threads(struct ho_threads *threads, double saved_s)
{
    const double most_credit_s = 0.01, rest_for_each_lost = 20;

    threads->credit_s = fmin(threads->credit_s + saved_s, most_credit_s);
    if (threads->credit_s >= 0)
        return;
    threads->rest_until_s = omp_get_wtime() - rest_for_each_lost * threads->credit_s;
    threads->credit_s = 0;
}

void ho_in_parallel(struct ho_threads *threads, int count, int64_t ns_each,
                    void (*work)(void *, int, int), void *context)
{
    bool worth_it = threads->count > 1 && ns_each * count >= WORTH_THREADS_NS;
    double start_s = worth_it ? omp_get_wtime() : 0, alone_s = 0;

    if (!worth_it || start_s < threads->rest_until_s) {
        for (int i = 0; i < count; i++)
            work(context, i, 0);
        return;
    }
    threads->running = true;
#pragma omp parallel num_threads(threads->count)
    {
        int thread = omp_get_thread_num();
        double begun_s = omp_get_wtime();

        /* A thread that gets the same items in every loop finds them in its cache, if they fit. */
        if (count < HO_ITEMS_BEYOND_CACHE) {
#pragma omp for schedule(static) nowait
            for (int i = 0; i < count; i++)
                work(context, i, thread);
        } else { /* cores are seldom equally quick */
#pragma omp for schedule(dynamic, 500) nowait
            for (int i = 0; i < count; i++)
                work(context, i, thread);
        }
        if (!thread)
            alone_s = (omp_get_wtime() - begun_s) * omp_get_num_threads();
    }
    threads->running = false;
    if (threads->error.status != HO_OK)
        ho_pass_on(threads->scope, &threads->error);
    judge_threads(threads, alone_s - (omp_get_wtime() - start_s));
}

void ho_raise_from_loop(struct ho_threads *threads, int rank, const struct ho_error *error)
{
    if (!threads->running)
        ho_pass_on(threads->scope, error);
#pragma omp critical
    if (threads->error.status == HO_OK || rank < threads->error_rank) {
        threads->error = *error;
        threads->error_rank = rank;
    }
}
