// What TCP made of the chosen incident: its sequence numbers and its congestion window, as the sender saw them.

const SEGMENT_KEYS = [
  { label: 'Sent', colour: COLOUR.blue, mark: 'circle' }, { label: 'Sent again', colour: COLOUR.red, mark: 'diamond' },
  { label: 'Never arrived', colour: COLOUR.ink, mark: 'cross' },
];

/**
 * @param {Panel} panel
 * @param {Around} around
 * @param {Row[]} segments Of one flow, with its ACKs.
 */
function drawConnection(panel, around, segments) {
  const { name } = flowOf(panel, around.incident.ue, segments[0].flow), sets = ['segments', 'stalls'], cut = cutShort(panel, 'segments', around);
  const stalls = stallsOf(panel, around.incident).filter(({ flow }) => flow === segments[0].flow);
  const stallKeys = stalls.length ? [{ label: 'Stall', colour: COLOUR.ink, mark: 'box' }] : [], lanes = stalls.length && 6 + PACKET_LANE;
  const data = segments.filter(({ kind }) => kind === 'data');
  const acks = segments.filter(({ kind, received_ms }) => kind === 'ack' && received_ms !== null && received_ms <= around.to_ms)
    .sort((a, b) => a.received_ms - b.received_ms);
  const [first = 0, last = 0] = d3.extent([...data, ...acks], ({ seq }) => Number(seq));
  const y = d3.scaleLinear().domain([0, (last - first) / 1000 || 1]).nice(4), up = (/** @type {number} */ seq) => y((seq - first) / 1000);
  const key = (/** @type {Row} */ { resent, received_ms }) => SEGMENT_KEYS[received_ms === null ? 2 : resent];
  const steps = (/** @type {number[][]} */ points) => points.map(([left, top], i) => `${i ? 'H' : 'M'}${left.toFixed(1)}${i ? 'V' : ','}${top.toFixed(1)}`).join('');

  const { plot, over, height, at } = figureAround(panel, around, {
    title: `TCP sequence of ${name}`, sets, lanes, height: 170 + lanes, y: { scale: y, label: 'Sequence', unit: 'kB' },
    note: `Counted from byte ${number(first)}. Segments: ${number(data.length)}. Sent again: ${number(d3.sum(data, ({ resent }) => resent))}. Never arrived: ${
      number(data.filter(({ received_ms }) => received_ms === null).length)}. ${stalls.map((stall) => `${describeStall(stall)}. `).join('')}${cut}`.trim(),
    legend: [...SEGMENT_KEYS.filter((each) => data.some((segment) => key(segment) === each)), { label: 'Acknowledged', colour: COLOUR.green }, ...stallKeys],
  });
  drawStalls(plot, stalls, at, height - PACKET_LANE / 2);
  stroke(plot.append('path'), COLOUR.green).attr('class', 'acks').attr('d', steps(acks.map(({ received_ms, seq }) => [at(received_ms), up(seq)])));
  markRows(over, 'segment', data, {
    key, place: ({ sent_ms, seq }) => [at(sent_ms), up(seq)], tip: (segment) => `${key(segment).label}: byte ${number(segment.seq)}, at ${seconds(segment.sent_ms)} s`,
  });
  if (!data.length) return;

  const [least = 0, most = 0] = d3.extent(data, ({ cwnd }) => Number(cwnd)), size = d3.scaleLinear().domain([0, 1.08 * most]).nice(3);
  const below = figureAround(panel, around, {
    title: `Congestion window of ${name}`, sets: ['segments'], height: 110, y: { scale: size, label: 'Segments' },
    note: `As each segment left. Least: ${number(least)}. Most: ${number(most)}. ${cut}`.trim(),
  });
  stroke(below.plot.append('path'), COLOUR.blue, 2).attr('class', 'window').attr('d', steps(data.map(({ sent_ms, cwnd }) => [at(sent_ms), size(cwnd)])));
}

view({ kind: 'run', name: 'TCP', order: 62, span: 6, follows: CHOICE, draw(panel) {
  drawEach(panel, 'segments', 'TCP', ({ flow }) => flow, drawConnection);
} });
