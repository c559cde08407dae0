/* The formats of movement other than SUMO's. */
#include "test/harness.h"

#define SCRIPT "cell {} placement.file { path = '%s', %s }"
#define START "$node_(0) set X_ 0\n$node_(0) set Y_ 0\n"
#define AT(time, command) "$ns_ at " time " \"$node_(0) " command "\"\n"
#define POINT(lat, time) \
    "<trkpt lat='" lat "' lon='10'><ele>900</ele><time>" time "</time></trkpt>\n"
#define TRACK(name, points) "<trk><name>" name "</name><trkseg>\n" points "</trkseg></trk>"
#define UNTIMED "<gpx><rte>\n<rtept lat='0' lon='10'/><rtept lat='0.001' lon='10'/></rte></gpx>"
#define ITEM(command, frame, first, lat, height)                                        \
    "{\"command\":" command ",\"frame\":" frame ",\"params\":[" first ",10,0,null," lat \
    ",10," height "]}"
#define PLAN(items)                                                        \
    "{\"mission\":{\"vehicleType\":2,\"hoverSpeed\":5,\"cruiseSpeed\":15," \
    "\"plannedHomePosition\":[0,10,400],\"items\":[" items "]}}"
#define WPL(items) "QGC WPL 110\r\n0\t1\t0\t16\t0\t0\t0\t0\t0\t10\t400\t1\r\n" items
#define GO(number, lat) number " 0 3 16 0 0 0 0 " lat " 10 50 1\n"
#define DO(number, command, first, second) \
    number " 0 3 " command " " first " " second " 0 0 0 0 0 1\n"

/* clang-format off */
#define MISSION PLAN( \
    ITEM("22", "3", "0", "0", "50") "," ITEM("16", "3", "4", "0.001", "50") "," \
    ITEM("178", "2", "1", "0", "0") ",{\"TransectStyleComplexItem\":{\"Items\":[{\"command\":206}," \
    ITEM("16", "0", "0", "0.002", "450") "]}},{\"command\":20}")

