// One UE over time: levels against thresholds, its timers, and the cell that served it.

/** @type {[number, string][]} */
const WINDOWS = [[Infinity, 'All'], [120000, '2 min'], [30000, '30 s'], [10000, '10 s'], [3000, '3 s'], [1000, '1 s']];
const DASHES = ['5 3', '2 3', '9 3 2 3', '12 4', '1 6', '7 2 1 2 1 2'];
const MOST_CELL_KEYS = 12;
const JUDGED_MEANS = [
  { column: 'out_sinr_db', label: 'Mean judged against Qout', colour: COLOUR.ink },
  { column: 'in_sinr_db', label: 'Mean judged against Qin', colour: '#8d98a3' },
];
const CURVES = { levels: 'Measured levels', raw: 'Levels before the filter', sinr: 'Serving SINR', directions: 'Downlink and uplink SINR' };
const DIRECTIONS = [
  { column: 'sinr_db', label: 'Downlink', colour: COLOUR.ink },
  { column: 'uplink_sinr_db', label: 'Uplink, in one resource block', colour: COLOUR.red },
];
/** @type {Record<string, string>} */
const TIMER_COLOURS = { 'ran out': '#f5ec85', 'cut short': '#dfe3e7', 'still running': '#d5e8f5' };

/**
 * The time to show: that long, around the chosen moment, within what the page holds.
 * @param {Panel} panel
 */
function signalWindow(panel) {
  const [{ since_ms, until_ms }] = rows(panel, 'detail'), whole = Math.max(since_ms + 1, until_ms, panel.data.horizon_ms ?? 0) - since_ms;
  const asked = WINDOWS.find(([ms]) => ms === panel.selection.window_ms)?.[0] ?? (whole > 60000 ? 30000 : Infinity), length = Math.min(asked, whole);
  const from_ms = Math.max(since_ms, Math.min(chosenMoment(panel).t_ms - length / 2, until_ms - length));
  return { asked, from_ms, to_ms: from_ms + length };
}

/** @param {Panel} panel */
const showsSinr = ({ selection }) => ['sinr', 'directions'].includes(selection.curves ?? '');

/**
 * The curves of a side, as the reader chose them: the levels that triggers test, those before the filter, or the SINR.
 * @param {Panel} panel
 * @param {Span} span
 * @returns {{label: string, unit: string, samples: Row[], period_ms: number,
 *   thresholds: Map<string, (Point & {piece: string})[]>, curves: Map<number, Point[]>}}
 */
function signalCurves(panel, { from_ms, to_ms }) {
  const moment = chosenMoment(panel), all = rowsOfUe(panel, 'samples', moment.ue);
  const period_ms = all.length > 1 ? all[1].t_ms - all[0].t_ms : 0;
  const near = (/** @type {Row} */ { t_ms }) => t_ms >= from_ms - period_ms && t_ms <= to_ms + period_ms;

  if (panel.selection.curves === 'raw') {
    const samples = /** @type {Row[]} */ (all.filter(near).map((sample) => ({ ...sample, level: null, neighbour_level: null })));
    const measured = rowsOfUe(panel, 'measurements', moment.ue).filter(near), curves = cellCurves(samples, measured, 'raw_dbm');
    return { label: 'RSRP before the filter', unit: 'dBm', samples, thresholds: new Map(), period_ms, curves };
  }
  if (showsSinr(panel)) {
    const samples = /** @type {Row[]} */ (all.filter(near).map((sample) => ({ ...sample, level: sample.sinr_db, neighbour: null, neighbour_level: null })));
    const [{ qout_db, qin_db }] = rows(panel, 'detail');
    const flat = (/** @type {number} */ value) => samples.map(({ t_ms }) => ({ t_ms, value, piece: '' }));
    const thresholds = new Map([['Qout: T310 starts below', flat(qout_db)], ['Qin: it stops above', flat(qin_db)]]);
    const curves = panel.selection.curves === 'sinr' ? cellCurves(samples, []) : new Map();
    return { label: 'Serving SINR', unit: 'dB', samples, thresholds, period_ms, curves };
  }
  const { quantity, samples, thresholds } = thresholdCurves(panel, all.filter(near), moment);
  const measured = quantity === 'rsrp' ? rowsOfUe(panel, 'measurements', moment.ue).filter(near) : [];
  return {
    label: `Filtered ${quantity.toUpperCase()}`, unit: quantity === 'rsrp' ? 'dBm' : 'dB', samples, thresholds, period_ms,
    curves: cellCurves(samples, measured),
  };
}

