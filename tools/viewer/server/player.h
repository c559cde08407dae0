/* What the page shows: one setting or two, and the clock that they share. */
#pragma once

#include "tools/viewer/server/runner.h"

#include <event2/buffer.h>
#include <event2/event.h>
#include <jansson.h>

enum { MOST_SIDES = 2 };

struct side {
    struct player *player;
    json_t *values; /* that the page has set, by name */

    pid_t runner; /* 0 for none */
    struct bufferevent *link;
    bool busy, drawn;
    ho_time reached, end;
    double pace;

    /* These outlast a runner, so that the last good picture stays. */
    json_t *params, *note, *error;
    uint64_t input_hash;
    struct evbuffer *data;
    int64_t data_version;
};

struct player {
    struct event_base *base;
    const struct ho_run_options *options;
    json_t *scenario; /* its path */
    json_t *lesson;   /* its text, if it is one */
    struct side sides[MOST_SIDES];
    int side_count;

    ho_time now; /* HO_NEVER at the end, wherever a setting puts that */
    bool playing;
    double speed, moved_s; /* the wall clock's time when `now` last moved */

    struct focus focus;

    int steps;          /* still to take */
    bool looking_ahead; /* for the next of them */
    ho_time next;       /* the earliest event found */
    json_t *events;     /* all that happens then */

    double opened_s; /* on the wall clock, by which a page knows a new server */
    bool watched;    /* whether anyone waits for news; else a playing run draws nothing */
    int64_t version; /* grows with each change */
    void (*changed)(void *context);
    void *context;
};

/* Opens the scenario, or returns false with `error` set. Close the player in either case. */
bool player_open(struct player *player, struct ho_error *error);
void player_close(struct player *player);

/* Moves the clock if it is playing, and sets idle runners to work. Call it for each frame. */
void player_tick(struct player *player);

/* Carries out an order of the page's, or returns why not. */
const char *player_control(struct player *player, json_t *order);

/* Adds the state as JSON, without the pictures that a page at version `seen` already has. */
void player_describe(const struct player *player, int64_t seen, struct evbuffer *out);
