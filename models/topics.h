/* What the models publish. Times are milliseconds from the start of the run. */
#pragma once

#include "core/event/bus.h"

/* clang-format off */
#define HO_CELL_FIELDS(X, T) \
    X(T, ID, cell, cell, "The cell") \
    X(T, INTEGER, site, "Shared by the cells at one x and y") \
    X(T, TEXT, rat, "`lte`, `nr` or `mmwave`") \
    X(T, REAL, freq_mhz, "Its carrier's frequency") \
    X(T, REAL, x_m, "East; NULL for a scripted signal") \
    X(T, REAL, y_m, "North") \
    X(T, REAL, z_m, "Antenna height") \
    X(T, REAL, azimuth_deg, "Clockwise from north; NULL if it has none") \
    X(T, REAL, downtilt_deg, "Below the horizon") \
    X(T, REAL, power_dbm, "Transmit power") \
    X(T, REAL, cio_db, "Cell individual offset") \
    X(T, ID, carrier, carrier, "Its carrier") \
    X(T, INTEGER, channel, "Its channel within the carrier") \
    X(T, TEXT, name, "As the script or the site list gave it") \
    X(T, REAL, carrier_offset_db, "Its carrier's offset in measurement events")
HO_RECORD(cell, HO_CELL_FIELDS);

#define HO_UE_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE") \
    X(T, REAL, distance_m, "Length of its path") \
    X(T, REAL, connected_ms, "Time with a serving cell") \
    X(T, REAL, outage_ms, "Time without a cell because of a failure, or with SINR below `link_failure.outage_db`") \
    X(T, REAL, gap_ms, "Time in measurement gaps") \
    X(T, REAL, mean_sinr_db, "Mean of the serving SINR in dB, while there was a signal") \
    X(T, REAL, mean_rate_mbps, "Mean rate that it could get, whatever traffic it was offered") \
    X(T, REAL, present_ms, "Time in the run") \
    X(T, TEXT, name, "As the script or the movement file gave it") \
    X(T, INTEGER, refused_handovers, "Decisions that came while it was busy or had no cell") \
    X(T, REAL, no_data_ms, "Time in which no data could pass: without a cell, or on a link whose rate is 0; gaps are apart")
HO_RECORD(ue, HO_UE_FIELDS);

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
    X(T, TEXT, cause, "Why it did not succeed: `admission`, `cell_off`, `t304`, `rlc`, `t310`, `t312`, `departure` or `end`") \
    X(T, TEXT, event, "What led to it: the report's event, `script` or `recovery`") \
    X(T, REAL, stay_ms, "Time from the handover into the source until `complete_ms`; NULL if the UE came to the source another way") \
    X(T, ID, previous, cell, "The source of that earlier handover") \
    X(T, INTEGER, t310_running, "1 if T310 was running when the command arrived; in LTM, the cell switch command") \
    X(T, REAL, source_sinr_db, "SINR of the source when the command arrived") \
    X(T, REAL, target_sinr_db, "SINR of the target at completion") \
    X(T, REAL, condition_ms, "Conditional and LTM: when the execution condition first held") \
    X(T, REAL, trigger_ms, "Conditional and LTM: when the UE chose the candidate, and in LTM sent its L1 report") \
    X(T, REAL, no_data_ms, "`interruption_ms`, and the time before it in which the source's rate was 0: just before, or while T310 ran")
HO_RECORD(handover, HO_HANDOVER_FIELDS);

#define HO_FAILURE_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE") \
    X(T, REAL, t_ms, "When the timer expired, or RLC gave up") \
    X(T, ID, cell, cell, "The serving cell, or for `t304` and `rlc` the target") \
    X(T, TEXT, cause, "`t310`, `t312`, `t304`, or `rlc` if a handover's completion never got through") \
    X(T, TEXT, class, "`too_late`, `too_early`, `wrong_cell`, `access` or `coverage`") \
    X(T, REAL, recovered_ms, "When service resumed") \
    X(T, ID, recovered_cell, cell, "Where it resumed") \
    X(T, ID, source, cell, "The cell that last served the UE") \
    X(T, REAL, lost_ms, "When the UE lost its cell: `t_ms`, or for `t304` and `rlc` the start of execution; a DAPS fall-back is lost and recovered at `t_ms`") \
    X(T, INTEGER, state, "TR 36.839's state: 3 after the command; before it, 2 if a neighbour led by `link_failure.reference_a3_db` or a handover was under way, and else 1") \
    X(T, ID, tried_cell, cell, "The first cell that the UE then selected, which decides the class") \
    X(T, ID, blamed_source, cell, "The source of the handover into `cell`, if that failed or was recent") \
    X(T, REAL, no_data_ms, "Time in which no data could pass, T310 included, until service resumed or the UE's run ended")
