#include "models/input/packet_list.h"

#include "models/config/limits.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct ho_ip_address ipv4_prefix = { { [10] = 0xFF, [11] = 0xFF } };
enum { IPV4_AT = 12 };

struct ho_ip_address ho_ip_address_of(const void *bytes, size_t size)
{
    struct ho_ip_address address = ipv4_prefix;

    memcpy(address.bytes + sizeof address - size, bytes, size);
    return address;
}

bool ho_ip_address_parse(const char *text, struct ho_ip_address *address)
{
    *address = ipv4_prefix;
    return inet_pton(AF_INET, text, address->bytes + IPV4_AT) == 1 ||
           inet_pton(AF_INET6, text, address->bytes) == 1;
}

static struct ho_phrase spell(const struct ho_ip_address *address)
{
    struct ho_phrase name;
    bool ipv4 = !memcmp(address, &ipv4_prefix, IPV4_AT);

    inet_ntop(ipv4 ? AF_INET : AF_INET6, address->bytes + (ipv4 ? IPV4_AT : 0), name.text,
              sizeof name.text);
    return name;
}

void ho_packet_list_add(const struct ho_packet_file *file, struct ho_packet_list *list,
                        struct ho_listed_packet packet)
{
    if (list->count == HO_MOST_LISTED_PACKETS)
        ho_raise(&file->sim->scope, HO_BAD_INPUT, "%s: it has more than the limit of %d packets",
                 file->path, HO_MOST_LISTED_PACKETS);
    packet.number = list->count;
    HO_PUSH(&file->sim->scope, *list, packet);
}

static int by_time(const void *left, const void *right)
{
    const struct ho_listed_packet *a = left, *b = right;

    return a->t != b->t ? (a->t > b->t) - (a->t < b->t) : a->number - b->number;
}

struct share {
    struct ho_ip_address address;
    int bytes;
};

static int by_address(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct ho_ip_address));
}

/* Where two are equal, as in a capture of ping, only the user can tell. */
static struct ho_ip_address busiest(const struct ho_packet_file *file,
                                    const struct ho_packet_list *list)
{
    struct share *shares = ho_alloc(&file->sim->scope, list->count * sizeof *shares);
    struct ho_ip_address best = { 0 }, rival = { 0 };
    int64_t bytes = 0, most = 0, rival_bytes = -1;

    for (int i = 0; i < list->count; i++)
        shares[i] = (struct share){ file->uplink ? list->at[i].source : list->at[i].destination,
                                    list->at[i].bytes };
    qsort(shares, list->count, sizeof *shares, by_address);
    for (int i = 0; i < list->count; i++) {
        bytes += shares[i].bytes;
        if (i + 1 < list->count && !by_address(&shares[i], &shares[i + 1]))
            continue;
        if (bytes > most) {
            best = shares[i].address;
            most = bytes;
        } else if (bytes == most) {
            rival = shares[i].address;
            rival_bytes = bytes;
        }
        bytes = 0;
    }
    ho_free(&file->sim->scope, shares);
    if (rival_bytes == most)
        ho_refuse(file->sim, file->reader, "%s: the UE may be %s or %s; say which with ue_address",
                  file->path, spell(&best).text, spell(&rival).text);
    return best;
}

static void direct(const struct ho_packet_file *file, struct ho_packet_list *list)
{
    struct ho_ip_address ue;
    int kept = 0, all = list->count;

    if (!file->ue_address)
        ue = busiest(file, list);
    else if (!ho_ip_address_parse(file->ue_address, &ue))
        ho_refuse(file->sim, file->reader, "ue_address must be an IPv4 or IPv6 address, not \"%s\"",
                  file->ue_address);
    HO_EACH (packet, *list) {
        bool from = !by_address(&packet->source, &ue), to = !by_address(&packet->destination, &ue);

        packet->uplink = from && to ? file->uplink : from;
        if (from || to)
            list->at[kept++] = *packet;
    }
    list->count = kept;
    if (!kept)
        ho_refuse(file->sim, file->reader,
                  "%s: no packet is from or to %s; the first goes from %s to %s", file->path,
                  spell(&ue).text, spell(&list->at->source).text,
                  spell(&list->at->destination).text);
    if (!file->ue_address)
        ho_note(file->sim,
                ho_format(&file->sim->scope,
                          "%s: the UE is taken to be %s, which has %d of the %d packets; "
                          "ue_address chooses another",
                          file->path, spell(&ue).text, kept, all));
}

/* By its first bytes, or if those are damaged by its name. */
static bool is_capture(const char *path)
{
    static const uint32_t magics[] = { 0xA1B2C3D4, 0xA1B23C4D, 0xA1B2CD34, 0x0A0D0D0A };
    const char *ending = strrchr(path, '.');
    FILE *file = fopen(path, "rb");
    uint32_t magic = 0;

    if (file) {
        magic = fread(&magic, sizeof magic, 1, file) ? magic : 0;
        fclose(file);
    }
    for (int i = 0; i < HO_COUNT(magics); i++)
        if (magic == magics[i] || __builtin_bswap32(magic) == magics[i])
            return true;
    return ending && ho_choice_find(".pcap|.pcapng|.cap", ending) >= 0;
}

struct ho_packet_list ho_packet_list_read(const struct ho_packet_file *file)
{
    struct ho_scope *scope = &file->sim->scope;
    bool capture = is_capture(file->path), any = false;

    if (capture ? file->columns->count > 0 : file->filter != NULL)
        ho_refuse(file->sim, file->reader, "%s is %s capture, so it takes no %s", file->path,
                  capture ? "a" : "no", capture ? "columns" : "filter");

    struct ho_packet_list list = capture ? ho_capture_read(file) : ho_packet_table_read(file);

    if (!list.count)
        ho_raise(scope, HO_BAD_INPUT, "%s: it has no IP packets%s", file->path,
                 file->filter ? " that pass the filter" : "");
    if (list.by_address)
        direct(file, &list);
    else if (file->ue_address)
        ho_refuse(file->sim, file->reader,
                  "%s: ue_address needs the columns source and destination, and no direction",
                  file->path);
    qsort(list.at, list.count, sizeof *list.at, by_time);

    ho_time origin = list.keeps_times ? 0 : list.at->t;

    HO_EACH (packet, list) {
        packet->t -= origin;
        any |= packet->uplink == file->uplink;
    }
    if (list.at[list.count - 1].t > ho_seconds(HO_MAX_S))
        ho_raise(scope, HO_BAD_INPUT, "%s: its times span more than the limit of %g s", file->path,
                 HO_MAX_S);
    if (!any)
        ho_refuse(file->sim, file->reader, "%s: all its packets are %s; give direction = \"%s\"",
                  file->path, file->uplink ? "to the UE" : "from the UE",
                  file->uplink ? "downlink" : "uplink");
    return list;
}
