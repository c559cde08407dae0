// Every figure of a run against what SQLite says of its trace, over random scenarios. SEEDS=FIRST-LAST chooses others.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { SOURCE, folder, hosim, sql, open } = require('./browser.js');
const { read, value, stated, marksOf, placesOf } = require('./figures.js');

/** @typedef {import('./figures.js').Figure} Figure */
/** @typedef {import('./figures.js').Reading} Reading */
/** @typedef {Record<string, any>} Row */
/** @typedef {(query: string) => Row[]} Ask */

const [FIRST_SEED, LAST_SEED] = (process.env.SEEDS ?? '1-16').split('-').map(Number);
const VISITS = 3;
const PARTS = {
  Core: 'core_ms', Processing: 'processing_ms', Interruption: 'interruption_ms', Grant: 'grant_ms', Queue: 'queue_ms',
  HARQ: 'harq_ms', RLC: 'rlc_ms', Reordering: 'reordering_ms',
};
/** The kinds of check that met any data, so that none passes by finding nothing. */
const met = new Set();

/**
 * The random scenarios have neither TCP nor video, so one more UE brings both. Where HARQ gives up at once, RLC has work.
 * @param {number} seed
 */
const script = (seed) => `include [[${SOURCE}/test/properties/scenario.lua]]
  local plain = carrier
  function carrier(settings)
    settings.rate = settings.rate or rate.mcs { max_transmissions = ${seed % 4 ? 4 : 1} }
    return plain(settings)
  end
  random_scenario(${seed})
  ue { mobility = mobility.linear { x_m = 0, y_m = 200, vx_mps = 100 }, traffic = {
    traffic.tcp { bytes = 600000, start_s = 1, direction = '${seed % 2 ? 'downlink' : 'uplink'}' },
    traffic.xr { rate_mbps = 0.5, budget_ms = 20, direction = '${seed % 3 ? 'downlink' : 'uplink'}' } } }`;

/**
 * @param {string} what
 * @param {?number} shown NaN or null where the page has no number.
 * @param {?number} traced
 */
function near(what, shown, traced, tolerance = 0.00051) {
  if (traced !== null) met.add(what);
  assert.ok(traced === null ? shown === null || Number.isNaN(shown) : shown !== null && Math.abs(shown - traced) <= tolerance, `${what}: ${shown} for ${traced}`);
}

/**
 * Each point has a mark within a fifth of a pixel, and no mark is left over. A y of null stands for a lane.
 * @param {string} what
 * @param {Figure | undefined} figure
 * @param {number[][]} drawn
 * @param {(?number)[][]} traced
 */
function drawnAt(what, figure, drawn, traced, every = true) {
  assert.ok(figure, what);
  const fits = (/** @type {number[]} */ mark, /** @type {(?number)[]} */ point) => (
    point.every((each, axis) => each === null || Math.abs(mark[axis] - each) <= 0.2 * figure.per_pixel[axis]));
  if (every) assert.equal(drawn.length, traced.length, what);
  for (const point of traced) assert.ok(drawn.some((mark) => fits(mark, point)), `${what}: nothing at ${point}`);
  if (traced.length) met.add(what);
}

/**
 * @param {Reading} reading
 * @param {string} start Of its title.
 */
const titled = ({ figures }, start) => figures.find(({ title }) => title.startsWith(start));

/**
 * @param {Reading} reading
 * @param {Ask} ask
 */