HO_RECORD(failure, HO_FAILURE_FIELDS);

#define HO_FLOW_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE") \
    X(T, INTEGER, flow, "From 1, in the order of the UE's `traffic`") \
    X(T, INTEGER, sent, "Packets sent; a flow without packets counts 1,500 bytes as one") \
    X(T, INTEGER, delivered, "Of those, delivered") \
    X(T, INTEGER, dropped, "Of those, dropped") \
    X(T, INTEGER, pending, "Of those, still on their way at the end") \
    X(T, REAL, mean_delay_ms, "Mean time from sending to delivery") \
    X(T, REAL, p99_delay_ms, "Its 99th percentile, within 0.8%") \
    X(T, REAL, max_gap_ms, "Longest time without a delivery, from its first packet to its last") \
    X(T, INTEGER, late, "Of the delivered, those over the flow's `budget_ms`") \
    X(T, REAL, throughput_mbps, "Bits delivered, over the UE's time in the run") \
    X(T, TEXT, traffic, "The traffic model") \
    X(T, TEXT, kind, "`packets`, `fluid` or `full_buffer`") \
    X(T, REAL, budget_ms, "Its delay budget, if it has one") \
    X(T, INTEGER, backlog_growth, "`pending`, less the packets that were on their way when the last tenth of the UE's run began")
HO_RECORD(flow, HO_FLOW_FIELDS);

#define HO_VICINITY_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE") \
    X(T, REAL, span_ms, "Time near at least one attempt or failure") \
    X(T, REAL, mean_rate_mbps, "Mean rate that it could get in that time") \
    X(T, REAL, delivered_bits, "Traffic delivered in that time, of all its flows") \
    X(T, REAL, dropped_bits, "Traffic dropped in that time")
HO_RECORD(vicinity, HO_VICINITY_FIELDS);

#define HO_EVENT_FIELDS(X, T) \
    X(T, REAL, t_ms, "When; for a message, when it arrived") \
    X(T, ID, ue, ue, "The UE; NULL for a cell's own event") \
    X(T, TEXT, kind, "What happened") \
    X(T, ID, cell, cell, "The serving cell, or a handover's source") \
    X(T, ID, peer, cell, "The neighbour, or a handover's target") \
    X(T, TEXT, detail, "The measurement event or the reason, if there is one")
HO_RECORD(event, HO_EVENT_FIELDS);

#define HO_REPORT_FIELDS(X, T) \
    X(T, REAL, t_ms, "When the UE sent it") \
    X(T, ID, ue, ue, "The UE") \
    X(T, TEXT, event, "`a1` to `a5`, `b1`, `b2`, `h1`, `h2` or `periodic`") \
    X(T, ID, serving, cell, "The serving cell") \
    X(T, REAL, serving_dbm, "Its filtered RSRP") \
    X(T, ID, neighbour, cell, "The strongest neighbour listed") \
    X(T, REAL, neighbour_dbm, "Its filtered RSRP") \
    X(T, INTEGER, configuration, "Which of the UE's triggers sent it, from 1") \
    X(T, TEXT, reason, "`enter`, `repeat` or `leave`")
HO_RECORD(report, HO_REPORT_FIELDS);

#define HO_SAMPLE_FIELDS(X, T) \
    X(T, REAL, t_ms, "When") \
    X(T, ID, ue, ue, "The UE") \
    X(T, REAL, x_m, "East") \
    X(T, REAL, y_m, "North") \
    X(T, REAL, z_m, "Height") \
    X(T, ID, cell, cell, "The serving cell; NULL if there is none") \
    X(T, INTEGER, beam, "Its best beam, from 1; 0 without a cell") \
    X(T, REAL, rsrp_dbm, "Its RSRP, neither averaged nor filtered; NULL without a signal") \
    X(T, REAL, sinr_db, "Its SINR; NULL without a signal") \
    X(T, REAL, rate_mbps, "The rate that the UE could get, outside measurement gaps") \
    X(T, REAL, level, "The serving cell after the L3 filter, in the `quantity` of the UE's first trigger: RSRP in dBm, or else RSRQ or SINR in dB") \
    X(T, ID, neighbour, cell, "The best measured neighbour that a trigger covers, offsets counted; of all measured if there is no trigger") \
    X(T, REAL, neighbour_level, "Its level, as `level` is, without offsets")
