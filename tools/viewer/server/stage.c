#include "tools/viewer/server/stage.h"

#include "core/base/wall.h"
#include "tools/viewer/server/settings.h"

#include <event2/bufferevent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define LEAST_SPEED 0.001
#define MOST_SPEED 1000.0
#define LONGEST_STRIDE_S 0.5 /* of the wall clock, so that Pause need not wait longer */

enum { MOST_VALUES = 256, MOST_STEPS = 8, REPLY_LIMIT_BYTES = 32 << 20 };

#define EACH_SIDE(side, stage) \
    for (__auto_type side = (stage)->sides; side < (stage)->sides + (stage)->side_count; side++)

static void drive(struct stage *stage);

static void replace(json_t **place, json_t *value)
{
    json_decref(*place);
    *place = value;
}

static void announce(struct stage *stage)
{
    stage->version++;
    if (stage->changed)
        stage->changed(stage->context);
}

static bool is_busy(const struct stage *stage)
{
    EACH_SIDE (side, stage)
        if (side->busy)
            return true;
    return false;
}

static ho_time last_end(const struct stage *stage)
{
    ho_time end = 0;

    EACH_SIDE (side, stage)
        end = ho_later(end, side->end);
    return end;
}

static void halt(struct stage *stage)
{
    stage->playing = stage->scouting = false;
    stage->steps = 0;
}

static void move_clock(struct stage *stage, ho_time t)
{
    stage->now = t < last_end(stage) ? t : HO_NEVER;
    stage->moved_s = ho_wall_seconds();
    stage->focus.from_ms = NAN;
    if (stage->now == HO_NEVER)
        halt(stage);
}

/* Unless it has an error, the side then starts afresh. */
static void drop_runner(struct side *side)
{
    if (side->runner)
        kill(-side->runner, SIGKILL);
    if (side->link)
        bufferevent_free(side->link);
    side->runner = 0;
    side->link = NULL;
    side->busy = side->drawn = side->stage->scouting = false;
    side->reached = 0;
}

static void retry(struct side *side)
{
    drop_runner(side);
    replace(&side->error, NULL);
}

static void fail(struct side *side, json_t *error)
{
    drop_runner(side);
    replace(&side->error, error);
    halt(side->stage);
}

static json_t *fault(const char *message)
{
    return json_pack("{ss si}", "message", message, "status", HO_FAILED);
}

static void take_picture(struct side *side, json_t *note, struct evbuffer *input, size_t bytes)
{
    if (side->data)
        evbuffer_free(side->data); /* it lasts while a connection is still sending it */
    side->data = evbuffer_new();
    evbuffer_remove_buffer(input, side->data, bytes);
    replace(&side->note, json_incref(note));
    side->data_version = side->stage->version + 1;
}

/* If the files have changed, the other side must not go on with the old ones. */
static void take_inputs(struct side *side, uint64_t hash)
{
    EACH_SIDE (other, side->stage)
        if (hash != side->input_hash && other != side && hash != other->input_hash)
            retry(other);
    side->input_hash = hash;
}

static void take_events(struct side *side, ho_time t, json_t *events)
{
    struct stage *stage = side->stage;
    json_t *event = NULL;
    size_t i = 0;

    if (t < stage->next)
        replace(&stage->events, json_array());
    stage->next = t;
    json_array_foreach (events, i, event) {
        json_object_set_new(event, "side", json_integer(side - stage->sides));
        json_array_append(stage->events, event);
    }
}

static void take_reply(struct side *side, const struct runner_reply *reply, json_t *note,
                       struct evbuffer *input)
{
    struct stage *stage = side->stage;

