#include "models/rrc/rlf.h"

#include "models/distribution/distribution.h"
#include "models/rrc/admission.h"
#include "models/rrc/policy_host.h"
#include "models/rrc/secondary_change.h"
#include "models/traffic/vicinity.h"

#include <string.h>

enum ho_link_event {
    HO_LINK_N310,
    HO_LINK_N311,
    HO_LINK_FAILURE,
    HO_LINK_LEAVE,
    HO_LINK_JOIN,
    HO_LINK_ACCESS_FAILS,
    HO_LINK_NO_CELL,
    HO_LINK_CELL_FOUND,
    HO_LINK_T311,
    HO_LINK_MCG_FAILURE,
};

static void step(struct ho_rrc *rrc, enum ho_link_event event);
static void expire_t316(struct ho_timer *timer);
static void finish_access(struct ho_timer *timer);

static const struct ho_link_failure *settings(const struct ho_rrc *rrc)
{
    return rrc->ran->link_failure;
}

static void note(struct ho_rrc *rrc, const char *kind)
{
    ho_rrc_event(rrc, kind, ho_pcell(rrc), rrc->rlf.selected, NULL);
}

static void start(struct ho_rrc *rrc, struct ho_timer *timer, double ms, const char *kind)
{
    ho_timer_in(ho_rrc_queue(rrc), timer, ho_ms(ms));
    note(rrc, kind);
}

static void stop(struct ho_rrc *rrc, struct ho_timer *timer, const char *kind)
{
    if (ho_timer_stop(timer))
        note(rrc, kind);
}

static void start_t310(void *self)
{
    struct ho_rrc *rrc = self;

    start(rrc, &rrc->rlf.t310, settings(rrc)->t310_ms, "t310_start");
}

void ho_rlf_stop_t312(struct ho_rrc *rrc)
{
    stop(rrc, &rrc->rlf.t312, "t312_stop");
}

static void stop_t310(void *self)
{
    struct ho_rrc *rrc = self;

    stop(rrc, &rrc->rlf.t310, "t310_stop");
    ho_rlf_stop_t312(rrc);
}

static void stop_timers(void *self)
{
    struct ho_rrc *rrc = self;

    stop_t310(rrc);
    stop(rrc, &rrc->rlf.t311, "t311_stop");
    if (rrc->rlf.access.fire == expire_t316)
        stop(rrc, &rrc->rlf.access, "t316_stop");
    ho_rlm_stop(&rrc->primary->rlm);
}

/* The strongest cell with room whose SINR is at least `floor_db`. */
static struct ho_cell *best_cell(struct ho_rrc *rrc, double floor_db, int thread)
{
    struct ho_cell *best = NULL;
    const float *most_db = ho_most_sinr_db(rrc->phy, thread);
    float best_dbm = -INFINITY;

    for (int s = 0; s < rrc->ran->radio->tracked_count; s++) {
        struct ho_cell *cell = rrc->phy->tracked.cells[s];
        float dbm = ho_tracked_dbm(rrc->phy)[s];
        bool better =
            dbm > best_dbm || (best && dbm == best_dbm && cell->object.id < best->object.id);

        if (better && !cell->carrier->scg_only &&
            (ho_cell_has_room(rrc->ran, cell) || ho_handover_prepared(rrc, cell)) &&
            (floor_db == -INFINITY ||
             (most_db[s] >= floor_db && ho_cell_sinr_db(rrc->phy, cell) >= floor_db))) {
            best = cell;
            best_dbm = dbm;
        }
    }
    return best;
}

static double usable_db(const struct ho_rrc *rrc)
{
    return settings(rrc)->enabled ? settings(rrc)->qout_db : -INFINITY;
}

struct ho_cell *ho_find_cell(struct ho_rrc *rrc, int thread)
{
    struct ho_rlf *rlf = &rrc->rlf;

    if (rlf->state != HO_SEARCHING && rlf->state != HO_IDLE)
        return NULL;

    struct ho_cell *cell = best_cell(rrc, usable_db(rrc), thread);

    rlf->in_hole |=
        !cell && ho_to_ms(ho_rrc_now(rrc)) - rlf->failure.t_ms >= settings(rrc)->hole_ms;
    return cell;
}

