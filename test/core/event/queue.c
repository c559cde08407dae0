#include "core/event/queue.h"
#include "test/harness.h"

enum { TIMERS = 300 };

/* Beside each timer, what a plain sorted list would hold. */
struct probe {
    struct ho_timer timer;
    struct model *model;
    bool due;
    ho_time at;
    int phase;
    int64_t order;
};

struct model {
    struct ho_queue queue;
    struct probe probes[TIMERS];
    struct ho_rng rng;
    int64_t orders, fired;
    ho_time last_at;
    int last_phase;
};

static bool before(const struct probe *a, const struct probe *b)
{
    if (a->at != b->at)
        return a->at < b->at;
    return a->phase != b->phase ? a->phase < b->phase : a->order < b->order;
}

static void meddle(struct model *model)
{
    struct probe *probe = &model->probes[ho_random_bits(&model->rng) % TIMERS];
    int bits = (int)(ho_random_bits(&model->rng) % 44) - 8;

    probe->due = ho_uniform(&model->rng) < 0.8;
    if (!probe->due) {
        ho_timer_stop(&probe->timer);
        return;
    }
    probe->at =
        model->queue.now + (bits > 0 ? (ho_time)(ho_random_bits(&model->rng) >> (64 - bits)) : 0);
    probe->phase = (int)(ho_random_bits(&model->rng) % (HO_PHASE_LAST + 1));
    probe->order = model->orders++;
    ho_timer_at(&model->queue, &probe->timer, probe->at, probe->phase);
    if (probe->at == model->last_at && probe->phase < model->last_phase)
        probe->phase = model->last_phase;
}

static void fire(struct ho_timer *timer)
{
    struct probe *probe = HO_OWNER(timer, struct probe, timer);
    struct model *model = probe->model;
    bool first = probe->due && probe->at == model->queue.now;

    probe->due = false;
    for (int i = 0; i < TIMERS; i++)
        first &= !(model->probes[i].due && before(&model->probes[i], probe));
    if (!first)
        ck_abort_msg("event %lld is out of order", (long long)model->fired);
    model->fired++;
    model->last_at = probe->at;
    model->last_phase = probe->phase;
    meddle(model);
    meddle(model);
}

static void look_at(const struct ho_timer *timer, int round)
{
    if (timer->fire != fire || round < 0 || round >= HO_PREFETCH_ROUNDS)
        ck_abort_msg("that is no timer, or no round");
}

TEST_EACH(events_run_by_time_then_phase_then_arrival_whatever_is_restarted_or_stopped, 5)
{
    struct ho_scope scope = { 0 };
    struct model model = { .queue.scope = &scope, .rng = ho_rng(_i, "test", 0, 0) };

    model.queue.prefetch = _i % 2 ? look_at : NULL;
    for (int i = 0; i < TIMERS; i++)
        model.probes[i] = (struct probe){ .timer.fire = fire, .model = &model };
    for (int i = 0; i < TIMERS; i++)
        meddle(&model);
    while (model.fired < 20000) {
        ho_time until = model.queue.now + (ho_time)(ho_random_bits(&model.rng) >> 36);

        while (model.fired < 20000 && ho_queue_step(&model.queue, until))
            ;
        for (int i = 0; model.fired < 20000 && i < TIMERS; i++)
            if (model.probes[i].due && model.probes[i].at <= until)
                ck_abort_msg("timer %d was due, and did not fire", i);
    }
    ho_scope_close(&scope);
}

TEST(an_empty_queue_moves_the_clock_to_the_limit)
{
    struct ho_queue queue = { 0 };

    ck_assert(!ho_queue_step(&queue, ho_ms(5)));
    ck_assert_int_eq(queue.now, 5000000);
}