/* A thousandth of a degree is 111.195 m. Each UE has its name, time in ms, path and top height. */
static const struct {
    const char *path, *text, *settings, *ues;
} cases[] = {
    { "m.ns2", START AT("1", "setdest 30 40 10"), "", "0|6000|50|1.5" },
    { "m.tcl", AT("3", "setdest 20 30 5") AT("1", "setdest 100 0 10") "$god_ set-dist 0 1 1\n" START
      "$node_(7) set X_ 1\r\n$node_(7) set Y_ 1 ;# still\r\n$node_(7) set Z_ 9", "", "0|9000|50|1.5; 7|9000|0|9" },
    { "m.ns2", START AT("0", "setdest 90 0 10") AT("2", "setdest 90 0 0") AT("3", "set X_ 500")
      AT("4", "setdest 500 10 10"), "", "0|5000|30|1.5" },
    { "m.ns2", START, "", "0|60000|0|1.5" },
    { "m.movements", "0 0 0 10 30 40\n\n5 9 9 7 9 29\n", "", "0|10000|50|1.5; 1|2000|20|1.5" },
    { "m.movements", "#3D\n0 0 0 20 2 3 4 20\n", "", "0|2000|5|20" },
    { "m.dat", "0 0 0 10 30 40", "format = 'bonnmotion', speed_mps = 25", "0|2000|50|1.5" },
    { "m.GPX", "<gpx>" TRACK("late", POINT("0", "2024-03-01T00:00:00Z") POINT("0", "2024-03-01T00:00:02Z"))
      TRACK("", "") TRACK("a &amp; b", POINT("0", "2024-02-29T23:59:50Z")
      POINT("0.001", "2024-03-01T01:00:00.5+01:00")) "</gpx>", "", "late|2000|0|1.5; a & b|10500|111.2|1.5" },
    { "m.gpx", UNTIMED, "speed_mps = 10", "1|11119|111.2|1.5" },
    { "m.plan", MISSION, "", "drone|15119|111.2|50" },
    { "m.plan", MISSION, "format = movement.plan { whole_flight = true }", "drone|74597|544.8|50" },
    { "m.waypoints", WPL(GO("1", "0") DO("2", "93", "4", "0") GO("3", "0.001")), "speed_mps = 5", "drone|26239|111.2|50" },
    { "m.waypoints", WPL(GO("1", "0") DO("2", "178", "1", "10") GO("3", "0.001") DO("4", "178", "1", "-2") GO("5", "0.002")),
      "speed_mps = 5", "drone|33358|222.4|50" },
    { "m.waypoints", WPL(GO("1", "0") GO("2", "0.001") DO("3", "177", "1", "2")), "speed_mps = 10", "drone|55597|556|50" },
    { "m.waypoints", WPL(GO("1", "0") DO("2", "178", "3", "2") DO("3", "21", "0", "0") "4 0 3 22 0 0 0 0 0 0 50 1\n" GO("5", "0.001")),
      "speed_mps = 10", "drone|41119|211.2|50" },
    { "m.waypoints", WPL(GO("1", "0") GO("2", "0.001") DO("3", "17", "0", "0") GO("4", "1")), "speed_mps = 10", "drone|60000|111.2|50" },
    { "m.csv", "id,t_s,x_m,y_m\na,0,0,0\nb,2,9,9\nb,3,-,-\na,10,30,40\nb,4,9,29\n", "", "a|10000|50|1.5; b|2000|20|1.5" },
    { "m.csv", "\xEF\xBB\xBFTrip\r\n\r\nTime (ms);X (m);Y (m);Height\r\n0;0;0;7,5\r\n\r\n2500;3;4;7,5\r\n", "", "1|2500|5|7.5" },
    { "m.tsv", "timestamp\tlon\tlat\n2024-03-25 10:00:00\t10\t0\n2024-03-25 10:00:09\t10\t0.001\n", "", "1|9000|111.2|1.5" },
    { "m.csv", "Date;Time;X_m;Y_m\n25.03.2024;10:00:00;0;0\n25.03.2024;10:00:01,5;3;4\n", "", "1|1500|5|1.5" },
    { "m.csv", "time,x_m,y_m\n3/25/2024 11:59:59 PM,0,0\n3/26/2024 12:00:01 AM,3,4\n", "", "1|2000|5|1.5" },
    { "m.csv", "when,kind,lat,lon\n1,car,0,10\n2,bus,5,5\n3,car,0.001,10\n",
      "format = movement.csv { columns = { t_s = 'when' }, where = { kind = 'car' } }", "1|2000|111.2|1.5" },
    { "m.csv", "t_s,x,y,user_id\n0,0,0,a\n0,5000,0,b\n20,100,0,a\n20,5100,0,b\n", "", "a|20000|100|1.5; b|20000|100|1.5" },
    { "m.csv", "t_s;position;AGL (ft);cell\n0;0,10;100;a\n9;0.001,10;100;b\n18;0.002,10;100;a\n", "", "1|18000|222.4|30.48" },
    { "m.csv", "id,t_s,x,y\nZo\u00E9,0,0,0\nZoe\u0301,1,5,0\n", "", "Zo\u00E9|1000|5|1.5" },
    { "m.waypoints", WPL(GO("1", "0") GO("2", "0.001") "3 0 3 21 0 0 0 0 0.01 10 0 1\n"), "speed_mps = 25", "drone|46478|1161.9|50" },
    { "m.waypoints", WPL(GO("1", "0") "2 0 3 21 0 0 0 0 0.001 10 0 1\n" DO("3", "93", "10", "0") "4 0 3 22 0 0 0 0 0 0 50 1\n"
      DO("5", "20", "0", "0") DO("6", "21", "0", "0")), "speed_mps = 10", "drone|31119|211.2|50" },
    { "m.waypoints", WPL(GO("1", "0") GO("2", "0.001") "3 0 3 21 0 0 0 0 0.001 10 0 1\n"), "speed_mps = 5", "drone|22239|111.2|50" },
    { "m.waypoints", WPL("1 0 3 22 0 0 0 0 0.001 10 50 1\n" GO("2", "0.002")), "speed_mps = 10", "drone|27239|272.4|50" },
    { "m.waypoints", WPL("1 0 3 22 0 0 0 0 0 0 50 1\n2 0 3 21 0 0 0 0 0.001 10 0 1\n"), "speed_mps = 5", "drone|32239|161.2|50" },
    { "m.csv", "t_s,x,y,unit\n0,0,0,ft\n10,1000,0,ft\n", "", "1|10000|304.8|1.5" },
    { "m.csv", "t_s,x,y\ns,ft,ft\n0,0,0\n10,1000,0\n", "", "1|10000|304.8|1.5" },
    { "m.csv", "t_s,x_m,y_m\n0,0,0\n10,-9999,-9999\n20,100,0\n", "", "1|20000|100|1.5" },
    { "m.csv", "t_s,x_m,y_m\n0,0,0\n1,10,0\n1,20,0\n2,30,0\n", "", "1|2000|30|1.5" },
    { "m.gpx", "<gpx>" TRACK("a", POINT("0", "2024-03-01T00:00:00Z") POINT("0.0005", "2024-03-01T00:00:00Z")
      POINT("0.001", "2024-03-01T00:00:09Z")) "</gpx>", "", "a|9000|111.2|1.5" },
    { "m.csv", "t_s,x,y,rel_alt\n0,0,0,-0.04\n10,40,0,30\n11,40,0,30\n", "", "1|11000|50|30" },
    { "m.csv", "t_s,x,y,height_above_takeoff(feet)\n0,0,0,-0.3\n10,0,0,100\n11,0,0,100\n", "", "1|11000|30.5|30.48" },
    { "m.csv", "t_s,x_m,y_m,height\n0,0,0,30\n10,100,0,\n20,100,100,\n30,0,100,30\n", "", "1|30000|300|30" },
    { "m.csv", "t_s,x,y,z\n0,0,0,0\n1,40,0,\n2,80,0,60\n3,80,0,\n", "", "1|3000|100|60" },
    { "m.csv", "timestep_time;vehicle_id;vehicle_x;vehicle_y;person_id;person_x;person_y\n0;0;0;0;;;\n0;;;;0;5;5\n"
      "2;0;30;40;;;\n2;;;;0;5;7\n", "", "0|2000|50|1.5; 0|2000|2|1.5" },
    { "m.csv", "x_m,y_m\n0,0\n30,40\n", "speed_mps = 5", "1|10000|50|1.5" },
};

