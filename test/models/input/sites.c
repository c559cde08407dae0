#include "test/harness.h"

#define SCRIPT "%s layout.file { path = 's.csv', %s } simulation { duration_s = 0 }"
#define CARRIERS "local a, b = carrier { freq_mhz = 700 }, carrier { freq_mhz = 1900 }"

static const char *cells(const char *csv, const char *more, const char *columns)
{
    write_file("s.csv", csv);
    play(SCRIPT, strstr(more, "carrier") ? CARRIERS : "", more);
    return rows("SELECT %s FROM cells WHERE run = (SELECT max(run) FROM runs) ORDER BY cell",
                columns);
}

static const char *const saved_forms[] = {
    "name,x_m,y_m,power_dbm\nA,1.5,2,40\nB,3,4.25,41\n",
    "name;x_m;y_m;power_dbm\nA;1,5;2;40\nB;3;4,25;41",
    "name\tx_m\ty_m\tpower_dbm\rA\t1,5\t2\t40\rB\t3\t4,25\t41\r",
    "\xEF\xBB\xBFName,X (m),Y (m),Power (dBm)\r\nA,1.5,2,40\r\nB,3,4.25,41\r\n",
    "A; b, c\n\n name ,x_m,y_m,power_dbm\n\n\" A \", 1.5 ,2,40\n,,,\nB,3,4.25,41\n\n",
    "name,x_m,y_m,power_dbm,\nA,\"1,5\",2,40,\nname,x_m,y_m,power_dbm,\nB,3,\"4,25\",41,\n",
    "name,x_m,y_m,power_dbm,remark\nA,1.5,2,40\n# moved\nB,3,4.25,41,new\n",
    ("name,x_m,y_m,power_dbm\r\nA,1.5,2,40\r\nB,3,4.25,41\r\n\r\n(2 rows)\r\n"
     "By me, today\r\nD:\\a.1"),
    "name,x_m,y_m,power_dbm,remark\nA,1.5,2,40,\nB,3,4.25,41,12\" and 24\" dishes\nThe end",
};

TEST_EACH(a_sheet_reads_the_same_however_it_was_saved, HO_COUNT(saved_forms))
{
    ck_assert_str_eq(cells(saved_forms[_i], "", "name, x_m, y_m, power_dbm"),
                     "A|1.5|2|40; B|3|4.25|41");
}

TEST(bytes_that_are_not_utf8_are_replaced)
{
    ck_assert_str_eq(
        cells("name,x_m,y_m,Azimuth (\xB0)\nM\xFCnchen \u00E9,1,2,90\n", "", "name, azimuth_deg"),
        "M\uFFFDnchen \u00E9|90");
}

TEST_EACH(columns_can_be_given_by_number, 2)
{
    ck_assert_str_eq(cells(format("%s4G;1;2;A\n3G;3;4;B\n4G;5;6;C\n", _i ? "a;b;c;d\n" : ""),
                           "columns = { x_m = 2, y_m = 3, name = 4 }, where = { [1] = '4G' }",
                           "name, x_m, y_m"),
                     "A|1|2; C|5|6");
}

TEST(a_typeset_minus_sign_is_a_minus)
{
    ck_assert_str_eq(cells("x_m,y_m\n\u22125,0\n", "", "x_m"), "-5");
}

TEST(what_a_row_lacks_comes_from_the_layout)
{
    ck_assert_str_eq(cells("x_m,y_m,z_m,azimuth,downtilt\n0,0,30,360,2\n5,0,,n/a,-\n",
                           "z_m = 12, azimuth_deg = -90, downtilt_deg = 6, x_m = 100",
                           "x_m, z_m, azimuth_deg, downtilt_deg"),
                     "100|30|0|2; 105|12|270|6");
    assert_contains(rows("SELECT text FROM notes"), "z_m is missing in 1 of 2 rows");
}

