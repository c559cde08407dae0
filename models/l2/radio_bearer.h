/* A radio bearer: PDCP in each direction, and below it a pair of RLC entities for each cell that
 * carries it. */
#pragma once

#include "models/l2/mac/mac.h"
#include "models/l2/pdcp/pdcp.h"

struct ho_rlc_bearer {
    struct ho_rlc rlc[HO_DIRECTIONS];
    bool established; /* even while it has no MAC, between the two cells of an LTM switch */
};

struct ho_radio_bearer {
    struct ho_pdcp pdcp[HO_DIRECTIONS];
    struct ho_rlc_config rlc_config[HO_DIRECTIONS];
    struct ho_pdcp_config pdcp_config[HO_DIRECTIONS];
    int priority;
    enum ho_bearer_type type;
    struct ho_rlc_bearer *legs[HO_PDCP_PATHS]; /* a second in DAPS, or if it is split */
    struct ho_rlc_bearer first_leg;
};

/* Readies a zeroed bearer. Its configurations may then be changed. */
void ho_bearer_init(struct ho_radio_bearer *bearer, struct ho_queue *queue,
                    const struct ho_rlc_settings *settings, bool acknowledged,
                    const struct ho_pdcp_indications *up, void *user);

/* Establishes RLC on that link, unless it is there already. What is outstanding is sent again, less
 * what a PDCP status report acknowledges. With `carry_over`, RLC entities that were suspended go on
 * instead. */
void ho_bearer_connect(struct ho_radio_bearer *bearer, struct ho_mac_link *link, bool status_report,
                       bool carry_over);

/* Releases its RLC on that link, if it has any. */
void ho_bearer_disconnect(struct ho_radio_bearer *bearer, const struct ho_mac_link *link,
                          const enum ho_retention retention[HO_DIRECTIONS], const char *fate);

/* Takes its RLC off the link, and keeps it. To disconnect it later, give NULL for the link. */
void ho_bearer_suspend(struct ho_radio_bearer *bearer, const struct ho_mac_link *link);
