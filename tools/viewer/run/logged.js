// In a replay, the real network's changes of cell above those that policies made on the same log.

const LOG_PITCH = 56;

/**
 * @param {Panel} panel
 * @param {number} ue
 * @param {Span} span
 * @param {boolean} ofSweep
 */
function drawBesideLog(panel, ue, { from_ms, to_ms }, ofSweep) {
  const runs = rows(panel, 'log_runs'), changes = rowsOfUe(panel, 'log_changes', ue);
  const names = new Map(rows(panel, 'log_cells').map(({ cell, name }) => [cell, name])), allNames = [...names.values()];
  const [present = { from_ms: 0, to_ms: 1000 * runs[0].reached_s }] = rowsOfUe(panel, 'log_ues', ue);
  const x = d3.scaleLinear().domain([from_ms / 1000, to_ms / 1000]).clamp(true), at = (/** @type {number} */ ms) => x(ms / 1000);
  const { over, width, tools } = figure(panel, {
    title: `Logged and simulated handovers of UE ${ue}`, sets: ['log_changes', 'log_runs', 'log_cells', 'log_ues'],
    x: { scale: x, label: 'Time', unit: 's' }, height: LOG_PITCH * runs.length, left: ofSweep ? 8 : 62,
    legend: [MARKS.handover, ...(changes.some(({ failed }) => failed) ? [{ ...MARKS.failure, label: 'Failure' }] : []),
      { label: 'Logged change', colour: COLOUR.grey, mark: 'dash', dash: '2 3' }],
    note: changes.length ? 'Each lane is the serving cell. A log does not tell a handover from a recovery in another cell.' : 'It never changed cell.',
  });
  const visible = changes.filter(({ left_ms }) => left_ms >= from_ms && left_ms <= to_ms), shared = runs[0].overrides?.split(' ') ?? [];
  stroke(over.append('path'), COLOUR.grey, 1).attr('stroke-dasharray', '2 3')
    .attr('d', visible.filter(({ run }) => run === runs[0].run).map(({ left_ms }) => `M${at(left_ms)},24V${LOG_PITCH * runs.length}`).join(''));

  runs.forEach(({ run, policy, overrides }, i) => {
    const lane = over.append('g').attr('class', 'replayed').attr('transform', `translate(0,${LOG_PITCH * i})`);
    const own = changes.filter((change) => change.run === run);
    const words = [policy, ...(overrides ?? '').split(' ').filter((/** @type {string} */ word) => !shared.includes(word))].join(' ');
    haloed(lane.append('text')).attr('x', 3).attr('y', 15).attr('font-weight', 'bold').text(fitted(`Run ${run}: ${words}`, width, 'bold 13px'));

    // Every run starts from the log's first cell.
    const arrivals = [{ back_ms: present.from_ms, target: changes[0]?.source ?? null }, ...own];
    drawStays(lane, 32, arrivals.map(({ back_ms, target }, n) => ({ target, back_ms, left_ms: own[n]?.left_ms ?? present.to_ms }))
      .filter(({ target, back_ms, left_ms }) => target !== null && at(left_ms) > at(back_ms)).map(({ target, back_ms, left_ms }) => ({
        from: at(back_ms), to: at(left_ms), colour: cellColour(target), name: names.get(target), label: (room) => abridged(names.get(target), allNames, room),
      })));
    const look = (/** @type {Row} */ { failed }) => (failed ? MARKS.failure : MARKS.handover);
    lane.append('g').selectAll('path').data(visible.filter((change) => change.run === run)).join('path').attr('class', 'change')
      .attr('transform', ({ left_ms }) => `translate(${at(left_ms)},25)`).attr('d', (change) => shape(look(change).mark, 45))
      .attr('fill', (change) => look(change).colour).append('title').text(({ left_ms, source, target, failed }) => (
        `${failed ? 'Failure' : 'Handover'} at ${seconds(left_ms)} s, ${names.get(source)} to ${names.get(target) ?? 'no cell'}`));
  });
  return tools;
}

/** @param {Panel} panel */
const hasLogBeside = ({ data }) => data.sets.log_runs?.rows.length > 1;

view({ kind: 'run', order: 29, span: 6, follows: [...CHOICE, 'window_ms'], draw(panel) {
  if (hasLogBeside(panel)) drawBesideLog(panel, chosenMoment(panel).ue, signalWindow(panel), false);
} });

view({ kind: 'sweep', order: 15, span: 6, follows: ['ue'], draw(panel) {
  if (!hasLogBeside(panel)) return;
  const ues = [...new Set(rows(panel, 'log_changes').map(({ ue }) => ue))], ue = ues.find((each) => each === panel.selection.ue) ?? ues[0] ?? 1;
  const [{ from_ms, to_ms } = { from_ms: 0, to_ms: 1000 * rows(panel, 'log_runs')[0].reached_s }] = rowsOfUe(panel, 'log_ues', ue);
  const tools = drawBesideLog(panel, ue, { from_ms, to_ms }, true);
  if (ues.length > 1) menu(tools, 'UE', ues.map((each) => [each, String(each)]), ue, (value) => panel.select({ ue: value }));
} });
