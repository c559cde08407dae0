#include "tools/viewer/server/player.h"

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

#define EACH_SIDE(side, player) \
    for (__auto_type side = (player)->sides; side < (player)->sides + (player)->side_count; side++)

static void drive(struct player *player);

static void replace(json_t **place, json_t *value)
{
    json_decref(*place);
    *place = value;
}

static void announce(struct player *player)
{
    player->version++;
    if (player->changed)
        player->changed(player->context);
}

static bool is_busy(const struct player *player)
{
    EACH_SIDE (side, player)
        if (side->busy)
            return true;
    return false;
}

static ho_time last_end(const struct player *player)
{
    ho_time end = 0;

    EACH_SIDE (side, player)
        end = ho_later(end, side->end);
    return end;
}

static void halt(struct player *player)
{
    player->playing = player->looking_ahead = false;
    player->steps = 0;
}

static void move_clock(struct player *player, ho_time t)
{
    player->now = t < last_end(player) ? t : HO_NEVER;
    player->moved_s = ho_wall_seconds();
    player->focus.from_ms = NAN;
    if (player->now == HO_NEVER)
        halt(player);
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
    side->busy = side->drawn = side->player->looking_ahead = false;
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
    halt(side->player);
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
    side->data_version = side->player->version + 1;
}

/* If the files have changed, the other side must not go on with the old ones. */
static void take_inputs(struct side *side, uint64_t hash)
{
    EACH_SIDE (other, side->player)
        if (hash != side->input_hash && other != side && hash != other->input_hash)
            retry(other);
    side->input_hash = hash;
}

static void take_events(struct side *side, ho_time t, json_t *events)
{
    struct player *player = side->player;
    json_t *event = NULL;
    size_t i = 0;

    if (t < player->next)
        replace(&player->events, json_array());
    player->next = t;
    json_array_foreach (events, i, event) {
        json_object_set_new(event, "side", json_integer(side - player->sides));
        json_array_append(player->events, event);
    }
}

static void take_reply(struct side *side, const struct runner_reply *reply, json_t *note,
                       struct evbuffer *input)
{
    struct player *player = side->player;

    side->busy = false;
    switch (reply->task) {
    case RUNNER_OPENED:
        if (!player->sides->params && reply->small)
            player->now = HO_NEVER; /* a lesson opens with all there is to see */
        side->end = reply->t;
        take_inputs(side, reply->input_hash);
        replace(&player->scenario, json_incref(json_object_get(note, "scenario")));
        replace(&player->lesson, json_incref(json_object_get(note, "lesson")));
        replace(&side->params, json_incref(json_object_get(note, "params")));
        break;
    case RUNNER_ADVANCE:
    case RUNNER_DRAW:
        side->reached = reply->t;
        side->pace = reply->pace > 0 ? reply->pace : side->pace;
        if (reply->task == RUNNER_DRAW)
            take_picture(side, note, input, reply->data_bytes);
        break;
    case RUNNER_LOOK_AHEAD:
        if (player->looking_ahead && reply->t <= player->next)
            take_events(side, reply->t, note);
        break;
    case RUNNER_FAILED:
        fail(side, json_incref(note));
        break;
    }
}

/* News waits for both sides, so that they are seen at the same time. A move without a picture is
 * none, or a slow page would always be behind, and never be the one waiting that gets one drawn. */
static void carry_on(struct player *player)
{
    drive(player);

    bool news = !is_busy(player);

    EACH_SIDE (side, player)
        news &= side->drawn || !player->playing;
    if (news || player->looking_ahead)
        announce(player);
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
        carry_on(side->player);
    }
}

static void lose_runner(struct bufferevent *link, short what, void *context)
{
    struct side *side = context;

    fail(side, fault("the run ended abruptly; it may have run out of memory"));
    carry_on(side->player);
}

