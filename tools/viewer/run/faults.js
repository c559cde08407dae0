// Where links failed, which pairs of cells are to blame, and the offsets that those pairs were given.

const FAULTS = [
  { column: 'too_late', label: 'Too late', colour: COLOUR.red }, { column: 'too_early', label: 'Too early', colour: COLOUR.purple },
  { column: 'wrong_cell', label: 'Wrong cell', colour: COLOUR.blue }, { column: 'ping_pongs', label: 'Ping-pong', colour: COLOUR.orange },
];
const PAIRS_A_PAGE = 12;

/** @param {number} offset_db */
const signedDb = (offset_db) => `${offset_db > 0 ? '+' : ''}${number(offset_db, 2)} dB`;

/**
 * @param {Panel} panel
 * @param {Row} pair
 */
const pairName = (panel, { source, target }) => [source, target].map((cell) => cellLabel(panel, cell, 75)).join(' → ');

view({ kind: 'run', order: 66, span: 3, draw(panel) {
  const places = rows(panel, 'failure_places'), cells = rows(panel, 'cells').filter(({ x_m }) => x_m !== null), left = 66;
  if (!places.length || !cells.length) return;
  const { x, y, height } = mapScales([...cells, ...places], panel.width - left - 16), [{ failures: worst, side_m }] = places;
  const at = (/** @type {Row} */ point) => [x(point.x_m), y(point.y_m)];
  const placed = d3.sum(places, ({ failures }) => failures), all = d3.sum(rows(panel, 'cell_failures'), ({ failures }) => failures);
  const { plot } = figure(panel, {
    title: 'Failures by place', sets: ['failure_places', 'cells', 'buildings'], left, height,
    x: { scale: x, label: 'East', unit: 'm' }, y: { scale: y, label: 'North', unit: 'm' },
    legend: [{ label: 'Cell', colour: COLOUR.ink, mark: 'square' }, ...buildingKeys(panel),
      { label: `Failures, by area: up to ${number(worst)}`, colour: COLOUR.red, mark: 'circle', opacity: 0.6 }],
    note: `Of all UEs, over the whole run. A circle stands for a square of ${number(side_m)} m, and is at the middle of its failures.${
      placed < all ? ` The trace has no place for ${number(all - placed)} more.` : ''}`,
  });
  drawBuildings(panel, inMetres(plot, at));
  drawCells(panel, plot, cells, at, () => 0);
  plot.append('g').attr('fill', COLOUR.red).attr('fill-opacity', 0.6).selectAll('circle').data(places).join('circle').attr('class', 'place')
    .attr('transform', (place) => `translate(${at(place)})`).attr('r', ({ failures }) => Math.min(14, 4 * Math.sqrt(worst)) * Math.sqrt(failures / worst))
    .append('title').text(({ failures, x_m, y_m }) => `${number(failures)} at ${number(x_m)} m east, ${number(y_m)} m north`);
} });

/**
 * A pair's two offsets over the run.
 * @param {Panel} panel
 * @param {Row} pair
 */
function drawOffsets(panel, pair) {
  const [run] = rows(panel, 'summary'), changes = rows(panel, 'offsets');
  // Past the last change that the page holds, the offset is not known.
  const end_s = panel.data.sets.offsets.thinned ? changes[changes.length - 1].t_ms / 1000 : rows(panel, 'detail')[0].end_ms / 1000;
  const ways = [pair, { source: pair.target, target: pair.source }].map((way, i) => ({
    label: pairName(panel, way), colour: [COLOUR.blue, COLOUR.orange][i], mark: i ? 'dash' : 'line',
    steps: changes.filter(({ cell, neighbour }) => cell === way.source && neighbour === way.target),
  }));
  const x = d3.scaleLinear().domain([0, end_s]);
  const y = roomyScale([0, ...ways.flatMap(({ steps }) => steps.map((step) => step.offset_db))], false);
  const { plot, over } = figure(panel, {
    title: `Offsets of ${pairName(panel, pair)} and back`, sets: ['offsets'], legend: ways, height: 130,
    x: { scale: x, label: 'Time', unit: 's' }, y: { scale: y, label: 'Offset', unit: 'dB' },
    note: `A higher offset makes that handover come sooner.${run.warmup_s ? ` Faults in the first ${number(run.warmup_s, 3)} s moved offsets, but are not counted above.` : ''}`,
  });
  for (const { label, colour, mark, steps } of ways) {
    stroke(plot.append('path'), colour, 2).attr('stroke-dasharray', mark === 'dash' ? '5 3' : null)
      .attr('d', `M0,${y(0)}${steps.map(({ t_ms, offset_db }) => `H${x(t_ms / 1000)}V${y(offset_db)}`).join('')}H${x(end_s)}`);
    over.append('g').attr('fill', colour).selectAll('circle').data(steps).join('circle').attr('class', 'offset').attr('r', 3)
      .attr('cx', ({ t_ms }) => x(t_ms / 1000)).attr('cy', ({ offset_db }) => y(offset_db))
      .append('title').text(({ t_ms, offset_db }) => `${label}: ${signedDb(offset_db)} from ${seconds(t_ms)} s`);
  }
}

