// Buildings, coverage, faults, offsets, load, beams and secondary cells, against what SQLite says.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { folder, hosim, sql, open } = require('./browser.js');

/** @typedef {import('playwright-core').Page} Page */

/**
 * Runs a scenario, and opens its report. `ask` queries its trace.
 * @param {string} name
 * @param {string[]} words
 */
async function report(name, ...words) {
  hosim('run', ...words, '-o', `${name}.db`);
  hosim('report', `${name}.db`, '-o', `${name}.html`);
  return { ...await open(`${name}.html`), ask: (/** @type {string} */ query) => sql(`${name}.db`, query) };
}

/** The numbers in a text. @param {string} text */
const numbersIn = (text) => (text.replaceAll('−', '-').replace(/(\d),(\d)/g, '$1$2').match(/-?\d+(\.\d+)?/g) ?? []).map(Number);

/**
 * @param {Page} page
 * @param {string} selector
 */
const tips = async (page, selector) => (await page.locator(`${selector} title`).allTextContents()).map(numbersIn);

/**
 * @param {number[]} shown
 * @param {number[]} stored
 * @param {number} tolerance
 */
function assertNear(shown, stored, tolerance) {
  assert.ok(stored.length && shown.length === stored.length && shown.every((value, i) => Math.abs(value - stored[i]) <= tolerance), `${shown}\n${stored}`);
}

test('buildings and coverage lie where the axes say, and failures add up', async () => {
  const { page, close, ask } = await report('streets', 'street_grid', 'cars=8', 'simulation.duration_s=60');
  const points = ask('SELECT x_m, y_m, sinr_db FROM coverage WHERE rowid % 97 = 0');
  const seen = await page.$eval('svg[aria-label=Map]', (svg, wanted) => {
    const ticks = [...svg.querySelectorAll('.tick')], tick = (/** @type {string} */ text) => ticks.filter((each) => each.textContent === text)
      .map((each) => /** @type {DOMMatrix} */ (/** @type {SVGGElement} */ (each).getScreenCTM()));
    const [[x0, y0], [x1, y1]] = [tick('0'), tick('1,000')];
    const inside = (/** @type {string} */ selector, /** @type {number} */ x_m, /** @type {number} */ y_m) => [...svg.querySelectorAll(selector)].find((node) => {
      const path = /** @type {SVGPathElement} */ (node);
      // D3 shifts its ticks by half a pixel.
      const point = new DOMPoint(x0.e - 0.5 + (x1.e - x0.e) * x_m / 1000, y0.f - 0.5 + (y1.f - y0.f) * y_m / 1000);
      return path.isPointInFill(point.matrixTransform(path.getScreenCTM()?.inverse()));
    });
    const key = (/** @type {?string | undefined} */ fill) => svg.querySelector(`.key path[fill="${fill}"] + text`)?.textContent ?? '';
    return {
      built: [[50, 50], [100, 50], [950, 250], [950, 300]].map(([x_m, y_m]) => !!inside('.building', x_m, y_m)),
      keys: wanted.map(({ x_m, y_m }) => key(inside('.coverage', x_m, y_m)?.getAttribute('fill'))),
      steps: [...svg.querySelectorAll('.key text')].map((text) => text.textContent ?? '').filter((text) => text.startsWith('≥')),
    };
  }, points);
  assert.equal(await page.locator('svg[aria-label=Map] .building').count(), 100);
  assert.deepEqual(seen.built, [true, false, true, false]);
  assert.ok(points.length > 50 && seen.steps.length > 1);
  points.forEach(({ sinr_db }, i) => assert.equal(seen.keys[i].replace(/^SINR.*/, ''),
    seen.steps.filter((step) => numbersIn(step)[0] <= Number(sinr_db.toFixed(1))).at(-1) ?? ''));

  const places = await tips(page, '.place'), [{ failures, x_m, y_m }] = ask('SELECT count(*) AS failures, avg(x_m) AS x_m, avg(y_m) AS y_m FROM losses');
  const total = (/** @type {(place: number[]) => number} */ part) => places.reduce((sum, place) => sum + part(place), 0);
  assert.equal(total(([count]) => count), failures);
  assertNear([1, 2].map((axis) => total((place) => place[0] * place[axis]) / failures), [x_m, y_m], 0.06);

  await page.getByLabel('Coverage').selectOption('Where UEs went');
  assert.equal(await page.getByText('where UEs went, and no prediction').count(), 1);
  await close();
});