function checkWholeRun(reading, ask) {
  const numbers = Object.fromEntries(reading.numbers);
  const [summary] = ask(`SELECT handovers, ping_pongs AS "ping-pongs", handover_failures AS "failed handovers", link_failures AS "link failures",
    success_interruption_ms AS "interruption by a success", failure_interruption_ms AS "interruption by a failure",
    failure_no_data_ms AS "no data around a failure", 100 * no_data_ratio AS "time without data", mean_delay_ms AS "mean packet delay",
    100 * loss_ratio AS "packets lost", 100 * late_ratio AS "packets late", 100 * outage_ratio AS outage, mean_rate_mbps AS "mean rate" FROM summary`);
  for (const [name, traced] of Object.entries(summary)) near('indicator', value(numbers[name]), traced, 0.0501);

  const [counts] = ask(`SELECT (SELECT count(interruption_ms) FROM interruptions WHERE cause = 'handover') AS Handovers,
    (SELECT count(interruption_ms) FROM interruptions WHERE cause <> 'handover') AS Failures, (SELECT count(stay_ms) FROM stays) AS Stays,
    (SELECT count(delivered_ms) FROM packets, runs WHERE sent_ms >= 1000 * warmup_s) AS Packets`);
  const keys = ['Interruption', 'Packet delay', 'Time of stay'].flatMap((title) => titled(reading, title)?.keys ?? []);
  for (const [series, count] of Object.entries(counts)) {
    near('distribution', value(keys.find((key) => key.startsWith(`${series} (`))?.split('(')[1] ?? ''), count || null);
  }

  const map = titled(reading, 'Map');
  if (map) {
    drawnAt('mast', map, placesOf(map, 'cell'), ask('SELECT x_m, y_m FROM cells WHERE x_m NOTNULL').map(({ x_m, y_m }) => [x_m, y_m]));
  }

  const places = marksOf(titled(reading, 'Failures by place'), 'place');
  if (places.length) near('place', places.reduce((sum, { tip }) => sum + value(tip), 0), ask('SELECT count(x_m) AS failures FROM losses')[0].failures);

  const loads = titled(reading, 'Load of the'), seconds = ask(`SELECT 100 * load AS percent FROM loads WHERE direction = '${/\w+link/.exec(loads?.title ?? '')}' ORDER BY 1`);
  const percents = marksOf(loads, 'load').map(({ tip }) => value(tip.split(' s: ')[1])).sort((a, b) => a - b);
  assert.equal(percents.length, seconds.length);
  percents.forEach((percent, i) => near('load', percent, seconds[i].percent, 0.051));

  const faults = marksOf(titled(reading, 'Faults by pair'), 'pair').flatMap(({ tips }) => tips);
  const pairs = ask('SELECT too_late AS "Too late", too_early AS "Too early", wrong_cell AS "Wrong cell", ping_pongs AS "Ping-pong" FROM cell_pairs')
    .flatMap((pair) => Object.entries(pair).filter(([, count]) => count).map(([name, count]) => `${name}: ${count}`));
  for (const fault of faults) assert.ok(pairs.includes(fault) && pairs.splice(pairs.indexOf(fault), 1) && met.add('pair'), fault);
}

/**
 * The chosen row of the list, its signal, its chart and its waterfall.
 * @param {Reading} reading
 * @param {Ask} ask
 * @param {Row} incident
 * @param {Row[]} all
 */
function checkControlPlane(reading, ask, incident, all) {
  const { ue, t_ms, interruption_ms, no_data_ms } = incident, { row } = reading;
  near('time', value(row[0]), t_ms / 1000);
  assert.equal(value(row[1]), ue);
  near('interruption', value(row[5]), interruption_ms, 0.0051);
  near('no data', value(row[6]), no_data_ms, 0.0051);

  const events = ask(`SELECT t_ms, kind FROM events WHERE ue = ${ue}`);
  const happened = (/** @type {number} */ ms, kinds = /./) => events.some((event) => Math.abs(event.t_ms - ms) < 0.51 && kinds.test(event.kind));
  const signal = titled(reading, `Signal of UE ${ue}`);
  assert.ok(signal);
  for (const [secondary, figure] of [signal, titled(reading, 'Beams and secondary cells')].entries()) {
    const own = all.filter((each) => each.ue === ue && each.secondary === secondary).map((each) => [each.t_ms / 1000, null]);
    if (own.length) drawnAt(secondary ? 'secondary change' : 'mark on the signal', figure, placesOf(figure, 'incident'), own);
  }
  // Levels of another quantity than the present trigger's are not drawn.
  if (!ask("SELECT * FROM triggers WHERE quantity <> 'rsrp'").length) {
    drawnAt('level', signal, marksOf(signal, 'serving').flatMap(({ points }) => points),
      ask(`SELECT t_ms, round(level, 2) AS level FROM samples WHERE ue = ${ue} AND cell NOTNULL AND level NOTNULL`).map((sample) => [sample.t_ms / 1000, sample.level]));
  }
  for (const { tip } of marksOf(signal, 'timer')) {
    assert.ok(happened(1000 * value(tip.split('from ')[1]), /^ttt_start/), tip);
    met.add('timer');
  }

  const steps = marksOf(titled(reading, `UE ${ue} at`), 'step').map(({ texts }) => 1000 * value(texts[1]));
  for (const ms of steps) assert.ok(happened(ms), `no event at ${ms} ms`);
  if (incident.complete_ms !== null) near('step', steps.find((ms) => Math.abs(ms - incident.complete_ms) < 0.51) ?? null, incident.complete_ms, 0.51);

  const waterfall = titled(reading, 'Latency'), phases = marksOf(waterfall, 'phase').map(({ texts }) => value(texts[0]));
  if (waterfall) {
    near('latency', stated(waterfall.title, 'Latency'), phases.reduce((a, b) => a + b), 0.0051 * (phases.length + 1));
    if (incident.left) near('without service', value(/([\d.,]+) ms without/.exec(waterfall.title)?.[1] ?? ''), interruption_ms, 0.0051);
  }
  return steps;
}

/**
 * @param {Figure} figure
 * @param {Row[]} packets
 * @param {number} zero_ms
 */
