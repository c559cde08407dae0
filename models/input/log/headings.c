#include "models/input/log/headings.h"

#include "models/input/log/nr_headings.h"
#include "models/input/units.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { NEIGHBOUR_CELL = HO_LOG_COLUMNS, NEIGHBOUR_DBM, NEIGHBOUR_CARRIER, MOST_NEIGHBOURS = 99 };
enum { ANY_TIME = 1, ANY_CARRIER, ANY_SERVING };

/* Physical identities come first, since neighbours have no other. */
static const struct ho_column_rule quantities[] = {
    { "t_s", .usual = "time_s|time_sec|timestamp_s|seconds|elapsed_s", .group = ANY_TIME },
    { "t_ms", .usual = "time_ms|timestamp_ms|milliseconds|elapsed_ms", .group = ANY_TIME },
    { "time", .usual = "timestamp|datetime|time_utc|utc|t", .group = ANY_TIME },
    { "date", .usual = "" },
    { "ue", .usual = "ue_id|ue_name|imsi|imei|msisdn|device|device_id|device_name|device_label|"
                     "phone|phone_id|phone_name|handset|terminal|equipment|ms_id|mobile|modem|"
                     "dut|user|user_id|node_name|vehicle|drone|uav" },
    { "sim", .usual = "sim_slot|sim_id|subscription|subscription_id|sub_id|iccid" },
    { "operator", .usual = "home_operator|operator_name|network_operator|serving_operator|provider|"
                           "carrier_name|plmn|plmn_id|mcc_mnc|mnc" },
    { "cell", .usual =
                  "pci|serving_pci|serving_cell_pci|pcell_pci|physical_cell_identity_lte_pcell|"
                  "physical_cell_identity|physical_cell_id|phys_cell_id|psc|rawcellid|eci|"
                  "nci|cgi|ecgi|ncgi|cell_id|cid|ci|cell_name" },
    { "rsrp_dbm", .usual =
                      "rsrp|serving_rsrp|serving_rsrp_dbm|serving_cell_rsrp|serving_cell_rsrp_dbm|"
                      "pcell_rsrp|rsrp_lte_pcell|ss_rsrp|ss_rsrp_dbm|level_dbm|level|rxlev|dbm" },
    { "unit", .usual = "units|rsrp_unit|level_unit" },
    { "rsrq_db", .usual =
                     "rsrq|serving_rsrq|serving_rsrq_db|serving_cell_rsrq|serving_cell_rsrq_db|"
                     "pcell_rsrq|rsrq_lte_pcell|ss_rsrq|ss_rsrq_db|lte_rsrq|qual" },
    { "sinr_db", .usual =
                     "sinr|rs_sinr|rs_sinr_db|ss_sinr|ss_sinr_db|serving_sinr|serving_sinr_db|"
                     "serving_cell_sinr|serving_cell_sinr_db|pcell_sinr|lte_sinr|rs_snr|rs_snr_db|"
                     "rs_snr_lte_pcell|snr|snr_db|serving_snr|lte_snr|lte_rssnr|cinr|rs_cinr" },
    { "carrier",
      .usual = "earfcn|arfcn|nr_arfcn|dl_earfcn|serving_earfcn|serving_cell_earfcn|serving_cell_dl_"
               "earfcn|pcell_earfcn|"
               "lte_earfcn|earfcn_dl|dl_arfcn|ssb_arfcn|ssb_nr_arfcn|"
               "channel|channel_number|"
               "channel_number_lte_pcell|frequency|freq|"
               "frequency_ghz|freq_ghz|frequency_khz|freq_khz|frequency_hz|freq_hz",
      .group = ANY_CARRIER },
    { "freq_mhz", .usual = "frequency_mhz|dl_frequency_mhz|center_frequency_mhz",
      .group = ANY_CARRIER },
    { "band", .usual = "lte_band|nr_band|freq_band|frequency_band", .group = ANY_CARRIER },
    { "serving", .usual = "serving_cell|serving_cell_id|serving_pci", .group = ANY_SERVING },
    { "is_serving", .usual = "registered|is_registered", .group = ANY_SERVING },
    { "role", .usual = "cell_role|connection_status|cell_connection_status|type|cell_type|status",
      .group = ANY_SERVING },
    { "technology", .usual = "tech|network_tech|rat|radio|radio_type|network_type|network_mode|"
                             "system|type|cell_type" },
    { "lat_deg", .usual = "latitude|lat" },
    { "lon_deg", .usual = "longitude|lon|lng|long" },
    { "position",
      .usual =
          "coordinates|coords|lat_lon|lat_long|lat_lng|lon_lat|lng_lat|location|gps|geometry|wkt" },
    { "x_m", .usual = "east_m" },
    { "y_m", .usual = "north_m" },
    { "z_m", .usual = "height_m|agl_m" },
    { "nr_cell", .usual = "" },
    { "nr_rsrp_dbm", .usual = "" },
    { "nr_rsrq_db", .usual = "" },
    { "nr_sinr_db", .usual = "" },
    { "nr_carrier", .usual = "" },
    { "neighbour_cell", .usual = "" },
    { "neighbour_dbm", .usual = "" },
    { "neighbour_carrier", .usual = "" },
    { 0 },
};

