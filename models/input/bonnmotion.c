/* BonnMotion's own format: a line for each node, of "t x y" or "t x y z" over and over. */
#include "models/input/lines.h"
#include "models/input/movement.h"

/* clang-format off */
#define PARAMS(X) \
    X(INTEGER, dimensions, 2, 2, 3, "Coordinates in a point, unless the file has a line `#3D`")
/* clang-format on */
HO_PARAMS(PARAMS);

static void read_node(const struct ho_lines *lines, struct ho_movement_log *log, int dimensions)
{
    const char *name = ho_format(&log->sim->scope, "%d", log->movers.count);
    const char *hint =
        dimensions == 2
            ? "; if points have a z, add format = movement.bonnmotion { dimensions = 3 }"
            : "";

    if (lines->words.count % (1 + dimensions))
        HO_LINES_REFUSE(lines, "%d words are not whole points of a time and %d coordinates%s",
                        lines->words.count, dimensions, hint);
    for (int i = 0; i < lines->words.count; i += 1 + dimensions) {
        double t_s = ho_lines_number(lines, i, "a time", 0, HO_MAX_S), at[3] = { 0 };

        for (int d = 0; d < dimensions; d++)
            at[d] = ho_lines_number(lines, i + 1 + d, "a coordinate", -HO_MAX_M, HO_MAX_M);

        const char *fault =
            ho_movement_add(log, 0, name, t_s, (struct ho_vector){ at[0], at[1], at[2] });

        if (fault)
            HO_LINES_REFUSE(lines, "%s%s", fault, hint);
    }
}

static void read_file(const void *self, struct ho_movement_log *log)
{
    struct ho_lines lines = ho_lines_open(log->sim, log->path, "a BonnMotion file", " \t");
    int dimensions = ((const params *)self)->dimensions;

    while (ho_lines_next(&lines))
        if (ho_lines_is(&lines, 0, "#3D"))
            dimensions = 3;
        else if (*ho_lines_word(&lines, 0) != '#')
            read_node(&lines, log, dimensions);
}

HO_MODULE(ho_movement_model, movement_bonnmotion) = {
    { HO_NAMED("movement", "bonnmotion"),
      .doc = "The nodes of a BonnMotion `.movements` file, for `placement.file`." },
    .endings = "movements",
    .read = read_file,
};
