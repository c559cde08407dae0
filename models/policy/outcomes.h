/* What became of a handover, of a link that failed, and of a change of secondary cell. Times are
 * from the start of the run. */
#pragma once

#include "core/event/bus.h"

/* clang-format off */
#define HO_HANDOVER_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE") \
    X(T, ID, source, cell, "The cell that it leaves") \
    X(T, ID, target, cell, "The cell that it makes for") \
    X(T, TEXT, kind, "`basic`, `rachless`, `conditional`, `daps` or `ltm`") \
    X(T, REAL, entered_ms, "When the event's condition first held") \
    X(T, REAL, report_ms, "When the UE sent the report") \
    X(T, REAL, decision_ms, "When the policy or the script decided") \
    X(T, REAL, command_ms, "When the UE received the command, or a candidate's configuration") \
    X(T, REAL, execute_ms, "When it left the source") \
    X(T, REAL, complete_ms, "When the target began to serve it") \
    X(T, REAL, interruption_ms, "From `execute_ms` until service resumed, after a failure too") \
    X(T, TEXT, outcome, "`success`, `rejected`, `failed`, `cancelled` or `unfinished`") \
    X(T, TEXT, cause, "Why it did not succeed: `admission`, `cell_off`, `t304`, `rlc`, `random_access`, `t310`, `t312`, `t316`, `scg_failure`, `departure` or `end`") \
    X(T, TEXT, event, "What led to it: the report's event, `script` or `recovery`") \
    X(T, REAL, stay_ms, "Time from the handover into the source until `complete_ms`; NULL if the UE came to the source another way") \
    X(T, ID, previous, cell, "The source of that earlier handover") \
    X(T, INTEGER, t310_running, "1 if T310 was running when the command arrived; in LTM, the cell switch command") \
    X(T, REAL, source_sinr_db, "SINR of the source when the command arrived") \
    X(T, REAL, target_sinr_db, "SINR of the target at completion") \
    X(T, REAL, condition_ms, "Conditional and LTM: when the execution condition first held") \
    X(T, REAL, trigger_ms, "Conditional and LTM: when the UE chose the candidate, and in LTM sent its L1 report") \
    X(T, REAL, no_data_ms, "`interruption_ms`, and the time before it in which the source's rate was 0: just before, or while T310 ran") \
    X(T, INTEGER, attempt, "Its number in the run, which its `events` have too") \
    X(T, REAL, x_m, "East: where the UE was at `execute_ms`, or at `decision_ms` if it never left the source") \
    X(T, REAL, y_m, "North") \
    X(T, REAL, z_m, "Height")
HO_RECORD(handover, HO_HANDOVER_FIELDS);

#define HO_FAILURE_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE") \
    X(T, REAL, t_ms, "When the timer expired, or RLC or random access gave up") \
    X(T, ID, cell, cell, "The serving cell, or in state 3 the target") \
    X(T, TEXT, cause, "`t310`, `t312`, `t304`, `random_access`, or `rlc` if a packet or a handover's completion never got through") \
    X(T, TEXT, class, "`too_late`, `too_early`, `wrong_cell`, `access` or `coverage`") \
    X(T, REAL, recovered_ms, "When service resumed") \
    X(T, ID, recovered_cell, cell, "Where it resumed") \
    X(T, ID, source, cell, "The cell that last served the UE") \
    X(T, REAL, lost_ms, "When the UE lost its cell: `t_ms`, in state 3 the start of execution, or when T316 stopped or expired; a DAPS fall-back is lost and recovered at `t_ms`") \
    X(T, INTEGER, state, "TR 36.839's state: 3 after the command; before it, 2 if a neighbour led by `link_failure.reference_a3_db` or a handover was under way, and else 1") \
    X(T, ID, tried_cell, cell, "The first cell that the UE then selected, which decides the class") \
    X(T, ID, blamed_source, cell, "The source of the handover into `cell`, if that failed or was recent") \
    X(T, REAL, no_data_ms, "Time in which no data could pass, T310 included, until service resumed or the UE's run ended") \
    X(T, REAL, x_m, "East: where the UE was at `t_ms`") \
    X(T, REAL, y_m, "North") \
    X(T, REAL, z_m, "Height")
HO_RECORD(failure, HO_FAILURE_FIELDS);

#define HO_SECONDARY_CHANGE_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE") \
    X(T, TEXT, kind, "`scell_add`, `scell_change`, `scell_release`, `scg_add`, `scg_change`, `scg_release`, `scg_keep` through a handover, `scg_failure` or `mcg_recovery`") \
    X(T, ID, source, cell, "The secondary cell that it leaves, or that failed; in `mcg_recovery`, the PCell") \
    X(T, ID, target, cell, "The one that it makes for; in `mcg_recovery`, the handover's target") \
    X(T, ID, pcell, cell, "Its PCell when this began") \
    X(T, TEXT, event, "What led to it: a report's event, `policy`, `script`, `attach`, `beam_failure`, or what befell the group: `handover`, `link_failure`, `scg_change`, `scg_release` or `scg_failure`") \
    X(T, INTEGER, conditional, "1 if the target was a prepared candidate") \
    X(T, REAL, entered_ms, "When the event's condition first held") \
    X(T, REAL, report_ms, "When the UE sent the report, or its information of a failure") \
    X(T, REAL, decision_ms, "When the network decided; NULL if a failure's information never reached it") \
    X(T, REAL, command_ms, "When the UE received the command, or a candidate's configuration") \
    X(T, REAL, trigger_ms, "Conditional: when the UE chose the candidate") \
    X(T, REAL, execute_ms, "When it began to carry it out; a secondary source serves until then") \
    X(T, REAL, complete_ms, "When it was done, and the target began to serve") \
    X(T, REAL, execution_ms, "From `execute_ms` to `complete_ms`") \
    X(T, TEXT, outcome, "`success`, `rejected`, `failed`, `cancelled` or `unfinished`") \
    X(T, TEXT, cause, "Why it did not succeed: `admission`, `cell_off`, `t304`, `t310`, `t316`, `rlc`, `random_access`, `beam_failure`, `departure`, `end`, or what befell the group") \
    X(T, INTEGER, attempt, "Its number in the run, counted with those of `handovers`; its `events` and `stalls` have it too")
HO_RECORD(secondary_change, HO_SECONDARY_CHANGE_FIELDS);
/* clang-format on */