static bool is_header(const struct ho_table *table, const void *columns)
{
    return table->headings.count > 1 && (ho_columns_have(columns, table, HO_LOG_T_S) ||
                                         ho_columns_have(columns, table, HO_LOG_T_MS) ||
                                         ho_columns_have(columns, table, HO_LOG_TIME) ||
                                         ho_columns_have(columns, table, HO_LOG_DATE));
}

static bool is_header_of_places(const struct ho_table *table, const void *columns)
{
    return is_header(table, columns) ||
           (table->headings.count > 1 && (ho_columns_have(columns, table, HO_LOG_LAT) ||
                                          ho_columns_have(columns, table, HO_LOG_X) ||
                                          ho_columns_have(columns, table, HO_LOG_POSITION)));
}

/* Where the first of the words "a|b" is in `key`, or NULL. */
static const char *word_in(const char *key, const char *words, size_t *size)
{
    for (int i = 0; (*size = strlen(ho_choice_name(words, i).text)); i++)
        if (strstr(key, ho_choice_name(words, i).text))
            return strstr(key, ho_choice_name(words, i).text);
    return NULL;
}

static bool has_word(const char *key, const char *words)
{
    size_t size = 0;

    return word_in(key, words, &size);
}

bool ho_log_is_physical(const struct ho_heading *heading)
{
    return has_word(heading->key, "pci|phys|psc");
}

void ho_log_bare_name(char *name, size_t size, const char *heading)
{
    static const char *const words[] = { "rsrp", "dbm", "cell", "pci" };
    char *end = name;

    for (const unsigned char *c = (const unsigned char *)heading; *c && end < name + size - 1; c++)
        if (isalnum(*c) || !isascii(*c))
            *end++ = (char)tolower(*c);
    *end = '\0';
    for (int i = 0; i < HO_COUNT(words); i++) {
        char *at = strstr(name, words[i]);

        if (at)
            memmove(at, at + strlen(words[i]), strlen(at + strlen(words[i])) + 1);
    }
}

static bool is_taken(const struct ho_log_headings *h, int column)
{
    for (int q = 0; q < HO_LOG_COLUMNS; q++)
        if (h->at[q] == column)
            return true;
    return false;
}

#define IDENTITY_WORDS "physicalcellidentity|pci|psc|cell|cellid|id"
#define CARRIER_WORDS                                                                            \
    "earfcn|dlearfcn|arfcn|nrarfcn|ssbarfcn|channelnumber|channel|freq|freqmhz|freqghz|freqkhz|" \
    "frequency|frequencymhz|frequencyghz|frequencykhz"
#define LEVEL_WORDS "rsrpdbm|rsrp|rxlev|level"

