// What a reader of a report relies on: names, colours, times, links, captions and a small screen.
'use strict';

const assert = require('node:assert/strict');
const { execSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { SOURCE, folder, hosim, sql, open, saved } = require('./browser.js');

/** @typedef {import('playwright-core').Page} Page */

const LONG = ['north', 'south'].map((side) => `Frankfurt am Main, Hauptbahnhof, the roof of the eastern car park, second mast from the lift, ${side} sector, band 78`);

// The second cell leads from 1 s, and the first from 1.5 s. From 3 s the first is 20 dB under the
// other but for every fourth sample, which is 2.5 dB under.
fs.writeFileSync(`${folder}/flicker.lua`, `
local levels = { {0, -80} }
for n = 0, 299 do
  local dbm = n % 4 == 0 and -86.5 or -104
  levels[#levels + 1] = { 3 + n / 100 - 0.005, levels[#levels][2] }
  levels[#levels + 1] = { 3 + n / 100 - 0.005, dbm }
end
local a = cell { name = "${LONG[0]}", levels = levels }
cell { name = "${LONG[1]}", levels = { {0, -90}, {1, -90}, {1, -76}, {1.5, -76}, {1.5, -84} } }
ue { cell = a }
measurement { sample_ms = 10, period_ms = 10, filter_k = 0 }
handover { preparation_ms = 50, execution_ms = 40 }
simulation { duration_s = 5, policy = policy.a3 { offset_db = 2, hysteresis_db = 1, ttt_ms = 160 } }`);

// The log goes from PCI 22 to 239, the second cell, for 1 s of 55, and then to 7.
fs.writeFileSync(`${folder}/drive.csv`, ['t_s,22,239riverside,7,serving', ...Array.from({ length: 550 }, (_, n) => {
  const serving = n < 200 ? 0 : n < 210 ? 1 : 2;
  return [n / 10, ...[0, 1, 2].map((cell) => (cell === serving ? -75 : -90)), ['22', '239riverside', '7'][serving]].join();
})].join('\n'));

/** @param {string} name @param {string[]} words */
function openReport(name, ...words) {
  hosim('report', `${name}.db`, ...words, '-o', `${name}${words.join('')}.html`);
  return open(`${name}${words.join('')}.html`);
}

function openFlicker() {
  hosim('run', 'flicker.lua', '--trace', 'events', '-o', 'flicker.db');
  return openReport('flicker');
}

/** @param {string[]} words */
function openDrive(...words) {
  hosim('replay', 'drive.csv', '--policy', 'a3', 'policy.a3.ttt_ms=5120', 'link_failure.enabled=false', '-o', 'drive.db');
  return openReport('drive', ...words);
}

function openSweep() {
  hosim('sweep', `${SOURCE}/scenarios/lessons/ping_pong.lua`, 'hysteresis_db=1,3', 'ttt_ms=200,440,760', '-o', "it's.db");
  return openReport("it's");
}

/** @param {Page} page @param {string} selector */
const texts = (page, selector) => page.locator(selector).allTextContents();

/** Each stay's cell, label and colour. @param {Page} page @param {string} title */
const staysOf = (page, title) => page.locator(`svg[aria-label^="${title}"] .stay`).evaluateAll((stays) => stays.map((stay) => ({
  name: stay.querySelector('title')?.textContent ?? '', label: stay.querySelector('text')?.textContent ?? '', fill: stay.querySelector('rect')?.getAttribute('fill'),
})));

test('a narrow stay is labelled from its name, and a cell has one colour on every page', async () => {
  const colours = new Map();
  for (const [run, names] of /** @type {[string, string[]][]} */ ([['2', ['22', '239riverside', '7']], ['1', ['22', '7']]])) {
    const { page, close } = await openDrive('--run', run);
    const stays = await staysOf(page, 'Signal');
    assert.deepEqual(stays.map(({ name }) => name), names);
    for (const { name, label, fill } of [...stays, ...await staysOf(page, 'Logged')]) {
      assert.ok(name.startsWith(label.replace('…', '')) && parseInt(label || name) === parseInt(name), `${label} for ${name}`);
      assert.equal(fill, colours.get(name) ?? fill, name);
      colours.set(name, fill);
    }
    await close();
  }
  assert.equal(new Set(colours.values()).size, 3);
});

test('the page of a replay has the log beside each policy, the notes, and no failures for logged', async () => {
  const { page, close } = await openDrive();
  const lanes = await page.locator('.replayed').evaluateAll((all) => all.map((lane) => [...lane.querySelectorAll('.change')].map((mark) => mark.textContent)));
  assert.deepEqual(lanes, [2, 1].map((run) => sql('drive.db', `
    SELECT printf('Handover at %.3f s, %s to %s', execute_ms / 1000, s.name, t.name) AS words FROM handovers h
    JOIN cells s ON (s.run, s.cell) = (h.run, source) JOIN cells t ON (t.run, t.cell) = (h.run, target) WHERE h.run = ${run}`).map(({ words }) => words)));
  assert.deepEqual(lanes.map((lane) => lane.length), [2, 1]);

  const column = (await texts(page, 'th')).indexOf('failures') + 1;
  assert.deepEqual([await texts(page, 'td:first-child'), await texts(page, `td:nth-child(${column})`)], [['a3', 'logged'], ['0', '–']]);
  const said = await texts(page, 'p'), printed = hosim('compare', 'drive.db').trim().split('\n\n').at(-1)?.split('\n') ?? [];
  assert.match(printed[0], /^logged has no failures/);
  for (const note of [...printed, ...sql('drive.db', 'SELECT text FROM notes').map(({ text }) => text)]) assert.ok(said.includes(note), note);
  await close();

  const logged = await openDrive('--run', '2');
  assert.deepEqual(await texts(logged.page, '.numbers div:has-text("link failures") dd'), ['–']);
  await logged.close();
});

test('while T310 runs, the mean that is drawn stays below Qin, though samples do not', async () => {
  const { page, close } = await openFlicker();
  const [{ most, mean }] = sql('flicker.db', `
    SELECT max(sinr_db) AS most, 10 * log10(avg(pow(10, sinr_db / 10))) AS mean FROM samples WHERE t_ms >= 3500 AND t_ms < 3700`);
  const [{ out_sinr_db }] = sql('flicker.db', 'SELECT out_sinr_db FROM samples WHERE t_ms = 3700');
  assert.ok(most > -6 && Math.abs(out_sinr_db - mean) < 1e-3, `${most}, ${mean}, ${out_sinr_db}`);

  await page.getByLabel('Curves').selectOption('Serving SINR');
  const { start, end, qout, qin, out, inward } = await page.$eval('svg[aria-label^=Signal]', (svg) => {
    const points = (/** @type {?Element} */ path) => [...(path?.getAttribute('d') ?? '').matchAll(/([\d.]+),([\d.]+)/g)].map(([, x, y]) => [Number(x), Number(y)]);
    const { x, width } = /** @type {SVGRectElement} */ (svg.querySelector('.timer')).getBBox(), bars = [...svg.querySelectorAll('.threshold')].map((bar) => points(bar)[0][1]);
    return { start: x, end: x + width, qout: bars[0], qin: bars[1], out: points(svg.querySelector('.out_sinr_db')), inward: points(svg.querySelector('.in_sinr_db')) };
  });
  const during = inward.filter(([x]) => x > start && x < end);
  assert.ok(during.length >= 99 && during.every(([, y]) => y > qin));
  assert.ok(Math.abs((out.find(([, y]) => y > qout)?.[0] ?? 0) - start) < 0.2);
  await close();
});

test('the chart has the times of the run, and its zero stays as a handover goes on', async () => {
  const firstSteps = [];
  for (const duration of ['1.18', '1.3']) {
    hosim('run', 'flicker.lua', `simulation.duration_s=${duration}`, '--trace', 'events', '-o', `until${duration}.db`);
    const { page, close } = await openReport(`until${duration}`);
    firstSteps.push((await texts(page, '.step text')).slice(0, 6));
    await close();
  }
  assert.deepEqual(firstSteps, Array(2).fill(['0', '1.000', 'Time-to-trigger starts', '+160', '1.160', 'Time-to-trigger expires']));
});

test('the charts follow a filter, and a reload or a link keeps the choice', async () => {
  const { page, close } = await openFlicker();
  const chosen = async () => [(await texts(page, 'tr[aria-current=true] td'))[0], (await texts(page, '.step .instant'))[0]];
  await page.getByLabel('List').selectOption('Ping-pongs');
  assert.deepEqual(await chosen(), ['1.710', '1.500']);
  await page.reload();
  assert.deepEqual([await chosen(), await page.locator('.incidents tbody tr').count()], [['1.710', '1.500'], 1]);

  const link = await page.getByRole('link', { name: 'Link to this' }).getAttribute('href');
  await page.locator('svg[aria-label^=Signal] .incident').first().click();
  assert.deepEqual([await chosen(), await page.locator('.incidents tbody tr').count()], [['1.210', '1.000'], 3]);
  for (const [hash, time] of [[link, '1.710'], ['#ue=x&t_ms=&window_ms=0&only=<b>&curves=7', '1.210']]) {
    await page.evaluate((to) => { location.hash = to; }, hash ?? '');
    await page.locator('tr[aria-current=true]', { hasText: time ?? '' }).waitFor();
    assert.doesNotMatch(await page.locator('main').evaluate((main) => new XMLSerializer().serializeToString(main)), /NaN|undefined/);
  }
  await close();
});

test('long names stay apart in every figure, and nothing overflows a phone', async () => {
  const { page, close } = await openFlicker();
  for (const selector of ['.stay text', '.key text', '.incidents td', 'figure:has(.cell) text', 'svg[aria-label^="UE 1 at"] g text']) {
    for (const side of ['north', 'south']) assert.match((await texts(page, selector)).join('|'), new RegExp(side.slice(0, 4)), selector);
  }
  await close();

  for (const opening of [openFlicker, openSweep, openDrive]) {
    const phone = await opening();
    await phone.page.setViewportSize({ width: 360, height: 740 });
    await phone.page.reload();
    await phone.page.getByRole('button', { name: 'SQL' }).first().click();
    assert.deepEqual(await phone.page.$$eval('html, .panel, .incidents td', (nodes) => nodes
      .filter((node) => node.scrollWidth > node.clientWidth + 1).map((node) => node.textContent?.slice(0, 40))), []);
    await phone.close();
  }
});

test('each query of a sweep runs as it is pasted, bare or as a command', async () => {
  const { page, close } = await openSweep();
  const figure = page.locator('figure', { hasText: 'frontier' }), statements = await figure.locator('pre').allTextContents();
  await figure.getByRole('button', { name: 'Command' }).click();
  const commands = await figure.locator('pre').allTextContents();
  assert.equal(commands.length, 2);
  commands.forEach((command, i) => {
    const printed = hosim('query', "it's.db", statements[i]);
    assert.equal(printed.trim().split('\n').length, 1 + 6);
    assert.equal(execSync(command, { cwd: folder, encoding: 'utf8' }), printed);
  });
  await close();
});

test('a frontier names its points, a saved figure keeps its caption, and a reload keeps the menus', async () => {
  const { page, close } = await openSweep();
  const figure = page.locator('figure', { hasText: 'frontier' });
  assert.deepEqual((await figure.locator('.label').allTextContents()).sort(), [200, 200, 440, 440, 760, 760].map((ms) => `ttt_ms=${ms}`));

  const svg = (await saved(figure.getByText('Save SVG'))).toString(), caption = await figure.locator('figcaption').innerText();
  assert.ok(caption.length > 50 && svg.replace(/<[^>]*>/g, '').includes(caption));
  assert.ok(Number(/height="(\d+)/.exec(svg)?.[1]) >= Number(await figure.locator('svg').getAttribute('height')) + 24 + 18);

  await page.getByLabel('Indicator').first().selectOption('ping_pongs');
  await page.getByRole('button', { name: 'handovers', exact: true }).click();
  const before = await page.locator('main').innerText();
  await page.reload();
  assert.equal(await page.locator('main').innerText(), before);
  await close();
});