void ho_select_cell(struct ho_rrc *rrc)
{
    struct ho_cell *cell = ho_find_cell(rrc, 0);

    if (!cell)
        return;
    if (!rrc->rlf.failure.tried_cell)
        rrc->rlf.failure.tried_cell = cell->object.id;
    if (ho_handover_recover(rrc, cell))
        return;
    rrc->rlf.selected = cell;
    ho_reserve_place(rrc->ran, cell);
    ho_pin_cell(rrc->phy, cell);
    step(rrc, HO_LINK_CELL_FOUND);
}

static void start_search(void *self)
{
    struct ho_rrc *rrc = self;

    ho_secondaries_suspend(rrc, "link_failure");
    rrc->user_plane->lost = true;
    rrc->handovers.from = NULL;
    start(rrc, &rrc->rlf.t311, settings(rrc)->t311_ms, "t311_start");
    ho_select_cell(rrc);
}

static void open_failure(struct ho_rrc *rrc, const struct ho_cell *cell, const char *cause,
                         ho_time lost, int state)
{
    struct ho_vector at = ho_rrc_position(rrc);

    ho_vicinity_mark(rrc->user_plane);
    rrc->rlf.failed = true;
    rrc->rlf.in_hole = false;
    rrc->rlf.failure = (struct ho_failure_record){
        .ue = rrc->ue->object.id,
        .t_ms = ho_to_ms(ho_rrc_now(rrc)),
        .cell = cell->object.id,
        .source = ho_cell_id(rrc->user_plane->cell),
        .cause = cause,
        .recovered_ms = NAN,
        .lost_ms = ho_to_ms(lost),
        .state = state,
        .x_m = at.x,
        .y_m = at.y,
        .z_m = at.z,
    };
}

static void fail_link(void *self)
{
    struct ho_rrc *rrc = self;

    stop_timers(rrc);
    ho_secondaries_suspend(rrc, "link_failure");
    ho_plane_detach(rrc->user_plane,
                    &(struct ho_departure){ rrc->ran->handover->forwarding, .fate = "link_failure",
                                            .failure_ms = rrc->rlf.failure.t_ms });
    ho_rrc_leave(rrc);
    start_search(rrc);
}

static void suspend_mcg(void *self)
{
    struct ho_rrc *rrc = self;

    stop_timers(rrc);
    ho_meas_clear(rrc);
    rrc->epoch++;
    rrc->rlf.access.fire = expire_t316;
    start(rrc, &rrc->rlf.access, rrc->ran->dual_connectivity->t316_ms, "t316_start");
    ho_mcg_start_recovery(rrc);
}

/* TS 38.300, 15.5.2, which has no class for coming back to the cell that failed. If that was a
 * target, it was the right cell at the right time, and only the access went wrong. */
static const char *classify(const struct ho_failure_record *failure)
{
    if (!failure->tried_cell)
        return "coverage";
    if (failure->tried_cell == failure->cell)
        return failure->state == 3 ? "access" : "coverage";
    if (!failure->blamed_source)
        return "too_late";
    return failure->tried_cell == failure->blamed_source ? "too_early" : "wrong_cell";
}

static void close_failure(struct ho_rrc *rrc, const struct ho_cell *cell, ho_time no_data)
{
    struct ho_rlf *rlf = &rrc->rlf;
    struct ho_failure_record *failure = &rlf->failure;

    if (!rlf->failed)
        return;
    rlf->failed = false;
    failure->recovered_ms = cell ? ho_to_ms(ho_rrc_now(rrc)) : NAN;
    failure->recovered_cell = ho_cell_id(cell);
    failure->no_data_ms = ho_to_ms(no_data);
    failure->class = rlf->in_hole ? "coverage" : classify(failure);
    ho_publish(rrc->ran->outlets.failure, failure);
    ho_policy_tell_failure(rrc->ran, failure);
}

static void begin_service(void *self)
{
    struct ho_rrc *rrc = self;

    ho_rlm_start(&rrc->primary->rlm);
    ho_secondaries_resume(rrc);
    ho_policy_tell_connection(rrc);
    close_failure(rrc, ho_pcell(rrc), rrc->user_plane->no_data);
    ho_handover_tell(rrc, HO_ON_RECOVERED);
    rrc->user_plane->no_data = 0;
}

static void request_access(struct ho_rrc *rrc, const struct ho_delay *delay, const char *kind)
{
    stop_timers(rrc);
    ho_handover_tell(rrc, HO_ON_REESTABLISH);
    note(rrc, kind);
    rrc->rlf.access.fire = finish_access;
    ho_timer_in(ho_rrc_queue(rrc), &rrc->rlf.access,
                ho_delay_draw(rrc->ran->sim, delay, &rrc->handovers.rng));
}

