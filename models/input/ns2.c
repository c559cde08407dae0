/* ns-2's movement commands, which may come in any order:
 *
 *     $node_(0) set X_ 150
 *     $ns_ at 2.5 "$node_(0) setdest 170 90 12"
 *
 * What ns-2 cannot say, `hosim export` writes after "#hosim", which is a comment to others: the
 * commands `arrive`, `leave` and `flyto X Y Z SPEED`. */
#include "models/input/lines.h"
#include "models/input/movement.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PARAMS(X)
HO_PARAMS(PARAMS);

enum verb { SET, GO, ARRIVE, LEAVE };
enum { BEFORE_START = -1 };

struct command {
    int node, line;
    enum verb verb;
    double t_s, speed_mps;
    struct ho_vector to_m; /* NaN where it is not given */
};

struct node {
    struct ho_movement_log *log;
    struct ho_lines *lines;
    struct ho_phrase name;
    struct ho_fix now, goal;
    bool present;
};

static double coordinate(const struct ho_lines *lines, int word)
{
    return ho_lines_number(lines, word, "a coordinate", -HO_MAX_M, HO_MAX_M);
}

static int node_number(const struct ho_lines *lines, int word)
{
    const char *text = ho_lines_word(lines, word);
    char digits[10] = "";
    int end = 0;

    if (sscanf(text, "$%*[^(](%9[0-9])%n", digits, &end) != 1 || !end || text[end])
        HO_LINES_REFUSE(lines, "expected a node, as in $node_(0), not \"%.60s\"", text);
    return (int)strtol(digits, NULL, 10);
}

/* False for a comment, and for the hop counts that ns-2's `setdest` tool writes to $god_. */
static bool parse(const struct ho_lines *lines, struct command *c)
{
    int word = ho_lines_is(lines, 0, "#hosim");

    *c = (struct command){ .line = lines->line, .t_s = BEFORE_START, .to_m = { NAN, NAN, NAN } };
    if (*ho_lines_word(lines, word) == '#')
        return false;
    if (ho_lines_is(lines, word + 1, "at")) {
        c->t_s = ho_lines_number(lines, word + 2, "the time", 0, HO_MAX_S);
        word += 3;
    }
    if (ho_lines_is(lines, word, "$god_"))
        return false;
    c->node = node_number(lines, word++);

    bool timed = c->t_s != BEFORE_START, flies = ho_lines_is(lines, word, "flyto");
    double *axis = ho_lines_is(lines, word + 1, "X_")   ? &c->to_m.x
                   : ho_lines_is(lines, word + 1, "Y_") ? &c->to_m.y
                   : ho_lines_is(lines, word + 1, "Z_") ? &c->to_m.z
                                                        : NULL;

    if (axis && ho_lines_is(lines, word, "set")) {
        *axis = coordinate(lines, word += 2);
    } else if (timed && (flies || ho_lines_is(lines, word, "setdest"))) {
        c->verb = GO;
        c->to_m.x = coordinate(lines, ++word);
        c->to_m.y = coordinate(lines, ++word);
        c->to_m.z = flies ? coordinate(lines, ++word) : NAN;
        c->speed_mps = ho_lines_number(lines, ++word, "the speed", 0, 1e15);
    } else if (timed && (ho_lines_is(lines, word, "arrive") || ho_lines_is(lines, word, "leave"))) {
        c->verb = ho_lines_is(lines, word, "arrive") ? ARRIVE : LEAVE;
    } else {
        HO_LINES_REFUSE(lines, "expected set X_, Y_ or Z_, or a setdest with a time, not \"%.60s\"",
                        ho_lines_word(lines, word));
    }
    if (++word < lines->words.count && *ho_lines_word(lines, word) != '#')
        HO_LINES_REFUSE(lines, "\"%.60s\" follows the end of the command",
                        ho_lines_word(lines, word));
    return true;
}

static int in_order(const void *left, const void *right)
{
    const struct command *a = left, *b = right;

    if (a->node != b->node)
        return a->node - b->node;
    return a->t_s != b->t_s ? (a->t_s < b->t_s ? -1 : 1) : a->line - b->line;
}

static void record(const struct node *n)
{
    const char *fault =
        n->present ? ho_movement_add(n->log, 0, n->name.text, n->now.t_s, n->now.at_m) : NULL;

    if (fault)
        HO_LINES_REFUSE(n->lines, "%s", fault);
}

