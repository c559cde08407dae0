// An indicator against a parameter, with a series for each policy or each value of another.

/**
 * Numbers that span decades get a logarithmic scale, and words a place each.
 * @param {Sweep} sweep
 * @param {Dimension} dimension
 * @param {number} width
 * @returns {Axis}
 */
function parameterAxis(sweep, dimension, width) {
  const { name, values, numeric } = dimension;
  if (!numeric) {
    const scale = d3.scalePoint().domain(values.map(String)).padding(0.5);
    return { scale, ...axisTitle(name), format: (text) => tickWords(sweep, dimension, text) };
  }
  const numbers = values.map(Number), low = numbers[0], high = numbers[numbers.length - 1];
  const logarithmic = low > 0 && high >= 20 * low && (d3.median(numbers) ?? 0) < high / 3;
  const room = (high / low) ** 0.06;
  const scale = logarithmic ? d3.scaleLog().domain([low / room, high * room]) : roomyScale(numbers, false);
  const apart = numbers.every((value, i) => !i || scale(value) - scale(numbers[i - 1]) > (textWidth(String(value)) + 8) / width);
  return { scale, ...axisTitle(name), ...(apart && { ticks: numbers, format: String }) };
}

/** What is along the x axis and what tells series apart, with the choices for each. @param {Panel} panel */
function lineAxes(panel) {
  const sweep = sweepOf(panel), axes = axesOf(sweep), along = chosen(panel, 'x', axes);
  const others = sweep.dimensions.filter((each) => each !== along && (each.name === 'policy'
    || (each.values.length <= 16 && (along?.name !== 'policy' || !ofPolicy(each)))))
    .sort((a, b) => Number(b.name === 'policy') - Number(a.name === 'policy'));
  return { axes, along, others, apart: chosen(panel, 'series', others) };
}

view({ kind: 'sweep', order: 20, span: 3, follows: ['indicator', 'x', 'series', 'held'], draw(panel) {
  const sweep = sweepOf(panel), indicator = chosenIndicator(panel), { axes, along, others, apart } = lineAxes(panel);
  if (!along) return;

  const part = slice(panel, [along, apart]);
  const points = estimates(panel, indicator, part.settings), series = seriesOf(points, apart);
  const parameter = parameterAxis(sweep, along, panel.width - 80), scale = intervalScale(points);
  const measure = { scale, ...axisTitle(indicator) }, { numeric } = along;
  // Words go down the side, where any number of them can be read.
  const { plot, width, height, tools } = figure(panel, {
    title: `${measure.label} ${numeric ? 'against' : 'by'} ${titled(along.name).label}`, sets: [INDICATOR + indicator],
    ...(numeric ? { x: parameter, y: measure, height: 290, left: 66 } : {
      x: measure, y: parameter, height: Math.max(290, 16 * along.values.length),
      left: sideRoom(sweep, along),
    }),
    legend: [...(apart ? series : []), ...part.keys],
    note: !points.length ? 'No run of these settings has a value.'
      : `Means over seeds${points.some(({ half }) => half !== null) ? ', with 95% intervals' : '; one seed gives no interval'}.${
        points.some(({ setting }) => !reads(setting, along)) ? ' A line across the figure does not depend on this parameter.' : ''}`,
  });

  const length = numeric ? width : height, spacing = Math.min(numeric ? 4 : 12, length / along.values.length / 2 / series.length);
  /** @type {(at: number, value: number) => [number, number]} */
  const place = (at, value) => (numeric ? [at, scale(value)] : [scale(value), at]);
  const valueOf = (/** @type {Estimate} */ point) => point.setting.labels[along.index];
  const tip = (/** @type {Estimate} */ point) => `${described(sweep, point.setting)}: ${plusMinus(point)}`;

  series.forEach(({ points: own, colour, mark, bound }, i) => {
    const placed = own.filter(({ setting }) => reads(setting, along)).sort((a, b) => byValue(valueOf(a), valueOf(b)));
    // A little aside, so that the intervals of several series can be told apart.
    const aside = points.some(({ half }) => half) || !numeric ? (i - (series.length - 1) / 2) * spacing : 0;
    const at = (/** @type {Estimate} */ point) => parameter.scale(valueOf(point)) + aside;
    const line = (/** @type {[number, number][]} */ corners) => stroke(plot.append('path').attr('d', d3.line()(corners)), colour, 2)
      .attr('stroke-dasharray', bound ? '5 3' : null);

    for (const level of own.filter(({ setting }) => !reads(setting, along))) {
      const [low, high] = ends(level);
      plot.append('path').attr('d', `M${place(0, low)}L${place(length, low)}L${place(length, high)}L${place(0, high)}Z`)
        .attr('fill', colour).attr('opacity', 0.08).attr('pointer-events', 'none');
      line([place(0, level.mean), place(length, level.mean)]);
      dots(plot, [level], () => place(8 + 12 * i, level.mean), { colour, mark }, tip);
    }
    if (numeric) line(placed.map((point) => place(at(point), point.mean)));
    stroke(plot.append('path').attr('d', placed.filter(({ half }) => half).map((point) => {
      const caps = ends(point).map((end) => `M${place(at(point) - 3, end)}L${place(at(point) + 3, end)}`);
      return `M${ends(point).map((end) => place(at(point), end)).join('L')}${caps.join('')}`;
    }).join('')), colour, 1.2);
    dots(plot, placed, (point) => place(at(point), point.mean), { colour, mark }, tip);
  });
  nameMenu(panel, tools, 'Indicator', 'indicator', sweep.indicators, indicator);
  nameMenu(panel, tools, 'Against', 'x', axes.map(({ name }) => name), along.name);
  nameMenu(panel, tools, 'Series', 'series', others.map(({ name }) => name), apart?.name ?? '');
  part.offer(tools);
} });
