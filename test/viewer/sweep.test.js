'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { SOURCE, folder, hosim, sql, open } = require('./browser.js');

/** @typedef {import('playwright-core').Page} Page */

const PING_PONG = path.join(SOURCE, 'scenarios/lessons/ping_pong.lua');

/** @param {Page} page @param {RegExp} title */
const figureOf = (page, title) => page.locator('figure').filter({ has: page.getByRole('img', { name: title }) });

/** Each mark's words and place. @param {import('playwright-core').Locator} figure */
const marksOf = (figure) => figure.locator('.point').evaluateAll((marks) => marks.map((mark) => {
  const [x, y] = (mark.getAttribute('transform')?.match(/-?[\d.]+/g) ?? []).map(Number);
  return { text: mark.querySelector('title')?.textContent ?? '', x, y };
}));

/** @param {string} name @param {string[]} words */
function openSweep(name, ...words) {
  hosim('sweep', ...words, '-o', `${name}.db`);
  hosim('report', `${name}.db`, '-o', `${name}.html`);
  return open(`${name}.html`);
}

const openPolicies = () => openSweep('policies', path.join(SOURCE, 'scenarios/highway.lua'), 'speed_kmh=90,150',
  'simulation.duration_s=60', 'carrier.interference=full', '--policy', 'a3,a2a4,hindsight', 'policy.a3.ttt_ms=40,480',
  'policy.hindsight.price_mbit=0.5,8', '--seeds', '3');

test('the table of a sweep is that of hosim compare, and sorts', async () => {
  const { page, close } = await openPolicies();
  const printed = hosim('compare', 'policies.db', '--markdown').split('\n').filter((line) => line.startsWith('|')).slice(2)
    .map((line) => line.split('|').slice(1, -1).map((cell) => cell.trim().replace(/\\/g, '').replace(/^-$/, '–')));
  const shown = await page.locator('tbody tr').evaluateAll((lines) => lines.map((line) => [...line.children].map((cell) => cell.textContent)));
  assert.equal(shown.length, 10);
  assert.deepEqual(shown.map((line) => line.map((text) => text?.replace(/(\d),(\d{3})/g, '$1$2'))), printed);

  await page.getByRole('button', { name: 'handovers', exact: true }).focus();
  await page.keyboard.press('Enter');
  await page.keyboard.press('Enter');
  const [{ most }] = sql('policies.db', 'SELECT max(mean) AS most FROM (SELECT avg(handovers) AS mean FROM summary GROUP BY policy, overrides)');
  assert.equal(Math.round(parseFloat(await page.locator('tbody td').nth(5).innerText())), Math.round(most));
  await close();
});

test('a sweep opens on an indicator in which its settings differ', async () => {
  fs.writeFileSync(path.join(folder, 'once.lua'), `cell { levels = { { 0, -80 }, { 2, -94 } } } cell { levels = { { 0, -90 } } }
    ue {} simulation { duration_s = 3, policy = policy.a3 { ttt_ms = 0, offset_db = 0, hysteresis_db = 0 } }`);
  const { page, close } = await openSweep('once', 'once.lua', 'handover.execution_ms=30,60');
  assert.equal(await page.getByLabel('Indicator').first().inputValue(), 'success_interruption_ms');
  await close();
});

test('the lines follow the menus, and stand where their own SQL says', async () => {
  const { page, close } = await openPolicies();
  const figure = figureOf(page, /against speed/);
  await figure.getByLabel('Indicator').selectOption('mean_sinr_db');
  await figure.locator('[data-key="policy.a3.ttt_ms"]').selectOption('480');

  /** @type {Record<string, any>[]} */
  const rows = JSON.parse(hosim('query', 'policies.db', '--json', await figure.locator('pre').innerText()));
  const marks = (await marksOf(figure)).map(({ text, y }) => {
    const [, words, mean, half] = /(.*): (\S+) ± (\S+)/.exec(text.replace('−', '-')) ?? [];
    const row = rows.find(({ policy, overrides }) => words.split(' ').every((word) => word === policy || overrides.includes(word)));
    assert.ok(row, text);
    assert.ok(Math.abs(Number(mean) - row.mean) <= row.half / 20 && Math.abs(Number(half) - row.half) <= row.half / 20, text);
    return { y, mean: row.mean };
  }).sort((a, b) => a.mean - b.mean);
  assert.equal(marks.length, 6);
  const slope = (marks[5].y - marks[0].y) / (marks[5].mean - marks[0].mean);
  assert.ok(slope < 0);
  for (const { y, mean } of marks) assert.ok(Math.abs(y - marks[0].y - slope * (mean - marks[0].mean)) < 0.01);
  assert.match(await figure.locator('svg').textContent() ?? '', /for a3.ttt_ms=480.*Speed \(km\/h\).*Mean SINR \(dB\)/);
  await close();
});

