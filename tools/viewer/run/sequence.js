// The message sequence chart of the chosen incident.

/**
 * Each kind of event: its words, its party, and for a message the party that gets it.
 * @type {Record<string, [string, number, number?]>}
 */
const STEPS = {
  ttt_start: ['Time-to-trigger starts', UE], ttt_expiry: ['Time-to-trigger expires', UE],
  report_sent: ['Report is sent', UE], measurement_report: ['Measurement report', UE, SOURCE],
  decision: ['Decision', SOURCE], handover_request: ['Handover request', SOURCE, TARGET],
  handover_acknowledge: ['Acknowledge', TARGET, SOURCE], handover_reject: ['Reject', TARGET, SOURCE],
  handover_command: ['Handover command', SOURCE, UE], condition_met: ['Candidate is chosen', UE],
  candidate_selected: ['Candidate is selected', UE], cell_switch_command: ['Cell switch command', SOURCE, UE],
  early_sync: ['Early synchronisation', SOURCE, UE], early_timing_advance: ['Order for an early preamble', SOURCE, UE],
  mcg_failure: ['MCG is suspended', UE], mcg_failure_information: ['MCG failure information, through the SCG', UE, SOURCE],
  beam_failure: ['Beam fails', UE], beam_recovery: ['Beam is recovered', UE],
  status_transfer: ['Status transfer', SOURCE, TARGET], preamble: ['Random access preamble', UE, TARGET],
  ready: ['Ready for the target', UE], rlc_failure: ['RLC gives up', UE], random_access_failure: ['Random access gives up', UE],
  random_access_response: ['Random access response', TARGET, UE], uplink_grant: ['Uplink grant', TARGET, UE],
  handover_complete: ['Handover complete', UE, TARGET], path_switch_request: ['Path switch request', TARGET, CORE],
  path_switch_acknowledge: ['Acknowledge', CORE, TARGET], context_release: ['Context release', TARGET, SOURCE],
  reestablishment_request: ['Re-establishment request', UE], reestablishment_complete: ['Re-established', UE],
  ...SECONDARY_STEPS, beam_switch: ['Beam is switched', UE],
  setup_request: ['Setup request', UE], setup_complete: ['Setup complete', UE], idle: ['Goes idle', UE], resumed: ['Service resumes', UE],
};
const MOST_STEPS = 40;

/** @param {Row} event @returns {[string, number, number?]} */
function stepOf({ kind, detail, count }) {
  if (kind === 'message_lost') return [`Lost: ${inWords(detail)}`, UE];
  if (kind === 'report_lost' && detail) return [count > 1 ? `Lost: ${count} ${inWords(detail)} reports` : `Lost: ${inWords(detail)} report`, UE];
  if (kind.startsWith('ttt_') && ['execution', 'l1'].includes(detail)) return [`${STEPS[kind][0]} (${inWords(detail)})`, UE];
  return STEPS[kind] ?? [inWords(kind).replace(/(start|stop)$/, '$1s').replace('expiry', 'expires'), UE];
}

/** @param {Row} event */
const asksToReconnect = ({ kind }) => kind === 'reestablishment_request' || kind === 'setup_request';

/**
 * The same, with the cell that it is about.
 * @param {Panel} panel
 * @param {Incident} incident
 * @param {Row} event
 * @param {(?number)[]} cells Those of the parties.
 * @returns {[string, number, number?]}
 */
function stepInChart(panel, incident, event, cells) {
  const { kind, detail, peer } = event;
  if (asksToReconnect(event) && cells.includes(peer, SOURCE)) return [STEPS[kind][0], UE, cells.lastIndexOf(peer)];
  if (kind === 'ttt_expiry' && !incident.attempt) return [`${STEPS[kind][0]} (${inWords(detail)}${peer === null ? '' : `, ${cellLabel(panel, peer, 120)}`})`, UE];
  return stepOf(event);
}

