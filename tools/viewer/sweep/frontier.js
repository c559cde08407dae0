// Rate against changes of cell: what each policy pays for its rate, and the most that any could get.

const MOST_LABELS = 60;

/** A row to itself, unless there is no heat map beside the lines. @param {Data} data */
const frontierSpan = (data) => (mapAxes(sweepOf({ data })).length ? 6 : 3);

view({ kind: 'sweep', order: 40, span: frontierSpan, follows: ['held', 'x', 'series'], draw(panel) {
  const sweep = sweepOf(panel), { sets } = panel.data;
  if (!sets[`${INDICATOR}changes`] || !sets[`${INDICATOR}mean_rate_mbps`] || !sweep.dimensions.length) return;

  // One world, with all of its policies. If those do not differ, the script's parameters stand in.
  const policies = sweep.dimensions.filter(ofPolicy);
  const { along, apart: second } = lineAxes(panel);
  const apart = policies.length ? policies.find(({ name }) => name === 'policy') : second;
  const part = slice(panel, policies.length ? policies : [along, second]);
  const points = estimates(panel, 'mean_rate_mbps', part.settings).flatMap((rate) => (
    estimates(panel, 'changes', [rate.setting]).map((changes) => ({ ...rate, changes }))));
  const series = seriesOf(points, apart);

  // At a price, hindsight's rate less that price for each change is the most there is. So each price
  // gives a line that nothing lies above, once the rate that it gave up for its other prices is added.
  const forgone = (/** @type {typeof points[0]} */ { setting }) => (sets[`${INDICATOR}hindsight_forgone_mbps`]
    ? estimates(panel, 'hindsight_forgone_mbps', [setting])[0]?.mean ?? 0 : 0);
  const lines = sets[`${INDICATOR}hindsight_slope`] && policies.length ? points.filter(({ setting }) => setting.bound)
    .flatMap((point) => estimates(panel, 'hindsight_slope', [point.setting]).map(({ mean }) => (
      (/** @type {number} */ changes) => point.mean + forgone(point) + mean * (changes - point.changes.mean)))) : [];
  const exact = sets[`${INDICATOR}hindsight_exact`]
    && estimates(panel, 'hindsight_exact', part.settings).every(({ mean }) => mean === 1);
  const x = intervalScale(points.map(({ changes }) => changes)), y = intervalScale(points);
  const { plot, width, height, tools, caption } = figure(panel, {
    title: 'The frontier of rate against handovers', height: panel.width > 800 ? 380 : 290, left: 66,
    sets: ['changes', 'mean_rate_mbps', ...(lines.length ? ['hindsight_slope'] : [])].map((name) => INDICATOR + name),
    x: { scale: x, label: 'Handovers and failures in a run' }, y: { scale: y, label: 'Mean rate', unit: 'Mbit/s' },
    legend: [
      ...(apart ? series : []),
      ...(lines.length ? [{ label: exact ? 'out of reach' : 'out of reach (estimate)', colour: COLOUR.grey, mark: 'box', opacity: 0.25 }] : []),
      ...part.keys,
    ],
    note: `Up and to the left is better. Each point is a setting, with its 95% intervals. ${lines.length
      ? 'The dashed line is the bound from hindsight, which knows the future.' : 'Add the policy hindsight to the sweep to see the bound.'}`,
  });

  if (lines.length) {
    const edge = d3.line()(d3.range(0, width + 2, 2).map((at) => [at, y(Math.min(...lines.map((line) => line(x.invert(at)))))]));
    plot.append('path').attr('d', `${edge}V-1e4H0Z`).attr('fill', COLOUR.grey).attr('opacity', 0.16);
    stroke(plot.append('path').attr('class', 'bound').attr('d', edge), COLOUR.ink, 2).attr('stroke-dasharray', '5 3');
  }
  for (const { points: own, colour } of series) {
    stroke(plot.append('path').attr('opacity', 0.3).attr('d', own.map((point) => {
      const [left, right] = ends(point.changes).map(x), [low, high] = ends(point).map(y);
      return `M${left},${y(point.mean)}H${right}M${x(point.changes.mean)},${low}V${high}`;
    }).join('')), colour, 1);
  }
  for (const each of series) {
    // A line joins the settings that no other of the series beats in both.
    const best = [...each.points].sort((a, b) => a.changes.mean - b.changes.mean || b.mean - a.mean)
      .reduce((kept, point) => (point.mean <= kept[kept.length - 1]?.mean ? kept : [...kept, point]), each.points.slice(0, 0));
    if (!each.bound) stroke(plot.append('path').attr('d', d3.line()(best.map((point) => [x(point.changes.mean), y(point.mean)]))), each.colour, 2);
    dots(plot, each.points, (point) => [x(point.changes.mean), y(point.mean)], each,
      (point) => `${described(sweep, point.setting)}: ${plusMinus(point)} Mbit/s with ${plusMinus(point.changes)} changes`);
  }
  // Colour tells the series, so a label says what tells a setting from the rest of its series.
  const unnamed = namePoints(plot, series.flatMap(({ points: own, label }) => {
    const varied = sweep.dimensions.filter((dimension) => valuesIn(own.map(({ setting }) => setting), dimension).length > 1);
    return own.map((point) => ({
      x: x(point.changes.mean), y: y(point.mean), text: described({ ...sweep, dimensions: varied }, point.setting).replace(/(^| )\w+\.(?=\w+=)/g, '$1') || label,
    }));
  }).sort((a, b) => a.y - b.y), width, height);
  if (unnamed) caption.append('span').text(` There is no room to label ${number(unnamed)} of the ${number(points.length)} points; point at one to read it.`);
  part.offer(tools);
} });

/**
 * Labels each point at the nearest place that covers nothing, with a line to it.
 * @param {Nodes} plot
 * @param {{x: number, y: number, text: string}[]} points
 * @param {number} width
 * @param {number} height
 * @returns {number} How many found no place.
 */
function namePoints(plot, points, width, height) {
  const taken = points.map(({ x, y }) => ({ left: x - 5, right: x + 5, y })), labels = plot.append('g').attr('pointer-events', 'none');
  const offsets = d3.cross([12, 26, 42, 60, 80], [1, 11, 5, 7, 2, 10, 4, 8, 0, 6, 3, 9],
    (reach, hour) => [reach * Math.cos(hour * Math.PI / 6), reach * Math.sin(hour * Math.PI / 6)]);
  let unnamed = points.length;

  for (const { x, y, text } of points.slice(0, MOST_LABELS)) {
    const room = textWidth(text, '12px');
    const spot = offsets.map(([dx, dy]) => ({ left: x + dx - (dx < 0 ? room : 0), right: x + dx + (dx < 0 ? 0 : room), x: x + dx, y: y + dy }))
      .find((box) => box.left > 0 && box.right < width && box.y > 7 && box.y < height - 7
        && !taken.some((other) => other.left < box.right + 3 && box.left < other.right + 3 && Math.abs(other.y - box.y) < 13));
    if (!spot) continue;
    taken.push(spot);
    unnamed--;
    stroke(labels.insert('path', 'text').attr('d', `M${x},${y}L${spot.x},${spot.y}`), COLOUR.grey, 0.7);
    haloed(labels.append('text')).attr('class', 'label').attr('x', spot.left).attr('y', spot.y).attr('dy', '0.35em').attr('font-size', 12).text(text);
  }
  return unnamed;
}
