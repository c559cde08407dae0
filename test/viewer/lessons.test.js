// Every lesson of scenarios/lessons is done from its page, and gives what its manual prints.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { SOURCE, folder } = require('./browser.js');
const { inView, liveTest, places } = require('./serve.js');

/** @typedef {import('playwright-core').Page} Page */

const LESSONS = path.join(SOURCE, 'scenarios/lessons');

/** A value as both the manual and the page may spell it. @param {string} text */
const plain = (text) => text.replaceAll(',', '').replace(/[–−]/g, '-').replaceAll('_', ' ').toLowerCase();

/**
 * The rows that the lesson's query prints, by their setting.
 * @param {string} manual
 */
function answersIn(manual) {
  const [heading, ...lines] = (/^\$ hosim query .*\n([^$`]*)/m.exec(manual)?.[1] ?? '').trim().split('\n').map((line) => line.trim().split(/ {2,}/));
  const answers = /** @type {Map<string, string[][]>} */ (new Map());
  for (const line of lines) {
    const setting = heading[0] === 'overrides' ? line.shift() ?? '' : '';
    answers.set(setting, [...answers.get(setting) ?? [], line]);
  }
  return answers;
}

/**
 * Sets the controls by their words, and waits for the picture.
 * @param {Page} page
 * @param {Map<string, string>} words
 * @param {string} setting
 */
async function set(page, words, setting) {
  for (const override of setting.split(' ').filter(Boolean)) {
    const [name, value] = override.split('=');
    const control = page.getByRole('group', { name: words.get(name), exact: true }).locator('select, input').last();
    if (await control.evaluate((/** @type {HTMLInputElement} */ node) => String(node.type === 'checkbox' ? node.checked : node.value)) === value) continue;
    const type = await control.getAttribute('type');
    if (type === 'checkbox') await control.setChecked(value === 'true');
    else if (type === null) await control.selectOption(value);
    else await control.fill(value).then(() => control.press('Enter'));
    await page.locator('.command', { hasText: ` ${override} ` }).waitFor();
  }
}

for (const file of fs.readdirSync(LESSONS).filter((name) => name.endsWith('.md'))) {
  const name = path.basename(file, '.md'), manual = fs.readFileSync(path.join(SOURCE, 'doc/lessons', file), 'utf8');
  const words = new Map([...manual.matchAll(/^\| ([^|`]+) \| `(\w+)` \|$/gm)].map(([, control, param]) => [param, control]));

  liveTest(`lesson ${name} is done from its page alone, at 1280 × 800`, [`lessons/${name}`], async (page) => {
    assert.deepEqual(await page.locator('h1').allTextContents(), [/^# (.*)/.exec(manual)?.[1]]);
    const sections = await page.locator('article summary').allTextContents();
    for (const heading of ['Question', 'On the page', 'Answer']) assert.ok(sections.includes(heading), `no section "${heading}"`);
    assert.ok(await page.locator('details', { hasText: /^Answer/ }).locator('p').first().isHidden());
    for (const legend of await page.locator('legend').allTextContents()) assert.ok([...words.values()].includes(legend), `${legend} has no words`);
    assert.equal(await page.getByLabel('Figure on top').inputValue(), /figure="([^"]*)"/.exec(manual)?.[1]);

    const before = await places(page), answers = answersIn(manual);
    assert.ok(answers.size > 0);
    for (const [setting, lines] of answers) {
      await set(page, words, setting);
      const shown = await page.locator('.readings dd').allTextContents();
      assert.deepEqual(shown.map(plain), lines[0].map((_, i) => plain(lines.map((line) => line[i]).join('; '))), setting);
      for (const part of ['h1', '.control', '.readings dd', '[data-leads=figure] figure:first-of-type svg']) await inView(page, part);
      assert.deepEqual(await places(page), before, `the page moved at ${setting}`);
    }
  });
}

liveTest('a handover that fails in random access is named too early', ['lessons/early_late', 'ttt_ms=280'], async (page) => {
  await page.getByRole('cell', { name: 'failed: T304, too early' }).waitFor();
});

liveTest('the late packets are those that the lesson\'s rule gives', ['lessons/packets'], async (page) => {
  for (const execution_ms of [20, 60, 70, 80, 150]) {
    await set(page, new Map([['execution_ms', 'Execution (ms)']]), `execution_ms=${execution_ms}`);
    const delays = Array.from({ length: execution_ms / 10 + 1 }, (_, i) => execution_ms + 5 - 10 * i + Math.ceil(0.8 * (i + 1)));
    assert.equal(await page.locator('.readings dd').last().textContent(), String(delays.filter((ms) => ms > 20).length));
  }
});

fs.writeFileSync(path.join(folder, 'own.lua'), 'param("n", 1) cell {} ue {} simulation { duration_s = 1 }');
fs.writeFileSync(path.join(folder, 'own.md'), ['\uFEFF# <i>Mine</i>', '## Question', 'Is <u>this</u> **text**?', '', '| Control | Parameter |', '|---|---|',
  '| <u>Count</u> | `n` |', '', '```console', '$ hosim query own.db "SELECT 1000 * duration_s AS length_ms FROM runs;"', '```'].join('\r\n'));

liveTest('a user\'s own lesson is shown as text, however it was saved', ['own.lua'], async (page) => {
  assert.deepEqual(await page.locator('h1, article p, strong, legend, .readings :is(dt, dd)').allTextContents(),
    ['<i>Mine</i>', 'Is <u>this</u> text?', 'text', '<u>Count</u>', 'length (ms)', '1,000']);
  assert.equal(await page.locator('i, u').count(), 0);
});
