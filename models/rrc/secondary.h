/* A UE's secondary cells (TS 38.300, 7.8, and TS 37.340): a PSCell, which heads the secondary cell
 * group (SCG), and an SCell on each carrier that it aggregates. They exist only beside a PCell. */
#pragma once

#include "models/rrc/rrc.h"
#include "models/traffic/cell_groups.h"

/* The PSCell, or the SCell of one carrier, whether or not the UE has one now. */
struct ho_secondary_cell {
    struct ho_serving_cell serving;
    struct ho_rrc *rrc;
    struct ho_secondary_link *link;
    const struct ho_carrier *carrier; /* NULL for the PSCell */
    struct ho_cell *kept;             /* an SCell, while its group changes its primary cell */
    const struct ho_cell *rejected;   /* the last that had no room */
    struct ho_timer timer;            /* an SCell's activation or deactivation; the PSCell's T310 */
};

struct ho_secondaries {
    struct ho_change *changes; /* oldest first */
    bool in_service;           /* the PCell can carry a reconfiguration */
    bool own_scg, own_scells;  /* the policy has taken these over from the customary rules */
    ho_time scg_time; /* see ho_scg_time; less the time of joining, while a PSCell serves */
    int count;
    struct ho_secondary_cell cells[]; /* the PSCell first */
};

#define HO_EACH_SECONDARY(each, rrc)                                                        \
    for (struct ho_secondary_cell * (each) = (rrc)->secondaries ? (rrc)->secondaries->cells \
                                                                : NULL;                     \
         (each) && (each) < (rrc)->secondaries->cells + (rrc)->secondaries->count; (each)++)

static inline struct ho_cell *ho_pscell(const struct ho_rrc *rrc)
{
    return rrc->secondaries ? rrc->secondaries->cells->serving.link.cell : NULL;
}

/* For how long the UE has had a PSCell. */
static inline ho_time ho_scg_time(const struct ho_rrc *rrc)
{
    return rrc->secondaries ? rrc->secondaries->scg_time + (ho_pscell(rrc) ? ho_rrc_now(rrc) : 0)
                            : 0;
}

static inline enum ho_secondary_role ho_role_of(const struct ho_secondary_cell *secondary)
{
    if (!secondary->carrier)
        return HO_PSCELL;
    return secondary->link->mac.group == HO_MCG ? HO_MCG_SCELL : HO_SCG_SCELL;
}

/* The one that serves the UE on that carrier, or NULL. */
static inline struct ho_secondary_cell *ho_secondary_on(const struct ho_rrc *rrc,
                                                        const struct ho_carrier *carrier)
{
    HO_EACH_SECONDARY (each, rrc)
        if (each->serving.link.cell && each->serving.link.cell->carrier == carrier)
            return each;
    return NULL;
}

/* Checks the two sections against the scenario, before any UE is wired. */
void ho_secondary_prepare(struct ho_ran *ran);
void ho_secondary_wire(struct ho_rrc *rrc);

bool ho_is_aggregated(const struct ho_ran *ran, const struct ho_carrier *carrier);

/* The group in which the UE could have an SCell on that carrier now, or HO_GROUPS. */
enum ho_group ho_scell_group(const struct ho_rrc *rrc, const struct ho_carrier *carrier);

/* For a cell that has such a group: whether `same_site` allows it. */
bool ho_scell_is_at_site(const struct ho_rrc *rrc, const struct ho_cell *scell);

/* The cell begins to serve, in all layers; and stops. The PSCell takes the SCG's SCells with it,
 * for that reason, but its MAC entity is the caller's to close. */
void ho_secondary_join(struct ho_secondary_cell *secondary, struct ho_cell *cell);
void ho_secondary_leave(struct ho_secondary_cell *secondary, const char *reason);

/* An SCell that is deactivated is activated once its group has a backlog. Call it at each sample.
 */
void ho_scell_sample(struct ho_secondary_cell *scell);

/* PHY's indication for the PSCell, as ho_rlf_sync is for the PCell. */
void ho_scg_sync(struct ho_rrc *rrc, bool in_sync);
