#include "models/input/degrees.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define PLAIN "0123456789+-.,eE"
/* The bytes of the signs for degrees, minutes and seconds, and of one that was not UTF-8. */
#define SIGNS "'\":\u00B0\u00BA\u2032\u2033\u2019\u201D\uFFFD"

enum { LONGEST = 100 };

static double to_degrees(const char *text, size_t size, const char *sides)
{
    char copy[LONGEST] = "", *at = copy;
    double deg = 0, part = 0;
    int parts = 0, sign = 0;

    if (size >= sizeof copy)
        return NAN;
    for (size_t i = 0; i < size; i++)
        copy[i] = text[i] == ',' ? '.' : text[i];
    while (*(at += strspn(at, " " SIGNS))) {
        if (!sign && (strchr(sides, *at) || (!parts && strchr("+-", *at)))) {
            sign = *at == sides[1] || *at == '-' ? -1 : 1;
            at++;
            continue;
        }

        size_t digits = strspn(at, "0123456789.");
        char *end = NULL, next = at[digits];

        /* Only the last part has a fraction. */
        if (!digits || parts == 3 || part != floor(part))
            return NAN;
        at[digits] = '\0';
        part = strtod(at, &end);
        if (*end || end == at || (parts && part >= 60))
            return NAN;
        *(at = end) = next;
        deg += part / pow(60, parts++);
    }
    return parts ? (sign ? sign : 1) * deg : NAN;
}

double ho_degrees_read(const char *text, const char *sides)
{
    size_t size = strlen(text);

    return strspn(text, PLAIN) == size && *text != 'E' && text[size - 1] != 'E'
               ? NAN
               : to_degrees(text, size, sides);
}

/* The one that parts the two: a comma may be a decimal mark, and a space may be within an angle. */
static const char *find_separator(const char *text)
{
    const char *side = strpbrk(text, "NSEW"), *comma = strchr(text, ','),
               *other = strpbrk(text, ";/|");

    if (other || strstr(text, ", "))
        return other ? other : strstr(text, ", ");
    if (comma && !strchr(comma + 1, ','))
        return comma;
    if (side == text)
        return strpbrk(text + 1, "NSEW") ? strpbrk(text + 1, "NSEW") - 1 : NULL;
    return side ? side + 1 : strchr(text, ' ');
}

bool ho_degrees_read_pair(const char *text, bool lon_first, double *lat_deg, double *lon_deg)
{
    text += strncasecmp(text, "SRID=4326;", strlen("SRID=4326;")) ? 0 : strlen("SRID=4326;");
    if (!strncasecmp(text, "POINT", strlen("POINT"))) {
        text += strlen("POINT");
        lon_first = true;
    }
    text += strspn(text, " ([");

    const char *middle = find_separator(text), *side = strpbrk(text, "NSEW");

    if (!middle || !*middle || !strchr(" ,;/|", *middle))
        return false;
    lon_first = side ? strchr("EW", *side) != NULL : lon_first;
    *(lon_first ? lon_deg : lat_deg) =
        to_degrees(text, (size_t)(middle - text), lon_first ? "EW" : "NS");
    *(lon_first ? lat_deg : lon_deg) =
        to_degrees(middle + 1, strcspn(middle + 1, ")]"), lon_first ? "NS" : "EW");
    return !isnan(*lat_deg + *lon_deg);
}

double ho_compass_deg(const char *text)
{
    static const char *const points[][2] = {
        { "n", "north" }, { "ne", "northeast" }, { "e", "east" }, { "se", "southeast" },
        { "s", "south" }, { "sw", "southwest" }, { "w", "west" }, { "nw", "northwest" },
    };
    char word[12] = "";

    for (size_t size = 0; *text && size < sizeof word - 1; text++)
        if (!strchr(" -", *text))
            word[size++] = (char)tolower((unsigned char)*text);
    for (int i = 0; i < 8; i++)
        if (!strcmp(word, points[i][0]) || !strcmp(word, points[i][1]))
            return 45.0 * i;
    return NAN;
}
