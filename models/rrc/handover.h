/* The handover procedure. It runs once for each attempt, and a UE can have several: one under
 * way, prepared candidates, and finished ones whose path switch is still to come. */
#pragma once

#include "core/event/machine.h"
#include "models/policy/policy.h"
#include "models/rrc/procedure_message.h"
#include "models/rrc/ran.h"
#include "models/traffic/forwarding.h"

enum ho_kind {
    HO_BASIC,
    HO_RACHLESS,
    HO_CONDITIONAL,
    HO_DAPS,
    HO_LTM,
    HO_EXTERNAL, /* a basic one that another simulator carries out */
};

enum { HO_TIMING_AIR, HO_TIMING_BUDGET };

/* clang-format off */
#define HO_MESSAGE_PARAM(X, name, initial, doc) X(DELAY, name, initial, HO_MAX_DELAY_MS, doc)
#define HO_HANDOVER_PARAMS(X) \
    X(CHOICE, kind, basic, HO_KINDS, "The procedure; under `conditional` and `ltm` a policy's decision prepares a candidate") \
    X(CHOICE, timing, air, "air|budget", "With `air`, reports, commands and random access take what L2 makes them take, unless a delay below is given. `budget` fixes all at the standards' figures; scripted and logged levels imply it, as does signalling that cannot be lost") \
    HO_MESSAGE_PARAM(X, processing_ms, unset, "Over the air: from the command until the UE is ready for the target; unset, 15 for LTE and 54 for NR, and more from another RAT or frequency range") \
    HO_MESSAGE_PARAM(X, report_delay_ms, unset, "From sending a report to the decision; its budget is 0") \
    HO_MESSAGE_PARAM(X, preparation_ms, unset, "From the decision until the UE has the command, while data still flows; its budget is 50") \
    X(NUMBER, full_load_ms, 0, 0, HO_MAX_DELAY_MS, "Added to preparation in proportion to the target's load, since a busy cell answers later") \
    HO_MESSAGE_PARAM(X, execution_ms, unset, "From the command, or the execution condition, to completion; its budget is the standard's for the kind and the two RATs") \
    X(CHOICE, forwarding, true, "false|true|lossless|seamless", "What becomes of packets at the source: `true` is `lossless`, `seamless` loses those that have been sent and not received, `false` drops all") \
    X(FLAG, status_report, true, "Whether a PDCP status report spares the target the packets that have arrived") \
    X(FLAG, early_forwarding, false, "Conditional: whether candidates get packets ahead; if not, the source forwards once it hears of the success") \
    X(NUMBER, t304_ms, 1000, 0.001, HO_MAX_DELAY_MS, "Time allowed for random access") \
    HO_MESSAGE_PARAM(X, request_ms, unset, "Preparation's first part: Handover Request; unset, a share of the rest") \
    HO_MESSAGE_PARAM(X, acknowledge_ms, unset, "Its second: admission and the answer") \
    HO_MESSAGE_PARAM(X, command_ms, unset, "Its third: the command over the air") \
    HO_MESSAGE_PARAM(X, preamble_ms, unset, "Execution's first part: processing, retuning, and the preamble or, without random access, a grant") \
    HO_MESSAGE_PARAM(X, response_ms, unset, "Its second: the random access response") \
    HO_MESSAGE_PARAM(X, complete_ms, unset, "Its third: Reconfiguration Complete; in DAPS the whole interruption, by default 2") \
    HO_MESSAGE_PARAM(X, forward_ms, 2, "One trip over X2 or Xn, for forwarded packets, the status transfer and the context release") \
    HO_MESSAGE_PARAM(X, path_switch_ms, 1, "From the target to the core network, and again back") \
    X(NUMBER, retry_ms, 10, 0.1, HO_MAX_DELAY_MS, "After this a message with a fixed delay that was lost is tried again") \
    X(INTEGER, max_retransmissions, 32, 0, 1e6, "With a fixed execution, repeats of the completion after random access, before the link fails (RLC's maxRetxThreshold)") \
    X(INTEGER, max_candidates, 8, 1, 8, "Conditional and LTM: most prepared cells; one more replaces the oldest, and with 1 a decision prepares no reserves") \
    X(NUMBER, prepare_offset_db, unset, -100, 100, "Conditional and LTM: the lead at which `policy.a3` prepares a candidate, unless it has an `offset_db`; unset, -3, or -10 in LTM") \
    X(NUMBER, execute_offset_db, 3, -100, 100, "Conditional and LTM: the lead over the serving cell at which a candidate is used") \
    X(NUMBER, execute_ttt_ms, unset, 0, HO_MAX_DELAY_MS, "Conditional and LTM: how long that lead must last; unset, 0, or 40 in LTM") \
    X(OBJECT, condition, unset, trigger, "Conditional and LTM: any other execution condition, in place of those two") \
    X(FLAG, recovery, true, "Conditional and LTM: after a failure, hand over to the selected cell if it is a candidate") \
    HO_MESSAGE_PARAM(X, cell_switch_ms, 4, "LTM: from the L1 report until the UE acts on the cell switch command") \
    X(NUMBER, apply_ms, unset, 0, HO_MAX_DELAY_MS, "LTM: how long the UE takes to apply a candidate's configuration; unset, 20, or 40 between FR1 and FR2") \
    X(INTEGER, synchronised_candidates, 2, 0, 8, "LTM: how many of the best candidates the UE synchronises with ahead of a switch") \
    X(NUMBER, timing_advance_ms, 1000, 0, HO_MAX_DELAY_MS, "LTM: how long an early timing advance for one of those is valid; with 0 every switch needs random access") \
    X(FLAG, conditional_ltm, false, "LTM: whether the UE switches by itself, without a report or a command")