static void start_runner(struct side *side)
{
    int socket = -1;
    pid_t runner = runner_start(side->player->options, side->values, &socket);

    if (runner < 0) {
        fail(side, fault("cannot start a process for the run"));
        return;
    }
    evutil_make_socket_nonblocking(socket);
    side->runner = runner;
    side->busy = true;
    side->link = bufferevent_socket_new(side->player->base, socket, BEV_OPT_CLOSE_ON_FREE);
    bufferevent_setcb(side->link, read_replies, NULL, lose_runner, side);
    bufferevent_enable(side->link, EV_READ);
}

static void order(struct side *side, enum runner_task task)
{
    struct runner_order order = { task, side->player->now, side->player->focus };

    if (task != RUNNER_LOOK_AHEAD)
        side->drawn = task == RUNNER_DRAW;
    side->busy = true;
    bufferevent_write(side->link, &order, sizeof order);
}

static void catch_up(struct side *side)
{
    const struct player *player = side->player;
    bool wanted = player->watched || !player->playing;

    if (side->busy || side->error)
        return;
    if (!side->runner)
        start_runner(side);
    else if (side->reached != ho_earlier(player->now, side->end) || (wanted && !side->drawn))
        order(side, wanted ? RUNNER_DRAW : RUNNER_ADVANCE);
}

static void drive(struct player *player)
{
    if (player->looking_ahead && !is_busy(player)) {
        player->looking_ahead = false;
        player->steps--;
        player->focus.ue =
            json_integer_value(json_object_get(json_array_get(player->events, 0), "ue"));
        move_clock(player, player->next);
    }
    EACH_SIDE (side, player)
        catch_up(side);
    if (!player->steps || is_busy(player))
        return;
    player->looking_ahead = true;
    player->next = HO_NEVER;
    replace(&player->events, NULL);
    EACH_SIDE (side, player)
        if (side->runner)
            order(side, RUNNER_LOOK_AHEAD);
}

void player_tick(struct player *player)
{
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
    if (!player->playing || is_busy(player))
        return;

    double stride_s = player->speed * (ho_wall_seconds() - player->moved_s);

    /* A run that cannot keep up holds the clock back. */
    EACH_SIDE (side, player)
        if (side->reached < side->end)
            stride_s = fmin(stride_s, fmax(side->pace, 1) * LONGEST_STRIDE_S);
    if (stride_s < 0.001)
        return;
    move_clock(player, ho_ms(round(ho_to_ms(player->now) + 1000 * stride_s)));
    drive(player);
}

static void add_side(struct player *player, json_t *values, json_t *params)
{
    player->sides[player->side_count++] = (struct side){ .player = player,
                                                         .values = values,
                                                         .params = json_incref(params),
                                                         .end = player->sides->end,
                                                         .input_hash = player->sides->input_hash };
}

static void remove_side(struct player *player)
{
    struct side *side = &player->sides[--player->side_count];

    retry(side);
    json_decref(side->values);
    json_decref(side->params);
    json_decref(side->note);
    if (side->data)
        evbuffer_free(side->data);
}

static void seek(struct player *player, ho_time t)
{
    player->looking_ahead = false;
    player->steps = 0;
    replace(&player->events, NULL);
    move_clock(player, t);
    EACH_SIDE (side, player)
        if (side->busy || side->error || side->reached > t || !t)
            retry(side);
}

/* Play and Step start over from the end, and try a side that has failed once more. */
static void resume(struct player *player)
{
    if (player->now >= last_end(player))
        seek(player, 0);
    EACH_SIDE (side, player)
        if (side->error)
            retry(side);
    player->moved_s = ho_wall_seconds();
}

static const char *change_setting(struct player *player, json_t *order, bool reset)
{
    json_t *value = json_object_get(order, "value");
    const char *name = json_string_value(json_object_get(order, "name"));
    double index = json_number_value(json_object_get(order, "side"));

    if (!(index >= 0 && index < player->side_count))
        return "there is no such side";

    struct side *side = &player->sides[(int)index];

    if (reset)
        json_object_clear(side->values);
    else if (!name || !settings_allow(side->params, name, value))
        return "only a param of the script can be set: to a number, true, false or one of its "
               "choices";
    else if (json_object_size(side->values) >= MOST_VALUES && !json_object_get(side->values, name))
        return "too many params have been set";
    else
        json_object_set(side->values, name, value);
    replace(&player->events, NULL);
    retry(side);
    return NULL;
}

