/* A radio map of Sionna RT: an array of [transmitters, y, x], whose row 0 has the lowest y. */
#include "models/channel/radio_map/reading.h"
#include "models/input/numpy.h"

#include <stdio.h>
#include <string.h>

#define CENTERS "cell_centers"

static const char *choose_array(struct ho_sim *sim, const struct ho_radio_map *map,
                                const char *names)
{
    const char *asked = map->values == HO_RSS_W || map->values == HO_RSS_DBM ? "rss" : "path_gain";
    const char *next = map->values < 0 ? "rss"
                                       : ho_format(&sim->scope, "%s",
                                                   ho_choice_name(HO_MAP_VALUES, map->values).text);

    if (map->array)
        return map->array;
    if (ho_choice_find(names, asked) >= 0)
        return asked;
    if (ho_choice_find(names, next) >= 0)
        return next;
    if (!*names || strchr(names, '|'))
        ho_refuse(sim, map, "%s has no array %s; add array = one of \"%s\"", map->path, asked,
                  names);
    return names;
}

/* `name` is the array's, or its file's. */
static int choose_unit(struct ho_sim *sim, const struct ho_radio_map *map, const char *name)
{
    struct ho_phrase stem;

    name = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
    snprintf(stem.text, sizeof stem.text, "%.*s", (int)strcspn(name, "."), name);

    int unit = strcmp(stem.text, "rss") ? ho_choice_find(HO_MAP_VALUES, stem.text) : HO_RSS_W;

    if (!strcmp(stem.text, "sinr"))
        ho_refuse(sim, map, "%s: an SINR does not give a cell's level; export path_gain or rss",
                  map->path);
    if (unit < 0 && map->values < 0)
        ho_refuse(sim, map,
                  "%s does not say what it holds; add values = \"path_gain\" for Sionna's "
                  "path_gain, \"rss_w\" for its rss, or another of " HO_MAP_VALUES,
                  map->path);
    return map->values < 0 ? unit : map->values;
}

static struct ho_vector center(const struct ho_array *centers, int row, int column)
{
    return (struct ho_vector){ ho_array_at(centers, row, column, 0),
                               ho_array_at(centers, row, column, 1), 0 };
}

static struct ho_vector step_to(struct ho_vector from, struct ho_vector to, int steps)
{
    return (struct ho_vector){ (to.x - from.x) / steps, (to.y - from.y) / steps, 0 };
}

static void place_by_centers(struct ho_sim *sim, const struct ho_radio_map *map,
                             struct ho_lattice *l)
{
    struct ho_array centers = map->cell_centers
                                  ? ho_numpy_read(&sim->scope, map->cell_centers, NULL)
                                  : ho_numpy_read(&sim->scope, map->path, CENTERS);

    if (centers.shape[0] != l->rows || centers.shape[1] != l->columns || centers.shape[2] < 2)
        ho_refuse(sim, map, "%s: " CENTERS " has the shape [%d, %d, %d], not [%d, %d, 3]",
                  map->path, centers.shape[0], centers.shape[1], centers.shape[2], l->rows,
                  l->columns);
    l->first = center(&centers, 0, 0);
    l->per_column = step_to(l->first, center(&centers, 0, l->columns - 1), l->columns - 1);
    l->per_row = step_to(l->first, center(&centers, l->rows - 1, 0), l->rows - 1);
    if (l->rows == 1)
        l->per_row = (struct ho_vector){ -l->per_column.y, l->per_column.x, 0 };
    if (l->columns == 1)
        l->per_column = (struct ho_vector){ l->per_row.y, -l->per_row.x, 0 };

    double slack_m =
        fmin(hypot(l->per_column.x, l->per_column.y), hypot(l->per_row.x, l->per_row.y)) / 4;

    for (int r = 0; r < l->rows; r++)
        for (int c = 0; c < l->columns; c++) {
            struct ho_vector at = center(&centers, r, c);

            if (!(fabs(l->first.x + c * l->per_column.x + r * l->per_row.x - at.x) < slack_m &&
                  fabs(l->first.y + c * l->per_column.y + r * l->per_row.y - at.y) < slack_m))
                ho_refuse(sim, map, "%s: " CENTERS " is no even grid over the ground, at [%d, %d]",
                          map->path, r, c);
        }
    ho_free(&sim->scope, centers.file);
}

/* Sionna lays ceil(size / cell_size) cells from the low edge, so they may overhang the other. */
static double first_center_m(struct ho_sim *sim, const struct ho_radio_map *map, double center_m,
                             double size_m, int count)
{
    double cells = isnan(size_m) ? count : size_m / map->cell_size_m;

    if (cells <= count - 1 - 1e-4 || cells > count + 1e-4)
        ho_refuse(sim, map, "%s has %d cells where a size of %g m and cell_size_m give %.0f",
                  map->path, count, size_m, ceil(cells));
    return (isnan(center_m) ? 0 : center_m) + (1 - cells) / 2 * map->cell_size_m;
}

static void place_by_size(struct ho_sim *sim, const struct ho_radio_map *map, struct ho_lattice *l)
{
    if (isnan(map->cell_size_m))
        ho_refuse(sim, map,
                  "%s does not say where it lies; save " CENTERS " with it, or add cell_size_m, "
                  "center_x_m and center_y_m",
                  map->path);
    l->first.x = first_center_m(sim, map, map->center_x_m, map->size_x_m, l->columns);
    l->first.y = first_center_m(sim, map, map->center_y_m, map->size_y_m, l->rows);
    l->per_column.x = l->per_row.y = map->cell_size_m;
}

void ho_radio_map_read_array(struct ho_sim *sim, struct ho_radio_map *map)
{
    const char *names =
        ho_numpy_is_archive(map->path) ? ho_numpy_names(&sim->scope, map->path) : NULL;
    const char *name = names ? choose_array(sim, map, names) : NULL;
    struct ho_array array = ho_numpy_read(&sim->scope, map->path, name);
    struct ho_lattice lattice = { .rows = array.shape[1], .columns = array.shape[2] };

    map->unit = choose_unit(sim, map, name ? name : map->path);
    if (array.axes < 2)
        ho_refuse(sim, map, "%s must have the shape [transmitters, y, x] or [y, x]", map->path);
    if (map->cell_centers || (isnan(map->cell_size_m) && ho_choice_find(names, CENTERS) >= 0))
        place_by_centers(sim, map, &lattice);
    else
        place_by_size(sim, map, &lattice);
    for (int t = 0; t < array.shape[0]; t++) {
        if (!ho_radio_map_wants(sim, map, t, array.shape[0]))
            continue;

        float *db = ho_radio_map_add(sim, map, &lattice)->grid.values;

        for (int r = 0; r < lattice.rows; r++)
            for (int c = 0; c < lattice.columns; c++) {
                const char *fault =
                    ho_radio_map_level(sim, map->unit, ho_array_at(&array, t, r, c), db++);

                if (fault)
                    ho_refuse(sim, map, "%s: at [%d, %d, %d], %s", map->path, t, r, c, fault);
            }
    }
    ho_free(&sim->scope, array.file);
}
