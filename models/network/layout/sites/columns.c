/* Which column of a site list holds what, and which unread ones may matter. */
#include "models/network/layout/sites/site_list.h"

#include <string.h>

/* clang-format off */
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

/* What the command line sets applies to every cell, so it wins over the file. */
static bool overridden(const struct ho_site_list *s, enum quantity quantity)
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

bool ho_site_list_is_open(const struct ho_site_list *s, enum quantity quantity)
{
    for (enum quantity q = Z; q < QUANTITIES; q++)
        if (has(s, q) && (q == quantity || (quantities[q].group &&
                                            quantities[q].group == quantities[quantity].group)))
            return false;
    return !ho_columns_speak_of(&s->sheet.columns, quantity) && !overridden(s, quantity);
}

static void question(struct ho_site_list *s, enum quantity quantity, const char *words,
                     const char *cause)
{
    const char *name = quantities[quantity].name;

    if (ho_site_list_is_open(s, quantity))
        ho_sheet_doubt(&s->sheet, words,
                       ho_format(&s->sim->scope,
                                 "which may be %s; add columns = { %s = \"its heading\" } to read "
                                 "it, or columns = { %s = \"\" } to go without",
                                 cause, name, name));
}

static void question_unread_columns(struct ho_site_list *s)
{
    const char *powers = "pwr|power| eirp | erp | ptx |leistung|puissance|potencia| watt| w | kw | "
                         "dbw | pt | tx dbm | output dbm | pa dbm | p dbm | pmax | pout ";
    int elevation = ho_sheet_find_unread(&s->sheet, "elev angle|elevation angle", 0);

    if (ho_site_list_is_open(s, POWER_DBM) && isnan(s->p->power_dbm))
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
    if (ho_site_list_is_open(s, CHANNEL))
        question(s, FREQ, "freq|arfcn| carrier mhz | carrier ghz | fc | f mhz | f ghz ",
                 "the frequency");
    if (ho_site_list_is_open(s, DOWNTILT) && elevation != HO_NO_COLUMN)
        NOTE(
            s,
            "%s is not read, since its sign may mean up or down; to read it map downtilt_deg to it "
            "in columns (uptilt_deg if positive is up, abs_downtilt_deg if both signs are down)",
            s->table->headings.at[elevation].text);
}

/* "Carrier" is an operator where it holds names, and may be a frequency where it holds numbers. */
static void find_operator(struct ho_site_list *s)
{
    int *column = &s->sheet.column[OPERATOR], carrier = ho_table_find(s->table, "carrier");

    if (carrier != HO_NO_COLUMN && !ho_sheet_reads(&s->sheet, carrier) &&
        ho_site_list_is_open(s, CHANNEL))
        question(s, FREQ, " carrier ", "the frequency");
    if (!ho_site_list_is_open(s, OPERATOR))
        return;
    *column = ho_sheet_find_unread(
        &s->sheet, "operator|operador|rateur|betreiber|anbieter|provider|licensee", 0);
    if (*column == HO_NO_COLUMN && !ho_sheet_reads(&s->sheet, carrier))
        *column = carrier;
}

/* Whether the script has left the frequency open: it has no carrier, or one at the default. */
static bool leaves_frequency_open(const struct ho_site_list *s)
{
    if (s->p->cell->carrier || s->p->carriers.count || ho_override_find(s->sim, "carrier.freq_mhz"))
        return false;
    HO_EACH (object, s->sim->objects)
        if ((*object)->module == &ho_carrier_module &&
            ((const struct ho_carrier *)*object)->freq_mhz != DEFAULT_MHZ)
            return false;
    return true;
}

void ho_site_list_open(struct ho_site_list *s)
{
    int *column = s->sheet.column;
    struct ho_column_rule *rules =
        memcpy(ho_alloc(&s->sim->scope, sizeof quantities), quantities, sizeof quantities);

    if (s->p->crs) { /* without it, plain x and y may be degrees or metres */
        rules[HO_X].usual = "east_m|easting|x";
        rules[HO_Y].usual = "north_m|northing|y";
    }
    s->sheet.columns = (struct ho_columns){ rules, &s->p->columns };
    s->sheet.crs = s->p->crs;
    ho_columns_check(s->sim, s->p, &s->sheet.columns);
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