/* The column whose heading is that of a level but for one word: "N2 PCI" for "N2 RSRP". */
static int sibling(const struct ho_table *table, const char *key, const char *words)
{
    size_t size = 0;
    const char *word = word_in(key, LEVEL_WORDS, &size);
    int column = HO_NO_COLUMN;
    bool ss = word - key >= 2 && !strncmp(word - 2, "ss", 2); /* "N1 PCI" for "N1 SS-RSRP" */

    for (int i = 0; column == HO_NO_COLUMN && *ho_choice_name(words, i >> ss).text; i++) {
        char *heading = ho_format(&table->sim->scope, "%.*s%s%s", (int)(word - key) - 2 * (i & ss),
                                  key, ho_choice_name(words, i >> ss).text, word + size);

        if (strstr(heading, "dbm"))
            memset(strstr(heading, "dbm"), ' ', strlen("dbm"));
        if (ho_table_find(table, heading) != HO_NO_COLUMN)
            column = ho_table_require(table, heading);
        ho_free(&table->sim->scope, heading);
    }
    return column;
}

/* Those of a level that has no identity or carrier, yet. */
static struct ho_level_columns columns_beside(const struct ho_log_headings *h, int dbm)
{
    const char *key = h->table->headings.at[dbm].key;
    struct ho_level_columns level = { dbm,
                                      HO_NO_COLUMN,
                                      HO_NO_COLUMN,
                                      .technology = HO_NO_COLUMN,
                                      .rsrq = HO_NO_COLUMN,
                                      .sinr = HO_NO_COLUMN };

    if (has_word(key, "dbw|dbuv|dbmv|watt|asu") || (has_word(key, "mw") && !has_word(key, "mmw")))
        ho_table_refuse(h->table, "%.60s is not in dBm; convert it",
                        h->table->headings.at[dbm].text);
    if (!has_word(key, LEVEL_WORDS) || dbm == h->at[HO_LOG_RSRP])
        return level;
    level.technology = sibling(h->table, key, "technology|tech|rat");
    if (!ho_columns_speak_of(&h->columns, HO_LOG_RSRQ) || h->at[HO_LOG_RSRQ] != HO_NO_COLUMN)
        level.rsrq = sibling(h->table, key, "rsrq|rsrqdb|qual");
    if (!ho_columns_speak_of(&h->columns, HO_LOG_SINR) || h->at[HO_LOG_SINR] != HO_NO_COLUMN)
        level.sinr = sibling(h->table, key, "sinr|sinrdb|snr|snrdb");
    return level;
}

static bool is_of_nr(const struct ho_log_headings *h, int column)
{
    return h->at[HO_LOG_NR_RSRP] != HO_NO_COLUMN &&
           ho_log_says_nr(h->table->headings.at[column].text);
}

static void add_nr_serving(struct ho_log_headings *h)
{
    struct ho_level_columns level = columns_beside(h, h->at[HO_LOG_NR_RSRP]);

    level.cell = h->at[HO_LOG_NR_CELL];
    level.carrier = h->at[HO_LOG_NR_CARRIER];
    level.rsrq = h->at[HO_LOG_NR_RSRQ];
    level.sinr = h->at[HO_LOG_NR_SINR];
    level.nr = true;
    HO_PUSH(&h->table->sim->scope, h->levels, level);
}

/* The serving cell's columns, of the level's own RAT. */
static struct ho_level_columns *serving_beside(const struct ho_log_headings *h, bool nr)
{
    return &h->levels.at[nr];
}

/* A band is of no use for the serving cell alone: it would give one cell two names. */
static void drop_lone_band(struct ho_log_headings *h, bool nr)
{
    struct ho_level_columns *own = serving_beside(h, nr);

    if (own->carrier == HO_NO_COLUMN ||
        !(nr ? has_word(h->table->headings.at[own->carrier].key, "band")
             : own->carrier == h->at[HO_LOG_BAND]))
        return;
    HO_EACH (level, h->levels)
        if (level != own && level->nr == nr) {
            own->carrier = level->carrier == HO_NO_COLUMN ? HO_NO_COLUMN : own->carrier;
            return;
        }
}

