/* libpcap, which is loaded only when a capture is read or written. */
#pragma once

#include "core/base/shared_library.h"

#include <pcap/pcap.h>

/* clang-format off */
#define HO_LIBPCAP_FUNCTIONS(X) \
    X(pcap_open_offline_with_tstamp_precision) X(pcap_next_ex) X(pcap_datalink) \
    X(pcap_datalink_val_to_description_or_dlt) X(pcap_compile) X(pcap_offline_filter) X(pcap_freecode) \
    X(pcap_geterr) X(pcap_close) X(pcap_open_dead_with_tstamp_precision) X(pcap_dump_open) \
    X(pcap_dump_fopen) X(pcap_dump) X(pcap_dump_flush) X(pcap_dump_close)
/* clang-format on */

struct ho_libpcap {
    HO_LIBPCAP_FUNCTIONS(HO_FUNCTION_POINTER)
};

static inline const struct ho_libpcap *ho_libpcap(struct ho_scope *scope)
{
    return HO_LOAD_LIBRARY(scope, "libpcap.so.0.8", "libpcap0.8", HO_LIBPCAP_FUNCTIONS);
}
