/* GPX: <trk> of <trkseg> of <trkpt lat lon>, and <rte> of <rtept>, with <name> and <time>. */
#include "models/input/calendar.h"
#include "models/input/movement.h"
#include "models/input/xml.h"

#define PARAMS(X)
HO_PARAMS(PARAMS);

static bool is_track(const xmlNode *node)
{
    return (ho_xml_is(node, "trk") || ho_xml_is(node, "rte")) && ho_xml_is(node->parent, "gpx");
}

static bool is_point(const xmlNode *node)
{
    return ho_xml_is(node, "trkpt") || ho_xml_is(node, "rtept");
}

static double time_s(const struct ho_xml *xml, struct ho_calendar *calendar)
{
    const char *text = (const char *)xml->node->content;
    struct ho_phrase stamp = { "" };
    ho_time t = 0;

    sscanf(text, " %60[^\t\r\n]", stamp.text);

    const char *fault = ho_calendar_read(calendar, stamp.text, &t);

    if (fault)
        ho_xml_refuse(xml, ho_format(&xml->sim->scope, "\"%s\" %s", stamp.text, fault));
    return ho_to_seconds(t);
}

static void read_file(const void *self, struct ho_movement_log *log)
{
    struct ho_scope *scope = &log->sim->scope;
    struct ho_xml *xml = ho_xml_open(log->sim, log->path, "gpx");
    const char *name = "1";
    struct ho_calendar calendar = { 0 };
    int track = 0;
    double t_s = NAN;

    log->coordinates = HO_DEGREES;
    log->dated = true;
    while (ho_xml_next(xml)) {
        const xmlNode *node = xml->node, *parent = node->parent;
        bool is_text = node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE;

        if (is_track(node) && !xml->closing) {
            name = ho_format(scope, "%d", ++track);
        } else if (is_text && ho_xml_is(parent, "name") && is_track(parent->parent)) {
            name = ho_format(scope, "%s", node->content);
        } else if (is_text && ho_xml_is(parent, "time") && is_point(parent->parent)) {
            t_s = isnan(log->speed_mps) ? time_s(xml, &calendar) : NAN;
        } else if (is_point(node) && (xml->closing || xmlTextReaderIsEmptyElement(xml->reader))) {
            double lon_deg = ho_xml_number(xml, "lon", NULL),
                   lat_deg = ho_xml_number(xml, "lat", NULL);
            const char *fault =
                ho_movement_add(log, track, name, t_s, (struct ho_vector){ lon_deg, lat_deg, 0 });

            if (fault)
                ho_xml_refuse(xml, fault);
            t_s = NAN;
        }
    }
    ho_movement_drop_repeated_times(log);
}

HO_MODULE(ho_movement_model, movement_gpx) = {
    { HO_NAMED("movement", "gpx"),
      .doc = "The tracks and routes of a GPX file, for `placement.file`." },
    .endings = "gpx",
    .read = read_file,
};