/* An NR cell's level beside an LTE one's, whose heading shows neither a PSCell nor a neighbour. */
static void note_unclear_nr(const struct ho_log_headings *h, const struct ho_heading *heading)
{
    const struct ho_table *table = h->table;
    const char *mark = strstr(heading->key, "5g");

    if (h->one_group || h->at[HO_LOG_NR_RSRP] != HO_NO_COLUMN || !ho_log_says_nr(heading->text) ||
        ho_log_says_nr(table->headings.at[h->at[HO_LOG_RSRP]].text) ||
        has_word(heading->key, "neigh|nbr|ncell|detected") ||
        strpbrk(mark ? mark + 1 : heading->key, "0123456789"))
        return;
    ho_note(table->sim,
            ho_format(&table->sim->scope,
                      "%s: %.60s is read as a neighbour's; if it is the PSCell's, name it with "
                      "columns = { nr_rsrp_dbm = ..., nr_cell = ... }",
                      table->path, heading->text));
}

static void find_usual_neighbours(struct ho_log_headings *h)
{
    const struct ho_table *table = h->table;

    for (int c = 0; c < table->headings.count; c++) {
        const struct ho_heading *heading = &table->headings.at[c];

        if (is_taken(h, c) || !has_word(heading->key, LEVEL_WORDS))
            continue;

        int cell = sibling(table, heading->key, IDENTITY_WORDS);
        int own = serving_beside(h, is_of_nr(h, c))->carrier;
        int carrier = sibling(table, heading->key,
                              own != HO_NO_COLUMN && (own == h->at[HO_LOG_BAND] ||
                                                      has_word(table->headings.at[own].key, "band"))
                                  ? "band"
                                  : CARRIER_WORDS);

        if (cell == HO_NO_COLUMN || is_taken(h, cell)) {
            if (c == h->nr_rows_dbm) /* the rows will tell */
                continue;
            ho_note(table->sim,
                    ho_format(&table->sim->scope,
                              "%s: skipped the column %.60s, since none says which cell it is of",
                              table->path, heading->text));
            continue;
        }
        /* Put on the serving cell's carrier, a secondary cell would jam it. */
        if (carrier == HO_NO_COLUMN && has_word(heading->key, "scell|scc|secondary") &&
            !has_word(heading->key, "neigh")) {
            ho_note(table->sim,
                    ho_format(
                        &table->sim->scope,
                        "%s: skipped the column %.60s, a secondary cell whose carrier is not given",
                        table->path, heading->text));
            continue;
        }
        if (h->levels.count > MOST_NEIGHBOURS)
            ho_table_refuse(table, "more than the limit of %d neighbours", MOST_NEIGHBOURS);

        struct ho_level_columns level = columns_beside(h, c);

        level.cell = cell;
        level.carrier = carrier;
        level.nr = is_of_nr(h, c);
        note_unclear_nr(h, heading);
        level.second_cell = has_word(heading->key, "secondcell");
        HO_PUSH(&table->sim->scope, h->levels, level);
    }
}

/* The nth, from 1, of a list of column numbers such as "4, 7, 10"; 0 past its end. */
static long listed(const char *list, int n)
{
    long number = 0;

    for (char *end = NULL; n-- > 0; list = end)
        number = strtol(list + strspn(list, ", "), &end, 10);
    return number;
}

/* One neighbour's column, from a pattern such as "N#_RSRP", a list of columns, or a single one. */
static int numbered(const struct ho_table *table, const struct ho_map *map, int quantity,
                    int number, bool required)
{
    HO_EACH (pair, *map) {
        if (strcmp(pair->key.text, quantities[quantity].name) != 0)
            continue;

        const char *heading = ho_table_heading(table->sim, pair->value),
                   *mark = strchr(heading, '#');
        bool is_list = *heading && !heading[strspn(heading, "0123456789, ")];

        if (mark)
            heading = ho_format(&table->sim->scope, "%.*s%d%s", (int)(mark - heading), heading,
                                number, mark + 1);
        else if (is_list && listed(heading, number))
            heading = ho_format(&table->sim->scope, "column %ld", listed(heading, number));
        else if (is_list || number != 1 || !*heading)
            continue;
        return (required || !mark ? ho_table_require : ho_table_find)(table, heading);
    }
    return HO_NO_COLUMN;
}