function checkPackets(figure, packets, zero_ms) {
  const delivered = packets.filter(({ delay_ms }) => delay_ms !== null), count = (/** @type {(packet: Row) => boolean} */ holds) => packets.filter(holds).length;
  drawnAt('packet', figure, placesOf(figure, 'packet'), packets.map(({ sent_ms, delay_ms }) => [sent_ms - zero_ms, delay_ms]));
  near('sent', stated(figure.note, 'Sent'), packets.length);
  near('dropped', stated(figure.note, 'Dropped') || null, count(({ fate }) => !['delivered', 'pending'].includes(fate)) || null);
  near('late', stated(figure.note, 'Delivered late'), packets[0].budget_ms === null ? null : count(({ delay_ms, budget_ms }) => delay_ms > budget_ms + 1e-7));
  near('HARQ', stated(figure.note, 'Resent by HARQ'), count(({ harq_ms }) => harq_ms > 0) || null);
  near('RLC', stated(figure.note, 'Resent by RLC'), count(({ rlc_ms }) => rlc_ms > 0) || null);
  near('longest', stated(figure.note, 'Longest delay'), delivered.length ? Math.max(...delivered.map(({ delay_ms }) => delay_ms)) : null);

  // Each piece of a bar is that part of a packet that was sent there, and the tallest bar is the longest delay.
  const bars = marksOf(figure, 'delay-part'), [across, up] = figure.per_pixel;
  for (const { tip, points } of bars) {
    const column = PARTS[/** @type {keyof PARTS} */ (tip)];
    for (let i = 0; i < points.length; i += 2) {
      const [[ms, foot], [, top]] = points.slice(i, i + 2);
      assert.ok(delivered.some((packet) => Math.abs(packet.sent_ms - zero_ms - ms) < 0.2 * across && Math.abs(packet[column] - top + foot) < 0.2 * up), `${tip} at ${ms}`);
    }
  }
  if (delivered.some(({ delay_ms }) => delay_ms > 0)) {
    near('bar', Math.max(...bars.flatMap(({ points }) => points.map(([, top]) => top))), stated(figure.note, 'Longest delay'), 0.2 * up);
  }
}

/**
 * @param {Reading} reading
 * @param {Ask} ask
 * @param {Row} incident
 * @param {number[]} steps The times in its chart.
 */
function checkUserPlane(reading, ask, { ue, t_ms, attempt, failure }, steps) {
  const stalls = ask(`SELECT * FROM stalls WHERE ue = ${ue} AND (attempt = ${attempt} OR abs(failure - ${failure}) < 1e-7)`);
  const shownStalls = [...reading.text.matchAll(/Stall: ([\d.,]+) ms/g)].map(([, text]) => value(text));
  for (const { stall_ms } of stalls) near('stall', shownStalls.find((ms) => stall_ms !== null && Math.abs(ms - stall_ms) < 0.001) ?? null, stall_ms, 0.001);
  if (reading.text.includes('This page lacks')) return;

  const span = /From ([\d.]+) to ([\d.]+) s\./.exec(reading.text)?.slice(1).map((text) => Math.round(1000 * Number(text)));
  const during = (/** @type {string} */ column) => `ue = ${ue} AND ${column} BETWEEN ${span?.[0] ?? steps[0]} AND ${span?.[1] ?? steps.at(-1)}`;
  const packets = ask(`SELECT packets.*, delivered_ms - sent_ms AS delay_ms, direction, budget_ms FROM packets JOIN flows USING (run, ue, flow) WHERE ${during('sent_ms')}`);
  if (!span) {
    assert.deepEqual(packets, []);
    return;
  }
  for (const ms of [...steps, ...stalls.filter(({ stall_ms }) => stall_ms).flatMap(({ from_ms, to_ms }) => [from_ms, to_ms])]) {
    assert.ok(ms >= span[0] && ms <= span[1], `${ms} ms is outside ${span}`);
  }
  for (const flow of new Set(packets.map((packet) => packet.flow))) {
    const figure = titled(reading, `Packets of flow ${flow} `), own = packets.filter((packet) => packet.flow === flow);
    assert.ok(figure?.title.includes(own[0].direction) && figure);
    met.add(own[0].direction);
    checkPackets(figure, own, t_ms);
  }

  const segments = ask(`SELECT * FROM segments WHERE ${during('sent_ms')} AND kind = 'data'`);
  if (segments.length) {
    const [sequence, window] = [titled(reading, 'TCP sequence'), titled(reading, 'Congestion window')];
    assert.ok(sequence && window);
    const first = value(sequence.note.split('byte ')[1]);
    drawnAt('segment', sequence, placesOf(sequence, 'segment'), segments.map(({ sent_ms, seq }) => [sent_ms - t_ms, (seq - first) / 1000]));
    near('sent again', stated(sequence.note, 'Sent again') || null, segments.filter(({ resent }) => resent).length || null);
    drawnAt('window', window, marksOf(window, 'window')[0].points, segments.map(({ sent_ms, cwnd }) => [sent_ms - t_ms, cwnd]), false);
    drawnAt('ACK', sequence, marksOf(sequence, 'acks')[0].points, ask(`SELECT * FROM segments WHERE ${during('sent_ms')} AND ${during('received_ms')} AND kind = 'ack'`)
      .map(({ received_ms, seq }) => [received_ms - t_ms, (seq - first) / 1000]), false);
  }

  const frames = ask(`SELECT * FROM frames WHERE ${during('sent_ms')}`), video = titled(reading, 'Frames');
  near('late frames', stated(video?.note ?? '', 'Late'), frames.length ? frames.filter(({ late }) => late).length : null);
  if (video) drawnAt('frame', video, placesOf(video, 'frame'), frames.map(({ sent_ms, delay_ms }) => [sent_ms - t_ms, delay_ms]));

  const blocks = ask(`SELECT * FROM transmissions WHERE ${during('t_ms')} AND NOT (ok AND harq_attempt = 1)`);
  for (const direction of new Set(blocks.map((block) => block.direction))) {
    const harq = titled(reading, `HARQ in the ${direction}`);
    assert.ok(harq);
    drawnAt('block', harq, placesOf(harq, 'block'), blocks.filter((block) => block.direction === direction).map((block) => [block.t_ms - t_ms, block.harq_attempt]));
  }
}

