#include "models/rrc/rlf.h"

#include "models/distribution/distribution.h"
#include "models/network/ue.h"
#include "models/phy/radio.h"
#include "models/rrc/policy_host.h"

static const struct ho_link_failure *settings(const struct ho_ue *ue)
{
    return ue->world->link_failure;
}

static void note(struct ho_ue *ue, const char *kind)
{
    ho_ue_event(ue, kind, ue->link.cell, ue->monitor.selected, NULL);
}

static void start(struct ho_ue *ue, struct ho_timer *timer, double ms, const char *kind)
{
    ho_timer_in(ho_ue_queue(ue), timer, ho_ms(ms));
    note(ue, kind);
}

static void stop(struct ho_ue *ue, struct ho_timer *timer, const char *kind)
{
    if (ho_timer_stop(timer))
        note(ue, kind);
}

static void start_t310(void *self)
{
    struct ho_ue *ue = self;

    start(ue, &ue->monitor.t310, settings(ue)->t310_ms, "t310_start");
}

void ho_monitor_stop_t312(struct ho_ue *ue)
{
    stop(ue, &ue->monitor.t312, "t312_stop");
}

static void stop_t310(void *self)
{
    struct ho_ue *ue = self;

    stop(ue, &ue->monitor.t310, "t310_stop");
    ho_monitor_stop_t312(ue);
}

static void stop_watching(void *self)
{
    struct ho_ue *ue = self;

    stop_t310(ue);
    stop(ue, &ue->monitor.t311, "t311_stop");
    ho_timer_stop(&ue->monitor.indication);
}

/* The strongest cell with room whose SINR is at least `floor_db`. */
static struct ho_cell *best_cell(struct ho_ue *ue, double floor_db)
{
    struct ho_cell *best = NULL;
    const float *most_db = ho_view_most_sinr_db(ue);
    float best_dbm = -INFINITY;

    for (int s = 0; s < ue->world->radio->slot_count; s++) {
        struct ho_cell *cell = ue->view.cells[s];
        float dbm = ho_view_dbm(ue)[s];
        bool better =
            dbm > best_dbm || (best && dbm == best_dbm && cell->object.id < best->object.id);

        if (better && (ho_cell_has_room(cell) || ho_handover_prepared(ue, cell)) &&
            (floor_db == -INFINITY ||
             (most_db[s] >= floor_db && ho_link_sinr_db(ue, cell) >= floor_db))) {
            best = cell;
            best_dbm = dbm;
        }
    }
    return best;
}

static double usable_db(const struct ho_ue *ue)
{
    return settings(ue)->enabled ? settings(ue)->qout_db : -INFINITY;
}

struct ho_cell *ho_monitor_scan(struct ho_ue *ue)
{
    struct ho_monitor *monitor = &ue->monitor;

    if (monitor->state != HO_SEARCHING && monitor->state != HO_IDLE)
        return NULL;

    struct ho_cell *cell = best_cell(ue, usable_db(ue));

    monitor->in_hole |=
        !cell && ho_to_ms(ho_now(ue->world)) - monitor->failure.t_ms >= settings(ue)->hole_ms;
    return cell;
}

void ho_monitor_search(struct ho_ue *ue)
{
    struct ho_cell *cell = ho_monitor_scan(ue);

    if (!cell)
        return;
    if (!ue->monitor.failure.tried_cell)
        ue->monitor.failure.tried_cell = cell->object.id;
    if (ho_handover_recover(ue, cell))
        return;
    ue->monitor.selected = cell;
    cell->admitted++;
    ho_monitor_step(ue, HO_LINK_CELL_FOUND);
}

static void start_search(void *self)
{
    struct ho_ue *ue = self;

    ue->link.lost = true;
    ue->handovers.from = NULL;
    start(ue, &ue->monitor.t311, settings(ue)->t311_ms, "t311_start");
    ho_monitor_search(ue);
}

static void open_failure(struct ho_ue *ue, const struct ho_cell *cell, const char *cause,
                         ho_time lost, int state)
{
    ho_vicinity_mark(ue);
    ue->monitor.failed = true;
    ue->monitor.in_hole = false;
    ue->monitor.failure = (struct ho_failure_record){
        .ue = ue->object.id,
        .t_ms = ho_to_ms(ho_now(ue->world)),
        .cell = cell->object.id,
        .source = ho_cell_id(ue->bearer.cell),
        .cause = cause,
        .recovered_ms = NAN,
        .lost_ms = ho_to_ms(lost),
        .state = state,
    };
}

