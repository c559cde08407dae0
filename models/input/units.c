#include "models/input/units.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
const struct ho_unit ho_units[] = {
    { "m", "m", 1, 0 }, { "metres", "m", 1, 0 }, { "meters", "m", 1, 0 }, { "km", "m", 1e3, 0 }, { "cm", "m", 0.01, 0 },
    { "ft", "m", 0.3048, 0 }, { "feet", "m", 0.3048, 0 }, { "foot", "m", 0.3048, 0 }, { "metre", "m", 1, 0 }, { "meter", "m", 1, 0 },
    { "mm", "m", 1e-3, 0 }, { "yd", "m", 0.9144, 0 }, { "yards", "m", 0.9144, 0 }, { "mi", "m", 1609.344, 0 }, { "miles", "m", 1609.344, 0 },
    { "kilometres", "m", 1e3, 0 }, { "kilometers", "m", 1e3, 0 },
    { "mhz", "mhz", 1, 0 }, { "ghz", "mhz", 1e3, 0 }, { "khz", "mhz", 1e-3, 0 }, { "hz", "mhz", 1e-6, 0 },
    { "deg", "deg", 1, 0 }, { "degrees", "deg", 1, 0 }, { "rad", "deg", 180 / M_PI, 0 }, { "radians", "deg", 180 / M_PI, 0 },
    { "dbm", "dbm", 1, 0 }, { "dbw", "dbm", 1, 30 },
    { "w", "w", 1, 0 }, { "watt", "w", 1, 0 }, { "watts", "w", 1, 0 }, { "kw", "w", 1e3, 0 }, { "mw", "w", 1e-3, 0 },
    { "ms", "ms", 1, 0 }, { "msec", "ms", 1, 0 }, { "millis", "ms", 1, 0 }, { "milliseconds", "ms", 1, 0 },
    { "s", "ms", 1e3, 0 }, { "sec", "ms", 1e3, 0 }, { "secs", "ms", 1e3, 0 }, { "seconds", "ms", 1e3, 0 },
    { "us", "ms", 1e-3, 0 }, { "\u00B5s", "ms", 1e-3, 0 }, { "\u03BCs", "ms", 1e-3, 0 }, { "usec", "ms", 1e-3, 0 },
    { "micros", "ms", 1e-3, 0 }, { "microseconds", "ms", 1e-3, 0 },
    { "ns", "ms", 1e-6, 0 }, { "nsec", "ms", 1e-6, 0 }, { "nanoseconds", "ms", 1e-6, 0 }, { "minutes", "ms", 6e4, 0 },
    { 0 },
};
/* clang-format on */

/* A capital starts a word if a small letter is on both sides of it: TxPower, but not dBm or kW. */
struct ho_phrase ho_words_of(const char *heading)
{
    struct ho_phrase words = { " " };
    char *end = words.text + 1;

    for (const unsigned char *c = (const unsigned char *)heading;
         *c && end < words.text + sizeof words.text - 3; c++) {
        bool letter = isalpha(*c) || !isascii(*c);

        if (end[-1] != ' ' && (!letter || (isupper(*c) && islower(c[-1]) && end[-2] != ' ')))
            *end++ = ' ';
        if (letter)
            *end++ = (char)tolower(*c);
    }
    if (end[-1] != ' ')
        *end = ' ';
    return words;
}

const struct ho_unit *ho_unit_of(const char *text, const char *base)
{
    struct ho_phrase words = ho_words_of(text);

    for (char *space = strrchr(words.text, ' '); space > words.text;) {
        *space = '\0';
        space = strrchr(words.text, ' ');
        for (const struct ho_unit *unit = ho_units; unit->name; unit++)
            if (!strcmp(unit->base, base) && !strcmp(unit->name, space + 1))
                return unit;
    }
    return NULL;
}

double ho_measure(struct ho_table *table, int column, const struct ho_unit *unit, double min,
                  double max)
{
    static const double placeholders[] = { -1,     99,    -99,        999,       -999,
                                           9999,   -9999, 99999,      -99999,    32767,
                                           -32768, 65535, 2147483647, 4294967295 };
    const char *text = ho_table_text(table, column);
    double scale = unit ? unit->scale : 1, offset = unit ? unit->offset : 0;
    double written = text ? strtod(text, NULL) : NAN;

    min = (min - offset) / scale;
    max = (max - offset) / scale;
    for (int i = 0; (written < min || written > max) && i < HO_COUNT(placeholders); i++)
        if (written == placeholders[i])
            return NAN;
    return ho_table_number(table, column, min, max) * scale + offset;
}
