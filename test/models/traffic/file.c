/* Packets from a capture or a CSV file. The captures are put together here, byte by byte. */
#include "test/models/models.h"

#include <unistd.h>

#define SCENARIO \
    "cell { levels = { { 0, -60 } } } ue { traffic = traffic.file { %s } }" OBSERVE(100, 2)
#define SENT "SELECT sent_ms, bytes FROM packets ORDER BY seq"

static const struct {
    uint32_t type;
    int size;
    const char *header;
} links[] = {
    { 1, 14, "aaaaaabbbbbb\x08\0" },
    { 1, 18, "aaaaaabbbbbb\x81\0\0\7\x08\0" },
    { 101, 0, "" },
    { 113, 16, "\0\0\0\1\0\6aaaaaaaa\x08\0" },
    { 0, 4, "\2\0\0\0" },
};

/* Between 10.0.0.x. The last two are out of order, and one is no business of the UE's. */
static const struct {
    uint32_t us, bytes;
    uint8_t from, to, protocol;
} packets[] = { { 0, 60, 2, 1, 6 },
                { 10000, 1500, 1, 2, 6 },
                { 20000, 99, 7, 8, 17 },
                { 500000, 700, 1, 2, 6 },
                { 250000, 300, 1, 2, 17 } };

#define PUT(file, ...) \
    fwrite((uint32_t[]){ __VA_ARGS__ }, 1, sizeof((uint32_t[]){ __VA_ARGS__ }), file)

static void write_capture(int link, bool next_generation)
{
    FILE *file = fopen("a.pcap", "wb");
    uint32_t kept = 40;

    if (next_generation)
        PUT(file, 0x0A0D0D0A, 28, 0x1A2B3C4D, 1, ~0U, ~0U, 28, 1, 20, links[link].type, kept, 20);
    else
        PUT(file, 0xA1B2C3D4, 0x40002, 0, 0, kept, links[link].type);
    for (int i = 0; i < HO_COUNT(packets); i++) {
        uint8_t frame[40] = { 0 }, *ip = frame + links[link].size;
        uint32_t bytes = packets[i].bytes, whole = bytes + links[link].size;

        memcpy(frame, links[link].header, links[link].size);
        memcpy(ip, (uint8_t[]){ 0x45,       0,
                                bytes >> 8, bytes,
                                0,          0,
                                0,          0,
                                64,         packets[i].protocol,
                                0,          0,
                                10,         0,
                                0,          packets[i].from,
                                10,         0,
                                0,          packets[i].to },
               20);
        if (next_generation)
            PUT(file, 6, 32 + kept, 0, 400000, packets[i].us, kept, whole);
        else
            PUT(file, 1700000000, packets[i].us, kept, whole);
        fwrite(frame, 1, kept, file);
        if (next_generation)
            PUT(file, 32 + kept);
    }
    fclose(file);
}

TEST_EACH(a_capture_gives_the_sizes_and_times_of_its_ip_packets, 2 * HO_COUNT(links))
{
    write_capture(_i / 2, _i % 2);
    play(SCENARIO, "path = 'a.pcap'");
    ck_assert_str_eq(rows(SENT), "10|1500; 250|300; 500|700");
    assert_contains(rows("SELECT text FROM notes"), "10.0.0.2, which has 4 of the 5 packets");
}

static const struct {
    const char *settings, *sent;
} choices[] = {
    { "ue_address = '10.0.0.2', direction = 'uplink'", "0|60" },
    { "direction = 'uplink'", "10|1500; 250|300; 500|700" },
    { "filter = 'tcp', start_s = 1", "1010|1500; 1500|700" },
    { "stop_s = 0.5", "10|1500; 250|300" },
};

TEST_EACH(settings_choose_among_the_packets, HO_COUNT(choices))
{
    write_capture(0, false);
    play(SCENARIO, format("path = 'a.pcap', %s", choices[_i].settings));
    ck_assert_str_eq(rows(SENT), choices[_i].sent);
}

TEST_EACH(a_bad_capture_or_setting_is_refused, 2)
{
    static const char *const faults[][2] = {
        { "filter = 'tcp prot 1'", "filter \"tcp prot 1\": " },
        { "filter = 'icmp'", "a.pcap: it has no IP packets that pass the filter" },
        { "ue_address = 'phone'", "ue_address must be an IPv4 or IPv6 address" },
        { "ue_address = '::1'", "no packet is from or to ::1" },
        { "ue_address = '10.0.0.7'", "all its packets are from the UE" },
    };

    write_capture(0, _i);
    for (int i = 0; i < HO_COUNT(faults); i++)
        assert_contains(refusal(SCENARIO, format("path = 'a.pcap', %s", faults[i][0])),
                        faults[i][1]);
    ck_assert_int_eq(truncate("a.pcap", _i ? 220 : 160), 0);
    assert_contains(refusal(SCENARIO, "path = 'a.pcap'"),
                    "a.pcap: the capture is damaged or cut off at packet 3");
    ck_assert_int_eq(truncate("a.pcap", 2), 0);
    assert_contains(refusal(SCENARIO, "path = 'a.pcap'"), "a.pcap: this is no capture");
}

static const char *const tables[] = {
    "t_ms,bytes\n0,1500\n250.5,300\n",
    "Time (s);Size (bytes);Direction\r\n0,2505;300;DL\r\n0,1;60;UL\r\n0;1500;Downlink\r\n",
    "time,length\n2024-05-01 10:00:00.000,1500\n2024-05-01 10:00:00.2505,300\n",
    "frame.time_epoch\tframe.len\n1700000000.0\t1500\n1700000000.2505\t300\n",
    ("No.,Time,Source,Destination,Protocol,Length,Info\n1,0.0,fe80::1,fe80::2,TCP,1500,x\n"
     "2,0.1,Intel_1,Broadcast,ARP,42,x\n3,0.2,fe80::2,fe80::1,TCP,60,x\n"
     "4,0.2505,fe80::1,fe80::2,TCP,300,x\n"),
};

TEST_EACH(a_table_gives_the_same_however_it_is_written, HO_COUNT(tables))
{
    write_file("a.csv", tables[_i]);
    play(SCENARIO, "path = 'a.csv'");
    ck_assert_str_eq(rows(SENT), "0|1500; 250.5|300");
}

static const char *const bad_tables[][2] = {
    { "time,bytes\n5,100\n", "a.csv:2: time is 5, which may be seconds or milliseconds" },
    { "t_s,volume\n5,100\n", "it needs a column of times and one of sizes" },
    { "t_s,bytes\n5,100\n6,\n7,1\n", "a.csv:3: the packet has no size" },
    { "t_s;bytes\n5;1.000\n", "a.csv:2: the size must be whole bytes, with no mark between" },
    { "t_s,bytes,dir\n5,100,in\n", "a.csv:2: the direction must be downlink or uplink" },
    { "t_s,bytes,src,dst\n0,84,::1,::2\n1,84,::2,::1\n", "the UE may be ::1 or ::2" },
};

TEST_EACH(a_bad_table_is_refused, HO_COUNT(bad_tables))
{
    write_file("a.csv", bad_tables[_i][0]);
    assert_contains(refusal(SCENARIO, "path = 'a.csv'"), bad_tables[_i][1]);
}
