#include "tools/cli/export_pcap.h"

#include "core/base/asset.h"
#include "core/base/clock.h"
#include "models/input/libpcap.h"
#include "models/traffic/tcp/segment.h"

#include <errno.h>
#include <netinet/ip.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>
#include <string.h>
#include <unistd.h>

/* The columns of capture.sql. */
enum { T_MS, FORWARD, OUTGOING, PACKET, BYTES, KIND, SEQ, SENT_MS, ECHO_MS, WINDOW, SACK };

/* The server is 192.0.2.1, and UE 1 is 10.0.0.1. The receiver listens on the discard port. */
static const uint32_t SERVER = 0xC0000201, UES = 0x0A000000;
enum { SENDER_PORT = 49152, RECEIVER_PORT = 9 };

struct headers {
    struct iphdr ip;
    union {
        struct udphdr udp;
        struct tcphdr tcp;
    };
    uint32_t options[10];
};

static uint16_t checksum(const void *bytes, size_t size, uint32_t sum)
{
    for (const uint8_t *pair = bytes; size; pair += 2, size -= 2)
        sum += pair[0] << 8 | pair[1];
    while (sum >> 16)
        sum = (sum & 0xFFFF) + (sum >> 16);
    return htons(~sum);
}

/* An option's first word: two bytes that fill it or are another option, its kind and its length. */
static uint32_t option(int before, int kind, int length)
{
    return htonl(before << 16 | kind << 8 | length);
}

/* Returns its size. The SYN takes sequence number 0. */
static int fill_tcp(struct headers *h, sqlite3_stmt *row)
{
    const int padding = TCPOPT_NOP << 8 | TCPOPT_NOP;
    const char *kind = (const char *)sqlite3_column_text(row, KIND);
    bool forward = sqlite3_column_int(row, FORWARD), syn = !strncmp(kind, "syn", 3);
    uint32_t seq = (uint32_t)sqlite3_column_int64(row, SEQ) + 1, *word = h->options;
    int window = sqlite3_column_int(row, WINDOW), shift = 0, edges = 0;

    while (window > UINT16_MAX << shift && shift < TCP_MAX_WINSHIFT)
        shift++;
    h->tcp.th_seq = htonl(syn ? 0 : (forward ? seq : 1));
    h->tcp.th_ack = htonl(forward ? !syn : seq);
    h->tcp.th_flags = (syn ? TH_SYN : 0) | (syn && forward ? 0 : TH_ACK);
    h->tcp.th_win = htons(syn ? UINT16_MAX : (window + (1 << shift) - 1) >> shift);
    if (syn) {
        *word++ =
            htonl(TCPOPT_MAXSEG << 24 | TCPOLEN_MAXSEG << 16 | (HO_TCP_MSS + TCPOLEN_TSTAMP_APPA));
        *word++ = htonl(TCPOPT_NOP << 24 | TCPOPT_WINDOW << 16 | TCPOLEN_WINDOW << 8 | shift);
    }
    *word++ = option(syn ? TCPOPT_SACK_PERMITTED << 8 | TCPOLEN_SACK_PERMITTED : padding,
                     TCPOPT_TIMESTAMP, TCPOLEN_TIMESTAMP);
    *word++ = htonl((uint32_t)sqlite3_column_int64(row, SENT_MS));
    *word++ = htonl((uint32_t)sqlite3_column_int64(row, ECHO_MS));
    while (edges < 2 * HO_TCP_BLOCKS && sqlite3_column_type(row, SACK + edges) != SQLITE_NULL)
        edges++;
    if (edges)
        *word++ = option(padding, TCPOPT_SACK, 2 + 4 * edges);
    for (int i = 0; i < edges; i++)
        *word++ = htonl((uint32_t)sqlite3_column_int64(row, SACK + i) + 1);
    h->tcp.th_off = sizeof h->tcp / 4 + (word - h->options);
    return 4 * h->tcp.th_off;
}

/* A UDP packet's size is held to what IP can carry. The checksums are for a payload of zeros. */
static struct pcap_pkthdr fill(struct headers *h, sqlite3_stmt *row, uint32_t ue, bool downlink)
{
    bool forward = sqlite3_column_int(row, FORWARD), tcp = sqlite3_column_text(row, KIND);
    int transport = tcp ? fill_tcp(h, row) : (int)sizeof h->udp;
    int headers = (int)sizeof h->ip + transport;
    int bytes = (int)ho_earlier(
        ho_later(sqlite3_column_int64(row, BYTES) + (tcp ? headers : 0), headers), IP_MAXPACKET);
    uint32_t carried = bytes - sizeof h->ip;
    ho_time t = ho_ms(sqlite3_column_double(row, T_MS));

