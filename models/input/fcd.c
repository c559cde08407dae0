/* SUMO's floating car data: <timestep time> elements that hold <vehicle id x y z> and <person>. */
#include "models/input/movement.h"
#include "models/input/xml.h"

#include <stdlib.h>
#include <strings.h>

#define PARAMS(X)
HO_PARAMS(PARAMS);

enum sort { VEHICLE, PERSON };

/* Seconds, or [days:]hours:minutes:seconds from SUMO's --human-readable-time. */
static double time_s(const struct ho_xml *xml)
{
    const char *text = ho_xml_attribute(xml, "time", NULL);
    double parts[4] = { 0 };

    for (int count = 0; count < HO_COUNT(parts); count++) {
        char *end = NULL;

        memmove(parts, parts + 1, sizeof parts - sizeof *parts);
        parts[3] = strtod(text, &end);
        if (end == text || !isfinite(parts[3]) || (*end && *end != ':'))
            break;
        if (!*end)
            return ((parts[0] * 24 + parts[1]) * 60 + parts[2]) * 60 + parts[3];
        text = end + 1;
    }
    ho_xml_refuse_number(xml, "time");
}

static bool is_true(const char *value)
{
    static const char *const spellings[] = { "true", "t", "yes", "on", "x", "1" };

    for (int i = 0; i < HO_COUNT(spellings); i++)
        if (!strcasecmp(value, spellings[i]))
            return true;
    return false;
}

/* SUMO lists its options in a comment, and says nowhere else that x and y are degrees. */
static void read_comment(const struct ho_xml *xml, struct ho_movement_log *log)
{
    const char *option = strstr((const char *)xml->node->content, "<fcd-output.geo ");
    char value[8] = "";

    if (option && log->coordinates == HO_COORDINATES_UNSAID &&
        sscanf(option, "<fcd-output.geo value=%*[\"']%7[^\"']", value) == 1 && is_true(value))
        log->coordinates = HO_DEGREES;
}

static void read_sample(const struct ho_xml *xml, struct ho_movement_log *log, enum sort sort,
                        double t_s)
{
    if (!ho_xml_is(xml->node->parent, "timestep"))
        ho_xml_refuse(xml,
                      ho_format(&log->sim->scope, "<%s> is outside a <timestep>", xml->node->name));

    const char *id = ho_xml_attribute(xml, "id", NULL);
    double x = ho_xml_number(xml, "x", NULL), y = ho_xml_number(xml, "y", NULL);
    const char *fault = ho_movement_add(log, sort, id, t_s,
                                        (struct ho_vector){ x, y, ho_xml_number(xml, "z", "0") });

    if (fault)
        ho_xml_refuse(xml, fault);
}

static void read_file(const void *self, struct ho_movement_log *log)
{
    struct ho_xml *xml = ho_xml_open(log->sim, log->path, "fcd-export");
    double t_s = 0;

    log->z_is_ground = true;
    while (ho_xml_next(xml)) {
        if (xml->closing)
            continue;
        if (ho_xml_is(xml->node, "vehicle"))
            read_sample(xml, log, VEHICLE, t_s);
        else if (ho_xml_is(xml->node, "person"))
            read_sample(xml, log, PERSON, t_s);
        else if (ho_xml_is(xml->node, "timestep"))
            t_s = time_s(xml);
        else if (xml->node->type == XML_COMMENT_NODE && xml->node->content && !log->movers.count)
            read_comment(xml, log);
    }
}

HO_MODULE(ho_movement_model, movement_fcd) = {
    { HO_NAMED("movement", "fcd"),
      .doc = "The vehicles and persons of SUMO's `--fcd-output`, for `placement.file`." },
    .endings = "xml|fcd",
    .read = read_file,
};