TEST(power_and_tilt_are_read_as_the_script_says)
{
    const char *csv = "x_m,y_m,PWR,Tilt\n0,0,100,-3\n1,0,1,4\n";
    const char *columns = "power_dbm, downtilt_deg";

    ck_assert_str_eq(cells(csv, "columns = { power_w = 'PWR', uptilt_deg = 'Tilt' }", columns),
                     "50|3; 30|-4");
    ck_assert_str_eq(cells(csv, "columns = { power_dbm = '', abs_downtilt_deg = 'Tilt' }", columns),
                     "46|3; 46|4");
    ck_assert_str_eq(cells(csv, "power_dbm = 40, columns = { tilt_deg = '' }", columns),
                     "40|; 40|");
}

/* A file, the columns of its cells, and their values. */
static const char *const readings[][3] = {
    { "x_m,y_m,Azi,EARFCN\n0,0,90,1300\n9,0,SW,6300\n", "azimuth_deg, channel",
      "90|1300; 225|6300" },
    { "X (km),Y (km),AGL,Heading\n1,2,60,120\n", "x_m, y_m, z_m, azimuth_deg", "1000|2000|60|120" },
    { "x_m,y_m,Antenna Height (ft),TxPower [kW]\n0,0,100,0.1\n", "z_m, power_dbm", "30.48|50" },
    { "x_m,y_m,power_dBW\n0,0,13\n", "power_dbm", "43" },
    { "x_m,y_m,M-Tilt,E-Tilt\n0,0,2,4\n1,0,-1,4\n2,0,,4\n", "downtilt_deg", "6; 3; 4" },
    { "x_m,y_m,height,azimuth\n0,0,-1,999\n1,0,9999,omni\nn/a,n/a,1,1\n", "z_m, azimuth_deg",
      "25|; 25|" },
    { "lat,lon\n0,0\n50,8\n", "x_m, y_m", "0|0" },
    { "x_m,y_m,freq\n0,0,800\n0,0,1800\n1,0,800.0\n", "channel", "0; 1; 0" },
    { "x_m,y_m,Operator\n0,0,Red\n0,0,Blue\n1,0,RED\n", "channel", "0; 1; 0" },
    { "lat,lon,height,height_unit\n50,8,100,ft\n50,8.1,9,m\n", "z_m", "30.48; 9" },
    { "lat,lon,height\n,,ft\n50,8,100\n", "z_m", "30.48" },
    { "easting,northing,height\nkm,km,[ft]\n1,2,100\n", "x_m, z_m", "1000|30.48" },
    { "x_m,y_m,height,range,range_unit,unit\n0,0,30,2,km,17\n", "z_m", "30" },
    { "x_m,y_m,Watts,Antenna (m)\n0,0,100,40\n", "power_dbm, z_m", "50|40" },
    { "x_m,y_m,Tx (dBm),hBS\n0,0,30,40\n", "power_dbm, z_m", "30|40" },
    { "x_m,y_m,Pt_dBm\n0,0,30\n", "power_dbm", "30" },
    { "x_m,y_m,Carrier\n0,0,Verizon\n1,0,AT&T\n", "channel", "0; 1" },
    { "x_m,y_m,Betreiber,band\n0,0,A,3\n1,0,B,3\n2,0,A,3\n", "channel", "0; 1; 0" },
    { "x_m,y_m,azimuth,height,power_dbm\n0,0,-1,999,-99\n", "azimuth_deg, z_m, power_dbm",
      "|25|46" },
    { "x_m,y_m,azimuth\n0,0,-1\n0,0,-120\n", "azimuth_deg", "359; 240" },
    { "x_m,y_m,freq_ghz\n0,0,0.8\n0,0,3.5\n", "freq_mhz", "800; 3500" },
    { "x_m,y_m,freq\n0,0,800 MHz\n0,0,3.5\n0,0,\n", "freq_mhz", "800; 3500; 2000" },
    { "x_m,y_m,Power source,Altitude,Beamwidth\n0,0,grid,,65\n", "z_m, power_dbm", "25|46" },
};

TEST_EACH(what_could_change_the_result_is_read, HO_COUNT(readings))
{
    ck_assert_str_eq(cells(readings[_i][0], "", readings[_i][1]), readings[_i][2]);
}

