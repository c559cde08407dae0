#include "models/input/log/fields.h"

#include "models/input/degrees.h"
#include "models/input/log/nr_headings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool starts_with(const char *text, const char *word)
{
    return !strncasecmp(text, word, strlen(word));
}

bool ho_log_is_2g_or_3g(const struct ho_table *table, int column)
{
    static const char *const names[] = { "2g",      "2.5g",     "2.75g",    "3g",     "3.5g",
                                         "3.75g",   "gsm",      "gprs",     "egprs",  "edge",
                                         "geran",   "umts",     "wcdma",    "w-cdma", "utra",
                                         "hspa",    "hsdpa",    "hsupa",    "dc-hs",  "h+",
                                         "tdscdma", "td-scdma", "td_scdma", "cdma",   "1xrtt",
                                         "evdo",    "ev-do",    "ehrpd" };
    const char *text = ho_table_text(table, column);

    for (int i = 0; text && i < HO_COUNT(names); i++)
        if (starts_with(text, names[i]) && !starts_with(text, "3gpp"))
            return true;
    return false;
}

enum ho_log_role ho_log_role(const struct ho_table *table, int column)
{
    static const char *const serving[] = { "serving",         "serving cell",
                                           "serving_cell",    "servingcell",
                                           "pcell",           "m-pcell",
                                           "lte pcell",       "nr pcell",
                                           "primary",         "primaryserving",
                                           "primary_serving", "primary serving",
                                           "mcg pcell",       "mcg",
                                           "anchor",          "lte anchor",
                                           "master",          "connection_primary_serving" };
    const char *text = ho_table_text(table, column);

    for (int i = 0; text && i < HO_COUNT(serving); i++)
        if (!strcasecmp(text, serving[i]))
            return HO_ROLE_SERVING;
    return text && starts_with(text, "neighb") ? HO_ROLE_NEIGHBOUR : HO_ROLE_UNMARKED;
}

static bool has(const char *text, const char *word)
{
    while (*text && !(tolower((unsigned char)*text) == *word && starts_with(text, word)))
        text++;
    return *text;
}

bool ho_log_is_pscell(const struct ho_table *table, int column, bool of_nr)
{
    const char *text = ho_table_text(table, column);

    return text && !has(text, "neighb") &&
           (has(text, "pscell") || (has(text, "scg") && !has(text, "scell")) ||
            (of_nr && (has(text, "secondary") || has(text, "spcell"))));
}

enum ho_log_rat ho_log_rat(const struct ho_table *table, int column)
{
    const char *text = ho_table_text(table, column);

    if (!text)
        return HO_LOG_NO_RAT;
    if (starts_with(text, "nr"))
        return HO_LOG_NR;
    if (!strcasecmp(text, "lte") || !strcasecmp(text, "4g"))
        return HO_LOG_LTE;

    bool lte = has(text, "lte") || has(text, "4g") || has(text, "utra"), nr = ho_log_says_nr(text);

    if ((lte && nr) || has(text, "nsa") || has(text, "endc") || has(text, "en-dc"))
        return HO_LOG_NSA;
    return lte ? HO_LOG_LTE : nr ? HO_LOG_NR : HO_LOG_NO_RAT;
}

/* NULL also for a run of dashes, and for Android's mark for no value. */
static const char *value_text(const struct ho_table *table, int column)
{
    const char *text = ho_table_text(table, column);

    if (!text || !text[strspn(text, "-\u2013\u2014\u2212?")] || starts_with(text, "2147483647"))
        return NULL;
    return text;
}

bool ho_log_is_words(const struct ho_table *table, int column)
{
    const char *text = value_text(table, column);

    return text && (text[strspn(text, "0123456789+-\u2212.,eE")] || !strpbrk(text, "0123456789"));
}

double ho_log_number(struct ho_table *table, int column, double min, double max)
{
    return value_text(table, column) ? ho_table_number(table, column, min, max) : NAN;
}

double ho_log_any_number(struct ho_table *table, int column)
{
    const double most = 2e19; /* any integer of 64 bits */

    if (ho_log_is_words(table, column))
        ho_table_refuse(table, "%s must be a plain number, without a unit, not \"%.60s\"",
                        table->headings.at[column].text, ho_table_text(table, column));
    return ho_log_number(table, column, -most, most);
}

