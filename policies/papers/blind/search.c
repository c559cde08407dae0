/* A failure is silence. Since reports take time to arrive, an attempt is given up only when the UE
 * is next heard from, although its gaps close on time. */
#include "policies/papers/blind/search.h"

#include "models/network/topics.h"
#include "models/rrc/topics.h"
#include "policies/papers/blind/score.h"

HO_TOPIC(opportunity, HO_OPPORTUNITY_FIELDS, "opportunities", HO_LEVEL_EVENTS,
         "A row for each chance to open gaps and look for the top layer, with its prediction.");

struct ho_searching {
    HO_SEARCH_MEMBERS
};

enum { ON_TOP_LAYER = HO_OWN_TRIGGERS, ON_REQUEST };

static struct ho_host *host_of(const struct ho_seeker *seeker)
{
    return seeker->policy->search.host;
}

static struct ho_queue *queue_of(const struct ho_seeker *seeker)
{
    return &host_of(seeker)->sim->queue;
}

static void configure(const struct ho_seeker *seeker, int number, const struct ho_trigger *trigger)
{
    host_of(seeker)->configure(host_of(seeker), seeker->ue, number, trigger);
}

static bool is_top(const struct ho_searching *p, int cell)
{
    return p->search.host->cell(p->search.host, cell).rat == p->search.top;
}

bool ho_search_has_found(const struct ho_search *search, int ue)
{
    struct ho_host *host = search->host;
    struct ho_secondary_reading cells[HO_MAX_SECONDARIES];

    return host->secondaries(host, ue, cells) && cells->role == HO_PSCELL &&
           host->cell(host, cells->reading.cell).rat == search->top;
}

/* The next opportunity needs a fresh position and level. */
static void ask_for_report(struct ho_timer *timer)
{
    configure(HO_OWNER(timer, struct ho_seeker, asker), ON_REQUEST,
              &(struct ho_trigger){
                  .event = HO_PERIODIC, .report_amount = 1, .carriers = HO_CARRIERS_SERVING });
}

static void close_gaps(struct ho_timer *timer)
{
    ho_timer_stop(timer);
    configure(HO_OWNER(timer, struct ho_seeker, closer), ON_TOP_LAYER, NULL);
}

static ho_time next_opportunity(const struct ho_seeker *seeker)
{
    const struct ho_searching *p = seeker->policy;
    double wait_ms = fmax(p->retry_ms, fmin(ldexp(p->retry_ms, seeker->tries - 1), p->backoff_ms));

    return ho_later(seeker->waits_from + ho_ms(wait_ms), seeker->gaps_end + 1);
}

/* Before that instant's tick, which then sends the report. */
static void await_opportunity(struct ho_seeker *seeker)
{
    ho_timer_at(queue_of(seeker), &seeker->asker,
                ho_later(next_opportunity(seeker), queue_of(seeker)->now), HO_PHASE_SCRIPT);
}

static void publish(struct ho_seeker *seeker, const char *outcome)
{
    seeker->pending = false;
    seeker->latest.outcome = outcome;
    ho_publish(seeker->policy->search.opportunities, &seeker->latest);
}

static void judge(struct ho_seeker *seeker, bool success)
{
    const struct ho_search *search = &seeker->policy->search;

    publish(seeker, success ? "success" : "failure");
    ho_score_attempt(search->score, &seeker->latest, success);
    if (search->learn)
        search->learn(seeker->policy, &seeker->latest, success);
}

/* For something other than B2 that happened at `t`. */
static void give_up(struct ho_seeker *seeker, ho_time t)
{
    if (seeker->pending && t > seeker->gaps_end && !seeker->shut)
        judge(seeker, false);
    else if (seeker->pending)
        publish(seeker, "cancelled");
}

/* While s-Measure keeps the gaps shut, silence says nothing of the top layer. */
static void heed_s_measure(struct ho_seeker *seeker)
{
    if (!seeker->pending || seeker->shut || queue_of(seeker)->now > seeker->gaps_end)
        return;
    seeker->shut = host_of(seeker)->above_s_measure(host_of(seeker), seeker->ue);
    if (seeker->shut)
        seeker->tries--;
}