    side->busy = false;
    switch (reply->task) {
    case RUNNER_OPENED:
        if (!stage->sides->params && reply->small)
            stage->now = HO_NEVER; /* a lesson opens with all there is to see */
        side->end = reply->t;
        take_inputs(side, reply->input_hash);
        replace(&stage->scenario, json_incref(json_object_get(note, "scenario")));
        replace(&stage->lesson, json_incref(json_object_get(note, "lesson")));
        replace(&side->params, json_incref(json_object_get(note, "params")));
        break;
    case RUNNER_ADVANCE:
    case RUNNER_DRAW:
        side->reached = reply->t;
        side->pace = reply->pace > 0 ? reply->pace : side->pace;
        if (reply->task == RUNNER_DRAW)
            take_picture(side, note, input, reply->data_bytes);
        break;
    case RUNNER_SCOUT:
        if (stage->scouting && reply->t <= stage->next)
            take_events(side, reply->t, note);
        break;
    case RUNNER_FAILED:
        fail(side, json_incref(note));
        break;
    }
}

/* News waits for both sides, so that they are seen at the same time. A move without a picture is
 * none, or a slow page would always be behind, and never be the one waiting that gets one drawn. */
static void carry_on(struct stage *stage)
{
    drive(stage);

    bool news = !is_busy(stage);

    EACH_SIDE (side, stage)
        news &= side->drawn || !stage->playing;
    if (news || stage->scouting)
        announce(stage);
}

static void read_replies(struct bufferevent *link, void *context)
{
    struct side *side = context;
    struct evbuffer *input = bufferevent_get_input(link);
    struct runner_reply reply;

    while (side->link == link && evbuffer_copyout(input, &reply, sizeof reply) == sizeof reply) {
        size_t bytes = sizeof reply + reply.note_bytes + reply.data_bytes;

        if (bytes > REPLY_LIMIT_BYTES)
            fail(side, fault("the picture is too large for a live view; use `hosim run`"));
        else if (evbuffer_get_length(input) < bytes)
            return;
        else {
            evbuffer_drain(input, sizeof reply);

            json_t *note = json_loadb((char *)evbuffer_pullup(input, (ssize_t)reply.note_bytes),
                                      reply.note_bytes, 0, NULL);

            evbuffer_drain(input, reply.note_bytes);
            take_reply(side, &reply, note, input);
            json_decref(note);
        }
        carry_on(side->stage);
    }
}

static void lose_runner(struct bufferevent *link, short what, void *context)
{
    struct side *side = context;

    fail(side, fault("the run ended abruptly; it may have run out of memory"));
    carry_on(side->stage);
}

static void start_runner(struct side *side)
{
    int socket = -1;
    pid_t runner = runner_start(side->stage->options, side->values, &socket);

    if (runner < 0) {
        fail(side, fault("cannot start a process for the run"));
        return;
    }
    evutil_make_socket_nonblocking(socket);
    side->runner = runner;
    side->busy = true;
    side->link = bufferevent_socket_new(side->stage->base, socket, BEV_OPT_CLOSE_ON_FREE);
    bufferevent_setcb(side->link, read_replies, NULL, lose_runner, side);
    bufferevent_enable(side->link, EV_READ);
}

static void order(struct side *side, enum runner_task task)
{
    struct runner_order order = { task, side->stage->now, side->stage->focus };

    if (task != RUNNER_SCOUT)
        side->drawn = task == RUNNER_DRAW;
    side->busy = true;
    bufferevent_write(side->link, &order, sizeof order);
}

static void catch_up(struct side *side)
{
    const struct stage *stage = side->stage;
    bool wanted = stage->watched || !stage->playing;

    if (side->busy || side->error)
        return;
    if (!side->runner)
        start_runner(side);
    else if (side->reached != ho_earlier(stage->now, side->end) || (wanted && !side->drawn))
        order(side, wanted ? RUNNER_DRAW : RUNNER_ADVANCE);
}

static void drive(struct stage *stage)
{
    if (stage->scouting && !is_busy(stage)) {
        stage->scouting = false;
        stage->steps--;
        stage->focus.ue =
            json_integer_value(json_object_get(json_array_get(stage->events, 0), "ue"));
        move_clock(stage, stage->next);
    }
    EACH_SIDE (side, stage)
        catch_up(side);
    if (!stage->steps || is_busy(stage))
        return;
    stage->scouting = true;
    stage->next = HO_NEVER;
    replace(&stage->events, NULL);
    EACH_SIDE (side, stage)
        if (side->runner)
            order(side, RUNNER_SCOUT);
}