static void reestablish(void *self)
{
    request_access(self, &settings(self)->reestablish_ms, "reestablishment_request");
}

static void connect(void *self)
{
    request_access(self, &settings(self)->setup_ms, "setup_request");
}

static void go_idle(void *self)
{
    struct ho_rrc *rrc = self;

    rrc->user_plane->lost = true;
    ho_handover_tell(rrc, HO_ON_REESTABLISH);
    ho_plane_detach(rrc->user_plane, &(struct ho_departure){ HO_FORWARD_NONE, .fate = "idle" });
    note(rrc, "idle");
}

/* clang-format off */
#define IN(state) HO_BIT(HO_##state)
#define SERVED    (IN(IN_SYNC) | IN(OUT_OF_SYNC))
#define ACCESSING (IN(REESTABLISHING) | IN(CONNECTING))

static const struct ho_edge edges[] = {
    { 1, IN(ABSENT),             HO_LINK_JOIN,         HO_IN_SYNC,        begin_service },
    { 1, IN(IN_SYNC),            HO_LINK_N310,         HO_OUT_OF_SYNC,    start_t310 },
    { 1, IN(OUT_OF_SYNC),        HO_LINK_N311,         HO_IN_SYNC,        stop_t310 },
    { 1, SERVED,                 HO_LINK_FAILURE,      HO_SEARCHING,      fail_link },
    { 1, SERVED | IN(SEARCHING), HO_LINK_LEAVE,        HO_HANDING_OVER,   stop_timers },
    { 1, IN(HANDING_OVER),       HO_LINK_JOIN,         HO_IN_SYNC,        begin_service },
    { 1, IN(HANDING_OVER),       HO_LINK_ACCESS_FAILS, HO_SEARCHING,      start_search },
    { 1, IN(SEARCHING),          HO_LINK_CELL_FOUND,   HO_REESTABLISHING, reestablish },
    { 1, IN(SEARCHING),          HO_LINK_T311,         HO_IDLE,           go_idle },
    { 1, IN(IDLE),               HO_LINK_CELL_FOUND,   HO_CONNECTING,     connect },
    { 1, ACCESSING,              HO_LINK_JOIN,         HO_IN_SYNC,        begin_service },
    { 1, ACCESSING | IN(ABSENT), HO_LINK_NO_CELL,      HO_IDLE,           go_idle },

    { 1, SERVED,                 HO_LINK_MCG_FAILURE,  HO_MCG_FAILED,     suspend_mcg },
    { 1, IN(MCG_FAILED),         HO_LINK_LEAVE,        HO_HANDING_OVER,   stop_timers },
    { 1, IN(MCG_FAILED),         HO_LINK_FAILURE,      HO_SEARCHING,      fail_link },
    { 1, IN(MCG_FAILED),         HO_LINK_N310,         HO_IGNORED,        NULL },
    { 1, IN(MCG_FAILED),         HO_LINK_N311,         HO_IGNORED,        NULL },
};

const struct ho_machine ho_link_machine = {
    "link", NULL,
    (const char *const[]){ "absent", "in_sync", "out_of_sync", "handing_over", "searching",
                           "reestablishing", "idle", "connecting", "mcg_failed" },
    (const char *const[]){ "n310", "n311", "link_failure", "leave", "join", "access_fails",
                           "no_cell", "cell_found", "t311_expiry", "mcg_failure" },
    edges, HO_COUNT(edges),
};
/* clang-format on */

static void step(struct ho_rrc *rrc, enum ho_link_event event)
{
    const struct ho_edge *edge = ho_machine_edge(&ho_link_machine, 0, rrc->rlf.state, event);

    if (edge) {
        rrc->rlf.state = edge->next;
        rrc->user_plane->in_sync = edge->next == HO_IN_SYNC;
        edge->act(rrc);
    }
}

/* TR 36.839's entering condition, tested only as the link fails. No trigger has a part in it, so
 * other carriers, which are measured only if the policy asks, are judged by their true levels. */
