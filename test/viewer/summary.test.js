// What a page says of a link failure, secondary cells, a TCP stall, a light load and a run without packets.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { folder, hosim, sql, open } = require('./browser.js');
const { read, value, stated, marksOf } = require('./figures.js');

/**
 * Runs a scenario and opens its report.
 * @param {string} name
 * @param {string[]} words
 */
async function report(name, ...words) {
  hosim('run', ...words, '-o', `${name}.db`);
  hosim('report', `${name}.db`, '-o', `${name}.html`);
  const { page, close } = await open(`${name}.html`);
  const look = async () => {
    const reading = await read(page);
    assert.ok(!reading.broken);
    return { ...reading, titled: (/** @type {string} */ start) => reading.figures.find(({ title }) => title.startsWith(start)) };
  };
  const visit = async (/** @type {number} */ ue, /** @type {number} */ t_ms) => {
    await page.evaluate((hash) => new Promise((resolve) => {
      window.addEventListener('hashchange', () => resolve(0), { once: true });
      window.location.hash = hash;
    }), `ue=${ue}&t_ms=${t_ms}`);
    return look();
  };
  return { page, close, look, visit, ask: (/** @type {string} */ query) => sql(`${name}.db`, query) };
}

test('a link failure\'s chart has the expiries, then the lost reports, then an arrow to the new cell', async () => {
  const { page, close, visit, ask } = await report('summary-queued', 'street_grid', '--policy', 'mro', 'simulation.duration_s=20');
  const [{ ue, t_ms, lost }] = ask(`SELECT ue, t_ms, count(*) AS lost FROM events JOIN losses USING (ue, t_ms)
    WHERE kind = 'report_lost' AND cause = 't310' AND class = 'too_late' AND recovered_ms NOTNULL GROUP BY 1, 2 HAVING lost > 1 ORDER BY 2`);
  const { titled, text } = await visit(ue, t_ms), steps = marksOf(titled(`UE ${ue} at`), 'step').map(({ texts }) => texts);
  assert.deepEqual(steps.filter(([, at]) => Math.round(1000 * value(at)) === t_ms).map(([, , words]) => words),
    ['T310 expires', `Lost: ${lost} A3 reports`, 'T311 starts', 'T311 stops', 'Re-establishment request']);
  const expiries = ask(`SELECT printf('%.3f Time-to-trigger expires (A3, cell %d)', t_ms / 1000, peer) AS step FROM events
    WHERE ue = ${ue} AND kind = 'ttt_expiry' AND t_ms <= ${t_ms} AND t_ms > (SELECT max(t_ms) FROM events
      WHERE ue = ${ue} AND t_ms < ${t_ms} AND kind IN ('attach', 'measurement_report')) ORDER BY rowid`).map(({ step }) => step);
  assert.ok(expiries.length);
  assert.deepEqual(steps.map(([, at, words]) => `${at} ${words}`).filter((step) => step.includes('Time-to-trigger')).slice(-expiries.length), expiries);
  assert.equal(await page.locator('.step:has-text("Re-establishment request") path').count(), 2);
  assert.match(titled('Faults by pair')?.note ?? '', /ping-pong counts for the first of its two handovers/);
  assert.match(text, /This run has no traffic/);
  assert.doesNotMatch(text, /each packet|fluid/);
  await close();
});

test('a run with only fluids promises no packets, and one without secondary cells has no indicators of them', async () => {
  fs.writeFileSync(`${folder}/summary-fluid.lua`, `
    local a = cell { levels = { {0, -80} } }
    cell { levels = { {0, -100}, {1, -100}, {1, -75} } }
    ue { cell = a, traffic = traffic.full_buffer {} }
    simulation { duration_s = 3, policy = policy.a3 {} }`);
  const { close, look } = await report('summary-fluid', 'summary-fluid.lua'), { text, numbers, row } = await look();
  assert.equal(row.length, 7);
  assert.match(text, /All the traffic is fluid/);
  assert.doesNotMatch(`${text} ${numbers}`, /each packet|no traffic|SCG|SCell/);
  await close();
});

test('secondary cells have indicators, and the list has a change\'s execution time and stall', async () => {
  const { close, visit, ask } = await report('summary-dual', 'en_dc', 'simulation.duration_s=8');
  const [change] = ask(`SELECT ue, execute_ms, round(execution_ms, 2) AS execution_ms, max(stall_ms) AS stall_ms
    FROM secondary_attempts JOIN stalls USING (ue, attempt) WHERE kind = 'scg_change' AND outcome = 'success'`);
  const { row, numbers } = await visit(change.ue, change.execute_ms), shown = Object.fromEntries(numbers);
  assert.ok(Math.abs(value(row[7]) - change.execution_ms) < 0.011 && Math.abs(value(row[8]) - change.stall_ms) < 0.0051, row.join());
  const [summary] = ask(`SELECT scg_additions AS "SCG additions", scg_changes AS "PSCell changes", scg_releases AS "SCG releases",
    scg_failures AS "SCG failures", mean_scg_execution_ms AS "SCG execution", mean_scg_stall_ms AS "SCG stall", 100 * scg_ratio AS "time with a PSCell" FROM summary`);
  for (const [name, traced] of Object.entries(summary)) assert.ok(Math.abs(value(shown[name]) - traced) < 0.0501, name);
  await close();
});

