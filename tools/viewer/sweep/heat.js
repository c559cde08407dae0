// An indicator over two parameters.

/**
 * As many of a banded axis's labels as fit side by side.
 * @param {string[]} texts
 * @param {number} width
 */
function spacedTicks(texts, width) {
  const room = width / texts.length;
  const every = Math.ceil(Math.min((d3.max(texts, (text) => textWidth(text)) ?? 0) + 8, 50) / room);
  return {
    ticks: texts.filter((_, i) => i % every === 0),
    format: (/** @type {string} */ text) => abridged(text, texts, every * room - 4, '12px'),
  };
}

/** The dimensions that make a map with that one. @param {Sweep} sweep @param {Dimension} across */
const partnersOf = (sweep, across) => axesOf(sweep).filter((each) => {
  const settings = each === across ? [] : sweep.settings.filter((setting) => reads(setting, across, each));
  return valuesIn(settings, across).length > 1 && valuesIn(settings, each).length > 1;
});

/** The dimensions that can go across a map. @param {Sweep} sweep */
const mapAxes = (sweep) => axesOf(sweep).filter((each) => partnersOf(sweep, each).length);

view({ kind: 'sweep', order: 30, span: 3, follows: ['indicator', 'x', 'y', 'held'], draw(panel) {
  const sweep = sweepOf(panel), indicator = chosenIndicator(panel), axes = mapAxes(sweep);
  const first = chosen(panel, 'x', axes), others = first ? partnersOf(sweep, first) : [];
  const second = chosen(panel, 'y', others);
  if (!first || !second) return;

  const [across, up] = !first.numeric && second.numeric ? [second, first] : [first, second]; // words read best at the side
  const part = slice(panel, [across, up], (setting) => reads(setting, across, up));
  const points = estimates(panel, indicator, part.settings), height = up.numeric ? 290 : Math.max(290, 16 * up.values.length);
  const x = d3.scaleBand().domain(valuesIn(part.settings, across).map(String));
  const levels = valuesIn(part.settings, up).map(String), y = d3.scaleBand().domain(up.numeric ? levels.reverse() : levels);
  const left = sideRoom(sweep, up), right = 92;
  const [low = 0, high = 0] = d3.extent(points, ({ mean }) => mean);
  const share = d3.scaleLinear().domain(high > low ? [low, high] : [low, low + (Math.abs(low) || 1)]);
  const { plot, over, width, tools } = figure(panel, {
    title: `${axisTitle(indicator).label} by ${titled(across.name).label} and ${titled(up.name).label}`, sets: [INDICATOR + indicator], height, left, right,
    x: { scale: x, ...axisTitle(across.name), ...spacedTicks(x.domain(), panel.width - left - right) },
    y: {
      scale: y, ...axisTitle(up.name), format: (text) => tickWords(sweep, up, text),
      ticks: y.domain().filter((_, i) => i % Math.ceil(16 * levels.length / height) === 0),
    },
    legend: part.keys, note: 'Means over seeds. A blank cell was not run, or has no value.',
  });

  const cells = plot.selectAll('g').data(points).join('g').attr('class', 'point')
    .attr('transform', ({ setting: { labels } }) => `translate(${x(String(labels[across.index]))},${y(String(labels[up.index]))})`);
  const wide = x.bandwidth(), tall = y.bandwidth(), gap = Math.min(wide, tall) > 12 ? 1 : 0;
  cells.append('title').text((point) => `${described(sweep, point.setting)}: ${plusMinus(point)}`);
  cells.append('rect').attr('width', wide - gap).attr('height', tall - gap).attr('shape-rendering', 'crispEdges')
    .attr('fill', ({ mean }) => ramp(share(mean)));

  // The fullest wording that fits every cell.
  const wording = tall > 15 && [plusMinus, (/** @type {Estimate} */ { mean }) => significant(mean, 3)]
    .find((words) => points.every((point) => textWidth(words(point), '12px') < wide - 4));
  if (wording) {
    cells.append('text').attr('x', wide / 2).attr('y', tall / 2).attr('dy', '0.35em').attr('text-anchor', 'middle')
      .attr('font-size', 12).attr('fill', ({ mean }) => inkOn(ramp(share(mean)))).text(wording);
  }
  colourBar(over.append('g').attr('transform', `translate(${width + 10},0)`), share.domain(), height, axisTitle(indicator));
  nameMenu(panel, tools, 'Indicator', 'indicator', sweep.indicators, indicator);
  nameMenu(panel, tools, 'By', 'x', axes.map(({ name }) => name), first.name);
  nameMenu(panel, tools, 'and by', 'y', others.map(({ name }) => name), second.name);
  part.offer(tools);
} });

/**
 * @param {Nodes} group
 * @param {number[]} domain
 * @param {number} height
 * @param {{label: string, unit?: string}} title
 */
function colourBar(group, domain, height, { label, unit }) {
  const steps = 64, scale = d3.scaleLinear().domain(domain).range([height, 0]);
  const widest = d3.max(scale.ticks(5).map(scale.tickFormat(5)), (text) => textWidth(text, '12px')) ?? 0;
  group.selectAll('rect').data(d3.range(steps)).join('rect').attr('y', (i) => height * (1 - (i + 1) / steps))
    .attr('width', 12).attr('height', height / steps + 0.5).attr('fill', (i) => ramp((i + 0.5) / steps));
  group.append('g').attr('transform', 'translate(12,0)').call(d3.axisRight(scale).ticks(5).tickSize(3))
    .attr('font-size', 12).attr('font-family', null).select('.domain').remove();
  group.append('text').attr('text-anchor', 'middle').attr('transform', `translate(${Math.min(78, 38 + widest)},${height / 2}) rotate(-90)`)
    .text(fitted(unit ? `${label} (${unit})` : label, height));
}