static bool meets_reference_a3(const struct ho_rrc *rrc)
{
    const struct ho_cell *serving = ho_pcell(rrc);
    const float *dbm = ho_tracked_dbm(rrc->phy);
    double bar_db = settings(rrc)->reference_a3_db + ho_cell_offset_db(serving);

    for (int s = 0; s < rrc->ran->radio->tracked_count; s++) {
        const struct ho_cell *cell = rrc->phy->tracked.cells[s];

        if (!cell || cell == serving || cell->carrier->scg_only)
            continue;

        int own = ho_pcell_link(rrc)->index;
        float lead_db = cell->carrier == serving->carrier && !isnan(ho_l3_actual_dbm(rrc, s))
                            ? ho_l3_actual_dbm(rrc, s) - ho_l3_actual_dbm(rrc, own)
                            : dbm[s] - dbm[own];

        if (lead_db + ho_cell_offset_db(cell) +
                ho_pair_offset_db(&rrc->ran->pair_offsets, serving, cell) >
            bar_db)
            return true;
    }
    return false;
}

static void lose_source(struct ho_rrc *rrc, const char *timer, const char *kind)
{
    const struct ho_cell *cell = ho_pcell(rrc);
    const struct ho_handovers *history = &rrc->handovers;
    int state = ho_handover_under_way(rrc) || meets_reference_a3(rrc) ? 2 : 1;

    note(rrc, kind);
    rrc->rlf.expired = timer;
    ho_handover_tell(rrc, HO_ON_SOURCE_FAILS);
    if (!ho_pcell(rrc)) /* a DAPS handover goes on without its source */
        return;
    open_failure(rrc, cell, timer, ho_rrc_now(rrc), state);
    if (ho_rrc_now(rrc) - history->started <= ho_ms(settings(rrc)->recent_ms))
        rrc->rlf.failure.blamed_source = ho_cell_id(history->from);
    step(rrc, ho_mcg_can_recover(rrc) ? HO_LINK_MCG_FAILURE : HO_LINK_FAILURE);
}

void ho_rlf_end_recovery(struct ho_rrc *rrc, const char *cause)
{
    rrc->rlf.expired = cause;
    rrc->rlf.failure.lost_ms = ho_to_ms(ho_rrc_now(rrc));
    ho_handover_tell(rrc, HO_ON_SOURCE_FAILS);
    step(rrc, HO_LINK_FAILURE);
}

static void expire_t316(struct ho_timer *timer)
{
    struct ho_rrc *rrc = HO_OWNER(timer, struct ho_rrc, rlf.access);

    note(rrc, "t316_expiry");
    ho_rlf_end_recovery(rrc, "t316");
}

void ho_rlf_declare(struct ho_rrc *rrc, const char *cause)
{
    if (settings(rrc)->enabled && rrc->rlf.state != HO_MCG_FAILED)
        lose_source(rrc, cause, strcmp(cause, "rlc") ? "random_access_failure" : "rlc_failure");
}

static void expire_t310(struct ho_timer *timer)
{
    lose_source(HO_OWNER(timer, struct ho_rrc, rlf.t310), "t310", "t310_expiry");
}

static void expire_t312(struct ho_timer *timer)
{
    lose_source(HO_OWNER(timer, struct ho_rrc, rlf.t312), "t312", "t312_expiry");
}

/* A T312 of 0 expires only after the report that started it has been sent. */
static void yield_t312(struct ho_timer *timer)
{
    timer->fire = expire_t312;
    ho_timer_in(ho_rrc_queue(HO_OWNER(timer, struct ho_rrc, rlf.t312)), timer, 0);
}

static void expire_t311(struct ho_timer *timer)
{
    struct ho_rrc *rrc = HO_OWNER(timer, struct ho_rrc, rlf.t311);

    note(rrc, "t311_expiry");
    step(rrc, HO_LINK_T311);
}

static void join(struct ho_rrc *rrc, struct ho_cell *cell, const char *kind)
{
    if (cell) {
        ho_rrc_join(rrc, cell);
        ho_plane_switch_path(rrc->user_plane);
        note(rrc, kind);
    }
    step(rrc, cell ? HO_LINK_JOIN : HO_LINK_NO_CELL);
}

static struct ho_cell *unselect(struct ho_rrc *rrc)
{
    struct ho_cell *cell = rrc->rlf.selected;

    if (cell) {
        ho_release_place(rrc->ran, cell);
        ho_unpin_cell(rrc->phy, cell);
    }
    rrc->rlf.selected = NULL;
    return cell;
}

