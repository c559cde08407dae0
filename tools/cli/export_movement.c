#include "tools/cli/export_movement.h"

#include "models/input/movement.h"

#include <stdio.h>

/* Samples this near to where the velocity so far would lead are left out. */
#define TOLERANCE_M 1e-4

/* One node's straight stretch so far. */
struct stretch {
    int node;
    struct ho_fix from, to;
    struct ho_vector velocity_mps; /* of its first step */
};

static double distance(struct ho_vector a, struct ho_vector b)
{
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

/* "#hosim" hides from ns-3 what it has no command for. */
static void start_command(const struct stretch *s, bool ours)
{
    printf("%s$ns_ at %.15g \"$node_(%d) ", ours ? "#hosim " : "", s->from.t_s, s->node);
}

static void end_stretch(struct stretch *s)
{
    struct ho_vector from = s->from.at_m, to = s->to.at_m;
    double span_s = s->to.t_s - s->from.t_s, ground_m = hypot(to.x - from.x, to.y - from.y);

    if (ground_m > 0) {
        start_command(s, false);
        printf("setdest %.6f %.6f %.12g\"\n", to.x, to.y, ground_m / span_s);
    }
    if (to.z != from.z) {
        start_command(s, true);
        printf("flyto %.6f %.6f %.6f %.12g\"\n", to.x, to.y, to.z, distance(from, to) / span_s);
    }
    s->from = s->to;
}

static struct ho_vector velocity_mps(struct ho_fix from, struct ho_fix to)
{
    double span_s = to.t_s - from.t_s;

    return (struct ho_vector){ (to.at_m.x - from.at_m.x) / span_s,
                               (to.at_m.y - from.at_m.y) / span_s,
                               (to.at_m.z - from.at_m.z) / span_s };
}

static void extend(struct stretch *s, struct ho_fix fix)
{
    double stray_mps = distance(velocity_mps(s->from, fix), s->velocity_mps);

    if (stray_mps * (fix.t_s - s->from.t_s) > TOLERANCE_M) {
        s->velocity_mps = velocity_mps(s->to, fix);
        end_stretch(s);
    }
    s->to = fix;
}

static struct stretch arrive(int node, struct ho_fix fix)
{
    struct stretch s = { .node = node, .from = fix, .to = fix };

    printf("$node_(%d) set X_ %.6f\n$node_(%d) set Y_ %.6f\n$node_(%d) set Z_ %.6f\n", node,
           fix.at_m.x, node, fix.at_m.y, node, fix.at_m.z);
    start_command(&s, true);
    puts("arrive\"");
    return s;
}

static void leave(struct stretch *s)
{
    end_stretch(s);
    start_command(s, true);
    puts("leave\"");
}

void export_movement(const struct ho_trace_reading *reading, int64_t run)
{
    sqlite3_stmt *samples = ho_read(reading, "export",
                                    ho_sql(reading->scope,
                                           "SELECT ue - 1, t_ms / 1e3, x_m, y_m, z_m FROM samples "
                                           "WHERE run = %lld GROUP BY ue, t_ms ORDER BY ue, t_ms",
                                           (long long)run));
    struct stretch s = { .node = -1 };

    while (ho_read_row(reading, samples)) {
        int node = sqlite3_column_int(samples, 0);
        struct ho_fix fix = { sqlite3_column_double(samples, 1),
                              { sqlite3_column_double(samples, 2),
                                sqlite3_column_double(samples, 3),
                                sqlite3_column_double(samples, 4) } };

        if (s.node == node) {
            extend(&s, fix);
            continue;
        }
        if (s.node >= 0)
            leave(&s);
        s = arrive(node, fix);
    }
    if (s.node < 0)
        ho_raise(reading->scope, HO_BAD_INPUT,
                 "run %lld has no positions; run it with --trace events", (long long)run);
    leave(&s);
}
