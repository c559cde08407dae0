// Cells, coverage, paths and incidents from above. Without paths, handovers are drawn between cells.

const MAP_MARKS = 1500;

/**
 * The cells that have a position; or if none has and no UE moves, all of them on a ring.
 * @param {Panel} panel
 */
function placeCells(panel) {
  const all = rows(panel, 'cells'), placed = all.filter(({ x_m }) => x_m !== null);
  const ring = () => all.map((cell, i) => /** @type {Row} */ ({
    ...cell, x_m: -100 * Math.cos(2 * Math.PI * i / all.length), y_m: 100 * Math.sin(2 * Math.PI * i / all.length),
  }));
  const real = placed.length > 0 || rows(panel, 'samples').some(({ x_m, y_m }, _, [first]) => x_m !== first.x_m || y_m !== first.y_m);
  return { cells: real ? placed : ring(), real, unplaced: all.length - placed.length };
}

/**
 * Scales on which a metre is as long east as north, and a height that suits the points.
 * @param {Row[]} points
 * @param {number} width
 */
function mapScales(points, width) {
  const [xs, ys] = ['x_m', 'y_m'].map((key) => d3.extent(points, (point) => Number(point[key])).map(Number));
  const height = Math.round(Math.max(260, Math.min(400, width * (ys[1] - ys[0]) / (xs[1] - xs[0] || 1))));
  const metres = Math.max((xs[1] - xs[0]) / (width - 70), (ys[1] - ys[0]) / (height - 50), 0.02);
  const around = (/** @type {number[]} */ [low, high], /** @type {number} */ length) => (
    d3.scaleLinear().domain([(low + high - metres * length) / 2, (low + high + metres * length) / 2]).range([0, length]));
  return { x: around(xs, width), y: around(ys, height).range([height, 0]), height };
}

/**
 * Masts, their sectors' directions, and as many names as fit without touching.
 * @param {Panel} panel
 * @param {Nodes} plot
 * @param {Row[]} cells
 * @param {(point: Row) => number[]} at
 * @param {(cell: Row) => number} clearance
 * @param {Incident} [chosen] Its cells are named first, in bold.
 */
function drawCells(panel, plot, cells, at, clearance, chosen) {
  const involved = (/** @type {Row} */ { cell }) => cell === chosen?.source || cell === chosen?.target;
  const each = plot.append('g').selectAll('g').data(cells).join('g').attr('class', 'cell')
    .attr('transform', (cell) => `translate(${at(cell)})`);
  const small = cells.length > 200;
  stroke(each.filter((cell) => cell.azimuth_deg !== null).append('path').attr('d', small ? 'M0,0v-5' : 'M0,0v-12')
    .attr('transform', (cell) => `rotate(${cell.azimuth_deg})`), COLOUR.ink, small ? 1 : 2);
  each.append('path').attr('d', shape('square', small ? 10 : 55)).attr('stroke', small ? null : 'white');
  each.append('title').text((cell) => `${cellName(panel, cell.cell)}: ${cell.rat}, ${cell.freq_mhz} MHz`);

  const taken = /** @type {number[][]} */ ([]);
  for (const cell of [...cells.filter(involved), ...(cells.length > 60 ? [] : cells.filter((other) => !involved(other)))]) {
    const text = cell.name === null ? String(cell.cell) : cellLabel(panel, cell.cell, 90), half = textWidth(text) / 2 + 2;
    const [mastX, mastY] = at(cell), angle = (cell.azimuth_deg ?? 0) * Math.PI / 180;
    const reach = Math.max(clearance(cell), cell.azimuth_deg === null ? 5 : 12);
    const x = mastX + (reach + half) * Math.sin(angle), y = mastY - (reach + 8) * Math.cos(angle);
    if (taken.some(([otherX, otherY, otherHalf]) => Math.abs(x - otherX) < half + otherHalf && Math.abs(y - otherY) < 13)) continue;
    taken.push([x, y, half]);
    haloed(plot.append('text')).attr('x', x).attr('y', y).attr('dy', '0.35em').attr('text-anchor', 'middle')
      .attr('font-size', 12).attr('font-weight', involved(cell) ? 'bold' : null).attr('pointer-events', 'none').text(text);
  }
}

/**
 * Each UE's path, broken where it wraps around.
 * @param {Panel} panel
 * @param {Nodes} plot
 * @param {(point: Row) => number[]} at
 */
function drawPaths(panel, plot, at) {
  const { ue: chosen } = chosenMoment(panel);
  const paths = [...groupsOf(rows(panel, 'samples'), (sample) => sample.ue)].sort(([a], [b]) => Number(a === chosen) - Number(b === chosen));
  for (const [ue, samples] of paths) {
    const points = samples.map(at), steps = points.map(([x, y], i) => (i ? Math.hypot(x - points[i - 1][0], y - points[i - 1][1]) : 0));
    const d = points.map(([x, y], i) => `${!i || steps[i] > 40 + 5 * (steps[i - 1] || steps[i + 1] || 0) ? 'M' : 'L'}${x.toFixed(1)},${y.toFixed(1)}`);
    stroke(plot.append('path').attr('d', d.join('')), ue === chosen ? COLOUR.ink : COLOUR.grey, ue === chosen ? 1.8 : 0.8);
  }
}