void stage_tick(struct stage *stage)
{
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
    if (!stage->playing || is_busy(stage))
        return;

    double stride_s = stage->speed * (ho_wall_seconds() - stage->moved_s);

    /* A run that cannot keep up holds the clock back. */
    EACH_SIDE (side, stage)
        if (side->reached < side->end)
            stride_s = fmin(stride_s, fmax(side->pace, 1) * LONGEST_STRIDE_S);
    if (stride_s < 0.001)
        return;
    move_clock(stage, ho_ms(round(ho_to_ms(stage->now) + 1000 * stride_s)));
    drive(stage);
}

static void add_side(struct stage *stage, json_t *values, json_t *params)
{
    stage->sides[stage->side_count++] = (struct side){ .stage = stage,
                                                       .values = values,
                                                       .params = json_incref(params),
                                                       .end = stage->sides->end,
                                                       .input_hash = stage->sides->input_hash };
}

static void remove_side(struct stage *stage)
{
    struct side *side = &stage->sides[--stage->side_count];

    retry(side);
    json_decref(side->values);
    json_decref(side->params);
    json_decref(side->note);
    if (side->data)
        evbuffer_free(side->data);
}

static void seek(struct stage *stage, ho_time t)
{
    stage->scouting = false;
    stage->steps = 0;
    replace(&stage->events, NULL);
    move_clock(stage, t);
    EACH_SIDE (side, stage)
        if (side->busy || side->error || side->reached > t || !t)
            retry(side);
}

/* Play and Step start over from the end, and try a side that has failed once more. */
static void resume(struct stage *stage)
{
    if (stage->now >= last_end(stage))
        seek(stage, 0);
    EACH_SIDE (side, stage)
        if (side->error)
            retry(side);
    stage->moved_s = ho_wall_seconds();
}

static const char *change_setting(struct stage *stage, json_t *order, bool reset)
{
    json_t *value = json_object_get(order, "value");
    const char *name = json_string_value(json_object_get(order, "name"));
    double index = json_number_value(json_object_get(order, "side"));

    if (!(index >= 0 && index < stage->side_count))
        return "there is no such side";

    struct side *side = &stage->sides[(int)index];

    if (reset)
        json_object_clear(side->values);
    else if (!name || !settings_allow(side->params, name, value))
        return "only a param of the script can be set: to a number, true, false or one of its "
               "choices";
    else if (json_object_size(side->values) >= MOST_VALUES && !json_object_get(side->values, name))
        return "too many params have been set";
    else
        json_object_set(side->values, name, value);
    replace(&stage->events, NULL);
    retry(side);
    return NULL;
}

static const char *refocus(struct stage *stage, json_t *order, double from_s)
{
    double ue = json_number_value(json_object_get(order, "ue"));

    if (!(ue >= 0 && ue <= HO_MAX_UES && from_s >= 0 && ho_seconds(from_s) < HO_NEVER))
        return "there is no such UE or time";
    stage->focus = (struct focus){ (int64_t)ue, 1000 * from_s };
    replace(&stage->events, NULL);
    EACH_SIDE (side, stage)
        side->drawn = false;
    return NULL;
}

