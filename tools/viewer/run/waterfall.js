// Where the chosen incident's time went.

/**
 * The phases, each named by the moment that ends it. They follow each other without a gap.
 * @param {Panel} panel
 * @param {Incident} incident
 */
function phasesOf(panel, incident) {
  const { attempt, loss } = incident, steps = incidentSteps(panel, incident);
  const last = (/** @type {string} */ name) => steps.filter(({ kind }) => kind === name).at(-1)?.t_ms;
  const daps = attempt?.kind === 'daps', expiry_ms = steps.find(({ kind, detail }) => kind === 'ttt_expiry' && detail === attempt?.event)?.t_ms;
  const ends = (incident.change ? phaseEndsOfChange(incident.change, last) : [
    ...(attempt ? [
      ['', attempt.entered_ms], ['Time-to-trigger', expiry_ms], ['Until the report', attempt.report_ms],
      ['Report', attempt.decision_ms], ['Preparation', attempt.command_ms],
      ['Wait for condition', attempt.condition_ms], ['Condition holds', attempt.trigger_ms],
      ['Preparation', last('handover_reject')], ['UE processing', last('ready')],
      ['Until preamble', last('preamble')], ['Until grant', last('uplink_grant')],
      ['Access response', last('random_access_response')], [daps ? 'Random access' : 'Switch command', attempt.execute_ms],
      [last('random_access_response') ?? last('uplink_grant') ? 'Completion' : 'Execution', attempt.complete_ms],
      ['Path switch', last('path_switch_acknowledge')],
    ] : [['', last('t310_start')]]),
    [loss && `Until ${inWords(loss.cause)} ${/^t3/.test(loss.cause) ? 'expires' : 'gives up'}`, loss?.t_ms],
    ['Search for a cell', last('setup_request') ?? last('reestablishment_request')], ['Reconnection', loss?.recovered_ms],
  ]).filter(([, ms]) => typeof ms === 'number').sort((a, b) => a[1] - b[1]);
  return d3.pairs(ends, ([, from_ms], [name, to_ms]) => ({ name: String(name), from_ms, to_ms })).filter(({ from_ms, to_ms }) => to_ms > from_ms);
}

/**
 * @param {Panel} panel
 * @param {Incident} incident
 */
function drawWaterfall(panel, incident) {
  const phases = phasesOf(panel, incident), gap = withoutService(incident), sets = ['handovers', 'failures', 'events'];
  if (!phases.length) {
    nothing(panel, 'Latency', 'The trace gives only one moment of it.', sets, eventLimits(panel, incident));
    return;
  }
  const [start, end] = [phases[0].from_ms - incident.t_ms, phases[phases.length - 1].to_ms - incident.t_ms];
  const x = d3.scaleLinear().domain([start, end + 0.2 * (end - start)]);
  const y = d3.scaleBand().domain(phases.map((phase, i) => String(i))).padding(0.25);
  const keys = [{ label: 'Connected', colour: COLOUR.sky, mark: 'box' }, { label: 'No service', colour: COLOUR.red, mark: 'box' }];
  const { no_data_ms } = incident.loss ?? incident;
  const at = (/** @type {number} */ ms) => x(ms - incident.t_ms);
  const { plot } = figure(panel, {
    title: `Latency: ${number(end - start, 2)} ms in all${gap && gap.to_ms < Infinity ? `, ${number(gap.to_ms - gap.from_ms, 2)} ms without service` : ''}`
      + (no_data_ms === null ? '' : `; no data for ${number(no_data_ms, 2)} ms`),
    sets, limiting: eventLimits(panel, incident), legend: keys, left: 34 + Math.max(108, ...phases.map(({ name }) => textWidth(name, '12px'))),
    height: Math.max(50, 22 * phases.length + 6),
    x: { scale: x, label: incidentClock(incident), unit: 'ms' }, y: { scale: y, label: 'Phase', format: (i) => phases[i].name },
  });
  const bars = plot.selectAll('g').data(phases).join('g').attr('class', 'phase').attr('transform', (phase, i) => `translate(0,${y(String(i))})`);
  bars.append('rect').attr('x', ({ from_ms }) => at(from_ms)).attr('height', y.bandwidth())
    .attr('width', ({ from_ms, to_ms }) => Math.max(1.5, at(to_ms) - at(from_ms)))
    .attr('fill', ({ from_ms, to_ms }) => keys[Number(!!gap && from_ms >= gap.from_ms && to_ms <= gap.to_ms + 1e-4)].colour);
  bars.append('text').attr('x', ({ to_ms }) => at(to_ms) + 6).attr('y', y.bandwidth() / 2).attr('dy', '0.35em').attr('font-size', 12)
    .text(({ from_ms, to_ms }) => `${number(to_ms - from_ms, 2)} ms`);
}

view({ kind: 'run', name: 'Latency', order: 60, span: 3, follows: CHOICE, draw(panel) {
  const incident = chosenIncident(panel);
  if (incident) drawWaterfall(panel, incident);
  else nothing(panel, 'Latency', 'There is no handover to show.', ['handovers'], []);
} });
