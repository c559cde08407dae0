/* The radio access network: what the RRC of all UEs and cells shares. */
#pragma once

#include "models/l2/mac/mac.h"
#include "models/rrc/pair_offsets.h"
#include "models/rrc/topics.h"

struct ho_rrc;

/* Another simulator, which has all that lies below RRC and carries out the handovers. */
struct ho_external_ran {
    const char *(*hand_over)(struct ho_rrc *rrc,
                             struct ho_cell *target);       /* NULL, or why it cannot */
    void (*move)(struct ho_rrc *rrc, struct ho_cell *cell); /* the UE has that cell now, or none */
    struct ho_vector (*locate)(struct ho_rrc *rrc);
};

struct ho_ran {
    struct ho_sim *sim;
    struct ho_scenario *scenario;
    const struct ho_radio *radio;
    struct ho_mac *mac;
    const struct ho_external_ran *external; /* usually NULL */
    struct ho_measurement *measurement;
    struct ho_handover *handover;
    struct ho_link_failure *link_failure;
    const struct ho_carrier_aggregation *carrier_aggregation;
    const struct ho_dual_connectivity *dual_connectivity;
    bool has_secondaries; /* either of those has a carrier */
    ho_pair_offsets pair_offsets;

    struct ho_rrc **ues;           /* in order of id */
    struct ho_cell_context *cells; /* likewise */
    struct ho_policy_host *policy_host;
    struct ho_predictor_host *predictor_host; /* usually NULL */
    int least_antennas;                       /* of any UE */
    int64_t attempts;                         /* so far */
    struct ho_attempt *spare_attempts;
    struct ho_change *spare_changes;
    struct {
        struct ho_outlet *event, *report, *sample, *measurement, *handover, *failure;
    } outlets;
};
