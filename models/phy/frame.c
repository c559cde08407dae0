#include "models/phy/frame.h"

#include <ctype.h>
#include <string.h>

enum { SPECIAL_DATA_SYMBOLS = 8 };

static void read_pattern(struct ho_sim *sim, const struct ho_carrier *carrier,
                         struct ho_frame *frame)
{
    const char *pattern =
        carrier->tdd_pattern ? carrier->tdd_pattern : (carrier->rat == HO_LTE ? "DSUDD" : "DDDSU");
    size_t length = strlen(pattern);

    if (length > HO_LONGEST_PATTERN || strspn(pattern, "DSUdsu") < length ||
        !strpbrk(pattern, "DSds") || !strpbrk(pattern, "Uu"))
        ho_refuse(sim, carrier,
                  "carrier.tdd_pattern must be up to %d of the letters D, S and U, with both "
                  "directions, as \"DDDSU\"",
                  HO_LONGEST_PATTERN);
    frame->length = (int)length;
    for (int i = 0; i < frame->length; i++) {
        int kind = toupper(pattern[i]);

        frame->symbols[HO_DOWNLINK][i] =
            kind == 'S' ? SPECIAL_DATA_SYMBOLS : (kind == 'D') * HO_DATA_SYMBOLS;
        frame->symbols[HO_UPLINK][i] = (kind == 'U') * HO_DATA_SYMBOLS;
    }
}

/* LTE has TS 36.213's four subframes for each step, and TR 36.881's 3 ms. An NR UE takes N1 symbols
 * to decode and N2 to prepare (TS 38.214, 5.3 and 6.4); TR 37.910, 5.7.1, counts half of each for a
 * packet. */
static void set_timing(const struct ho_carrier *carrier, struct ho_frame *frame)
{
    static const int n1_plus_n2[] = { 8 + 10, 10 + 12, 17 + 23, 20 + 36 };
    bool lte = carrier->rat == HO_LTE;
    int mu = (int)fmin(fmax(round(log2(carrier->subcarrier_khz / 15)), 0), 3);

    frame->data_to_feedback = lte ? 4 : 2;
    frame->grant_to_data = lte ? 4 : 2 + (mu == 3);
    frame->cell_reaction = lte ? 4 : 2 + 2 * (mu == 3);
    frame->processing = lte ? ho_ms(3) : carrier->slot * n1_plus_n2[mu] / 2 / 14;
}

const struct ho_frame *ho_frame_make(struct ho_sim *sim, const struct ho_carrier *carrier)
{
    struct ho_frame *frame = ho_alloc(&sim->scope, sizeof *frame);

    *frame =
        (struct ho_frame){ .length = 1, .symbols = { { HO_DATA_SYMBOLS }, { HO_DATA_SYMBOLS } } };
    if (carrier->duplex == HO_TDD)
        read_pattern(sim, carrier, frame);
    else if (carrier->tdd_pattern)
        ho_refuse(sim, carrier, "carrier.tdd_pattern has no effect while duplex is fdd");
    for (int direction = 0; direction < HO_DIRECTIONS; direction++) {
        int symbols = 0;

        for (int i = 0; i < frame->length; i++) {
            while (!frame->symbols[direction][(i + frame->wait[direction][i]) % frame->length])
                frame->wait[direction][i]++;
            symbols += frame->symbols[direction][i];
        }
        frame->share[direction] = (float)symbols / (float)(HO_DATA_SYMBOLS * frame->length);
    }
    set_timing(carrier, frame);
    return frame;
}
