#include "tools/cli/cli.h"
#include "tools/cli/export_geojson.h"
#include "tools/cli/export_movement.h"
#include "tools/cli/export_pcap.h"
#include "tools/cli/table.h"
#include "traces/query/query.h"

#include <limits.h>

enum {
    OPTION_RUN = 256,
    OPTION_LEVELS,
    OPTION_MOVEMENT,
    OPTION_GEOJSON,
    OPTION_PCAP,
    OPTION_UE,
    OPTION_FLOW,
    OPTION_END
};

struct request {
    struct ho_scope scope;
    const char *path;
    int64_t run;
    int what; /* its option */
    struct capture_point point;
    const char *query; /* for GeoJSON */
    struct given_origin origin;
};

static sqlite3_stmt *read_for_run(const struct ho_trace_reading *reading, const char *query,
                                  int64_t run)
{
    sqlite3_stmt *statement = ho_query_prepare(reading, query);

    ho_query_bind(reading, statement, run);
    return statement;
}

static void export_levels(const struct ho_trace_reading *reading, int64_t run)
{
    bool has_scg = ho_trace_integer(reading->trace,
                                    "SELECT max(scg_only) FROM cells WHERE run = %lld", run) > 0;
    const char *sql = ho_sql(
        reading->scope, "SELECT t_ms, ue, cell, carrier, rsrp_dbm, %s, x_m, y_m, z_m FROM (%s)",
        has_scg ? "technology, serving, pscell" : "is_serving",
        ho_asset("traces/query/export/levels.sql"));
    sqlite3_stmt *levels = read_for_run(reading, sql, run);
    sqlite3_stmt *doubts = read_for_run(reading, ho_asset("traces/query/export/inexact.sql"), run);

    while (ho_read_row(reading, doubts))
        complain(HO_OK, "note: a replay may not give the same handovers, since %s",
                 ho_read_value(reading, doubts, 0).text);
    print_table(reading, levels, FORMAT_CSV);
}

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct request *request = state->input;

    if (key == OPTION_GEOJSON)
        request->query = text;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &request->origin;
    else if (key > OPTION_RUN && key <= OPTION_PCAP && request->what)
        argp_error(state, "export one thing at a time");
    else if (key > OPTION_RUN && key <= OPTION_PCAP)
        request->what = key;
    else if (key == OPTION_UE)
        request->point.ue = parse_integer(state, "--ue", text, 1, INT_MAX);
    else if (key == OPTION_FLOW)
        request->point.flow = parse_integer(state, "--flow", text, 1, INT_MAX);
    else if (key == OPTION_END)
        request->point.end = 1 + parse_choice(state, "--end", text, "sender|receiver");
    else if (key == OPTION_RUN)
        request->run = parse_integer(state, "--run", text, 1, INT_MAX);
    else if (key == ARGP_KEY_ARG && !request->path)
        request->path = text;
    else if (key == ARGP_KEY_END && !(request->path && request->what))
        argp_error(state, "give a trace, and what to export");
    else if (key == ARGP_KEY_END && request->what != OPTION_PCAP &&
             (request->point.ue || request->point.flow || request->point.end))
        argp_error(state, "--ue, --flow and --end go with --pcap");
    else if (key == ARGP_KEY_END && request->origin.set && !request->query)
        argp_error(state, "--origin goes with --geojson");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            { "levels", OPTION_LEVELS,
              .doc = "Every measured level, as a log for `hosim replay`; needs --trace full" },
            { "movement", OPTION_MOVEMENT,
              .doc = "Each UE's path as ns-2 commands, for ns-3 or placement.file" },
            { "geojson", OPTION_GEOJSON, "QUERY",
              .doc = "Points for QGIS: sites, handovers, failures, worst_corners, or any other "
                     "table, query or SQL with x_m and y_m" },
            { "pcap", OPTION_PCAP,
              .doc = "One flow's packets as a capture, for Wireshark; needs --trace full" },
            { "ue", OPTION_UE, "N", .doc = "The capture's UE (default: the first with packets)" },
            { "flow", OPTION_FLOW, "N", .doc = "Its flow (default: the first with packets)" },
            { "end", OPTION_END, "END", .doc = "Where it is taken: sender (default) or receiver" },
            { "run", OPTION_RUN, "N", .doc = "The run (default: the latest)" },
            { 0 },
        },
    .parser = parse,
    .children = (const struct argp_child[]){ { .argp = &origin_parser }, { 0 } },
    .args_doc = "TRACE",
    .doc = "Print part of a run in a form that other programs read.\v"
           "Examples:\n"
           "  hosim export city.db --levels > levels.csv\n"
           "  hosim export city.db --movement > city.ns_movements\n"
           "  hosim export city.db --geojson failures > failures.geojson\n"
           "  hosim export city.db --pcap --ue 3 > download.pcap",
};

static void carry_out(void *argument)
{
    struct request *request = argument;
    struct ho_trace_reading reading = read_trace(&request->scope, request->path);
    int64_t run = ho_choose_run(&reading, request->run);

    if (request->what == OPTION_PCAP)
        export_pcap(&reading, run, request->point);
    else if (request->what == OPTION_GEOJSON)
        export_geojson(&reading, run, read_for_run(&reading, request->query, request->run),
                       request->origin);
    else if (request->what == OPTION_LEVELS)
        export_levels(&reading, run);
    else
        export_movement(&reading, run);
}

static int export(int argc, char **argv)
{
    struct request request = { 0 };

    argp_parse(&parser, argc, argv, 0, NULL, &request);
    return run_in_scope(&request.scope, carry_out, &request);
}

const struct command export_command = {
    "export", "Print a run's levels, movement or packets, or its events for a map", export
};
