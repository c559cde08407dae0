#include "models/network/world.h"

#include "core/lua/script.h"
#include "models/channel/replay/interference.h"
#include "models/config/finite.h"
#include "models/l2/mac/airtime.h"
#include "models/network/ue.h"
#include "models/phy/radio.h"
#include "models/rrc/policy_host.h"
#include "models/topics.h"

#include <omp.h>

enum {
    USUAL_DURATION_S = 60,
    WORTH_THREADS_NS = 50000,
    SAMPLE_NS = 100,
    UES_AHEAD = 2,
    UES_IN_CACHE = 256
};

/* On a busy machine a pass can wait milliseconds for a thread that has no core. Once threads have
 * lost more time than they lately saved, they rest for many times that loss. */
static void judge_threads(struct ho_world *world, double saved_s)
{
    const double most_credit_s = 0.01, rest_for_each_lost = 20;

    world->thread_credit_s = fmin(world->thread_credit_s + saved_s, most_credit_s);
    if (world->thread_credit_s >= 0)
        return;
    world->threads_rest_until_s = omp_get_wtime() - rest_for_each_lost * world->thread_credit_s;
    world->thread_credit_s = 0;
}

void ho_in_parallel(struct ho_world *world, int count, int64_t ns_each,
                    void (*work)(struct ho_world *, int, int))
{
    bool worth_it = world->threads > 1 && ns_each * count >= WORTH_THREADS_NS;
    double start_s = worth_it ? omp_get_wtime() : 0, alone_s = 0;

    if (!worth_it || start_s < world->threads_rest_until_s) {
        for (int i = 0; i < count; i++)
            work(world, i, 0);
        return;
    }
    world->in_pass = true;
#pragma omp parallel num_threads(world->threads)
    {
        int thread = omp_get_thread_num();
        double begun_s = omp_get_wtime();

        /* A thread that gets the same UEs in every pass finds them in its cache, if they fit. */
        if (count < HO_UES_BEYOND_CACHE) {
#pragma omp for schedule(static) nowait
            for (int i = 0; i < count; i++)
                work(world, i, thread);
        } else { /* cores are seldom equally quick */
#pragma omp for schedule(dynamic, 500) nowait
            for (int i = 0; i < count; i++)
                work(world, i, thread);
        }
        if (!thread)
            alone_s = (omp_get_wtime() - begun_s) * omp_get_num_threads();
    }
    world->in_pass = false;
    if (world->bad_value.model)
        ho_refuse_value(world, world->bad_value);
    judge_threads(world, alone_s - (omp_get_wtime() - start_s));
}

/* A thousand UEs outgrow a core's cache, so a pass fetches each one ahead: first its members, and
 * later what they point to. Returns the UE whose turn that is, or NULL. */
HO_INLINE const struct ho_ue *fetch_ahead(const struct ho_world *world, int index, size_t from,
                                          size_t to)
{
    if (world->present.count < UES_IN_CACHE || index + 2 * UES_AHEAD >= world->present.count)
        return NULL;

    const char *far = (const char *)world->present.at[index + 2 * UES_AHEAD];

    ho_prefetch(far + from, to - from);
    return world->present.at[index + UES_AHEAD];
}

HO_INLINE void fetch_levels(const struct ho_ue *ue)
{
    ho_prefetch(ue->view.ids, 3 * sizeof(ho_lanes)); /* with `groups` and `rest_mw` */
    ho_prefetch(ho_view_dbm(ue), sizeof(ho_lanes));
}

/* A sample and a tick each have two halves. The first runs on threads, and finishes the UEs that
 * have nothing to publish or schedule. The second takes the others in order. */

