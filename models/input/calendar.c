#include "models/input/calendar.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

enum { DAY_S = 86400, MOST_DAYS = 1000 };
enum { DAY_FIRST = 1, MONTH_FIRST = 2 };

#define DIGITS "0123456789"

static const char unknown[] = "is not a time such as 2024-03-15 14:05:09.250 or 14:05:09";

struct stamp {
    int date[3], date_count, clock[3], clock_count;
    int month_field; /* from 1, if the month has a name */
    int half_day;    /* 1 for AM and 2 for PM */
    int zone_s;
    double fraction_s;
};

static int digits(const char **at, int most)
{
    int value = 0;

    for (; most && isdigit((unsigned char)**at); most--)
        value = 10 * value + *(*at)++ - '0';
    return value;
}

/* Its place in a list of names of three letters, from 1, or 0. */
static int place_in(const char *names, const char *word, size_t size)
{
    for (size_t i = 0; size >= 3 && names[3 * i]; i++)
        if (!strncasecmp(word, names + 3 * i, 3))
            return (int)i + 1;
    return 0;
}

static bool take_word(struct stamp *s, const char **at)
{
    const char *word = *at;

    while (isalpha((unsigned char)**at))
        ++*at;

    size_t size = (size_t)(*at - word);
    int month = place_in("janfebmaraprmayjunjulaugsepoctnovdec", word, size);

    if (month && s->date_count < 2) {
        s->date[s->date_count++] = month;
        s->month_field = s->date_count;
        return true;
    }
    if (strchr("aApP", *word) &&
        (!strncasecmp(word + 1, ".m.", 3) || (size == 2 && strchr("mM", word[1])))) {
        s->half_day = strchr("aA", *word) ? 1 : 2;
        *at += size == 1 ? 3 : 0;
        return true;
    }
    /* Only the time between rows matters, so of a zone's name only summer time does: CEST, EDT. */
    if (s->clock_count == 3 && size >= 3 && size <= 4 && word[size - 1] == 'T') {
        if (word[size - 2] == 'D' || !strncmp(word, "BST", 3) ||
            (size == 4 && strchr("CEWM", *word) && word[2] == 'S'))
            s->zone_s = 3600;
        return true;
    }
    return place_in("montuewedthufrisatsunutcgmt", word, size) ||
           (size == 1 && strchr("tTzZ", *word));
}

static void take_fraction(struct stamp *s, const char **at)
{
    for (double unit = 0.1; isdigit((unsigned char)**at); unit /= 10)
        s->fraction_s += (*(*at)++ - '0') * unit;
}

/* 14:05:09 or 14.05.09, 14-05-09 and 140509 after a date, with any fraction and offset. */
static bool take_clock(struct stamp *s, const char **at)
{
    size_t size = strspn(*at, DIGITS);
    char mark = size <= 2 ? (*at)[size] : '\0';

    if (size > 2 ? size < 6 : mark && !strchr(":.-_", mark))
        return false;
    for (; s->clock_count < 3 && isdigit((unsigned char)**at); s->clock_count++) {
        s->clock[s->clock_count] = digits(at, 2);
        *at += mark && **at == mark && s->clock_count < 2;
    }
    /* After a colon it is a count of milliseconds. */
    if (**at == ':' && strspn(*at + 1, DIGITS) != 3)
        return false;
    if (**at && strchr(".,:_", **at))
        ++*at;
    else if (mark && isdigit((unsigned char)**at))
        return false;
    take_fraction(s, at);
    return s->clock_count == 3;
}

static bool take_number(struct stamp *s, const char **at)
{
    size_t size = strspn(*at, DIGITS);

    /* EXIF has colons in its dates too. */
    if (!s->clock_count && (s->date_count == 3 || (size <= 2 && (*at)[size] == ':' &&
                                                   !(s->date_count == 1 && (*at)[-1] == ':'))))
        return take_clock(s, at);
    if (size >= 8 && !s->date_count) {
        for (; s->date_count < 3; s->date_count++)
            s->date[s->date_count] = digits(at, s->date_count ? 2 : 4);
        return true;
    }
    if (size > 4 || s->date_count == 3)
        return false;
    s->date[s->date_count++] = digits(at, 4);
    return true;
}

