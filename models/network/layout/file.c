#include "core/lua/script.h"
#include "models/channel/freq_layer.h"
#include "models/geometry/geo.h"
#include "models/input/degrees.h"
#include "models/input/filter.h"
#include "models/input/name_table.h"
#include "models/input/sheet.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* clang-format off */
#define PARAMS(X) \
    X(PATH, path, required, "A CSV file") \
    X(MAP, columns, unset, "Column numbers, or headings that are not the usual ones, as in `{ power_w = \"TX_PWR\" }`; \"\" leaves a column unread") \
    X(MAP, where, unset, "Keeps only the rows with these values, as in `{ mcc = 262, net = { 1, 2 } }`") \
    X(NUMBER, lat_deg, unset, -90, 90, "The latitude of the centre for `radius_km`") \
    X(NUMBER, lon_deg, unset, -180, 360, "Its longitude") \
    X(NUMBER, radius_km, unset, 0, 1000, "Keeps only the rows within this distance of that centre") \
    X(MAP, carriers, unset, "The carrier for each value of the frequency column, as in `{ [1882.5] = pcs }`") \
    X(CHOICE, repeats, refuse, "refuse|skip|keep", "What to do with a row that has the place, azimuth, carrier and channel of an earlier one; `skip` also makes one cell of a sector's rows for several frequencies") \
    X(NUMBER, power_dbm, unset, -100, 100, "Transmit power where the file gives none in a stated unit; unset, a cell's default") \
    X(MAP, offsets_db, unset, "Added to the `extra_loss_db` of the cells with these names or numbers, as `hosim fit` prints them") \
    X(BASE, cell, unset, cell, "For what the file lacks; `x_m` and `y_m` are added to its positions")
/* clang-format on */
HO_PARAMS(PARAMS);

enum { REFUSE, SKIP, KEEP };
enum { DEFAULT_MHZ = 2000 }; /* of a carrier */

/* clang-format off */
enum quantity {
    Z = HO_PLACE_QUANTITIES, AZIMUTH, DOWNTILT, UPTILT, ABS_DOWNTILT, TILT, MECHANICAL, ELECTRICAL,
    POWER_DBM, POWER_W, FREQ, CHANNEL, OPERATOR, CIO, NAME, QUANTITIES
};
enum { ALONE, TILTS = HO_PLACE_GROUP + 1, POWERS };

static const struct ho_column_rule quantities[QUANTITIES + 1] = {
    HO_PLACES("", ""),
    [Z]            = { "z_m", "tx_ant_ht|antenna_height|ant_height|ant_ht|height_agl|agl|height_above_ground|height|z|antenna_m|h_bs|h_b|h_tx|h_ant|h", ALONE, 0, 1e5 },
    [AZIMUTH]      = { "azimuth_deg", "azimuth|azim|azi|az|tx_ant_azim|antenna_azimuth|ant_azimuth|azimut|bearing|heading", ALONE, -360, 360 },
    [DOWNTILT]     = { "downtilt_deg", "downtilt", TILTS, -90, 90 },
    [UPTILT]       = { "uptilt_deg", "uptilt", TILTS, -90, 90 },
    [ABS_DOWNTILT] = { "abs_downtilt_deg", "", TILTS, -90, 90 },
    [TILT]         = { "tilt_deg", "total_tilt|tilt|antenna_tilt", TILTS, -90, 90 },
    [MECHANICAL]   = { "mechanical_tilt_deg", "mechanical_tilt|mechanical_downtilt|mech_tilt|m_tilt|tilt_m|mdt", TILTS, -90, 90 },
    [ELECTRICAL]   = { "electrical_tilt_deg", "electrical_tilt|electrical_downtilt|elec_tilt|e_tilt|tilt_e|edt", TILTS, -90, 90 },
    [POWER_DBM]    = { "power_dbm", "tx_power_dbm|tx_pwr_dbm|transmit_power_dbm|max_power_dbm|tx_dbm|pt_dbm|ptx_dbm", POWERS, -100, 100 },
    [POWER_W]      = { "power_w", "tx_power_w|tx_pwr_w|transmit_power_w|max_power_w|tx_w|pt_w|ptx_w|watts", POWERS, 1e-13, 1e7 },
    [FREQ]         = { "freq_mhz", "frequency_mhz|transmit_freq|frequency|freq|dl_frequency|dl_freq|freq_ghz|frequency_ghz|band" },
    [CHANNEL]      = { "channel", "earfcn|dl_earfcn|earfcn_dl|nr_arfcn|arfcn|uarfcn", ALONE, 0, 3279165 },
    [OPERATOR]     = { "operator", "operator_name|licensee|plmn|mnc|net|mno|provider|carrier_name|network_name" },
    [CIO]          = { "cio_db", "cio", ALONE, -100, 100 },
    [NAME]         = { "name", "cell_name|cell_id|cell|site_name|site|site_id|location|pci" },
};
/* clang-format on */