/* Each is 0.1 degrees south of the origin, which is 11,119.5 m. */
static const char *const positions[] = {
    "id;coordinates\n1;50.1,-8.5\n2;50.0, -8.5\n",
    "Location\n\nname,location\na,\"(50.1, -8.5)\"\nb,50 -8.5\n",
    "id,lon_lat\n1,\"[-8.5,50.1]\"\n2,\"-8,5; 50,0\"\n",
    "id,WKT\n1,POINT (-8.5 50.1)\n2,POINT(-8.5 50)\n",
    "id;GPS\n1;50\u00B006'00\"N 8\u00B030'W\n2;W8.5 N50\n",
    "lat;lon\n50 06 00 N;8,5W\n50\u00B0;-8\u00B030'\n",
};

TEST_EACH(positions_are_read_as_they_are_written, HO_COUNT(positions))
{
    ck_assert_str_eq(
        cells(positions[_i], "", "abs(round(x_m)), round(y_m, -1) BETWEEN -11121 AND -11118"),
        "0|0; 0|1");
}

TEST(the_command_line_wins_over_the_file)
{
    write_file("s.csv", "x_m,y_m,z_m,power_w\n0,0,30,1\n");
    write_file("s.lua", format(SCRIPT, "", "power_dbm = 10"));
    ck_assert_int_eq(shell("hosim run s.lua cell.z_m=9 cell.power_dbm=20 -o trace.db").status, 0);
    ck_assert_str_eq(rows("SELECT z_m, power_dbm FROM cells"), "9|20");
}

TEST(rows_are_filtered_and_parted_by_frequency)
{
    ck_assert_str_eq(cells("x_m,y_m,freq_mhz,net,radio\n0,0,707,01,LTE\n0,0,1882.50,2.0,lte\n"
                           "1,0,707,3,LTE\nbad,0,850,1,GSM\n",
                           "where = { net = { 1, 2 }, Radio = 'LTE' },"
                           "carriers = { [707] = a, [1882.5] = b }",
                           "x_m, freq_mhz"),
                     "0|700; 0|1900");
}

/* Free-space loss rises by 20 log10(3500 / 800) dB. */
TEST_EACH(each_frequency_has_its_own_loss_and_interference, 3)
{
    write_file("s.csv", "x_m,y_m,freq_mhz\n0,0,800\n1000,0,3500\n");
    play("%s layout.file { path = 's.csv', repeats = '%s' }"
         "ue { x_m = 500, receive_antennas = 1 } simulation { duration_s = 1 }",
         _i == 2 ? "carrier { bandwidth_mhz = 10 }" : "", _i ? "skip" : "refuse");
    ck_assert_str_eq(rows("SELECT freq_mhz FROM cells ORDER BY cell"), "800; 3500");

    double path_m = hypot(500, 23.5), loss_db = 20 * log10(4 * M_PI * path_m * 800e6 / 299792458);

    /* The noise in 15 kHz is -123.24 dBm, and 600 subcarriers share the power. */
    ck_assert_double_eq_tol(number("SELECT mean_sinr_db FROM ues"),
                            46 - 10 * log10(600) - loss_db + 123.24, 0.05);
}

TEST(a_carrier_that_the_script_sets_takes_every_frequency)
{
    ck_assert_str_eq(cells("x_m,y_m,freq\n0,0,800\n5,0,900\n0,0,800\n",
                           "carrier = a, repeats = 'skip'", "freq_mhz, channel"),
                     "700|0; 700|1");
}

TEST(skipping_keeps_one_cell_for_each_sector_of_a_licence_list)
{
    write_file("s.csv", "name,x_m,y_m,azimuth,freq_mhz,licensee\na,0,0,0,800,P\nb,0,0,0,1900,P\n"
                        "c,0,0,120,1900,P\nd,900,0,0,2600,Q\n");
    play("layout.file { path = 's.csv', repeats = 'skip' } simulation { duration_s = 0 }");
    ck_assert_str_eq(rows("SELECT name, carrier, channel FROM cells"), "a|1|0; c|1|0; d|1|0");
    ck_assert_double_eq(number("SELECT count(*) FROM notes WHERE text LIKE '%%are one cell%%'"), 1);
}

