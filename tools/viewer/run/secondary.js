// Changes of secondary cells, as incidents: their names, steps and phases.

// The columns of a sequence chart. For a secondary cell, the master node is the source.
const [UE, SOURCE, TARGET, CORE] = [0, 1, 2, 3];

/** @type {Record<string, string>} */
const CHANGE_NAMES = {
  scell_add: 'SCell addition', scell_change: 'SCell change', scell_release: 'SCell release', scg_add: 'SCG addition', scg_change: 'PSCell change',
  scg_release: 'SCG release', scg_keep: 'SCG kept', scg_failure: 'SCG failure', mcg_recovery: 'MCG recovery',
};

/** @type {Record<string, [string, number, number?]>} */
const SECONDARY_STEPS = {
  secondary_ttt_start: ['Time-to-trigger starts', UE], secondary_ttt_expiry: ['Time-to-trigger expires', UE],
  secondary_measurement_report: ['Measurement report', UE, SOURCE], secondary_decision: ['Decision', SOURCE],
  sn_request: ['SN request', SOURCE, TARGET], sn_acknowledge: ['Acknowledge', TARGET, SOURCE], secondary_reject: ['Reject', TARGET, SOURCE],
  secondary_command: ['Reconfiguration', SOURCE, UE], secondary_ready: ['Ready for the cell', UE], secondary_message_lost: ['Lost: a message', UE],
  scg_condition_met: ['Candidate is chosen', UE], scg_preamble: ['Random access preamble', UE, TARGET],
  scg_random_access_response: ['Random access response', TARGET, UE], reconfiguration_complete: ['Reconfiguration complete', UE, SOURCE],
  sn_reconfiguration_complete: ['SN reconfiguration complete', SOURCE, TARGET], scg_failure: ['SCG is suspended', UE],
  scg_failure_information: ['SCG failure information', UE, SOURCE], secondary_complete: ['Change is complete', SOURCE],
};

/** @param {Row} change */
const isFailure = ({ kind }) => kind === 'scg_failure' || kind === 'mcg_recovery';

/**
 * @param {{data: Data}} side
 * @returns {Incident[]}
 */
const secondaryIncidents = (side) => rows(side, 'secondary_changes').map((change) => {
  const { ue, source, target, kind, outcome, cause } = change;
  const result = kind === 'scg_failure' ? cause ?? outcome : [outcome, cause].filter(Boolean).join(': ');
  const ending = outcome === 'unfinished' ? 'under way' : result;
  return {
    ue, source, target, change, t_ms: change.execute_ms ?? change.trigger_ms ?? change.decision_ms ?? change.report_ms,
    type: outcome === 'failed' || outcome === 'rejected' ? 'secondaryFault' : 'secondary',
    outcome: CHANGE_NAMES[kind] + (ending === 'success' ? '' : `, ${inWords(ending)}`), left: false, interruption_ms: null, no_data_ms: null,
  };
});

/**
 * What its row tells, as kinds of events with their times.
 * @param {Row} change
 * @returns {any[][]}
 */
const momentsOfChange = (change) => (isFailure(change) ? [
  [`${change.kind.slice(0, 3)}_failure`, change.report_ms], [`${change.kind.slice(0, 3)}_failure_information`, change.decision_ms],
] : [
  ['secondary_ttt_start', change.entered_ms], ['report_sent', change.report_ms], ['secondary_decision', change.decision_ms],
  ['secondary_command', change.command_ms], ['scg_condition_met', change.trigger_ms], ['secondary_complete', change.complete_ms],
]);

/**
 * The events that belong to it, out of all its UE's: its own, and the trigger or the failure that led to it.
 * @param {Row[]} events
 * @param {Row} change
 */
function eventsOfChange(events, change) {
  const { attempt, event, source, target, entered_ms, report_ms, decision_ms } = change;
  const onset = change.kind !== 'scg_failure' ? undefined : events.filter(({ t_ms, kind, cell, detail }) => t_ms <= report_ms && (
    change.cause === 't310' ? kind === 'scg_t310_start' : change.cause === 'beam_failure' && kind === 'beam_failure' && detail === 'secondary' && cell === source)).at(-1);
  const report = report_ms === null ? undefined
    : events.find(({ t_ms, kind, detail }) => kind === 'secondary_measurement_report' && t_ms === decision_ms && detail === event);
  return events.filter((each) => {
    const { t_ms, kind, peer, detail } = each;
    if (each.attempt !== null) return each.attempt === attempt;
    if (each === onset || each === report || (onset && kind === 'scg_t310_expiry' && t_ms === report_ms)) return true;
    if (entered_ms === null || detail !== event || (peer ?? target) !== target) return false;
    return (kind === 'secondary_ttt_start' && t_ms === entered_ms) || (kind === 'secondary_ttt_expiry' && t_ms >= entered_ms && t_ms <= report_ms);
  });
}

/**
 * The heads of its sequence chart. The third is the cell that it is about.
 * @param {Panel} panel
 * @param {Row} change
 * @param {number} width
 */
function partiesOfChange(panel, { ue, kind, source, target, pcell }, width) {
  const role = kind === 'mcg_recovery' ? 'Target' : kind.startsWith('scg') ? 'PSCell' : 'SCell';
  const named = (/** @type {string} */ head, /** @type {number} */ cell) => [head, cellLabel(panel, cell, width)];
  return [['UE', String(ue)], named('Master', pcell), named(role, target ?? source), ...(kind.endsWith('_change') ? [named(`Old ${role}`, source)] : [])];
}

/**
 * Its phases for the waterfall, each named by the moment that ends it.
 * @param {Row} change
 * @param {(kind: string) => number | undefined} last When the last step of that kind was.
 * @returns {any[][]}
 */
const phaseEndsOfChange = (change, last) => (isFailure(change) ? [
  ['', last('scg_t310_start') ?? last('beam_failure')], ['Until the failure', change.report_ms], ['Information', change.decision_ms], ['Recovery', change.complete_ms],
] : [
  ['', change.entered_ms], ['Time-to-trigger', last('secondary_ttt_expiry')], ['Until the report', change.report_ms], ['Report', change.decision_ms],
  ['Preparation', change.command_ms ?? last('secondary_reject')], ['Wait for condition', change.trigger_ms], ['UE processing', last('secondary_ready')],
  ['Until preamble', last('scg_preamble')], ['Access response', last('scg_random_access_response')], ['Until T304 expires', last('scg_t304_expiry')],
  [last('secondary_ready') ? 'Completion' : 'Execution', change.complete_ms],
]);