struct row {
    struct ho_cell *cell;
    struct ho_vector at; /* as in the file */
    int line;
    bool azimuth_is_minus_1;
    int repeated_line; /* of the first row that it would jam, or 0 */

    /* What its frequency and operator imply, where the script and the file leave that open. */
    double carrier_mhz; /* or 0 */
    int channel_offset;
};

struct reader {
    struct ho_sim *sim;
    const params *p;
    struct ho_sheet sheet;
    struct ho_table *table;
    int gaps[QUANTITIES]; /* rows with no value in it */
    int unplaced;
    int outside, inside_if_swapped; /* rows that `radius_km` left out */
    struct ho_name_table frequencies, operators, channels;
    bool makes_carriers; /* one for each frequency */
    bool shares_carrier; /* a row's frequency did not choose its carrier */
    bool merges_licences;
    bool signed_azimuths;
    HO_LIST(struct row) rows;
};

#define NOTE(reader, format, ...) \
    ho_note((reader)->sim,        \
            ho_format(&(reader)->sim->scope, "%s: " format, (reader)->p->path, __VA_ARGS__))

static bool has(const struct reader *s, enum quantity quantity)
{
    return ho_sheet_has(&s->sheet, quantity);
}

/* What the command line sets applies to every cell, so it wins over the file. */
static bool overridden(const struct reader *s, enum quantity quantity)
{
    int group = quantities[quantity].group;
    const char *name = quantities[group == TILTS    ? DOWNTILT
                                  : group == POWERS ? POWER_DBM
                                                    : quantity]
                           .name;

    return quantity >= Z &&
           (ho_override_find(s->sim, ho_format(&s->sim->scope, "cell.%s", name)) ||
            ho_override_find(s->sim, ho_format(&s->sim->scope, "layout.file.%s", name)));
}

/* Whether nothing has settled where the quantity, or another of its group, comes from. */
static bool is_open(const struct reader *s, enum quantity quantity)
{
    for (enum quantity q = Z; q < QUANTITIES; q++)
        if (has(s, q) && (q == quantity || (quantities[q].group &&
                                            quantities[q].group == quantities[quantity].group)))
            return false;
    return !ho_columns_speak_of(&s->sheet.columns, quantity) && !overridden(s, quantity);
}

static void question(struct reader *s, enum quantity quantity, const char *words, const char *cause)
{
    const char *name = quantities[quantity].name;

    if (is_open(s, quantity))
        ho_sheet_doubt(&s->sheet, words,
                       ho_format(&s->sim->scope,
                                 "which may be %s; add columns = { %s = \"its heading\" } to read "
                                 "it, or columns = { %s = \"\" } to go without",
                                 cause, name, name));
}

