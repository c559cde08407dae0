/* An XML file as a stream of nodes. Only the current one and its ancestors are in memory. */
#pragma once

#include "core/module/sim.h"

#include <libxml/xmlreader.h>
#include <stdio.h>
#include <string.h>

struct ho_xml {
    struct ho_sim *sim;
    const char *path, *root;
    FILE *file;
    xmlTextReader *reader;
    const xmlNode *node;
    bool closing;           /* the node is an element's end tag */
    struct ho_phrase fault; /* libxml2's first */
    int fault_line;
};

/* `root` is the name that the outermost element must have, or NULL for any. */
struct ho_xml *ho_xml_open(struct ho_sim *sim, const char *path, const char *root);
bool ho_xml_next(struct ho_xml *xml);

static inline bool ho_xml_is(const xmlNode *node, const char *element)
{
    return node && node->type == XML_ELEMENT_NODE && *node->name == (xmlChar)*element &&
           !strcmp((const char *)node->name, element);
}

/* Of the current node. One that is missing is refused, if there is no `otherwise`. */
const char *ho_xml_attribute(const struct ho_xml *xml, const char *name, const char *otherwise);
double ho_xml_number(const struct ho_xml *xml, const char *name, const char *otherwise);

/* Stops the run with "path:line: why". */
_Noreturn void ho_xml_refuse(const struct ho_xml *xml, const char *why);
_Noreturn void ho_xml_refuse_number(const struct ho_xml *xml, const char *name);
