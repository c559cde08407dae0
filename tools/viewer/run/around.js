// What the figures of the user plane share: the time around an incident, its flows, and their stalls.

/**
 * @typedef {object} Around
 * @property {Incident} incident
 * @property {number} from_ms
 * @property {number} to_ms
 */

/**
 * The time that the page holds around the chosen incident. A failure that ended an attempt is part of it.
 * @param {Panel} panel
 * @returns {Around | undefined}
 */
function aroundChosen(panel) {
  const incident = panel.data.sets.spans.rows.length ? chosenIncident(panel) : undefined;
  if (!incident) return undefined;
  const spans = rowsOfUe(panel, 'spans', incident.ue).filter(({ t_ms }) => [incident.t_ms, incident.loss?.lost_ms].some((ms) => Math.abs(ms - t_ms) < 1e-6));
  if (!spans.length) return undefined;
  return { incident, from_ms: Math.min(...spans.map(({ from_ms }) => from_ms)), to_ms: Math.max(...spans.map(({ to_ms }) => to_ms)) };
}

/**
 * The rows of a set that were sent in that time.
 * @param {Panel} panel
 * @param {string} name
 * @param {Around} around
 */
const sentAround = (panel, name, { incident, from_ms, to_ms }) => (
  rowsOfUe(panel, name, incident.ue).filter(({ sent_ms }) => sent_ms >= from_ms && sent_ms <= to_ms).sort((a, b) => a.sent_ms - b.sent_ms));

/**
 * A warning if the set's limit fell before the end of that time. Its rows are in the order in which they were kept.
 * @param {Panel} panel
 * @param {string} name
 * @param {Around} around
 */
function cutShort(panel, name, { incident: { ue }, from_ms, to_ms }) {
  const last = rows(panel, name)[30000 - 1], [{ asked_ue, asked_ms }] = rows(panel, 'detail');
  const turn = (/** @type {number} */ of, /** @type {number} */ ms) => 2 * Number(asked_ue > 0 && of !== asked_ue) + Number(ms < asked_ms);
  if (!last || (turn(ue, from_ms) - turn(last.ue, last.sent_ms) || to_ms - last.sent_ms) < 0) return '';
  return `This page lacks some or all ${name} of this incident; --ue ${ue} --from ${Math.max(0, Math.floor(from_ms / 1000))} starts with them.`;
}

/**
 * @param {Panel} panel
 * @param {number} ue
 * @param {number} flow
 * @returns {Row} Its row of `flows`, which a run that has not ended lacks, and a name.
 */
function flowOf(panel, ue, flow) {
  const row = rowsOfUe(panel, 'flows', ue).find((each) => each.flow === flow);
  return { budget_ms: null, ...row, name: row ? `flow ${flow} (${row.traffic}, ${row.direction})` : `flow ${flow}` };
}

/**
 * @param {Panel} panel
 * @param {Incident} incident
 */
const stallsOf = (panel, { ue, attempt, change, loss }) => rowsOfUe(panel, 'stalls', ue).filter((stall) => (
  stall.attempt === null ? stall.failure === loss?.t_ms : stall.attempt === (attempt ?? change)?.attempt));

/** @param {Row} stall */
const describeStall = ({ stall_ms }) => (stall_ms === null ? 'Stall: unended' : `Stall: ${number(stall_ms, 3)} ms`);

/**
 * A bar for each stall, at that height.
 * @param {Nodes} plot
 * @param {Row[]} stalls
 * @param {(ms: number) => number} at
 * @param {number} top
 */
function drawStalls(plot, stalls, at, top) {
  for (const stall of stalls) {
    stroke(plot.append('path'), COLOUR.ink, 6).attr('class', 'stall').attr('d', `M${at(stall.from_ms)},${top}H${at(stall.to_ms ?? Infinity)}`)
      .append('title').text(describeStall(stall));
  }
}

/**
 * Why the run has no packets, if it has none. One that has not ended has no rows of `flows` to tell by.
 * @param {Panel} panel
 */