static void begin_sample(struct ho_world *world, int index, int thread)
{
    struct ho_ue *ue = world->present.at[index];
    const struct ho_ue *next = fetch_ahead(world, index, offsetof(struct ho_ue, monitor.state),
                                           offsetof(struct ho_ue, meter));

    if (next) {
        ho_prefetch(next->link.block, sizeof *next->link.block + sizeof(ho_lanes));
        if (world->radio->follows_load)
            fetch_levels(next);
        if (next->vicinity)
            ho_prefetch(next->vicinity, sizeof(ho_lanes));
        if (next->bearer.fluid_count)
            ho_prefetch(next->bearer.flows, offsetof(struct ho_flow, stop));
    }

    bool quiet = ho_link_prepare_sample(ue) && ho_monitor_foresee(ue);

    if (quiet) {
        ho_link_sample(ue);
        ho_vicinity_sample(ue);
    }
    world->unfinished[index] = !quiet;
}

HO_INLINE void fetch_packets(const struct ho_world *world, int index)
{
    if (index + 2 * UES_AHEAD >= world->present.count)
        return;
    if (world->unfinished[index + 2 * UES_AHEAD])
        fetch_ahead(world, index, offsetof(struct ho_ue, monitor.state),
                    offsetof(struct ho_ue, view));

    const struct ho_ue *next = world->present.at[index + UES_AHEAD];

    if (world->unfinished[index + UES_AHEAD] && next->bearer.count) {
        __builtin_prefetch(next->bearer.ring + next->bearer.head);
        ho_prefetch(next->bearer.flows, sizeof *next->bearer.flows);
        ho_prefetch(next->link.block, sizeof *next->link.block);
    }
}

static void finish_sample(struct ho_ue *ue)
{
    ho_link_sample(ue);
    ho_vicinity_sample(ue);
    ho_monitor_sample(ue);
}

static void sample(struct ho_timer *timer)
{
    struct ho_world *world = HO_OWNER(timer, struct ho_world, sampler);

    ho_radio_sample(world);
    ho_in_parallel(world, world->present.count, SAMPLE_NS, begin_sample);
    for (int i = 0; i < world->present.count; i++) {
        fetch_packets(world, i);
        if (world->unfinished[i])
            finish_sample(world->present.at[i]);
    }
    ho_share_sample(world);
    ho_timer_at(&world->sim->queue, timer, world->samples_taken * world->sample_interval,
                HO_PHASE_SAMPLE);
}

static void begin_tick(struct ho_world *world, int index, int thread)
{
    struct ho_ue *ue = world->present.at[index];
    const struct ho_ue *next =
        fetch_ahead(world, index, offsetof(struct ho_ue, link), offsetof(struct ho_ue, gaps.timer));

    if (next) {
        fetch_levels(next);
        ho_meter_prefetch(next);
        ho_prefetch(next->watches.by_id[1], offsetof(struct ho_watch, trigger.ttt_ms));
    }
    ho_meter_tick(ue, thread);
    world->unfinished[index] = !ho_watches_quiet(ue);
}

static void tick(struct ho_timer *timer)
{
    struct ho_world *world = HO_OWNER(timer, struct ho_world, ticker);
    enum { FAR = 32 }; /* few UEs are unfinished */
    bool heard = ho_heard(world->outlets.sample) || ho_heard(world->outlets.measurement);

    ho_in_parallel(world, world->present.count, 10 * (int64_t)world->radio->slot_count, begin_tick);
    for (int i = 0; i < world->present.count; i++) {
        struct ho_ue *ue = world->present.at[i];

        if (i + FAR < world->present.count && world->unfinished[i + FAR])
            ho_prefetch(&world->present.at[i + FAR]->link,
                        offsetof(struct ho_ue, gaps) - offsetof(struct ho_ue, link));
        if (i + FAR / 2 < world->present.count && world->unfinished[i + FAR / 2])
            ho_watches_prefetch(world->present.at[i + FAR / 2]);
        if (heard) {
            ho_link_publish(ue);
            ho_meter_publish(ue);
        }
        if (world->unfinished[i])
            ho_watches_tick(ue);
    }
    ho_timer_at(&world->sim->queue, timer, ho_now(world) + world->period, HO_PHASE_TICK);
}

static void open_views(struct ho_timer *timer)
{
    ho_radio_open(HO_OWNER(timer, struct ho_world, opener));
}