TEST(repeated_rows_can_be_skipped_or_kept)
{
    const char *csv = "name,x_m,y_m,channel\na,5,0,0\nb,0,0,0\nc,5,0,0\nd,5,0,1\n";

    ck_assert_str_eq(cells(csv, "repeats = 'skip'", "name"), "a; b; d");
    ck_assert_str_eq(cells(csv, "repeats = 'keep'", "name"), "a; b; c; d");
}

static const char *const faults[][3] = {
    { "", "", "s.csv: there is no header row" },
    { "x_m,y_m\n", "", "s.csv has no row under its header" },
    { "a,b\n1,2\n", "", "s.csv:1: no position was found" },
    { "x_m,y_m,X_M\n1,2,3\n", "", "s.csv:1: two columns are called" },
    { "x_m,y_m\r\n\r\n1,2\r\n1,2 km\r\n", "", "s.csv:4: y_m must be a number" },
    { "name,x_m,y_m\n\"a\nb\",1,2\nc,1,5,2\n", "", "s.csv:4: the header has 3 columns" },
    { "x_m,y_m\n1,2\n\"3,4\n", "", "s.csv:3: a quote is opened" },
    { "x_m,y_m,z_m\n1,2,\n1,5,2,\n", "", "s.csv:3: the first row has 3 columns" },
    { "name,x_m,y_m\nTotal,1,2\nb,3,4\nTOTAL,4,6\n\n", "", "s.csv:4: the last row is a summary" },
    { "x_m,y_m\n\"1,234.5\",2\n", "", "marks between thousands" },
    { "x_m,y_m\n1,\n", "", "s.csv:2: the row has only one of its two" },
    { "x_m,y_m\n\"1,234\",5\n", "", "s.csv:2: x_m is \"1,234\", which may be 1.234 or 1234" },
    { "x_m;y_m\n1,5;1.234\n", "", "s.csv:2: y_m is \"1.234\", but earlier numbers have a comma" },
    { "x_m,y_m,z_m\n1,2,3\n4,5", "", "s.csv:3: the file is cut short" },
    { "4G;50.1;8.6;North\n", "", "s.csv:1: the header row is missing" },
    { "[\n {\"lat\": 1}]", "", "s.csv: this is JSON, not CSV" },
    { "{\"lat\": 1}\n{\"lat\": 2}\n", "", "this is JSON lines" },
    { "<?xml version='1.0'?><kml/>", "", "this is XML" },
    { "PK\3\4", "", ".xlsx" },
    { "\x1F\x8B\x08", "", "gzip archive, not CSV; unpack it" },
    { "x_m,y_m,TX_PWR\n1,2,20\n", "", "add columns = { power_w = \"TX_PWR\" }" },
    { "x_m,y_m,ERP\n1,2,500\n", "", "s.csv:2: ERP is 500, which is not known as" },
    { "x_m,y_m,Mast height\n1,2,\n3,4,40\n", "", "s.csv:3: Mast height is 40, which may be" },
    { "x_m,y_m,SectorDirection\n1,2,NE\n", "", "SectorDirection is NE, which may be the azimuth" },
    { "x_m,y_m,height,height unit\n1,2,3,floors\n", "", "s.csv:2: the unit of height is given as" },
    { "x_m,y_m,z_m\n,,ft\n1,2,3\n", "", "which is not that of its heading" },
    { "x_m,y_m,Carrier\n1,2,800\n", "", "Carrier is 800, which may be the frequency" },
    { "x_m,y_m,Output (W)\n1,2,20\n", "", "Output (W) is 20, which is not known as" },
    { "x_m,y_m,Tilt\n1,2,-3\n", "", "whose sign may mean up or down" },
    { "id;coordinates\n1;[8.6,50.1]\n", "", "its latitude or its longitude first" },
    { "id;coordinates\n1;50.1,1\n2;50.1,8.6,30\n", "", "s.csv:3: coordinates must be a position" },
    { "x_m,y_m,azimuth\n1,2,0\n1,2,90\n1,2,360\n", "", "s.csv:4: this row and line 2 have" },
    { "lat,lon\n-98,50\n", "", "swapped?" },
    { "lat,lon\n52,13\n13,52\n", "", "swapped?" },
    { "lat,lon\n52,13\n-52,-167\n", "", "s.csv:3: latitude -52, longitude -167 is 20015 km" },
    { "x_m,y_m\n1,2\n", "columns = { z_m = 'H' }", "no column \"H\" among x_m, y_m" },
    { "x_m,y_m\n1,2\n", "columns = { lat = 'H' }", "did you mean \"lat_deg\"?" },
    { "x_m,y_m\n1,2\n", "columns = { 'H' }", "write columns =" },
    { "x_m,y_m\n1,2\n", "where = { x_m = 2 }", "no row that meets `where`" },
    { "x_m,y_m\n1,2\n", "carriers = { [1] = 2 }", "write carriers =" },
    { "x_m,y_m,freq\n1,2,3\n", "carriers = { [1] = carrier {} }", "s.csv:2: freq is 3" },
};

