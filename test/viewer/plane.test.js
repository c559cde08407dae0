// The user plane around an incident: where its figures start and end, and what they say of what they lack.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { folder, hosim, sql, open } = require('./browser.js');
const { read, stated, marksOf, placesOf } = require('./figures.js');

/**
 * B leads from 1 s, and A again from 5 s. The UE leaves A after the time-to-trigger and 50 ms.
 * @param {string} name
 * @param {{traffic: string, ttt_ms?: number, execution_ms?: number, level?: string}} story
 */
function play(name, { traffic, ttt_ms = 640, execution_ms = 40, level = 'full' }) {
  fs.writeFileSync(`${folder}/${name}.lua`, `
    local a = cell { levels = { {0, -80}, {1, -80}, {1, -140}, {5, -140}, {5, -80} } }
    cell { levels = { {0, -110}, {1, -110}, {1, -70}, {5, -70}, {5, -110} } }
    ue { cell = a, traffic = { ${traffic} } }
    measurement { sample_ms = 10, period_ms = 10, filter_k = 0 }
    link_failure { enabled = false, lose_signalling = false }
    handover { timing = 'budget', preparation_ms = 50, execution_ms = ${execution_ms}, t304_ms = 10000 }
    simulation { duration_s = 7, policy = policy.a3 { ttt_ms = ${ttt_ms} } }`);
  hosim('run', `${name}.lua`, '--trace', level, '-o', `${name}.db`);
}

/**
 * @param {string} name
 * @param {string[]} words
 */
async function readReport(name, ...words) {
  hosim('report', `${name}.db`, '-o', `${name}.html`, ...words);
  const { page, close } = await open(`${name}.html`), reading = await read(page);
  await close();
  return reading;
}

const EVERY_10_MS = 'traffic.cbr { start_s = 0.005, bytes = 100, interval_ms = 10, budget_ms = 20 }';

test('the packets are drawn from before the first step until after the last, however long that is', async () => {
  for (const execution_ms of [40, 2500]) {
    play(`long${execution_ms}`, { traffic: EVERY_10_MS, execution_ms });
    const figure = (await readReport(`long${execution_ms}`)).figures.find(({ title }) => title.startsWith('Packets'));
    assert.ok(figure);
    const sent = placesOf(figure, 'packet').map(([ms]) => Math.round(ms) + 1690).sort((a, b) => a - b), last = sent[sent.length - 1];
    assert.ok(last >= 1690 + execution_ms + 190);
    assert.deepEqual(sent, Array.from({ length: (last - 805) / 10 + 1 }, (_, i) => 805 + 10 * i));

    // A carries nothing from 1 s, so the worst packet is sent long before the UE leaves.
    const [{ late, worst_ms, worst_sent_ms }] = sql(`long${execution_ms}.db`, `SELECT sum(delivered_ms - sent_ms > 20) AS late,
      max(delivered_ms - sent_ms) AS worst_ms, sent_ms AS worst_sent_ms FROM packets WHERE sent_ms < 4800`);
    assert.ok(worst_sent_ms < 1690 - 200);
    assert.deepEqual([stated(figure.note, 'Delivered late'), stated(figure.note, 'Longest delay')], [late, worst_ms]);
  }
});

test('a page that cannot hold every packet says so, and names one that holds those it lacks', async () => {
  play('flood', { traffic: 'traffic.cbr { bytes = 40, interval_ms = 0.04 }', ttt_ms: 160 });
  hosim('report', 'flood.db', '-o', 'flood.html');
  const { page, close } = await open('flood.html');
  assert.doesNotMatch((await read(page)).text, /lacks/);
  await page.locator('tr[aria-current=true]').press('End');
  const [, words] = /lacks some or all packets of this incident; (--ue 1 --from [\d.]+)/.exec((await read(page)).text) ?? [];
  await close();

  const { figures, text } = await readReport('flood', ...words.split(' ')), figure = figures.find(({ title }) => title.startsWith('Packets'));
  assert.ok(figure);
  assert.doesNotMatch(text, /lacks/);
  const [, from_s, to_s] = (/From ([\d.]+) to ([\d.]+) s/.exec(figure.note) ?? []).map(Number);
  assert.ok(from_s <= 4.8 && to_s >= 5.45);
  assert.ok(Math.abs(placesOf(figure, 'packet').length - (to_s - from_s) / 0.00004) <= 1.01);
});

test('a stall is given at every level, and only flows that a UE has are drawn', async () => {
  for (const level of ['summary', 'events', 'slots']) {
    play(`stall-${level}`, { traffic: `${EVERY_10_MS}, traffic.xr { rate_mbps = 1, direction = 'uplink' }`, level });
    const { figures, text } = await readReport(`stall-${level}`), titles = figures.map(({ title }) => title).join();
    assert.deepEqual([...text.matchAll(/Stall: ([\d.,]+) ms/g)].map(([words]) => stated(words, 'Stall')).sort(),
      sql(`stall-${level}.db`, 'SELECT round(stall_ms, 3) AS ms FROM stalls WHERE attempt = 1').map(({ ms }) => ms).sort());
    assert.deepEqual(['Frames of flow 2 (xr, uplink)', 'Packets of flow 2 (xr, uplink)', 'HARQ', 'TCP'].map((title) => titles.includes(title)),
      [level !== 'summary', level === 'slots', level === 'slots', false]);
    assert.equal(figures.flatMap((figure) => marksOf(figure, 'stall')).length, level === 'slots' ? 2 : 0);
  }
});

test('a handover on a leaving report does not start at the time-to-trigger of an earlier report', async () => {
  fs.writeFileSync(`${folder}/leaving.lua`, `
    local a = cell { levels = { {0, -70}, {1, -70}, {1, -90} } }
    local b = cell { levels = { {0, -100}, {1, -100}, {1, -90} } }
    ue { cell = a, traffic = ${EVERY_10_MS} }
    measurement { sample_ms = 10, period_ms = 10, filter_k = 0 }
    local reports = 0
    simulation { duration_s = 2, policy = policy.lua {
      triggers = { { event = 'a1', threshold_dbm = -80, ttt_ms = 40, report_on_leave = true, report_interval_ms = 0 } },
      decide = function() reports = reports + 1 return reports == 2 and b or nil end } }`);
  hosim('run', 'leaving.lua', '--trace', 'full', '-o', 'leaving.db');
  const steps = (await readReport('leaving')).figures.flatMap((figure) => marksOf(figure, 'step'));
  assert.ok(steps.length > 5);
  for (const { texts } of steps) assert.ok(Number(texts[1]) >= 1, texts.join());
});
