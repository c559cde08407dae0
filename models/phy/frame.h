/* A carrier's slots: which way each goes, and how soon an answer can follow. Slots count from time
 * 0. */
#pragma once

#include "models/config/carrier.h"

/* Of a slot's 14 symbols, two carry control. */
enum { HO_DATA_SYMBOLS = 12, HO_LONGEST_PATTERN = 160 };

struct ho_frame {
    int length;                                         /* of the pattern; 1 in FDD */
    uint8_t symbols[HO_DIRECTIONS][HO_LONGEST_PATTERN]; /* for data */
    uint8_t wait[HO_DIRECTIONS][HO_LONGEST_PATTERN];    /* until a slot that has any */
    float share[HO_DIRECTIONS]; /* of the data symbols that FDD would have */

    /* The least numbers of slots. */
    int data_to_feedback; /* K1 */
    int grant_to_data;    /* K2 */
    int cell_reaction;    /* from receiving in the uplink to answering */
    ho_time processing;   /* of a downlink packet, in the cell and the UE together */
};

const struct ho_frame *ho_frame_make(struct ho_sim *sim, const struct ho_carrier *carrier);

static inline int ho_slot_symbols(const struct ho_frame *frame, enum ho_direction direction,
                                  int64_t slot)
{
    return frame->length == 1 ? HO_DATA_SYMBOLS : frame->symbols[direction][slot % frame->length];
}

/* The first slot for that direction from this one on. */
static inline int64_t ho_next_slot(const struct ho_frame *frame, enum ho_direction direction,
                                   int64_t slot)
{
    return frame->length == 1 ? slot : slot + frame->wait[direction][slot % frame->length];
}

/* The same, from a time on. */
static inline int64_t ho_slot_from(const struct ho_carrier *carrier, enum ho_direction direction,
                                   ho_time t)
{
    return ho_next_slot(carrier->frame, direction, (t + carrier->slot - 1) / carrier->slot);
}

/* The first slot that can follow this one after a round trip: a retransmission, or data after a
 * request. */
static inline int64_t ho_slot_after_round_trip(const struct ho_frame *frame,
                                               enum ho_direction direction, int64_t slot)
{
    bool down = direction == HO_DOWNLINK;
    int64_t answer = ho_next_slot(frame, down ? HO_UPLINK : HO_DOWNLINK,
                                  slot + (down ? frame->data_to_feedback : frame->cell_reaction));

    return ho_next_slot(frame, direction,
                        answer + (down ? frame->cell_reaction : frame->grant_to_data));
}
