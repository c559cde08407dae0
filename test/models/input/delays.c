#include "test/harness.h"

/* A UE that is sent back and forth 600 times. */
#define SCRIPT                                                                          \
    "local cells = { cell { levels = {{0, -80}} }, cell { levels = {{0, -80}} } }"      \
    "local u = ue { cell = 1 }"                                                         \
    "handover { execution_ms = distribution.file { path = 'd.csv', %s } }"              \
    "simulation { duration_s = 121, policy = 'none' } link_failure { enabled = false }" \
    "for i = 1, 600 do at(i / 5, function() u:handover(cells[i %% 2 + 1]) end) end"

static const char *const forms[][2] = {
    { "ms\n10\n20,5\n20,5\n", "" },
    { "10\n20.5\n20.5\n", "" },
    { "Lab\n\nDelay (s)\n0.01\n0.0205\n-1\n0.0205\n", "" },
    { "id,delayUs\n1,10000\n2,20500\n3,20500\n", "column = 'delay_us'" },
    { "a,0.01\nb,0.0205\nc,0.0205\n", "column = 'column 2', unit = 's'" },
    { "value,unit\n10,ms\n0.0205,s\n20500,us\n", "column = 'value'" },
    { "id,delay_ms\n1,10\n2,20.5\n3,20.5\n", "" },
    { "Measured\nid,Delay ms\n1,10\n2,20.5\n3,\n4,20.5\n", "column = 'delay_ms'" },
};

TEST_EACH(every_row_is_equally_likely, HO_COUNT(forms))
{
    write_file("d.csv", forms[_i][0]);
    play(SCRIPT, forms[_i][1]);
    ck_assert_str_eq(rows("SELECT DISTINCT round(interruption_ms, 3) FROM handovers ORDER BY 1"),
                     "10; 20.5");
    ck_assert_double_eq_tol(number("SELECT avg(interruption_ms < 15) FROM handovers"), 1.0 / 3,
                            4 * sqrt(2.0 / 9 / 600));
}

static const char *const faults[][2] = {
    { "ms\n10\n-2\n", "d.csv:3: ms must be a number from 0" },
    { "total\n0.041\n0.05\n1.2\n", "has no unit, and as milliseconds most of it is under 1 ms" },
    { "total\n41000\n50000\n", "add unit = \"us\"" },
    { "ms\nabout 10\n20\n", "d.csv:2: ms must be a number" },
    { "a,b\n1,2\n", "d.csv:1: say which column" },
    { "ms\n", "there is no delay in d.csv" },
};

TEST_EACH(a_fault_is_refused_with_its_line_and_cause, HO_COUNT(faults))
{
    write_file("d.csv", faults[_i][0]);

    const char *message = refusal(SCRIPT, "");

    assert_contains(message, faults[_i][1]);
}
