// Every lesson of scenarios/lessons is done from its page, and gives what its manual prints.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { SOURCE } = require('./browser.js');
const { inView, openLive, places } = require('./serve.js');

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

  test(`lesson ${name} is done from its page alone, at 1280 × 800`, async () => {
    const { page, close } = await openLive(`lessons/${name}`);
    try {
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
    } finally {
      await close();
    }
  });
}
