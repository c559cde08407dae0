/* libFuzzer's harness for the readers: the parser named by $PARSER reads each input, as a file
 * in the current folder. It may accept the file or refuse it as bad input, and no more. */
#include "models/run/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOVEMENT(format) "cell {} placement.file { path = 'input', format = '" format "' }"
#define PACKETS "cell {} ue { x_m = 9, traffic = traffic.file { path = 'input' } }"

/* Each has its seeds in the folder of its name. */
static const struct parser {
    const char *name, *file, *scenario;
} parsers[] = {
    { "sites", "input", "layout.file { path = 'input', repeats = 'skip' } ue {}" },
    { "csv", "input", MOVEMENT("csv") },
    { "ns2", "input", MOVEMENT("ns2") },
    { "bonnmotion", "input", MOVEMENT("bonnmotion") },
    { "gpx", "input", MOVEMENT("gpx") },
    { "fcd", "input", MOVEMENT("fcd") },
    { "plan", "input",
      "cell {} placement.file { path = 'input', format = movement.plan { whole_flight = true } }" },
    { "wpl", "input", "cell {} placement.file { path = 'input', format = 'wpl', speed_mps = 5 }" },
    { "log", "input", "replay { path = 'input' }" },
    { "points", "input", "cell { map = radio_map { path = 'input' } } ue {}" },
    { "pcap", "input", PACKETS },
    { "packets", "input", PACKETS },
    { "msi", "input",
      "cell { antenna = antenna.file { path = 'input' }, downtilt_deg = 5 } ue { x_m = 9 }" },
    { "npy", "rsrp_dbm.npy",
      "cell { map = radio_map { path = 'rsrp_dbm.npy', transmitter = 1, cell_size_m = 10 } } ue "
      "{}" },
    { "sumo", "input.xml",
      "buildings { path = 'input.xml' } cell { pathloss = pathloss.buildings {} } ue { x_m = 99 "
      "}" },
};

static const struct parser *chosen(void)
{
    const char *name = getenv("PARSER");

    for (int i = 0; name && i < HO_COUNT(parsers); i++)
        if (!strcmp(name, parsers[i].name))
            return &parsers[i];
    fputs("PARSER is not the name of a parser\n", stderr);
    exit(HO_BAD_INPUT);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const struct parser *parser = chosen();
    FILE *file = fopen(parser->file, "wb");
    struct ho_error error = { 0 };

    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file))
        abort();

    struct ho_run *run = ho_run_open(
        &(struct ho_run_options){ .path = "fuzz.lua", .text = parser->scenario }, &error);

    if (run && !ho_run_until(run, 0))
        error = *ho_run_error(run);
    ho_run_close(run);
    if (error.status == HO_FAILED) {
        fprintf(stderr, "%s\n", error.message);
        abort();
    }
    return 0;
}