static void fail_link(void *self)
{
    struct ho_ue *ue = self;
    const struct ho_handovers *history = &ue->handovers;
    bool recent = ho_now(ue->world) - history->started <= ho_ms(settings(ue)->recent_ms);

    ue->monitor.failure.blamed_source = recent ? ho_cell_id(history->from) : 0;
    stop_watching(ue);
    ho_bearer_detach(ue, ue->world->handover->forwarding, 0, "link_failure");
    ho_link_leave(ue);
    start_search(ue);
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

static void close_failure(struct ho_ue *ue, const struct ho_cell *cell, ho_time no_data)
{
    struct ho_monitor *monitor = &ue->monitor;
    struct ho_failure_record *failure = &monitor->failure;

    if (!monitor->failed)
        return;
    monitor->failed = false;
    failure->recovered_ms = cell ? ho_to_ms(ho_now(ue->world)) : NAN;
    failure->recovered_cell = ho_cell_id(cell);
    failure->no_data_ms = ho_to_ms(no_data);
    failure->class = monitor->in_hole ? "coverage" : classify(failure);
    ho_publish(ue->world->outlets.failure, failure);
    ho_controller_failure(ue->world, failure);
}

static void begin_watching(void *self)
{
    struct ho_ue *ue = self;

    ho_sync_restart(ue);
    ho_controller_connect(ue);
    close_failure(ue, ue->link.cell, ue->link.no_data);
    ho_handover_tell(ue, HO_ON_RECOVERED);
    ue->link.no_data = 0;
}

static void request_access(struct ho_ue *ue, const struct ho_delay *delay, const char *kind)
{
    stop_watching(ue);
    ho_handover_tell(ue, HO_ON_REESTABLISH);
    note(ue, kind);
    ho_timer_in(ho_ue_queue(ue), &ue->monitor.access,
                ho_delay_draw(ue->world->sim, delay, &ue->handovers.rng));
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
    struct ho_ue *ue = self;

    ue->link.lost = true;
    ho_handover_tell(ue, HO_ON_REESTABLISH);
    ho_bearer_detach(ue, HO_FORWARD_NONE, 0, "idle");
    note(ue, "idle");
}

/* clang-format off */
#define IN(state) HO_BIT(HO_##state)
#define SERVED    (IN(IN_SYNC) | IN(OUT_OF_SYNC))
#define ACCESSING (IN(REESTABLISHING) | IN(CONNECTING))

static const struct ho_edge edges[] = {
    { 1, IN(ABSENT),             HO_LINK_JOIN,         HO_IN_SYNC,        begin_watching },
    { 1, IN(IN_SYNC),            HO_LINK_N310,         HO_OUT_OF_SYNC,    start_t310 },
    { 1, IN(OUT_OF_SYNC),        HO_LINK_N311,         HO_IN_SYNC,        stop_t310 },
    { 1, IN(OUT_OF_SYNC),        HO_LINK_EXPIRY,       HO_SEARCHING,      fail_link },
    { 1, SERVED | IN(SEARCHING), HO_LINK_LEAVE,        HO_HANDING_OVER,   stop_watching },
    { 1, IN(HANDING_OVER),       HO_LINK_JOIN,         HO_IN_SYNC,        begin_watching },
    { 1, IN(HANDING_OVER),       HO_LINK_ACCESS_FAILS, HO_SEARCHING,      start_search },
    { 1, IN(SEARCHING),          HO_LINK_CELL_FOUND,   HO_REESTABLISHING, reestablish },
    { 1, IN(SEARCHING),          HO_LINK_T311,         HO_IDLE,           go_idle },
    { 1, IN(IDLE),               HO_LINK_CELL_FOUND,   HO_CONNECTING,     connect },
    { 1, ACCESSING,              HO_LINK_JOIN,         HO_IN_SYNC,        begin_watching },
    { 1, ACCESSING | IN(ABSENT), HO_LINK_NO_CELL,      HO_IDLE,           go_idle },
};

const struct ho_machine ho_link_machine = {
    "link", NULL,
    (const char *const[]){ "absent", "in_sync", "out_of_sync", "handing_over", "searching",
                           "reestablishing", "idle", "connecting" },
    (const char *const[]){ "n310", "n311", "t310_or_t312_expiry", "leave", "join", "access_fails",
                           "no_cell", "cell_found", "t311_expiry" },
    edges, HO_COUNT(edges),
};
/* clang-format on */

void ho_monitor_step(struct ho_ue *ue, enum ho_link_event event)
{
    const struct ho_edge *edge = ho_machine_edge(&ho_link_machine, 0, ue->monitor.state, event);

    if (edge) {
        ue->monitor.state = edge->next;
        edge->act(ue);
    }
}

/* TR 36.839's entering condition, tested only as the link fails. No trigger has a part in it, so
 * other carriers, which are measured only if the policy asks, are judged by their true levels. */
static bool meets_reference_a3(const struct ho_ue *ue)
{
    const struct ho_cell *serving = ue->link.cell;
    const float *filtered = ue->meter.filtered[HO_RSRP];
    double bar_db = settings(ue)->reference_a3_db + serving->cio_db + serving->carrier->offset_db;

    for (int s = 0; s < ue->world->radio->slot_count; s++) {
        const struct ho_cell *cell = ue->view.cells[s];

        if (!cell || cell == serving)
            continue;

        const float *dbm =
            cell->carrier == serving->carrier && !isnan(filtered[s]) ? filtered : ho_view_dbm(ue);

        if (dbm[s] - dbm[ue->link.slot] + cell->cio_db + cell->carrier->offset_db > bar_db)
            return true;
    }
    return false;
}

static void lose_source(struct ho_ue *ue, const char *timer, const char *kind)
{
    const struct ho_cell *cell = ue->link.cell;
    int state = ho_handover_under_way(ue) || meets_reference_a3(ue) ? 2 : 1;

    note(ue, kind);
    ue->monitor.expired = timer;
    ho_handover_tell(ue, HO_ON_SOURCE_FAILS);
    if (!ue->link.cell) /* a DAPS handover goes on without its source */
        return;
    open_failure(ue, cell, timer, ho_now(ue->world), state);
    ho_monitor_step(ue, HO_LINK_EXPIRY);
}

static void expire_t310(struct ho_timer *timer)
{
    lose_source(HO_OWNER(timer, struct ho_ue, monitor.t310), "t310", "t310_expiry");
}

static void expire_t312(struct ho_timer *timer)
{
    lose_source(HO_OWNER(timer, struct ho_ue, monitor.t312), "t312", "t312_expiry");
}

/* A T312 of 0 goes to the back of its instant, behind the report that started it. */
static void yield_t312(struct ho_timer *timer)
{
    timer->fire = expire_t312;
    ho_timer_in(ho_ue_queue(HO_OWNER(timer, struct ho_ue, monitor.t312)), timer, 0);
}

static void expire_t311(struct ho_timer *timer)
{
    struct ho_ue *ue = HO_OWNER(timer, struct ho_ue, monitor.t311);

    note(ue, "t311_expiry");
    ho_monitor_step(ue, HO_LINK_T311);
}

static void join(struct ho_ue *ue, struct ho_cell *cell, const char *kind)
{
    if (cell) {
        ho_link_join(ue, cell);
        ho_bearer_switch_path(ue);
        note(ue, kind);
    }
    ho_monitor_step(ue, cell ? HO_LINK_JOIN : HO_LINK_NO_CELL);
}

static struct ho_cell *unselect(struct ho_ue *ue)
{
    struct ho_cell *cell = ue->monitor.selected;

    if (cell)
        cell->admitted--;
    ue->monitor.selected = NULL;
    return cell;
}

static void finish_access(struct ho_timer *timer)
{
    struct ho_ue *ue = HO_OWNER(timer, struct ho_ue, monitor.access);
    struct ho_cell *cell = unselect(ue);
    bool usable = !cell->off && ho_link_sinr_db(ue, cell) >= usable_db(ue);

    join(ue, usable ? cell : NULL,
         ue->monitor.state == HO_CONNECTING ? "setup_complete" : "reestablishment_complete");
}

void ho_monitor_open(struct ho_ue *ue)
{
    struct ho_monitor *monitor = &ue->monitor;

    monitor->t310.fire = expire_t310;
    monitor->t311.fire = expire_t311;
    monitor->access.fire = finish_access;
    join(ue, ue->cell ? ue->cell : best_cell(ue, -INFINITY), "attach");
}

void ho_monitor_close(struct ho_ue *ue)
{
    stop_watching(ue);
    ho_timer_stop(&ue->monitor.access);
    unselect(ue);
    close_failure(ue, NULL, ue->link.no_data);
    ue->monitor.state = HO_ABSENT;
}

void ho_monitor_suspend(struct ho_ue *ue)
{
    ho_link_settle(ue);
    ho_monitor_step(ue, HO_LINK_LEAVE);
}

void ho_monitor_resume(struct ho_ue *ue)
{
    ho_monitor_step(ue, HO_LINK_JOIN);
}

void ho_monitor_access_failed(struct ho_ue *ue, const struct ho_cell *source,
                              const struct ho_cell *target, const char *cause, ho_time left)
{
    ho_link_settle(ue);
    if (ue->monitor.failed) /* it was a recovery, which is tried only once */
        ho_handover_tell(ue, HO_ON_REESTABLISH);
    else {
        open_failure(ue, target, cause, left, 3);
        ue->monitor.failure.blamed_source = source->object.id;
        ue->link.totals.outage += ho_now(ue->world) - ho_later(left, ue->counted_from);
    }
    ho_monitor_step(ue, HO_LINK_ACCESS_FAILS);
}

/* It is too early by TS 38.300, 15.5.2.2.2, though service never stopped. */
void ho_monitor_fell_back(struct ho_ue *ue, const struct ho_cell *target)
{
    struct ho_failure_record *failure = &ue->monitor.failure;

    open_failure(ue, target, "t304", ho_now(ue->world), 3);
    failure->tried_cell = failure->blamed_source = ue->link.cell->object.id;
    close_failure(ue, ue->link.cell, 0);
}

void ho_monitor_report_triggered(struct ho_ue *ue)
{
    struct ho_monitor *monitor = &ue->monitor;
    double t312_ms = settings(ue)->t312_ms;

    if (!ho_timer_running(&monitor->t310) || ho_timer_running(&monitor->t312) || isnan(t312_ms))
        return;
    monitor->t312.fire = ho_ms(t312_ms) ? expire_t312 : yield_t312;
    start(ue, &monitor->t312, t312_ms, "t312_start");
}
