// What the signal view draws: a UE's curves, thresholds, timers and serving cells.

/** @typedef {{t_ms: number, value: ?number}} Point */
/** @typedef {{from_ms: number, to_ms: number}} Span */

/**
 * A trigger's bars, placed on the scale of a sample's levels.
 * @param {Panel} panel
 * @param {Row} trigger
 * @param {Row} sample
 * @returns {[string, ?number][]}
 */
function entryLevels(panel, { event, configuration, unfiltered, serving_above, serving_below, neighbour_above, lead_above, cio_from_lte }, sample) {
  const own = cellsById(panel).get(sample.cell), other = cellsById(panel).get(sample.neighbour);
  const offsets = (/** @type {Row | undefined} */ cell, individual = true) => (cell ? cell.carrier_offset_db + (individual ? cell.cio_db : 0) : 0);
  const countsCio = own?.rat !== 'lte' || !!cio_from_lte;
  const otherDb = offsets(other, countsCio) + (countsCio ? sample.pair_offset_db ?? 0 : 0);
  const name = configuration ? event.toUpperCase() : `${unfiltered ? 'Unfiltered e' : 'E'}xecution`;
  /** @type {[string, ?number][]} */
  const levels = [];

  if (serving_above !== null) levels.push([`${name}: serving above`, serving_above]);
  if (serving_below !== null) levels.push([`${name}: serving below`, serving_below]);
  if (neighbour_above !== null) levels.push([`${name}: neighbour above`, neighbour_above - otherDb]);
  if (lead_above !== null) {
    levels.push([`${name}: neighbour above serving ${lead_above < 0 ? '−' : '+'} ${number(Math.abs(lead_above), 2)} dB${
      offsets(own) === otherDb || !other ? '' : ' and cell offsets'}`,
    sample.level === null ? null : sample.level + lead_above + (other ? offsets(own) - otherDb : 0)]);
  }
  return levels;
}

/**
 * Replays a UE's triggers along its samples. Levels are in the quantity of the first trigger, so
 * only samples in the quantity that holds at `t_ms` are kept.
 * @param {Panel} panel
 * @param {Row[]} samples
 * @param {{ue: number, t_ms: number}} moment
 */
function thresholdCurves(panel, samples, { ue, t_ms }) {
  const changes = rows(panel, 'triggers').filter((change) => (change.ue ?? ue) === ue);
  const active = /** @type {Row[]} */ ([]);
  let next = 0;
  const states = samples.map((sample) => {
    for (; changes[next]?.t_ms <= sample.t_ms; next++) active[changes[next].configuration] = changes[next];
    const triggers = active.filter(({ event }) => event);
    return { sample, triggers, quantity: triggers.find(({ configuration }) => configuration)?.quantity ?? 'rsrp' };
  });
  const quantity = (states.find(({ sample }) => sample.t_ms >= t_ms) ?? states.at(-1))?.quantity ?? 'rsrp';
  const kept = states.filter((state) => state.quantity === quantity);
  const points = kept.flatMap(({ sample, triggers }) => triggers.filter((trigger) => trigger.quantity === quantity && sample.cell !== null)
    .flatMap((trigger) => entryLevels(panel, trigger, sample).map(([label, value]) => (
      { label, value, t_ms: sample.t_ms, piece: `${trigger.configuration} ${sample.cell}` }))));
  return { quantity, samples: kept.map(({ sample }) => sample), thresholds: groupsOf(points, ({ label }) => label) };
}

/**
 * Each cell's level: from the samples while it serves or is the best neighbour, else as measured.
 * @param {Row[]} samples
 * @param {Row[]} measurements
 */
function cellCurves(samples, measurements, column = 'filtered_dbm') {
  const curves = /** @type {Map<number, Map<number, ?number>>} */ (new Map());
  const add = (/** @type {?number} */ cell, /** @type {number} */ t_ms, /** @type {?number} */ value) => {
    if (cell !== null) curves.set(cell, (curves.get(cell) ?? new Map()).set(t_ms, value));
  };
  for (const each of measurements) add(each.cell, each.t_ms, each[column]);
  // The levels of samples are filtered.
  for (const { t_ms, cell, level, neighbour, neighbour_level } of column === 'filtered_dbm' ? samples : []) {
    add(cell, t_ms, level);
    add(neighbour, t_ms, neighbour_level);
  }
  return new Map([...curves].map(([cell, values]) => [cell, samples.map(({ t_ms }) => ({ t_ms, value: values.get(t_ms) ?? null }))]));
}

/**
 * When a timer ran, and how it ended. Leaving a cell ends its timers without an event.
 * @param {Row[]} events
 * @param {string} timer
 * @param {number} end_ms
 */
function timerSpans(events, timer, end_ms) {
  const spans = /** @type {(Span & {end: string})[]} */ ([]), running = new Map();
  for (const { t_ms, kind, peer, detail } of events) {
    const key = timer === 'ttt' ? `${peer} ${detail}` : '';
    if (kind === `${timer}_start`) {
      if (running.has(key)) continue;
      running.set(key, spans[spans.push({ from_ms: t_ms, to_ms: end_ms, end: 'still running' }) - 1]);
    } else if (kind === `${timer}_stop` || kind === `${timer}_expiry`) {
      Object.assign(running.get(key) ?? {}, { to_ms: t_ms, end: kind.endsWith('expiry') ? 'ran out' : 'cut short' });
      running.delete(key);
    } else if (['handover_complete', 't311_start', 'departure'].includes(kind)) {
      for (const span of running.values()) Object.assign(span, { to_ms: t_ms, end: 'cut short' });
      running.clear();
    }
  }
  return spans;
}

/**
 * The cells that served a UE: exactly from its incidents, and else from its samples.
 * @param {Panel} panel
 * @param {number} ue
 * @returns {(Span & {cell: number})[]}
 */
function servingSpans(panel, ue) {
  const [detail] = rows(panel, 'detail'), [run] = rows(panel, 'summary'), samples = rowsOfUe(panel, 'samples', ue);
  const moves = incidents(panel).filter((each) => each.ue === ue && each.left && each.attempt?.event !== 'recovery');
  const counted_ms = Math.max(detail.since_ms, 1000 * run.warmup_s), end_ms = samples.at(-1)?.t_ms ?? detail.until_ms;
  const unmoved = (/** @type {number} */ t_ms) => t_ms <= counted_ms || !moves.length || t_ms < moves[0].t_ms;
  const changes = samples.filter((sample, i) => (unmoved(sample.t_ms) || !i) && sample.cell !== samples[i - 1]?.cell)
    .map(({ t_ms, cell }) => ({ t_ms, cell }));

  if (moves.length && !samples.length) changes.push({ t_ms: Math.min(counted_ms, moves[0].t_ms), cell: moves[0].source });
  for (const { t_ms, interruption_ms, target, loss } of moves) {
    changes.push({ t_ms, cell: null });
    if (interruption_ms !== null) changes.push({ t_ms: t_ms + interruption_ms, cell: loss ? loss.recovered_cell : target });
  }
  changes.sort((a, b) => a.t_ms - b.t_ms);
  return changes.map(({ t_ms, cell }, i) => ({ cell, from_ms: t_ms, to_ms: changes[i + 1]?.t_ms ?? Math.max(t_ms, end_ms) }))
    .filter(({ cell }) => cell !== null);
}
