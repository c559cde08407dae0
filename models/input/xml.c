#include "models/input/xml.h"

#include "models/input/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

/* libxml2 must be set up on the main thread, before the threads of a sweep use it. */
__attribute__((constructor)) static void set_up(void)
{
    xmlInitParser();
}

/* libxml2 keeps lines past 65,535 only in text nodes, as the line on which the text ends. */
static long line_of(const xmlNode *node)
{
    const xmlNode *text = node->children ? node->children : node->next;
    long line = xmlGetLineNo(node);

    if (node->line == USHRT_MAX && text && text->type == XML_TEXT_NODE)
        for (const xmlChar *c = text->content; *c; c++)
            line -= *c == '\n';
    return line;
}

void ho_xml_refuse(const struct ho_xml *xml, const char *why)
{
    ho_raise(&xml->sim->scope, HO_BAD_INPUT, "%s:%ld: %s", xml->path, line_of(xml->node), why);
}

/* In place, where libxml2's own getters would copy. */
const char *ho_xml_attribute(const struct ho_xml *xml, const char *name, const char *otherwise)
{
    for (const xmlAttr *a = xml->node->properties; a; a = a->next)
        if (*a->name == (xmlChar)*name && !strcmp((const char *)a->name, name) && a->children &&
            a->children->content)
            return (const char *)a->children->content;
    if (!otherwise)
        ho_xml_refuse(xml, ho_format(&xml->sim->scope, "<%s> has no %s", xml->node->name, name));
    return otherwise;
}

void ho_xml_refuse_number(const struct ho_xml *xml, const char *name)
{
    ho_xml_refuse(xml, ho_format(&xml->sim->scope, "%s must be a number, not \"%.60s\"", name,
                                 ho_xml_attribute(xml, name, NULL)));
}

double ho_xml_number(const struct ho_xml *xml, const char *name, const char *otherwise)
{
    const char *text = ho_xml_attribute(xml, name, otherwise);
    char *end = NULL;
    double number = strtod(text, &end);

    if (end == text || *end || !isfinite(number))
        ho_xml_refuse_number(xml, name);
    return number;
}

static void keep_fault(void *self, const char *message, xmlParserSeverities severity,
                       xmlTextReaderLocatorPtr locator)
{
    struct ho_xml *xml = self;

    if (*xml->fault.text || severity != XML_PARSER_SEVERITY_ERROR)
        return;
    if (strstr(message, "Excessive depth"))
        message = "elements nest over the limit of 256 deep";
    snprintf(xml->fault.text, sizeof xml->fault.text, "%.*s", (int)strcspn(message, "\n"), message);
    xml->fault_line = xmlTextReaderLocatorLineNumber(locator);
}

static void close_reader(void *self)
{
    struct ho_xml *xml = self;

    xmlFreeTextReader(xml->reader);
    if (xml->file)
        fclose(xml->file);
    xml->reader = NULL;
    xml->file = NULL;
}

static void ignore(void *unused, const char *format, ...)
{
}

/* Faults of encoding pass the reader's handler by, for this thread's, which would print them. */
#define QUIETLY(call)                                  \
    ({                                                 \
        xmlGenericErrorFunc handler = xmlGenericError; \
        xmlGenericError = ignore;                      \
        __auto_type result = (call);                   \
        xmlGenericError = handler;                     \
        result;                                        \
    })

struct ho_xml *ho_xml_open(struct ho_sim *sim, const char *path, const char *root)
{
    /* Without XML_PARSE_NOENT and XML_PARSE_DTDLOAD, nothing but this file is opened. */
    const int options = XML_PARSE_NONET | XML_PARSE_BIG_LINES | XML_PARSE_COMPACT;
    struct ho_xml *xml = ho_alloc(&sim->scope, sizeof *xml);

    *xml = (struct ho_xml){ .sim = sim, .path = path, .root = root };
    ho_text_expect(&sim->scope, path, "XML");
    ho_defer(&sim->scope, close_reader, xml);
    xml->file = fopen(path, "rb");
    xml->reader =
        xml->file ? QUIETLY(xmlReaderForFd(fileno(xml->file), NULL, NULL, options)) : NULL;
    if (!xml->reader)
        ho_raise(&sim->scope, HO_BAD_INPUT, "%s: %s", path, strerror(errno));
    xmlTextReaderSetErrorHandler(xml->reader, keep_fault, xml);
    return xml;
}

bool ho_xml_next(struct ho_xml *xml)
{
    struct ho_scope *scope = &xml->sim->scope;
    int status = QUIETLY(xmlTextReaderRead(xml->reader));

    if (status < 0 && !*xml->fault.text)
        ho_raise(scope, HO_BAD_INPUT, "%s: it cannot be read in the encoding that it names",
                 xml->path);
    if (status < 0)
        ho_raise(scope, HO_BAD_INPUT, "%s:%d: this is not XML, or is cut short: %s", xml->path,
                 xml->fault_line, xml->fault.text);
    if (!status) {
        close_reader(xml);
        return false;
    }
    xml->node = xmlTextReaderCurrentNode(xml->reader);
    if (xml->node->type == XML_DTD_NODE)
        ho_raise(scope, HO_BAD_INPUT, "%s: a file of <%s> has no <!DOCTYPE>", xml->path,
                 xml->root ? xml->root : (const char *)xml->node->name);

    bool element = xml->node->type == XML_ELEMENT_NODE;

    xml->closing = element && xmlTextReaderNodeType(xml->reader) == XML_READER_TYPE_END_ELEMENT;
    if (element && xml->root && xmlTextReaderDepth(xml->reader) == 0 &&
        !ho_xml_is(xml->node, xml->root))
        ho_xml_refuse(xml, ho_format(scope, "this is <%s>, not <%s>", xml->node->name, xml->root));
    return true;
}
