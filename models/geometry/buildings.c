#include "models/geometry/buildings.h"

#include <math.h>
#include <stdlib.h>

/* A line that crosses one building's walls more often is taken to end there. */
enum { MOST_WALLS = 256 };

static const struct ho_box nowhere = { INFINITY, INFINITY, -INFINITY, -INFINITY };

struct ho_box ho_box_around(struct ho_box a, struct ho_box b)
{
    return (struct ho_box){ fmin(a.x_min_m, b.x_min_m), fmin(a.y_min_m, b.y_min_m),
                            fmax(a.x_max_m, b.x_max_m), fmax(a.y_max_m, b.y_max_m) };
}

static void widen(struct ho_box *box, struct ho_point point)
{
    *box = ho_box_around(*box, (struct ho_box){ point.x_m, point.y_m, point.x_m, point.y_m });
}

void ho_building_add(struct ho_scope *scope, struct ho_buildings *buildings, double height_m)
{
    if (!buildings->all.count)
        buildings->box = nowhere;
    HO_PUSH(scope, buildings->all,
            (struct ho_building){ .box = nowhere,
                                  .first_ring = buildings->rings.count,
                                  .height_m = (float)height_m });
}

void ho_building_add_ring(struct ho_scope *scope, struct ho_buildings *buildings,
                          const struct ho_point *points, int count)
{
    struct ho_building *building = &buildings->all.at[buildings->all.count - 1];

    building->ring_count++;
    HO_PUSH(scope, buildings->rings, (struct ho_ring){ buildings->points.count, count });
    for (int i = 0; i < count; i++) {
        HO_PUSH(scope, buildings->points, points[i]);
        widen(&building->box, points[i]);
        widen(&buildings->box, points[i]);
    }
}

/* The index. */

static int clamp(double squares, int count)
{
    return squares < 0 ? 0 : (squares >= count ? count - 1 : (int)squares);
}

static int column_of(const struct ho_buildings *b, double x_m)
{
    return clamp((x_m - b->box.x_min_m) / b->square_m, b->columns);
}

static int row_of(const struct ho_buildings *b, double y_m)
{
    return clamp((y_m - b->box.y_min_m) / b->square_m, b->rows);
}

/* About one building a square, but never so fine that the large ones fill many. */
static double choose_square_m(const struct ho_buildings *b)
{
    double width_m = b->box.x_max_m - b->box.x_min_m, depth_m = b->box.y_max_m - b->box.y_min_m;
    double covered_m2 = 0, sides_m = 0;

    HO_EACH (each, b->all) {
        const struct ho_box *box = &each->box;

        covered_m2 += (box->x_max_m - box->x_min_m) * (box->y_max_m - box->y_min_m);
        sides_m += box->x_max_m - box->x_min_m + box->y_max_m - box->y_min_m;
    }
    return fmax(fmax(sqrt(fmax(width_m * depth_m, covered_m2) / b->all.count),
                     fmax(width_m + depth_m, sides_m / 2) / b->all.count),
                1);
}

void ho_buildings_index(struct ho_scope *scope, struct ho_buildings *b)
{
    b->square_m = choose_square_m(b);
    b->columns = (int)((b->box.x_max_m - b->box.x_min_m) / b->square_m) + 1;
    b->rows = (int)((b->box.y_max_m - b->box.y_min_m) / b->square_m) + 1;

    int squares = b->columns * b->rows;

    b->starts = ho_alloc(scope, (squares + 1) * sizeof *b->starts);
    for (int pass = 0; pass < 2; pass++) { /* count each square's, then fill it from its end */
        for (int i = 0; i < b->all.count; i++) {
            const struct ho_box *box = &b->all.at[i].box;

            for (int row = row_of(b, box->y_min_m); row <= row_of(b, box->y_max_m); row++)
                for (int c = column_of(b, box->x_min_m); c <= column_of(b, box->x_max_m); c++)
                    if (pass)
                        b->members[--b->starts[row * b->columns + c]] = i;
                    else
                        b->starts[row * b->columns + c]++;
        }
        for (int square = 1; !pass && square <= squares; square++)
            b->starts[square] += b->starts[square - 1];
        if (!pass)
            b->members = ho_alloc(scope, b->starts[squares] * sizeof *b->members);
    }
}

/* Lines. */

struct line {
    struct ho_point from;
    double east, north, length_m; /* the first two of a unit vector */
};

/* Where the whole line, both ways from its start, crosses the building's walls, in order. A corner
 * that lies on it counts as on its right, so the crossings always pair up. */
static int cross_walls(const struct ho_buildings *b, const struct ho_building *building,
                       const struct line *line, float walls_m[MOST_WALLS])
{
    int count = 0;

    for (int r = building->first_ring; r < building->first_ring + building->ring_count; r++) {
        const struct ho_point *points = b->points.at + b->rings.at[r].first_point;
        int point_count = b->rings.at[r].point_count;
        double last_left = 0, last_along = 0;

        for (int i = -1; i < point_count; i++) {
            const struct ho_point *point = &points[i < 0 ? point_count - 1 : i];
            double x = point->x_m - line->from.x_m, y = point->y_m - line->from.y_m;
            double left = y * line->east - x * line->north,
                   along = x * line->east + y * line->north;

            if (i >= 0 && (left > 0) != (last_left > 0) && count < MOST_WALLS) {
                float at_m = (float)(along + (last_along - along) * left / (left - last_left));
                int place = count++;

                for (; place && walls_m[place - 1] > at_m; place--)
                    walls_m[place] = walls_m[place - 1];
                walls_m[place] = at_m;
            }
            last_left = left;
            last_along = along;
        }
    }
    return count;
}