/* clang-format on */

struct ho_handover {
    HO_MEMBERS(HO_HANDOVER_PARAMS)
    struct ho_trigger execution; /* of candidates */
    bool noted_late, noted_daps;
    bool has_own_kinds; /* if any UE has */
};

extern const struct ho_module ho_handover_module;
extern const struct ho_machine ho_handover_machine;

enum ho_attempt_state {
    HO_NEW,
    HO_REQUESTED,
    HO_ANSWERED,
    HO_COMMANDED,
    HO_PREPARED,
    HO_ORDERED,
    HO_DUAL,
    HO_EXECUTING,
    HO_SWITCHING,
    HO_RECOVERING,
    HO_DONE,
};

/* Sets of those. */
enum {
    HO_IN_PREPARATION = HO_BIT(HO_REQUESTED) | HO_BIT(HO_ANSWERED) | HO_BIT(HO_COMMANDED),
    HO_BEFORE_USE = HO_BIT(HO_NEW) | HO_IN_PREPARATION | HO_BIT(HO_PREPARED),
    HO_BEFORE_OUTCOME = HO_BEFORE_USE | HO_BIT(HO_ORDERED) | HO_BIT(HO_DUAL) | HO_BIT(HO_EXECUTING),
};

enum ho_attempt_event {
    /* Messages, as they arrive. */
    HO_ON_REQUEST,
    HO_ON_ACKNOWLEDGE,
    HO_ON_REJECT,
    HO_ON_COMMAND,
    HO_ON_CELL_SWITCH,
    HO_ON_PREAMBLE,
    HO_ON_RESPONSE,
    HO_ON_DUAL_RESPONSE, /* the same, for a UE that keeps its source until the completion */
    HO_ON_GRANT,
    HO_ON_COMPLETE,
    HO_ON_PATH_SWITCH,
    HO_ON_PATH_SWITCHED,
    HO_ON_RELEASE,
    /* The attempt's own. */
    HO_ON_DECISION,
    HO_ON_CONDITION,
    HO_ON_L1_REPORT, /* LTM's condition, where the network decides */
    HO_ON_SELECTED,
    HO_ON_KEPT,
    HO_ON_READY, /* for random access over the air */
    HO_ON_RLC_FAILURE,
    HO_ON_T304,
    HO_ON_REPLACED,
    /* Told to all of a UE's attempts. */
    HO_ON_OTHER_EXECUTES,
    HO_ON_OTHER_COMPLETES,
    HO_ON_SOURCE_FAILS,
    HO_ON_REESTABLISH,
    HO_ON_RECOVERED,
    HO_ON_DEPARTURE,
    HO_ON_END,
};

