/* Where a command that writes a map puts a scenario's metres on the globe. */
#pragma once

#include "models/geometry/geo.h"

#include <argp.h>

struct given_origin {
    bool set;
    struct ho_origin_record at;
};

/* A child parser for --origin, whose input is a zeroed `struct given_origin`. */
extern const struct argp origin_parser;

/* The run's `own`, which is NULL if it has none; or else the one given; or else 0, 0 and a note. */
struct ho_origin_record choose_origin(struct ho_scope *scope, const struct ho_origin_record *own,
                                      struct given_origin given);
