#include "models/input/calendar.h"
#include "test/harness.h"

/* Two times, and the seconds between them. */
static const struct {
    const char *first, *second;
    double between_s;
} spellings[] = {
    { "2024-03-15T23:59:59Z", "2024-03-16T01:00:01.5+01:00", 2.5 },
    { "2024-03-15 10:00:00-05:00", "2024-03-15 16:00:01+01:00[Europe/Berlin]", 1 },
    { "20240315T235959", "20240316_000001", 2 },
    { "20240315235959250", "20240316000001", 1.75 },
    { "2024.03.15_10.00.10", "2024-03-15_10-00-12", 2 },
    { "2024:03:15 10:00:10", "2024:03:15 10:00:12", 2 },
    { "Fri Mar 15 23:59:59 2024", "Sat Mar 16 00:00:01 2024", 2 },
    { "Sun Mar 31 01:59:59 CET 2024", "Sun Mar 31 03:00:01 CEST 2024", 2 },
    { "Fri, 15 Mar 2024 10:00:00 -0500", "Fri Mar 15 2024 16:00:02 GMT+0100 (Central)", 2 },
    { "03-15 23:59:59.250", "03-16 00:00:01.000", 1.75 },
    { "23:59:59 15-03-2024", "00:00:01 16-03-2024", 2 },
    { "24/03/15,23:59:59", "24/03/16,00:00:01", 2 },
    { "15-MAR-24 11.59.59 PM", "16-MAR-24 12.00.01 AM", 2 },
    { "10:00:00:250", "[10:00:01,5]", 1.25 },
    { "11:59:59 a.m.", "12:00:01\u202FPM", 2 },
};

TEST_EACH(times_are_read_as_tools_write_them, HO_COUNT(spellings))
{
    struct ho_calendar calendar = { 0 };
    ho_time first = 0, second = 0;

    ck_assert_pstr_eq(ho_calendar_read(&calendar, spellings[_i].first, &first), NULL);
    ck_assert_pstr_eq(ho_calendar_read(&calendar, spellings[_i].second, &second), NULL);
    ck_assert_double_eq(ho_to_seconds(second - first), spellings[_i].between_s);
}

static const char *const unclear[] = { "03:48.9",    "2024-03-15 14:05", "2024-03-15",
                                       "1710500000", "10:00:00:5",       "10:00:001" };

TEST_EACH(a_time_that_is_not_whole_is_refused, HO_COUNT(unclear))
{
    ho_time t = 0;

    ck_assert_ptr_nonnull(ho_calendar_read(&(struct ho_calendar){ 0 }, unclear[_i], &t));
}
