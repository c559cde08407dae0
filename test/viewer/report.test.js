// The report of a run, against what SQLite says and what the scenario's own delays add up to.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { SOURCE, folder, hosim, sql, open, saved } = require('./browser.js');

/** @typedef {import('playwright-core').Page} Page */

const NAMES = ['</script><script>document.title = 1</script><!--', "'; DROP TABLE cells; @DATA@"];

// B leads from 1 s, A again from 1.5 s, and from 3 s A is too weak to carry a report.
const STORY = `
local a = cell { name = [[${NAMES[0]}]], levels = { {0, -80}, {3, -80}, {3, -150} } }
cell { name = [[${NAMES[1]}]], levels = { {0, -90}, {1, -90}, {1, -76}, {1.5, -76}, {1.5, -84} } }
ue { cell = a, traffic = traffic.cbr { bytes = 100, interval_ms = 10, rlc = 'um' } }
measurement { sample_ms = 10, period_ms = 10, filter_k = 0 }
handover { preparation_ms = 50, execution_ms = 40 }
simulation { duration_s = 6, policy = policy.a3 { offset_db = 2, hysteresis_db = 1, ttt_ms = 160 } }`;
fs.writeFileSync(`${folder}/story.lua`, STORY);

/**
 * Runs a scenario into NAME.db, and opens its report.
 * @param {string} name
 * @param {string[]} words
 */
function report(name, ...words) {
  hosim('run', ...words, '-o', `${name}.db`);
  hosim('report', `${name}.db`, '-o', `${name}.html`);
  return open(`${name}.html`);
}

/** @param {string} text */
const value = (text) => parseFloat(text.replace('−', '-').replaceAll(',', ''));

/**
 * The texts of the children of each element that matches.
 * @param {Page} page
 * @param {string} selector
 */
const parts = (page, selector) => page.$$eval(selector, (nodes) => nodes.map((node) => (
  [...node.children].map((child) => child.textContent ?? '').filter(Boolean))));

/** @param {Page} page */
const chosenTime = async (page) => value(await page.locator('tr[aria-current=true] td').first().innerText());

/** @param {Page} page */
const phases = async (page) => (await parts(page, '.phase')).map(([text]) => value(text));

/**
 * Chooses every listed incident in turn, and gives the times of its steps and its phases.
 * @param {Page} page
 * @param {number} count
 */
const visit = (page, count) => page.evaluate((most) => Array.from({ length: most }, () => {
  const texts = (/** @type {string} */ selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent ?? '');
  const seen = {
    row: texts('tr[aria-current=true] td'), steps: texts('.step text:last-of-type'), times: texts('.step text:first-of-type'),
    instants: texts('.step .instant'), phases: texts('.phase text'), broken: /NaN|undefined|Infinity/.test(new XMLSerializer().serializeToString(document.querySelector('main') ?? document)),
  };
  document.querySelector('tr[aria-current=true]')?.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowDown' }));
  return seen;
}), count);

test('a report gives the numbers that SQL gives, by click and by keyboard', async () => {
  const { page, close } = await report('road', `${SOURCE}/scenarios/highway.lua`, '--trace', 'full');
  const [summary] = sql('road.db', 'SELECT * FROM summary'), attempts = sql('road.db', 'SELECT * FROM attempts');
  const numbers = Object.fromEntries((await parts(page, '.numbers div')).map(([name, text]) => [name, value(text)]));
  assert.equal(numbers.handovers, summary.handovers);
  assert.equal(numbers['interruption by a success'], Number(summary.success_interruption_ms.toFixed(1)));
  assert.equal(numbers['mean packet delay'], Number(summary.mean_delay_ms.toFixed(1)));
  assert.deepEqual((await parts(page, 'tbody tr')).map(([time]) => value(time)), attempts.map(({ execute_ms }) => execute_ms / 1000));

  await page.locator('tbody tr').nth(3).click();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  const { entered_ms, execute_ms, complete_ms, target } = attempts[5];
  assert.equal(await chosenTime(page), execute_ms / 1000);
  assert.deepEqual((await parts(page, '.step')).map(([time]) => value(time)), sql('road.db', `
    SELECT t_ms - ${entered_ms} AS ms FROM events WHERE t_ms BETWEEN ${entered_ms} AND ${complete_ms + 4}
    AND coalesce(peer, ${target}) = ${target}`).map(({ ms }) => ms));

  await page.locator('svg[aria-label=Map] .incident').last().click();
  assert.equal(await chosenTime(page), attempts[attempts.length - 1].execute_ms / 1000);

  // The SQL that it shows runs as it stands, and gives the rows that it holds.
  const { sets } = JSON.parse(await page.locator('#data').textContent() ?? '');
  for (const set of Object.values(sets)) assert.equal(sql('road.db', set.sql).length, set.rows.length, set.sql);
  for (const [, ms, , share] of sets.stay.rows) {
    assert.ok(Math.abs(sql('road.db', `SELECT avg(stay_ms <= ${ms}) AS share FROM stays`)[0].share - share) < 1e-12);
  }
  await close();
});