/* Narrows the stretch of the line to where one coordinate is between two bounds. */
static void clip(double start, double slope, double low, double high, double stretch_m[2])
{
    if (slope == 0) {
        stretch_m[1] = start < low || start > high ? -1 : stretch_m[1];
        return;
    }

    double a = (low - start) / slope, b = (high - start) / slope;

    stretch_m[0] = fmax(stretch_m[0], fmin(a, b));
    stretch_m[1] = fmin(stretch_m[1], fmax(a, b));
}

struct findings {
    struct ho_crossing *at;
    int count, most;
};

static void add_crossings(const struct ho_buildings *b, int index, const struct line *line,
                          struct findings *found)
{
    float walls_m[MOST_WALLS], length_m = (float)line->length_m;
    int count = cross_walls(b, &b->all.at[index], line, walls_m);

    for (int i = 0; i + 1 < count && found->count < found->most; i += 2) {
        struct ho_crossing crossing = { walls_m[i] > 0 ? walls_m[i] : 0,
                                        walls_m[i + 1] < length_m ? walls_m[i + 1] : length_m,
                                        index };
        int place = found->count;

        if (crossing.enter_m >= crossing.leave_m)
            continue;
        for (found->count++; place && found->at[place - 1].enter_m > crossing.enter_m; place--)
            found->at[place] = found->at[place - 1];
        found->at[place] = crossing;
    }
}

static bool reaches_into(const struct ho_buildings *b, const struct ho_box *box, int column,
                         int row)
{
    return column >= column_of(b, box->x_min_m) && column <= column_of(b, box->x_max_m) &&
           row >= row_of(b, box->y_min_m) && row <= row_of(b, box->y_max_m);
}

static bool is_beside(const struct ho_box *box, const struct line *line)
{
    double x = (box->x_min_m + box->x_max_m) / 2 - line->from.x_m,
           y = (box->y_min_m + box->y_max_m) / 2 - line->from.y_m;

    return 2 * fabs(y * line->east - x * line->north) >
           (box->y_max_m - box->y_min_m) * fabs(line->east) +
               (box->x_max_m - box->x_min_m) * fabs(line->north) + 1e-6;
}

/* How far along the line it leaves that column or row of squares. */
static double leaves_m(double start, double slope, double low, double square_m, int number)
{
    return slope == 0 ? INFINITY : (low + (number + (slope > 0)) * square_m - start) / slope;
}

/* The line goes from square to square. A building's squares are a rectangle, which the line enters
 * only once: where the square before was none of them. */
int ho_buildings_cross(const struct ho_buildings *b, struct ho_point from, struct ho_point to,
                       struct ho_crossing *crossings, int most)
{
    double length_m = hypot(to.x_m - from.x_m, to.y_m - from.y_m), stretch_m[] = { 0, length_m };
    struct line line = { from, (to.x_m - from.x_m) / length_m, (to.y_m - from.y_m) / length_m,
                         length_m };
    struct findings found = { crossings, 0, most };

    if (!b->all.count || !(length_m > 0))
        return 0;
    clip(from.x_m, line.east, b->box.x_min_m, b->box.x_max_m, stretch_m);
    clip(from.y_m, line.north, b->box.y_min_m, b->box.y_max_m, stretch_m);

    int column = column_of(b, from.x_m + line.east * stretch_m[0]),
        row = row_of(b, from.y_m + line.north * stretch_m[0]), last_column = -1, last_row = -1;

    for (double at_m = stretch_m[0];
         at_m <= stretch_m[1] && column >= 0 && column < b->columns && row >= 0 && row < b->rows;) {
        int square = row * b->columns + column;
        double across_m = leaves_m(from.x_m, line.east, b->box.x_min_m, b->square_m, column),
               up_m = leaves_m(from.y_m, line.north, b->box.y_min_m, b->square_m, row);

        for (int i = b->starts[square]; i < b->starts[square + 1]; i++) {
            const struct ho_box *box = &b->all.at[b->members[i]].box;

            if (!is_beside(box, &line) && !reaches_into(b, box, last_column, last_row))
                add_crossings(b, b->members[i], &line, &found);
        }
        last_column = column;
        last_row = row;
        if (across_m < up_m)
            column += line.east > 0 ? 1 : -1;
        else
            row += line.north > 0 ? 1 : -1;
        at_m = across_m < up_m ? across_m : up_m;
    }
    return found.count;
}

const struct ho_building *ho_building_at(const struct ho_buildings *b, struct ho_point at)
{
    const struct ho_building *tallest = NULL;

    if (!b->all.count)
        return NULL;

    int square = row_of(b, at.y_m) * b->columns + column_of(b, at.x_m);

    for (int i = b->starts[square]; i < b->starts[square + 1]; i++) {
        const struct ho_building *building = &b->all.at[b->members[i]];
        float walls_m[MOST_WALLS];
        int count = cross_walls(b, building, &(struct line){ at, 1, 0, 0 }, walls_m), behind = 0;

        while (behind < count && walls_m[behind] <= 0)
            behind++;
        if (behind % 2 && (!tallest || building->height_m > tallest->height_m))
            tallest = building;
    }
    return tallest;
}