void ho_log_check_unit(const struct ho_table *table, int column)
{
    static const char *const others[] = { "dbw",  "mw",        "w",      "asu",
                                          "dbuv", "db\u00b5v", "dbuv/m", "db\u00b5v/m" };
    const char *text = ho_table_text(table, column);

    for (int i = 0; text && i < HO_COUNT(others); i++)
        if (!strcasecmp(text, others[i]))
            ho_table_refuse(table, "%s is %s; convert the levels to dBm",
                            table->headings.at[column].text, text);
}

double ho_log_carrier(struct ho_table *table, int column)
{
    const char *text = value_text(table, column);

    if (!text || !strcmp(text, "-1"))
        return NAN;
    if (strstr(table->headings.at[column].key, "band") && strpbrk(text, "0123456789"))
        return (double)strtol(strpbrk(text, "0123456789"), NULL, 10);
    return ho_table_number(table, column, 0, 1e12);
}

static bool is_no_identity(const char *name, const struct ho_heading *heading)
{
    return !strcmp(name, "-1") || !strcmp(name, "268435455") || !strcmp(name, "4294967295") ||
           !strcmp(name, "-2147483648") || !strcmp(name, "9223372036854775807") ||
           ((!strcmp(name, "65535") || !strcmp(name, "32767")) && ho_log_is_physical(heading));
}

/* A table that went through floating point has "110.0" for 110. */
bool ho_log_identity(const struct ho_table *table, int column, struct ho_phrase *name)
{
    const char *text = value_text(table, column);

    if (!text)
        return false;

    size_t size = strlen(text), whole = strspn(text, "-0123456789");

    if (size >= sizeof name->text)
        ho_table_refuse(table, "%s is too long for a cell's identity",
                        table->headings.at[column].text);
    if (whole && whole < size && strchr(".,", text[whole]) &&
        whole + 1 + strspn(text + whole + 1, "0") == size)
        size = whole;
    memcpy(name->text, text, size);
    name->text[size] = '\0';
    if (is_no_identity(name->text, &table->headings.at[column]))
        return false;
    if (*text == '-' || (whole && strchr(text, '+') && strpbrk(text, "eE")))
        ho_table_refuse(table, "%s is \"%s\", which is no cell's identity; %s",
                        table->headings.at[column].text, text,
                        *text == '-' ? "are the columns shifted?" : "a spreadsheet has rounded it");
    return true;
}

bool ho_log_flag(const struct ho_table *table, int column)
{
    const char *text = ho_table_text(table, column);
    enum ho_log_role role = ho_log_role(table, column);

    if (role != HO_ROLE_UNMARKED)
        return role == HO_ROLE_SERVING;
    if (ho_log_is_pscell(table, column, true))
        return false;
    if (!text || !strcmp(text, "0") || !strcasecmp(text, "false") || !strcasecmp(text, "no"))
        return false;
    if (strcmp(text, "1") != 0 && strcasecmp(text, "true") != 0 && strcasecmp(text, "yes") != 0)
        ho_table_refuse(table, "%s must be 1, 0, true, false, yes or no, not \"%.60s\"",
                        table->headings.at[column].text, text);
    return true;
}

/* The latitude comes first, unless the field or its heading says otherwise. */
bool ho_log_position(const struct ho_table *table, int column, double *lat_deg, double *lon_deg)
{
    const char *text = value_text(table, column);

    if (!text)
        return false;

    const char *key = table->headings.at[column].key;

    if (ho_degrees_read_pair(text, starts_with(key, "lon") || starts_with(key, "lng"), lat_deg,
                             lon_deg))
        return true;
    if (!ho_log_is_words(table, column) && strpbrk(text, ".,"))
        ho_table_refuse(table,
                        "%s is \"%.60s\", not a latitude and longitude such as \"50.1, 8.6\"; "
                        "columns = { position = \"\" } leaves it unread",
                        table->headings.at[column].text, text);
    *lat_deg = *lon_deg = NAN;
    return false;
}

double ho_log_degrees(struct ho_table *table, int column, const char *sides)
{
    const char *text = value_text(table, column);
    double deg = text ? ho_degrees_read(text, sides) : NAN;
    long whole = text ? labs(strtol(text, NULL, 10)) : 0;

    if (whole == 999 || whole == 9999) /* a receiver's marks for no fix */
        return NAN;
    return isnan(deg) ? ho_log_number(table, column, -360, 360) : deg;
}
