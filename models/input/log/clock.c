#include "models/input/log/clock.h"

#include "models/input/log/fields.h"

#include <stdio.h>
#include <string.h>

/* Numeric times that start later than this count from the first row. */
#define LATEST_START_S 1000

static const char *heading(const struct ho_log_clock *clock, int column)
{
    return clock->headings->table->headings.at[column].text;
}

static double numeric_time_s(struct ho_log_clock *clock, int column, double per_second)
{
    double value = ho_log_any_number(clock->headings->table, column);

    /* Without a unit, only a Unix time of this century shows what it counts. */
    for (double unit = 1; !clock->started && !per_second && unit <= 1e9; unit *= 1e3)
        per_second = value >= 9e8 * unit && value < 4.2e9 * unit ? unit : 0;
    if (!clock->started && !per_second)
        ho_table_refuse(clock->headings->table,
                        "%s is %.15g, which may be seconds or milliseconds; say which with columns "
                        "= { t_s = \"%s\" }, or t_ms",
                        heading(clock, column), value, heading(clock, column));
    if (!clock->started) {
        clock->per_second = per_second;
        clock->origin = value < 0 || value > LATEST_START_S * per_second ? value : 0;
    }

    double t_s = (value - clock->origin) / clock->per_second;

    return clock->origin ? round(t_s * 1e6) / 1e6 : t_s; /* a Unix time has no finer digits */
}

static double dated_time_s(struct ho_log_clock *clock, int column, const char *text)
{
    int date_column = clock->headings->at[HO_LOG_DATE];
    const char *date =
        column == date_column ? NULL : ho_table_text(clock->headings->table, date_column);
    struct ho_phrase joined;
    ho_time t = 0;

    if (date && text[strspn(text, "0123456789")] == ':') {
        snprintf(joined.text, sizeof joined.text, "%s %s", date, text);
        text = joined.text;
    }

    const char *fault = ho_calendar_read(&clock->calendar, text, &t);

    if (fault)
        ho_table_refuse(clock->headings->table, "%s \"%.60s\" %s", heading(clock, column), text,
                        fault);
    if (!clock->started)
        clock->first = t;
    return ho_to_seconds(t - clock->first);
}

ho_time ho_log_time(struct ho_log_clock *clock)
{
    int quantity = HO_LOG_T_S;

    if (clock->headings->untimed)
        return ho_ms(clock->headings->table->line);
    while (clock->headings->at[quantity] == HO_NO_COLUMN)
        quantity++;

    int column = clock->headings->at[quantity];
    const char *text = ho_table_text(clock->headings->table, column);

    if (!text || !text[strspn(text, "-")])
        return HO_NEVER;

    bool numeric = clock->started
                       ? clock->per_second > 0
                       : quantity < HO_LOG_TIME || !text[strspn(text, "0123456789+-.,eE")];
    double t_s = numeric ? numeric_time_s(clock, column, (double[]){ 1, 1e3, 0, 0 }[quantity])
                         : dated_time_s(clock, column, text);

    clock->started = true;
    if (t_s < 0)
        ho_table_refuse(clock->headings->table,
                        "%s goes back before the first row; sort the rows by time",
                        heading(clock, column));
    if (t_s > HO_MAX_S)
        ho_table_refuse(clock->headings->table, "%s is past the limit of %g s from the first row",
                        heading(clock, column), HO_MAX_S);
    return ho_seconds(t_s);
}