static void advance(struct node *n, double t_s)
{
    if (n->now.t_s < n->goal.t_s && n->goal.t_s <= t_s) {
        n->now = n->goal;
        record(n);
    }
    if (t_s <= n->now.t_s)
        return;
    if (t_s < n->goal.t_s) {
        double part = (t_s - n->now.t_s) / (n->goal.t_s - n->now.t_s);

        n->now.at_m.x += part * (n->goal.at_m.x - n->now.at_m.x);
        n->now.at_m.y += part * (n->goal.at_m.y - n->now.at_m.y);
        n->now.at_m.z += part * (n->goal.at_m.z - n->now.at_m.z);
    }
    n->now.t_s = t_s;
    record(n);
}

/* A command ends the move that is under way. */
static void obey(struct node *n, const struct command *c)
{
    struct ho_vector from = n->now.at_m;
    struct ho_vector to = { isnan(c->to_m.x) ? from.x : c->to_m.x,
                            isnan(c->to_m.y) ? from.y : c->to_m.y,
                            isnan(c->to_m.z) ? from.z : c->to_m.z };

    n->goal = n->now;
    if (c->verb == GO && c->speed_mps > 0)
        n->goal = (struct ho_fix){
            c->t_s + hypot(hypot(to.x - from.x, to.y - from.y), to.z - from.z) / c->speed_mps, to
        };
    if (c->verb == SET)
        n->now.at_m = to;
    if (c->verb == ARRIVE || c->verb == LEAVE)
        n->present = c->verb == ARRIVE;
}

/* Logs one node, from its commands. */
static void follow(struct node *n, const struct command *c, const struct command *end)
{
    n->present = true;
    for (const struct command *later = c; later < end; later++)
        n->present &= later->verb != ARRIVE;
    n->now.at_m = (struct ho_vector){ NAN, NAN, 0 };
    n->lines->line = c->line;
    for (; c < end && c->t_s <= 0 && c->verb == SET; c++)
        obey(n, c);
    if (isnan(n->now.at_m.x) || isnan(n->now.at_m.y))
        HO_LINES_REFUSE(n->lines, "node %s has no starting place: it needs set X_ and set Y_",
                        n->name.text);
    record(n);
    for (; c < end; c++) {
        advance(n, c->t_s);
        n->lines->line = c->line;
        obey(n, c);
        /* X_, Y_ and Z_ at one time are one jump. */
        if (c->verb == ARRIVE ||
            (c->verb == SET && !(c + 1 < end && c[1].verb == SET && c[1].t_s == c->t_s)))
            record(n);
    }
    advance(n, n->goal.t_s);
}

static void read_file(const void *self, struct ho_movement_log *log)
{
    struct ho_scope *scope = &log->sim->scope;
    struct ho_lines lines = ho_lines_open(log->sim, log->path, "an ns-2 file", " \t\";");
    HO_LIST(struct command) commands = { 0 };
    HO_LIST(struct node) nodes = { 0 };
    double end_s = 0;

    for (struct command command; ho_lines_next(&lines);)
        if (parse(&lines, &command))
            HO_PUSH(scope, commands, command);
    if (!commands.count)
        return;
    qsort(commands.at, (size_t)commands.count, sizeof *commands.at, in_order);
    for (int first = 0, end = 0; first < commands.count; first = end) {
        struct node node = { .log = log, .lines = &lines };

        while (end < commands.count && commands.at[end].node == commands.at[first].node)
            end++;
        snprintf(node.name.text, sizeof node.name.text, "%d", commands.at[first].node);
        follow(&node, commands.at + first, commands.at + end);
        end_s = fmax(end_s, node.now.t_s);
        log->endless = end_s == 0 && node.present;
        HO_PUSH(scope, nodes, node);
    }
    HO_EACH (node, nodes)
        advance(node, end_s);
    ho_free(scope, commands.at);
    ho_free(scope, nodes.at);
}

HO_MODULE(ho_movement_model, movement_ns2) = {
    { HO_NAMED("movement", "ns2"),
      .doc = "The nodes of an ns-2 movement file, as ns-3 reads it, for `placement.file`." },
    .endings = "ns_movements|ns2|ns|tcl",
    .read = read_file,
};