static void finish_access(struct ho_timer *timer)
{
    struct ho_rrc *rrc = HO_OWNER(timer, struct ho_rrc, rlf.access);
    struct ho_cell *cell = unselect(rrc);
    bool usable = !cell->off && ho_cell_sinr_db(rrc->phy, cell) >= usable_db(rrc);

    join(rrc, usable ? cell : NULL,
         rrc->rlf.state == HO_CONNECTING ? "setup_complete" : "reestablishment_complete");
}

void ho_rlf_open(struct ho_rrc *rrc)
{
    struct ho_rlf *rlf = &rrc->rlf;

    rlf->t310.fire = expire_t310;
    rlf->t311.fire = expire_t311;
    join(rrc, rrc->ue->cell ? rrc->ue->cell : best_cell(rrc, -INFINITY, 0), "attach");
}

void ho_rlf_close(struct ho_rrc *rrc)
{
    stop_timers(rrc);
    ho_timer_stop(&rrc->rlf.access);
    unselect(rrc);
    close_failure(rrc, NULL, rrc->user_plane->no_data);
    rrc->rlf.state = HO_ABSENT;
    rrc->user_plane->in_sync = false;
}

void ho_rlf_sync(struct ho_rrc *rrc, bool in_sync)
{
    step(rrc, in_sync ? HO_LINK_N311 : HO_LINK_N310);
}

void ho_rlf_suspend(struct ho_rrc *rrc, const struct ho_cell *target)
{
    if (rrc->rlf.state == HO_MCG_FAILED) {
        rrc->rlf.failure.tried_cell = target->object.id;
        rrc->rlf.failure.lost_ms = ho_to_ms(ho_rrc_now(rrc));
    }
    ho_user_plane_settle(rrc->user_plane);
    step(rrc, HO_LINK_LEAVE);
}

void ho_rlf_resume(struct ho_rrc *rrc)
{
    step(rrc, HO_LINK_JOIN);
}

void ho_rlf_access_failed(struct ho_rrc *rrc, const struct ho_cell *source,
                          const struct ho_cell *target, const char *cause, ho_time left)
{
    ho_user_plane_settle(rrc->user_plane);
    ho_plane_close_other(rrc->user_plane);
    if (rrc->rlf.failed) /* it was a recovery, which is tried only once */
        ho_handover_tell(rrc, HO_ON_REESTABLISH);
    else {
        open_failure(rrc, target, cause, left, 3);
        rrc->rlf.failure.blamed_source = source->object.id;
        rrc->user_plane->totals.outage +=
            ho_rrc_now(rrc) - ho_later(left, rrc->user_plane->counted_from);
    }
    step(rrc, HO_LINK_ACCESS_FAILS);
}

/* It is too early by TS 38.300, 15.5.2.2.2, though service never stopped. */
void ho_rlf_fell_back(struct ho_rrc *rrc, const struct ho_cell *target)
{
    struct ho_failure_record *failure = &rrc->rlf.failure;

    open_failure(rrc, target, "t304", ho_rrc_now(rrc), 3);
    failure->tried_cell = failure->blamed_source = ho_pcell(rrc)->object.id;
    ho_secondaries_resume(rrc);
    close_failure(rrc, ho_pcell(rrc), 0);
}

void ho_rlf_report_triggered(struct ho_rrc *rrc)
{
    struct ho_rlf *rlf = &rrc->rlf;
    double t312_ms = settings(rrc)->t312_ms;

    if (!ho_timer_running(&rlf->t310) || ho_timer_running(&rlf->t312) || isnan(t312_ms))
        return;
    rlf->t312.fire = ho_ms(t312_ms) ? expire_t312 : yield_t312;
    start(rrc, &rlf->t312, t312_ms, "t312_start");
}

/* Even signalling that cannot be lost needs a PSCell above the noise, as access to it does. */
bool ho_reaches_group(const struct ho_rrc *rrc, enum ho_group group)
{
    if (group == HO_MCG)
        return ho_link_carries_signalling(ho_pcell_link(rrc));
    return ho_link_carries_signalling(&rrc->secondaries->cells->serving.link) &&
           ho_access_succeeds(rrc->phy, ho_pscell(rrc));
}

bool ho_reaches_source(const struct ho_rrc *rrc)
{
    return ho_reaches_group(rrc, ho_signalling_group(rrc));
}

bool ho_reaches_target(struct ho_rrc *rrc, const struct ho_cell *target)
{
    return ho_access_succeeds(rrc->phy, target);
}
