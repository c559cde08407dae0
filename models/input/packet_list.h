/* The times, sizes and directions of recorded packets, from a capture or a CSV file. */
#pragma once

#include "core/module/sim.h"

enum { HO_MOST_LISTED_PACKETS = 5000000, HO_MOST_LISTED_BYTES = 100000000 };

struct ho_packet_file {
    struct ho_sim *sim;
    const void *reader; /* the object that a wrong setting is blamed on */
    const char *path, *filter, *ue_address;
    const struct ho_map *columns;
    bool uplink; /* the main direction */
};

/* An IPv4 address is mapped into IPv6. */
struct ho_ip_address {
    uint8_t bytes[16];
};

struct ho_packet_list {
    struct ho_listed_packet {
        ho_time t;
        int bytes, number; /* the latter is its place in the file */
        bool uplink;
        struct ho_ip_address source, destination;
    } * at;
    int count, room;
    bool by_address;  /* `uplink` has yet to be told from the addresses */
    bool keeps_times; /* they do not count from the first packet */
};

/* In order of time. It has a packet in the main direction, or the file is refused. */
struct ho_packet_list ho_packet_list_read(const struct ho_packet_file *file);

/* For the two readers. */
struct ho_packet_list ho_capture_read(const struct ho_packet_file *file);
struct ho_packet_list ho_packet_table_read(const struct ho_packet_file *file);
void ho_packet_list_add(const struct ho_packet_file *file, struct ho_packet_list *list,
                        struct ho_listed_packet packet);
struct ho_ip_address ho_ip_address_of(const void *bytes, size_t size);
bool ho_ip_address_parse(const char *text, struct ho_ip_address *address);