static void hear_sample(void *context, const void *record)
{
    struct ho_host *host = context;

    heed_s_measure(host->memory(host, ((const struct ho_sample_record *)record)->ue));
}

static void consider(struct ho_seeker *seeker, const struct ho_report *report)
{
    struct ho_searching *p = seeker->policy;
    struct ho_host *host = p->search.host;
    struct ho_vector at = report->position_m;
    struct ho_vector mast = host->cell(host, report->serving.cell).position_m;
    struct ho_trigger b2 = ho_layer_trigger(p, HO_B2, p->a1_dbm);
    ho_time result = host->first_result(host, seeker->ue, &b2);

    give_up(seeker, report->sent);
    seeker->waits_from = report->sent;
    seeker->latest = (struct ho_opportunity_record){
        .t_ms = ho_to_ms(report->sent),
        .ue = seeker->ue,
        .cell = report->serving.cell,
        .x_m = at.x,
        .y_m = at.y,
        .distance_m = hypot(at.x - mast.x, at.y - mast.y),
        .rsrp_dbm = report->serving.value[HO_RSRP],
        .probability = NAN,
        .result_ms = ho_to_ms(result),
    };
    if (p->search.advise(p, &seeker->latest)) {
        seeker->pending = true;
        seeker->tries++;
        seeker->gaps_end = result + ho_ms(b2.ttt_ms);
        seeker->shut = false;
        heed_s_measure(seeker);
        b2.threshold2_dbm = p->b2_dbm;
        configure(seeker, ON_TOP_LAYER, &b2);
        ho_timer_at(queue_of(seeker), &seeker->closer, seeker->gaps_end, HO_PHASE_LAST);
    } else {
        publish(seeker, "skipped");
        ho_score_skip(p->search.score, &seeker->latest);
    }
    await_opportunity(seeker);
}

/* Ends any search, and waits for the opposite change in the cell. */
static void set_poor(struct ho_seeker *seeker, int cell, bool poor, ho_time t)
{
    const struct ho_searching *p = seeker->policy;
    bool top = is_top(p, cell);
    double poor_dbm = top ? p->leave_dbm : p->a2_dbm, good_dbm = top ? p->b2_dbm : p->a1_dbm;

    give_up(seeker, t);
    close_gaps(&seeker->closer);
    ho_timer_stop(&seeker->asker);
    configure(seeker, ON_REQUEST, NULL);
    seeker->poor = poor;
    seeker->tries = 0;
    ho_layer_watch(p, p->search.host, seeker->ue, poor, poor ? good_dbm : poor_dbm, top);
    ho_score_searching(p->search.score, seeker->ue, poor && !top);
}

static int take_top_cell(struct ho_seeker *seeker, const struct ho_report *report)
{
    for (int i = 0; seeker->pending && i < report->count; i++) {
        if (!is_top(seeker->policy, report->neighbours[i].cell))
            continue;
        judge(seeker, true);
        close_gaps(&seeker->closer);
        seeker->tries = 0;
        seeker->waits_from = report->sent;
        await_opportunity(seeker); /* in case the handover comes to nothing */
        return report->neighbours[i].cell;
    }
    return HO_STAY;
}

/* B2 lists the SCG's cells too, but none of them can take the PCell's place. */
static int fall_back(struct ho_host *host, const struct ho_report *report)
{
    for (int i = 0; i < report->count; i++)
        if (!host->cell(host, report->neighbours[i].cell).scg_only)
            return report->neighbours[i].cell;
    return HO_STAY;
}

