/* The IP packets of a pcap or pcapng file. */
#include "models/config/limits.h"
#include "models/input/libpcap.h"
#include "models/input/packet_list.h"

#include <net/ethernet.h>

enum { IPV4_HEADER_BYTES = 20, IPV6_HEADER_BYTES = 40, VLAN_TAG_BYTES = 4, NO_TYPE = -1 };
enum { ETHERTYPE_OUTER_VLAN = 0x88A8 };

/* Where a frame has its payload, and the EtherType of that. */
static const struct link_layer {
    int dlt, payload_at, type_at;
} link_layers[] = {
    { DLT_EN10MB, 14, 12 },   { DLT_LINUX_SLL, 16, 14 }, { DLT_LINUX_SLL2, 20, 0 },
    { DLT_RAW, 0, NO_TYPE },  { DLT_IPV4, 0, NO_TYPE },  { DLT_IPV6, 0, NO_TYPE },
    { DLT_NULL, 4, NO_TYPE }, { DLT_LOOP, 4, NO_TYPE },
};

struct capture {
    const struct ho_libpcap *lib;
    pcap_t *pcap;
    struct bpf_program filter;
};

static void close_capture(void *resource)
{
    struct capture *capture = resource;

    if (capture->pcap) {
        capture->lib->pcap_freecode(&capture->filter);
        capture->lib->pcap_close(capture->pcap);
    }
    capture->pcap = NULL;
}

static int read_16(const uint8_t *bytes)
{
    return bytes[0] << 8 | bytes[1];
}

/* Where the IP header starts, or -1 if the frame holds something else. */
static int find_ip(const struct link_layer *layer, const uint8_t *frame, int64_t size)
{
    int at = layer->payload_at;

    if (at >= size || layer->type_at == NO_TYPE)
        return at;

    int type = read_16(frame + layer->type_at);

    for (; (type == ETHERTYPE_VLAN || type == ETHERTYPE_OUTER_VLAN) && at + VLAN_TAG_BYTES < size;
         at += VLAN_TAG_BYTES)
        type = read_16(frame + at + 2);
    return type == ETHERTYPE_IP || type == ETHERTYPE_IPV6 ? at : -1;
}

_Noreturn static void refuse(const struct ho_packet_file *file, int64_t number, const char *fault)
{
    ho_raise(&file->sim->scope, HO_BAD_INPUT,
             "%s: the capture is damaged or cut off at packet %lld: %s", file->path,
             (long long)number, fault);
}

/* Returns whether it is an IP packet. */
static bool read_header(const struct ho_packet_file *file, int64_t number, const uint8_t *ip,
                        int64_t captured, int64_t on_wire, struct ho_listed_packet *packet)
{
    int version = captured > 0 ? *ip >> 4 : 4;
    bool ipv4 = version == 4;
    size_t address_size = ipv4 ? 4 : 16;

    if (!ipv4 && version != 6)
        return false;
    if (captured < (ipv4 ? IPV4_HEADER_BYTES : IPV6_HEADER_BYTES))
        refuse(file, number, "its IP header is not whole; capture at least 64 bytes of each");

    /* The header's length leaves out Ethernet's padding, but segmentation offload sets it to 0. */
    int length = read_16(ip + (ipv4 ? 2 : 4));
    const uint8_t *addresses = ip + (ipv4 ? 12 : 8);

    packet->bytes = (int)(length ? length + (ipv4 ? 0 : IPV6_HEADER_BYTES) : on_wire);
    packet->source = ho_ip_address_of(addresses, address_size);
    packet->destination = ho_ip_address_of(addresses + address_size, address_size);
    return true;
}

static const struct link_layer *open_capture(const struct ho_packet_file *file,
                                             struct capture *capture)
{
    struct ho_scope *scope = &file->sim->scope;
    const struct ho_libpcap *lib = capture->lib = ho_libpcap(scope);
    char fault[PCAP_ERRBUF_SIZE] = "";

    capture->pcap =
        lib->pcap_open_offline_with_tstamp_precision(file->path, PCAP_TSTAMP_PRECISION_NANO, fault);
    if (!capture->pcap)
        ho_raise(scope, HO_BAD_INPUT, "%s: this is no capture, or its start is damaged: %s",
                 file->path, fault);
    ho_defer(scope, close_capture, capture);
    if (file->filter &&
        lib->pcap_compile(capture->pcap, &capture->filter, file->filter, 1, PCAP_NETMASK_UNKNOWN))
        ho_refuse(file->sim, file->reader, "filter \"%s\": %s; write it as for tcpdump",
                  file->filter, lib->pcap_geterr(capture->pcap));

    int dlt = lib->pcap_datalink(capture->pcap);

    for (int i = 0; i < HO_COUNT(link_layers); i++)
        if (link_layers[i].dlt == dlt)
            return &link_layers[i];
    ho_raise(scope, HO_BAD_INPUT,
             "%s: its frames are %s, not Ethernet, raw IP, loopback or Linux's \"any\"", file->path,
             lib->pcap_datalink_val_to_description_or_dlt(dlt));
}

struct ho_packet_list ho_capture_read(const struct ho_packet_file *file)
{
    struct capture *capture = ho_alloc(&file->sim->scope, sizeof *capture);
    const struct link_layer *layer = open_capture(file, capture);
    struct ho_packet_list list = { .by_address = true };
    struct pcap_pkthdr *header = NULL;
    const uint8_t *frame = NULL;
    int64_t number = 1;
    double first_s = 0;
    int status = 0;

    for (; (status = capture->lib->pcap_next_ex(capture->pcap, &header, &frame)) == 1; number++) {
        struct ho_listed_packet packet = { 0 };
        int at = find_ip(layer, frame, header->caplen);

        if (header->len < header->caplen || header->len > HO_MOST_LISTED_BYTES)
            refuse(file, number, "its length is impossible");
        if (at < 0 ||
            (file->filter && !capture->lib->pcap_offline_filter(&capture->filter, header, frame)) ||
            !read_header(file, number, frame + at, (int64_t)header->caplen - at,
                         (int64_t)header->len - at, &packet))
            continue;
        first_s = list.count ? first_s : (double)header->ts.tv_sec;

        double whole_s = (double)header->ts.tv_sec - first_s;

        if (fabs(whole_s) > HO_MAX_S || header->ts.tv_usec < 0 || header->ts.tv_usec > 1000000000)
            refuse(file, number, "its time is impossible, or months from the first packet's");
        packet.t = (ho_time)whole_s * 1000000000 + header->ts.tv_usec; /* which holds nanoseconds */
        ho_packet_list_add(file, &list, packet);
    }
    if (status != PCAP_ERROR_BREAK)
        refuse(file, number, capture->lib->pcap_geterr(capture->pcap));
    close_capture(capture);
    return list;
}