HO_RECORD(sample, HO_SAMPLE_FIELDS);

#define HO_TRIGGER_FIELDS(X, T) \
    X(T, REAL, t_ms, "When it was set or removed") \
    X(T, ID, ue, ue, "The UE; NULL for what every UE starts with") \
    X(T, INTEGER, configuration, "Its number, from 1; 0 is the execution condition of candidates") \
    X(T, TEXT, event, "As in `reports`; NULL if it was removed") \
    X(T, TEXT, quantity, "`rsrp`, `rsrq` or `sinr`") \
    X(T, REAL, offset_db, "A3's offset") \
    X(T, REAL, threshold, "In dBm for RSRP, metres for H1 and H2, and else dB") \
    X(T, REAL, threshold2, "The neighbour's, for A5 and B2") \
    X(T, REAL, hysteresis, "In dB, or metres for H1 and H2") \
    X(T, REAL, ttt_ms, "Time-to-trigger, before any speed scaling") \
    X(T, TEXT, carriers, "`all`, `serving`, `other` or `needed`") \
    X(T, ID, carrier, carrier, "The only carrier that it measures, if there is one") \
    X(T, INTEGER, triggering_cells, "Cells that must enter before it reports; 0 to report each") \
    X(T, INTEGER, unfiltered, "1 if it tests levels before the L3 filter, as LTM does") \
    X(T, REAL, s_measure_dbm, "The serving RSRP from which neighbours are not measured")
HO_RECORD(trigger, HO_TRIGGER_FIELDS);

#define HO_UNMEASURED_FIELDS(X, T) \
    X(T, REAL, t_ms, "When, as in `samples`") \
    X(T, ID, ue, ue, "The UE") \
    X(T, ID, cell, cell, "The strongest such cell") \
    X(T, REAL, rsrp_dbm, "Its RSRP, neither averaged nor filtered") \
    X(T, TEXT, reason, "`carrier` if no trigger covers its carrier, `gaps_closed` while the serving cell is too good for gaps, `s_measure`, `gap` until gaps give a result, or `new` if it has only just come among the tracked cells") \
    X(T, REAL, due_ms, "For `gap`, when the next result is due")
HO_RECORD(unmeasured, HO_UNMEASURED_FIELDS);

#define HO_TRANSFER_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE") \
    X(T, REAL, left_ms, "When it left its cell: a handover's `execute_ms` or a failure's `lost_ms`") \
    X(T, REAL, first_packet_ms, "When it next received a packet; NULL if it left again first") \
    X(T, INTEGER, forwarded, "Packets kept for the next cell: those waiting then, and those sent until the path switch") \
    X(T, INTEGER, dropped, "Packets dropped from then until the path switch, for any reason")
HO_RECORD(transfer, HO_TRANSFER_FIELDS);

#define HO_MEASUREMENT_FIELDS(X, T) \
    X(T, REAL, t_ms, "When") \
    X(T, ID, ue, ue, "The UE") \
    X(T, ID, cell, cell, "The cell measured") \
    X(T, REAL, raw_dbm, "RSRP after the L1 average and the measurement error; NULL without a signal") \
    X(T, REAL, filtered_dbm, "RSRP after the L3 filter")
HO_RECORD(measurement, HO_MEASUREMENT_FIELDS);

#define HO_PACKET_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE") \
    X(T, INTEGER, flow, "Its flow") \
    X(T, INTEGER, seq, "From 1 within the flow") \
    X(T, INTEGER, bytes, "Its size") \
    X(T, REAL, sent_ms, "When it entered the core network") \
    X(T, REAL, delivered_ms, "When its last bit reached the UE") \
    X(T, ID, cell, cell, "The cell that delivered it, or that last served the UE") \
    X(T, TEXT, fate, "`delivered`, `pending`, or why it was dropped: `overflow`, `discard`, `handover`, `link_failure`, `idle` or `departure`")
HO_RECORD(packet, HO_PACKET_FIELDS);
/* clang-format on */
