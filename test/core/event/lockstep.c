#include "core/event/lockstep.h"
#include "test/harness.h"

enum { EVENTS = 3000, SLOW_NS = 1000000 /* so that threads are worth it */ };

#define NUMBER_FIELDS(X, T) X(T, INTEGER, number, "Of the event")
HO_RECORD(numbered, NUMBER_FIELDS);
static const struct ho_topic topic = { .size = sizeof(struct ho_numbered_record) };

static struct ho_scope scope;
static struct ho_queue queue = { .scope = &scope };
static struct ho_bus bus = { .scope = &scope };
static struct ho_timer timers[EVENTS];
static HO_LIST(int64_t) heard, fired;

static void hear(void *context, const void *record)
{
    HO_PUSH(&scope, heard, ((const struct ho_numbered_record *)record)->number);
}

static void fire(struct ho_timer *timer)
{
    HO_PUSH(&scope, fired, timer - timers);
}

/* Every third timer is stopped again. */
static void schedule_and_publish(void *event)
{
    int64_t number = (struct ho_timer *)event - timers;

    timers[number].fire = fire;
    ho_timer_in(&queue, &timers[number], 1);
    ho_timer_in(&queue, &timers[number], 5);
    if (number % 3 == 0)
        ho_timer_stop(&timers[number]);
    ho_publish(ho_outlet(&bus, &topic), &(struct ho_numbered_record){ number });
}

TEST_EACH(what_events_schedule_and_publish_keeps_their_order_on_any_threads, 4)
{
    struct ho_threads threads = { .scope = &scope, .count = _i + 1 };
    struct ho_lockstep lockstep = { &threads, &queue, .bus = &bus };
    struct ho_rng rng = ho_rng(_i, "test", 0, 0);

    ho_subscribe(&bus, &topic, hear, NULL);
    for (int i = 0; i < EVENTS; i++) {
        ho_lockstep_add(&lockstep, (int)(ho_uniform(&rng) * threads.count), &timers[i]);
        if (i % 1000 == 999)
            ho_lockstep_run(&lockstep, &(struct ho_lockstep_work){ .run = schedule_and_publish,
                                                                   .ns_each = SLOW_NS });
    }
    ck_assert(!ho_queue_step(&queue, 4));
    while (ho_queue_step(&queue, 5))
        ;
    ck_assert_int_eq(heard.count, EVENTS);
    ck_assert_int_eq(fired.count, EVENTS * 2 / 3);
    for (int i = 0; i < EVENTS; i++)
        if (heard.at[i] != i || (i < fired.count && fired.at[i] != i + i / 2 + 1))
            ck_abort_msg("number %d is out of order", i);
    ho_scope_close(&scope);
}

static void fail_late(void *context, int index, int thread)
{
    ho_alloc(&scope, 100);
    if (index >= *(int *)context / 3 && index % 7 == 0)
        ho_raise(&scope, HO_BAD_INPUT, "item %d", index);
}

static void run_failing_loop(void *count)
{
    static struct ho_threads threads = { .scope = &scope, .count = 3 };

    ho_in_parallel(&threads, *(int *)count, SLOW_NS, fail_late, count);
}

/* Threads divide a short loop beforehand, and a long one as they go. */
TEST_EACH(of_errors_on_threads_the_first_items_is_raised, 2)
{
    ck_assert(!ho_try(&scope, run_failing_loop, &(int){ _i ? 21000 : 210 }));
    ck_assert_str_eq(scope.error.message, _i ? "item 7000" : "item 70");
    ck_assert_int_eq(scope.error.status, HO_BAD_INPUT);
    ho_scope_close(&scope);
}
