// What lies under a map: coverage and buildings.

/** @type {Record<string, {name: string, unit: string}>} */
const SHADES = { sinr_db: { name: 'SINR', unit: 'dB' }, rsrp_dbm: { name: 'RSRP', unit: 'dBm' } };
const BUILDING = { label: 'Building', colour: '#e9dcc9', mark: 'box' };

/**
 * Five or so shades of grey, which leave colour to the incidents.
 * @param {Row[]} tiles
 * @param {string} key
 */
function coverageShades(tiles, key) {
  const values = tiles.map((tile) => tile[key]).filter((value) => value !== null).sort(d3.ascending);
  const steps = values.length ? d3.ticks(d3.quantile(values, 0.03) ?? 0, d3.quantile(values, 0.97) ?? 0, 4) : [];
  const colours = d3.quantize(d3.interpolateLab('#f1f3ee', '#8fa396'), Math.max(2, steps.length + 1));
  const keys = steps.length ? [-Infinity, ...steps].map((low, i) => ({
    label: i ? `≥ ${number(low)}` : `${SHADES[key].name} (${SHADES[key].unit}) < ${number(steps[0])}`, colour: colours[i], mark: 'box', apart: !i,
  })) : [];
  return { keys, shade: (/** @type {Row} */ tile) => (tile[key] === null ? 'none' : colours[d3.bisectRight(steps, tile[key])]) };
}

/**
 * The coverage that the reader chose: a carrier's everywhere, or what UEs met, which is all that some traces have.
 * @param {Panel} panel
 */
function chosenCoverage(panel) {
  const key = Object.hasOwn(SHADES, panel.selection.shade) ? panel.selection.shade : 'sinr_db', { name } = SHADES[key];
  const grids = groupsOf(rows(panel, 'coverage_grid'), (tile) => Number(tile.carrier));
  const band = (/** @type {number} */ carrier) => `carrier ${carrier} (${number(rows(panel, 'cells').find((cell) => cell.carrier === carrier)?.freq_mhz ?? null)} MHz)`;
  const options = /** @type {[number, string][]} */ ([...[...grids.keys()].map((carrier) => [carrier, `Of ${band(carrier)}`]), [0, 'Where UEs went']]);
  const [carrier] = options.find(([each]) => each === panel.selection.coverage) ?? options[0];
  const tiles = grids.get(carrier) ?? rows(panel, 'coverage');
  return {
    tiles, ...coverageShades(tiles, key), set: carrier ? 'coverage_grid' : 'coverage',
    note: carrier ? `Shading is the ${name} of the strongest cell of ${band(carrier)}, outdoors and without fading, every ${number(tiles[0].side_m)} m as the run starts.`
      : `Shading is the mean ${name} of the serving cell where UEs went, and no prediction for other places.`,
    /** @param {Nodes} tools */
    controls(tools) {
      menu(tools, 'Shade by', Object.entries(SHADES).map(([value, shade]) => [value, shade.name]), key, (value) => panel.select({ shade: value }));
      if (grids.size) menu(tools, 'Coverage', options, carrier, (value) => panel.select({ coverage: value }));
    },
  };
}

/**
 * A group whose coordinates are the scenario's metres.
 * @param {Nodes} plot
 * @param {(point: Row) => number[]} at
 */
function inMetres(plot, at) {
  const [x, y] = at({ x_m: 0, y_m: 0 }), scale = at({ x_m: 1, y_m: 0 })[0] - x;
  return plot.append('g').attr('transform', `translate(${x},${y}) scale(${scale},${-scale})`);
}

/**
 * @param {Nodes} ground In metres.
 * @param {{tiles: Row[], shade: (tile: Row) => string}} coverage
 */
function drawCoverage(ground, { tiles, shade }) {
  const side = tiles[0]?.side_m;
  for (const [colour, alike] of groupsOf(tiles, shade)) {
    ground.append('path').attr('class', 'coverage').attr('fill', colour).attr('shape-rendering', 'crispEdges')
      .attr('d', alike.map(({ x_m, y_m }) => `M${x_m - side / 2},${y_m - side / 2}h${side}v${side}h${-side}z`).join(''));
  }
}

/** @param {Panel} panel */
const buildingKeys = (panel) => (rows(panel, 'buildings').length ? [BUILDING] : []);

/**
 * @param {Panel} panel
 * @param {Nodes} ground In metres.
 */
function drawBuildings(panel, ground) {
  ground.append('g').attr('fill', BUILDING.colour).attr('fill-rule', 'evenodd')
    .selectAll('path').data(rows(panel, 'buildings')).join('path').attr('class', 'building')
    .attr('d', ({ outline }) => outline.replace(/^POLYGON\(/, '').replaceAll('(', 'M').replace(/\)[,)]/g, 'Z'));
}