static const char *carry_out(struct stage *stage, const char *action, json_t *order)
{
    json_t *value = json_object_get(order, "value");
    double number = json_is_number(value) ? json_number_value(value) : NAN;

    if (!strcmp(action, "set") || !strcmp(action, "reset"))
        return change_setting(stage, order, !strcmp(action, "reset"));
    if (!strcmp(action, "focus"))
        return refocus(stage, order, number);
    if (!strcmp(action, "play")) {
        halt(stage);
        resume(stage);
        replace(&stage->events, NULL);
        stage->playing = last_end(stage) > 0;
    } else if (!strcmp(action, "pause"))
        halt(stage);
    else if (!strcmp(action, "step")) {
        resume(stage);
        stage->playing = false;
        stage->steps += stage->steps < MOST_STEPS;
    } else if (!strcmp(action, "seek") && number >= 0)
        seek(stage, ho_seconds(number));
    else if (!strcmp(action, "speed") && number >= LEAST_SPEED && number <= MOST_SPEED)
        stage->speed = number;
    else if (!strcmp(action, "compare") && json_is_boolean(value)) {
        if (json_is_true(value) && stage->side_count < MOST_SIDES)
            add_side(stage, json_copy(stage->sides->values), stage->sides->params);
        else if (json_is_false(value) && stage->side_count > 1)
            remove_side(stage);
        replace(&stage->events, NULL);
    } else
        return "no such action, or its value is wrong";
    return NULL;
}

const char *stage_control(struct stage *stage, json_t *order)
{
    const char *action = json_string_value(json_object_get(order, "action"));
    const char *refusal = carry_out(stage, action ? action : "", order);

    if (!refusal) {
        drive(stage);
        announce(stage);
    }
    return refusal;
}

static int append(const char *bytes, size_t count, void *out)
{
    return evbuffer_add(out, bytes, count);
}

/* Leaves the object open, for members that are JSON already. */
static void begin_object(struct evbuffer *out, json_t *object)
{
    evbuffer_add(out, "{", 1);
    json_dump_callback(object, append, out, JSON_COMPACT | JSON_EMBED | JSON_REAL_PRECISION(15));
    json_decref(object);
}

void stage_describe(const struct stage *stage, int64_t seen, struct evbuffer *out)
{
    ho_time end = last_end(stage);

    begin_object(out,
                 json_pack("{sf sI sO sb sb sf sf sf sO? sO?}", "opened_s", stage->opened_s,
                           "version", (json_int_t)stage->version, "scenario", stage->scenario,
                           "playing", stage->playing, "busy", is_busy(stage), "speed", stage->speed,
                           "t_s", ho_to_seconds(ho_earlier(stage->now, end)), "end_s",
                           ho_to_seconds(end), "events", stage->events, "lesson", stage->lesson));
    EACH_SIDE (side, stage) {
        evbuffer_add_printf(out, side == stage->sides ? ",\"sides\":[" : ",");
        begin_object(out, json_pack("{sO sO sO? sO?}", "params", side->params, "values",
                                    side->values, "error", json_object_get(side->error, "message"),
                                    "shown", side->note));
        if (side->data && side->data_version > seen) {
            evbuffer_add_printf(out, ",\"data\":");
            evbuffer_add_buffer_reference(out, side->data);
        }
        evbuffer_add_printf(out, "}");
    }
    evbuffer_add_printf(out, "]}");
}

bool stage_open(struct stage *stage, struct ho_error *error)
{
    const struct side *side = stage->sides;

    prctl(PR_SET_CHILD_SUBREAPER, 1); /* for the fork of a runner that is dropped */
    stage->opened_s = ho_wall_seconds();
    stage->speed = 1;
    stage->version = 1;
    stage->focus.from_ms = NAN;
    add_side(stage, json_object(), NULL);
    drive(stage);
    while (!side->params && !side->error && !*stage->options->stop)
        event_base_loop(stage->base, EVLOOP_ONCE);
    if (side->params)
        return true;
    error->status =
        side->error ? json_integer_value(json_object_get(side->error, "status")) : HO_FAILED;
    snprintf(error->message, sizeof error->message, "%s",
             side->error ? json_string_value(json_object_get(side->error, "message"))
                         : "interrupted");
    return false;
}

void stage_close(struct stage *stage)
{
    while (stage->side_count)
        remove_side(stage);
    replace(&stage->events, NULL);
    replace(&stage->scenario, NULL);
    replace(&stage->lesson, NULL);
    while (wait(NULL) > 0)
        continue;
}
