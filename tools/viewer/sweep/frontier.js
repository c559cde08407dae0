// Rate against changes of cell: what each policy pays for its rate, and the most that any could get.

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
  const { plot, width, tools } = figure(panel, {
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
  nameLoners(plot, series, (point) => [x(point.changes.mean), y(point.mean)], width);
  part.offer(tools);
} });

/**
 * Writes the name of each series of one point beside it, where it covers nothing and is not ambiguous.
 * @template T
 * @param {Nodes} plot
 * @param {{label: string, points: T[]}[]} series
 * @param {(point: T) => number[]} place
 * @param {number} width
 */
function nameLoners(plot, series, place, width) {
  const places = series.flatMap(({ points }) => points.map(place));
  const taken = places.map(([x, y]) => ({ left: x - 5, right: x + 5, y }));

  for (const { label, points } of series.length > 1 ? series.filter((each) => each.points.length === 1) : []) {
    const [x, y] = place(points[0]), room = textWidth(label, '12px');
    const spot = [[x + 7, y + 8], [x - 7 - room, y + 8], [x + 7, y - 8], [x - 7 - room, y - 8]]
      .map(([left, middle]) => ({ left, right: left + room, y: middle }))
      .find((box) => box.left > 0 && box.right < width
        && !taken.some((other) => other.left < box.right && box.left < other.right && Math.abs(other.y - box.y) < 12));
    const crowded = places.filter((other) => Math.hypot(other[0] - x, other[1] - y) < 8).length > 1;
    if (!spot || crowded) continue;
    taken.push(spot);
    plot.append('text').attr('x', spot.left).attr('y', spot.y).attr('dy', '0.35em').attr('font-size', 12).text(label);
  }
}