test('scripted cells are drawn, their names stay text, and figures are saved', async () => {
  const { page, close } = await report('story', 'story.lua', '--trace', 'full');
  const listed = await parts(page, 'tbody tr');
  assert.deepEqual(listed.map((row) => value(row[7])), sql('story.db', 'SELECT round(stall_ms, 2) AS ms FROM stalls ORDER BY from_ms').map(({ ms }) => ms));
  assert.deepEqual(listed.map((row) => row.slice(0, 7)), [
    ['1.210', '1', NAMES[0], NAMES[1], 'success', '40', '40'], ['1.710', '1', NAMES[1], NAMES[0], 'ping-pong', '40', '40'],
    [(sql('story.db', 'SELECT t_ms FROM losses')[0].t_ms / 1000).toFixed(3), '1', NAMES[0], NAMES[1], 'link failure: too late', '250', '1,440']]);
  assert.equal(await page.title(), 'story.db · hosim');
  assert.equal(await page.locator('script').count(), 2);
  assert.equal(await page.locator('.cell').count(), 2);
  assert.deepEqual((await phases(page)).slice(0, 2), [160, 50]);
  assert.deepEqual((await page.locator('.timer title').allTextContents()).slice(0, 2),
    ['Time-to-trigger: 160 ms from 1.000 s', 'Time-to-trigger: 160 ms from 1.500 s']);

  // The threshold lies the offset and the hysteresis above the serving cell's −80 dBm.
  const [bar, tick80, tick100] = await page.$eval('.threshold', (path) => {
    const ticks = [...path.closest('svg')?.querySelectorAll('.tick') ?? []];
    const y = (/** @type {string} */ text) => /** @type {SVGGElement} */ (ticks.find((tick) => tick.textContent === text)).transform.baseVal[0].matrix.f - 0.5;
    return [/** @type {SVGPathElement} */ (path).getPointAtLength(0).y, y('−80'), y('−100')];
  });
  assert.ok(Math.abs(-80 - 20 * (bar - tick80) / (tick100 - tick80) + 77) < 0.1);

  await page.locator('tbody tr').last().click();
  assert.deepEqual(await phases(page), [1000, 250]);
  await page.getByLabel('Curves').selectOption('Serving SINR');
  assert.match(await page.locator('.timer title').last().textContent() ?? '', /^T310: 1,000 ms/);

  for (const [label, start] of [['Save SVG', /^<svg xmlns.*&lt;\/script&gt;/], ['Save PNG', /^.PNG/]]) {
    assert.match((await saved(page.getByText(String(label)).first())).toString('latin1'), /** @type {RegExp} */ (start));
  }
  assert.match(await page.locator('meta[http-equiv]').getAttribute('content') ?? '', /^default-src 'none'.*connect-src 'none'/);

  // New data keeps the selection, on both sides.
  await page.evaluate("{ const data = JSON.parse(d3.select('#data').text()); show(document.querySelector('main'), [data, { ...data }]); }");
  assert.deepEqual(await phases(page), [1000, 250, 1000, 250]);
  await close();
});

test('each level works, and names the level that would show more', async () => {
  for (const [level, hinted] of Object.entries({ summary: ['events', 'full'], events: ['full'] })) {
    const { page, close } = await report(level, 'story.lua', '--trace', level);
    const text = (await page.locator('.limit').allTextContents()).join();
    assert.deepEqual(['events', 'full'].filter((name) => text.includes(`--trace ${name} would add`)), hinted);
    assert.deepEqual((await phases(page)).slice(0, 2), [160, 50]);
    assert.deepEqual(await page.locator('.stay title').allTextContents(), [...NAMES, ...NAMES]);
    await close();
  }
  const { page, close } = await report('still', 'story.lua', 'simulation.duration_s=0.5');
  assert.equal(await page.getByText('There were none.').count(), 1);
  await close();
});

test('the steps of every kind and outcome are in order, and add up', async () => {
  for (const kind of ['basic', 'conditional', 'daps', 'ltm']) {
    const { page, close } = await report(kind, `${SOURCE}/scenarios/kinds.lua`, `kind=${kind}`, 'ues=2', 'simulation.duration_s=16', 'ttt_ms=320');
    await page.locator('tr[aria-current=true]').press('Home');
    for (const { row, steps, times, instants, phases: lengths, broken } of await visit(page, 5)) {
      const offsets = times.map(value), about = `${kind}: ${row}: ${steps}`;
      assert.ok(!broken, about);
      assert.deepEqual(offsets, [...offsets].sort((a, b) => a - b), about);
      if (!/success|ping-pong/.test(row[4])) continue;
      assert.equal(steps.filter((step) => step === 'Handover complete').length, 1, about);
      assert.ok(Math.abs(1000 * (value(instants[steps.indexOf('Handover complete')]) - value(row[0])) - value(row[5])) < 1.01, about);
      assert.ok(Math.abs(lengths.map(value).reduce((a, b) => a + b) - offsets[steps.lastIndexOf('Acknowledge')] + offsets[0]) < 0.05, about);
    }
    await close();
  }
});
