// The delay or loss of each packet around an incident, by flow, and what each delay was made of.

const DELAY_PARTS = [
  ['core_ms', 'Core', '#c3cad1'], ['processing_ms', 'Processing', '#8d98a3'], ['interruption_ms', 'Interruption', COLOUR.red],
  ['grant_ms', 'Grant', COLOUR.yellow], ['queue_ms', 'Queue', COLOUR.sky], ['harq_ms', 'HARQ', COLOUR.orange],
  ['rlc_ms', 'RLC', COLOUR.purple], ['reordering_ms', 'Reordering', '#7fceb9'],
].map(([column, label, colour]) => ({ column, label, colour, mark: 'box' }));
const FATES = [
  { label: 'Delivered by the source', colour: COLOUR.blue, mark: 'circle' }, { label: 'By another cell', colour: COLOUR.green, mark: 'square' },
  { label: 'Dropped', colour: COLOUR.red, mark: 'cross' }, { label: 'Pending at the end', colour: COLOUR.grey, mark: 'triangle' },
];
const PACKET_SETS = ['packets', 'stalls'];
const PACKET_LANE = 15;

/** @param {Row} packet */
function describePacket(packet) {
  const parts = DELAY_PARTS.filter(({ column }) => packet[column] > 0).map(({ column, label }) => `\n${label}: ${number(packet[column], 3)} ms`);
  return `Sent at ${seconds(packet.sent_ms)} s: ${packet.fate ? inWords(packet.fate) : `${number(packet.delay_ms, 3)} ms${parts.join('')}`}`;
}

/**
 * Stacks the parts of each delay. Where bars would overlap, the slowest packet has the bar.
 * @param {Nodes} plot
 * @param {Row[]} delivered In order of sending.
 * @param {(ms: number) => number} at
 * @param {(ms: number) => number} y
 */
function drawDelayParts(plot, delivered, at, y) {
  const barred = [...groupsOf(delivered, ({ sent_ms }) => Math.floor(at(sent_ms) / 2)).values()]
    .map((column) => column.reduce((a, b) => (b.delay_ms > a.delay_ms ? b : a)));
  const width = Math.max(2, Math.min(7, ...d3.pairs(barred, (a, b) => 0.8 * (at(b.sent_ms) - at(a.sent_ms))))), below = barred.map(() => 0);
  for (const { column, label, colour } of DELAY_PARTS) {
    const bars = barred.map((packet, i) => {
      below[i] += packet[column];
      return packet[column] > 0 ? `M${at(packet.sent_ms).toFixed(1)},${y(below[i] - packet[column]).toFixed(1)}V${y(below[i]).toFixed(1)}` : '';
    }).join('');
    if (bars) stroke(plot.append('path'), colour, width).attr('class', 'delay-part').attr('aria-label', label).attr('d', bars);
  }
}

/**
 * @param {Panel} panel
 * @param {Around} around
 * @param {Row[]} packets Of one flow.
 * @param {string} remark
 */
