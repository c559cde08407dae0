/* From a row of a site list to a cell. */
#include "models/channel/freq_layer.h"
#include "models/geometry/geo.h"
#include "models/input/degrees.h"
#include "models/network/layout/sites/site_list.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Those that are within their column's range. */
static bool is_placeholder(const struct ho_site_list *s, enum quantity q)
{
    const char *text = ho_table_text(s->table, s->sheet.column[q]);
    double n = text ? strtod(text, NULL) : 0;

    if (q == Z || q == POWER_W)
        return n == 999 || n == 9999 || n == 32767 || n == 65535 || n == 99999;
    return (q == POWER_DBM || q == CIO) && fabs(n) == 99;
}

static double number(struct ho_site_list *s, enum quantity q, double otherwise)
{
    double value = is_placeholder(s, q) ? NAN : ho_sheet_number(&s->sheet, q);

    s->gaps[q] += has(s, q) && isnan(value);
    return isnan(value) ? otherwise : value;
}

static bool is_in_area(struct ho_site_list *s, struct ho_vector at)
{
    const struct ho_site_list_params *p = s->p;

    if (isnan(p->radius_km))
        return true;

    double north_deg = at.y, east_deg = at.x;

    if (!(ho_geo_distance_km(p->lat_deg, p->lon_deg, north_deg, east_deg) > p->radius_km))
        return true;
    s->outside++;
    s->inside_if_swapped +=
        ho_geo_distance_km(p->lat_deg, p->lon_deg, east_deg, north_deg) <= p->radius_km;
    return false;
}

static double azimuth_deg(struct ho_site_list *s, double otherwise)
{
    const char *text = ho_table_text(s->table, s->sheet.column[AZIMUTH]);
    double deg = text ? ho_compass_deg(text) : NAN;

    if (text && !strncasecmp(text, "omni", strlen("omni")))
        return NAN;
    deg = isnan(deg) ? number(s, AZIMUTH, otherwise) : deg;
    s->signed_azimuths |= text && deg < 0 && deg != -1;
    return fmod(deg + (deg < 0 ? 360 : 0), 360);
}

/* A maker's pattern has the electrical tilt in it already. */
static double downtilt_deg(struct ho_site_list *s, const struct ho_cell *cell)
{
    bool in_pattern =
        cell->antenna &&
        !strcmp(((const struct ho_module *)ho_module_of(cell->antenna))->name, "file");

    if (has(s, DOWNTILT) || has(s, UPTILT))
        return number(s, DOWNTILT, -number(s, UPTILT, -cell->downtilt_deg));
    if (has(s, ABS_DOWNTILT)) {
        double either_deg = number(s, ABS_DOWNTILT, NAN);

        return isnan(either_deg) ? cell->downtilt_deg : fabs(either_deg);
    }

    bool whole = has(s, TILT) && !(in_pattern && has(s, MECHANICAL));
    double first_deg = number(s, whole ? TILT : MECHANICAL, NAN);
    double second_deg = whole || in_pattern ? NAN : number(s, ELECTRICAL, NAN);
    double sum_deg =
        isnan(first_deg) ? second_deg : first_deg + (isnan(second_deg) ? 0 : second_deg);

    if (sum_deg < 0 && !ho_columns_speak_of(&s->sheet.columns, TILT))
        ho_table_refuse(s->table,
                        "the tilt is %g, whose sign may mean up or down; in columns, map "
                        "downtilt_deg to its heading if positive is down, uptilt_deg if it is up, "
                        "or abs_downtilt_deg if both signs are down",
                        sum_deg);
    return isnan(sum_deg) ? cell->downtilt_deg : sum_deg;
}

/* Numbers the row's value in that column from 0, however it is spelt. */
static int enrol(struct ho_site_list *s, struct ho_name_table *name_table, enum quantity quantity)
{
    const char *text = ho_table_text(s->table, s->sheet.column[quantity]);
    struct ho_phrase key;
    char *end = NULL;

    if (!text)
        return 0;
    snprintf(key.text, sizeof key.text, "%s", text);
    for (char *c = key.text; *c; c++)
        *c = *c == ',' ? '.' : (char)toupper((unsigned char)*c);

    double number = strtod(key.text, &end);

    if (!*end)
        snprintf(key.text, sizeof key.text, "%.12g", number);
    return ho_name_table_enrol(&s->sim->scope, name_table, (struct ho_tagged_name){ key.text, 0 });
}

static int channel(struct ho_site_list *s, int otherwise)
{
    double given = number(s, CHANNEL, otherwise);

    if (given != floor(given))
        ho_table_refuse(s->table, "the channel must be a whole number, not %g", given);
    return (int)given;
}

