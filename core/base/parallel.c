#include "core/base/parallel.h"

#include <math.h>
#include <omp.h>
#include <stdatomic.h>

enum { WORTH_THREADS_NS = 50000, ITEMS_AT_A_TIME = 500 };

struct loop {
    void (*work)(void *, int, int);
    void *context;
    int count;
    atomic_int taken;
    const struct ho_error *error; /* of the first item that has failed so far */
    int failed;
};

struct share {
    struct loop *loop;
    volatile int index; /* it is read after an error */
};

int ho_thread_number(const struct ho_scope *scope)
{
    return scope->of_threads ? omp_get_thread_num() : 0;
}

/* On a busy machine a loop can wait milliseconds for a thread that has no core. Once threads have
 * lost more time than they lately saved, they rest for many times that loss. */
static void judge_threads(struct ho_threads *threads, double saved_s)
{
    const double most_credit_s = 0.25, rest_for_each_lost = 20;

    threads->credit_s = fmin(threads->credit_s + saved_s, most_credit_s);
    if (threads->credit_s >= 0)
        return;
    threads->rest_until_s = omp_get_wtime() - rest_for_each_lost * threads->credit_s;
    threads->credit_s = 0;
}

static void work_through(struct share *share, int first, int end)
{
    const struct loop *loop = share->loop;
    int thread = omp_get_thread_num();

    for (int i = first; i < end; i++)
        loop->work(loop->context, share->index = i, thread);
}

/* A thread that gets the same items in every loop finds them in its cache, if they fit. If they do
 * not, it takes a few at a time, since cores are seldom equally quick. */
static void do_share(void *argument)
{
    struct share *share = argument;
    int count = share->loop->count, thread = omp_get_thread_num(), all = omp_get_num_threads();

    if (count < HO_ITEMS_BEYOND_CACHE) {
        work_through(share, count * thread / all, count * (thread + 1) / all);
        return;
    }
    for (int first; (first = atomic_fetch_add(&share->loop->taken, ITEMS_AT_A_TIME)) < count;)
        work_through(share, first,
                     count - first > ITEMS_AT_A_TIME ? first + ITEMS_AT_A_TIME : count);
}

static void close_scope(void *scope)
{
    ho_scope_close(scope);
}

static void open_scopes(struct ho_threads *threads)
{
    threads->scopes = ho_alloc(threads->scope, threads->count * sizeof *threads->scopes);
    for (int i = 0; i < threads->count; i++)
        ho_defer(threads->scope, close_scope, &threads->scopes[i]);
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

    struct loop loop = { .work = work, .context = context, .count = count };

    if (!threads->scopes)
        open_scopes(threads);
    threads->scope->of_threads = threads->scopes;
#pragma omp parallel num_threads(threads->count)
    {
        struct ho_scope *own = &threads->scopes[omp_get_thread_num()];
        struct share share = { .loop = &loop };
        double begun_s = omp_get_wtime();

        if (!ho_try(own, do_share, &share)) {
#pragma omp critical
            if (!loop.error || share.index < loop.failed) {
                loop.failed = share.index;
                loop.error = &own->error;
            }
        }
        if (!omp_get_thread_num())
            alone_s = (omp_get_wtime() - begun_s) * omp_get_num_threads();
    }
    threads->scope->of_threads = NULL;
    if (loop.error)
        ho_pass_on(threads->scope, loop.error);
    judge_threads(threads, alone_s - (omp_get_wtime() - start_s));
}