test('the list has a handover\'s stall without secondary cells too', async () => {
  const { page, close, look, ask } = await report('summary-listed', 'lessons/tcp', '--trace', 'summary'), { row } = await look();
  const [{ stall_ms }] = ask('SELECT stall_ms FROM stalls');
  assert.deepEqual((await page.locator('.incidents th').allTextContents()).slice(6), ['No data (ms)', 'Stall (ms)']);
  assert.ok(Math.abs(value(row[7]) - stall_ms) < 0.0051, row.join());
  await close();
});

test('the TCP figure marks its flow\'s stall', async () => {
  const { close, look, ask } = await report('summary-stalled', 'lessons/tcp', 'forwarding=false', '--trace', 'full');
  const [{ from_ms, to_ms, stall_ms }] = ask(`SELECT from_ms - execute_ms AS from_ms, to_ms - execute_ms AS to_ms, round(stall_ms, 3) AS stall_ms
    FROM stalls JOIN attempts USING (ue, attempt) ORDER BY execute_ms, flow`);
  const figure = (await look()).titled('TCP sequence'), [{ points: [[from], [to]] }] = marksOf(figure, 'stall');
  assert.ok(Math.abs(from - from_ms) < 0.5 && Math.abs(to - to_ms) < 0.5);
  assert.equal(stated(figure?.note ?? '', 'Stall'), stall_ms);
  await close();
});

test('a light load is shaded on a scale of its own, which the caption gives', async () => {
  const { page, close, look, ask } = await report('summary-light', 'highway'), figure = (await look()).titled('Load of the');
  const [{ most }] = ask(`SELECT 100 * round(max(load), 3) AS most FROM loads WHERE direction = '${figure?.title.split(/[ ,]/)[3]}'`);
  const top = value(figure?.note.split('from 0 to ')[1] ?? '');
  assert.ok(most < 10 && top >= most - 1e-9 && top <= 2 * most, `${top} for ${most}`);
  assert.equal(value(figure?.keys.at(-1) ?? ''), top);
  // Red falls from 243 to 0 along the scale, and the greatest load is at least half way.
  const reds = await page.locator('.load').evaluateAll((steps) => steps.map((step) => parseFloat((step.getAttribute('fill') ?? '').slice(4))));
  assert.ok(Math.min(...reds) < 150);
  await close();
});

test('a failure after the access is part of its handover, and at any level RLC gives up', async () => {
  fs.writeFileSync(`${folder}/summary-rlc.lua`, `
    local a = cell { levels = { {0, -80} } }
    local b = cell { levels = { {0, -100}, {1, -100}, {1, -75} } }
    ue { cell = a }
    measurement { period_ms = 10, filter_k = 0 }
    handover { timing = "budget", preparation_ms = 50, execution_ms = 40, max_retransmissions = 16 }
    at(1.249, function() b:off() end)
    simulation { duration_s = 3, policy = policy.a3 { ttt_ms = 160 } }`);
  const { page, close, look, ask } = await report('summary-rlc', 'summary-rlc.lua', '--trace', 'summary'), { row, titled } = await look();
  assert.deepEqual(ask('SELECT cause, state FROM failures').map(Object.values), [['rlc', 3]]);
  assert.equal(await page.locator('.incidents tbody tr').count(), 1);
  assert.equal(row[4], 'failed: RLC, too early');
  assert.ok(marksOf(titled('UE 1 at'), 'step').some(({ texts }) => texts[2] === 'RLC gives up'));
  await close();
});

test('a run with a download and a game has their indicators', async () => {
  const { close, look, ask } = await report('summary-commute', 'commute', 'simulation.duration_s=6');
  const shown = Object.fromEntries((await look()).numbers);
  const [summary] = ask(`SELECT 100 * late_frame_ratio AS "frames late", tcp_goodput_mbps AS "TCP goodput", mean_stall_ms AS "mean stall" FROM summary`);
  for (const [name, traced] of Object.entries(summary)) assert.ok(Math.abs(value(shown[name]) - traced) < 0.0501, name);
  assert.ok(!('call MOS' in shown));
  await close();
});