// A failure after the command is its handover's.
const INCIDENTS = `
  SELECT * FROM (
    SELECT ue, coalesce(execute_ms, trigger_ms, decision_ms) AS t_ms, execute_ms NOTNULL AS left, complete_ms, interruption_ms, no_data_ms,
           attempt, NULL AS failure, 0 AS secondary FROM attempts
    UNION ALL
    SELECT ue, lost_ms, 1, NULL, recovered_ms - lost_ms, no_data_ms, NULL, t_ms, 0 FROM losses WHERE cause <> 't304' AND state <> 3
    UNION ALL
    SELECT ue, coalesce(execute_ms, trigger_ms, decision_ms, report_ms), 0, NULL, NULL, NULL, attempt, NULL, 1 FROM secondary_attempts)
  ORDER BY t_ms, ue`;

/** @param {number} seed */
async function checkSeed(seed) {
  const trace = `random${seed}.db`, ask = (/** @type {string} */ query) => sql(trace, query);
  fs.writeFileSync(`${folder}/random.lua`, script(seed));
  hosim('run', 'random.lua', '--trace', 'slots', '-o', trace);
  hosim('report', trace, '-o', `random${seed}.html`);
  const { page, close } = await open(`random${seed}.html`), all = ask(INCIDENTS);
  checkWholeRun(await read(page), ask);

  // Incidents of one instant are left to the list's own tests. The UE with TCP and video comes first.
  const alone = all.filter((one) => all.every((other) => other === one || other.ue !== one.ue || Math.abs(other.t_ms - one.t_ms) > 1e-3));
  const last_ue = Math.max(...alone.map(({ ue }) => ue)), spread = alone.filter((_, i) => i % Math.ceil(alone.length / (VISITS - 1)) === 0);
  for (const incident of new Set([...alone.filter(({ ue, left, t_ms }) => ue === last_ue && left && t_ms > 1000).slice(0, 1), ...spread])) {
    await page.evaluate(`show(document.querySelector('main'), SHOWN.get(document.querySelector('main')).sides, { ue: ${incident.ue}, t_ms: ${incident.t_ms} })`);
    const reading = await read(page);
    try {
      assert.ok(!reading.broken);
      const steps = checkControlPlane(reading, ask, incident, all);
      checkUserPlane(reading, ask, incident, steps);
    } catch (error) {
      throw new Error(`UE ${incident.ue} at ${incident.t_ms} ms`, { cause: error });
    }
  }
  await close();
  fs.rmSync(`${folder}/${trace}`);
}

test("every figure's numbers are the trace's, over random scenarios", async (context) => {
  for (let seed = FIRST_SEED; seed <= LAST_SEED; seed++) await context.test(`seed ${seed}`, () => checkSeed(seed));
  const kinds = ['indicator', 'distribution', 'mast', 'place', 'load', 'pair', 'level', 'secondary change', 'interruption', 'timer', 'step', 'latency', 'downlink', 'uplink', 'packet', 'bar', 'dropped',
    'late', 'HARQ', 'RLC', 'stall', 'segment', 'sent again', 'window', 'ACK', 'frame', 'block'];
  if (!process.env.SEEDS) assert.deepEqual(kinds.filter((kind) => !met.has(kind)), []);
});
