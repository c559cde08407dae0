// The steps of an incident, for its sequence chart and its waterfall.

const OF_LINK = /^(beam_|t31[0126]_|mcg_failure|reestablishment_|setup_|idle|candidate_selected|report_lost)/;
const OF_PREPARATION = /^(decision|handover_(request|acknowledge|reject|command)|message_lost)$/;

/**
 * What the row of an attempt or a failure tells, as events.
 * @param {Incident} incident
 * @returns {Row[]}
 */
function stepsFromRows({ attempt, loss, change }) {
  return (change ? momentsOfChange(change) : [
    ['ttt_start', attempt?.entered_ms], ['report_sent', attempt?.report_ms], ['decision', attempt?.decision_ms],
    ['handover_command', attempt?.command_ms], ['condition_met', attempt?.trigger_ms], ['handover_complete', attempt?.complete_ms],
    [`${loss?.cause}_${/^t3/.test(loss?.cause) ? 'expiry' : 'failure'}`, loss?.t_ms], ['resumed', loss?.recovered_ms],
  ]).filter(([, t_ms]) => typeof t_ms === 'number').map(([kind, t_ms]) => ({ kind, t_ms })).sort((a, b) => a.t_ms - b.t_ms);
}

/**
 * The events that belong to an attempt, out of all its UE's.
 * @param {Row[]} events
 * @param {Row} attempt
 * @param {Row} [loss]
 */
function eventsOfAttempt(events, attempt, loss) {
  const { target, entered_ms, report_ms, decision_ms, command_ms, condition_ms, trigger_ms, complete_ms } = attempt;
  const start_ms = condition_ms ?? trigger_ms ?? command_ms;
  const end_ms = attempt.outcome === 'unfinished' ? Infinity
    : complete_ms ?? loss?.t_ms ?? events.filter((event) => event.attempt === attempt.attempt).at(-1)?.t_ms;

  return events.filter(({ t_ms, kind, peer, detail, attempt: id }) => {
    if (id !== null) return id === attempt.attempt;
    if (OF_LINK.test(kind)) return t_ms >= (trigger_ms === null ? entered_ms ?? decision_ms : start_ms) && t_ms <= (loss ? loss.recovered_ms ?? Infinity : end_ms);
    if (kind === 'measurement_report') return report_ms !== null && t_ms === decision_ms;
    if ((peer ?? target) !== target || t_ms > end_ms || !kind.startsWith('ttt_')) return false;
    const ofCandidate = ['execution', 'l1'].includes(detail);
    if (attempt.event === 'recovery' ? !ofCandidate : detail === attempt.event) return (kind === 'ttt_start' && t_ms === entered_ms) || (kind === 'ttt_expiry' && t_ms >= (entered_ms ?? Infinity) && t_ms <= report_ms);
    return start_ms !== null && t_ms >= start_ms && ofCandidate;
  });
}

/**
 * @param {Panel} panel
 * @param {Incident} incident
 */
const hasEvents = (panel, incident) => rowsOfUe(panel, 'events', incident.ue).length > 0 && (incident.attempt ?? incident.change)?.attempt !== null
  && stepsFromRows(incident).every(({ t_ms }) => inDetail(panel, { ue: incident.ue, t_ms }));

/**
 * Like reports that are lost at one instant, as when a failure empties RLC's queue, make one step.
 * @param {Row[]} events
 */
function withLossesCounted(events) {
  const steps = /** @type {Row[]} */ ([]);
  for (const event of events) {
    const { t_ms, kind, detail } = event;
    const twin = kind === 'report_lost' && steps.find((step) => step.t_ms === t_ms && step.kind === kind && step.detail === detail);
    if (twin) twin.count += 1;
    else steps.push({ ...event, count: 1 });
  }
  return steps;
}

/**
 * Its messages and timers in order, as far as the page has them.
 * @param {Panel} panel
 * @param {Incident} incident
 */
function incidentSteps(panel, incident) {
  const { ue, attempt, loss, change } = incident, all = rowsOfUe(panel, 'events', ue);
  if (!hasEvents(panel, incident)) return stepsFromRows(incident);
  if (change) return eventsOfChange(all, change);
  const events = all.filter(({ detail }) => detail !== 'secondary');
  if (attempt) return withLossesCounted(eventsOfAttempt(events, attempt, loss));

  const since = events.filter(({ t_ms }) => t_ms <= incident.t_ms);
  const latest = (/** @type {RegExp} */ kinds) => since.filter(({ kind }) => kinds.test(kind)).at(-1);
  const beam = latest(/^(beam_failure|beam_recovery|(handover|reestablishment|setup)_complete)/);
  const timer = latest(/^(t310_start|(handover|reestablishment|setup)_complete)/);
  const start_ms = Math.min(loss?.t_ms ?? incident.t_ms, beam?.kind === 'beam_failure' ? beam.t_ms : Infinity, timer?.kind === 't310_start' ? timer.t_ms : Infinity);
  // An expiry since the last report that arrived made one that did not.
  const heard_ms = latest(/^(measurement_report|(handover|reestablishment|setup)_complete)/)?.t_ms ?? -Infinity;
  return withLossesCounted(events.filter(({ t_ms, kind, detail }) => (kind === 'ttt_expiry'
    ? !['execution', 'l1'].includes(detail) && (t_ms > heard_ms || t_ms >= start_ms) && t_ms <= incident.t_ms
    : t_ms >= start_ms && t_ms <= (loss?.recovered_ms ?? Infinity)
      && (OF_LINK.test(kind) || OF_PREPARATION.test(kind) || kind === 'measurement_report' || kind === 'handover_complete'))));
}

/**
 * The data sets whose limits bear on those steps.
 * @param {Panel} panel
 * @param {Incident} incident
 */
const eventLimits = (panel, incident) => (hasEvents(panel, incident) ? [] : ['events']);

/**
 * When service stopped and resumed, if it did.
 * @param {Incident} incident
 * @returns {Span | undefined}
 */
function withoutService({ left, t_ms, interruption_ms, loss }) {
  if (left) return { from_ms: t_ms, to_ms: t_ms + (interruption_ms ?? Infinity) };
  return loss && { from_ms: loss.lost_ms, to_ms: loss.recovered_ms ?? Infinity };
}

/** The axis of times from an incident's own. @param {Incident} incident */
const incidentClock = ({ left, change }) => {
  if (change) return `Time from ${change.execute_ms === null ? 'the decision' : isFailure(change) ? 'the failure' : 'its execution'}`;
  return left ? 'Time from leaving the cell' : 'Time from the decision';
};
