/* Packets in a CSV file: a user's own list, or what Wireshark or tshark exports. */
#include "models/config/limits.h"
#include "models/input/calendar.h"
#include "models/input/columns.h"
#include "models/input/packet_list.h"
#include "models/input/units.h"

#include <string.h>

enum { T_S, T_MS, T_US, TIME, BYTES, DIRECTION, SOURCE, DESTINATION, QUANTITIES };
enum { ANY_TIME = 1 };

/* Times that start later than this count from the first packet. */
#define LATEST_START_S 1000

/* clang-format off */
static const struct ho_column_rule rules[] = {
    [T_S] = { "t_s", "time_s|time_sec|time_seconds|timestamp_s|seconds|sent_s|frame.time_relative|frame.time_epoch", ANY_TIME },
    [T_MS] = { "t_ms", "time_ms|timestamp_ms|milliseconds|sent_ms", ANY_TIME },
    [T_US] = { "t_us", "time_us|timestamp_us|microseconds|sent_us", ANY_TIME },
    [TIME] = { "time", "timestamp|datetime|t", ANY_TIME },
    [BYTES] = { "bytes", "size_bytes|length_bytes|packet_bytes|size_b|ip.len|size|packet_size|length|packet_length|len|frame.len" },
    [DIRECTION] = { "direction", "dir" },
    [SOURCE] = { "source", "src|ip.src|src_ip|source_ip|ipv6.src" },
    [DESTINATION] = { "destination", "dst|ip.dst|dst_ip|destination_ip|ipv6.dst" },
    [QUANTITIES] = { 0 },
};
/* clang-format on */

struct reader {
    struct ho_table *table;
    int column[QUANTITIES], time_column;
    double per_second; /* 0 if the heading names no unit */
    struct ho_calendar calendar;
    bool started, dated;
    double origin; /* in the column's unit */
};

static bool is_header(const struct ho_table *table, const void *columns)
{
    bool has_time = false;

    for (int quantity = T_S; quantity <= TIME; quantity++)
        has_time |= ho_columns_have(columns, table, quantity);
    return has_time && ho_columns_have(columns, table, BYTES);
}

static const char *time_heading(const struct reader *r)
{
    return r->table->headings.at[r->time_column].text;
}

/* Without a unit, only Wireshark's layout or a Unix time of this century shows what it counts. */
static double guess_per_second(const struct reader *r, double value)
{
    for (int power = 0; power <= 9; power += 3)
        if (value >= 9e8 * pow(10, power) && value < 4.2e9 * pow(10, power))
            return pow(10, power);
    if (ho_table_find(r->table, "No.") == HO_NO_COLUMN ||
        ho_table_find(r->table, "Protocol") == HO_NO_COLUMN)
        ho_table_refuse(r->table,
                        "%s is %.15g, which may be seconds or milliseconds; say which with columns "
                        "= { t_s = \"%s\" }, or t_ms",
                        time_heading(r), value, time_heading(r));
    return 1;
}

static ho_time read_time(struct reader *r, const char *text)
{
    ho_time t = 0;

    if (!r->started)
        r->dated = !r->per_second && text[strspn(text, "0123456789+-.,eE")];
    if (r->dated) {
        const char *fault = ho_calendar_read(&r->calendar, text, &t);

        if (fault)
            ho_table_refuse(r->table, "%s \"%.60s\" %s", time_heading(r), text, fault);
        return t;
    }

    double value = ho_table_number(r->table, r->time_column, -1e19, 1e19);

    if (!r->started) {
        r->per_second = r->per_second ? r->per_second : guess_per_second(r, value);
        r->origin = value < 0 || value > LATEST_START_S * r->per_second ? value : 0;
    }

    double t_s = (value - r->origin) / r->per_second;

    if (fabs(t_s) > HO_MAX_S)
        ho_table_refuse(r->table, "%s is past the limit of %g s from the first row",
                        time_heading(r), HO_MAX_S);
    /* A Unix time has no digits finer than microseconds. */
    return r->origin ? 1000 * llround(t_s * 1e6) : llround(t_s * 1e9);
}

