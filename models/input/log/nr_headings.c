#include "models/input/log/nr_headings.h"

#include <ctype.h>
#include <string.h>

/* Words that leave a heading the serving cell's. A number but 0 would be a neighbour's. */
#define PLAIN_WORDS                                                                                \
    "serving|serv|cell|pcell|pscell|spcell|pcc|primary|secondary|anchor|master|mcg|scg|lte|4g|nr|" \
    "5g|nsa|"                                                                                      \
    "endc|kpi|rf|ue|signal|ss|ssb|rs|dl|dbm|db|mhz|avg|0"

/* Each quantity's words, best first. */
static const struct {
    int lte, nr;
    const char *words;
} pairs[] = {
    { HO_LOG_CELL, HO_LOG_NR_CELL,
      "pci|physicalcellidentity|physicallayeridentity|physicalcellid|physcellid|psc|eci|nci|cid|"
      "ci|identity|id|cell|pcell|pscell" },
    { HO_LOG_RSRP, HO_LOG_NR_RSRP, "rsrp|level" },
    { HO_LOG_RSRQ, HO_LOG_NR_RSRQ, "rsrq" },
    { HO_LOG_SINR, HO_LOG_NR_SINR, "sinr|snr" },
    { HO_LOG_CARRIER, HO_LOG_NR_CARRIER, "earfcn|arfcn|channelnumber|channel|frequency|freq|band" },
};

static bool starts_with(const char *text, const char *word)
{
    return !strncmp(text, word, strlen(word));
}

bool ho_log_says_nr(const char *text)
{
    static const char *const marks[] = { "5g",      "pscell", "scg",   "ssrsrp", "ssrsrq", "sssinr",
                                         "nrarfcn", "nrpci",  "nrrsr", "nrsinr", "nrcell" };
    struct ho_phrase key = { "" };
    char *end = key.text;

    for (const char *c = text; *c && end < key.text + sizeof key.text - 1; c++) {
        if ((c == text || !isalpha((unsigned char)c[-1])) && tolower((unsigned char)c[0]) == 'n' &&
            tolower((unsigned char)c[1]) == 'r' &&
            (!isalpha((unsigned char)c[2]) || (c[1] == 'r' && isupper((unsigned char)c[2]))))
            return true;
        if (isalnum((unsigned char)*c))
            *end++ = (char)tolower((unsigned char)*c);
    }
    for (int i = 0; i < HO_COUNT(marks); i++)
        if (strstr(key.text, marks[i]))
            return true;
    return false;
}

/* Whether the key is plain words and, unless it is NULL, that word once. */
static bool is_spelt_with(const char *key, const char *word)
{
    if (!*key)
        return !word;
    if (word && starts_with(key, word) && is_spelt_with(key + strlen(word), NULL))
        return true;
    for (const char *plain = PLAIN_WORDS; *plain; plain += *plain == '|') {
        size_t size = strcspn(plain, "|");

        if (!strncmp(key, plain, size) && is_spelt_with(key + size, word))
            return true;
        plain += size;
    }
    return false;
}

static int find(const struct ho_table *table, const char *words, bool nr)
{
    enum { LONGEST_KEY = 60 };

    for (int i = 0; *ho_choice_name(words, i).text; i++) {
        struct ho_phrase word = ho_choice_name(words, i);

        HO_EACH (heading, table->headings)
            if (strlen(heading->key) <= LONGEST_KEY && is_spelt_with(heading->key, word.text) &&
                ho_log_says_nr(heading->text) == nr && (nr || !strstr(heading->key, "secondary")))
                return ho_table_require(table, heading->text);
    }
    return HO_NO_COLUMN;
}

static bool is_nr(const struct ho_log_headings *h, int column)
{
    return column != HO_NO_COLUMN && ho_log_says_nr(h->table->headings.at[column].text);
}

/* A usual heading such as "SS-RSRP" is the NR cell's here. */
static void find_lte(const struct ho_log_headings *h, int *at)
{
    for (int q = HO_LOG_CARRIER; q <= HO_LOG_BAND; q++)
        if (is_nr(h, at[q]) && !ho_columns_speak_of(&h->columns, q))
            at[q] = HO_NO_COLUMN;
    for (int i = 0; i < HO_COUNT(pairs); i++) {
        int q = pairs[i].lte, column = find(h->table, pairs[i].words, false);

        if (ho_columns_speak_of(&h->columns, q))
            continue;
        if (is_nr(h, at[q]))
            at[q] = HO_NO_COLUMN;
        if (column == HO_NO_COLUMN)
            continue;

        const struct ho_heading *heading = &h->table->headings.at[column];

        if (q == HO_LOG_CARRIER && strstr(heading->key, "band"))
            q = HO_LOG_BAND;
        else if (q == HO_LOG_CARRIER && strstr(heading->key, "mhz"))
            q = HO_LOG_FREQ;
        if (at[q] == HO_NO_COLUMN || (q == HO_LOG_CELL && ho_log_is_physical(heading)))
            at[q] = column;
    }
}

/* The NR cell has a level and an identity of its own. */
static bool find_side_by_side(struct ho_log_headings *h)
{
    int at[HO_LOG_COLUMNS];

    memcpy(at, h->at, sizeof at);
    find_lte(h, at);
    if (at[HO_LOG_NR_CELL] == HO_NO_COLUMN || at[HO_LOG_NR_RSRP] == HO_NO_COLUMN ||
        at[HO_LOG_CELL] == HO_NO_COLUMN || at[HO_LOG_RSRP] == HO_NO_COLUMN ||
        at[HO_LOG_RSRP] == at[HO_LOG_NR_RSRP] || at[HO_LOG_CELL] == at[HO_LOG_NR_CELL])
        return false;
    memcpy(h->at, at, sizeof at);
    return true;
}

void ho_log_find_nr(struct ho_log_headings *h)
{
    int *at = h->at;
    bool named = ho_columns_speak_of(&h->columns, HO_LOG_NR_CELL);

    h->one_group = named && at[HO_LOG_NR_CELL] == HO_NO_COLUMN;
    for (int i = 0; i < HO_COUNT(pairs); i++) {
        if (!ho_columns_speak_of(&h->columns, pairs[i].nr))
            at[pairs[i].nr] = find(h->table, pairs[i].words, true);
    }
    if (h->shape != HO_COLUMN_A_CELL && find_side_by_side(h))
        return;
    if (ho_columns_speak_of(&h->columns, HO_LOG_NR_RSRP) && at[HO_LOG_NR_RSRP] != HO_NO_COLUMN)
        ho_table_refuse(h->table, "nr_rsrp_dbm needs three other columns; name them with columns = "
                                  "{ nr_cell = ..., cell = ..., rsrp_dbm = ... }");

    const char *key =
        at[HO_LOG_NR_CELL] == HO_NO_COLUMN ? "" : h->table->headings.at[at[HO_LOG_NR_CELL]].key;

    /* Without a level beside it, it names the PSCell as `serving` names the PCell. */
    if ((!named && !strstr(key, "pscell") && !strstr(key, "scg")) ||
        at[HO_LOG_SERVING] == HO_NO_COLUMN)
        at[HO_LOG_NR_CELL] = HO_NO_COLUMN;
    h->nr_rows_dbm = at[HO_LOG_NR_RSRP];
    h->nr_rows_carrier = at[HO_LOG_NR_CARRIER];
    h->nr_rows_sinr = at[HO_LOG_NR_SINR];
    for (int q = HO_LOG_NR_RSRP; q <= HO_LOG_NR_CARRIER; q++)
        at[q] = HO_NO_COLUMN;
}