test('each pair has its faults, and the offsets that mro chose', async () => {
  const { page, close, ask } = await report('robust', 'roads', '--policy', 'mro', 'duration_s=40', '--trace', 'summary');
  const pairs = await page.$$eval('.pair', (nodes) => nodes.map((node) => [...node.children].map((child) => child.textContent ?? '')));
  assert.equal(pairs.length, 12);
  for (const [name, ...rest] of pairs) {
    const [source, target] = numbersIn(name), [offset_db] = numbersIn(rest.pop() ?? '');
    const [counts] = ask(`SELECT too_late AS "Too late", too_early AS "Too early", wrong_cell AS "Wrong cell", ping_pongs AS "Ping-pong"
      FROM cell_pairs WHERE source = ${source} AND target = ${target}`);
    assert.deepEqual(rest, Object.entries(counts).filter(([, count]) => count).map(([label, count]) => `${label}: ${count}`));
    assertNear([offset_db], [ask(`SELECT offset_db FROM offsets WHERE cell = ${source} AND neighbour = ${target}`).at(-1)?.offset_db ?? 0], 0.006);
  }
  await page.locator('.pair text').nth(4).click();
  const [a, b] = numbersIn(pairs[2][0]);
  assertNear((await tips(page, '.offset')).flat(), ask(`SELECT cell, neighbour, offset_db, t_ms / 1000 AS t_s FROM offsets
    WHERE (cell, neighbour) IN (VALUES (${a}, ${b}), (${b}, ${a})) ORDER BY cell <> ${a}, rowid`).flatMap(Object.values), 0.006);
  await close();
});

test('the load is each second\'s, or in a long run the mean with idle seconds counted', async () => {
  const spot = await report('spot', 'hot_spot', 'simulation.duration_s=4');
  assertNear((await tips(spot.page, '.load')).flat(),
    spot.ask("SELECT cell, t_ms / 1000, 100 * load, ues FROM loads WHERE direction = 'downlink' ORDER BY cell, t_ms").flatMap(Object.values), 0.051);
  await spot.page.locator('figure:has(.load)').getByLabel('Shade by').selectOption('UEs');
  assert.deepEqual((await tips(spot.page, '.load[fill="rgb(0, 63, 102)"]')).map(([cell, t_s]) => ({ cell, t_s })), spot.ask(`
    SELECT cell, t_ms / 1000 AS t_s FROM loads WHERE direction = 'downlink' AND ues = (SELECT max(ues) FROM loads) ORDER BY 1, 2`));
  await spot.close();

  fs.writeFileSync(`${folder}/long.lua`, 'cell {} ue { x_m = 50, stop_s = 301, traffic = traffic.full_buffer {} } '
    + 'ue { x_m = 50, start_s = 400, traffic = traffic.full_buffer {} } simulation { duration_s = 451 }');
  const { page, close, ask } = await report('long', 'long.lua');
  const steps = await tips(page, '.load');
  assert.equal(steps.at(-1)?.[1], 451);
  assertNear(steps.map(([, , percent]) => percent), ask(`SELECT 100 * total(load) / iif(t_ms > 450000, 1, 3) AS percent FROM loads
    WHERE direction = 'downlink' GROUP BY ceil(t_ms / 3000)`).map(({ percent }) => percent), 0.051);
  await close();
});

/**
 * Holds the pieces of UE 1's lane to the samples, which the page does not use where it has exact times.
 * @param {Page} page
 * @param {string} lane
 * @param {Record<string, any>[]} samples Each with `t_ms`, and the numbers that start a piece's tip.
 */
async function assertLane(page, lane, samples) {
  const pieces = await tips(page, `.lane[aria-label="${lane}"]`);
  assert.ok(samples.length > 20 && pieces.length > 1, lane);
  for (const { t_ms, ...held } of samples) {
    const over = pieces.filter((piece) => piece[piece.length - 2] <= t_ms / 1000 && t_ms / 1000 <= piece[piece.length - 1]);
    assert.ok(over.some((piece) => Object.values(held).every((value, i) => piece[i] === value)), `${lane} at ${t_ms}: ${Object.values(held)}; ${over.join(' | ')}`);
  }
}

test('the lane of beams agrees with every sample', async () => {
  const { page, close, ask } = await report('beams', 'fr2_mobility', 'cars=1', 'simulation.duration_s=20');
  await assertLane(page, 'Beam', ask('SELECT t_ms, beam, cell FROM samples WHERE cell NOTNULL'));
  await close();
});

const AGGREGATED = `
local low, high = carrier { freq_mhz = 800 }, carrier { freq_mhz = 2600 }
cell { carrier = low, levels = { {0, -60} } }
cell { carrier = high, name = '<b>first</b>', levels = { {0, -80}, {3, -80}, {4, -130} } }
cell { carrier = high, levels = { {0, -100}, {2, -100}, {3, -75}, {6, -75}, {7, -130} } }
ue {}
carrier_aggregation { carriers = { high } }
simulation { duration_s = 10 }`;

