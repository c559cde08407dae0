#include "test/harness.h"

#include <stdio.h>

#define SCRIPT "cell {} placement.file { path = 'm.xml', %s }"
#define FCD(steps) "<fcd-export>\n" steps "</fcd-export>\n"
#define STEP(time, movers) "<timestep time='" time "'>" movers "</timestep>\n"
#define CAR(x, y) "<vehicle id='a' x='" x "' y='" y "'/>"
#define NORTHWARD FCD(STEP("0", CAR("13", "52")) STEP("10", CAR("13", "52.001")))
#define GEO "<!-- <configuration> <fcd-output.geo value=\"true\"/> </configuration> -->\n"

static const char two_movers[] =
    FCD(STEP("1", CAR("0", "0")) STEP("2", CAR("30", "40") "<person id='a' x='5' y='5' z='7'/>")
            STEP("00:01:00", "<person id='a' x='5' y='15' z='7'/>"));

TEST(each_mover_is_present_from_its_first_sample_to_its_last)
{
    write_file("m.xml", two_movers);
    play(SCRIPT, "z_m = 2");
    ck_assert_str_eq(rows("SELECT name, present_ms, round(distance_m, 6) FROM ues ORDER BY ue"),
                     "a|1000|50; a|58000|10");
    ck_assert_str_eq(rows("SELECT DISTINCT ue, z_m FROM samples ORDER BY ue"), "1|2; 2|9");
}

TEST(the_script_can_cut_the_times_and_shift_the_place)
{
    write_file("m.xml", two_movers);
    play(SCRIPT, "start_s = 3, stop_s = 5, x_m = 100");
    ck_assert_str_eq(rows("SELECT present_ms FROM ues"), "2000");
    ck_assert_double_eq(number("SELECT max(x_m) FROM samples"), 105);
    assert_contains(rows("SELECT text FROM notes"), "left out 1 of 2 movers");
}

TEST_EACH(degrees_are_declared_by_the_file_or_the_script, 2)
{
    write_file("m.xml", _i ? GEO NORTHWARD : NORTHWARD);
    play(SCRIPT, _i ? "" : "coordinates = 'degrees'");
    ck_assert_double_eq_tol(number("SELECT distance_m FROM ues"), 6371 * M_PI / 180, 1e-3);
}

TEST_EACH(sumo_has_several_spellings_of_true, 4)
{
    const char *values[] = { "on", "X", "Yes", "off" };

    write_file("m.xml", format("<!-- <fcd-output.geo value='%s'/> -->" FCD(
                                   STEP("0", CAR("0", "0")) STEP("10", CAR("0", "1"))),
                               values[_i]));
    play(SCRIPT, "");
    ck_assert_double_eq_tol(number("SELECT distance_m FROM ues"), _i < 3 ? 111195 : 1, 5);
}

TEST(many_movers_keep_their_own_samples)
{
    FILE *file = fopen("m.xml", "w");

    ck_assert_ptr_nonnull(file);
    fputs("<fcd-export>", file);
    for (int t = 0; t < 2; t++) {
        fprintf(file, "<timestep time='%d'>", t);
        for (int i = 0; i < 200; i++)
            fprintf(file, "<vehicle id='%d' x='%d' y='9'/>", i, t * i);
        fputs("</timestep>", file);
    }
    fputs("</fcd-export>", file);
    fclose(file);
    play(SCRIPT, "");
    ck_assert_double_eq(number("SELECT count(*) FROM ues WHERE abs(distance_m - name) < 1e-6"),
                        200);
}

TEST(a_fault_far_down_the_file_has_its_line)
{
    shell("{ echo '<fcd-export>'; yes '<timestep time=\"0\"/>' | head -n 70000; } >m.xml");
    shell(
        "printf '<timestep time=\"1\">\\n<vehicle id=\"a\"/>\\n</timestep></fcd-export>' >>m.xml");
    ck_assert_str_eq(refusal(SCRIPT, ""), "m.xml:70003: <vehicle> has no x");
}

static const char *const faults[][2] = {
    { NORTHWARD, "add coordinates = \"degrees\"" },
    { GEO FCD(STEP("0", CAR("500", "500"))), "m.xml:3: latitude 500, longitude 500 is not on" },
    { FCD(STEP("2", CAR("0", "0")) STEP("1", CAR("0", "0"))), "m.xml:3: \"a\" is at 1 s, which" },
    { FCD(STEP("0", CAR("1,5", "0"))), "m.xml:2: x must be a number" },
    { FCD(STEP("soon", "")), "m.xml:2: time must be a number" },
    { FCD(CAR("0", "0")), "m.xml:2: <vehicle> is outside a <timestep>" },
    { FCD(""), "there is no mover in m.xml" },
    { "<routes/>", "m.xml:1: this is <routes>" },
    { "<fcd-export>\n<timestep time='0'>\n<vehi", "m.xml:3: this is not XML, or is cut short" },
    { "", "this is not XML" },
    { "<!DOCTYPE fcd-export [<!ENTITY e SYSTEM 'e.xml'>]>" FCD("&e;"), "has no <!DOCTYPE>" },
};

TEST_EACH(a_fault_is_refused_with_its_line_and_cause, HO_COUNT(faults))
{
    write_file("m.xml", faults[_i][0]);

    const char *message = refusal(SCRIPT, "");

    assert_contains(message, faults[_i][1]);
}

/* libxml2 meets the last two as it opens the file, from its first four bytes. */
static const char *const misencoded[] = {
    "<?xml version='1.0' encoding='Shift_JIS'?><fcd-export>\\201\\377\\377</fcd-export>",
    "<\\0\\0\\0abcdefgh",
    "\\0\\0<\\0abcdefgh",
};

TEST_EACH(a_fault_of_encoding_is_one_message, HO_COUNT(misencoded))
{
    succeed(format("printf \"%s\" >m.xml", misencoded[_i]));
    write_file("s.lua", format(SCRIPT, ""));
    ck_assert_str_eq(shell("hosim run s.lua").err,
                     "hosim: m.xml: it cannot be read in the encoding that it names\n");
}