    h->ip = (struct iphdr){ .version = IPVERSION,
                            .ihl = sizeof h->ip / 4,
                            .tot_len = htons(bytes),
                            .id = htons(sqlite3_column_int(row, PACKET)),
                            .frag_off = htons(IP_DF),
                            .ttl = IPDEFTTL,
                            .protocol = tcp ? IPPROTO_TCP : IPPROTO_UDP,
                            .saddr = htonl(forward == downlink ? SERVER : UES + ue),
                            .daddr = htonl(forward == downlink ? UES + ue : SERVER) };
    h->ip.check = checksum(&h->ip, sizeof h->ip, 0);
    h->udp.uh_sport = htons(forward ? SENDER_PORT : RECEIVER_PORT); /* where TCP has them too */
    h->udp.uh_dport = htons(forward ? RECEIVER_PORT : SENDER_PORT);
    if (tcp) /* the two addresses lie just before it */
        h->tcp.th_sum = checksum((char *)h + offsetof(struct iphdr, saddr),
                                 2 * sizeof h->ip.saddr + transport, IPPROTO_TCP + carried);
    else
        h->udp.uh_ulen = htons(carried);
    return (struct pcap_pkthdr){ { t / ho_seconds(1), t % ho_seconds(1) },
                                 tcp ? headers : bytes,
                                 bytes };
}

/* Completes the point. Returns whether the flow is in the downlink. */
static bool choose_flow(const struct ho_trace_reading *reading, int64_t run,
                        struct capture_point *point)
{
    sqlite3_stmt *flow = ho_read(
        reading, NULL,
        ho_sql(reading->scope,
               "SELECT ue, flow, direction IS NOT 'uplink' FROM packet_flows WHERE run = %lld"
               " AND %lld IN (0, ue) AND %lld IN (0, flow) ORDER BY ue, flow",
               run, point->ue, point->flow));

    if (!ho_read_row(reading, flow))
        ho_raise(reading->scope, HO_BAD_INPUT,
                 "run %lld of %s has no %sflow of packets; the view packet_flows lists them",
                 (long long)run, reading->trace->path, point->ue || point->flow ? "such " : "");
    if (ho_trace_integer(reading->trace,
                         "SELECT level IN ('full', 'slots') FROM runs WHERE run = %lld", run) != 1)
        ho_raise(reading->scope, HO_BAD_INPUT,
                 "run %lld of %s has no packets; run it again with --trace full", (long long)run,
                 reading->trace->path);
    point->ue = sqlite3_column_int64(flow, 0);
    point->flow = sqlite3_column_int64(flow, 1);
    return sqlite3_column_int(flow, 2);
}

void export_pcap(const struct ho_trace_reading *reading, int64_t run, struct capture_point point)
{
    bool downlink = choose_flow(reading, run, &point);
    sqlite3_stmt *row = ho_read(reading, NULL,
                                ho_sql(reading->scope, ho_asset("traces/query/export/capture.sql"),
                                       run, point.ue, point.flow, point.end != AT_RECEIVER));

    if (isatty(STDOUT_FILENO))
        ho_raise(reading->scope, HO_BAD_INPUT, "a capture is not text; add > FILE.pcap");

    struct headers *packet = ho_alloc(reading->scope, IP_MAXPACKET);
    const struct ho_libpcap *lib = ho_libpcap(reading->scope);
    pcap_t *format = lib->pcap_open_dead_with_tstamp_precision(DLT_RAW, IP_MAXPACKET,
                                                               PCAP_TSTAMP_PRECISION_NANO);
    pcap_dumper_t *dumper = format ? lib->pcap_dump_fopen(format, stdout) : NULL;

    if (format)
        lib->pcap_close(format);
    while (dumper && ho_read_row(reading, row)) {
        *packet = (struct headers){ 0 };

        struct pcap_pkthdr record = fill(packet, row, (uint32_t)point.ue, downlink);

        lib->pcap_dump((u_char *)dumper, &record, (const u_char *)packet);
    }
    if (!dumper || lib->pcap_dump_flush(dumper))
        ho_raise(reading->scope, HO_FAILED, "cannot write the capture: %s", strerror(errno));
}