test('no policy is above the bound, and only hindsight may touch it', async () => {
  const { page, close } = await openPolicies();
  const figure = figureOf(page, /frontier/), marks = await marksOf(figure);
  const edge = (await figure.locator('.bound').getAttribute('d') ?? '').slice(1).split('L').map((pair) => pair.split(',').map(Number));

  assert.equal(marks.length, 5);
  for (const { text, x, y } of marks) {
    const i = edge.findIndex(([at]) => at > x), [[x0, y0], [x1, y1]] = edge.slice(i - 1);
    const below = y - y0 - (y1 - y0) * (x - x0) / (x1 - x0);
    assert.ok(below > (text.includes('hindsight') ? -0.5 : 0), `${text}: ${below}`);
  }
  await close();
});

test('every choice of axes draws, with nothing undefined', async () => {
  const { page, close } = await openPolicies();
  const lines = page.locator('figure').first();

  for (const name of await lines.locator('[data-key=Against] option').allTextContents()) {
    await lines.locator('[data-key=Against]').selectOption(name);
    assert.ok(await lines.locator('.point').count() >= 3, name);
    assert.doesNotMatch(await page.locator('main').evaluate((main) => new XMLSerializer().serializeToString(main)), /NaN|undefined/, name);
  }
  await close();
});

test('the heat map shows where a sine stays above the hysteresis for the time-to-trigger', async () => {
  const { page, close } = await openSweep('heat', PING_PONG, 'hysteresis_db=1,2,3', 'ttt_ms=200,440,600,760');
  const cells = await marksOf(figureOf(page, /by hysteresis and TTT/));

  assert.equal(new Set(cells.map(({ x, y }) => `${x},${y}`)).size, 12);
  for (const { text } of cells) {
    const [hysteresis, ttt, handovers] = (text.match(/[\d.]+/g) ?? []).map(Number);
    assert.equal(handovers > 0, ttt < 800 * (1 - 2 / Math.PI * Math.asin(hysteresis / 4)), text);
  }
  await close();
});

test('seeds of one setting give a table', async () => {
  const { page, close } = await openSweep('seeds', PING_PONG, '--seeds', '2');
  assert.deepEqual((await page.locator('tbody td').allTextContents()).slice(0, 3), ['2', '10 ± 0', '9 ± 0']);
  await close();
});

test('the names and values of a sweep stay text', async () => {
  const names = ['</script><img src=x>', "'; DROP TABLE runs; --", '__proto__'];
  fs.writeFileSync(path.join(folder, '<b>.lua'), `include(${JSON.stringify(PING_PONG)})
    local word = param("word", "")
    at(1, function() metric(word, 7) end)`);
  hosim('sweep', '<b>.lua', `word=${names.join(',')}`, 'ttt_ms=0,100', '-o', 'words.db');
  hosim('report', 'words.db', '2 * handovers AS <i>twice</i>', '-o', 'words.html');
  const { page, close } = await open('words.html');

  assert.equal(await page.locator('h1').innerText(), 'A sweep of <b>.lua');
  assert.equal(await page.locator('th').last().innerText(), '<i>twice</i>');
  for (const name of names) {
    await page.getByLabel('Indicator').first().selectOption(name);
    assert.deepEqual((await marksOf(page.locator('figure').first())).map(({ text }) => text),
      [0, 100].map((ttt) => `ttt_ms=${ttt} word=${name}: 7`));
  }
  assert.equal(await page.locator('main img, main b, main i, main script').count(), 0);
  await close();
});