static void find_mapped_neighbours(struct ho_log_headings *h, const struct ho_map *map)
{
    for (int n = 0; n <= MOST_NEIGHBOURS; n++) {
        if (n != 1 && numbered(h->table, map, NEIGHBOUR_DBM, n, false) == HO_NO_COLUMN)
            continue;

        struct ho_level_columns level = { numbered(h->table, map, NEIGHBOUR_DBM, n, true),
                                          numbered(h->table, map, NEIGHBOUR_CELL, n, true),
                                          numbered(h->table, map, NEIGHBOUR_CARRIER, n, true),
                                          .technology = HO_NO_COLUMN,
                                          .rsrq = HO_NO_COLUMN,
                                          .sinr = HO_NO_COLUMN };

        if ((level.dbm == HO_NO_COLUMN) != (level.cell == HO_NO_COLUMN))
            ho_table_refuse(h->table, "columns needs both neighbour_cell and neighbour_dbm");
        if (level.dbm == HO_NO_COLUMN)
            continue;
        level.nr = is_of_nr(h, level.dbm);
        HO_PUSH(&h->table->sim->scope, h->levels, level);
    }
}

static void check_neighbours(const struct ho_log_headings *h, const struct ho_columns *columns)
{
    const struct ho_heading *headings = h->table->headings.at;

    HO_EACH (level, h->levels) {
        const struct ho_level_columns *own = serving_beside(h, level->nr);

        if (level->carrier != HO_NO_COLUMN && own->carrier == HO_NO_COLUMN)
            ho_table_refuse(h->table,
                            "%s gives a neighbour's carrier, but no column gives the "
                            "serving cell's; name it with columns = { %scarrier = ... }",
                            headings[level->carrier].text, level->nr ? "nr_" : "");
        if (has_word(headings[level->cell].key, "pci|phys") &&
            !ho_log_is_physical(&headings[own->cell]) &&
            !ho_columns_speak_of(columns, level->nr ? HO_LOG_NR_CELL : HO_LOG_CELL))
            ho_table_refuse(h->table,
                            "%s is a physical identity, and %s may not be; name the "
                            "serving cell's with columns = { %scell = ... }",
                            headings[level->cell].text, headings[own->cell].text,
                            level->nr ? "nr_" : "");
    }
}

void ho_log_skip_column(const struct ho_table *table, int column)
{
    ho_note(table->sim,
            ho_format(&table->sim->scope, "%s: skipped column %d (%.60s), as no cell's level",
                      table->path, column + 1, table->headings.at[column].text));
}

/* If some headings say RSRP or dBm, only those are cells. */
static void find_cell_columns(struct ho_log_headings *h)
{
    static const char others[] = "rsrq|snr|sinr|rssi|cqi|speed|alt|height|heading|bearing|rate|"
                                 "throughput|serving|best|max|mean|total|index|note|comment|"
                                 "noise|txpower|offset|thresh|hyst|loss|interf";
    const struct ho_table *table = h->table;
    struct ho_scope *scope = &table->sim->scope;
    bool marked = false;

    HO_EACH (heading, table->headings)
        marked |= has_word(heading->key, "rsrp|dbm") && !has_word(heading->key, others);
    for (int c = 0; c < table->headings.count; c++) {
        const struct ho_heading *heading = &table->headings.at[c];
        struct ho_phrase name;

        if (is_taken(h, c))
            continue;
        if (h->shape == HO_SHAPE_UNSAID && has_word(heading->key, LEVEL_WORDS) &&
            sibling(table, heading->key, IDENTITY_WORDS) != HO_NO_COLUMN)
            ho_table_refuse(table,
                            "%s looks like a neighbour's level, but the serving cell's is not "
                            "found; name it with columns = { cell = ..., rsrp_dbm = ... }",
                            heading->text);
        ho_log_bare_name(name.text, sizeof name.text, heading->text);
        if (!*name.text || has_word(heading->key, others) ||
            (marked && !has_word(heading->key, "rsrp|dbm")))
            ho_log_skip_column(table, c);
        else {
            struct ho_level_columns level = columns_beside(h, c);

            level.name = ho_format(scope, "%s", name.text);
            level.doubtful = !marked && !(has_word(heading->key, "cell|pci") &&
                                          strpbrk(heading->key, "0123456789"));
            HO_PUSH(scope, h->levels, level);
        }
    }
}