/**
 * Where the UE was, at its last sample before.
 * @param {Panel} panel
 * @param {Incident} incident
 * @returns {Row}
 */
function whereabouts(panel, { ue, t_ms }) {
  const samples = rowsOfUe(panel, 'samples', ue);
  return samples[Math.max(0, d3.bisector((/** @type {Row} */ sample) => sample.t_ms).right(samples, t_ms) - 1)];
}

view({ kind: 'run', name: 'Map', order: 30, span: 3, follows: [...CHOICE, 'shade', 'coverage'], draw(panel) {
  const { cells, real, unplaced } = placeCells(panel);
  const samples = real ? rows(panel, 'samples') : [], tiles = real ? rows(panel, 'coverage') : [];
  const left = real ? 66 : 8;
  const { x, y, height } = mapScales([...cells, ...tiles, ...samples], panel.width - left - 16);
  const at = (/** @type {Row} */ point) => [x(point.x_m), y(point.y_m)];
  const site = new Map(cells.map((cell) => [cell.cell, cell]));
  const axes = real ? { x: { scale: x, label: 'East', unit: 'm' }, y: { scale: y, label: 'North', unit: 'm' } } : {};
  const frame = { ...axes, height, left }, mast = { label: 'Cell', colour: COLOUR.ink, mark: 'square' };
  const scripted = unplaced ? `Scripted and logged cells have no position, so ${real ? `${unplaced} are not drawn` : 'this is a diagram'}. ` : '';

  if (!samples.length) {
    const pairs = rows(panel, 'pairs').filter(({ one, other }) => site.has(one) && site.has(other));
    const failing = rows(panel, 'cell_failures').filter(({ cell }) => site.has(cell));
    const busiest = d3.max(pairs, (pair) => Number(pair.handovers)) ?? 0, worst = d3.max(failing, (cell) => Number(cell.failures)) ?? 0;
    const radius = new Map(failing.map(({ cell, failures }) => [cell, 16 * Math.sqrt(failures / worst)]));
    const { plot } = figure(panel, {
      ...frame, title: 'Handovers between cells', sets: ['cells', 'pairs', 'cell_failures', ...(real ? ['samples', 'coverage_grid', 'buildings'] : [])], note: scripted,
      legend: [mast, ...(busiest ? [{ label: `Handovers, by width: up to ${number(busiest)}`, colour: COLOUR.sky }] : []),
        ...(worst ? [{ label: `Failures, by area: up to ${number(worst)}`, colour: COLOUR.red, mark: 'circle', opacity: 0.6 }] : [])],
    });
    stroke(plot.append('g').selectAll('path').data(pairs).join('path'), COLOUR.sky).attr('opacity', 0.8)
      .attr('d', ({ one, other }) => `M${at(site.get(one) ?? {})}L${at(site.get(other) ?? {})}`)
      .attr('stroke-width', ({ handovers }) => 7 * handovers / busiest).append('title').text(({ handovers }) => `${handovers} handovers`);
    plot.append('g').selectAll('circle').data(failing).join('circle').attr('fill', COLOUR.red).attr('opacity', 0.6)
      .attr('transform', ({ cell }) => `translate(${at(site.get(cell) ?? {})})`).attr('r', ({ cell }) => radius.get(cell) ?? 0);
    drawCells(panel, plot, cells, at, ({ cell }) => radius.get(cell) ?? 0, chosenIncident(panel));
    return;
  }

  const coverage = chosenCoverage(panel), { ue } = chosenMoment(panel);
  const located = incidents(panel).filter((each) => inDetail(panel, each) && whereabouts(panel, each));
  const shown = located.length > MAP_MARKS ? located.filter((each) => each.ue === ue) : located;
  const limiting = ['cells', 'samples', coverage.set, 'buildings'];
  const { plot, tools } = figure(panel, {
    ...frame, title: 'Map', sets: [...limiting, 'handovers', 'failures'], limiting,
    legend: [mast, ...(rowsOfUe(panel, 'samples', ue).length ? [{ label: `UE ${ue}`, colour: COLOUR.ink }] : []), ...incidentKeys(shown),
      ...buildingKeys(panel), ...coverage.keys],
    note: `${scripted}${coverage.note}${
      shown === located ? '' : ` Only UE ${ue}'s handovers are marked, since there are so many.`}`,
  });
  const ground = inMetres(plot, at);
  drawCoverage(ground, coverage);
  drawBuildings(panel, ground);
  drawPaths(panel, plot, at);
  markIncidents(panel, plot, shown, (each) => at(whereabouts(panel, each)));
  drawCells(panel, plot, cells, at, () => 0, chosenIncident(panel));
  coverage.controls(tools);
} });