view({ kind: 'run', order: 67, span: (data) => (rows({ data }, 'failure_places').length ? 3 : 6), follows: ['pair'], draw(panel) {
  const pairs = rows(panel, 'faulty_pairs'), hasOffsets = rows(panel, 'offsets').length > 0;
  // With one pair of cells and no offsets, the list of handovers says it all.
  if (!pairs.length || (!hasOffsets && rows(panel, 'cells').length < 3)) return;
  const at = pairs[panel.selection.pair] ? panel.selection.pair : 0, start = at - at % PAIRS_A_PAGE, page = pairs.slice(start, start + PAIRS_A_PAGE);
  const sum = (/** @type {Row} */ pair, faults = FAULTS) => d3.sum(faults, ({ column }) => pair[column]);
  const x = d3.scaleLinear().domain([0, d3.max(pairs, (pair) => sum(pair)) || 1]), pitch = 21, right = hasOffsets ? 76 : 16;
  const left = 14 + (d3.max(page, (pair) => textWidth(pairName(panel, pair))) ?? 0);
  const { over, width, tools } = figure(panel, {
    title: `Faults by pair of cells${hasOffsets ? ', and its last offset' : ''}`, sets: ['faulty_pairs'], left, right, height: pitch * page.length,
    legend: FAULTS.map((fault) => ({ ...fault, mark: 'box' })),
    x: { scale: x, label: 'Faults', ticks: x.ticks(6).filter(Number.isInteger), format: (count) => number(count) },
    note: `${start + 1} to ${start + page.length} of ${number(pairs[0].pairs)}, ${sum(pairs[0]) ? 'those with the most failures' : 'none with a fault, and the largest offsets'} first${
      pairs[0].pairs > pairs.length ? `; the page holds ${pairs.length}` : ''}. A ping-pong counts for the first of its two handovers, not for the one back. Failures of access and coverage belong to no pair.${
      hasOffsets ? ' Click a pair for its offsets.' : ''}`,
  });
  page.forEach((pair, i) => {
    const row = over.append('g').attr('class', 'pair').attr('transform', `translate(0,${i * pitch})`).attr('font-size', 12);
    row.append('text').attr('x', -7).attr('y', 15).attr('text-anchor', 'end').text(pairName(panel, pair));
    FAULTS.forEach(({ column, label, colour }, f) => {
      if (!pair[column]) return;
      row.append('rect').attr('x', x(sum(pair, FAULTS.slice(0, f)))).attr('width', x(pair[column])).attr('y', 3).attr('height', pitch - 6)
        .attr('fill', colour).append('title').text(`${label}: ${number(pair[column])}`);
    });
    if (!hasOffsets) return;
    row.append('text').attr('x', width + right - 4).attr('y', 15).attr('text-anchor', 'end').text(signedDb(pair.offset_db));
    row.attr('font-weight', start + i === at ? 'bold' : null).attr('cursor', 'pointer').on('click', () => panel.select({ pair: start + i }));
  });
  if (hasOffsets || pairs.length > PAIRS_A_PAGE) {
    menu(tools, 'Pair', pairs.map((pair, i) => [i, `${i + 1}. ${pairName(panel, pair)}`]), at, (pair) => panel.select({ pair }));
  }
  if (hasOffsets) drawOffsets(panel, pairs[at]);
} });