/* Preparation and execution are each divided among three messages. */
enum { HO_PHASE_MESSAGES = 3 };

struct ho_attempt {
    struct ho_attempt *next;
    struct ho_rrc *rrc;
    struct ho_cell *source, *target;
    enum ho_kind kind;
    enum ho_attempt_state state;
    enum ho_attempt_event event; /* the one being handled */
    struct ho_procedure_message message;
    bool reserved, pinned;
    int retransmissions;             /* of the completion */
    bool unconditional;              /* a candidate that is used as soon as it is next measured */
    bool air_command, air_execution; /* they take what L2 makes them take, and not `delays` */
    bool contended, rachless;
    ho_time reserved_at;
    ho_time synchronised;      /* LTM: from when the UE has the candidate's timing; or HO_NEVER */
    ho_time ta_from, ta_until; /* LTM: while its timing advance is valid */
    struct ho_timer t304, status_transfer;
    ho_time delays[HO_PHASE_MESSAGES];
    ho_time started, executed; /* when T304 started, and when the UE left the source */
    int64_t epoch;             /* the UE's, once complete */
    struct ho_handover_record record;
};

struct ho_handovers {
    struct ho_attempt *first; /* oldest first */
    struct ho_rng rng;        /* for delays */
    enum ho_kind kind;
    int refused;
    ho_time reserved; /* by candidates that are no longer, in all */

    /* The success that brought the UE to its cell; `from` is NULL if it came another way. */
    struct ho_cell *from;
    ho_time started, completed;
    struct ho_recent_handovers *recent;
};

/* The execution condition of a UE of that kind. */
static inline struct ho_trigger ho_execution_trigger(const struct ho_handover *handover,
                                                     enum ho_kind kind)
{
    struct ho_trigger trigger = handover->execution;

    trigger.unfiltered = kind == HO_LTM && trigger.quantity == HO_RSRP;
    if (isnan(trigger.ttt_ms))
        trigger.ttt_ms = kind == HO_LTM ? 40 : 0;
    return trigger;
}

static inline bool ho_kind_has_candidates(enum ho_kind kind)
{
    return kind == HO_CONDITIONAL || kind == HO_LTM;
}

/* A policy's trigger, for a UE of that kind. */
static inline struct ho_trigger ho_preparation_trigger(const struct ho_handover *handover,
                                                       enum ho_kind kind, struct ho_trigger trigger)
{
    double usual_db = kind == HO_LTM ? -10 : -3;

    if (trigger.prepares_early && ho_kind_has_candidates(kind))
        trigger.offset_db =
            (isnan(handover->prepare_offset_db) ? usual_db : handover->prepare_offset_db) -
            trigger.hysteresis_db;
    return trigger;
}

bool ho_any_ue_has(const struct ho_ran *ran, enum ho_kind kind);

/* Whether signalling with that cell goes through L2, where no delay is given. */
bool ho_signals_by_air(const struct ho_ran *ran, const struct ho_cell *cell);

/* Fills in the timing and the budgets, for the trace, where every handover will have the same. */
void ho_handover_prepare(struct ho_ran *ran);

/* A decision: the policy's on `report`, or the script's if there is none. It is refused while
 * another handover is under way. */
void ho_handover_order(struct ho_rrc *rrc, struct ho_cell *target, const struct ho_report *report);

/* Gives the event to each of the UE's attempts that it concerns. */
void ho_handover_tell(struct ho_rrc *rrc, enum ho_attempt_event event);

/* The one attempt that is meant to move the UE, or NULL. */
struct ho_attempt *ho_handover_under_way(const struct ho_rrc *rrc);

/* The prepared candidate for that cell, or NULL. */
struct ho_attempt *ho_handover_prepared(const struct ho_rrc *rrc, const struct ho_cell *cell);

/* A candidate meets the execution condition. Returns whether the UE could act on it. */
bool ho_handover_condition(struct ho_rrc *rrc, const struct ho_reading *candidate);

/* After a failure the UE has selected `cell`. Returns whether it hands over to it as a candidate.
 */
bool ho_handover_recover(struct ho_rrc *rrc, const struct ho_cell *cell);

/* For how long its candidates have kept a place for the UE so far, added up. */
ho_time ho_candidate_time(const struct ho_rrc *rrc);