/* What follows in brackets is the name of a zone. */
static bool split(struct stamp *s, const char *at)
{
    bool sound = true;

    while (sound && *at && !(s->clock_count && strchr("([", *at)))
        if (isdigit((unsigned char)*at)) {
            sound = take_number(s, &at);
        } else if (isalpha((unsigned char)*at)) {
            sound = take_word(s, &at);
        } else if (s->clock_count &&
                   (*at == '+' || (*at == '-' && s->date_count != 1 &&
                                   (s->date_count != 2 || !isalnum((unsigned char)at[-1]))))) {
            int sign = *at++ == '-' ? -1 : 1, hours = digits(&at, 2);

            at += *at == ':';
            s->zone_s = sign * (3600 * hours + 60 * digits(&at, 2));
        } else if (!strncmp(at, "\u202F", 3)) { /* the narrow space before AM */
            at += 3;
        } else {
            sound = strchr(" -/.:_,[]", *at++);
        }
    return sound && s->clock_count == 3 && s->date_count != 1;
}

/* NaN if there is no such day. */
static double day_number(const int date[3], int order)
{
    int month = date[order == DAY_FIRST ? 2 : 1], day = date[order == DAY_FIRST ? 1 : 2];
    struct tm tm = { .tm_year = date[0] - 1900, .tm_mon = month - 1, .tm_mday = day };
    double days = (double)timegm(&tm) / DAY_S;

    return tm.tm_mon == month - 1 && tm.tm_mday == day ? days : NAN;
}

/* Only the days between rows matter, so 03/04 needs no meaning until the date changes. */
static const char *turn_date(struct ho_calendar *calendar, const struct stamp *s)
{
    const int *f = s->date;
    bool year_first = f[0] > 31;
    bool swap = !year_first && s->month_field == 2; /* so that a known month comes first */
    int date[3] = { f[year_first ? 0 : 2], f[year_first + swap], f[year_first + !swap] };

    if (calendar->started && !memcmp(date, calendar->date, sizeof date))
        return NULL;

    const int *last = calendar->started ? calendar->date : date;
    double one = day_number(date, MONTH_FIRST) - day_number(last, MONTH_FIRST);
    double other = year_first || s->month_field
                       ? one
                       : day_number(date, DAY_FIRST) - day_number(last, DAY_FIRST);

    /* Modems write 24/03/15 for 2024-03-15. */
    if (date[0] <= 31 && !s->month_field && s->date_count == 3 &&
        day_number((int[]){ date[1], date[2], date[0] }, MONTH_FIRST) -
                day_number((int[]){ last[1], last[2], last[0] }, MONTH_FIRST) ==
            1)
        one = other = 1;
    if (s->date_count == 2 && calendar->started && one != 1 && other != 1)
        return "lacks its year";
    if (isnan(one) && isnan(other))
        return "has a date that does not exist";
    if (!isnan(one - other) && one != other && one != 1 && other != 1)
        return "may have its day or its month first; write dates as 2024-03-15";

    double days = isnan(one) || other == 1 ? other : one;

    if (fabs(calendar->days + days) > MOST_DAYS)
        return "is years from the first row";
    calendar->days += (int)days;
    memcpy(calendar->date, date, sizeof date);
    return NULL;
}

const char *ho_calendar_read(struct ho_calendar *calendar, const char *text, ho_time *t)
{
    struct stamp s = { 0 };

    if (!split(&s, text))
        return s.clock_count == 2 ? "lacks its hours or its seconds" : unknown;

    const int *hms = s.clock;
    int hour = s.half_day ? hms[0] % 12 + 12 * (s.half_day - 1) : hms[0];

    if (hms[0] > (s.half_day ? 12 : 23) || hms[1] > 59 || hms[2] > 60 || s.fraction_s >= 1)
        return unknown;
    if (calendar->started && calendar->dated != (s.date_count > 0))
        return "is not written as earlier times are";

    ho_time clock = ho_seconds(3600 * hour + 60 * hms[1] + hms[2]) + ho_seconds(s.fraction_s);
    const char *fault = s.date_count ? turn_date(calendar, &s) : NULL;

    /* Without dates, a clock that goes from the evening to the morning has passed midnight. */
    if (!s.date_count && calendar->days < MOST_DAYS)
        calendar->days += calendar->clock - clock > ho_seconds(0.75 * DAY_S);
    calendar->started = true;
    calendar->dated = s.date_count > 0;
    calendar->clock = clock;
    *t = ((ho_time)calendar->days * DAY_S - s.zone_s) * ho_seconds(1) + clock;
    return fault;
}