static void end_warmup(struct ho_timer *timer)
{
    HO_EACH (ue, HO_OWNER(timer, struct ho_world, warmer)->present)
        ho_ue_restart_totals(*ue);
}

static double usual_duration_s(const struct ho_world *world)
{
    double last_s = 0;

    HO_EACH (ue, world->ues) {
        if (isnan((*ue)->stop_s))
            return USUAL_DURATION_S;
        last_s = fmax(last_s, (*ue)->stop_s);
    }
    return world->ues.count ? last_s : USUAL_DURATION_S;
}

void ho_world_connect(struct ho_world *world)
{
    struct ho_sim *sim = world->sim;

    for (int id = 1; id <= world->ues.count; id++) /* completes those that are brief */
        ho_object_by_id(sim, &ho_ue_module, id);
    world->measurement = ho_script_section(sim, &ho_measurement_module);
    world->handover = ho_script_section(sim, &ho_handover_module);
    world->link_failure = ho_script_section(sim, &ho_link_failure_module);
    world->downlink = ho_script_section(sim, &ho_downlink_module);

    world->outlets.event = ho_outlet(&sim->bus, &ho_event_topic);
    world->outlets.report = ho_outlet(&sim->bus, &ho_report_topic);
    world->outlets.sample = ho_outlet(&sim->bus, &ho_sample_topic);
    world->outlets.measurement = ho_outlet(&sim->bus, &ho_measurement_topic);
    world->outlets.packet = ho_outlet(&sim->bus, &ho_packet_topic);
    world->outlets.handover = ho_outlet(&sim->bus, &ho_handover_topic);
    world->outlets.failure = ho_outlet(&sim->bus, &ho_failure_topic);
}

void ho_world_prepare(struct ho_world *world)
{
    struct ho_sim *sim = world->sim;
    struct ho_simulation *simulation = world->simulation;

    ho_world_connect(world);
    ho_replay_set_thresholds(world);
    if (!world->cells.count)
        ho_refuse(sim, NULL, "the scenario has no cell");
    if (isnan(simulation->duration_s))
        simulation->duration_s = usual_duration_s(world);
    if (simulation->warmup_s > 0 && simulation->warmup_s >= simulation->duration_s)
        ho_refuse(sim, simulation, "simulation.warmup_s (%g) leaves nothing of duration_s (%g)",
                  simulation->warmup_s, simulation->duration_s);
    world->end = ho_seconds(simulation->duration_s);
    world->warmup = ho_seconds(simulation->warmup_s);
    world->sample_interval = ho_ms(world->measurement->sample_ms);
    world->period = ho_ms(world->measurement->period_ms);

    world->unfinished = ho_alloc(&sim->scope, world->ues.count * sizeof *world->unfinished);
    ho_radio_prepare(world);
    ho_share_prepare(world);
    ho_handover_prepare(world);
    ho_controller_prepare(world);
    world->opener.fire = open_views;
    ho_timer_at(&sim->queue, &world->opener, 0, HO_PHASE_ARRIVAL);
    HO_EACH (ue, world->ues)
        ho_ue_start(*ue);
}

void ho_world_start(struct ho_world *world)
{
    struct ho_queue *queue = &world->sim->queue;

    HO_EACH (cell, world->cells)
        ho_cell_publish(*cell);
    ho_controller_publish(world);
    world->sampler.fire = sample;
    world->ticker.fire = tick;
    world->warmer.fire = end_warmup;
    ho_timer_at(queue, &world->sampler, 0, HO_PHASE_SAMPLE);
    ho_timer_at(queue, &world->ticker, 0, HO_PHASE_TICK);
    ho_timer_at(queue, &world->warmer, world->warmup, HO_PHASE_SCRIPT);
}

void ho_world_finish(struct ho_world *world)
{
    /* Tidying up is no event: a timer that is running now was not stopped. */
    world->outlets.event = ho_alloc(&world->sim->scope, sizeof *world->outlets.event);
    HO_EACH (ue, world->ues)
        if (!(*ue)->gone)
            ho_ue_finish(*ue, false);
    ho_controller_finish(world);
}
