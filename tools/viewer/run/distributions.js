// Cumulative distributions, over all UEs and all the run after its warm-up. Handovers delay few
// packets, so that one is drawn as a tail.

[
  { set: 'interruption', title: 'Interruption', label: 'Time without a cell, or without data', unit: 'ms', unit_ms: 1, none: 'No UE left its cell.' },
  { set: 'delay', title: 'Packet delay', label: 'Delay', unit: 'ms', unit_ms: 1, tail: true, none: 'No delay was measured.' },
  { set: 'stay', title: 'Time of stay', label: 'Time between handovers', unit: 's', unit_ms: 1000, none: 'No UE made two handovers in a row.' },
].forEach(({ set, title, label, unit, unit_ms, tail, none }, place) => view({ kind: 'run', order: 70 + place, span: 2, draw(panel) {
  // Where single packets are known, their flows' figures add nothing.
  const stepsOf = (/** @type {Data} */ data) => {
    const all = rows({ data }, set), packets = all.filter(({ series }) => series === 'Packets');
    return packets.length ? packets : all;
  };
  const groups = [...groupsOf(stepsOf(panel.data), ({ series }) => series)].reverse();
  if (!groups.length) {
    nothing(panel, title, (set === 'delay' && whyNoPackets(panel)) || none, [set], []);
    return;
  }
  const [low = 0, high = 0] = d3.extent(panel.sides.flatMap(stepsOf), ({ ms }) => ms / unit_ms), wide = low > 0 && high > 30 * low;
  const x = wide ? d3.scaleLog().domain([low / 1.3, high * 1.3]) : d3.scaleLinear().domain([0, 1.1 * high || 1]).nice(4);
  const least = Math.min(1, 50 / Math.max(...panel.sides.map((data) => d3.sum(stepsOf(data), ({ count }) => count))));
  const y = tail ? d3.scaleLog().domain([least, 120]).clamp(true) : d3.scaleLinear().domain([0, 102]);
  const at = (/** @type {number} */ share) => y(100 * (tail ? 1 - share : share));
  const legend = groups.map(([series, steps], i) => (
    { label: `${series} (${number(d3.sum(steps, ({ count }) => count))})`, colour: [COLOUR.blue, COLOUR.red, COLOUR.purple][i], mark: i ? 'dash' : 'line' }));
  const ticks = wide ? x.ticks().filter((tick) => /^1/.test(tick.toExponential())) : [];
  const { plot, width } = figure(panel, {
    title, sets: [set], legend, height: 190, left: tail ? 72 : 58,
    x: { scale: x, label, unit, ticks: ticks.length > 1 ? ticks : undefined, format: ticks.length > 1 ? (tick) => number(tick, 6) : undefined },
    y: {
      scale: y, label: tail ? 'Share above' : 'Share at or below', unit: '%', format: (tick) => number(tick, 9),
      ticks: tail ? d3.range(2, Math.log10(least), -1).map((power) => 10 ** power) : [0, 25, 50, 75, 100],
    },
  });
  groups.forEach(([, steps], i) => stroke(plot.append('path'), legend[i].colour, 2.2).attr('stroke-dasharray', i ? '5 3' : null)
    .attr('d', `M0,${at(0)}${steps.map(({ ms, share }) => `H${x(ms / unit_ms)}V${at(share)}`).join('')}H${width}`));
} }));