static void question_unread_columns(struct reader *s)
{
    const char *powers = "pwr|power| eirp | erp | ptx |leistung|puissance|potencia| watt| w | kw | "
                         "dbw | pt | tx dbm | output dbm | pa dbm | p dbm | pmax | pout ";
    int elevation = ho_sheet_find_unread(&s->sheet, "elev angle|elevation angle", 0);

    if (is_open(s, POWER_DBM) && isnan(s->p->power_dbm))
        for (int c = -1; (c = ho_sheet_find_unread(&s->sheet, powers, c + 1)) != HO_NO_COLUMN;) {
            const char *heading = s->table->headings.at[c].text;
            struct ho_doubt doubt = {
                c, ho_format(&s->sim->scope,
                             "which is not known as the transmitter's whole power, without the "
                             "antenna's gain, in a known unit; if it is, add columns = { power_w = "
                             "\"%s\" } for watts or columns = { power_dbm = \"%s\" } for dBm, or "
                             "give every cell one power, as in power_dbm = 46",
                             heading, heading)
            };

            HO_PUSH(&s->sim->scope, s->sheet.doubts, doubt);
        }
    question(s, Z,
             "height|altitude| alt | agl | hgt | ht | hag |hoehe|h\u00F6he|hauteur|altura| mast m "
             "| tower m | ant m | ft | feet ",
             "the antenna's height above the ground");
    question(s, AZIMUTH, "azim| az |bearing|heading|direction| dir |orientation|boresight|richtung",
             "the azimuth");
    question(s, DOWNTILT, "tilt", "the tilt, up or down");
    if (is_open(s, CHANNEL))
        question(s, FREQ, "freq|arfcn| carrier mhz | carrier ghz | fc | f mhz | f ghz ",
                 "the frequency");
    if (is_open(s, DOWNTILT) && elevation != HO_NO_COLUMN)
        NOTE(
            s,
            "%s is not read, since its sign may mean up or down; to read it map downtilt_deg to it "
            "in columns (uptilt_deg if positive is up, abs_downtilt_deg if both signs are down)",
            s->table->headings.at[elevation].text);
}

/* "Carrier" is an operator where it holds names, and may be a frequency where it holds numbers. */
static void find_operator(struct reader *s)
{
    int *column = &s->sheet.column[OPERATOR], carrier = ho_table_find(s->table, "carrier");

    if (carrier != HO_NO_COLUMN && !ho_sheet_reads(&s->sheet, carrier) && is_open(s, CHANNEL))
        question(s, FREQ, " carrier ", "the frequency");
    if (!is_open(s, OPERATOR))
        return;
    *column = ho_sheet_find_unread(
        &s->sheet, "operator|operador|rateur|betreiber|anbieter|provider|licensee", 0);
    if (*column == HO_NO_COLUMN && !ho_sheet_reads(&s->sheet, carrier))
        *column = carrier;
}

/* Whether the script has left the frequency open: it has no carrier, or one at the default. */
static bool leaves_frequency_open(const struct reader *s)
{
    if (s->p->cell->carrier || s->p->carriers.count || ho_override_find(s->sim, "carrier.freq_mhz"))
        return false;
    HO_EACH (object, s->sim->objects)
        if ((*object)->module == &ho_carrier_module &&
            ((const struct ho_carrier *)*object)->freq_mhz != DEFAULT_MHZ)
            return false;
    return true;
}

static void find_columns(struct reader *s)
{
    int *column = s->sheet.column;

    ho_sheet_open(&s->sheet, s->sim, s->p->path, "");
    s->table = s->sheet.table;
    if (s->sheet.in_one_field && column[NAME] == column[HO_LAT_LON])
        column[NAME] = HO_NO_COLUMN;
    question_unread_columns(s);
    find_operator(s);
    for (enum quantity q = Z; q < QUANTITIES; q++)
        if (overridden(s, q))
            column[q] = HO_NO_COLUMN;
    s->makes_carriers = has(s, FREQ) && leaves_frequency_open(s);
    if (s->p->carriers.count && !has(s, FREQ))
        ho_table_refuse(s->table, "carriers needs columns = { freq_mhz = \"...\" }, from %s",
                        ho_table_headings(s->table));
    if (!isnan(s->p->radius_km) && !s->sheet.in_degrees)
        ho_table_refuse(s->table, "radius_km needs latitude and longitude, but this is in metres");
}

