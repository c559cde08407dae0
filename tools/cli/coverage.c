#include "models/phy/coverage.h"
#include "models/input/gdal/raster_file.h"
#include "tools/cli/cli.h"
#include "tools/cli/origin.h"
#include "tools/cli/scenario.h"

#include <signal.h>
#include <string.h>
#include <strings.h>

enum { OPTION_CARRIER = 256, OPTION_HEIGHT, OPTION_STEP, OPTION_MARGIN };
enum { MOST_M = 100000 };
enum { USUAL_POINTS_ACROSS = 1000, USUAL_MARGIN_M = 500, USUAL_RECEIVE_ANTENNAS = 2 };

struct request {
    struct scenario scenario;
    struct given_origin origin;
    const char *output;
    int carrier;
    double height_m, step_m, margin_m;
    struct ho_run *run;
};

/* For `hosim run`, -o is a trace, which must not be overwritten by a slip. */
static bool names_a_tiff(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;

    return dot && (!strcasecmp(dot, ".tif") || !strcasecmp(dot, ".tiff"));
}

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct request *request = state->input;

    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &request->scenario;
        state->child_inputs[1] = &request->origin;
    } else if (key == 'o')
        request->output = text;
    else if (key == OPTION_CARRIER)
        request->carrier = (int)parse_integer(state, "--carrier", text, 1, HO_MAX_CARRIERS);
    else if (key == OPTION_HEIGHT)
        request->height_m = parse_number(state, "--height-m", text, 0, MOST_M);
    else if (key == OPTION_STEP)
        request->step_m = parse_number(state, "--step-m", text, 0.1, MOST_M);
    else if (key == OPTION_MARGIN)
        request->margin_m = parse_number(state, "--margin-m", text, 1, MOST_M);
    else if (key == ARGP_KEY_END && !names_a_tiff(request->output))
        argp_error(state, "give the file to write, as -o FILE.tif");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            { "output", 'o', "FILE.tif", .doc = "The file to write" },
            { "carrier", OPTION_CARRIER, "N",
              .doc = "As in the table `cells` (default: the first cell's)" },
            { "height-m", OPTION_HEIGHT, "M", .doc = "Above the ground (default: 1.5)" },
            { "step-m", OPTION_STEP, "M",
              .doc =
                  "A pixel's side (default: whole metres, for up to about 1,000 pixels across)" },
            { "margin-m", OPTION_MARGIN, "M",
              .doc = "How far the map reaches beyond the carrier's cells (default: 500, or all of "
                     "the terrain)" },
            { 0 },
        },
    .parser = parse,
    .children = (const struct argp_child[]){ { .argp = &seeded_scenario_parser },
                                             { .argp = &origin_parser },
                                             { 0 } },
    .doc = "Write a carrier's strongest cell, with its RSRP and SINR, as a GeoTIFF for QGIS.\v"
           "SCENARIO and NAME are as for `hosim run`. It needs GDAL.\n\n"
           "Examples:\n"
           "  hosim coverage street_grid -o street.tif\n"
           "  hosim coverage uav --height-m 80 --step-m 10 -o drones.tif",
};

static const struct ho_freq_layer *choose_layer(const struct ho_scenario *scenario, int carrier)
{
    if (!carrier)
        return ho_layer_of(scenario->cells.at[0]->carrier);
    if (carrier > scenario->layers.count || !scenario->layers.at[carrier - 1]->cells.count)
        ho_raise(&scenario->sim->scope, HO_BAD_INPUT, "%s has no cell on carrier %d",
                 scenario->sim->path, carrier);
    return scenario->layers.at[carrier - 1];
}