/* Without channels in the file, each frequency of each operator has its own. */
static int channel_offset(struct ho_site_list *s)
{
    int freq = s->p->carriers.count ? 0 : enrol(s, &s->frequencies, FREQ),
        owner = enrol(s, &s->operators, OPERATOR);
    struct ho_phrase key;

    if (!ho_site_list_is_open(s, CHANNEL))
        return 0;
    snprintf(key.text, sizeof key.text, "%d", freq);
    return ho_name_table_enrol(&s->sim->scope, &s->channels,
                               (struct ho_tagged_name){ key.text, owner });
}

/* NaN for a band's number or a label. With no unit, the size shows it: 3.5, 3500 or 3.5e9. */
static double frequency_mhz(const struct ho_site_list *s, const char *text)
{
    const struct ho_unit *unit = ho_unit_of(text, "mhz");
    struct ho_phrase digits;

    snprintf(digits.text, sizeof digits.text, "%s", text);
    if (strchr(digits.text, ','))
        *strchr(digits.text, ',') = '.';
    unit = unit ? unit : s->sheet.unit[FREQ];

    double n = strtod(digits.text, NULL) * (unit ? unit->scale : 1);

    n *= n >= 3e8 ? 1e-6 : n > 3e5 ? 1e-3 : n < 100 && n != floor(n) ? 1e3 : 1;
    return n >= (unit ? 10 : 300) && n <= 3e5 ? n : NAN;
}

/* NULL if it is left to the cell. */
static struct ho_carrier *carrier(struct ho_site_list *s)
{
    const char *freq = ho_table_text(s->table, s->sheet.column[FREQ]);

    if (freq && s->p->carriers.count) {
        const char *heading = s->table->headings.at[s->sheet.column[FREQ]].text;

        HO_EACH (pair, s->p->carriers)
            if (ho_table_equals(s->table, s->sheet.column[FREQ], pair->key))
                return (struct ho_carrier *)pair->object;
        ho_table_refuse(s->table,
                        "%s is %s, which is not in carriers; add it there, or leave such rows out "
                        "with where = { [\"%s\"] = { the values to keep } }",
                        heading, freq, heading);
    }
    if (!s->p->cell->carrier && s->sim->scenario->layers.count == 1)
        return &s->sim->scenario->layers.at[0]->carrier;
    return s->p->cell->carrier;
}

static double carrier_mhz(struct ho_site_list *s)
{
    const char *freq = ho_table_text(s->table, s->sheet.column[FREQ]);
    double mhz = freq && s->makes_carriers ? frequency_mhz(s, freq) : NAN;

    s->gaps[FREQ] += !freq && (s->p->carriers.count || s->makes_carriers);
    s->shares_carrier |= freq && !s->p->carriers.count && isnan(mhz);
    return !s->makes_carriers ? 0 : isnan(mhz) ? DEFAULT_MHZ : mhz;
}

void ho_site_list_read_row(struct ho_site_list *s)
{
    struct ho_vector at = ho_sheet_position(&s->sheet);

    if (isnan(at.x) != isnan(at.y))
        ho_table_refuse(s->table, "the row has only one of its two coordinates");
    s->unplaced += isnan(at.x) != 0;
    if (isnan(at.x) || !is_in_area(s, at))
        return;
    if (s->rows.count == HO_MAX_CELLS)
        ho_table_refuse(s->table, "more than the limit of %d cells; keep fewer with `where`",
                        HO_MAX_CELLS);
    ho_sheet_check_doubts(&s->sheet);

    struct ho_cell *cell = ho_object_copy(s->sim, s->p->cell);
    const char *name = ho_table_text(s->table, s->sheet.column[NAME]);
    const char *azimuth = ho_table_text(s->table, s->sheet.column[AZIMUTH]);
    double power_w = number(s, POWER_W, NAN);

    if (!isnan(power_w))
        cell->power_dbm = 30 + 10 * log10(power_w);
    cell->z_m = number(s, Z, cell->z_m);
    cell->azimuth_deg = azimuth_deg(s, cell->azimuth_deg);
    cell->downtilt_deg = downtilt_deg(s, cell);
    cell->power_dbm = number(s, POWER_DBM, cell->power_dbm);
    cell->cio_db = number(s, CIO, cell->cio_db);
    cell->channel = channel(s, cell->channel);
    cell->carrier = carrier(s);
    cell->name = name ? ho_format(&s->sim->scope, "%s", name) : cell->name;
    HO_PUSH(&s->sim->scope, s->rows,
            (struct ho_site_row){ cell, at, s->table->line, azimuth && strtod(azimuth, NULL) == -1,
                                  0, carrier_mhz(s), channel_offset(s) });
}