view({ kind: 'run', name: 'Messages', order: 50, span: 3, follows: CHOICE, draw(panel) {
  const incident = chosenIncident(panel), sets = ['events', 'handovers', 'failures', 'secondary_changes'];
  if (!incident) {
    nothing(panel, 'Messages', `UE ${chosenMoment(panel).ue} has no handover to show.`, sets, []);
    return;
  }
  const all = incidentSteps(panel, incident), steps = all.slice(-MOST_STEPS), gap = withoutService(incident);
  const pitch = Math.max(27, Math.min(40, 440 / steps.length)), top = 40, left = 138;
  const { over, width, height, tools } = figure({ ...panel, width: Math.max(panel.width, 500) }, {
    title: describeIncident(panel, incident), sets, limiting: eventLimits(panel, incident), left, height: top + pitch * steps.length + 4, right: 4,
    legend: [{ label: 'Message, when it arrives', colour: COLOUR.blue }, { label: 'Timer or decision', colour: COLOUR.ink, mark: 'circle' },
      ...(gap ? [{ label: 'No service', colour: COLOUR.red, mark: 'box', opacity: 0.14 }] : [])],
    note: `${incident.attempt ? `Kind: ${inWords(incident.attempt.kind)}. ` : ''}Steps are in order, not to scale; + ms counts from the first.${
      steps.some(asksToReconnect) ? ' A request to reconnect is drawn when it is sent.' : ''}${
      all.length > steps.length ? ` These are the last ${MOST_STEPS} of ${all.length}.` : ''}`,
  });
  const column = (width - 60) / 3, x = (/** @type {number} */ party) => 16 + party * column;
  const y = (/** @type {number} */ i) => top + (i + 0.7) * pitch;

  if (gap) {
    // An edge lies on the last step of its instant, or else between two steps.
    const edge = (/** @type {number} */ ms) => {
      const before = steps.filter(({ t_ms }) => t_ms < ms + 1e-4);
      return y(before.length - (Math.abs(before.at(-1)?.t_ms - ms) < 1e-4 ? 0.69 : 0.6));
    };
    const failed = steps.findIndex(({ kind, t_ms }) => /^t31[02]_expiry|_failure$/.test(kind) && t_ms === gap.from_ms);
    const start = failed < 0 ? edge(gap.from_ms) : y(failed - 0.4);
    over.append('rect').attr('x', -left).attr('width', width + left).attr('y', start)
      .attr('height', Math.max(2, edge(gap.to_ms) - start)).attr('fill', COLOUR.red).attr('opacity', 0.14);
  }
  // A UE that turns to a third cell has had no path switch, so that cell takes the core's place.
  const cells = [null, incident.source, incident.target];
  const third = steps.some(({ kind }) => kind.startsWith('path_switch')) ? undefined : steps.find((step) => asksToReconnect(step) && !cells.includes(step.peer));
  if (third) cells.push(third.peer);
  const parties = [['UE', String(incident.ue)], ['Source', cellLabel(panel, incident.source, column - 6)],
    [incident.attempt ? 'Target' : 'Recovery', cellLabel(panel, incident.target, column - 6)],
    third ? ['Recovery', cellLabel(panel, third.peer, Math.min(84, column - 6))] : ['Core', 'network']];
  (incident.change ? partiesOfChange(panel, incident.change, column - 6) : parties).forEach(([role, name], party) => {
    const head = over.append('g').attr('transform', `translate(${x(party)},0)`).attr('text-anchor', 'middle');
    stroke(head.append('path').attr('d', `M0,${top - 6}V${height}`), '#aab3bc');
    head.append('text').attr('y', 12).attr('font-weight', 'bold').text(role);
    head.append('text').attr('y', 27).attr('font-size', 12).text(name);
  });
  const clock = over.append('g').attr('transform', 'translate(-14,0)').attr('text-anchor', 'end');
  clock.append('text').attr('class', 'axis-label').attr('x', -60).attr('y', 12).attr('font-weight', 'bold').text('Time (s)');
  clock.append('text').attr('class', 'axis-label').attr('y', 12).attr('font-weight', 'bold').text('+ ms');

  steps.forEach((event, i) => {
    // The first step is the only one that stays the same while a live handover goes on.
    const [words, from, to] = stepInChart(panel, incident, event, cells), offset = event.t_ms - all[0].t_ms;
    const step = over.append('g').attr('class', 'step').attr('transform', `translate(0,${y(i)})`).attr('font-size', 12);
    step.append('text').attr('x', -14).attr('dy', '0.35em').attr('text-anchor', 'end').text(`${offset > 0 ? '+' : ''}${number(offset, 2)}`);
    step.append('text').attr('class', 'instant').attr('x', -74).attr('dy', '0.35em').attr('text-anchor', 'end').text(seconds(event.t_ms));
    const text = step.append('text').text(words);
    if (to === undefined) {
      step.append('circle').attr('cx', x(from)).attr('r', 3.5).attr('fill', /lost|Lost|T3\d\d expires/.test(words) ? COLOUR.red : null);
      text.attr('x', x(from) + 9).attr('dy', '0.35em');
      return;
    }
    const way = Math.sign(to - from);
    stroke(step.append('path').attr('d', `M${x(from)},0H${x(to) - 6 * way}`), COLOUR.blue);
    step.append('path').attr('d', `M${x(to)},0l${-9 * way},-4v8z`).attr('fill', COLOUR.blue);
    text.attr('x', x(Math.min(from, to)) + 11).attr('y', -5);
  });

  const own = incidents(panel).filter((each) => each.ue === incident.ue), at = own.indexOf(incident);
  button(tools, 'Previous', () => chooseIncident(panel, own[at - 1] ?? incident));
  button(tools, 'Next', () => chooseIncident(panel, own[at + 1] ?? incident));
  if (!d3.select('body').classed('live')) {
    tools.append('a').attr('href', linkTo({ ...panel.selection, ...choiceOf(incident) })).text('Link to this');
  }
} });
