/* The hold model on hosim's queue, as ns3_hold.cc runs it on ns-3's: PENDING events wait, and each
 * that runs schedules another, an exponential second later. Every tenth also cancels a waiting one
 * and schedules it anew. Prints CPU nanoseconds for each event that runs.
 * Usage: hold PENDING HOLDS */
#include "core/base/random.h"
#include "core/event/queue.h"
#include "tools/bench/cpu.h"

#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 1 << 20, HOLDS_A_CANCEL = 10 };

static struct ho_scope scope;
static struct ho_queue queue = { .scope = &scope };
static struct ho_timer *timers;
static ho_time steps[STEPS]; /* drawn beforehand, so that random numbers are not timed */
static uint64_t pending, drawn, done;

static void hold(struct ho_timer *timer)
{
    ho_timer_in(&queue, timer, steps[drawn++ % STEPS]);
    if (++done % HOLDS_A_CANCEL == 0)
        ho_timer_in(&queue, &timers[done / HOLDS_A_CANCEL % pending], steps[drawn++ % STEPS]);
}

static void run_to(uint64_t holds)
{
    while (done < holds)
        ho_queue_step(&queue, HO_NEVER);
}

int main(int argc, char **argv)
{
    struct ho_rng rng = ho_rng(1, "bench", 0, 0);

    if (argc != 3 || !(pending = strtoull(argv[1], NULL, 10)))
        return 2;

    uint64_t holds = strtoull(argv[2], NULL, 10);

    timers = ho_alloc(&scope, pending * sizeof *timers);
    for (int i = 0; i < STEPS; i++)
        steps[i] = 1 + (ho_time)ho_exponential(&rng, 1e9);
    for (uint64_t i = 0; i < pending; i++) {
        timers[i].fire = hold;
        ho_timer_in(&queue, &timers[i], 1 + (ho_time)ho_exponential(&rng, 1e9));
    }
    run_to(pending);

    double start_s = cpu_seconds();

    run_to(pending + holds);
    printf("%.1f\n", (cpu_seconds() - start_s) * 1e9 / (double)holds);
    ho_scope_close(&scope);
    return 0;
}