static const char *refocus(struct player *player, json_t *order, double from_s)
{
    double ue = json_number_value(json_object_get(order, "ue"));

    if (!(ue >= 0 && ue <= HO_MAX_UES && from_s >= 0 && ho_seconds(from_s) < HO_NEVER))
        return "there is no such UE or time";
    player->focus = (struct focus){ (int64_t)ue, 1000 * from_s };
    replace(&player->events, NULL);
    EACH_SIDE (side, player)
        side->drawn = false;
    return NULL;
}

static const char *carry_out(struct player *player, const char *action, json_t *order)
{
    json_t *value = json_object_get(order, "value");
    double number = json_is_number(value) ? json_number_value(value) : NAN;

    if (!strcmp(action, "set") || !strcmp(action, "reset"))
        return change_setting(player, order, !strcmp(action, "reset"));
    if (!strcmp(action, "focus"))
        return refocus(player, order, number);
    if (!strcmp(action, "play")) {
        halt(player);
        resume(player);
        replace(&player->events, NULL);
        player->playing = last_end(player) > 0;
    } else if (!strcmp(action, "pause"))
        halt(player);
    else if (!strcmp(action, "step")) {
        resume(player);
        player->playing = false;
        player->steps += player->steps < MOST_STEPS;
    } else if (!strcmp(action, "seek") && number >= 0)
        seek(player, ho_seconds(number));
    else if (!strcmp(action, "speed") && number >= LEAST_SPEED && number <= MOST_SPEED)
        player->speed = number;
    else if (!strcmp(action, "compare") && json_is_boolean(value)) {
        if (json_is_true(value) && player->side_count < MOST_SIDES)
            add_side(player, json_copy(player->sides->values), player->sides->params);
        else if (json_is_false(value) && player->side_count > 1)
            remove_side(player);
        replace(&player->events, NULL);
    } else
        return "no such action, or its value is wrong";
    return NULL;
}

const char *player_control(struct player *player, json_t *order)
{
    const char *action = json_string_value(json_object_get(order, "action"));
    const char *refusal = carry_out(player, action ? action : "", order);

    if (!refusal) {
        drive(player);
        announce(player);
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

void player_describe(const struct player *player, int64_t seen, struct evbuffer *out)
{
    ho_time end = last_end(player);

    begin_object(
        out, json_pack("{sf sI sO sb sb sf sf sf sO? sO?}", "opened_s", player->opened_s, "version",
                       (json_int_t)player->version, "scenario", player->scenario, "playing",
                       player->playing, "busy", is_busy(player), "speed", player->speed, "t_s",
                       ho_to_seconds(ho_earlier(player->now, end)), "end_s", ho_to_seconds(end),
                       "events", player->events, "lesson", player->lesson));
    EACH_SIDE (side, player) {
        evbuffer_add_printf(out, side == player->sides ? ",\"sides\":[" : ",");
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

bool player_open(struct player *player, struct ho_error *error)
{
    const struct side *side = player->sides;

    prctl(PR_SET_CHILD_SUBREAPER, 1); /* for the fork of a runner that is dropped */
    player->opened_s = ho_wall_seconds();
    player->speed = 1;
    player->version = 1;
    player->focus.from_ms = NAN;
    add_side(player, json_object(), NULL);
    drive(player);
    while (!side->params && !side->error && !*player->options->stop)
        event_base_loop(player->base, EVLOOP_ONCE);
    if (side->params)
        return true;
    error->status =
        side->error ? json_integer_value(json_object_get(side->error, "status")) : HO_FAILED;
    snprintf(error->message, sizeof error->message, "%s",
             side->error ? json_string_value(json_object_get(side->error, "message"))
                         : "interrupted");
    return false;
}

void player_close(struct player *player)
{
    while (player->side_count)
        remove_side(player);
    replace(&player->events, NULL);
    replace(&player->scenario, NULL);
    replace(&player->lesson, NULL);
    while (wait(NULL) > 0)
        continue;
}