static const char *const faults[][3] = {
    { "m.dat", "", "add format = one of \"bonnmotion\", \"csv\"" },
    { "m.ns2", AT("1", "setdest 1 1 1"), "m.ns2:1: node 0 has no starting place" },
    { "m.ns2", START AT("1", "setdest 1 1"), "m.ns2:3: the speed must be a number" },
    { "m.ns2", START AT("1", "setdest 1 1 1 1"), "m.ns2:3: \"1\" follows the end" },
    { "m.ns2", START AT("1", "setdest 1,5 1 1"), "m.ns2:3: a coordinate must be a number" },
    { "m.ns2", START AT("1", "random-motion 1"), "m.ns2:3: expected set X_" },
    { "m.ns2", "$node_(x) set X_ 1", "m.ns2:1: expected a node" },
    { "m.movements", "0 0 0\n0 0 0 1 1\n", "m.movements:2: 5 words are not whole points" },
    { "m.movements", "0 5 5 9 1 6 6 2 2 7 7 2", "dimensions = 3" },
    { "m.gpx", UNTIMED, "m.gpx:2: the point has no time; give placement.file a speed_mps" },
    { "m.gpx", "<gpx>" TRACK("a", POINT("0", "noon")) "</gpx>", "m.gpx:2: " },
    { "m.gpx", "<gpx>" TRACK("a", POINT("0", "2024-03-01T00:00:09Z") POINT("0", "2024-03-01T00:00:00Z")) "</gpx>",
      "m.gpx:3: \"a\" goes back in time by 9 s" },
    { "m.plan", "{\n\"mission\": [", "m.plan:2: this is not JSON" },
    { "m.plan", "{}", "it has no mission.items" },
    { "m.plan", PLAN("{\"command\":192}"), "item 1: the path of command 192 is not known" },
    { "m.plan", PLAN(ITEM("93", "2", "-1", "0", "0")), "item 1: it waits for a time of day" },
    { "m.plan", PLAN("{\"command\":112}," ITEM("178", "2", "1", "0", "0")), "item 2: a change of speed that waits" },
    { "m.plan", PLAN(ITEM("16", "3", "0", "0", "50") ",{\"command\":20}," ITEM("16", "3", "0", "0", "50")), "item 3: it follows the return" },
    { "m.waypoints", WPL(GO("1", "0") GO("2", "1")), "m.waypoints:4: the mission has no speed" },
    { "m.waypoints", WPL(GO("1", "0") DO("2", "177", "1", "-1")), "m.waypoints:4: the jump repeats for ever" },
    { "m.waypoints", WPL(DO("1", "177", "1", "1e9")), "the limit of 1000000 steps" },
    { "m.txt", WPL(""), "format = \"wpl\"" },
    { "m.plan", PLAN("{\"complexItemType\":\"StructureScan\"}"), "item 1: it lists no waypoints" },
    { "m.plan", PLAN(ITEM("16", "0", "0", "0", "50")), "is 350 m below the ground" },
    { "m.csv", "time,x_m,y_m\n100,0,0\n", "m.csv:2: time is 100, with no unit" },
    { "m.csv", "t_s,x_m,y_m\n0,0,0\n1,1,5,0\n", "m.csv:3: the header has 3 columns" },
    { "m.csv", "t_s,lat,lon\n0,-122.3,47.6\n", "are latitude and longitude swapped?" },
    { "m.csv", "t_s,x_m,y_m\n5,0,0\n4,0,0\n", "m.csv:3: \"1\" is at 4 s, which is before 5 s" },
    { "m.csv", "id,t_s,x_m,y_m\n1,0,0,0\n2,1,5,0\n", "id differs in every row" },
    { "m.csv", "t_s,x,y,who\n0,0,0,a\n5,5000,0,b\n10,100,0,a\n15,5100,0,b\n", "who seems to tell several movers apart" },
    { "m.csv", "t_s,x,y,who\n0,0,0,a\n0,9,0,b\n1,20,0,a\n1,29,0,b\n", "who seems to tell several movers apart" },
    { "m.csv", "t_s,x,y,Altitude\n0,0,0,120\n", "m.csv:2: Altitude is 120, which may count from the sea" },
    { "m.csv", "t_s,x,y\n0,0,0\n0,5000,0\n", "two rows at 0 s are far apart" },
    { "m.csv", "id,t_s,x,y\nCAR.,0,0,0\n\uFF43ar,1,5,0\n\uFF43ar,2,9,0\n", "may be one mover" },
    { "m.plan", PLAN(ITEM("16", "3", "0", "\"1\"", "50")), "item 1: its params must be numbers" },
    { "m.csv", "t_s,a,b\n5,0,0\n", "m.csv:1: no position was found" },
};
/* clang-format on */

TEST_EACH(a_file_gives_its_movers_times_and_paths, HO_COUNT(cases))
{
    write_file(cases[_i].path, cases[_i].text);
    play(SCRIPT, cases[_i].path, cases[_i].settings);
    ck_assert_str_eq(
        rows("SELECT name, round(present_ms), round(distance_m, 1), (SELECT round(max(z_m), 6) "
             "FROM samples WHERE ue = ues.ue) FROM ues ORDER BY ue"),
        cases[_i].ues);
}

TEST_EACH(a_faulty_file_is_refused_with_its_line_and_cause, HO_COUNT(faults))
{
    write_file(faults[_i][0], faults[_i][1]);

    const char *message = refusal(SCRIPT, faults[_i][0], "");

    assert_contains(message, faults[_i][2]);
}