static bool is_uplink(const struct reader *r)
{
    const char *text = ho_table_text(r->table, r->column[DIRECTION]);
    struct ho_phrase words = ho_words_of(text ? text : "");
    bool up = ho_choice_find(" uplink | up | ul | up link ", words.text) >= 0;

    if (!up && ho_choice_find(" downlink | down | dl | down link ", words.text) < 0)
        ho_table_refuse(r->table,
                        "the direction must be downlink or uplink, or DL or UL, not \"%.60s\"",
                        text ? text : "");
    return up;
}

static bool read_address(const struct reader *r, int quantity, struct ho_ip_address *address)
{
    const char *text = ho_table_text(r->table, r->column[quantity]);

    return text && ho_ip_address_parse(text, address);
}

static int read_bytes(struct reader *r)
{
    double bytes = ho_table_number(r->table, r->column[BYTES], 1, HO_MOST_LISTED_BYTES);
    const char *text = ho_table_text(r->table, r->column[BYTES]);
    const char *mark = text ? strpbrk(text, ".,") : NULL;

    if (isnan(bytes))
        ho_table_refuse(r->table, "the packet has no size");
    if (bytes != round(bytes) || (mark && strspn(mark + 1, "0123456789") == 3))
        ho_table_refuse(
            r->table, "the size must be whole bytes, with no mark between thousands, not \"%.60s\"",
            text);
    return (int)bytes;
}

static struct reader open_table(const struct ho_packet_file *file)
{
    struct ho_columns columns = { rules, file->columns };
    struct reader r = { 0 };

    ho_columns_check(file->sim, file->reader, &columns);
    r.table = ho_table_open(file->sim, file->path, is_header, &columns);
    for (int quantity = 0; quantity < QUANTITIES; quantity++)
        r.column[quantity] = ho_columns_find(&columns, r.table, quantity);
    if (!is_header(r.table, &columns))
        ho_table_refuse(
            r.table,
            "it needs a column of times and one of sizes; name them with columns = { t_s "
            "= \"HEADING\", bytes = \"HEADING\" }, from %s",
            ho_table_headings(r.table));
    for (int quantity = TIME; quantity >= T_S; quantity--)
        if (r.column[quantity] != HO_NO_COLUMN) {
            r.time_column = r.column[quantity];
            r.per_second = (double[]){ 1, 1e3, 1e6, 0 }[quantity];
        }
    return r;
}

struct ho_packet_list ho_packet_table_read(const struct ho_packet_file *file)
{
    struct reader r = open_table(file);
    bool directed = r.column[DIRECTION] != HO_NO_COLUMN, negative = false;
    struct ho_packet_list list = { .by_address = !directed && r.column[SOURCE] != HO_NO_COLUMN &&
                                                 r.column[DESTINATION] != HO_NO_COLUMN };
    int skipped = 0;

    while (ho_table_next(r.table)) {
        struct ho_listed_packet packet = { .uplink = directed ? is_uplink(&r) : file->uplink };
        const char *time = ho_table_text(r.table, r.time_column);

        if (list.by_address && !(read_address(&r, SOURCE, &packet.source) &&
                                 read_address(&r, DESTINATION, &packet.destination))) {
            skipped++;
            continue;
        }
        if (!time)
            ho_table_refuse(r.table, "the packet has no time");
        packet.t = read_time(&r, time);
        packet.bytes = read_bytes(&r);
        negative |= packet.t < 0;
        r.started = true;
        ho_packet_list_add(file, &list, packet);
    }
    if (skipped)
        ho_note(file->sim,
                ho_format(&file->sim->scope, "%s: rows without two IP addresses are left out: %d",
                          file->path, skipped));
    list.keeps_times = !r.dated && !r.origin && !negative;
    return list;
}