TEST_EACH(a_fault_is_refused_with_its_line_and_cause, HO_COUNT(faults))
{
    write_file("s.csv", faults[_i][0]);

    const char *message = refusal(SCRIPT, "", faults[_i][1]);

    assert_contains(message, faults[_i][2]);
}

static double haversine_m(const double a_deg[2], const double b_deg[2])
{
    double rad = M_PI / 180;
    double h =
        pow(sin((b_deg[0] - a_deg[0]) * rad / 2), 2) +
        cos(a_deg[0] * rad) * cos(b_deg[0] * rad) * pow(sin((b_deg[1] - a_deg[1]) * rad / 2), 2);

    return 2 * 6371e3 * asin(sqrt(h));
}

/* Two files, so that the origin must be shared; every other case spans the antimeridian. */
TEST_EACH(lengths_are_kept_anywhere_on_the_globe, 8)
{
    struct ho_rng rng = ho_rng(_i, "test", 0, 0);
    double lat = ho_between(&rng, -88, 88), lon = _i % 2 ? 180 : ho_between(&rng, -180, 180);
    double a[] = { lat + ho_between(&rng, -1, 1), remainder(lon - ho_between(&rng, 0.1, 1), 360) };
    double b[] = { lat + ho_between(&rng, -1, 1), remainder(lon + ho_between(&rng, 0.1, 1), 360) };

    write_file("o.csv", format("lat,lon\n%.9f,%.9f\n%.9f,%.9f\n", lat, lon, a[0], a[1]));
    write_file("s.csv", format("lon,lat\n%.9f,%.9f\n", b[1], b[0]));
    play(SCRIPT, "layout.file { path = 'o.csv' }", "");

    double east_m = number("SELECT sum(x_m * (2 * cell - 5)) FROM cells WHERE cell > 1");
    double north_m = number("SELECT sum(y_m * (2 * cell - 5)) FROM cells WHERE cell > 1");

    ck_assert_double_gt(east_m, 0);
    ck_assert_double_gt(north_m * (b[0] - a[0]), 0);
    ck_assert_double_eq_tol(hypot(east_m, north_m) / haversine_m(a, b), 1, 2e-4);
}

TEST(a_radius_keeps_the_sites_of_one_area)
{
    const char *script =
        "layout.file { path = 's.csv', lat_deg = %d, lon_deg = %d, radius_km = 112 }";

    write_file("s.csv", "cell,lon,lat\nfar,-100,40\nin,10,51\nout,10,51.01\ncentre,10,50\n");
    play(script, 50, 10);
    ck_assert_str_eq(rows("SELECT name FROM cells ORDER BY cell"), "in; centre");
    assert_contains(rows("SELECT text FROM notes"), "left out 2 of 4 rows");
    assert_contains(refusal(script, 10, 50), "are latitude and longitude swapped?");
    assert_contains(refusal("layout.file { path = 's.csv', radius_km = 1 }"), "together");
}