static void require_both(const struct ho_log_headings *h, int one, int other)
{
    bool lacks_one = h->at[one] == HO_NO_COLUMN;

    if (lacks_one != (h->at[other] == HO_NO_COLUMN))
        ho_table_refuse(h->table,
                        "there is a column for %s, but none for %s; name it with columns = { %s = "
                        "\"HEADING\" }, from %s",
                        quantities[lacks_one ? other : one].name,
                        quantities[lacks_one ? one : other].name,
                        quantities[lacks_one ? one : other].name, ho_table_headings(h->table));
}

static void find_levels(struct ho_log_headings *h, const struct ho_columns *columns)
{
    int *at = h->at;

    if (h->shape == HO_COLUMN_A_CELL || at[HO_LOG_RSRP] == HO_NO_COLUMN) {
        if (h->shape != HO_COLUMN_A_CELL && at[HO_LOG_CELL] != at[HO_LOG_SERVING])
            require_both(h, HO_LOG_CELL, HO_LOG_RSRP);
        find_cell_columns(h);
        h->shape = HO_COLUMN_A_CELL;
        return;
    }
    if (at[HO_LOG_CELL] == HO_NO_COLUMN)
        at[HO_LOG_CELL] = at[HO_LOG_SERVING];
    require_both(h, HO_LOG_CELL, HO_LOG_RSRP);

    struct ho_level_columns own = columns_beside(h, at[HO_LOG_RSRP]);

    own.cell = at[HO_LOG_CELL];
    for (int q = HO_LOG_BAND; q >= HO_LOG_CARRIER; q--)
        own.carrier = at[q] == HO_NO_COLUMN ? own.carrier : at[q];
    HO_PUSH(&h->table->sim->scope, h->levels, own);
    if (at[HO_LOG_NR_RSRP] != HO_NO_COLUMN)
        add_nr_serving(h);
    if (ho_columns_speak_of(columns, NEIGHBOUR_DBM) || ho_columns_speak_of(columns, NEIGHBOUR_CELL))
        find_mapped_neighbours(h, columns->map);
    else
        find_usual_neighbours(h);
    for (int nr = 0; nr <= (at[HO_LOG_NR_RSRP] != HO_NO_COLUMN); nr++)
        drop_lone_band(h, nr);
    check_neighbours(h, columns);
    if (h->shape != HO_SHAPE_UNSAID)
        return;
    if (at[HO_LOG_CELL] == at[HO_LOG_SERVING] || h->levels.count > 1)
        h->shape = HO_SERVING_ROWS;
    else if (at[HO_LOG_SERVING] != HO_NO_COLUMN || at[HO_LOG_IS_SERVING] != HO_NO_COLUMN)
        h->shape = HO_ROW_A_CELL;
}

/* Whether the heading has only words that leave it the serving cell's, as "PCC SINR (dB)" has. */
static bool is_plain_quality(const char *heading)
{
    static const char plain[] =
        " serving serv cell pcell pcc primary lte nr g rs ss ssb crs dl rx "
        "avg average mean db sinr snr cinr rssnr rssinr sssinr rsrq ssrsrq ";
    struct ho_phrase words = ho_words_of(heading);

    for (char *word = words.text, *end; (end = strchr(word + 1, ' ')); word = end) {
        struct ho_phrase one = { "" };

        memcpy(one.text, word, (size_t)(end - word) + 1);
        if (!strstr(plain, one.text))
            return false;
    }
    return true;
}