test('an SCell is added, changed and released in its lane and in the list', async () => {
  fs.writeFileSync(`${folder}/aggregated.lua`, AGGREGATED);
  for (const level of ['summary', 'events']) {
    const { page, close, ask } = await report(`aggregated_${level}`, 'aggregated.lua', '--trace', level);
    const [add, change, release] = ask('SELECT execute_ms, complete_ms FROM secondary_changes');
    const shown = await page.locator('.lane title').allTextContents();
    assert.match(shown[0], /^<b>first<\/b>: /);
    assertNear(shown.flatMap((tip) => numbersIn(tip).slice(-2)),
      [add.complete_ms, change.execute_ms, change.complete_ms, release.execute_ms].map((ms) => ms / 1000), 0.00051);
    assert.deepEqual(await page.locator('tbody td:nth-child(5)').allTextContents(), ['SCell addition', 'SCell change', 'SCell release']);
    await page.locator('svg[aria-label^=Beams] .incident').nth(1).click();
    assert.match(await page.locator('svg:has(.step)').textContent() ?? '', /SCell change.*Master.*Old SCell.*Decision.*Reconfiguration/);
    await close();
  }
});

test('every change of a PSCell can be chosen, and has its own messages', async () => {
  const { page, close, ask } = await report('dual', 'en_dc', 'cars=3', 'simulation.duration_s=23');
  await page.getByLabel(/^UE \d*$/).selectOption('1');
  await assertLane(page, 'PSCell', ask('SELECT t_ms, cell FROM secondary_samples WHERE ue = 1'));
  await assertLane(page, 'Beam', ask('SELECT t_ms, beam, cell FROM secondary_samples WHERE ue = 1'));

  const changes = ask(`SELECT ue, kind, cause, entered_ms, report_ms, complete_ms, coalesce(execute_ms, decision_ms) AS t_ms,
    (SELECT count(*) FROM events e WHERE e.attempt = c.attempt) AS own FROM secondary_attempts c ORDER BY t_ms, ue`);
  const [{ count }] = ask('SELECT (SELECT count(*) FROM attempts) + (SELECT count(*) FROM secondary_attempts) AS count');
  await page.locator('tr[aria-current=true]').press('Home');
  const seen = (await page.evaluate((most) => Array.from({ length: most }, () => {
    const texts = (/** @type {string} */ selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent ?? '');
    const now = { row: texts('tr[aria-current=true] td'), steps: texts('.step text:last-of-type'), phases: texts('.phase text') };
    document.querySelector('tr[aria-current=true]')?.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowDown' }));
    return now;
  }), count)).filter(({ row }) => /SCG|PSCell/.test(row[4]));

  assertNear(seen.map(({ row }) => numbersIn(row[0])[0]), changes.map(({ t_ms }) => t_ms / 1000), 0.00051);
  assert.ok(['scg_add', 'scg_change', 'scg_failure'].every((wanted) => changes.some(({ kind }) => kind === wanted)));
  changes.forEach(({ kind, cause, entered_ms, complete_ms, own }, i) => {
    const { steps, phases } = seen[i], causes = steps.filter((step) => /^(Time-to-trigger|Measurement report|Beam fails|SCG T310)/.test(step));
    assert.equal(steps.length - causes.length, own, String(steps));
    if (kind === 'scg_failure' && cause === 'beam_failure') assert.deepEqual(steps, ['Beam fails', 'SCG is suspended', 'SCG failure information']);
    if (entered_ms === null || complete_ms === null) return;
    assert.deepEqual(causes, ['Time-to-trigger starts', 'Time-to-trigger expires', 'Measurement report']);
    assertNear([phases.reduce((sum, phase) => sum + numbersIn(phase)[0], 0)], [complete_ms - entered_ms], 0.05);
  });
  await close();
});

test('a recovery through the SCG has three incidents in one instant, and each can be chosen', async () => {
  fs.writeFileSync(`${folder}/recovery.lua`, `
    local lte, nr = carrier { freq_mhz = 1800 }, carrier { rat = 'nr', freq_mhz = 3500 }
    ue { cell = cell { carrier = lte, levels = { {0, -70}, {3, -70}, {3, -150} } } }
    cell { carrier = lte, levels = { {0, -90} } }
    cell { carrier = nr, levels = { {0, -80} } }
    dual_connectivity { carriers = { nr } }
    simulation { duration_s = 6 }`);
  const { page, close } = await report('recovery', 'recovery.lua');
  for (const outcome of [/^SCG addition/, /^MCG recovery/, /^success/, /^link failure/, /^SCG kept/]) {
    assert.match(await page.locator('tr[aria-current=true] td').nth(4).innerText(), outcome);
    await page.locator('tr[aria-current=true]').press('ArrowDown');
  }
  await close();
});