function whyNoPackets(panel) {
  const [{ status, has_flows, has_packet_flows }] = rows(panel, 'summary');
  if (has_packet_flows || status === 'running' || status === 'failed' || rows(panel, 'delay').length) return undefined;
  return has_flows ? 'All the traffic is fluid, which has no packets.' : 'This run has no traffic.';
}

/**
 * A figure over that time, with the time without service shaded. `at` places a time of the run.
 * @param {Panel} panel
 * @param {Around} around
 * @param {Frame} frame
 */
function figureAround(panel, { incident, from_ms, to_ms }, frame) {
  const gap = withoutService(incident), x = d3.scaleLinear().domain([from_ms - incident.t_ms, to_ms - incident.t_ms]);
  const at = (/** @type {number} */ ms) => x(Math.min(ms, to_ms) - incident.t_ms);
  const drawn = figure(panel, {
    left: 66, ...frame, x: { scale: x, label: incidentClock(incident), unit: 'ms' },
    legend: [...frame.legend ?? [], ...(gap ? [{ label: 'No service', colour: COLOUR.red, mark: 'box', opacity: 0.14 }] : [])],
  });
  if (gap) {
    drawn.plot.append('rect').attr('x', at(gap.from_ms)).attr('width', at(gap.to_ms) - at(gap.from_ms)).attr('height', drawn.height)
      .attr('fill', COLOUR.red).attr('opacity', 0.14);
  }
  return { ...drawn, at };
}

/**
 * A mark for each row, which names it under the pointer. Too many to point at are one path of dots for each key.
 * @param {Nodes} parent
 * @param {string} name Their class.
 * @param {Row[]} items
 * @param {{key: (row: Row) => Key, place: (row: Row) => number[], tip: (row: Row) => string}} look
 */
function markRows(parent, name, items, { key, place, tip }) {
  for (const [{ colour, mark = 'circle' }, own] of groupsOf(items, key)) {
    if (items.length > 1000 && own.length > 200) {
      stroke(parent.append('path'), colour, 2).attr('class', `${name}s`).attr('stroke-linecap', 'round')
        .attr('d', own.map((row) => `M${place(row).map((each) => each.toFixed(1))}h0`).join(''));
    } else {
      parent.append('g').attr('fill', colour).selectAll('path').data(own).join('path').attr('class', name)
        .attr('d', shape(mark, items.length > 100 ? 12 : 30)).attr('transform', (row) => `translate(${place(row)})`).append('title').text(tip);
    }
  }
}

/**
 * The scale of those delays, and the line of their budget if it is in sight.
 * @param {Row[]} items
 * @param {?number} budget_ms
 */
function delayScale(items, budget_ms) {
  const y = d3.scaleLinear().domain([0, 1.08 * (d3.max(items, ({ delay_ms }) => delay_ms) || 1)]).nice(4);
  const shown = budget_ms !== null && budget_ms <= y.domain()[1] ? [budget_ms] : [];
  return {
    y, budgetKeys: shown.map((ms) => ({ label: `Budget: ${number(ms, 3)} ms`, colour: COLOUR.ink, mark: 'dash' })),
    drawBudget: (/** @type {Nodes} */ plot) => shown.forEach((ms) => (
      stroke(plot.append('path'), COLOUR.ink, 1.1).attr('stroke-dasharray', '5 3').attr('d', `M0,${y(ms)}h10000`))),
  };
}

/**
 * Draws each group of a set's rows around the chosen incident. With none, the panel stays empty, unless they were left out.
 * @param {Panel} panel
 * @param {string} name
 * @param {string} title
 * @param {(row: Row) => any} groupOf
 * @param {(panel: Panel, around: Around, group: Row[]) => void} draw
 */
function drawEach(panel, name, title, groupOf, draw) {
  const around = panel.data.sets[name].rows.length ? aroundChosen(panel) : undefined;
  if (!around) return;
  const groups = [...groupsOf(sentAround(panel, name, around), groupOf)].sort(([a], [b]) => d3.ascending(a, b)), cut = cutShort(panel, name, around);
  for (const [, group] of groups) draw(panel, around, group);
  if (cut && !groups.length) nothing(panel, title, cut, [name]);
}