/* For an SINR or RSRQ under no usual heading. One of another cell or of the uplink is not it. */
static void find_quality(struct ho_log_headings *h, int quantity, const char *words)
{
    static const char others[] = " n | nb | nc |neigh|nbr|ncell| nrx |detected|scell|scc|secondary|"
                                 " ul |uplink|pusch|pucch| srs ";
    const struct ho_table *table = h->table;
    int found = HO_NO_COLUMN;
    bool sure = true;

    if (h->for_places || h->at[quantity] != HO_NO_COLUMN ||
        ho_columns_speak_of(&h->columns, quantity))
        return;
    for (int c = table->headings.count - 1; c >= 0; c--) {
        const struct ho_heading *heading = &table->headings.at[c];
        bool other = is_taken(h, c) || !has_word(heading->key, words) || is_of_nr(h, c) ||
                     has_word(ho_words_of(heading->text).text, others);

        HO_EACH (level, h->levels)
            other |= level->sinr == c || level->rsrq == c;
        if (other)
            continue;
        sure = found == HO_NO_COLUMN && is_plain_quality(heading->text) &&
               (h->shape != HO_COLUMN_A_CELL || has_word(heading->key, "serv|pcell|pcc"));
        found = c;
    }
    for (int c = 0; found != HO_NO_COLUMN && c < table->headings.count; c++)
        if (c != h->at[HO_LOG_RSRP] && has_word(table->headings.at[c].key, LEVEL_WORDS))
            sure &= sibling(table, table->headings.at[c].key, words) != found;
    if (sure)
        h->at[quantity] = found;
    else if (h->at[HO_LOG_SINR] == HO_NO_COLUMN) /* with an SINR, the RSRQ is not needed */
        ho_table_refuse(table,
                        "%.60s may be the serving cell's; add columns = { %s = \"%.60s\" } to read "
                        "it, or columns = { %s = \"\" } to go without",
                        table->headings.at[found].text, quantities[quantity].name,
                        table->headings.at[found].text, quantities[quantity].name);
}

struct ho_log_headings ho_log_open(struct ho_sim *sim, const char *path, const struct ho_map *map,
                                   enum ho_log_shape shape, bool for_places)
{
    struct ho_columns columns = { quantities, map };

    ho_columns_check(sim, NULL, &columns);

    struct ho_log_headings h = {
        ho_table_open(sim, path, for_places ? is_header_of_places : is_header, &columns),
        columns,
        .for_places = for_places,
        .shape = shape,
        .nr_rows_dbm = HO_NO_COLUMN,
        .nr_rows_sinr = HO_NO_COLUMN,
        .nr_rows_carrier = HO_NO_COLUMN
    };

    for (int q = 0; q < HO_LOG_COLUMNS; q++)
        h.at[q] = ho_columns_find(&columns, h.table, q);
    h.untimed = !is_header(h.table, &columns);
    if (h.untimed && !for_places)
        ho_table_refuse(h.table,
                        "there is no column of times; name it with columns = { t_s = \"HEADING\" "
                        "}, or t_ms or time, from %s",
                        ho_table_headings(h.table));
    if (h.at[HO_LOG_LAT] != HO_NO_COLUMN && h.at[HO_LOG_LAT] == h.at[HO_LOG_LON]) {
        h.at[HO_LOG_POSITION] = h.at[HO_LOG_LAT];
        h.at[HO_LOG_LAT] = h.at[HO_LOG_LON] = HO_NO_COLUMN;
    }
    require_both(&h, HO_LOG_LAT, HO_LOG_LON);
    require_both(&h, HO_LOG_X, HO_LOG_Y);
    ho_log_find_nr(&h);
    find_levels(&h, &columns);
    if (!h.levels.count)
        ho_table_refuse(h.table, "there is no column of levels among %s",
                        ho_table_headings(h.table));
    find_quality(&h, HO_LOG_SINR, "sinr|snr|cinr");
    find_quality(&h, HO_LOG_RSRQ, "rsrq");
    return h;
}