/* Those that are within their column's range. */
static bool is_placeholder(const struct reader *s, enum quantity q)
{
    const char *text = ho_table_text(s->table, s->sheet.column[q]);
    double n = text ? strtod(text, NULL) : 0;

    if (q == Z || q == POWER_W)
        return n == 999 || n == 9999 || n == 32767 || n == 65535 || n == 99999;
    return (q == POWER_DBM || q == CIO) && fabs(n) == 99;
}

static double number(struct reader *s, enum quantity q, double otherwise)
{
    double value = is_placeholder(s, q) ? NAN : ho_sheet_number(&s->sheet, q);

    s->gaps[q] += has(s, q) && isnan(value);
    return isnan(value) ? otherwise : value;
}

static bool is_in_area(struct reader *s, struct ho_vector at)
{
    const params *p = s->p;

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

static double azimuth_deg(struct reader *s, double otherwise)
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
static double downtilt_deg(struct reader *s, const struct ho_cell *cell)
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
static int enrol(struct reader *s, struct ho_name_table *name_table, enum quantity quantity)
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

static int channel(struct reader *s, int otherwise)
{
    double given = number(s, CHANNEL, otherwise);

    if (given != floor(given))
        ho_table_refuse(s->table, "the channel must be a whole number, not %g", given);
    return (int)given;
}

/* Without channels in the file, each frequency of each operator has its own. */
static int channel_offset(struct reader *s)
{
    int freq = s->p->carriers.count ? 0 : enrol(s, &s->frequencies, FREQ),
        owner = enrol(s, &s->operators, OPERATOR);
    struct ho_phrase key;

    if (!is_open(s, CHANNEL))
        return 0;
    snprintf(key.text, sizeof key.text, "%d", freq);
    return ho_name_table_enrol(&s->sim->scope, &s->channels,
                               (struct ho_tagged_name){ key.text, owner });
}

/* NaN for a band's number or a label. With no unit, the size shows it: 3.5, 3500 or 3.5e9. */
static double frequency_mhz(const struct reader *s, const char *text)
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

/* A new one is like the script's, if there is one. */
static struct ho_carrier *carrier_at(struct ho_sim *sim, double freq_mhz)
{
    HO_EACH (known, sim->scenario->layers)
        if (fabs((*known)->carrier.freq_mhz - freq_mhz) < 1e-6)
            return &(*known)->carrier;

    struct ho_carrier *made = NULL;

    HO_EACH (object, sim->objects)
        if (!made && (*object)->module == &ho_carrier_module)
            made = ho_object_copy(sim, *object);
    made = made ? made : ho_script_blank(sim, &ho_carrier_module);
    memset(&ho_layer_of(made)->cells, 0, sizeof ho_layer_of(made)->cells);
    made->freq_mhz = freq_mhz;
    return ho_object_add(sim, made);
}

/* NULL if it is left to the cell. */
static struct ho_carrier *carrier(struct reader *s)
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

static double carrier_mhz(struct reader *s)
{
    const char *freq = ho_table_text(s->table, s->sheet.column[FREQ]);
    double mhz = freq && s->makes_carriers ? frequency_mhz(s, freq) : NAN;

    s->gaps[FREQ] += !freq && (s->p->carriers.count || s->makes_carriers);
    s->shares_carrier |= freq && !s->p->carriers.count && isnan(mhz);
    return !s->makes_carriers ? 0 : isnan(mhz) ? DEFAULT_MHZ : mhz;
}

static void read_row(struct reader *s)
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
            (struct row){ cell, at, s->table->line, azimuth && strtod(azimuth, NULL) == -1, 0,
                          carrier_mhz(s), channel_offset(s) });
}

static bool is_at_zero(const struct row *row)
{
    return row->at.x == 0 && row->at.y == 0;
}