/**
 * @param {Panel} panel
 * @param {Nodes} tools
 * @param {number} window_ms
 */
function signalControls(panel, tools, window_ms) {
  const [{ first_ue, last_ue }] = rows(panel, 'detail'), { ue } = chosenMoment(panel);
  const { ue_count } = panel.data; // the live page fetches the detail of any
  const ues = [...new Set([...(ue_count ? d3.range(1, ue_count + 1) : d3.range(first_ue, last_ue + 1)), ue])];
  if (ues.length > 1) menu(tools, 'UE', ues.map((each) => [each, String(each)]), ue, (value) => panel.select({ ue: value, t_ms: undefined }));
  menu(tools, 'Time', WINDOWS, window_ms, (value) => panel.select({ window_ms: value }));
  if (rows(panel, 'samples').length) {
    const offered = Object.entries(CURVES).filter(([name]) => name !== 'raw' || rows(panel, 'measurements').length);
    menu(tools, 'Curves', offered, panel.selection.curves ?? 'levels', (value) => panel.select({ curves: value }));
  }
}

view({ kind: 'run', name: 'Signal', order: 20, span: 6, follows: [...CHOICE, 'window_ms', 'curves'], draw(panel) {
  const moment = chosenMoment(panel), { ue } = moment, span = signalWindow(panel), sinr = showsSinr(panel);
  const judged = panel.selection.curves === 'sinr', raw = panel.selection.curves === 'raw';
  const sets = ['samples', 'triggers', 'events', 'measurements', 'handovers'];
  const limiting = panel.data.sets.samples.more ? ['samples'] : ['samples', 'triggers', 'measurements'];
  const within = (/** @type {Span} */ each) => each.to_ms >= span.from_ms && each.from_ms <= span.to_ms;
  const sides = panel.sides.map((data) => ({
    data, ...signalCurves({ ...panel, data }, span), serving: servingSpans({ ...panel, data }, ue).filter(within),
  }));
  const { label, unit, samples, thresholds, curves, period_ms, serving } = sides[panel.sides.indexOf(panel.data)];
  const held = inDetail(panel, moment) || !(panel.data.sets.samples.thinned || panel.data.sets.handovers.thinned);
  if (!held || !(samples.length || serving.length)) {
    const reason = held ? 'It has neither samples nor handovers here.' : `This page has no detail of it at ${seconds(moment.t_ms)} s; --ue ${
      ue} --from ${Math.max(0, Math.floor(moment.t_ms / 1000) - 10)} makes one that has.`;
    signalControls(panel, nothing(panel, `Signal of UE ${ue}`, reason, sets, limiting), span.asked);
    // As tall as the curves, so that the list below stays still while the reader moves through it.
    if (rows(panel, 'samples').length) panel.node.select('.note').style('height', '24.5rem');
    return;
  }

  const means = sinr ? (judged ? JUDGED_MEANS : DIRECTIONS).filter(({ column }) => samples.some((sample) => sample[column] !== null)) : [];
  const values = sides.flatMap((side) => [...side.samples.flatMap((sample) => [sample.level, sample.neighbour_level, ...means.map(({ column }) => sample[column])]),
    ...[...(raw ? side.curves : side.thresholds).values()].flat().map(({ value }) => value)]);
  const [low = 0, high = 0] = d3.extent(/** @type {number[]} */ (values));
  const x = d3.scaleLinear().domain([span.from_ms / 1000, span.to_ms / 1000]), y = d3.scaleLinear().domain([low - 1, high + 1]).nice();
  const at = (/** @type {number} */ ms) => x(ms / 1000);

  const warmup_ms = 1000 * rows(panel, 'summary')[0].warmup_s;
  const timer = sinr ? 'T310' : 'Time-to-trigger';
  const timers = timerSpans(rowsOfUe(panel, 'events', ue), sinr ? 't310' : 'ttt', samples.at(-1)?.t_ms ?? 0).filter(within);
  const timerKeys = Object.entries(TIMER_COLOURS).filter(([end]) => timers.some((each) => each.end === end))
    .map(([end, fill]) => ({ label: `${timer} ${end}`, colour: fill, mark: 'box' }));
  const shown = incidents(panel).filter((each) => each.ue === ue && !each.change && within({ from_ms: each.t_ms, to_ms: each.t_ms }));
  const drawn = (/** @type {?number} */ level) => level !== null && level >= y.domain()[0], lanes = 48;
  const visible = [...curves].filter(([, points]) => points.some(({ value }) => drawn(value))).map(([cell]) => cell);
  const cells = [...new Set([...serving.map(({ cell }) => cell), ...visible])];
  const notes = [
    judged && (means.length ? `T310 follows the means, not the single samples. All are drawn every ${number(period_ms)} ms.`
      : 'T310 follows means of the SINR, and the trace has none here.'),
    span.from_ms < warmup_ms && `Handovers in the warm-up, the first ${number(warmup_ms / 1000, 3)} s, are not marked or counted.`,
  ];
  const { plot, over, height, tools } = figure(panel, {
    title: samples.length ? `Signal of UE ${ue}${means.length ? '' : ', with the serving cell drawn thick'}` : `Serving cell of UE ${ue}`, sets, limiting, lanes, left: 62, height: samples.length ? 290 : lanes,
    note: notes.filter(Boolean).join(' '),
    x: { scale: x, label: 'Time', unit: 's' }, y: samples.length ? { scale: y, label, unit } : undefined,
    legend: [
      ...cells.slice(0, MOST_CELL_KEYS).map((cell) => ({ label: cellLabel(panel, cell, 160), colour: cellColour(cell) })),
      ...(cells.length > MOST_CELL_KEYS ? [{ label: `and ${cells.length - MOST_CELL_KEYS} more cells: point at a curve`, colour: 'none' }] : []),
      ...means,
      ...[...thresholds.keys()].map((name, i) => ({ label: name, colour: COLOUR.ink, mark: 'dash', dash: DASHES[i % DASHES.length] })),
      ...timerKeys, ...incidentKeys(shown),
    ],
  });

  plot.append('g').selectAll('rect').data(timers).join('rect').attr('class', 'timer').attr('height', height - lanes)
    .attr('x', ({ from_ms }) => at(from_ms)).attr('width', ({ from_ms, to_ms }) => Math.max(2, at(to_ms) - at(from_ms)))
    .attr('fill', ({ end }) => TIMER_COLOURS[end]).sort((a, b) => Number(a.end === 'ran out') - Number(b.end === 'ran out'))
    .append('title').text(({ from_ms, to_ms }) => `${timer}: ${number(to_ms - from_ms, 3)} ms from ${seconds(from_ms)} s`);

  /** A line through consecutive samples, which stays above the lanes. @param {Point[]} points */
  const line = (points) => points.map(({ t_ms, value }, i) => {
    if (!drawn(value)) return '';
    const joined = i && drawn(points[i - 1].value) && t_ms - points[i - 1].t_ms < 1.5 * period_ms;
    return `${joined ? 'L' : 'M'}${at(t_ms).toFixed(1)},${y(value ?? 0).toFixed(1)}${joined ? '' : 'h0'}`;
  }).join('');
  const lines = plot.append('g').attr('stroke-linecap', 'round');
  for (const [cell, points] of curves) {
    stroke(lines.append('path').attr('d', line(points)), cellColour(cell), 1.3).append('title').text(cellName(panel, cell));
    if (!means.length) stroke(lines.append('path').attr('class', 'serving').attr('d', line(points.filter((point, i) => samples[i].cell === cell))), cellColour(cell), 3.2);
  }
  for (const { column, colour } of [...means].reverse()) {
    stroke(lines.append('path').attr('class', column).attr('d', line(samples.map((sample) => ({ t_ms: sample.t_ms, value: sample[column] })))), colour, 2.2);
  }
  [...thresholds.values()].forEach((points, i) => stroke(plot.append('path').attr('class', 'threshold'), COLOUR.ink, 1.1)
    .attr('d', [...groupsOf(points, ({ piece }) => piece).values()].map(line).join('')).attr('stroke-dasharray', DASHES[i % DASHES.length]));

  drawStays(plot, height - 21, serving.map(({ cell, from_ms, to_ms }) => ({
    from: at(Math.max(from_ms, span.from_ms)), to: at(Math.min(to_ms, span.to_ms)), colour: cellColour(cell), name: cellName(panel, cell),
    label: (room) => stayLabel(panel, cell, room),
  })));
  over.append('text').attr('x', -7).attr('y', height - 7).attr('text-anchor', 'end').attr('font-size', 12).text('Serving');
  markIncidents(panel, over, shown, ({ t_ms }) => [at(t_ms), height - 33]);
  signalControls(panel, tools, span.asked);
} });
