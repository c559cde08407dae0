/* TCP's two ends over a plain wire. Prints the CPU nanoseconds for a
 * segment with its share of the ACKs, wire included, for the congestion control that is named. */
#include "test/models/traffic/tcp/wire.h"
#include "tools/bench/cpu.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    static struct wire w = { .rate_mbps = 100, .delay_ms = 10, .queue_packets = 300 };
    double start_s = cpu_seconds();

    wire_open(&w, argc > 1 ? argv[1] : "cubic", "", HO_TCP_ENDLESS);
    wire_run(&w, 300);
    printf("%.6g\n", (cpu_seconds() - start_s) * 1e9 * HO_TCP_MSS / (double)w.bytes);
}