/* Latitude and longitude 0 stand for no position, unless the other sites are near there. */
static void place_cells(struct reader *s)
{
    bool zero_is_none = false;
    int kept = 0;

    HO_EACH (row, s->rows)
        zero_is_none |= s->sheet.in_degrees && ho_geo_distance_km(0, 0, row->at.y, row->at.x) > 500;
    HO_EACH (row, s->rows) {
        if (zero_is_none && is_at_zero(row)) {
            s->unplaced++;
            continue;
        }

        const char *fault =
            s->sheet.in_degrees ? ho_geo_project(s->sim, row->at.y, row->at.x, &row->at) : NULL;

        s->table->line = row->line;
        if (fault)
            ho_table_refuse(s->table, "%s (`where` or `radius_km` can leave rows out)", fault);
        if (row->azimuth_is_minus_1 && !s->signed_azimuths) { /* a mark for none */
            row->cell->azimuth_deg = s->p->cell->azimuth_deg;
            s->gaps[AZIMUTH]++;
        }
        row->cell->x_m += row->at.x;
        row->cell->y_m += row->at.y;
        s->rows.at[kept++] = *row;
    }
    s->rows.count = kept;
}

/* 0 if they would jam each other. */
static int compare_cells(const struct ho_cell *a, const struct ho_cell *b)
{
    const double differences[] = {
        a->x_m - b->x_m,
        a->y_m - b->y_m,
        fmax(a->azimuth_deg, -1) - fmax(b->azimuth_deg, -1), /* -1 for none */
        (a->carrier ? a->carrier->object.id : 0) - (b->carrier ? b->carrier->object.id : 0),
        a->channel - b->channel,
    };

    for (int i = 0; i < HO_COUNT(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

static int by_line(const void *left, const void *right)
{
    return ((const struct row *)left)->line - ((const struct row *)right)->line;
}

static int by_cell(const void *left, const void *right)
{
    int order = compare_cells(((const struct row *)left)->cell, ((const struct row *)right)->cell);

    return order ? order : by_line(left, right);
}

static void mark_repeats(struct row *rows, int count)
{
    qsort(rows, (size_t)count, sizeof *rows, by_cell);
    for (int i = 1, first = 0; i < count; i++)
        if (compare_cells(rows[first].cell, rows[i].cell))
            first = i;
        else
            rows[i].repeated_line = rows[first].line;
    qsort(rows, (size_t)count, sizeof *rows, by_line);
}

/* Whether a sector has rows for several frequencies or operators, as in a list of licences. */
static bool lists_licences(struct row *rows, int count)
{
    bool found = false;

    qsort(rows, (size_t)count, sizeof *rows, by_cell);
    for (int i = 1; i < count; i++)
        found |= !compare_cells(rows[i - 1].cell, rows[i].cell) &&
                 (rows[i - 1].carrier_mhz != rows[i].carrier_mhz ||
                  rows[i - 1].channel_offset != rows[i].channel_offset);
    qsort(rows, (size_t)count, sizeof *rows, by_line);
    return found;
}

static void part_frequencies(struct reader *s)
{
    s->merges_licences = s->p->repeats == SKIP && lists_licences(s->rows.at, s->rows.count);
    if (s->merges_licences)
        return;
    HO_EACH (row, s->rows) {
        row->cell->channel += row->channel_offset;
        if (row->carrier_mhz > 0)
            row->cell->carrier = carrier_at(s->sim, row->carrier_mhz);
    }
}

/* Returns how many of the offsets are for this cell. */
static int add_offsets(const struct reader *s, struct ho_cell *cell)
{
    int count = 0;

    HO_EACH (pair, s->p->offsets_db)
        if (pair->key.text ? cell->name && !strcmp(pair->key.text, cell->name)
                           : pair->key.number == cell->object.id) {
            cell->extra_loss_db += pair->value.number;
            count++;
        }
    return count;
}

static void add_cells(struct reader *s)
{
    int skipped = 0, offsets = 0;

    if (s->p->repeats != KEEP)
        mark_repeats(s->rows.at, s->rows.count);
    HO_EACH (row, s->rows) {
        s->table->line = row->line;
        if (row->repeated_line && s->p->repeats == REFUSE)
            ho_table_refuse(s->table,
                            "this row and line %d have the same place, azimuth and carrier, so "
                            "they would jam each other; add repeats = \"skip\" to keep the first, "
                            "or part them with `where` or `carriers`",
                            row->repeated_line);
        if (row->repeated_line)
            skipped++;
        else
            offsets += add_offsets(s, ho_object_add(s->sim, row->cell));
    }
    if (offsets < s->p->offsets_db.count)
        NOTE(s, "%d of offsets_db are for none of its cells", s->p->offsets_db.count - offsets);
    if (skipped)
        NOTE(s, "skipped %d of %d rows, which repeat a place, azimuth and carrier", skipped,
             s->rows.count);
}

static void note_what_was_assumed(const struct reader *s)
{
    for (int q = 0; q < QUANTITIES; q++)
        if (s->gaps[q])
            NOTE(s, "%s is missing in %d of %d rows, which take the layout's own",
                 s->table->headings.at[s->sheet.column[q]].text, s->gaps[q], s->rows.count);
    if (s->outside)
        NOTE(s, "left out %d of %d rows, beyond radius_km", s->outside, s->outside + s->rows.count);
    if (s->unplaced)
        NOTE(s, "skipped %d of %d rows, which have no position", s->unplaced,
             s->unplaced + s->rows.count);
    if (s->merges_licences)
        NOTE(s, "%s",
             "a sector's rows for several frequencies or operators are one cell, and all cells "
             "share a channel; `carriers` or `where` can part them");
    else if (s->frequencies.labels.count > 1 && s->shares_carrier && !has(s, CHANNEL))
        NOTE(s, "rows at %s and %s are on one carrier%s; `carriers` can part them",
             s->frequencies.labels.at[0].name, s->frequencies.labels.at[1].name,
             is_open(s, CHANNEL) ? ", in a channel for each" : "");
    if (s->operators.labels.count > 1)
        NOTE(s, "%s names %d operators, and a UE may use the cells of all; `where` can keep one",
             ho_sheet_heading(&s->sheet, OPERATOR), s->operators.labels.count);
}

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;
    struct reader s = { .sim = sim, .p = p, .sheet.columns = { quantities, &p->columns } };
    bool any = false;

    ho_columns_check(sim, p, &s.sheet.columns);
    if (!isnan(p->lat_deg) != !isnan(p->radius_km) || !isnan(p->lon_deg) != !isnan(p->radius_km))
        ho_refuse(sim, p, "give lat_deg, lon_deg and radius_km together");
    HO_EACH (pair, p->carriers)
        if (!pair->object || pair->object->module != &ho_carrier_module)
            ho_refuse(sim, p, "write carriers = { [frequency] = a carrier, ... }");
    HO_EACH (pair, p->offsets_db)
        if (pair->object || pair->value.text || !(fabs(pair->value.number) <= 300))
            ho_refuse(
                sim, p,
                "write offsets_db = { [\"a cell's name\"] = a number from -300 to 300, ... }");
    if (!isnan(p->power_dbm) && !ho_override_find(sim, "cell.power_dbm"))
        p->cell->power_dbm = p->power_dbm;
    find_columns(&s);

    struct ho_filter filter = ho_filter(s.table, p, &p->where);

    for (; ho_sheet_next(&s.sheet); any = true)
        if (ho_filter_passes(&filter))
            read_row(&s);
    if (!s.rows.count && s.outside)
        ho_refuse(sim, p, "%s has no row within %g km of latitude %.9g, longitude %.9g%s", p->path,
                  p->radius_km, p->lat_deg, p->lon_deg,
                  s.inside_if_swapped ? "; are latitude and longitude swapped?" : "");
    if (!s.rows.count)
        ho_refuse(sim, p, "%s has no row %s", p->path,
                  s.unplaced ? "with a position"
                  : any      ? "that meets `where`"
                             : "under its header");
    place_cells(&s);
    part_frequencies(&s);
    add_cells(&s);
    ho_geo_declare(sim, p->path, s.sheet.in_degrees);
    note_what_was_assumed(&s);
}

HO_MODULE(ho_module, layout_file) = {
    HO_NAMED("layout", "file"),
    .doc = "A cell for each row of a CSV site list, in latitude and longitude or in metres.",
    .role = HO_ENTITY,
    .make = make,
};
