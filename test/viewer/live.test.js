'use strict';

const assert = require('node:assert/strict');
const { execSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { SOURCE, folder, hosim, sql } = require('./browser.js');
const { liveTest } = require('./serve.js');

/** @typedef {import('playwright-core').Page} Page */

// Without its text beside it, it is a scenario like any other.
const LESSON = path.join(folder, 'ping_pong.lua');
fs.copyFileSync(path.join(SOURCE, 'scenarios/lessons/ping_pong.lua'), LESSON);

/**
 * Waits for the picture whose command has that text, and compares its counts with a trace's.
 * @param {Page} page
 * @param {number} side
 * @param {string[]} setting
 */
async function agreesWithSql(page, side, ...setting) {
  const trace = `live-${setting.join('-')}.db`;
  hosim('run', LESSON, ...setting, '-o', trace);
  await page.locator('.command').nth(side).filter({ hasText: `.lua ${setting.join(' ')}`.trim() + ' --trace' }).waitFor();

  const [expected] = sql(trace, 'SELECT handovers, ping_pongs, handover_failures, link_failures FROM summary');
  const shown = await page.locator('.numbers').nth(side).locator('dd').allTextContents();
  assert.deepEqual(shown.slice(0, 4).map(Number), Object.values(expected));
  return { trace, handovers: expected.handovers };
}

liveTest('a slider and a click give the numbers that SQL gives', [LESSON], async (page) => {
  assert.ok((await agreesWithSql(page, 0)).handovers > 0);
  await page.getByRole('slider', { name: 'ttt_ms' }).fill('600');
  assert.equal((await agreesWithSql(page, 0, 'ttt_ms=600')).handovers, 0);
  await page.getByRole('spinbutton', { name: 'ttt_ms' }).fill('533'); // between the slider's steps
  await page.keyboard.press('Enter');
  await agreesWithSql(page, 0, 'ttt_ms=533');
  await page.getByRole('slider', { name: 'ttt_ms' }).focus();
  await page.getByRole('slider', { name: 'ttt_ms' }).fill('300');

  const { trace } = await agreesWithSql(page, 0, 'ttt_ms=300');
  const [third] = sql(trace, 'SELECT execute_ms, interruption_ms FROM handovers ORDER BY execute_ms LIMIT 1 OFFSET 2');
  await page.getByRole('img', { name: 'Signal of UE 1' }).locator('.incident').nth(2).click();
  const row = await page.locator('tr[aria-current=true] td').allTextContents();
  assert.deepEqual([row[0], row[5]].map(Number), [third.execute_ms / 1000, third.interruption_ms]);
  assert.equal(await page.getByRole('spinbutton', { name: 'ttt_ms' }).inputValue(), '300');

  execSync(await page.locator('.command code').textContent() ?? '', { cwd: folder });
  assert.ok(fs.readdirSync(folder).some((name) => /^ping_pong-\w+\.html$/.test(name)));
});

liveTest('the keyboard alone compares two settings, and moves their clock', [LESSON], async (page) => {
  /** @param {string[]} keys */
  const press = async (...keys) => { for (const key of keys) await page.keyboard.press(key); };

  await press('Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Space');
  await page.getByRole('heading', { name: 'B: the same setting' }).waitFor();
  await press('Tab', 'Tab', 'Tab', 'Tab', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowRight');
  await agreesWithSql(page, 1, 'hysteresis_db=4.5');
  const { trace } = await agreesWithSql(page, 0);
  assert.deepEqual(await page.locator('h1').allTextContents(), ['A: hysteresis_db = 2', 'B: hysteresis_db = 4.5']);

  const [first] = sql(trace, 'SELECT t_ms FROM events WHERE t_ms > 0 LIMIT 1');
  await press('r', 'n');
  await agreesWithSql(page, 1, 'hysteresis_db=4.5', `simulation.duration_s=${first.t_ms / 1000}`);
  assert.equal(await page.getByRole('status').first().textContent(), 'A, UE 1: Time-to-trigger starts');

  await page.getByLabel('Speed', { exact: false }).first().selectOption('30×');
  await page.getByRole('button', { name: 'Play' }).press('Enter');
  await page.getByText('8.000 of 8 s').waitFor();
});

liveTest('a time-to-trigger is still running until the clock passes its end', [LESSON, 'ttt_ms=600'], async (page) => {
  await page.getByText('Time-to-trigger cut short').waitFor();
  await page.getByRole('slider', { name: 'Time', exact: true }).fill('0.3');
  await page.getByText('Time-to-trigger still running').waitFor();
  assert.equal(await page.getByText('Time-to-trigger cut short').count(), 0);
});

fs.writeFileSync(path.join(folder, 'controls.lua'), `
  local kind = param("kind", "<b>", { choices = { "<b>", "bad" }, help = "<i>help</i>" })
  if param("more", false) then param("extra", 3) end
  param("file", "a.csv")
  assert(kind ~= "bad", "<u>no good</u>")
  cell {} ue { mobility = mobility.linear { x_m = 50 } } simulation { duration_s = 1 }`);

liveTest('each param has its kind of control, and an error leaves the picture', ['controls.lua'], async (page) => {
  await page.getByRole('checkbox', { name: 'more' }).check();
  await page.getByRole('spinbutton', { name: 'extra' }).fill('123.5');
  await page.keyboard.press('Enter');
  await page.locator('.command', { hasText: 'more=true extra=123.5' }).waitFor();
  assert.equal(await page.getByRole('group', { name: 'file' }).locator('input, select').count(), 0);

  const picture = await page.locator('main').textContent();
  await page.getByRole('combobox', { name: 'kind' }).selectOption('bad');
  await page.getByRole('alert').getByText('controls.lua:5: <u>no good</u>').waitFor();
  assert.equal(await page.locator('main').textContent(), picture);
  assert.equal(await page.locator('i, u').count(), 0);

  await page.getByRole('button', { name: 'Reset' }).click();
  await page.getByRole('group', { name: 'extra' }).waitFor({ state: 'detached' });
  assert.equal(await page.getByRole('alert').textContent(), '');
  assert.equal(await page.getByRole('combobox', { name: 'kind' }).inputValue(), '<b>');
});

// Too many samples for one picture, and only the last UE hands over.
fs.writeFileSync(path.join(folder, 'crowd.lua'), `
  local first, second = cell {}, cell { x_m = 200 }
  local last
  for _ = 1, 200 do last = ue { cell = first, mobility = mobility.linear { x_m = 100 } } end
  at(1, function() last:handover(second) end)
  measurement { period_ms = 10 } simulation { duration_s = 4, policy = "none" }`);

liveTest('a large run fetches the detail of the UE that is chosen', ['crowd.lua'], async (page) => {
  await page.getByRole('img', { name: /^Signal of UE 1\b/ }).waitFor();
  await page.getByText('A report of hosim run with --trace full would add').first().waitFor();
  await page.getByRole('cell', { name: '200', exact: true }).click();
  await page.getByRole('img', { name: 'Signal of UE 200' }).waitFor();
  assert.match(await page.locator('.command code').textContent() ?? '', / --ue 200$/);

  const ues = page.locator('[data-key=UE]').first();
  assert.equal(await ues.locator('option').count(), 200);
  await ues.selectOption('2');
  await page.getByRole('img', { name: /^Signal of UE 2\b/ }).waitFor();
});