function drawFlow(panel, around, packets, remark) {
  const { incident } = around, [{ flow }] = packets, { name, budget_ms } = flowOf(panel, incident.ue, flow);
  const delivered = packets.filter(({ fate }) => !fate), stalls = stallsOf(panel, incident).filter((stall) => stall.flow === flow);
  const key = (/** @type {Row} */ { fate, cell }) => FATES[fate ? 2 + Number(fate === 'pending') : Number(cell !== incident.source)];
  const resent = DELAY_PARTS.filter(({ column }) => ['harq_ms', 'rlc_ms'].includes(column))
    .map((part) => ({ ...part, own: delivered.filter((packet) => packet[part.column] > 0) })).filter(({ own }) => own.length);
  const lanes = [...resent.map(({ label }) => label), ...(delivered.length < packets.length ? ['Missing'] : []), ...(stalls.length ? ['Stall'] : [])];
  const { y, budgetKeys, drawBudget } = delayScale(delivered, budget_ms), room = lanes.length && 6 + PACKET_LANE * lanes.length;
  const counts = [
    ['Sent', packets.length], ['Dropped', packets.filter((packet) => key(packet) === FATES[2]).length],
    ...(budget_ms === null ? [] : [['Delivered late', delivered.filter(({ delay_ms }) => delay_ms > budget_ms).length]]),
    ...resent.map(({ label, own }) => [`Resent by ${label}`, own.length]),
  ].map(([label, count]) => `${label}: ${number(Number(count))}.`);
  const parts = DELAY_PARTS.filter(({ column }) => delivered.some((packet) => packet[column] > 0));
  const crowded = parts.length && delivered.some((packet, i) => i && (packet.sent_ms - delivered[i - 1].sent_ms) * (panel.width - 82) < 2 * (around.to_ms - around.from_ms));

  const { plot, over, height, at } = figureAround(panel, around, {
    title: `Packets of ${name}, by time of sending`, sets: PACKET_SETS, lanes: room, height: 160 + room, y: { scale: y, label: 'Delay', unit: 'ms' },
    note: [`From ${seconds(Math.max(0, around.from_ms))} to ${seconds(around.to_ms)} s.`, ...counts,
      delivered.length && `Longest delay: ${number(d3.max(delivered, ({ delay_ms }) => delay_ms), 3)} ms.`, ...stalls.map((stall) => `${describeStall(stall)}.`),
      crowded && 'Where packets crowd, the bar is the slowest one\'s.', remark].filter(Boolean).join(' '),
    legend: [...parts, ...FATES.filter((fate) => packets.some((packet) => key(packet) === fate)), ...budgetKeys],
  });
  const lane = (/** @type {string} */ label) => height - PACKET_LANE * (lanes.length - lanes.indexOf(label) - 0.5);
  over.append('g').attr('text-anchor', 'end').attr('font-size', 12).selectAll('text').data(lanes).join('text')
    .attr('x', -7).attr('y', lane).attr('dy', '0.35em').text((label) => label);
  drawDelayParts(plot, delivered, at, y);
  drawBudget(plot);
  for (const { label, colour, own } of resent) {
    stroke(plot.append('path'), colour, 2).attr('d', own.map(({ sent_ms }) => `M${at(sent_ms).toFixed(1)},${lane(label) - 5}v10`).join(''));
  }
  drawStalls(plot, stalls, at, lane('Stall'));
  markRows(over, 'packet', packets, { key, tip: describePacket, place: ({ sent_ms, delay_ms, fate }) => [at(sent_ms), fate ? lane('Missing') : y(delay_ms)] });
}

/**
 * @param {Panel} panel
 * @param {Incident} incident
 */
function drawPackets(panel, incident) {
  const around = aroundChosen(panel), cut = around ? cutShort(panel, 'packets', around) : '';
  const flows = groupsOf(around ? sentAround(panel, 'packets', around) : [], ({ flow }) => flow);
  const { forwarded = null, dropped = null } = (incident.left && incident.attempt) || incident.loss || {};
  const ofAll = [
    ...stallsOf(panel, incident).filter(({ flow }) => !flows.has(flow)).map((stall) => `${describeStall(stall)}, in ${flowOf(panel, incident.ue, stall.flow).name}.`),
    forwarded === null ? '' : `Packets kept for the next cell: ${number(forwarded)}. Dropped until the path switch: ${number(dropped)}.`,
  ].join(' ').trim();
  if (!around || !flows.size) {
    nothing(panel, 'Packets', `${cut} ${ofAll}`.trim() || 'This page has none from that time.', PACKET_SETS);
    return;
  }
  [...flows].sort(([a], [b]) => a - b).forEach(([, packets], i) => drawFlow(panel, around, packets,
    `${cut} ${i === flows.size - 1 && ofAll ? `${flows.size > 1 ? 'Of all flows: ' : ''}${ofAll}` : ''}`.trim()));
}

view({ kind: 'run', name: 'Packets', order: 60.5, span: 6, follows: CHOICE, draw(panel) {
  const incident = chosenIncident(panel);
  if (incident && !whyNoPackets(panel)) drawPackets(panel, incident);
} });
