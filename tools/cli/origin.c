#include "tools/cli/origin.h"

#include "tools/cli/cli.h"

#include <stdlib.h>

enum { OPTION_ORIGIN = 768 };

static error_t parse(int key, char *text, struct argp_state *state)
{
    if (key != OPTION_ORIGIN)
        return ARGP_ERR_UNKNOWN;

    char *comma = NULL, *end = NULL;
    double lat_deg = strtod(text, &comma), lon_deg = *comma == ',' ? strtod(comma + 1, &end) : NAN;

    if (comma == text || !(fabs(lat_deg) <= 90 && fabs(lon_deg) <= 180) || end == comma + 1 || *end)
        argp_failure(state, HO_BAD_INPUT, 0,
                     "--origin must be a latitude and a longitude, as 60.17,24.94, not \"%s\"",
                     text);
    *(struct given_origin *)state->input = (struct given_origin){ true, { lat_deg, lon_deg } };
    return 0;
}

const struct argp origin_parser = {
    .options =
        (const struct argp_option[]){
            { "origin", OPTION_ORIGIN, "LAT,LON",
              .doc = "For a scenario in plain metres: where x_m and y_m are 0 (default: 0,0)" },
            { 0 },
        },
    .parser = parse,
};

struct ho_origin_record choose_origin(struct ho_scope *scope, const struct ho_origin_record *own,
                                      struct given_origin given)
{
    if (own && given.set)
        ho_raise(scope, HO_BAD_INPUT,
                 "the run's files put its origin at %.9g,%.9g, so leave out --origin", own->lat_deg,
                 own->lon_deg);
    if (!own && !given.set)
        complain(HO_OK, "note: the run has no origin on the globe, so its metres count from "
                        "latitude 0, longitude 0; --origin LAT,LON moves them");
    return own ? *own : given.at;
}