int ho_search_decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    struct ho_seeker *seeker = host->memory(host, report->ue);
    int cell = report->serving.cell;

    if (report->trigger == ON_TOP_LAYER)
        return take_top_cell(seeker, report);
    if (report->trigger == HO_ON_FALLBACK)
        return fall_back(host, report);
    if (report->trigger != HO_ON_SERVING && report->trigger != ON_REQUEST)
        return ho_decide_strongest(self, host, report);
    if (report->trigger == HO_ON_SERVING && seeker->poor != (report->event == HO_A2))
        set_poor(seeker, cell, !seeker->poor, report->sent);
    if (!seeker->poor || is_top(self, cell))
        return HO_STAY;
    if (ho_search_has_found(&seeker->policy->search, report->ue)) {
        give_up(seeker, report->sent);
        seeker->waits_from = report->sent;
        await_opportunity(seeker);
    } else if (!seeker->latest.ue || report->sent >= next_opportunity(seeker))
        consider(seeker, report);
    else
        await_opportunity(seeker);
    return HO_STAY;
}

void ho_search_connect(void *self, struct ho_host *host, int ue, int cell)
{
    struct ho_seeker *seeker = host->memory(host, ue);

    seeker->policy = self;
    seeker->ue = ue;
    seeker->asker.fire = ask_for_report;
    seeker->closer.fire = close_gaps;
    ho_layer_follow_a3(self, host, ue);
    set_poor(seeker, cell, false, host->sim->queue.now);
}

/* A UE's totals are published when it departs, or the run ends. */
static void see_off(void *context, const void *record)
{
    struct ho_host *host = context;

    give_up(host->memory(host, ((const struct ho_ue_record *)record)->ue), host->sim->queue.now);
}

static bool has_lower_layer(const struct ho_searching *p)
{
    for (int cell = 1; cell <= p->search.host->cell_count; cell++)
        if (!is_top(p, cell))
            return true;
    return false;
}

void ho_search_start(void *self, struct ho_host *host, ho_adviser *advise)
{
    struct ho_searching *p = self;

    p->search = (struct ho_search){
        .host = host,
        .top = ho_layer_top(p, host),
        .usable_dbm = p->b2_dbm + p->hysteresis_db,
        .advise = advise,
        .opportunities = ho_outlet(&host->sim->bus, &ho_opportunity_topic),
    };
    p->search.score = ho_score_open(&p->search);
    ho_subscribe(&host->sim->bus, &ho_ue_topic, see_off, host);
    ho_subscribe(&host->sim->bus, &ho_sample_topic, hear_sample, host);
    if (!has_lower_layer(p))
        ho_note(
            host->sim,
            ho_format(&host->sim->scope,
                      "%s has no layer to look for, as all the cells' carriers have the same rat",
                      ho_module_path(p->object.module).text));
}

void ho_search_finish(void *self, struct ho_host *host)
{
    ho_score_publish(((struct ho_searching *)self)->search.score);
}

double ho_search_draw(const struct ho_search *search,
                      const struct ho_opportunity_record *opportunity)
{
    struct ho_rng rng = ho_run_rng(search->host->sim, "opportunity", opportunity->ue, 0);

    rng.index = (uint64_t)ho_ms(opportunity->t_ms);
    return ho_uniform(&rng);
}

void ho_search_make(struct ho_sim *sim, void *self)
{
    const struct ho_searching *p = self;
    struct ho_phrase path = ho_module_path(p->object.module);

    if (p->a1_dbm < p->a2_dbm)
        ho_refuse(sim, p, "%s.a1_dbm (%g) must be at least a2_dbm (%g)", path.text, p->a1_dbm,
                  p->a2_dbm);
    if (p->backoff_ms > 0 && p->backoff_ms < p->retry_ms)
        ho_refuse(sim, p,
                  "%s.backoff_ms (%g) is the longest wait, so must be 0 or at least retry_ms (%g)",
                  path.text, p->backoff_ms, p->retry_ms);
    if (p->b2_dbm < p->leave_dbm)
        ho_refuse(sim, p,
                  "%s.b2_dbm (%g) must be at least leave_dbm (%g), or a UE would move to a cell "
                  "that is poor",
                  path.text, p->b2_dbm, p->leave_dbm);
}