/* Its points are at whole multiples of the step, so that maps of one place line up. */
static struct ho_raster grid_around(const struct ho_freq_layer *layer,
                                    const struct request *request)
{
    const struct ho_raster *terrain = request->run->network.scenario.terrain;
    double margin_m = request->margin_m > 0 ? request->margin_m : USUAL_MARGIN_M;
    double west = INFINITY, south = INFINITY, east = -INFINITY, north = -INFINITY;

    HO_EACH (cell, layer->cells) {
        west = fmin(west, (*cell)->x_m - margin_m);
        south = fmin(south, (*cell)->y_m - margin_m);
        east = fmax(east, (*cell)->x_m + margin_m);
        north = fmax(north, (*cell)->y_m + margin_m);
    }
    if (terrain && request->margin_m == 0) {
        west = terrain->x_m;
        south = terrain->y_m;
        east = west + (terrain->columns - 1) * terrain->step_m;
        north = south + (terrain->rows - 1) * terrain->step_m;
    }

    double step_m = request->step_m > 0
                        ? request->step_m
                        : ceil(fmax(east - west, north - south) / USUAL_POINTS_ACROSS);
    double first_column = floor(west / step_m), columns = ceil(east / step_m) - first_column + 1;
    double first_row = floor(south / step_m), rows = ceil(north / step_m) - first_row + 1;

    if (columns * rows > HO_MAX_RASTER_VALUES)
        ho_raise(
            &request->run->sim.scope, HO_BAD_INPUT,
            "the map would have %.0f by %.0f pixels, and the limit is %d in all; give a larger "
            "--step-m",
            columns, rows, HO_MAX_RASTER_VALUES);
    return (struct ho_raster){ first_column * step_m, first_row * step_m, step_m,
                               (int)columns,          (int)rows,          NULL };
}

/* A scenario in plain metres takes the first position in degrees as its origin, as any other does.
 */
static void place_on_globe(struct ho_sim *sim, struct given_origin given)
{
    struct ho_origin_record own;
    struct ho_origin_record origin =
        choose_origin(&sim->scope, ho_geo_find_origin(sim, &own) ? &own : NULL, given);

    ho_geo_project(sim, origin.lat_deg, origin.lon_deg, &(struct ho_vector){ 0 });
}

static void write_map(void *argument)
{
    static const char *const bands[HO_COVERAGE_MAPS] = { "cell", "rsrp_dbm", "sinr_db" };
    const struct request *request = argument;
    const struct ho_network *network = &request->run->network;
    const struct ho_scenario *scenario = &network->scenario;
    const struct ho_freq_layer *layer = choose_layer(scenario, request->carrier);
    struct ho_coverage coverage = {
        .grid = grid_around(layer, request),
        .carrier = &layer->carrier,
        .height_m = request->height_m,
        .receive_antennas =
            scenario->ues.count ? scenario->ues.at[0]->receive_antennas : USUAL_RECEIVE_ANTENNAS,
    };

    ho_coverage_compute(&network->radio, &coverage);
    place_on_globe(scenario->sim, request->origin);
    ho_geotiff_write(scenario->sim, request->output, coverage.maps, bands, HO_COVERAGE_MAPS);
    printf("%s: carrier %d (%g MHz) at %g m above the ground, in %d by %d pixels of %g m.\n",
           request->output, layer->carrier.object.id, layer->carrier.freq_mhz, coverage.height_m,
           coverage.grid.columns, coverage.grid.rows, coverage.grid.step_m);
}

static void carry_out(void *argument)
{
    struct request *request = argument;
    struct ho_run *run = request->run = open_run(&request->scenario);

    if (!ho_run_listen(run, &ho_note_topic, print_note, NULL) ||
        !ho_try(&run->sim.scope, write_map, request))
        ho_pass_on(&request->scenario.scope, ho_run_error(run));
}

static int map_coverage(int argc, char **argv)
{
    struct request request = { .height_m = 1.5 };

    argp_parse(&parser, argc, argv, 0, NULL, &request);
    signal(SIGINT, SIG_DFL); /* there is no trace to finish */
    signal(SIGTERM, SIG_DFL);
    return run_in_scope(&request.scenario.scope, carry_out, &request);
}

const struct command coverage_command = { "coverage", "Map a scenario's coverage, as a GeoTIFF",
                                          map_coverage };
